"""Backpropagation through time, against finite differences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from looplab.engine.activations.functions import Activation, LSTMActivation
from looplab.engine.checks import InputError
from looplab.engine.recurrent.backprop import lstm_backward
from looplab.engine.recurrent.lstm import lstm
from tests.lstm_cases import random_arrays


def assert_matches_finite_differences(arrays, **options):
    rng = np.random.default_rng(0)
    trace = lstm(**arrays, **options)
    asked = {name: rng.normal(size=getattr(trace, name).shape) for name in ("h", "h_last", "c_last")}
    grads = lstm_backward(trace, *asked.values())

    def loss(name, step):
        moved = lstm(**arrays | {name: arrays[name] + step}, **options)
        return sum((getattr(moved, part) * weight).sum() for part, weight in asked.items())

    for name, array in arrays.items():
        for step in rng.normal(0, 1e-6, (3, *array.shape)):
            change = (loss(name, step) - loss(name, -step)) / 2
            assert abs(change) > 1e-12, f"{name} has no effect here, so this case would prove nothing"
            assert (getattr(grads, name) * step).sum() == pytest.approx(change, rel=1e-5, abs=1e-14), name


@pytest.mark.parametrize("kind", LSTMActivation)
@pytest.mark.parametrize("role", ["gate", "cell", "out"])
@pytest.mark.parametrize("options", [{}, {"lengths": [5, 2, 0], "cell_clip": 0.6}], ids=["plain", "clipped"])
def test_every_activation_in_every_place(kind, role, options):
    arrays = random_arrays(3, units=4)
    assert_matches_finite_differences(arrays, **{role: Activation(kind, 0.3, 0.6)}, **options)


def test_without_peepholes():
    arrays = random_arrays(4)
    del arrays["peephole"]
    assert_matches_finite_differences(arrays, lengths=[1, 5, 3])
    assert lstm_backward(lstm(**arrays)).peephole is None


def test_nothing_passes_a_clipped_cell():
    trace = lstm([[[1]]], [[1] * 4], [[1] * 4], [0] * 4, c0=[[5]], cell_clip=1)
    grads = lstm_backward(trace, dc_last=[[1]])
    assert not np.concatenate([grads.c0, grads.h0, grads.x[0], grads.wx], axis=1).any()


def test_each_steps_gradient_is_the_forget_gates_multiplied():
    trace = lstm(np.zeros((4, 1, 1)), [[0] * 4], [[0] * 4], [0] * 4)
    grads = lstm_backward(trace, dc_last=[[1]])
    assert_array_equal(grads.c.ravel(), [1 / 8, 1 / 4, 1 / 2, 1])
    assert grads.c0.item() == 1 / 16


def test_overflow_in_the_padding_changes_no_gradient():
    ones, relu = np.ones((1, 4), np.float32), Activation("RELU")

    def gradients(steps):
        x = np.ones((steps, 1, 1), np.float32)
        trace = lstm(x, ones, ones, ones[0], relu, relu, relu, lengths=[1], peephole=[1, 1, 1])
        dh = np.full((steps, 1, 1), np.nan)
        dh[0] = 1
        return lstm_backward(trace, dh, dc_last=[[1]])

    padded, alone = gradients(30), gradients(1)
    for name in "wx", "wr", "bias", "peephole", "h0", "c0":
        assert_allclose(getattr(padded, name), getattr(alone, name), equal_nan=False)
    assert not padded.x[1:].any()


def test_keeps_the_float_type_and_leaves_the_trace_for_another_pass():
    trace = lstm(**{name: array.astype(np.float32) for name, array in random_arrays(5).items()})
    first, second = (vars(lstm_backward(trace, np.ones((5, 3, 2)))) for _ in range(2))
    for name, gradient in first.items():
        assert gradient.dtype == np.float32
        assert_array_equal(gradient, second[name])


@pytest.mark.parametrize("name", ["trace", "dh", "dh_last", "dc_last"])
def test_a_bad_argument_is_named(name):
    with pytest.raises(InputError, match=f"^{name} must"):
        lstm_backward(**{"trace": lstm(**random_arrays(0)), name: np.ones(7)})
