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
    indexes = ["long x[1, :, 2]", "long x[1, :, 2]", "long x[1, 0, 2, :]", "long x[1, 0, :, 2]"]
    expect(stage.locator(".told:visible")).to_have_text(indexes)


@pytest.mark.parametrize("way", ["hover", "focus", "tap"])
def test_a_word_or_a_number_of_a_shape_lights_up_in_both_blocks(new_visitor, way):
    stage = new_visitor(phone=way == "tap").open("layouts").stage
    told = stage.locator(".told:visible")
    expect(told).to_have_text(["film x[0, :, 1]", "film x[0, 0, 1, :]"])
    getattr(stage.locator(f".end{LONG}").first, way)()
    expect(told).to_have_text(["long x[1, :, 2]", "long x[1, 0, 2, :]"])
    expect(stage.locator(".behind text:visible")).to_have_count(2 * 4)
    getattr(stage.locator('figcaption [data-link="axis-V"]').last, way)()
    expect(told).to_have_text(["Axis 1: the channels", "Axis 3: the image's width"])
    expect(stage.locator(".run:visible")).to_have_count(2)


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
