"""The function table view, against the engine and values worked by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab import engine
from looplab.lessons.activations import controls
from looplab.lessons.activations.views.catalogue import NAMES
from tests.lessons.activations.drawing import draw, evaluate
from tests.scenes import number, table_of


def test_the_table_has_nd4js_numbers_and_spellings():
    html = draw("table").panels[0].html
    for text in "5 THRESHHOLD_RELU", "6 SCALED_TAHN", "10 SOFTPLUS", "−1.72 to 1.72", "ThresholdedRelu":
        assert f">{text}<" in html


def rows_by_name(**query):
    header, *rows = table_of(draw("table", **query), "Functions")
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows if row[0]}


@pytest.mark.parametrize("kind", NAMES)
def test_each_formula_range_and_slope_is_the_engines(kind):
    keys = [control.key for control in controls.PARAMETERS.get(kind, ())]
    given = dict(zip(keys, (0.3, 0.7), strict=False))
    row, f = rows_by_name(**given)[NAMES[kind]], engine.Activation(kind, *given.values())
    x = [-4.0, -1.2, 0.2, 0.5, 3.0]
    assert_allclose([evaluate(row["Formula"], x=each) for each in x], f(x), atol=1e-9)
    ends = np.clip([number(end) for end in row["Range"].split(" to ")], -99, 99)
    assert_allclose(ends, f([-1e6, 1e6]).clip(-99, 99), atol=1e-3)
    steepest = f.derivative(np.linspace(-20, 20, 401)).max()
    assert number(row["Largest slope"]) == pytest.approx(steepest, rel=0.01)


def test_gelu_and_silu_dip_below_zero_and_are_steeper_than_one():
    """GELU is steepest at √2, where Φ = 0.9214 and xφ = 0.2076. SiLU's least value is −W(1/e)."""
    rows = rows_by_name()
    found = [
        [rows[name][column] for column in ("Range", "Largest slope", "ND4J")] for name in ("GELU", "SiLU")
    ]
    assert found == [["−0.17 to ∞", "1.13", "none"], ["−0.278 to ∞", "1.1", "none"]]


def test_each_framework_has_its_own_column():
    row = rows_by_name()["ReLU"]
    assert [row[name] for name in ("ND4J", "PyTorch", "Keras", "ONNX")] == ["1 RELU", "ReLU", "relu", "Relu"]


def test_the_summary_counts_the_bounded_functions():
    assert "5 are bounded on both sides, and only sigmoid and hard sigmoid stay" in draw("table").summary


@pytest.mark.parametrize(
    ("query", "name", "formula"),
    [
        ({}, "affine", "x"),
        ({}, "ELU", "eˣ − 1 if x < 0, else x"),
        ({}, "threshold ReLU", "x if x > 1, else 0"),
        ({}, "leaky ReLU", "0.01x if x < 0, else x"),
        ({"affine_alpha": -1, "affine_beta": 0.1}, "affine", "−x + 0.1"),
        ({"scaled_tanh_alpha": 1, "scaled_tanh_beta": 2.1}, "scaled tanh", "tanh(2.1x)"),
    ],
)
def test_a_formula_has_no_factor_of_one_and_no_term_of_zero(query, name, formula):
    assert rows_by_name(**query)[name]["Formula"] == formula
