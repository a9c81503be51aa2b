"""The backwards view, against the engine and values worked by hand."""

import math
import re

import numpy as np
from numpy.testing import assert_allclose

from looplab import engine
from looplab.lessons.activations import controls
from looplab.lessons.kit.declare.scene import on_frame
from tests.lessons.activations.drawing import draw, settings_of, sigmoid
from tests.scenes import text_of, trace


def test_the_gradient_is_drawn_from_the_last_step_backwards():
    scene = draw("backwards", weights="zeros", steps=10, rnn_gain=2)
    lstm, _, rnn, _ = on_frame(scene.panels[0].data, 10, 11)
    assert list(lstm["x"]) == list(range(10, -1, -1))
    assert_allclose([lstm["y"], rnn["y"]], [0.5 ** np.arange(11), 2.0 ** np.arange(11)])
    assert re.search("LSTM's .* vanishes .* RNN's .* explodes", scene.summary)


def test_gradients_and_factors_on_steps_that_all_differ():
    # Nothing depends on h, so each step multiplies the LSTM's gradient by its forget gate alone.
    query = {"weights": "zeros", "w_f": "1, 0, 0.5", "w_g": "0.6, 0, 0.1", "rnn_gain": 0.7}
    scene = draw("backwards", signal="typed", x="1, -2, 0.5", **query)
    forget, h, rnn = [sigmoid(x + 0.5) for x in (1, -2, 0.5)], 0, []
    for x in 1, -2, 0.5:
        h = math.tanh(0.6 * x + 0.7 * h + 0.1)
        rnn.append(0.7 * (1 - h**2))
    for name, factors in {"LSTM": forget, "plain RNN": rnn, "forget gate": forget}.items():
        line = trace(scene, "Factor at each step", name)
        assert_allclose([line["x"], line["y"]], [[1, 2, 3], factors], rtol=1e-5)
    for name, factors in {"LSTM": forget, "plain RNN": rnn}.items():
        line, arrives = trace(scene, "Gradient that arrives", name), np.cumprod([1, *factors[::-1]])
        assert_allclose([line["x"], line["y"], line["customdata"]], [[3, 2, 1, 0], arrives, arrives], 1e-5)
    assert f"is {forget[2]:.3g} in the LSTM and {rnn[2]:.3g} in the plain RNN" in text_of(scene, frame=1)
    assert f"3 steps, the LSTM's gradient holds, and ends at {np.prod(forget):.2g}." in scene.summary


def test_several_units_show_their_mean_forget_gate():
    query = {"weights": "random", "units": 3, "steps": 5}
    run = engine.lstm(**controls.setup_of(settings_of(**query)).arguments())
    line = trace(draw("backwards", **query), "Factor at each step", "mean forget gate")
    assert_allclose(line["y"], run.f[:, 0].mean(axis=1), rtol=1e-5)


def test_a_gradient_that_grows_before_it_is_cut_off_is_said_to_explode():
    # Fifteen steps with a gate of 5 make 3.1e10, and then the pulse shuts the gate.
    scene = draw("backwards", gate="RELU", weights="latch")
    assert "the LSTM's gradient explodes to 3.1e10, then vanishes to 0." in scene.summary
    assert "it explodes to 3.1e10, then vanishes to 0." in draw("grid", gate="RELU", weights="latch").summary
    assert "At step 5 the forget gate is shut" in text_of(scene)
    assert "shut" not in text_of(draw("backwards", weights="counter"))
