"""What only the layouts page does in a browser."""

import numpy as np
import pytest
from playwright.sync_api import expect

LONG = '[data-link="w1-2"]'  # the third word of the second sentence


def settled_box(element):
    element.evaluate("() => Promise.allSettled(document.getAnimations().map((each) => each.finished))")
    return element.bounding_box()


def test_a_word_lights_up_in_every_format_with_its_index(visitor):
    stage = visitor.open("layouts", view="formats").stage
    expect(stage.locator(".told:visible")).to_have_count(0)
    stage.locator(f".chip{LONG}").hover()
    expect(stage.locator(".picture .lit")).to_have_count(4)
    indexes = ["long [1, 0, 2, :]", "long [1, 0, :, 2]", "long [1, :, 2]", "long [1, :, 2]"]
    expect(stage.locator(".told:visible")).to_have_text(indexes)


def test_a_new_format_swings_each_word_from_a_row_to_a_column(visitor):
    bar = visitor.open("layouts").stage.locator(f".bar3{LONG}")
    before = settled_box(bar)
    bar.evaluate("(bar) => bar.addEventListener('transitionend', () => (bar.dataset.swung = 'yes'))")
    with visitor.redraw():
        visitor.choose("format", "CNN1D")
    expect(bar).to_have_attribute("data-swung", "yes")
    after = settled_box(bar)
    assert before["width"] > before["height"]
    assert after["width"] < after["height"]


def test_the_block_turns_by_drag_and_by_key(visitor):
    stage, mouse = visitor.open("layouts").stage, visitor.page.mouse
    bar, space = stage.locator(f".bar3{LONG}"), stage.locator("[data-turn]")
    first = settled_box(bar)
    space.hover()
    mouse.down()
    mouse.move(first["x"] + first["width"] + 40, first["y"], steps=4)
    mouse.up()
    second = settled_box(bar)
    space.press("ArrowLeft")
    assert first != second != settled_box(bar)


def test_sentences_just_typed_come_back_after_other_texts(visitor):
    visitor.open("layouts")
    with visitor.redraw():
        visitor.type("text", "just these words")
    for texts in ("Sample sentences (model-labelled)", "Typed sentences"):
        with visitor.redraw():
            visitor.choose("corpus", texts)
    expect(visitor.box("text")).to_have_value("just these words")


def test_a_click_makes_a_word_unknown(visitor):
    visitor.open("layouts", view="lookup", text="good film\nbad")
    with visitor.redraw():
        visitor.stage.get_by_role("button", name="bad").click()
    expect(visitor.summary).to_contain_text("skips 1 empty sentence")
    assert visitor.link["unknown"] == "bad"


def test_the_window_steps_along_with_its_products(visitor):
    link = {"text": "a b c", "vector_size": 1, "stand_ins": "counting", "width": 2, "weights": "negative"}
    stage = visitor.open("layouts", view="kernel", **link).stage
    products = stage.locator(".c5:visible i")
    expect(products).to_have_text(["−1", "−2"])
    first = settled_box(stage.locator(".window"))
    visitor.button("Step forward").click()
    expect(products).to_have_text(["−2", "−3"])
    expect(stage.locator(".caption")).to_contain_text("add up to −5.")
    assert settled_box(stage.locator(".window"))["x"] > first["x"]


@pytest.mark.parametrize("way", ["quick", "slow", "touch"])
def test_the_file_holds_the_sentences_just_typed(new_visitor, way):
    visitor = new_visitor(phone=way == "touch").open("layouts")
    for text, mask in ("one two\nthree", [[1, 1], [1, 0]]), ("a\nb c d", [[1, 0, 0], [1, 1, 1]]):
        visitor.control("text").get_by_role("textbox").fill(text)
        visitor.open_save_menu()
        with visitor.page.expect_download() as arrival:
            visitor.press("The batch as .npz", way)
        with np.load(arrival.value.path()) as file:
            assert file["mask"][:, 0, :, 0].tolist() == mask
