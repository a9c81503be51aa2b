"""A press straight after typing, with no Enter between them, acts on what was typed."""

import pytest
from playwright.sync_api import expect

from tests.scenes import rows_of

each_way = pytest.mark.parametrize("way", ["quick", "slow", "touch", "keyboard"])


@each_way
def test_the_answers_carry_the_name_just_typed(new_visitor, way):
    visitor = new_visitor(phone=way == "touch").open(stage=False)
    visitor.page.get_by_text("All experiments").click()
    for name in ("Zoë", "Noor", "Kim"):
        visitor.page.get_by_role("textbox", name="Your name").fill(name)
        with visitor.page.expect_download() as arrival:
            visitor.press("Download my answers", way)
        assert {row["name"] for row in rows_of(arrival.value.path().read_bytes())} == {name}


@each_way
def test_a_button_on_a_lesson_sees_the_value_just_typed(new_visitor, way):
    visitor = new_visitor(phone=way == "touch").open("pacing")
    visitor.box("work_ms").fill("123")
    visitor.press("Share", way)
    expect(visitor.page.get_by_label("Link to this page")).to_have_value(f"{visitor.base}/pacing?work_ms=123")


def test_two_presses_that_both_wait_arrive_in_their_order(visitor):
    page = visitor.open("pacing").page
    page.evaluate(
        """() => {
            window.pressed = [];
            for (const name of ["first", "second"]) {
                const button = Object.assign(document.createElement("button"), { id: name });
                button.onclick = () => pressed.push(name);
                document.body.append(button);
            }
        }"""
    )
    visitor.box("work_ms").fill("123")
    page.evaluate("document.activeElement.blur(), first.click(), second.click()")
    page.wait_for_function("pressed.length === 2")
    assert page.evaluate("pressed") == ["first", "second"]


def test_a_press_that_slides_along_its_button_still_counts(visitor):
    page = visitor.open("pacing").page
    visitor.box("work_ms").fill("123")
    box = visitor.button("Share").bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 40, box["y"] + 10)
    page.mouse.up()
    expect(page.get_by_label("Link to this page")).to_have_value(f"{visitor.base}/pacing?work_ms=123")
