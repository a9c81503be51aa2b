"""The input distribution view, against the engine and values worked by hand."""

import math
from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.lessons.activations import controls
from tests.lessons.activations.drawing import draw
from tests.scenes import panel, traces


def test_the_bells_share_is_the_normal_distributions():
    scene = draw("spread", function="RELU", mean=1, spread=2)
    assert scene.summary.startswith(f"{NormalDist(1, 2).cdf(0):.0%} of these inputs")
    assert scene.panels[1].on_click(0.1, 2.2) == {controls.FUNCTION: "TANH"}


def test_the_curve_and_both_histograms():
    scene = draw("spread", function="RELU", mean=1, spread=2)
    halo, curve, steep_in, flat_in, steep_out, flat_out = traces(scene, "Inputs to outputs")
    assert_allclose(curve["y"], np.maximum(curve["x"], 0))
    assert list(np.isfinite(halo["y"])) == list(halo["x"] <= 0)
    below, density = NormalDist(1, 2).cdf(0), NormalDist().pdf(0.5)
    assert [steep_in["name"], flat_in["name"]] == ["with slope", "almost no slope"]
    shares = [steep_in["y"].sum(), flat_in["y"].sum(), steep_out["x"].sum(), flat_out["x"][0]]
    assert_allclose(shares, [1 - below, below] * 2, atol=1e-3)
    x, weights = steep_in["x"], steep_in["y"] + flat_in["y"]
    assert_allclose([x @ weights, (x - 1) ** 2 @ weights], [1, 4], atol=0.03)
    assert steep_out["y"] @ steep_out["x"] == pytest.approx(1 - below + 2 * density, abs=0.01)
    assert scene.summary.endswith(f"multiplied by {1 - below:.2f}.")


def test_each_bar_stands_beside_its_functions_name():
    chart = panel(draw("spread", function="ELU", mean=1, spread=2), "Share with almost no slope")
    shares = dict(zip(chart.layout["yaxis"]["ticktext"], chart.data[0]["x"], strict=True))
    below, edge = NormalDist(1, 2).cdf, math.acosh(20**0.5)
    expected = {"ReLU": below(0), "<b>ELU</b>": below(math.log(0.05)), "tanh": below(-edge) + 1 - below(edge)}
    expected["hard sigmoid"] = below(-2.5) + 1 - below(2.5)
    assert {name: shares[name] for name in expected} == pytest.approx(expected, abs=1e-3)
