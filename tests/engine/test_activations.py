"""The eleven activations: values worked by hand, slopes, kinks and odd inputs."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.engine.activations.functions import GELU, SILU, Activation, LSTMActivation
from looplab.engine.checks import InputError

# In ND4J's order: f(−1) and f(2) with the default α and β.
VALUES = {
    "TANH": (math.tanh(-1), math.tanh(2)),
    "RELU": (0, 2),
    "SIGMOID": (1 / (1 + math.e), 1 / (1 + math.e**-2)),
    "AFFINE": (-1, 2),
    "LEAKY_RELU": (-0.01, 2),
    "THRESHOLD_RELU": (0, 2),
    "SCALED_TANH": (1.7159 * math.tanh(-2 / 3), 1.7159 * math.tanh(4 / 3)),
    "HARD_SIGMOID": (0.3, 0.9),
    "ELU": (1 / math.e - 1, 2),
    "SOFTSIGN": (-1 / 2, 2 / 3),
    "SOFTPLUS": (math.log(1 + 1 / math.e), math.log(1 + math.e**2)),
}


@pytest.mark.parametrize(("number", "name"), list(enumerate(VALUES)))
def test_numbers_and_values(number, name):
    assert LSTMActivation(number).name == name
    assert_allclose(Activation(number)([-1, 2]), VALUES[name])


def test_nd4j_spellings_are_aliases():
    assert LSTMActivation.THRESHHOLD_RELU is LSTMActivation.THRESHOLD_RELU
    assert Activation("SCALED_TAHN") == Activation(LSTMActivation.SCALED_TANH)


@pytest.mark.parametrize("kind", LSTMActivation)
@pytest.mark.parametrize("parameters", [(), (0.3, 1.4), (-0.7, 0.2), (0, 0)])
def test_slopes_match_finite_differences(kind, parameters):
    f, x = Activation(kind, *parameters), np.random.default_rng(0).uniform(-6, 6, 200)
    assert_allclose(f.derivative(x), (f(x + 1e-6) - f(x - 1e-6)) / 2e-6, atol=1e-8)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("f", "x", "slope"),
    [
        (Activation("RELU"), 0, 0),
        (Activation("LEAKY_RELU"), 0, 1),
        (Activation("THRESHOLD_RELU", 0.3), 0.3, 0),
        (Activation("HARD_SIGMOID"), 2.5, 0.2),
        (Activation("HARD_SIGMOID"), -2.5, 0.2),
        (Activation("HARD_SIGMOID"), 2.5000003, 0),
        (Activation("HARD_SIGMOID", 1 / 6), 3, 1 / 6),
        (Activation("ELU", 0.5), 0, 1),
    ],
)
def test_the_slope_at_a_kink(f, x, slope, dtype):
    assert f.derivative(dtype(x)) == dtype(slope)


@pytest.mark.parametrize("kind", LSTMActivation)
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_large_inputs_keep_their_type_without_a_warning(kind, dtype):
    x = np.array([[-1e4, -100, 0, 100, 1e4]], dtype)
    x.flags.writeable = False
    for function in Activation(kind), Activation(kind).derivative:
        with np.errstate(all="raise"):
            y = function(x)
        assert (y.dtype, y.shape, function(x[0, 0]).dtype) == (dtype, x.shape, dtype)
        assert np.isfinite(y).all()


@pytest.mark.parametrize("kind", LSTMActivation)
def test_nan_stays_nan_and_infinity_does_not_become_it(kind):
    for function in Activation(kind), Activation(kind).derivative:
        assert np.isnan(function([np.nan, -np.inf, np.inf])).tolist() == [True, False, False]


def test_small_outputs_keep_their_digits():
    assert_allclose([Activation("SIGMOID")(-50), Activation("SOFTPLUS")(-50)], math.exp(-50))


def test_a_parameter_the_function_lacks_is_dropped():
    assert Activation("TANH", 2, 3) == Activation("TANH")


@pytest.mark.parametrize(
    ("name", "value"),
    [("kind", 11), ("kind", "nope"), ("kind", 1.0), ("kind", True), ("alpha", np.nan), ("beta", "1")],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} must"):
        Activation(**{"kind": 3, name: value})


def test_text_is_not_an_input():
    with pytest.raises(InputError, match=r"^x must"):
        Activation(0)(["1"])


@pytest.mark.parametrize("f", [GELU, SILU])
def test_a_smooth_relu_is_relu_far_from_zero_and_keeps_the_float_type(f):
    x = np.float32([-np.inf, -1e4, 1e4, np.inf])
    assert f(x).tolist() == [0, 0, 1e4, np.inf]
    assert f.derivative(x).tolist() == [0, 0, 1, 1]
    assert f(x).dtype == f.derivative(x).dtype == np.float32
