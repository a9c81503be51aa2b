"""Adam's first step has the same length for any gradient."""

from typing import Any

import numpy as np

from looplab.lessons.adam.controls.adam import BETA1, EPSILON, LR
from looplab.lessons.adam.experiments.scripted_runs import G1, G2, bar_chart, bars, scripted, unmoved
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.views.drawn_run import GRADIENT, SIZE, STEP, WEIGHTS, DrawnRun
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import format_number

SETUP: dict[Control[Any], Any] = {G1: 1.0, G2: 40.0, LR: 0.1}


def _script(settings: Settings) -> Script:
    return Script(sizes=(settings[G1], settings[G2]))


def draw(settings: Settings) -> Scene:
    run, parts = scripted(_script(settings), settings)
    step = np.abs(run.moves[0])
    groups = [
        bars(name, dict(zip(WEIGHTS, pair, strict=True)), colour, full=float(pair.max()))
        for name, pair, colour in [
            ("the gradient", parts.g[0], GRADIENT),
            ("its size, plus ε", parts.divisor[0], SIZE),
            ("the step", step, STEP),
        ]
    ]
    alt = "The gradient, what it is divided by and the step, for each of the two weights."
    return Scene(
        f"Gradients of {format_number(settings[G1])} and {format_number(settings[G2])} moved their "
        f"weights by {format_number(step[0])} and {format_number(step[1])}.",
        [[bar_chart("Gradient ÷ size × rate = step", alt, groups)]],
        warning=warning(settings, [DrawnRun("Adam", run)]),
    )


def _facts(settings: Settings) -> dict[str, float]:
    small, large = -scripted(_script(settings), settings)[0].moves[0]
    g1, g2 = settings[G1], settings[G2]
    return {"g1": g1, "g2": g2, "lr": settings[LR], "small": small, "large": large, "root": g2**0.5}


def _met(settings: Settings) -> bool:
    facts = _facts(settings)
    return unmoved(settings, SETUP, G1, G2) and bool(facts["large"] >= 5 * facts["small"] > 0)


VIEW = View("first-step", "First step", draw, (G1, G2, LR, BETA1, EPSILON), listed=False)
EXPERIMENT = Experiment(
    "first-step",
    "A steep weight and a gentle one",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    symptom="One weight in your model has a gradient of {g1:g}, and another has {g2:g}. With SGD, a rate "
    "that is safe for the steep one leaves the gentle one crawling. You switch to Adam, at a rate of {lr:g}.",
    question="On Adam's first step, how far does the steep weight move, compared with the gentle one?",
    options=(
        Option(
            "proportional",
            "{g2:g} times as far",
            "That is SGD, whose step is the rate times the gradient. Adam also divides by the gradient's "
            "size.",
        ),
        Option(
            "root",
            "About {root:.0f} times as far",
            "The root is taken of the gradient squared, so it gives back the whole size, and all of it "
            "cancels.",
        ),
        Option("same", "Just as far"),
        Option(
            "less",
            "Less far, to be safe",
            "Adam divides by √v. Only dividing by v itself would hold the steep weight back.",
        ),
    ),
    happened="After one step Adam has seen one gradient, so it divides that gradient by its own size. Only "
    "the sign is left, and both weights move by the rate, {large:.3g}.",
    goal=Goal(
        "Keep both gradients, and make w₂ step at least five times as far as w₁.", _met, {EPSILON: 5.0}
    ),
    further="You multiply your loss by 1,000. What happens to training under SGD, and under Adam?",
    further_answer="Every gradient grows 1,000 times, so SGD's steps do too, and it will likely diverge. In "
    "Adam, m and √v grow alike and the steps stay as they were, unless the gradients used to be as small as "
    "ε.",
)
