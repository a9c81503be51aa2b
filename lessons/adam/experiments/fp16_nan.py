"""In float16, both v and the usual ε are rounded to 0."""

from dataclasses import replace
from typing import Any

import numpy as np

from looplab.lessons.adam.controls.optimizer import BIAS_CORRECTION, EPSILON, EPSILON_MODE, LR, RESCALE
from looplab.lessons.adam.controls.surface import PRECISION
from looplab.lessons.adam.experiments.scripted_runs import (
    G2,
    always,
    chart,
    drawn_script,
    gradient_bars,
    scripted,
    unmoved,
)
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.views.charts import dot, drawn, log_axis
from looplab.lessons.adam.views.drawn_run import (
    EPSILON_COLOUR,
    GRADIENT,
    MEAN,
    SIZE,
    STEP,
    WEIGHTS,
    run_columns,
)
from looplab.lessons.adam.views.markup import ButtonPanel, coloured
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.palette import RED, tint
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import format_number

SETUP: dict[Control[Any], Any] = {PRECISION: "float16", LR: 1e-3, G2: 1e-3}
HALF = np.finfo(np.float16)


def _script(settings: Settings) -> Script:
    return Script(sizes=(0.0, settings[G2]), origin=1.0, precision=settings[PRECISION])


def draw(settings: Settings) -> Scene:
    run = scripted(_script(settings), settings)[0]
    first, second = (format_number(weight, 4) for weight in run.weights[-1])
    return Scene(
        f"After one step in {settings[PRECISION]}, w₁ is {first} and w₂ is {second}.",
        [[_number_line(settings), _step(settings)]],
        warning=warning(settings, [drawn_script(_script(settings), settings)]),
        table=lambda: run_columns(run),
    )


def _number_line(settings: Settings) -> Plot:
    exact, parts = scripted(replace(_script(settings), precision="float64"), settings)
    sizes = {
        "g": (parts.g[0, 1], GRADIENT),
        "m": (exact.m[0, 1], MEAN),
        "v": (exact.v[0, 1], SIZE),
        "ε": (settings[EPSILON], EPSILON_COLOUR),
    }
    low, high = 1e-13, 1e8
    traces = [
        dot(drawn([size]).clip(low, high), [name], colour, size=16)
        | {
            "mode": "markers+text",
            "text": [format_number(size)],
            "textposition": "top center",
            "cliponaxis": False,
        }
        for name, (size, colour) in sizes.items()
    ]
    zones = [(low, float(HALF.smallest_subnormal) / 2, "0 in float16"), (float(HALF.max), high, "∞")]
    zone = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "line": {"width": 0}, "layer": "below"}
    return chart(
        "The true sizes, for w₂",
        "The gradient, m, v and ε on a logarithmic line, with the sizes that float16 cannot hold shaded.",
        traces,
        log_axis("", low, high),
        {"type": "category", "range": [3.5, -1.1]},
        shapes=[
            zone
            | {"x0": left, "x1": right, "fillcolor": tint(RED, 0.12)}
            | {"label": {"text": text, "textposition": "top center", "font": {"color": RED}}}
            for left, right, text in zones
        ],
        margin={"l": 24, "b": 30},
    )


def _step(settings: Settings) -> Markup:
    run, parts = scripted(_script(settings), settings)
    exact, due = scripted(replace(_script(settings), precision="float64"), settings)
    v = coloured("v", SIZE)
    root = f"√({v} / c₂)" if settings[EPSILON_MODE] == "paper" and settings[BIAS_CORRECTION] else f"√{v}"
    lines = {
        coloured("gradient", GRADIENT): (parts.g, due.g),
        coloured("m", MEAN): (run.m, exact.m),
        v: (run.v, exact.v),
        f"{root} + {coloured('ε', EPSILON_COLOUR)}": (parts.divisor, due.divisor),
        coloured("step", STEP): (run.moves, exact.moves),
        "new weight": (run.weights[1:], exact.weights[1:]),
    }

    def cell(value: float, true: float) -> str:
        if np.isclose(value, true, rtol=0.1, atol=0):
            return format_number(value)
        return f"{coloured(format_number(value), RED)} <small>instead of {format_number(true)}</small>"

    rows = [[name, *map(cell, ours[0], true[0])] for name, (ours, true) in lines.items()]
    html = table([f"In {settings[PRECISION]}", "w₁", "w₂"], rows)
    return ButtonPanel().markup(
        "The step", "Each number of the step, with the true one where they differ.", html
    )


def _picture(settings: Settings) -> Scene:
    gradients = dict(zip(WEIGHTS, _script(settings).sizes, strict=True))
    return gradient_bars("Both weights are 1. Only w₂ has a gradient, and it is small.", gradients)


def _facts(settings: Settings) -> dict[str, float]:
    def after(changed: Settings) -> Any:
        return scripted(_script(changed), changed)[0]

    exact, raised = after(settings.but({PRECISION: "float64"})), after(settings.but({EPSILON: 1e-4}))
    given = {"lr": settings[LR], "g": settings[G2], "due": exact.weights[-1, 1]}
    return given | {"raised": raised.weights[-1, 1], "too_long": raised.moves[0, 1] / exact.moves[0, 1]}


def _met(settings: Settings) -> bool:
    run = scripted(_script(settings), settings)[0]
    kept = unmoved(settings, SETUP, PRECISION, G2) and settings[EPSILON] <= 1e-6
    return kept and not run.fault and bool(np.isclose(-run.moves[0, 1], settings[LR], rtol=0.1))


VIEW = View("fp16-nan", "Adam in float16", draw, always(PRECISION, EPSILON, RESCALE, G2), listed=False)
EXPERIMENT = Experiment(
    "fp16-nan",
    "Adam in float16",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    picture=_picture,
    symptom="To save memory you store every number as float16, which has 16 bits. Two weights are both 1. "
    "In the first step, w₁ has a gradient of 0, and w₂ has a gradient of {g:g}. The learning rate is "
    "{lr:g}. Adam's ε has its default of 1e−8.",
    question="What are w₁ and w₂ after that step?",
    options=(
        Option(
            "fine",
            "1 and {due:.3f}, as in float32",
            "float16 does not only have fewer digits. It also cannot hold very small numbers, and Adam "
            "needs two of them.",
        ),
        Option(
            "stuck",
            "1 and 1, because the step is too small for float16",
            "A step of this size does fit in float16. The problem is the number that the step is divided by.",
        ),
        Option("broken", "NaN (not a number) and −∞"),
        Option(
            "one",
            "NaN (not a number) and {due:.3f}, because only a gradient of 0 is unsafe",
            "That is right for w₁. But v holds the square of the gradient, which is too small for float16 "
            "for w₂ as well.",
        ),
    ),
    happened="Both ε and v, the average of the squared gradient, are too small for float16, so both become "
    "0. The step of w₁ is 0 / 0, and that of w₂ divides by 0. Raising ε to 0.0001 only hides the problem: "
    "w₂ becomes {raised:.2f}, after a step that is {too_long:.0f} times too long.",
    goal=Goal(
        "Keep float16 and this gradient, with ε at most 1e−6. Find an ε and a factor for rescaling the "
        "gradient with which both weights end where they do in float32.",
        _met,
        {EPSILON: 1e-6, RESCALE: 1000.0},
    ),
    further="What would happen in float16 if you multiplied every gradient by a million?",
    further_answer="float16 also has a largest number, 65,504. v holds a square, so an ordinary gradient "
    "would overflow it. Mixed-precision training avoids both problems by keeping the weights, m and v in "
    "float32.",
    reports=[
        ("pytorch #147437", "https://github.com/pytorch/pytorch/issues/147437"),
        ("optax #1754", "https://github.com/google-deepmind/optax/issues/1754"),
    ],
)
