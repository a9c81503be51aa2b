"""One short tour of the app, in Firefox on a laptop's screen and in WebKit on a phone's."""

from io import BytesIO

import pytest
from PIL import Image

from benchmarks.serving import chromium
from looplab.lessons import catalog
from tests.browser.visitor import Visitor
from tests.files import table
from tests.other_browsers.tourist import DOWN, UP, point, until
from tests.scenes import rows_of

ARROW_RIGHT, ENTER = "\ue014", "\ue007"


@pytest.mark.parametrize("path", ["", *catalog.MENU, "practice", "teach"])
def test_a_page_draws_and_fits(tourist, path):
    tourist.open(path, stage=path in catalog.MENU)
    assert tourist.run(
        "const main = find('[data-testid=stMain]'); return main.scrollWidth <= main.clientWidth"
    )
    if path in catalog.MENU:
        assert tourist.run("return find('.stage .rows').offsetHeight") > 100


def test_a_drag_redraws_on_the_way_and_the_keys_carry_on(tourist):
    tourist.open("pacing")
    track, timers = tourist.place(".st-key-timer_ms [type=range]"), ["500"]
    tourist.mouse(point(track, 0.1), DOWN)
    for share in (0.3, 0.5, 0.9):
        tourist.mouse(point(track, share))
        timers.append(until(lambda: (now := tourist.value("timer_ms")) != timers[-1] and now, "a new value"))
        tourist.sees(f"every {int(timers[-1]) + 150:,} ms", ".summary")
        assert tourist.link == {}
    tourist.mouse(UP)
    until(lambda: tourist.link == {"timer_ms": timers[-1]}, "the link")
    tourist.keys(ARROW_RIGHT)
    until(lambda: int(tourist.link["timer_ms"]) > int(timers[-1]), "the next stop")


def test_typing_replaces_the_value_and_a_button_sees_it_without_enter(tourist):
    tourist.open("pacing")
    tourist.click(".st-key-work_ms input[type=text]")
    tourist.keys("123")
    assert tourist.value("work_ms") == "123"
    tourist.press("Share")
    assert tourist.wait("find('.copy input')?.value") == f"{tourist.base}/pacing?work_ms=123"


def test_playback_moves_the_figure_and_it_saves_as_a_picture(tourist):
    tourist.open("adam")
    last = tourist.run("return document.querySelector('.stage').dataset.frame")
    tourist.run(
        """window.seen = { frames: new Set(), curves: new Set() };
        const curves = () => [...document.querySelectorAll('.js-line')].map((line) => line.getAttribute('d'));
        const stage = document.querySelector('.stage');
        const note = () => (seen.frames.add(stage.dataset.frame), seen.curves.add(`${curves()}`));
        const changes = { subtree: true, attributeFilter: ['data-frame', 'd'] };
        new MutationObserver(note).observe(stage, changes);"""
    )
    tourist.press("Play")
    tourist.wait("seen.frames.size > 1 && seen.curves.size > 1")
    tourist.wait("document.querySelector('.stage').dataset.frame === arguments[0]", last)
    tourist.sees("Play", ".play")
    tourist.click(".save summary")
    tourist.press("as PNG")
    assert len(Image.open(BytesIO(tourist.downloaded("looplab-adam*.png"))).getcolors(2**24)) > 100


def test_a_guide_by_button_and_by_key(tourist):
    tourist.open("buckets", step=1)
    tourist.click(".st-key-next-step button")
    tourist.sees("Step 2 of")
    tourist.settle()
    tourist.keys("n")
    tourist.sees("Step 3 of")
    tourist.wait("JSON.parse(localStorage['looplab.progress']).guides.buckets.step === 3")


def test_an_experiment_is_remembered_and_its_answer_downloads(tourist):
    tourist.open("pacing", stage=False, experiment="two-timers")
    tourist.predict("Every 600 ms")
    tourist.sees("Not quite")
    tourist.settle()
    tourist.click(".st-key-forward_ms input[type=text]")
    tourist.keys(f"750{ENTER}")
    tourist.sees("Goal reached")
    tourist.wait("JSON.parse(localStorage['looplab.progress']).experiments['two-timers']?.goal")

    tourist.open(stage=False)
    tourist.sees("Goals reached: 1.")
    tourist.click("summary", "All experiments")
    tourist.click(".st-key-name input")
    tourist.keys("Noor")
    tourist.press("Download my answers")
    rows = {row["experiment"]: row for row in rows_of(tourist.downloaded("*.csv"))}
    assert {"Noor", "Every 600 ms: the two timers"} <= set(rows["two-timers"].values())


def test_an_upload(tourist, tmp_path):
    (file := tmp_path / "mine.csv").write_text(table())
    tourist.open("buckets", stage=False, corpus="own")
    tourist.upload(file)
    tourist.sees("6 texts, 2 labels")
    tourist.sees("padding", ".summary")


def test_a_vote_in_a_room_that_is_hosted_in_chromium(tourist):
    with chromium() as browser:
        host = Visitor(browser, tourist.base).open("pacing", stage=False, experiment="sleep-or-period")
        host.button("Share").click()
        host.button("Open a room").click()
        host.page.get_by_text("joined").first.wait_for()
        tourist.open("pacing", stage=False, **host.link)
        tourist.predict("Every 535 ms")
        tourist.sees("Your answer is in")
        host.page.get_by_text("1 voted, and 1 joined").wait_for()
        host.button("Reveal").click()
        tourist.sees("You were right")
        tourist.sees("535", ".summary")
