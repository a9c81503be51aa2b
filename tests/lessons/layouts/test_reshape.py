import pytest

from looplab.lessons.layouts.controls import SENTENCE
from tests.lessons.layouts.drawn import PADDED, UNEVEN, WORDS, draw, elements
from tests.scenes import panel, text_of


def grid(scene, title):
    (drawn,) = elements(panel(scene, title).html, "grid")
    return elements(drawn, "i"), int(drawn.marks["style"].removeprefix("--columns:"))


@pytest.mark.parametrize(
    ("title", "code", "expected"),
    [
        ("The sentence, [4, 3]", "This is x", PADDED[0]),
        ("Reshaped, [3, 4]", "x.reshape(3, 4)", PADDED[0].reshape(3, 4)),
        ("Transposed, [3, 4]", "x.T", PADDED[0].T),
    ],
)
def test_each_number_keeps_its_word_and_arrives_in_reading_order(title, code, expected):
    scene = draw("reshape", **UNEVEN, sentence=0)
    drawn, columns = grid(scene, title)
    assert code in text_of(scene, title)
    assert columns == expected.shape[1]
    for cell, value in zip(drawn, expected.ravel(), strict=True):
        word = (value - 1) // 3
        assert cell.words == [str(value), WORDS[0][word]]
        assert f"c{word}" in cell.classes
        assert cell.marks["data-frames"] == f"{value - 1}" + ("" if code == "This is x" else "-999")
        assert ("wrong" in cell.classes) == ("reshape" in code and value not in (1, 12))
    assert list(scene.scrubber.values) == list(range(1, 13))
    assert "shape [3, 4]" in scene.summary
    assert "10 of the 12 numbers" in scene.summary


def test_the_chosen_sentence_is_drawn_without_its_padding():
    scene = draw("reshape", **UNEVEN, sentence=1)
    drawn, _ = grid(scene, "Transposed, [3, 2]")
    assert [cell.words[0] for cell in drawn] == ["13", "16", "14", "17", "15", "18"]
    options = elements(scene.panels[1].html, "option")
    assert [(each.marks["value"], "selected" in each.marks) for each in options] == [
        ("0", False),
        ("1", True),
    ]
    assert scene.panels[1].on_click("0") == {SENTENCE: "0"}


def test_a_reshape_of_one_word_is_the_transpose():
    assert "gives the same result" in draw("reshape", text="a").summary
