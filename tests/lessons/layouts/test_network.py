import numpy as np
import pytest

from looplab.lessons.layouts.exercises import EXERCISES
from looplab.lessons.layouts.model.text_cnn import untrained_kernel
from tests.lessons.layouts.drawn import PADDED, UNEVEN, draw, elements, numbers_in, words_in
from tests.pages import open_page, summary_of
from tests.scenes import number, panel, table_of


def test_the_network_counts_its_parameters():
    assert "the whole network has 360,902" in draw("network", filters=100, vector_size=300).summary


def test_the_link_of_a_question_about_parameters_leads_with_its_answer():
    for question in EXERCISES[0].variants(seed=1, count=2):
        summary = summary_of(open_page(question.path, **question.query))
        assert summary.startswith(f"The convolution has {question.answer:,} weights and biases")


SMALL = UNEVEN | {"widths": ("1", "2"), "filters": 5, "labels": "x, y, z", "bias": 0.5, "sentence": 1}


def scores_by_hand(width):
    """[filters, windows] for the second sentence, before the ReLU."""
    windows = [PADDED[1, start : start + width].T for start in range(5 - width)]
    kernel = untrained_kernel("random", 5, 3, width)
    return np.array([[(window * weights).sum() + 0.5 for window in windows] for weights in kernel])


@pytest.mark.parametrize(
    ("given", "shape", "first", "second"),
    [
        ({"format": "CNN1D"}, "[2, 3, 4]", ("[2, 5, 4]", "5×3×1"), ("[2, 5, 3]", "5×3×2")),
        ({}, "[2, 1, 4, 3]", ("[2, 5, 4, 1]", "5×1×1×3"), ("[2, 5, 3, 1]", "5×1×2×3")),
        ({"along_height": False}, "[2, 1, 3, 4]", ("[2, 5, 1, 4]", "5×1×3×1"), ("[2, 5, 1, 3]", "5×1×3×2")),
        (
            {"stride": 2, "padding": 1},
            "[2, 1, 4, 3]",
            ("[2, 5, 3, 1]", "5×1×1×3"),
            ("[2, 5, 3, 1]", "5×1×2×3"),
        ),
    ],
)
def test_the_layers_have_the_shapes_and_counts_worked_by_hand(given, shape, first, second):
    scene = draw("network", **SMALL, **given)
    assert table_of(scene, "Layers") == [
        ["Layer", "Output", "Weights + biases"],
        ["Input", shape, ""],
        ["Width 1, ReLU", first[0], f"{first[1]} + 5 = 20"],
        ["Width 2, ReLU", second[0], f"{second[1]} + 5 = 35"],
        ["Max-pool, each", "[2, 5]", ""],
        ["Concatenate", "[2, 10]", ""],
        ["Dense", "[2, 3]", "3×10 + 3 = 33"],
    ]
    assert numbers_in(scene.summary) == [55, 88, 2, 5, 10]


def test_each_branch_draws_its_maps_and_pools_only_the_sentences_own_windows():
    diagram = panel(draw("network", **SMALL), "Feature maps").html
    pooled = []
    for width, branch in zip((1, 2), elements(diagram, "branch"), strict=True):
        maps, own = np.maximum(scores_by_hand(width)[:3], 0), 3 - width
        drawn, windows = elements(branch, "i"), range(5 - width)
        assert branch.words[:2] == ["width", str(width)]
        assert [number(cell.words[0]) for cell in drawn] == pytest.approx(maps.ravel(), abs=0.051)
        assert ["pad" in cell.classes for cell in drawn] == [at >= own for at in windows] * 3
        assert ["won" in cell.classes for cell in drawn] == [
            at == values[:own].argmax() for values in maps for at in windows
        ]
        pooled += maps[:, :own].max(axis=1).tolist()
    joined = elements(elements(diagram, "joined")[0], "i")
    assert [number(cell.words[0]) for cell in joined] == pytest.approx(pooled, abs=0.051)
    assert "each of 3 classes" in words_in(diagram)


def test_the_three_convolutions_print_the_same_scores():
    _, *rows = table_of(draw("network", **SMALL | {"widths": ("2", "3")}), "CNN1D = CNN2D")
    assert [row[:2] for row in rows] == [
        ["CNN1D", "[5, 3, 2]"],
        ["CNN2D along height", "[5, 1, 2, 3]"],
        ["CNN2D along width", "[5, 1, 3, 2]"],
    ]
    for _, _, scores, apart in rows:
        assert numbers_in(scores) == pytest.approx(scores_by_hand(2)[0], abs=0.051)
        assert abs(number(apart)) < 1e-9
