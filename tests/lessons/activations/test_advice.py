"""Each piece of advice on the Activations pages is followed as it is worded, and must do what it promises.

An experiment's goal has its own test.
"""

import re

import numpy as np
import pytest

from looplab import engine
from looplab.lessons.activations import controls as c
from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.activations.views.catalogue import NAMES
from looplab.lessons.kit.declare.shared_controls import CELL, GATE
from tests.advice import follow
from tests.guides import step
from tests.lessons.activations.drawing import draw, settings_of
from tests.scenes import trace


def tried(number, name, control):
    """A guide's step, its settings after its suggestion, and its scene then."""
    opened = step("activations", number)
    settings = follow(opened.text, name, control, opened.settings)
    return opened, settings, opened.view.draw(settings)


def chosen(text):
    """The activation that the text says to choose."""
    (kind,) = (kind for kind, name in NAMES.items() if re.search(rf"[Cc]hoose {name}\b", text))
    return kind


def test_moving_x_saturates_the_sigmoid_and_opens_the_gate():
    assert "(saturated)" in tried(1, "x", c.PROBE)[2].summary
    assert trace(tried(4, "x", c.PROBE)[2], "Memory", "sigmoid")["y"][10] > 0.9


def test_a_larger_weight_leaves_less_with_tanh_and_doubles_the_gradient_with_relu():
    opened, settings, scene = tried(3, "w", c.RNN_GAIN)
    assert scene.columns()["gradient"][-1] < opened.scene.columns()["gradient"][-1]
    with_relu = opened.view.draw(settings.but({CELL: chosen(opened.text)}))
    assert list(with_relu.columns()["gradient"]) == [1, 2, 4, 8, 16, 32]


def test_a_lower_forget_bias_loses_the_memory():
    opened, _, scene = tried(7, "it", c.FORGET_BIAS)
    assert scene.columns()["c"][-1] < 0.02 < 0.8 < opened.scene.columns()["c"][-1]


def test_other_gates_make_the_gradient_explode():
    opened = step("activations", 9)
    scene = opened.view.draw(opened.settings.but({GATE: chosen(opened.text)}))
    assert re.search("LSTM's gradient[^.]* explodes", scene.summary)


def test_more_forget_bias_keeps_more_of_the_memory():
    assert "With more, the gate keeps more" in c.FORGET_BIAS.help
    ends = [draw("cell", weights="zeros", c0=1, forget_bias=bias).columns()["c"][-1] for bias in range(-2, 8)]
    assert (np.diff(ends) > 0).all()


def test_the_true_length_protects_the_output_from_padding():
    found = LESSON.experiment("padding-erases")
    assert "If you pass the true length, the LSTM skips the padding" in found.happened

    def last_h(changes):
        return engine.lstm(**c.setup_of(found.start.but(changes)).arguments()).h_last.item()

    assert last_h({c.LENGTHS: True}) == last_h({c.PADS: 0}) > 2 * last_h({})
    assert "In this cell, yes" in found.further_answer  # Padding may come before the words.
    assert last_h({c.PADS: 0, c.TYPED: "0, 0, 0, 0, 1, 1"}) == last_h({c.PADS: 0})


def test_scaled_weights_give_keras_the_hard_sigmoid_of_nd4j():
    answer = LESSON.experiment("two-hard-sigmoids").further_answer
    factor = float(re.search(r"multiply the weights and biases of the three gates by (\d\.\d+)", answer)[1])
    nd4j = c.setup_of(settings_of(weights="random", gate="HARD_SIGMOID")).arguments()
    scale = np.repeat([factor, factor, 1, factor], 4)  # The candidate's stay as they are.
    keras = nd4j | {name: nd4j[name] * scale for name in ("wx", "wr", "bias")}
    keras["gate"] = engine.Activation("HARD_SIGMOID", alpha=1 / 6)
    assert engine.lstm(**keras).h == pytest.approx(engine.lstm(**nd4j).h, abs=1e-5)
