"""A figure that has been changed, clicked and played looks like a fresh load of its link.

Only the faint trail of the run before the change is left out, since a fresh load has none.
"""

import numpy as np
import pytest
from PIL import Image
from PIL.ImageFilter import MaxFilter, MinFilter
from playwright.sync_api import expect

from looplab.lessons.catalog import COURSE

VIEWS = [(lesson.path, view) for lesson in COURSE.lessons for view in lesson.views]
STILL = """* { transition: none !important; caret-color: transparent !important }
.hoverlayer, .scatterlayer > [style*='opacity: 0.4;'] { display: none }
.stage .trail-key { display: none }
.stage :focus-visible { outline: none !important }"""


def at_rest(visitor):
    visitor.page.mouse.move(0, 0)
    visitor.rest(450)  # longer than a click waits for a second one


def picture(visitor, frame, file):
    visitor.stage.locator(".player input").evaluate(
        "(range, frame) => { range.value = frame; range.dispatchEvent(new Event('input')) }", frame
    )
    visitor.page.evaluate("document.activeElement.blur()")
    visitor.page.get_by_test_id("stMain").evaluate("main => main.scroll(0, 0)")
    visitor.stage.locator(".rows").screenshot(style=STILL, path=file)
    return Image.open(file).convert("L")


def pixels_missing_from(other, picture):
    """Plotly's margins depend a little on its last figure, so each pixel may have moved by two."""
    darkest, lightest = (np.asarray(other.filter(kind(5)), int) for kind in (MinFilter, MaxFilter))
    return int(((darkest - 60 > np.asarray(picture)) | (lightest + 60 < np.asarray(picture))).sum())


def change_a_control(visitor):
    controls = visitor.control("controls")
    unchosen = "[data-testid=stButtonGroup] button:is([aria-checked=false], [aria-pressed=false])"
    if (sliders := controls.get_by_role("slider")).count():
        is_at_end = sliders.first.evaluate("range => range.value === range.max")
        for _ in range(2):
            sliders.first.press("ArrowLeft" if is_at_end else "ArrowRight")
    elif (buttons := controls.locator(unchosen)).count():
        buttons.first.click()
    elif (options := controls.locator("[role=radiogroup] label")).count():
        options.last.click()
    elif (menu := visitor.control("model").get_by_role("combobox")).count():
        menu.click()
        visitor.page.get_by_role("option").nth(1).click()
    else:
        box = controls.locator("input[type=text]:not([role=combobox]), textarea").first
        box.fill(f"{box.input_value()} 2")
        box.blur()


def click_the_figure(visitor):
    if (plots := visitor.stage.locator(".clickable .nsewdrag")).count():
        box = plots.first.bounding_box()
        visitor.page.mouse.click(box["x"] + 0.3 * box["width"], box["y"] + 0.3 * box["height"])
    elif (parts := visitor.stage.locator(".rows [data-click]:visible:not(:disabled)")).count():
        parts.last.dispatch_event("click")


@pytest.mark.parametrize(("path", "view"), VIEWS, ids=[f"{path}-{view.key}" for path, view in VIEWS])
def test_a_changed_figure_equals_a_fresh_one(visitor, path, view, tmp_path):
    visitor.open(path, view=view.key, **{"epochs": 2, "rows": 200} if view.refresh else {})
    opened = visitor.link
    change_a_control(visitor)
    at_rest(visitor)
    assert visitor.link != opened
    if view.refresh:
        visitor.control("train").get_by_role("button").click()
        at_rest(visitor)
        expect(visitor.button("Stop")).to_be_disabled()
    click_the_figure(visitor)
    at_rest(visitor)
    if (play := visitor.stage.locator(".play")).is_visible():
        play.click()
        visitor.page.wait_for_timeout(300)
        play.evaluate("play => play.ariaLabel === 'Pause' && play.click()")
        at_rest(visitor)
    frame = visitor.frame
    changed = picture(visitor, frame, tmp_path / "changed.png")

    if view.refresh:  # runs belong to the session, so come back to them by way of another page
        visitor.page.get_by_role("link", name="Loop Lab").click()
        expect(visitor.stage).to_have_count(0)
        visitor.page.go_back()
    else:
        visitor.page.reload()
    visitor.page.locator(".stage[data-drawn]").wait_for()
    at_rest(visitor)
    fresh = picture(visitor, frame, tmp_path / "fresh.png")
    assert changed.size == fresh.size
    assert pixels_missing_from(changed, fresh) + pixels_missing_from(fresh, changed) < 30  # a marker has more
