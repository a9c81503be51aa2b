"""Reading a typed loss, its gradient, and what is known of its lowest points."""

import builtins
import random
import re
from math import atan, cos, cosh, e, exp, log, log2, log10, pi, sin, sinh, sqrt, tan, tanh
from xml.etree import ElementTree

import numpy as np
import pytest

from looplab.engine import InputError
from looplab.lessons.adam.controls.optimizer import recipe
from looplab.lessons.adam.controls.surface import LOSS, landscape
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.typed.formula import Formula, formula_of
from looplab.lessons.adam.model.typed.parser import with_signs
from looplab.lessons.adam.model.typed.search import typed_surface
from looplab.lessons.adam.model.typed.tokens import FormulaError
from looplab.lessons.adam.runs import recipe_run
from looplab.lessons.adam.snippets import java, python, script
from tests.lessons.adam.by_hand import draw, link
from tests.pages import open_page
from tests.scenes import panel, text_of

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
        *((f"1e{dash}3*x {dash} y", X / 1000 - Y) for dash in "−–—‐"),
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
        ("x(1 - x) + y[x + 1] + xe^x", X * (1 - X) + Y * (X + 1) + X * e**X),
        ("np.exp(x) * math.pi - torch.nn.functional.relu(-y);", exp(X) * pi + Y),
        ("np.power(x, 3) + np.square(y) + np.maximum(x, y)", X**3 + Y**2 + X),
        ("cosh(x) - sinh(y) + tan(x) + arctan(y)", cosh(X) - sinh(Y) + tan(X) + atan(Y)),
        ("log2(x) + 2log10(x) + 4log_2 x + softplus(y)", 5 * log2(X) + 2 * log10(X) + log(1 + exp(Y))),
        ("sin x + cos 2πy - ln|y| + √x", sin(X) + cos(2 * pi * Y) - log(-Y) + sqrt(X)),
        ("sin²x + cos^2(y) + sin x/cos y", sin(X) ** 2 + cos(Y) ** 2 + sin(X) / cos(Y)),
        ("x.^2 + 3.*y./x", X**2 + 3 * Y / X),
        ("𝑥² − σ(𝑦)", X**2 - 1 / (1 + exp(-Y))),
        (r"$$\frac{x^{2}}{3} + \tfrac12\,y \cdot \sqrt{x}$$", X**2 / 3 + Y / 2 * sqrt(X)),
        (r"\[ \left| x\left|y\right|x - 9 \right| \times \mathrm{e}^{-x} \]", (9 + X * Y * X) * exp(-X)),
        (r"\max\{0, y\} + \operatorname{ReLU}(x) + \sin^{2}{\left(\pi \right)}", X),
    ],
)
def test_a_formula_is_read_as_it_is_meant(text, value):
    assert formula_of(text).loss(X, Y) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x[1]**3 - 2*x[0]", "x₀ x₁"),
        ("x(2)^3 - 2x(1)", "x₁ x₂"),
        ("x2^3 - 2x1", "x₁ x₂"),
        ("x_{2}^3 - 2x₁", "x₁ x₂"),
        ("b^3 - 2w", "w b"),
        ("v^3 - 2u", "u v"),
        ("bias^3 - 2weight", "weight bias"),
        ("bwb/w*b - 2w", "w b"),
        ("theta[1]**3 - 2*θ0", "θ₀ θ₁"),
        ("L(b, w) = w^3 - 2b", "b w"),
        ("f(y, x) = x^3 - 2y", "y x"),
        ("E(lr, e) := e^3 - 2lr", "lr e"),
        ("z = h(p, q) = q^3 - 2p", "p q"),
        ("f(x) = x[1]^3 - 2x[0]", "x₀ x₁"),
        ("f(x) = y^3 - 2x", "x y"),
        ("loss = lambda q, p: p**3 - 2*q", "q p"),
        ("return x2 ** 3 - 2 * x1  # the loss", "x₁ x₂"),
        ("fun = @(q, p) p.^3 - 2*q;", "q p"),
        ("f(u, t) &= t^3 - 2u.", "u t"),
        ("def f(m, c): return c**3 - 2*m", "m c"),
        (r"$\mathcal{L}\left(\theta_1, \alpha\right) = \alpha^3 - 2\theta_{1}$", "θ₁ α"),
    ],
)
def test_the_weights_keep_their_names_and_their_order(text, names):
    formula = formula_of(text)
    assert formula.names == tuple(names.split())
    assert (formula.loss(X, Y), *formula.slope(X, Y)) == pytest.approx((Y**3 - 2 * X, -2, 3 * Y**2))


@pytest.mark.parametrize(
    ("text", "axis", "name"),
    [("θ^2", 0, "θ"), ("x(1)^2", 0, "x₁"), ("y^2", 1, "y"), ("w2^2", 1, "w₂"), ("L(w, b) = b^2", 1, "b")],
)
def test_a_formula_in_one_weight(text, axis, name):
    formula = formula_of(text)
    assert (formula.axes, formula.names[axis], formula.loss(3, 3)) == ((axis,), name, 9)


def test_the_axes_the_formula_and_the_code_use_the_typed_names():
    settings = link(loss="L(b, θ_1) = b^2 + 3θ_1^2")
    scene = draw("path", settings)
    layout = panel(scene, "Path").layout
    assert [layout[axis]["title"]["text"].split()[-1] for axis in ("xaxis", "yaxis")] == ["b", "θ₁"]
    assert "f(b, θ₁)" in text_of(scene, "Formula")
    for snippet in python.snippets(settings):
        assert "`x` stands for your b and `y` stands for your θ₁" in snippet.notes[0]


@pytest.mark.parametrize(
    ("typed", "linked"),
    [
        ("0.5 x^2 + 2  x y", "0.5*x^2 + 2*x*y"),
        ("sin x cos y + e^x y", "sin x*cos y + e^x*y"),
        ("L(w, b) = 3 (w - 1) |b|", "L(w, b) = 3*(w - 1)*|b|"),
        (r"\frac{1}{2} \left( \pi x \right)^2", r"\frac{1}{2}*\left( \pi*x \right)^2"),
    ],
)
def test_a_space_multiplies_in_the_box_and_is_refused_in_a_link(typed, linked):
    assert LOSS.parse(LOSS.tidy(typed)) == linked
    with pytest.raises(FormulaError, match="%2B"):
        LOSS.parse(typed)


def test_a_slow_formula_gets_a_smaller_map_whose_cells_still_load_their_runs():
    settings = link(loss="+".join(f"cos({k}x*y)" for k in range(1, 18)), steps=300)
    scene = draw("map", settings)
    assert scene.summary.startswith("Of 576 runs")
    clicked = settings.but(panel(scene, "Settings").on_click(5 / 23, 9 / 23))
    assert scene.table()["loss"][9 * 24 + 5] == pytest.approx(
        recipe_run(landscape(clicked), recipe(clicked)).loss[-1]
    )
    assert draw("map", loss="x^2 + sin(x*y)", steps=300).summary.startswith("Of 4,096 runs")


def test_the_box_writes_the_sign_into_the_link():
    page = open_page("adam")
    page.text_input(key="loss").set_value("2 x^2 + y^2").run()
    assert page.text_input(key="loss").value == "2*x^2 + y^2"
    assert "2*x^2 + y^2" in page.query_params["loss"]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("3/4y^2", "(3/4)*y^2 or 3/(4*y^2)"),
        ("1/2 (x + y)", "(1/2)*(x + y) or 1/(2*(x + y))"),
        ("2^3 w", "2^(3*w) or 2^3*w"),
        ("log w^2", "log(w^2) or log(w)^2"),
        ("cos x/2", "cos(x/2) or cos(x)/2"),
        ("sin x y", "sin(x*y) or sin(x)*y"),
        ("√2x", "√(2*x) or √(2)*x"),
        ("sin2x", "sin(2*x) or sin(x)^2"),
        ("x2 + 10y2", "x_2 or x^2"),
        ("w2 - 4w + 4", "w_2 or w^2"),
        ("w2 + 3b", "w_2 or w^2"),
        ("y(3) + 1", "y_3 or y*3"),
        ("(ab - 1)^2", "a*b, or begin with a heading such as f(ab)"),
        ("cost", "cos t, or begin"),
    ],
)
def test_what_has_two_readings_is_refused_with_both(text, readings):
    with pytest.raises(FormulaError, match=re.escape(f"Write {readings}")):
        LOSS.tidy(text)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "x[-1]^2",
            "x[i]^2",
            "x[i+1]",
            "x[0][1]",
            "x [0]",
            "x (1)",
            "x[0] + x[1] + x[2]",
            "w^T w",
            "w^{T}w",
        ),
        *("f(x)^2", "g (x)", "a + asin(a)", "sqr x", "erf(x)", "x + inf", "np.sum(x**2)", "np.x", "xyz"),
        *("1 000 x", "sin^-1(x)", "cos⁻¹x", r"\sqrt[3]{x}", r"\frac123x", r"\sum x", "σ + σ(x)", "log1p(x)"),
        *("w = w - 1", "sin(x) = y", "L(w) = (w - a)^2", "x; y", "Σx", r"2\frac{1}{2}x"),
    ],
)
def test_what_would_be_misread_is_refused_in_the_box_too(text):
    with pytest.raises(FormulaError):
        LOSS.tidy(text)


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
        ("(x)▸2", "missing before"),
        ("1/2▸x", "(1/2)*x"),
        ("e^2▸x", "e^(2*x)"),
        ("e^x▸y", "exponent"),
        ("0▸,5x", "point"),
        ("x + ▸sech(y)", "not known"),
        ("sin ▸-x", "bracket"),
        ("(x▸]", "closing )"),
        ("x▸)", "No bracket"),
        ("w*x + ▸b", "two weights"),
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
    assert refusal.value.offset == marked.index("▸")


def test_the_control_refuses_with_the_parsers_words():
    with pytest.raises(InputError, match="At the end"):
        LOSS.parse("x +")


@pytest.mark.parametrize("text", ["x/(y - y)", "".join(f"(x+{n}y)" for n in range(30))])
def test_a_hopeless_gradient_is_refused(text):
    with pytest.raises(InputError, match=r"always 0|800 parts"):
        formula_of(text)


@pytest.mark.parametrize(
    ("text", "x", "slope"),
    [
        ("(((((9x)^99)^99)^99)^99)^99", 0.1, 0),
        ("exp(1e15*log(9x))", 0.1, 0),
        ("9^(x-x+1e15) + x", 1, 1),
        ("x^0 + x^1 + 0x", 0, 1),
        ("relu(x) + |x|", 0, 0),  # at a kink, these are PyTorch's slopes
        ("max(x, 0) + min(3x, 0)", 0, 2),
    ],
)
def test_huge_powers_are_not_worked_out_and_kinks_have_a_slope(text, x, slope):
    assert formula_of(text).slope(x, 1)[0] == slope


NEWER = ("tan", "atan", "sinh", "cosh", "relu", "softplus", "log10")


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(["x", "y", "x", "y", "2", "0.3", "pi", "e", "0", "1"])
    a, b = (random_formula(rng, rng.randrange(depth)) for _ in "ab")
    function = rng.choice(["exp", "log", "sqrt", "sin", "cos", "tanh", "sigmoid", "abs", "-", *NEWER])
    forms = [f"{a}+{b}", f"{a}-({b})", f"({a})({b})", f"({a})/({b})", f"({a})^({b})", f"({a})^3", f"-{a}*{b}"]
    return rng.choice([*forms, f"{function}({a})", f"{function}({a})", f"min({a},{b})", f"max({a},{b})"])


def test_random_formulas_have_the_slope_that_their_values_show_and_their_code_agrees():
    rng, checked = random.Random(0), 0
    for _ in range(400):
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
    assert checked > 200


def test_any_text_is_read_or_refused_and_none_is_run(monkeypatch):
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
        *(
            "  ",
            " ",
            " ",
            "sin ",
            "[0]",
            "_1",
            "θ",
            "b",
            "np.",
            "$",
            ";",
            "\\",
            r"\frac",
            r"\left|",
            "^2 ",
            "𝑥",
            "√",
        ),
    ]
    for name in ("eval", "exec"):
        monkeypatch.setattr(builtins, name, lambda *_: pytest.fail("Text was run as code."))
    for _ in range(3000):
        letters = list(random_formula(rng, 2))
        for _ in range(rng.randrange(1, 4)):
            at = rng.randrange(len(letters) + 1)
            letters[at : at + rng.randrange(2)] = rng.choices(pieces, k=rng.choice([1, 1, 1, 30]))
        try:
            text = with_signs("".join(letters))
        except InputError:
            continue
        if not text.strip():
            continue
        try:
            formula = Formula(text)
        except InputError as error:  # what the box takes, a link can read
            assert not isinstance(error, FormulaError), text  # noqa: PT017
            continue
        assert ElementTree.fromstring(formula.mathml).tag == "math"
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
        ("(3w + b - 4)^2", "(3w+b−4)2", {"w": "6(3w+b−4)", "b": "2(3w+b−4)"}),
        ("0.1x^3 + x*x - x^2", "0.1x3+xx−x2", {"x": "0.3x2"}),
        ("(1-x)^2 + 5(y-x^2)^2", "(1−x)2+5(y−x2)2", {"x": "−2(1−x)−20x(y−x2)", "y": "10(y−x2)"}),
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
        ("max(0, 1 - x)", [(1, 0)]),
        ("relu(x)^2 + 3", [(0, 0)]),
        ("exp(x)", []),
        ("tanh(20x)", []),
        ("y^2 + e^x + 1", []),
        ("exp(-9x^2)", []),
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
    ("text", "start"),
    [("x^2+10y^2", (1, 1)), ("(x-1)^2", (2, 2)), ("log(-x)", (-1, 1)), ("max(0, 1-x)", (-1, 1))],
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


@pytest.mark.parametrize("text", ["x(1)^2 + x(10)", "x(10)", "x(25) + y^2"])
def test_two_digits_in_brackets_after_a_weight_are_not_taken_for_a_factor(text):
    with pytest.raises(FormulaError):
        formula_of(text)
