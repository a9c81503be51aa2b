"""Every number and claim of the guide, against values worked by hand or the step's own figure."""

import math

import numpy as np
import pytest

from looplab.lessons.activations import controls as c
from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.kit.declare.shared_controls import GATE
from tests import guides
from tests.lessons.activations.drawing import sigmoid
from tests.scenes import trace


def step(number):
    return guides.step("activations", number)


def says(number, *phrases):
    text = step(number).text
    assert [phrase for phrase in phrases if phrase not in text] == []


def tried(number, view, changes):
    return LESSON.view(view).draw(step(number).settings.but(changes))


def test_the_slopes():
    def slope(x):
        return sigmoid(x) * (1 - sigmoid(x))

    assert step(1).settings[c.PROBE] == 0
    says(1, f"the slope is {slope(0):g}")
    says(2, f"largest slope is {slope(0):g}", f"About {slope(0) ** 3:.3f}", f"≈ {slope(0) ** 3:.3f}")
    assert "0 for ReLU (dead)" in tried(2, "curves", {c.PROBE: -3}).summary


def test_no_weight_helps_the_plain_rnn_with_tanh():
    for w in np.arange(0, 3.01, 0.05):
        assert tried(3, "rnn", {c.RNN_GAIN: w}).columns()["gradient"][-1] < 0.01


def test_the_gates():
    gate = sigmoid(step(4).settings[c.PROBE])
    says(4, f"keeps {gate:.0%}", f"leaves {gate**10:.0%} after ten")
    assert trace(step(4).scene, "Memory", "sigmoid")["y"][10] == pytest.approx(gate**10)
    assert step(4).declared.pointer.part == f"10, {gate**10:.2f}"
    says(5, f"its gate is {step(5).settings[c.PROBE]}", f"The gate is −{math.tanh(1.5):.2f}")
    memory = trace(tried(5, "curves", {c.PROBE: -1.5}), "Memory", "tanh")["y"]
    assert list(np.sign(memory[:4])) == [1, -1, 1, -1]


def test_the_cell():
    says(6, f"{sigmoid(5) * math.tanh(2):.2f} is stored")
    says(6, f"the input gate is {sigmoid(5):.2f}")
    says(7, f"f stays at {sigmoid(5):.2f}", f"f is only {sigmoid(5 - 4):.2f}")
    wires = step(7).scene.columns()
    assert list(wires["x"][2:7]) == [1, 1, 1, 0, 0]
    assert [wires["c"][2], wires["f"][5], wires["i"][5]] == pytest.approx([0.96, 0.99, 0.01], abs=0.005)
    assert wires["c"][-1] > 0.8
    assert tried(7, "cell", {c.FORGET_BIAS: -4}).columns()["c"][-1] < 0.02


def test_the_gradient():
    scene = LESSON.view("backwards").draw(step(9).settings)
    lstm, rnn = (trace(scene, 0, name)["y"] for name in ("LSTM", "plain RNN"))
    says(9, f"After {len(lstm) - 1} steps, {lstm[-1]:.2g} arrives", f"against {rnn[-1]:.2g}")
    assert trace(tried(9, "backwards", {GATE: "RELU"}), 0, "LSTM")["y"][-1] > 100
    says(10, f"a bias of {step(9).settings[c.FORGET_BIAS]:g}")
