"""The frameworks differ in ε's size and in where they add it."""

from dataclasses import replace
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import BETA2, EPSILON, FRAMEWORKS, LR, PRESET
from looplab.lessons.adam.experiments.scripted_runs import (
    G1,
    adam_recipe,
    always,
    bar_chart,
    bars,
    chart,
    unmoved,
)
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.sweeps import first_steps
from looplab.lessons.adam.views.charts import QUIET, axis, drawn, line, log_axis
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.palette import BLUE, DASHES, GREEN, INK, ORANGE
from looplab.lessons.kit.text import format_number

KERAS_EPSILON = replace(EPSILON, label="Keras's ε")
GRADIENT = replace(G1, label="Gradient")
SETUP: dict[Control[Any], Any] = {PRESET: "keras", GRADIENT: 1e-6, LR: 1e-3}
SIZES = np.geomspace(1e-10, 1e-2, 81)
COLOURS = (ORANGE, BLUE, GREEN)


def _recipes(settings: Settings) -> dict[str, Recipe]:
    presets = {name: adam_recipe(settings).like(key) for key, name in FRAMEWORKS.items()}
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
        f"With a gradient of {format_number(g)}, the length of the first step is: {moved}.",
        [
            [
                bar_chart("The first step", "Its length in each framework.", [bars("", first, COLOURS)], 0.7),
                chart(
                    "For any gradient",
                    "The first step against the gradient's size, in each framework.",
                    [*curves, line("", [g, g], [0, 1], INK, width=1) | QUIET],
                    log_axis("gradient", SIZES[0], SIZES[-1]),
                    axis("step ÷ rate", 1, tickformat=".0%"),
                ),
            ]
        ],
        table=lambda: {"gradient": SIZES, **_steps(settings, SIZES)},
    )


def _picture(settings: Settings) -> Scene:
    summary = f"All three get a gradient of {format_number(settings[GRADIENT])}, and each has its default ε."
    epsilons = {name: each.epsilon for name, each in _recipes(settings).items()}
    return Scene(
        summary, [[bar_chart("The default ε", "The ε of each framework.", [bars("", epsilons, COLOURS)])]]
    )


def _facts(settings: Settings) -> dict[str, float | str]:
    shares = {name: step / settings[LR] for name, step in _first(settings).items()}
    return {**shares, "g": format_number(settings[GRADIENT]), "boost": (1 - settings[BETA2]) ** -0.5}


def _met(settings: Settings) -> bool:
    first = _first(settings)
    same = np.isclose(first["Keras"], first["PyTorch"], rtol=0.002, atol=0)
    return unmoved(settings, SETUP, GRADIENT, BETA2) and bool(same)


VIEW = View("two-epsilons", "Three frameworks", draw, always(KERAS_EPSILON, GRADIENT, BETA2), listed=False)
EXPERIMENT = Experiment(
    "two-epsilons",
    "ε in three frameworks",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    picture=_picture,
    symptom="You train one model in PyTorch, in Keras and in DJL, a Java library. The learning rate and the "
    "betas are the same. Each keeps its default ε, the small number that prevents division by zero: 1e−8 "
    "in PyTorch and DJL, and 1e−7 in Keras. One weight has a gradient of {g}.",
    question="Which of them take the same first step, to within 10%?",
    options=(
        Option(
            "all",
            "All three, because ε is too small to matter",
            "ε is small compared with this gradient. But two of them add it to √v before bias correction, "
            "when √v is much smaller than the gradient.",
        ),
        Option(
            "same-epsilon",
            "PyTorch and DJL, which have the same ε",
            "They add the same number in different places. DJL adds it to √v before bias correction, and "
            "PyTorch adds it after.",
        ),
        Option(
            "same-formula",
            "DJL and Keras, which have the same formula",
            "They do have the same formula. But in that formula ε has a large effect at first, so its size "
            "matters too.",
        ),
        Option("none", "No two of them"),
    ),
    happened="PyTorch's step is {PyTorch:.0%} of the learning rate, DJL's is {DJL:.0%} and Keras's is "
    "{Keras:.0%}. DJL and Keras add ε to √v before bias correction, so in the first step it has {boost:.0f} "
    "times the effect. Keras's ε is also larger.",
    goal=Goal(
        "Change only Keras's ε, and match PyTorch's step to within 0.2%.", _met, {KERAS_EPSILON: 3e-10}
    ),
    further="With that ε, do Keras and PyTorch take the same steps for the rest of training?",
    further_answer="No. At step t, the ε that matches is PyTorch's ε times √(1 − β₂ᵗ), which grows with t. "
    "No single number works for every step, so the code on the Code tab sets ε again in each step.",
    reports=[
        ("tensorflow #35102", "https://github.com/tensorflow/tensorflow/issues/35102"),
        ("optax #571", "https://github.com/google-deepmind/optax/issues/571"),
    ],
)
