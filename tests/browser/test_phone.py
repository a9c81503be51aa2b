"""On a phone, the figure stays in view while a control moves."""

import pytest
from playwright.sync_api import expect

from looplab.lessons import catalog
from looplab.lessons.kit.classroom.guides import guide_of


@pytest.fixture
def phone(new_visitor):
    return new_visitor(phone=True)


@pytest.mark.parametrize("link", [*catalog.MENU, "adam?step=2"])
def test_the_figure_is_in_view_with_each_main_control(phone, link):
    path, _, step = link.partition("?step=")
    phone.open(path, **{"step": step} if step else {})
    controls = phone.control("controls").locator(".slider, [data-testid=stWidgetLabel]:visible").all()
    assert controls
    for control in controls:
        control.evaluate("control => control.scrollIntoView({block: 'end'})")
        phone.page.evaluate("document.querySelector('[data-testid=stMain]').scrollBy(0, 60)")
        expect(phone.stage.locator(".cell.picked")).to_be_in_viewport(ratio=0.98)
        figure, box = phone.stage.locator(".rows").bounding_box(), control.bounding_box()
        assert figure["y"] > 50  # under Streamlit's own bar
        assert box["y"] >= figure["y"] + figure["height"]


def test_the_menu_closes_after_a_choice(phone):
    page = phone.open("adam").page
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Pacing").tap()
    expect(phone.summary).to_contain_text("every 650 ms")
    expect(page.get_by_role("link", name="Pacing")).not_to_be_in_viewport()


def test_a_box_of_one_line_applies_on_enter_and_no_hint_names_ctrl(phone):
    phone.open("train", view="sentence", epochs=1).box("text").fill("not good")
    phone.box("text").press("Enter")
    phone.page.wait_for_url("**text=not+good*")
    phone.open("layouts").box("text").fill("two\nlines")
    expect(phone.control("text").get_by_test_id("InputInstructions")).to_be_visible()
    assert "Ctrl" not in phone.control("text").inner_text()


def test_an_open_vote_comes_before_the_controls(new_visitor, phone):
    steps = guide_of(catalog.COURSE["pacing"]).steps
    number = next(number for number, step in enumerate(steps, 1) if step.question and step.controls)
    host = new_visitor().open("pacing", step=number)
    host.button("Share").click()
    host.button("Open a room").click()
    host.sees("0 voted")
    phone.open("pacing", **host.link).sees("You are in room")
    vote, slider = phone.control("step-question"), phone.page.locator(".slider").first
    assert vote.bounding_box()["y"] < slider.bounding_box()["y"]
