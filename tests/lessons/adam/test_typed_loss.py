"""Reading a typed loss, its gradient, and what is known of its lowest points."""

import builtins
import random
import re
import subprocess
import sys
from math import cos, e, exp, log, pi, sin, sqrt, tanh
from xml.etree import ElementTree

import numpy as np
import pytest

from looplab.engine import InputError
from looplab.lessons.adam.controls.surface import LOSS
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.typed.derivative import gradient
from looplab.lessons.adam.model.typed.formula import EXAMPLE, Formula, formula_of
from looplab.lessons.adam.model.typed.search import typed_surface
from looplab.lessons.adam.model.typed.tokens import FormulaError
from looplab.lessons.adam.snippets import java, script
from tests.pages import ROOT

X, Y = 0.7, -1.9


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x^2+10*y^2", X**2 + 10 * Y**2),
        ("f(x,y) = x² + 10y^2", X**2 + 10 * Y**2),
        ("L(w1, w2) = w1**2 − 3·w₂", X**2 - 3 * Y),
        ("y = 2x", 2 * X),
        ("-x^2", -(X**2)),
        ("2^-x^2", 2 ** -(X**2)),
        ("x^2^3", X**8),
        ("x²^3", X**6),
        ("x⁻² - y - 1", X**-2 - Y - 1),
        ("x/y/2*3", X / Y / 2 * 3),
        ("2xy(x+1)(y-1)", 2 * X * Y * (X + 1) * (Y - 1)),
        ("x^2y", X**2 * Y),
        ("½(x^{2} + [y])", (X**2 + Y) / 2),
        ("2|x||y| + ||y| - 3|", 2 * X * -Y + 3 + Y),
        ("e^x + 2e^y + 1e-1x", e**X + 2 * e**Y + X / 10),
        ("ln(x) + log(2) + EXP(X)", log(X) + log(2) + exp(X)),
        ("3sin(πx)cos(y)^2", 3 * sin(pi * X) * cos(Y) ** 2),
        ("sqrt(x) + tanh(y) + sigmoid(y)", sqrt(X) + tanh(Y) + 1 / (1 + exp(-Y))),
        ("max(y, 0, x) - min(x, y)", X - Y),
    ],
)
def test_a_formula_is_read_as_it_is_meant(text, value):
    assert formula_of(text).loss(X, Y) == pytest.approx(value)


@pytest.mark.parametrize(
    ("marked", "advice"),  # ▸ stands at the place that the refusal must point at
    [
        ("9^9▸^9^9", "exponent"),
        ("x▸^101", "exponent"),
        ("x▸.__class__", "character"),
        ("▸__import__('os')", "character"),
        ("x +▸", "missing"),
        ("x^2 ▸2*y^2", "%2B"),
        ("x^2 ▸y^2", "%2B"),  # what an address makes of x^2+y^2
        ("x▸2", "missing before"),
        ("1/2▸x", "(1/2)*x"),
        ("e^2▸x", "e^(2*x)"),
        ("e^x▸y", "exponent"),
        ("0▸,5x", "point"),
        ("x + ▸sinh(y)", "not known"),
        ("sin ▸x", "bracket"),
        ("(x▸]", "closing )"),
        ("x▸)", "No bracket"),
        ("x + ▸w2", "either"),
        ("x^2 ▸= y", "character"),
        ("▸3 + 4", "depend"),
        ("x▸/(2-2)", "by 0"),
        ("x + ▸log(-1)", "real number"),
        ("x + ▸1e-999", "from 1e-100"),
        ("x + (9^99)▸^99", "too large"),
        ("(" * 13 + "▸" + "(" * 50 + "x", "inside one another"),
        ("(" * 200 + "▸" + "(" * 300 + "x" + ")" * 500, "200 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_points_at_the_place(marked, advice):
    with pytest.raises(FormulaError, match=re.escape(advice)) as refusal:
        formula_of(marked.replace("▸", ""))
    assert refusal.value.place == marked.index("▸")


def test_the_control_refuses_with_the_parsers_words():
    with pytest.raises(InputError, match="At the end"):
        LOSS.parse("x +")


@pytest.mark.parametrize("text", ["x/(y - y)", "".join(f"(x+{n}y)" for n in range(30))])
def test_a_hopeless_gradient_is_refused(text):
    with pytest.raises(InputError, match=r"always 0|400 parts"):
        formula_of(text)


def test_no_power_is_worked_out_exactly_and_sympy_waits_for_the_first_formula():
    """Unsealed, each of these would keep SymPy busy for hours, so they run where they can be stopped."""
    program = """
import sys
from looplab.lessons.adam.lesson import LESSON
from looplab.lessons.adam.model.typed.formula import formula_of
from looplab.lessons.kit.declare.settings import Settings
LESSON.views[0].draw(Settings())
LESSON.views[0].draw(Settings({"surface": "typed", "optimizer": "sgd"}))
assert "sympy" not in sys.modules
for text in ["(((((9x)^99)^99)^99)^99)^99", "exp(1e15*log(9x))", "^".join(["(x/x+8)"] * 5), "9^(x-x+1e15)"]:
    formula_of(text)
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, timeout=60).returncode == 0


def test_the_gradient_that_comes_with_the_example_is_the_one_that_sympy_finds():
    assert formula_of(EXAMPLE).gradient == gradient(formula_of(EXAMPLE).tree)


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(["x", "y", "x", "y", "2", "0.3", "pi", "e", "0", "1"])
    a, b = (random_formula(rng, rng.randrange(depth)) for _ in "ab")
    function = rng.choice(["exp", "log", "sqrt", "sin", "cos", "tanh", "sigmoid", "abs", "-"])
    forms = [f"{a}+{b}", f"{a}-({b})", f"({a})({b})", f"({a})/({b})", f"({a})^({b})", f"({a})^3", f"-{a}*{b}"]
    return rng.choice([*forms, f"{function}({a})", f"{function}({a})", f"min({a},{b})", f"max({a},{b})"])


def test_random_formulas_have_the_slope_that_their_values_show_and_their_code_agrees():
    rng, checked = random.Random(0), 0
    for _ in range(200):
        try:
            formula = formula_of(text := random_formula(rng, 4))
        except InputError:
            continue
        assert ElementTree.fromstring(formula.mathml).tag == "math"
        x, y, h = rng.uniform(0.2, 1.5), rng.uniform(0.2, 1.5), 1e-6
        around = formula.loss(x + np.array([h, -h, 0, 0]), y + np.array([0, 0, h, -h]))
        slope = formula.slope(x, y)
        if np.abs([*around, *slope]).max() < 1e3:
            assert slope == pytest.approx((around[::2] - around[1::2]) / (2 * h), rel=1e-4, abs=1e-6), text
            names = {"np": np}
            exec(script.gradient_function(Landscape("typed", formula=text)), names)
            with np.errstate(all="ignore"):
                assert names["gradient"](x, y, 0) == pytest.approx(slope), text
            checked += 1
    assert checked > 100


def test_any_text_is_read_or_refused_and_none_is_run(monkeypatch):
    formula_of("x^2 + sin(y)/x")  # importing SymPy does run code
    rng, read = random.Random(1), 0
    pieces = [
        *"xy19e.^*/+-()|,=²⁻½ _'<\n\0٣İK[}",
        "**",
        "w1",
        "log(",
        "max(",
        "1e99",
        "^99",
        "lambda",
        "f(x)=",
    ]
    for name in ("eval", "exec"):
        monkeypatch.setattr(builtins, name, lambda *_: pytest.fail("Text was run as code."))
    for _ in range(1500):
        letters = list(random_formula(rng, 2))
        for _ in range(rng.randrange(1, 4)):
            at = rng.randrange(len(letters) + 1)
            letters[at : at + rng.randrange(2)] = rng.choices(pieces, k=rng.choice([1, 1, 1, 30]))
        try:
            formula = Formula("".join(letters))
        except InputError:
            continue
        assert np.shape([formula.loss([0, 1], 2), *formula.slope([0, 1], 2)]) == (3, 2)
        read += 1
    assert read > 30


@pytest.mark.parametrize(
    ("text", "loss", "gradient"),
    [
        ("x² + 10·y**2", "x2+10y2", {"x": "2x", "y": "20y"}),
        ("1 - (w2 - 3)", "1−(w2−3)", {"w₂": "−1"}),
        ("2*3^x", "2·3x", {"x": "2·3x·ln(3)"}),
        ("(-x)^3", "(−x)3", {"x": "−3·(−x)2"}),
    ],
)
def test_the_typeset_formula(text, loss, gradient):
    def letters(mathml):
        return "".join(ElementTree.fromstring(mathml).itertext())

    formula = formula_of(text)
    assert letters(formula.mathml) == loss
    assert {name: letters(each) for name, each in formula.gradient_mathml.items()} == gradient


@pytest.mark.parametrize(
    ("text", "minima"),
    [
        ("(x-3)^2 + 10(y+50)^2 - 7", [(3, -50)]),
        ("x^2 + 1e20y^2", [(0, 0)]),
        ("(1-x)^2 + 100(y-x^2)^2", [(1, 1)]),
        ("|x+2y| + |x-1|/10", [(1, -0.5)]),
        ("(y^2-4)^2", [(0, -2), (0, 2)]),
        ("x*log(x)", [(1 / e, 0)]),
        ("sqrt(x)", [(0, 0)]),
        ("exp(x)", []),
        ("(x-2y)^2 + e^x", []),
        ("log(1 + e^(-x-2y))", []),
    ],
)
def test_minima(text, minima):
    surface = typed_surface(text)
    assert not surface.unbounded
    assert sorted(surface.minima) == [pytest.approx(at, abs=1e-6) for at in minima]


@pytest.mark.parametrize(
    "text",
    ["x^2-y^2", "x^2+y", "(x-y)^2+x", "x^3-3x", "log(x)", "log(x-1)", "1/x", "-log(1+x^2)", "x*sin(x)"],
)
def test_no_run_arrives_on_an_unbounded_loss(text):
    land = Landscape("typed", formula=text)
    assert (land.surface.unbounded, land.surface.minima, land.goal) == (True, (), -np.inf)


@pytest.mark.parametrize(
    ("text", "start"), [("x^2+10y^2", (1, 1)), ("(x-1)^2", (2, 2)), ("log(-x)", (-1, 1))]
)
def test_the_start_has_a_loss_and_a_slope(text, start):
    assert typed_surface(text).start == start


@pytest.mark.parametrize(
    ("optimizer", "calls"),
    [
        ("sgd", "Optimizer.sgd().setLearningRateTracker(schedule).build()"),
        ("momentum", "Optimizer.sgd().setLearningRateTracker(schedule).optMomentum(0.5f).build()"),
        ("nesterov", "Optimizer.nag().setLearningRateTracker(schedule).setMomentum(0.5f).build()"),
        ("adagrad", "Adagrad.builder().optLearningRateTracker(schedule).optEpsilon(1e-16f).build()"),
        ("rmsprop", "RmsProp.builder().optLearningRateTracker(schedule).optRho(0.7f).optEpsilon(1e-16f)"),
    ],
)
def test_the_java(optimizer, calls):
    land = Landscape("typed", formula="x^2 - 2*5/sigmoid(y)")
    snippet = java.djl(land, Recipe(optimizer=optimizer, momentum=0.5, rho=0.7, amsgrad=True))
    assert calls in re.sub(r"\n +", "", snippet.code)
    assert "x.pow(number.apply(2.0)).sub(number.apply(10.0).div(Activation.sigmoid(y)));" in snippet.code
    assert bool(snippet.notes) == (optimizer not in ("sgd", "momentum"))  # the others need the MXNet engine
