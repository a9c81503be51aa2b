"""The unrolled RNN, against its equations worked by hand."""

import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import CELL
from tests.lessons.activations.drawing import draw, evaluate, sigmoid
from tests.scenes import number, panel, text_of

# The link, the function and its slope.
FUNCTIONS = [
    ({}, math.tanh, lambda z: 1 - math.tanh(z) ** 2),
    ({"cell": "SIGMOID"}, sigmoid, lambda z: sigmoid(z) * (1 - sigmoid(z))),
    (
        {"cell": "LEAKY_RELU", "leaky_relu_alpha": 0.4},
        lambda z: max(z, 0.4 * z),
        lambda z: max(0.4, np.sign(z)),
    ),
    ({"cell": "AFFINE", "affine_alpha": -0.9}, lambda z: -0.9 * z, lambda z: -0.9),
]


@pytest.mark.parametrize(("link", "f", "slope"), FUNCTIONS)
@pytest.mark.parametrize(("x", "w"), [(0.5, 1), (-0.35, 1.7)])
def test_every_number_in_the_picture(link, f, slope, x, w):
    scene, h, sums = draw("rnn", rnn_input=x, rnn_gain=w, **link), [0], []
    for _ in range(5):
        sums.append(x + w * h[-1])
        h.append(f(sums[-1]))
    back = np.cumprod([1, *(w * slope(z) for z in reversed(sums))])
    assert_allclose([scene.columns()["gradient"], scene.columns()["h"]], [back, h[::-1]])
    columns = panel(scene, "The RNN").html.split('data-part="step-')[1:]
    for t, (column, z) in enumerate(zip(columns, sums, strict=True)):
        texts = re.findall(r'class="(?:gradient|value|h)">([^<]*)', column)[:5]
        expected = [back[5 - t], w * slope(z), slope(z), h[t + 1], z]
        assert [number(text) for text in texts] == pytest.approx(expected, rel=0.05, abs=0.005)
    for frame in range(5):
        _, numbers, result = text_of(scene, frame=frame).split(" = ")
        assert [evaluate(numbers), number(result)] == pytest.approx([back[frame + 1]] * 2, rel=0.006)


def test_the_gradient_shows_only_as_far_as_it_has_come():
    scene = draw("rnn", cell="RELU", rnn_gain=3, rnn_input=1)
    for frame, shown in enumerate(["3", "9", "27", "81", "243"]):
        assert shown in text_of(scene, "The RNN", frame).split()
        assert frame < 1 or shown not in text_of(scene, "The RNN", frame - 1).split()


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ({}, "from 0.23 to 0.79. At the start, its size has shrunk to 0.0053: it has vanished."),
        ({"rnn_input": 0}, "by 1. At the start, its size is still 1."),
        ({"rnn_input": 0, "rnn_gain": 2}, "by 2. At the start, its size has grown to 32."),
        ({"cell": "RELU", "rnn_gain": 3}, "has grown to 243: it has exploded."),
        ({"cell": "RELU", "rnn_input": -1}, "because the slope of ReLU is 0 at step 5."),
        ({"rnn_gain": 0}, "because w is 0."),
    ],
)
def test_the_sentence(link, words):
    assert draw("rnn", **link).summary.endswith(words)


def test_a_box_chooses_the_activation():
    assert panel(draw("rnn"), "The RNN").on_click("cell=ELU") == {CELL: "ELU"}


@pytest.mark.parametrize(
    ("link", "model"),
    [({"view": "rnn"}, "rnn"), ({"view": "code", "code_for": "rnn"}, "rnn"), ({"view": "cell"}, None)],
)
def test_train_gets_the_model_that_is_on_show(link, model):
    assert LESSON.onward.more(Settings(link)).get("model") == model
    assert CELL in LESSON.onward.controls


def test_a_sum_above_ten_still_checks_by_hand():
    assert " 15.5 " in text_of(draw("rnn", cell="RELU", rnn_gain=2), "The RNN")  # 0.5 + 2 × 7.5
