"""The numbers that the guide quotes, against the figures beside them."""

import pytest

from looplab.lessons.kit.declare.lesson import VIEW
from looplab.lessons.layouts.controls import SIZE, TEXT, WIDTH
from looplab.lessons.layouts.lesson import LESSON
from tests.guides import step
from tests.lessons.layouts.drawn import elements, grids_on
from tests.scenes import text_of


@pytest.mark.parametrize(
    ("number", "quoted", "drawn"),
    [
        (1, "4 numbers", "a row of 4 numbers"),
        (2, "[6, 4]", "a table of 6 rows, and each row has 4 numbers"),
        (3, "6, 5 and 3 words", "the longest has 6 words. Padding fills 4 of the 18 rows"),
        (5, "[3, 4, 6]. Each word is now a column", "[3, 4, 6], with 4 channels"),
        (10, "feature map", "has 4 windows"),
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


def test_the_last_steps_change_of_a_word_changes_the_answer():
    last = step("layouts", 12)
    assert "6 filters" in last.text
    assert len(elements(elements(last.scene.panels[0].html, "wide")[0], "weights")) == 6
    settings = last.settings.but({VIEW: "network"})
    clean = LESSON.view("network").draw(settings.but({TEXT: settings[TEXT].replace("dirty", "clean")}))
    assert "answers “positive”" in clean.summary
    assert "answers “negative”" in last.scene.summary


def test_the_one_multiplication_is_the_first_in_the_figure():
    ninth = step("layouts", 9)
    window, weights, products = (grid[0, 0] for grid in grids_on(ninth.scene, 1))
    assert f"{window} × {weights} = {products}" in ninth.text
    assert ninth.settings[TEXT].split()[1:3] == ["very", "good"]


def test_the_pictures_of_the_experiments_show_only_the_input():
    reshape, mask, unknown, pool, channels = (each.picture(each.start) for each in LESSON.experiments)
    assert text_of(reshape, 0).startswith("shape [3, 2]")
    assert text_of(channels, 0).startswith("shape [4, 4]")
    assert "3 and 2 words" in mask.summary
    assert "mask" not in text_of(mask, 0) + text_of(pool, 0)
    chips = [" ".join(chip.words) for chip in elements(unknown.panels[0].html, "chip")]
    assert chips == ["great has a vector", "film has a vector", "très no vector", "décevant no vector"]
