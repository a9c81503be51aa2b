"""The three gates view, against values worked by hand."""

import numpy as np
from numpy.testing import assert_allclose

from tests.lessons.activations.drawing import draw, sigmoid
from tests.scenes import traces

GATES = {
    "ND4J": lambda x: np.clip(0.2 * x + 0.5, 0, 1),
    "Keras 3, PyTorch": lambda x: np.clip(x / 6 + 0.5, 0, 1),
    "true sigmoid": np.vectorize(sigmoid),
}


def test_each_gate_has_its_own_curve_and_its_own_fading_memory():
    scene = draw("sigmoids", weights="zeros", c0=2, forget_bias=1.5, steps=3)
    for name, gate in GATES.items():
        line, dot = (each for each in traces(scene, "The memory") if each["name"] == name)
        assert_allclose([line["x"], line["y"]], [range(4), 2 * gate(1.5) ** np.arange(4)], rtol=1e-5)
        assert_allclose([dot["x"], dot["y"]], [[3], [2 * gate(1.5) ** 3]], rtol=1e-5)
        curve, dot = (each for each in traces(scene, "The three gates") if each["name"] == name)
        assert_allclose(curve["y"], gate(curve["x"]), atol=1e-9)
        assert_allclose([dot["x"], dot["y"]], [[1.5], [gate(1.5)]])
    assert "1.02 in ND4J, at 0.844 in Keras 3 and PyTorch, and at 1.09 with a true" in scene.summary
