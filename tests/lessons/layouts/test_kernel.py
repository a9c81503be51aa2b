import re

import numpy as np
import pytest

from looplab import lessons
from looplab.engine import InputError
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.controls import FILTER, KERNEL, MATRIX, SENTENCE
from looplab.lessons.layouts.lesson import LESSON
from looplab.lessons.layouts.model.text_cnn import untrained_kernel
from tests.lessons.layouts.drawn import PADDED, UNEVEN, WORDS, draw, elements, grids_on, numbers_in
from tests.pages import check_scene
from tests.scenes import number, panel, text_of

# The second sentence is "e f" and two rows of padding. The layer adds a row of zeros at each end.
SLIDING = UNEVEN | {"sentence": 1, "width": 2, "padding": 1, "filters": 3, "filter": 1, "bias": 0.5}
EDGED = np.pad(PADDED[1], ((1, 1), (0, 0)))
IMAGE = {"matrix": "1,2,3,4; 5,6,7,8; 9,10,11,12", "kernel": "1,0; 0,-2", "bias": 0}
BOTH_AXES = "stride stride_across padding padding_across dilation dilation_across"


def scores_by_hand(stride, dilation=1):
    """[filters, windows], with the windows and the weights that they come from."""
    weights = untrained_kernel("random", 3, 3, 2).swapaxes(1, 2)
    windows = [EDGED[[start, start + dilation]] for start in range(0, 6 - dilation, stride)]
    scores = np.array([[(window * each).sum() + 0.5 for window in windows] for each in weights])
    return scores, windows, weights


def near(values):
    """As close as a cell's digits allow."""
    return pytest.approx(np.ravel(values).tolist(), abs=0.051)


def maps_of(scene):
    return [elements(part, "i") for part in elements(panel(scene, "The kernel").html, "map")]


def printed(cells):
    return [number(cell.words[0]) for cell in cells]


@pytest.mark.parametrize(("stride", "dilation"), [(1, 1), (2, 1), (1, 3)])
def test_each_window_shows_its_products_and_their_sum(stride, dilation):
    scene = draw("kernel", **SLIDING, stride=stride, dilation=dilation)
    scores, windows, weights = scores_by_hand(stride, dilation)
    assert list(scene.scrubber.values) == list(range(len(windows)))
    assert scene.scrubber.start == np.maximum(scores[1], 0).argmax()
    assert panel(scene, "The kernel").values["down"] == list(range(0, 6 - dilation, stride))
    for frame, (window, score) in enumerate(zip(windows, scores[1], strict=True)):
        for drawn, values in zip(
            grids_on(scene, frame), [window, weights[1], window * weights[1]], strict=True
        ):
            assert drawn == pytest.approx(values)
        assert numbers_in(panel(scene, "The products").values["sum"][frame]) == near(
            [score - 0.5, 0.5, score]
        )


@pytest.mark.parametrize("pooling", ["max", "mean"])
@pytest.mark.parametrize(("stride", "own"), [(1, 3), (2, 2)])
def test_the_sentence_and_every_feature_map_with_its_pools(stride, own, pooling):
    scene = draw("kernel", **SLIDING, stride=stride, pooling=pooling)
    slide, maps = panel(scene, "The kernel").html, np.maximum(scores_by_hand(stride)[0], 0)
    assert [strip.words for strip in elements(slide, "word")] == [
        [word, *map(str, vector)] for word, vector in zip(["edge", *WORDS[1], "edge"], EDGED, strict=True)
    ]
    assert ["followed" in part.classes for part in elements(slide, "map")] == [False, True, False]
    pool = getattr(np, pooling)
    for drawn, values in zip(maps_of(scene), maps, strict=True):
        assert printed(drawn) == near([*values, pool(values), pool(values[:own])])
        assert ["pad" in cell.classes for cell in drawn[:-2]] == [at >= own for at in range(len(values))]
    assert f"{maps.shape[1]} windows, {maps.shape[1] - own} of them from padding" in scene.summary


def test_padding_that_wins_the_pool_is_marked():
    # a b = 1 2, then three zeros. Weights of −1 and a bias of 0.5 give −2.5, −1.5, 0.5 and 0.5.
    given = {"text": "a b\nc d e f g", "vector_size": 1, "stand_ins": "counting", "sentence": 0}
    scene = draw("kernel", **given, width=2, filters=1, weights="negative", bias=0.5)
    assert [(cell.words[0], cell.classes, cell.marks["data-link"]) for cell in maps_of(scene)[0]] == [
        ("0", {"won"}, "m0-0"),
        ("0", {"pad"}, "m0-1"),
        ("0.5", {"pad", "fooled"}, "m0-2"),
        ("0.5", {"pad"}, "m0-3"),
        ("0.5", {"pool", "won", "fooled"}, "m0-2"),
        ("0", {"pool", "won"}, "m0-0"),
    ]
    assert scene.summary.endswith("Without the mask, padding changes the max-pool.")
    assert "“!” marks" in scene.caption


@pytest.mark.parametrize(
    ("given", "output", "formulas"),
    [
        ({}, [[-11, -12, -13], [-15, -16, -17]], [[3, 0, 1, 2, 1, 2], [4, 0, 1, 2, 1, 3]]),
        ({"dilation": 2, "stride_across": 2}, [[-19, -21]], [[3, 0, 2, 2, 1, 1], [4, 0, 1, 2, 2, 2]]),
        (
            {"stride": 2, "padding": 1, "padding_across": 1, "dilation_across": 4},
            [[-8, 0], [-24, 5]],
            [[3, 1, 1, 2, 2, 2], [4, 1, 4, 2, 1, 2]],
        ),
    ],
)
def test_a_typed_kernel_slides_along_both_axes(given, output, formulas):
    scene, scores = draw("kernel", **IMAGE, **given), np.ravel(output).tolist()
    assert scene.columns()["score"] == scores
    assert list(map(printed, maps_of(scene))) == [[*scores, max(*scores, 0)]]
    assert scene.summary.endswith(f"the output is {len(output)} × {len(output[0])}.")
    assert [grids_on(scene, frame)[2].sum() for frame in scene.scrubber.values] == scores
    for noun, numbers in zip(("rows", "columns"), formulas, strict=True):
        formula = "= ⌊({} + 2 × {} − {} × ({} − 1) − 1) / {}⌋ + 1 = {}".format(*numbers)
        assert f"{noun} {formula}" in text_of(scene, "The output's size")


@pytest.mark.parametrize(
    "text",
    [
        "1,-2;0.5,400",
        "1 −2\n.5 4e2\n\n",
        "1\t-2\r\n1/2\t400\r\n",
        "[[1, -2],\n [0.5, 400]]",
        "[1 -2; 0.5 400]",
        "1, -2,\n0.5, 400,",
        "x = np.array([[1, -2], [0.5, 400]])",
        "tensor([[  1.0000,  -2.0000],\n        [  0.5000, 400.0000]])",
        r"\begin{bmatrix} 1 & -2 \\ 0.5 & 400 \end{bmatrix}",
        "| 1 | -2 |\n| 0.5 | 400 |",
        "{{1, -2}, {0.5, 400}}",
        "(1, -2), (0.5, 400)",
    ],
)
def test_the_ways_to_type_a_matrix(text):
    assert MATRIX.numbers(Settings({"matrix": MATRIX.parse(text)})).tolist() == [[1, -2], [0.5, 400]]


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("matrix=1,2,3;4,5", "Row 1 has 3 numbers, but row 2 has 2."),
        ("matrix=1,,2", "two commas"),
        ("matrix=[[]]", "no numbers"),
        ("matrix=1,x", "is not a number"),
        ("matrix=sqrt(4)", "is not a number"),
        ("matrix=1e9", "between"),
        ("matrix=" + "1;" * 17, "17 rows of 1 number, and the limit is 16 rows of 12."),
        ("matrix=1,2;3,4&kernel=1,2,3", "It has 3 columns, and the input has 2 columns."),
        (
            "matrix=1;2&kernel=1;2;3&dilation=2&padding=1",
            "3 rows, which dilation 2 spreads over 5, and the input has 2 rows, or 4 with its padding.",
        ),
        ("kernel=1&vector_size=300&text=" + "a+" * 9, "9 × 300 values, and this page takes 2,000"),
    ],
)
def test_a_refusal_names_the_sizes(link, message):
    with pytest.raises(InputError) as refusal:
        lessons.show(f"/layouts?view=kernel&{link}")
    assert message in re.sub(r"\\", "", str(refusal.value))


def test_a_kernel_that_does_not_fit_is_reported_beside_its_box():
    assert "does not fit" in LESSON.view("kernel").note(Settings({"matrix": "1", "kernel": "1,2"}))


@pytest.mark.parametrize(
    ("given", "offered"),
    [
        ({}, "stride padding dilation"),
        ({"matrix": "1 2 3", "kernel": "1 2"}, "stride_across padding_across dilation_across"),
        ({"matrix": "1;2;3", "kernel": "1;2"}, "stride padding dilation"),
        ({"matrix": "1;2", "kernel": "1", "stride_across": 2}, "stride stride_across padding dilation"),
        (IMAGE, BOTH_AXES),
        ({"matrix": "1 2 3", "kernel": "1;2"}, BOTH_AXES),  # only padding can make this kernel fit
    ],
)
def test_an_exercise_in_one_dimension_is_offered_only_the_controls_of_its_axis(given, offered):
    keys = [control.key for control in LESSON.view("kernel").controls if control.applies(Settings(given))]
    assert [key for key in keys if key in BOTH_AXES.split()] == offered.split()


def test_the_largest_typed_case_is_drawn_whole():
    scene = draw("kernel", matrix=";".join(["1 " * 12] * 16), kernel="1 1; 1 1", padding=4, padding_across=4)
    assert len(scene.scrubber.values) == len(maps_of(scene)[0]) - 1 == 23 * 19
    assert "Drawn" not in scene.caption


def test_a_scene_of_a_drag_is_small():
    assert check_scene(draw("kernel", filters=128, padding=4)) < 30_000


def test_a_click_chooses_a_filter_a_sentence_or_typed_numbers():
    click = draw("kernel").panels[0].on_click
    assert (click("filter2"), click("0")) == ({FILTER: "2"}, {SENTENCE: "0"})
    own = Settings().but(click("own"))
    assert (MATRIX.numbers(own).shape, KERNEL.numbers(own).shape) == ((3, 4), (2, 2))
    assert own.but(click("back")) == Settings({"matrix": "", "kernel": ""})


def test_the_zeros_that_fill_a_short_sentence_are_named():
    given = {"text": "a b c", "width": 5, "widths": ("3", "4", "5")}
    scene = draw("kernel", **given)
    assert scene.summary.startswith("The sentence has only 3 words, so zeros fill the rest of a window of 5.")
    assert [each.words[0] for each in elements(scene.panels[0].html, "word")] == [*"abc", "fill", "fill"]
    assert "zeros fill the rest of a window of 4 or 5." in draw("network", **given).caption
    assert "zeros fill" not in draw("network", **given, padding=1).caption


def test_a_sentence_or_filter_beyond_the_last_is_named():
    caption = draw("kernel", sentence=7, filter=3).caption
    assert "no sentence 7, so sentence 2 is shown." in caption
    assert "no filter 3, so filter 2 is shown." in caption
    assert "There is no" not in draw("kernel", text="a b c").caption


def test_the_products_name_the_words_of_each_window():
    named = panel(draw("kernel", **SLIDING), "The products").values["words"]
    assert [each.strip(": “”") for each in named] == ["edge e", "e f", "f pad", "pad pad", "pad edge"]


@pytest.mark.parametrize("view", ["kernel", "network"])
def test_the_mask_is_mentioned_only_where_it_leaves_something_out(view):
    for sentence, padded in enumerate([False, True]):
        scene = draw(view, text="a b c d e f\na b c", sentence=sentence)
        assert ("The mask leaves out" in scene.caption) == padded


@pytest.mark.parametrize("size", [4, 50, 300])
def test_every_digit_of_a_windows_result_is_one_of_the_unrounded_result(size):
    scene = draw("kernel", vector_size=size, filters=1)
    for line, score in zip(panel(scene, "The products").values["sum"], scene.columns()["score"], strict=True):
        assert numbers_in(line)[-1] == round(score, 2)
