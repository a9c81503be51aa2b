"""The numbers that the guide quotes, against the figures beside them."""

import pytest

from looplab.lessons.layouts.controls import SIZE, TEXT, WIDTH
from looplab.lessons.layouts.lesson import LESSON
from tests.guides import step
from tests.lessons.layouts.drawn import elements
from tests.scenes import panel, text_of


@pytest.mark.parametrize(
    ("number", "quoted", "drawn"),
    [
        (1, "4 numbers", "a row of 4 numbers"),
        (2, "[6, 4]", "a table of 6 rows, and each row has 4 numbers"),
        (3, "6, 5 and 3 words", "the longest has 6 words. Padding fills 4 of the 18 rows"),
        (5, "[3, 4, 6]. Each word is now a column", "[3, 4, 6], with 4 channels"),
        (10, "feature map", "has 4 windows"),
        (12, "3 widths with 3 filters each give 9 numbers", "3 kernel widths and 3 filters"),
        (12, "173 weights and biases", "the whole network has 173"),
    ],
)
def test_a_step_quotes_its_figure(number, quoted, drawn):
    assert quoted in step("layouts", number).text
    assert drawn in step("layouts", number).scene.summary


def test_the_answers_come_true_on_the_page():
    rows, kernel = LESSON.view("rows").draw, LESSON.view("kernel").draw
    assert "shape [10, 50]" in text_of(rows(step("layouts", 2).settings.but({TEXT: "a " * 10, SIZE: 50})), 0)
    batch = step("layouts", 3).settings
    assert "Padding fills 8 of" in rows(batch.but({TEXT: "two more " + batch[TEXT]})).summary
    assert "has 3 windows" in kernel(step("layouts", 10).settings.but({WIDTH: 3})).summary


def test_the_one_multiplication_is_the_first_in_the_figure():
    ninth = step("layouts", 9)
    grids = elements(panel(ninth.scene, "The products").html, "across")
    window, weights, products = (each.words[0] for each in grids if each.marks.get("data-frames", "1") == "1")
    assert f"{window} × {weights} = {products}" in ninth.text
    assert ninth.settings[TEXT].split()[1:3] == ["very", "good"]


def test_the_pictures_of_the_experiments_show_only_the_input():
    reshape, mask, unknown, pool = (each.picture(each.start) for each in LESSON.experiments)
    assert text_of(reshape, 0).startswith("shape [3, 2]")
    assert "3 and 2 words" in mask.summary
    assert "mask" not in text_of(mask, 0) + text_of(pool, 0)
    chips = [" ".join(chip.words) for chip in elements(unknown.panels[0].html, "chip")]
    assert chips == ["great has a vector", "film has a vector", "très no vector", "décevant no vector"]
