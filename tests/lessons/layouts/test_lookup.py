import numpy as np
import pytest

from looplab.lessons.layouts.controls import UNKNOWN, VECTORS
from looplab.lessons.server import sources
from tests.lessons.layouts.drawn import PADDED, UNEVEN, WORDS, draw, elements, words_in
from tests.scenes import number, panel


def test_the_look_up_counts_what_it_drops_and_keeps_labels_with_their_rows():
    scene = draw("lookup", text="x a b c\nx\n\nd", unknown="X", max_length=2, labels="9, 8, 10")
    assert scene.summary == (
        "From 3 sentences, the batch gets 2 rows. The look-up removes 2 unknown words and cuts 1 word to "
        "fit the maximum length and skips 1 empty sentence."
    )
    rows = words_in(scene.panels[1].html)
    assert "10 8 9 row 0 a norm 1 b norm 1 0 0 1 row 1 d norm 1 pad norm 0 1 0 0" in rows


def test_a_click_toggles_a_word_even_when_nothing_is_left():
    assert draw("lookup", text="a b", unknown="b").panels[0].on_click("0") == {UNKNOWN: "a b"}
    assert draw("lookup", text="a b", unknown="a b").panels[0].on_click("0") == {UNKNOWN: "b"}


def test_real_vectors_decide_which_words_are_unknown(tmp_path, monkeypatch):
    (tmp_path / "tiny.vec").write_text("2 3\nfilm 0 3 4\ngood 1 0 0\n")
    monkeypatch.setenv("LOOPLAB_DATA", str(tmp_path))
    monkeypatch.setattr(sources, "PATIENCE", 60)
    (key,) = (key for key in VECTORS.options if key.startswith("class-"))
    scene = draw("lookup", vectors=key)
    assert scene.summary.startswith("From 3 sentences, the batch gets 1 row. The look-up removes 12 unknown")
    assert "film [0, 3, 4] divided by its norm is [0, 0.6, 0.8]" in words_in(scene.caption)
    assert "data-click" not in scene.panels[0].html


@pytest.mark.parametrize(
    ("policy", "fates", "links", "ends"),
    [
        (
            "remove",
            ["x removed", "a", "b", "c cut", "x removed", "d"],
            [None, "w0-0", "w0-1", None, None, "w1-0"],
            ["→ row 0", "→ skipped", "→ row 1"],
        ),
        (
            "replace",
            ["x replaced", "a", "b cut", "c cut", "x replaced", "d"],
            ["w0-0", "w0-1", None, None, "w1-0", "w2-0"],
            ["→ row 0", "→ row 1", "→ row 2"],
        ),
    ],
)
def test_each_word_shows_its_fate_and_each_sentence_its_row(policy, fates, links, ends):
    scene = draw("lookup", text="x a b c\nx\nd", unknown="x", max_length=2, unknown_words=policy)
    given = panel(scene, "What goes in").html
    chips = elements(given, "chip")
    assert [" ".join(chip.words) for chip in chips] == fates
    assert [chip.marks.get("data-link") for chip in chips] == links
    assert [chip.marks["data-click"] for chip in chips] == list("012345")
    assert [" ".join(each.words) for each in elements(given, "b")] == ends
    assert f"{policy}s 2 unknown words" in scene.summary


def test_the_rows_give_each_vectors_length_and_a_one_hot_label():
    scene = draw("lookup", **UNEVEN, labels="z, x, y")
    rows = panel(scene, "What the model gets").html
    drawn = elements(rows, "i")
    assert [cell.words[0] for cell in drawn] == [*WORDS[0], *WORDS[1]]
    lengths = np.sqrt((PADDED**2).sum(axis=2)).ravel()
    assert [number(cell.words[-1]) for cell in drawn] == pytest.approx(lengths, abs=0.051)
    assert [each.words[0] for each in elements(rows, "class")] == ["x", "y", "z"]
    assert [each.words[0] for each in elements(rows, "u")] == list("001100")
    assert "The labels have the shape [2, 3]" in words_in(rows)
    assert " ".join(elements(scene.caption, "told")[5].words) == "f [16, 17, 18]"
