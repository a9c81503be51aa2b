"""Every step of every guide, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from looplab.lessons import catalog
from looplab.lessons.kit.classroom.guides import guide_of
from tests.browser.checks import serious_findings, too_wide


@pytest.mark.parametrize("phone", [False, True], ids=["laptop", "phone"])
@pytest.mark.parametrize("path", catalog.MENU)
def test_every_step_draws_fits_and_is_accessible(new_visitor, path, phone):
    visitor, faults = new_visitor(phone=phone, dark=phone).open(path, stage=False, step=1), {}
    page = visitor.page
    for number, step in enumerate(guide_of(catalog.COURSE[path]).steps, 1):
        expect(page.get_by_role("heading", name=step.title, level=2)).to_be_in_viewport()
        visitor.settle()
        page.locator(".stage[data-drawn]").first.wait_for()
        if step.pointer:
            expect(page.locator(".stage :is(.pointed, .pointer.ring)").first).to_be_attached()
        expect(visitor.control("next-step")).to_be_in_viewport()
        assert visitor.link == {"step": str(number)}
        if found := [*serious_findings(page), *["too wide"] * too_wide(page)]:
            faults[number] = found
        page.keyboard.press("n")
    expect(page.get_by_role("tab").first).to_be_visible()
    assert faults == {}


def test_start_here_back_and_the_place_where_a_student_left(visitor):
    page = visitor.open(stage=False).page
    page.get_by_role("link", name="Start here").click()
    for number in (1, 2):
        visitor.sees(f"Step {number} of")
        visitor.button("Next").click()
    visitor.sees("Step 3 of")
    page.go_back()
    visitor.sees("Step 2 of")
    page.wait_for_function("JSON.parse(localStorage['looplab.progress']).guides.adam.step === 2")
    visitor.open(stage=False)
    page.get_by_role("link", name="Go on: Adam, step 2").click()
    visitor.sees("Step 2 of")


def test_on_a_phone_a_steps_slider_is_in_sight_with_its_figure(new_visitor):
    visitor = new_visitor(phone=True).open("adam", step=1)
    expect(visitor.stage.locator(".rows")).to_be_in_viewport()
    expect(visitor.control("lr").get_by_role("slider")).to_be_in_viewport(ratio=1)


def test_a_wrong_prediction_stays_in_sight_and_a_goal_is_announced_on_a_phone(new_visitor):
    visitor = new_visitor(phone=True).open("pacing", stage=False, experiment="two-timers")
    picture = visitor.page.locator(".st-key-picture .stage[data-drawn]")
    picture.wait_for()
    assert picture.bounding_box()["y"] < visitor.page.get_by_test_id("stForm").bounding_box()["y"]
    visitor.predict("Every 600 ms")
    experiment = catalog.COURSE["pacing"].experiments[1]
    chosen = next(each for each in experiment.options if "Every 600 ms" in experiment.say(each.text))
    for text in (experiment.question, f"{chosen.text}”. {chosen.reply}", experiment.answer.text):
        expect(visitor.control("outcome")).to_contain_text(experiment.say(text))
    expect(visitor.page.get_by_role("heading", level=1)).to_be_in_viewport()
    visitor.type("forward_ms", 750)
    expect(visitor.page.get_by_test_id("stToast").get_by_text("Goal reached")).to_be_in_viewport()


def test_the_stage_shows_that_it_is_working_until_plotly_has_come(visitor):
    held = []
    visitor.page.route("**/plotly.min.js*", lambda route: held.append(route))
    visitor.open("adam", stage=False)
    expect(visitor.page.locator(".working")).to_be_in_viewport()
    expect(visitor.page.locator(".working")).to_be_visible()
    while not held:
        visitor.page.wait_for_timeout(50)
    held[0].continue_()
    expect(visitor.summary).to_be_visible()
    expect(visitor.page.locator(".working")).to_be_hidden()
