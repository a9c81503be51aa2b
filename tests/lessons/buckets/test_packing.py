"""The packing view, against texts that are joined and cut one token at a time."""

import re
from itertools import groupby, pairwise

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from looplab.lessons.buckets.controls import ROW_LENGTH
from looplab.lessons.buckets.model.packed_texts import packed_pieces, packing_costs
from looplab.lessons.buckets.views.packed_rows import MOST_ROWS
from tests.guides import step
from tests.lessons.buckets.by_hand import LENGTHS, batches_drawn, draw, padding
from tests.scenes import text_of


def packed(lengths, size):
    """Each row, as the index of the text that each of its tokens is from."""
    tokens = [text for text, length in enumerate(lengths) for _ in range(length)]
    return [tokens[start : start + size] for start in range(0, len(tokens), size)]


def runs(row):
    return [(text, len(list(tokens))) for text, tokens in groupby(row)]


def by_hand(lengths, size):
    """The shares of padding, of texts that lie in several rows, and of tokens after another text."""
    rows, tokens = packed(lengths, size), sum(lengths)
    cut = sum(sum(text in row for row in rows) > 1 for text in range(len(lengths)))
    seeing = sum(text != row[0] for row in rows for text in row)
    return 1 - tokens / (size * len(rows)), cut / len(lengths), seeing / tokens


@hypothesis.given(st.lists(st.integers(0, 30), min_size=1).filter(sum), st.integers(2, 20), st.integers(1, 9))
def test_the_costs_and_the_pieces(lengths, size, most_rows):
    costs, shuffled = packing_costs(np.array(lengths), size, 3), np.random.default_rng(3).permutation(lengths)
    assert (costs.padding, costs.cut, costs.see_another) == pytest.approx(by_hand(shuffled, size))
    pieces, rows = packed_pieces(np.array(lengths), size, most_rows), packed(lengths, size)[:most_rows]
    assert np.column_stack(
        [pieces.row, pieces.column, pieces.text, pieces.length, pieces.before]
    ).tolist() == [
        [number, row.index(text), text, length, sum(earlier.count(text) for earlier in rows[:number])]
        for number, row in enumerate(rows)
        for text, length in runs(row)
    ]


@pytest.mark.usefixtures("eleven_texts")
def test_the_first_views_texts_travel_into_full_rows():
    scene = draw("packing", row_length=10)
    left = [row for batch in batches_drawn(draw("batches"), 0) for row in batch]
    rows, html = packed([row.length for row in left], 10), scene.panels[0].html
    flights = re.findall(r"--y:(\S+?)px(?:;--x:\S+?px)?><path stroke=\S+ d='M(\d+) (\d+)h(\d+)", html)
    pieces = sorted((int(y), int(x), int(length), int(y) + int(way)) for way, x, y, length in flights)
    starts = sorted({start for *_, start in pieces})  # the y of each text on the left
    drawn = [
        [(starts.index(start), length) for *_, length, start in row]
        for _, row in groupby(pieces, lambda piece: piece[0])
    ]
    assert drawn == list(map(runs, rows))
    assert text_of(scene, 0).count(" cut") == sum(a[-1] == b[0] for a, b in pairwise(rows))

    before = sum(row.padded[0] for row in left)
    assert f"Moving into rows… {before - 73} pad cells of {before} (" in text_of(scene, 0, frame=0)
    assert "packed 7 pad cells of 80 (9%)" in text_of(scene, 0)
    pads = re.findall(r"<path (?:class=gained )?d='\S+ \d+h(\d+)'/>", html.partition("class=moving")[2])
    assert sum(map(int, pads)) == 7  # those that are still there when all have landed


@pytest.mark.usefixtures("eleven_texts")
def test_the_saving_and_the_cost_are_of_all_the_texts():
    _, cut, seeing = by_hand(np.random.default_rng(4).permutation(LENGTHS), 10)
    assert text_of(draw("packing", row_length=10), 1).startswith(
        f"Padding in 11 texts Random batches {padding([20]):.0%} Buckets {padding([8, 14, 20]):.0%} "
        f"Packing 9% What packing costs Texts that are cut {cut:.0%} Words that see another text {seeing:.0%}"
    )
    assert draw("packing", row_length=10).summary == (
        f"Packing leaves 9% padding, buckets leave {padding([8, 14, 20]):.0%}, and random batches "
        f"{padding([20]):.0%}. But packing cuts {cut:.0%} of the texts, and lets {seeing:.0%} of the words "
        "see another text."
    )


def test_the_stripes_cover_what_a_word_sees_of_other_texts(use):
    use(["a b c"] * 3)
    html = draw("packing", row_length=8).panels[1].html
    assert "d='M0 0h0v3H0zM0 3h3v3H0zM0 6h6v2H0z'" in html
    assert re.findall(r"data-link=\d fill=\S+ d='M(\d) \dv(\d)", html) == [("0", "3"), ("3", "3"), ("6", "2")]


def test_rows_that_are_not_drawn_are_still_counted(use):
    use(["word " * 401])
    scene = draw("packing", row_length=4)
    assert scene.panels[0].html.count("class=flight") == MOST_ROWS
    assert f"Only the first {MOST_ROWS} packed rows are drawn" in scene.caption
    assert "3 pad cells of 404" in text_of(scene, 0)


def test_longer_rows_cut_fewer_texts_and_mix_more_as_the_guide_says():
    opened = step("buckets", 15)
    tables = [opened.view.draw(opened.settings.but({ROW_LENGTH: size})).columns() for size in (24, 48, 128)]
    assert (np.diff([table["texts_cut"][2] for table in tables]) < 0).all()
    assert (np.diff([table["tokens_that_see_another_text"][2] for table in tables]) > 0).all()


def test_a_new_corpus_of_the_same_size_gets_its_own_sample(use):
    for texts in (["a", "b b b"], ["b b b", "a"]):
        use(texts)
        assert re.findall(r"(\d) words?: (\w)", draw("packing", shuffle=False).caption) == [
            ("1", "a"),
            ("3", "b"),
        ]


@pytest.mark.parametrize("size", [4, 5, 32, 256])
@pytest.mark.parametrize("corpus", ["samples", "sentiment-lengths", "sms-lengths"])
def test_a_large_batch_leaves_the_rows_thick_enough_to_mark_the_cuts(corpus, size):
    scene = draw("packing", corpus=corpus, batch_size=size, row_length=32, num_buckets=10)
    assert int(re.search(r"(\d+) typical texts", scene.caption)[1]) <= 16
    assert ("some rows of a batch are left out" in scene.caption) == (size > 4)
    assert " cut" in text_of(scene, 0)
