"""Adam normalises a decay that is added to the gradient, and so undoes its strength."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import DECAY, EPSILON, LR
from looplab.lessons.adam.experiments.scripted_runs import (
    ShownSteps,
    adam_recipe,
    always,
    chart,
    drawn_script,
    heights,
    scripted,
    unmoved,
)
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.views.charts import axis, dot, drawn, line, setting_axis, step_axis
from looplab.lessons.adam.views.drawn_run import runs_columns
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.optimizer_controls import WEIGHT_DECAY
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.palette import BLUE, ORANGE
from looplab.lessons.kit.text import counted, format_number

SCRIPT = Script(sizes=(0.0, 0.0), steady_steps=100, origin=1.0)
SHOWN_STEPS = ShownSteps(np.arange(1, SCRIPT.steps + 1))
SETUP: dict[Control[Any], Any] = {LR: 0.01, WEIGHT_DECAY: 0.01}
LOOKS = {"coupled": (ORANGE, "solid"), "decoupled": (BLUE, "dash")}
DECAYS = sweeps.sweep_values(WEIGHT_DECAY.key, 41)


@lru_cache(maxsize=64)
def _ends(adam: Recipe) -> Floats:
    """Where the weight ends for each of `DECAYS`."""
    return drawn(sweeps.along(SCRIPT, adam, WEIGHT_DECAY.key, DECAYS)[-1, :, 0], 2)


def _end(settings: Settings, kind: str) -> float:
    return float(scripted(SCRIPT, settings.but({DECAY: kind}))[0].weights[-1, 0])


def draw(settings: Settings) -> Scene:
    courses, ends, shown_runs = [], [], []
    position = sweeps.position(WEIGHT_DECAY.key, settings[WEIGHT_DECAY])
    for kind, (colour, dash) in LOOKS.items():
        shown = drawn_script(SCRIPT, settings.but({DECAY: kind}))
        name, run = DECAY.options[kind], shown.run
        shown_runs.append(replace(shown, name=f"The {kind} run"))
        courses.append(SHOWN_STEPS.curve(name, run.weights[1:, 0], colour, dash, 3))
        swept = _ends(replace(adam_recipe(settings), decay=kind, weight_decay=0))
        ends += [
            line("", np.linspace(0, 1, len(DECAYS)), swept, colour, dash),
            dot([position], drawn(run.weights[-1:, 0]), colour),
        ]
    return Scene(
        f"After {counted(SCRIPT.steps, 'step')}, the L2 penalty left the weight at "
        f"{format_number(_end(settings, 'coupled'))} "
        f"and AdamW's decay left it at {format_number(_end(settings, 'decoupled'))}.",
        [
            [
                chart(
                    "The weight",
                    "The weight over time, under each kind of decay.",
                    courses,
                    step_axis(SCRIPT.steps),
                    heights("", courses, 1),
                ),
                chart(
                    "Where it ends, for any λ",
                    "The final weight against the strength λ, for each kind of decay.",
                    ends,
                    setting_axis(WEIGHT_DECAY.key),
                    axis("", *(trace["y"] for trace in ends), 1),
                ),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        warning=warning(settings, shown_runs),
        table=lambda: runs_columns(shown_runs),
    )


def _picture(settings: Settings) -> Scene:
    run = scripted(SCRIPT, settings.but({DECAY: "decoupled"}))[0]
    curve = line("AdamW", np.arange(run.steps + 1), drawn(run.weights[:, 0]), *LOOKS["decoupled"])
    alt, end = "The weight over time with AdamW.", format_number(run.weights[-1, 0])
    return Scene(
        f"AdamW shrinks the weight from 1 to {end} in {counted(run.steps, 'step')}.",
        [[chart("The weight", alt, [curve], step_axis(run.steps), axis("", 1.5))]],
    )


def _facts(settings: Settings) -> dict[str, float]:
    ends = {kind: _end(settings, kind) for kind in LOOKS}
    return ends | {"lr": settings[LR], "decay": settings[WEIGHT_DECAY], "steps": SCRIPT.steps}


def _met(settings: Settings) -> bool:
    gap = _end(settings, "coupled") - _end(settings, "decoupled")
    return unmoved(settings, SETUP, LR, EPSILON) and settings[WEIGHT_DECAY] > 0 and abs(gap) < 0.02


VIEW = View("l2-is-not-adamw", "Weight decay", draw, always(WEIGHT_DECAY, LR, EPSILON), listed=False)
EXPERIMENT = Experiment(
    "l2-is-not-adamw",
    "Two kinds of weight decay",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    picture=_picture,
    symptom="Weight decay pulls weights towards 0, with a strength λ = {decay:g}. A weight starts at 1 and "
    "gets no gradient from the loss. The learning rate is {lr:g}. In each step, AdamW multiplies the weight "
    "by 1 − rate · λ, which leaves {decoupled:.3f} after {steps} steps. Plain Adam adds λ · weight to the "
    "gradient instead, which is called an L2 penalty.",
    question="Where does plain Adam leave the weight?",
    options=(
        Option(
            "same",
            "At {decoupled:.3f} too, because the two are the same",
            "With SGD they are the same. But Adam divides everything that is added to the gradient by the "
            "gradient's size.",
        ),
        Option("far", "Much lower, at about {coupled:.1f}"),
        Option(
            "untouched",
            "At 1, because Adam takes no step without a gradient",
            "The penalty has a gradient of its own, and here it is the only gradient that Adam sees.",
        ),
    ),
    happened="Adam divides the small gradient λ · weight by its own size, so λ cancels. In each step the "
    "weight falls by a large part of the learning rate, and it ends at {coupled:.3f}. AdamW's decay does "
    "not go through that division.",
    goal=Goal(
        "Keep the learning rate and ε. Find a λ above 0 for which the two weights end within 0.02 of each "
        "other.",
        _met,
        {WEIGHT_DECAY: 1.5},
    ),
    further="In a real model, which weights does Adam's L2 penalty shrink most?",
    further_answer="It shrinks those with small gradients most, such as a rare word's weights, because "
    "their divisor √v is small. Weights with large gradients hardly shrink at all. AdamW shrinks every "
    "weight by the same share.",
    reports=[("pytorch #3740", "https://github.com/pytorch/pytorch/pull/3740")],
)
