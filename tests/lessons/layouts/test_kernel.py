import re

import numpy as np
import pytest

from looplab.lessons.layouts.controls import FILTER, SENTENCE
from looplab.lessons.layouts.model.text_cnn import untrained_kernel
from tests.lessons.layouts.drawn import PADDED, UNEVEN, WORDS, draw, elements, numbers_in
from tests.scenes import number, panel, text_of

# The second sentence is "e f" and two places of padding. The layer adds a zero word at each end.
SLIDING = UNEVEN | {"sentence": 1, "width": 2, "padding": 1, "filters": 3, "filter": 1, "bias": 0.5}
EDGED = np.pad(PADDED[1], ((1, 1), (0, 0)))


def scores_by_hand(stride):
    """[filters, windows], with the windows and the weights that they come from."""
    weights = untrained_kernel("random", 3, 3, 2).swapaxes(1, 2)
    windows = [EDGED[start : start + 2] for start in range(0, 5, stride)]
    return (
        np.array([[(window * each).sum() + 0.5 for window in windows] for each in weights]),
        windows,
        weights,
    )


def near(values):
    """As close as a cell's digits allow."""
    return pytest.approx(np.ravel(values).tolist(), abs=0.051)


@pytest.mark.parametrize("stride", [1, 2])
def test_each_window_shows_its_products_and_their_sum(stride):
    scene = draw("kernel", **SLIDING, stride=stride)
    scores, windows, weights = scores_by_hand(stride)
    assert list(scene.scrubber.values) == list(range(len(windows)))
    assert scene.scrubber.start == np.maximum(scores[1], 0).argmax()
    assert panel(scene, "The kernel").values["at"] == list(range(0, 5, stride))
    grids = elements(panel(scene, "The products").html, "across")
    assert "the weights of filter 1" in text_of(scene, "The products")
    for frame, (window, score) in enumerate(zip(windows, scores[1], strict=True)):
        showing = [each for each in grids if each.marks.get("data-frames", str(frame)) == str(frame)]
        for drawn, values in zip(showing, [window, weights[1], window * weights[1]], strict=True):
            assert list(map(number, drawn.words)) == near(values)
        printed = numbers_in(text_of(scene, frame=frame))
        assert printed == near([6, score - 0.5, 0.5, score, max(score, 0)])


@pytest.mark.parametrize(("stride", "own"), [(1, 3), (2, 2)])
def test_the_sentence_and_every_feature_map_with_its_pools(stride, own):
    scene = draw("kernel", **SLIDING, stride=stride)
    slide, maps = panel(scene, "The kernel").html, np.maximum(scores_by_hand(stride)[0], 0)
    assert [strip.words for strip in elements(slide, "word")] == [
        [word, *map(str, vector)] for word, vector in zip(["edge", *WORDS[1], "edge"], EDGED, strict=True)
    ]
    assert elements(slide, "track")[0].marks["style"] == f"--width:2;--stride:{stride};--columns:6"
    heading, *rows = elements(slide, "map")
    assert heading.words == ["no", "mask", "mask"]
    assert ["followed" in row.classes for row in rows] == [False, True, False]
    for row, values in zip(rows, maps, strict=True):
        drawn = elements(row, "i")
        assert [number(cell.words[0]) for cell in drawn] == near([*values, values.max(), values[:own].max()])
        assert ["pad" in cell.classes for cell in drawn[:-2]] == [at >= own for at in range(len(values))]
    assert f"{maps.shape[1]} windows, and the batch's padding adds {maps.shape[1] - own} of" in scene.summary


def test_padding_that_wins_the_pool_is_marked():
    # a b = 1 2, then three zeros. Weights of −1 and a bias of 0.5 give −2.5, −1.5, 0.5 and 0.5.
    given = {"text": "a b\nc d e f g", "vector_size": 1, "stand_ins": "counting", "sentence": 0}
    scene = draw("kernel", **given, width=2, filters=1, weights="negative", bias=0.5)
    drawn = elements(elements(scene.panels[0].html, "map")[1], "i")
    assert [(cell.words[0], cell.classes, cell.marks["data-link"]) for cell in drawn] == [
        ("0", {"won"}, "m0-0"),
        ("0", {"pad"}, "m0-1"),
        ("0.5", {"pad", "fooled"}, "m0-2"),
        ("0.5", {"pad"}, "m0-3"),
        ("0.5", {"pool", "won", "fooled"}, "m0-2"),
        ("0", {"pool", "won"}, "m0-0"),
    ]
    assert scene.summary.endswith("Without the mask, padding changes the max-pool.")
    assert "“!” marks" in scene.caption


def test_a_click_chooses_a_filter_or_a_sentence():
    click = draw("kernel").panels[0].on_click
    assert (click("filter2"), click("0")) == ({FILTER: "2"}, {SENTENCE: "0"})


def test_the_zeros_that_fill_a_short_sentence_are_named():
    given = {"text": "a b c", "width": 5, "widths": ("3", "4", "5")}
    scene = draw("kernel", **given)
    assert scene.summary.startswith("The sentence has only 3 words, so zeros fill the rest of a window of 5.")
    assert [each.words[0] for each in elements(scene.panels[0].html, "word")] == [*"abc", "fill", "fill"]
    assert "zeros fill the rest of a window of 4 or 5." in draw("network", **given).caption
    assert "zeros fill" not in draw("network", **given, padding=1).caption


def test_a_sentence_or_filter_beyond_the_last_is_named():
    caption = draw("kernel", sentence=7, filter=3).caption
    assert "no sentence 7, so sentence 2 is shown. There is no filter 3, so filter 2 is shown." in caption
    assert "There is no" not in draw("kernel", text="a b c").caption


def test_the_products_name_the_words_of_each_window():
    headings = elements(panel(draw("kernel", **SLIDING), "The products").html, "columns")
    assert [" ".join(each.words) for each in headings] == ["edge e", "e f", "f pad", "pad pad", "pad edge"]


@pytest.mark.parametrize("view", ["kernel", "network"])
def test_stripes_are_mentioned_only_where_there_are_some(view):
    for sentence, padded in enumerate([False, True]):
        scene = draw(view, text="a b c d e f\na b c", sentence=sentence)
        assert ("striped" in scene.panels[0].html + scene.caption) == padded


@pytest.mark.parametrize("size", [4, 50, 300])
def test_every_digit_of_a_windows_sum_is_one_of_the_unrounded_result(size):
    scene = draw("kernel", vector_size=size, filters=1)
    for frame, score in enumerate(scene.columns()["score"]):
        total, result = re.search(r"(\S+)\. Adding .* gives (\S+)\. ", text_of(scene, frame=frame)).groups()
        assert [number(total), number(result)] == [round(score - 0.2, 2), round(score, 2)]
