"""The LSTM's forward pass, against ONNX Runtime's stored outputs and ND4J's own tests."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from looplab.engine.activations.functions import Activation
from looplab.engine.checks import InputError
from looplab.engine.recurrent.lstm import lstm
from tests.lstm_cases import random_arrays

CASES = json.loads((Path(__file__).parents[1] / "reference" / "lstm.json").read_text())
RELU = Activation("RELU")


@pytest.mark.parametrize("case", CASES)
def test_matches_onnx_runtime(case):
    places = {place: Activation(**case["inputs"][place]) for place in ("gate", "cell", "out")}
    trace = lstm(**case["inputs"] | places)
    for name, expected in case["expected"].items():
        assert_allclose(getattr(trace, name), expected, rtol=case["tolerance"], atol=1e-6)


def nd4j_run(batch, width, **extra):
    x = 0.5 * np.arange(1, 5 * batch * width + 1).reshape(5, batch, width)
    weights = np.full((width, 12), 0.003), np.full((3, 12), 0.006), np.full(12, 0.5)
    return lstm(x, *weights, h0=np.ones((batch, 3)), c0=np.full((batch, 3), 2), **extra)


def test_matches_nd4j():
    assert_allclose(nd4j_run(3, 3).c_last.T, [[1.1589154, 1.1892855, 1.219861]] * 3, atol=1e-6)


def test_matches_nd4j_with_peepholes():
    trace = nd4j_run(2, 4, peephole=np.full(9, -0.05))
    assert_allclose(trace.h_last.T, [[0.538309, 0.552923]] * 3, atol=1e-6)
    assert_allclose(trace.c_last.T, [[1.147089, 1.197228]] * 3, atol=1e-6)


def test_the_trace_names_each_gate():
    same = Activation("AFFINE")
    trace = lstm([[[1]]], [[2, 3, 5, 7]], [[0] * 4], [0] * 4, same, same, same, c0=[[1]])
    assert [getattr(trace, name).item() for name in "ifgoch"] == [2, 3, 5, 7, 13, 91]


@pytest.mark.parametrize("sign", [1, -1])
def test_the_clip_holds_c_before_the_output_gate_peeps(sign):
    same = Activation("AFFINE")
    x, bias = np.full((4, 1, 1), sign), [1, 1, 0, 0]
    trace = lstm(x, [[0, 0, 1, 0]], [[0] * 4], bias, same, same, same, peephole=[0, 0, 1], cell_clip=2.5)
    assert_array_equal(trace.c.ravel(), sign * np.array([1, 2, 2.5, 2.5]))
    assert_array_equal(trace.h.ravel(), [1, 4, 6.25, 6.25])


def test_a_padded_row_equals_that_row_alone():
    arrays = random_arrays(1)
    arrays["x"][2:, 1] = np.nan
    trace = lstm(**arrays, lengths=[5, 2, 0])
    alone = lstm(**arrays | {"x": arrays["x"][:2, 1:2], "h0": arrays["h0"][1:2], "c0": arrays["c0"][1:2]})
    assert_allclose(trace.h[:2, 1], alone.h[:, 0])
    assert_allclose(trace.h_last[1:], [alone.h_last[0], arrays["h0"][2]])
    assert_allclose(trace.c[1:, 1:], [[alone.c_last[0], arrays["c0"][2]]] * 4)
    for name in "ifgoh":
        assert not getattr(trace, name)[2:, 1:].any()


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_keeps_the_float_type_and_its_inputs(dtype):
    arrays = {name: array.astype(dtype) for name, array in random_arrays(2).items()}
    for array in arrays.values():
        array.flags.writeable = False
    trace = lstm(**arrays, lengths=[5, 3, 1], cell_clip=1.0)
    assert {getattr(trace, name).dtype for name in [*"ifgoch", "h_last", "c_last"]} == {np.dtype(dtype)}


def test_overflow_is_a_result_and_not_a_warning():
    ones = np.ones((1, 4), np.float32)
    trace = lstm(np.ones((140, 1, 1), np.float32), ones, ones, [0] * 4, cell=RELU, out=RELU)
    assert np.isfinite(trace.c).sum() == 128


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("x", np.ones((5, 3))),
        ("x", np.ones((0, 3, 4))),
        ("x", np.full((5, 3, 4), np.nan)),
        ("x", "text"),
        ("wx", np.ones((3, 8))),
        ("wx", np.full((4, 8), np.inf)),
        ("wr", np.ones((2, 7))),
        ("wr", 1.0),
        ("bias", np.ones(7)),
        ("bias", None),
        ("h0", np.ones(2)),
        ("c0", np.full((3, 2), np.nan)),
        ("peephole", np.ones(8)),
        ("lengths", [5, 6, 1]),
        ("lengths", [5, -1, 1]),
        ("lengths", [5, 1.5, 1]),
        ("lengths", [5, np.nan, 1]),
        ("lengths", [5, 1]),
        ("cell_clip", 0),
        ("cell_clip", np.nan),
        ("gate", np.tanh),
        ("out", None),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name} must"):
        lstm(**random_arrays(0) | {name: value})
