"""Adam normalises a decay that is added to the gradient, and so undoes its strength."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.adam import DECAY, EPSILON, LR, WEIGHT_DECAY, recipe
from looplab.lessons.adam.experiments.scripted_runs import ShownSteps, chart, heights, scripted, unmoved
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.views.charts import axis, dot, drawn, line, setting_axis, step_axis
from looplab.lessons.adam.views.drawn_run import DrawnRun
from looplab.lessons.adam.views.sentences import steps, warning
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, ORANGE
from looplab.lessons.kit.text import format_number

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
    place = sweeps.place(WEIGHT_DECAY.key, settings[WEIGHT_DECAY])
    for kind, (colour, dash) in LOOKS.items():
        name, run = DECAY.options[kind], scripted(SCRIPT, settings.but({DECAY: kind}))[0]
        shown_runs.append(DrawnRun(f"The {kind} run", run))
        courses.append(SHOWN_STEPS.curve(name, run.weights[1:, 0], colour, dash, 3))
        swept = _ends(replace(recipe(settings), decay=kind, weight_decay=0))
        ends += [
            line("", np.linspace(0, 1, len(DECAYS)), swept, colour, dash),
            dot([place], drawn(run.weights[-1:, 0]), colour),
        ]
    return Scene(
        f"After {steps(SCRIPT.steps)}, coupled decay left the weight at "
        f"{format_number(_end(settings, 'coupled'))} "
        f"and decoupled decay at {format_number(_end(settings, 'decoupled'))}.",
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
                    "The final weight against the decay. Under coupled decay it hardly depends on it.",
                    ends,
                    setting_axis(WEIGHT_DECAY.key),
                    axis("", *(trace["y"] for trace in ends), 1),
                ),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        warning=warning(settings, shown_runs),
    )


def _facts(settings: Settings) -> dict[str, float]:
    ends = {kind: _end(settings, kind) for kind in LOOKS}
    return ends | {"lr": settings[LR], "decay": settings[WEIGHT_DECAY], "steps": SCRIPT.steps}


def _met(settings: Settings) -> bool:
    gap = _end(settings, "coupled") - _end(settings, "decoupled")
    return unmoved(settings, SETUP, LR, EPSILON) and settings[WEIGHT_DECAY] > 0 and abs(gap) < 0.02


VIEW = View("l2-is-not-adamw", "Two decays", draw, (WEIGHT_DECAY, LR, EPSILON), listed=False)
EXPERIMENT = Experiment(
    "l2-is-not-adamw",
    "Two ways to shrink a weight",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    symptom="A weight starts at 1, and the loss gives it no gradient. The rate is {lr:g}, and the weight "
    "decay λ is {decay:g}. AdamW multiplies the weight by 1 − rate · λ on each step, which leaves "
    "{decoupled:.3f} after {steps} steps. Plain Adam adds λ · weight to the gradient instead, as an L2 "
    "penalty does.",
    question="Where does plain Adam leave the weight?",
    options=(
        Option(
            "same",
            "At {decoupled:.3f} too: it is the same thing",
            "Under SGD it is. In Adam, whatever joins the gradient is also divided by the gradient's size.",
        ),
        Option("far", "Far lower, at about {coupled:.1f}"),
        Option(
            "untouched",
            "At 1: with no gradient, Adam takes no step",
            "The penalty is itself a gradient, and here it is the only one that Adam sees.",
        ),
    ),
    happened="Adam divides the small gradient λ · weight by its own size, so λ cancels. The weight falls by "
    "nearly the whole rate on each step, to {coupled:.3f}. AdamW's decay bypasses that division.",
    goal=Goal(
        "Keep the rate and ε. Find a λ above 0 at which the two end within 0.02 of each other.",
        _met,
        {WEIGHT_DECAY: 1.5},
    ),
    further="In a real model, which weights does coupled decay shrink most?",
    further_answer="Those with small gradients, such as a rare word's, since their √v is small. Weights with "
    "large gradients are hardly decayed at all. AdamW shrinks every weight by the same share.",
    reports=[("pytorch #3740", "https://github.com/pytorch/pytorch/pull/3740")],
)
