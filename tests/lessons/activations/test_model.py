"""Saturation, the small cells and the reach of a gradient, against values worked by hand."""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.engine.activations.functions import Activation, LSTMActivation
from looplab.lessons.activations.model import saturation
from looplab.lessons.activations.model.cells import NAMED, Setup, Weights, random_weights, run_cell, signal
from looplab.lessons.activations.model.reach import (
    every_pair,
    lstm_reach,
    rnn_reach,
    rotation,
    steps_held,
    verdict,
)

RELU, SIGMOID, TANH = map(Activation, ["RELU", "SIGMOID", "TANH"])
INF = math.inf


@pytest.mark.parametrize(
    ("f", "limits", "slope"),
    [
        (TANH, (-1, 1), 1),
        (RELU, (0, INF), 1),
        (SIGMOID, (0, 1), 0.25),
        (Activation("AFFINE", -2, 1), (-INF, INF), 2),
        (Activation("AFFINE", 0, 1), (1, 1), 0),
        (Activation("LEAKY_RELU"), (-INF, INF), 1),
        (Activation("THRESHOLD_RELU", -1.5), (-1.5, INF), 1),
        (Activation("SCALED_TANH", 2, 3), (-2, 2), 6),
        (Activation("HARD_SIGMOID"), (0, 1), 0.2),
        (Activation("ELU", 3), (-3, INF), 3),
        (Activation("SOFTSIGN"), (-1, 1), 1),
        (Activation("SOFTPLUS"), (0, INF), 1),
    ],
)
def test_range_and_largest_slope(f, limits, slope):
    assert saturation.value_range(f) == pytest.approx(limits)
    assert saturation.largest_slope(f) == pytest.approx(slope)


def test_tanh_saturates_where_relu_is_dead():
    x, edge = np.linspace(-30, 30, 6001), math.atanh(math.sqrt(1 - saturation.FLAT))
    saturated, dead = saturation.flatness(TANH, TANH.derivative(x))
    assert_allclose(saturation.stretches(x, saturated), [(-30, -edge), (edge, 30)], atol=0.01)
    assert not dead.any()
    marks = saturation.flatness(RELU, RELU.derivative(x))
    assert [saturation.stretches(x, marked) for marked in marks] == [[], [(-30, 0)]]


def test_the_bell_gives_the_normal_distributions_shares():
    bell = saturation.send_normal_inputs(RELU, 1, 2)
    below_zero = NormalDist(1, 2).cdf(0)
    assert saturation.flat_share(RELU, 1, 2) == pytest.approx(below_zero)
    assert bell.mean_slope == pytest.approx(1 - below_zero, abs=3e-4)
    middles, steep, flat = saturation.histogram(bell.y, bell.flat)
    assert (middles[0], flat[0], steep.sum()) == pytest.approx((0, below_zero, 1 - below_zero), abs=3e-4)
    edge = math.atanh(math.sqrt(1 - saturation.FLAT))
    assert saturation.flat_share(TANH, 0, 2) == pytest.approx(2 * NormalDist(0, 2).cdf(-edge), abs=1e-3)


def test_the_named_cells_do_what_their_names_say():
    def c(name, x):
        return run_cell(Setup(x, NAMED[name])).values["c"][:, 0]

    latch = c("latch", signal("pulse", 30))
    assert abs(latch[:2]).max() < 0.01
    assert latch[2:].min() > 0.8
    assert_allclose(c("counter", (1, 0, 1, 1, 0, 0, 1)), [1, 1, 2, 3, 3, 3, 4], atol=0.05)
    assert_allclose(c("average", (0.1,) * 20), 0.1 * (1 - 0.8 ** np.arange(1, 21)), rtol=0.02)


@pytest.mark.parametrize("use_lengths", [False, True])
def test_the_values_on_the_wires_add_up(use_lengths):
    setup = Setup(signal("noise", 9), random_weights(3, 0), c0=0.5, pads=3, use_lengths=use_lengths)
    values = run_cell(setup).values
    assert_allclose(values["kept"] + values["added"], values["c"], atol=1e-6)
    real = slice(setup.steps)
    assert_allclose((values["o"] * values["out_c"])[real], values["h"][real], atol=1e-6)
    assert (values["h"][-1] == values["h"][8]).all() == use_lengths
    for name, f in {"i": SIGMOID, "f": SIGMOID, "g": TANH, "o": SIGMOID}.items():
        assert_allclose(f(values[f"z_{name}"][real]), values[name][real], atol=1e-6)


def test_overflow_names_a_gate_above_one():
    run = run_cell(Setup((0,) * 200, Weights((0,) * 4, (0,) * 4, (0, 2, 0, 0)), gate=RELU, c0=1))
    assert vars(run.overflow) == {"step": 128, "quantity": "c", "cause": "f", "sizes": {1: 2, 128: 2}}
    assert run.values["c"][-1] == 2.0**127
    assert_allclose(lstm_reach(run), 2.0 ** np.arange(127, -1, -1))


@pytest.mark.parametrize("units", [1, 4])
def test_a_linear_rnn_multiplies_the_gradient_by_its_gain(units):
    setup = Setup(signal("sine", 8), random_weights(units, 1), cell=Activation("AFFINE"))
    assert_allclose(rnn_reach(setup, 1.5, 8), 1.5 ** np.arange(8, -1, -1))


def test_the_rnns_reach_matches_finite_differences():
    setup = Setup(signal("sine", 6), random_weights(3, 1))
    h = 1e-6 * np.concatenate([np.eye(3), -np.eye(3)])
    for x in setup.x:
        h = np.tanh(x * np.array(setup.weights.wx[6:9]) + h @ (0.9 * rotation(3)))
    gradient = (h[:3] - h[3:]).sum(axis=1) / 2e-6 / math.sqrt(3)
    assert rnn_reach(setup, 0.9, 6)[0] == pytest.approx(np.linalg.norm(gradient), rel=1e-5)


def test_verdicts():
    assert [verdict(share) for share in (0, 1, 1e3, math.nan)] == ["vanishes", "holds", *["explodes"] * 2]


def test_a_gradient_holds_until_it_first_leaves_the_band():
    assert steps_held(0.5 ** np.arange(20, -1, -1)) == 6
    assert steps_held(np.array([1, 1e3, 1, 1, 1])) == 2
    assert steps_held(np.ones(5)) == 4


def test_the_grid_equals_one_run_for_each_pair():
    choices = [Activation(kind) for kind in LSTMActivation]
    weights = replace(random_weights(2, 3), peephole=(0.3,) * 6).with_forget_bias(1)
    setup = Setup(signal("sine", 12), weights, out=RELU)
    pairs = every_pair(setup, choices)
    assert 0 < np.isinf(pairs.largest_c).sum() < 60
    for (gate, cell), largest in np.ndenumerate(pairs.largest_c):
        run = run_cell(replace(setup, gate=choices[gate], cell=choices[cell]))
        assert np.isinf(largest) == bool(run.overflow)
        if not run.overflow:
            assert largest == pytest.approx(abs(run.values["c"]).max(), rel=1e-3)
            share = np.nan_to_num(lstm_reach(run)[0], nan=INF, posinf=INF)
            assert pairs.gradient[gate, cell] == pytest.approx(share, rel=1e-2)
