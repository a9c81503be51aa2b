"""What every page does in a real browser."""

import pytest
from playwright.sync_api import expect

from looplab.lessons import catalog
from tests.browser.checks import serious_findings, too_wide

# A link to each page, and a slider on it that changes the figure.
PAGES = {
    "adam": ({}, "lr"),
    "activations": ({"view": "cell"}, "forget_bias"),
    "buckets": ({}, "num_buckets"),
    "layouts": ({"view": "kernel"}, "filters"),
    "pacing": ({}, "work_ms"),
}


@pytest.mark.parametrize("path", PAGES)
def test_a_control_changes_the_figure_and_the_link_restores_it(visitor, path):
    query, key = PAGES[path]
    visitor.open(path, **query)
    before = visitor.drawing()
    with visitor.redraw():
        visitor.nudge(key)
    assert visitor.drawing() != before
    assert key in visitor.link
    summary, value = visitor.summary.inner_text(), visitor.box(key).input_value()
    visitor.page.reload()
    expect(visitor.summary).to_have_text(summary)
    expect(visitor.box(key)).to_have_value(value)


@pytest.mark.parametrize("path", PAGES)
def test_play_advances_without_the_server(visitor, path):
    sent = visitor.requests_for_runs()
    visitor.open(path, **PAGES[path][0])
    visitor.stage.get_by_role("slider").press("Home")
    assert visitor.frame == 0
    start, asked = visitor.drawing(), len(sent)
    visitor.button("Play").click()
    expect(visitor.stage).not_to_have_attribute("data-frame", "0")
    visitor.page.wait_for_function("old => document.querySelector('.rows').innerHTML !== old", arg=start)
    assert len(sent) == asked


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
@pytest.mark.parametrize("path", catalog.MENU)
def test_every_view_is_accessible(new_visitor, path, dark):
    visitor = new_visitor(dark=dark).open(path)
    first, *others = [view for views in catalog.COURSE[path].tabs().values() for view in views]
    findings = {first.key: serious_findings(visitor.page)}
    for view in others:
        with visitor.redraw():
            visitor.tab(view.label)
        findings[view.key] = serious_findings(visitor.page)
    assert {view: found for view, found in findings.items() if found} == {}


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_home_is_accessible_and_leads_into_a_lesson(new_visitor, dark):
    visitor = new_visitor(dark=dark).open(stage=False)
    assert serious_findings(visitor.page) == []
    visitor.control("part-buckets").click()
    expect(visitor.summary).to_contain_text("padding")


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_practice_is_accessible_whatever_the_answer(new_visitor, dark):
    visitor = new_visitor(dark=dark).open("practice", stage=False, kind="adam", seed=7)
    for answer, reply in ("one", "is not a number"), ("5", "is not right"), ("-1.054", "is right"):
        visitor.page.get_by_label("Your answer").fill(answer)
        visitor.button("Check").click()
        visitor.sees(reply)
        visitor.settle()
        assert serious_findings(visitor.page) == [], answer


@pytest.mark.parametrize("path", catalog.MENU)
def test_the_first_screen_fits_a_laptop(visitor, path):
    visitor.open(path)
    expect(visitor.stage.locator(".bar")).to_be_in_viewport(ratio=1)
    expect(visitor.control("reset")).to_be_in_viewport(ratio=1)
    assert not too_wide(visitor.page)


@pytest.mark.parametrize("path", catalog.MENU)
def test_the_figure_and_a_control_fit_a_phone(new_visitor, path):
    visitor = new_visitor(phone=True).open(path)
    expect(visitor.stage.locator(".rows")).to_be_in_viewport(ratio=1)
    expect(visitor.control("controls").locator("[data-testid=stElementContainer]").first).to_be_in_viewport()
    assert not too_wide(visitor.page)


def test_a_phone_shows_the_tab_that_a_link_opens(new_visitor):
    page = new_visitor(phone=True).open("buckets", view="tokens").page
    expect(page.get_by_role("tab", name="Tokens and limits", exact=True)).to_be_in_viewport(ratio=1)


def test_a_question_and_its_solution_fit_a_phone(new_visitor):
    visitor = new_visitor(phone=True).open("practice", stage=False, kind="adam", seed=7)
    expect(visitor.button("Check")).to_be_in_viewport(ratio=1)
    visitor.page.get_by_text("Worked solution").tap()
    visitor.sees("Step 2 starts at")
    assert not too_wide(visitor.page)


def test_a_swipe_over_the_figure_scrolls_the_page(new_visitor):
    page = new_visitor(phone=True).open("adam").page
    box, touch = page.locator(".graph").first.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.7
    for step, kind in enumerate(["touchStart", *["touchMove"] * 8]):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - 15 * step}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 50")
