"""The frameworks differ in ε's size and in its place."""

from dataclasses import replace
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.adam import BETA2, EPSILON, FRAMEWORKS, LR, PRESET, recipe
from looplab.lessons.adam.experiments.scripted_runs import G1, bar_chart, bars, chart, unmoved
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.sweeps import first_steps
from looplab.lessons.adam.views.charts import QUIET, axis, drawn, line, log_axis
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, DASHES, GREEN, INK, ORANGE
from looplab.lessons.kit.text import format_number

KERAS_EPSILON = replace(EPSILON, label="Keras's ε")
GRADIENT = replace(G1, label="Gradient")
SETUP: dict[Control[Any], Any] = {PRESET: "keras", GRADIENT: 1e-6, LR: 1e-3}
SIZES = np.geomspace(1e-10, 1e-2, 81)
COLOURS = (ORANGE, BLUE, GREEN)


def _recipes(settings: Settings) -> dict[str, Recipe]:
    presets = {name: recipe(settings).like(key) for key, name in FRAMEWORKS.items()}
    return presets | {"Keras": replace(presets["Keras"], epsilon=settings[EPSILON])}


def _steps(settings: Settings, sizes: Floats) -> dict[str, Floats]:
    return {name: first_steps(adam, sizes) for name, adam in _recipes(settings).items()}


def _first(settings: Settings) -> dict[str, float]:
    return {name: float(step[0]) for name, step in _steps(settings, np.array([settings[GRADIENT]])).items()}


def draw(settings: Settings) -> Scene:
    first, g = _first(settings), settings[GRADIENT]
    curves = [
        line(name, SIZES, drawn(step / settings[LR]), colour, dash)
        for (name, step), colour, dash in zip(_steps(settings, SIZES).items(), COLOURS, DASHES, strict=False)
    ]
    moved = ", ".join(f"{name} {format_number(step)}" for name, step in first.items())
    return Scene(
        f"The first step on a gradient of {format_number(g)}: {moved}.",
        [
            [
                bar_chart("The first step", "Its length in each framework.", [bars("", first, COLOURS)], 0.7),
                chart(
                    "For any gradient",
                    "The first step against the gradient's size. The three agree only for large gradients.",
                    [*curves, line("", [g, g], [0, 1], INK, width=1) | QUIET],
                    log_axis("gradient", SIZES[0], SIZES[-1]),
                    axis("step ÷ rate", 1, tickformat=".0%"),
                ),
            ]
        ],
    )


def _facts(settings: Settings) -> dict[str, float | str]:
    shares = {name: step / settings[LR] for name, step in _first(settings).items()}
    return {**shares, "g": format_number(settings[GRADIENT]), "boost": (1 - settings[BETA2]) ** -0.5}


def _met(settings: Settings) -> bool:
    first = _first(settings)
    same = np.isclose(first["Keras"], first["PyTorch"], rtol=0.002, atol=0)
    return unmoved(settings, SETUP, GRADIENT, BETA2) and bool(same)


VIEW = View("two-epsilons", "Three frameworks", draw, (KERAS_EPSILON, GRADIENT, BETA2), listed=False)
EXPERIMENT = Experiment(
    "two-epsilons",
    "One model, three frameworks",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    symptom="You run one model in PyTorch, DJL and Keras, with the same rate and betas. ε keeps its default: "
    "1e−8 in PyTorch and in DJL, and 1e−7 in Keras. A weight deep in the model has a gradient of {g}.",
    question="Which of them take the same first step, to within a tenth?",
    options=(
        Option(
            "all",
            "All three: ε is too small to matter",
            "ε looks small beside this gradient. But two of them compare it with √v, which starts far "
            "smaller.",
        ),
        Option(
            "same-epsilon",
            "PyTorch and DJL, which have the same ε",
            "It is the same number in a different place. DJL adds it before v's bias correction, and PyTorch "
            "after.",
        ),
        Option(
            "same-formula",
            "DJL and Keras, which have the same formula",
            "They do share a formula, but in it ε weighs so much at first that its size matters too.",
        ),
        Option("none", "No two of them"),
    ),
    happened="PyTorch steps {PyTorch:.0%} of the rate, DJL {DJL:.0%} and Keras {Keras:.0%}. DJL and Keras "
    "add ε before v is corrected, so on the first step it counts {boost:.0f} times over. Keras's is also the "
    "larger.",
    goal=Goal(
        "Change only Keras's ε, and match PyTorch's step to within 0.2%.", _met, {KERAS_EPSILON: 3e-10}
    ),
    further="With that ε, do Keras and PyTorch stay together for the rest of training?",
    further_answer="No. The ε that matches is PyTorch's times √(1 − β₂ᵗ), and that grows towards PyTorch's "
    "own as t does. No one number converts it, so the Code tab sets ε anew on each step.",
    reports=[
        ("tensorflow #35102", "https://github.com/tensorflow/tensorflow/issues/35102"),
        ("optax #571", "https://github.com/google-deepmind/optax/issues/571"),
    ],
)
