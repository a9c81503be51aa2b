"""Adam's first step has the same length for any gradient."""

from typing import Any

import numpy as np

from looplab.lessons.adam.controls.optimizer import BETA1, EPSILON, LR
from looplab.lessons.adam.experiments.scripted_runs import (
    G1,
    G2,
    always,
    bar_chart,
    bars,
    drawn_script,
    gradient_bars,
    scripted,
    unmoved,
)
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.views.drawn_run import GRADIENT, SIZE, STEP, WEIGHTS, run_columns
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.arithmetic import MOST_DIGITS, checkable
from looplab.lessons.kit.text import format_number

SETUP: dict[Control[Any], Any] = {G1: 1.0, G2: 40.0, LR: 0.1}


def _script(settings: Settings) -> Script:
    return Script(sizes=(settings[G1], settings[G2]))


def draw(settings: Settings) -> Scene:
    run, parts = scripted(_script(settings), settings)
    step, top = np.abs(run.moves[0]), parts.m_hat[0]
    divisor = parts.root_v_hat[0] + parts.epsilon[0]
    sums = zip(
        WEIGHTS, *checkable(lambda lr, m, size: lr * m / size, parts.rate[0], top, divisor), strict=True
    )
    caption = " ".join(
        "For {}: {} × {} ÷ {} = {}.".format(name, *(format_number(each, MOST_DIGITS) for each in numbers))
        for name, *numbers in sums
    )
    groups = [
        bars(name, dict(zip(WEIGHTS, pair, strict=True)), colour, full=float(pair.max()))
        for name, pair, colour in [
            ("the gradient" if np.allclose(top, parts.g[0], atol=0) else "m̂", top, GRADIENT),
            ("its size, plus ε", divisor, SIZE),
            ("the step", step, STEP),
        ]
    ]
    alt = "The gradient, what it is divided by and the step, for each of the two weights."
    return Scene(
        f"Gradients of {format_number(settings[G1])} and {format_number(settings[G2])} moved their "
        f"weights by {format_number(step[0])} and {format_number(step[1])}.",
        [[bar_chart("Learning rate × gradient ÷ size = step", alt, groups)]],
        caption=caption,
        warning=warning(settings, [drawn_script(_script(settings), settings)]),
        table=lambda: run_columns(run),
    )


def _picture(settings: Settings) -> Scene:
    gradients = dict(zip(WEIGHTS, _script(settings).sizes, strict=True))
    return gradient_bars("The gradient of w₂ is much larger than that of w₁.", gradients)


def _facts(settings: Settings) -> dict[str, float]:
    small, large = -scripted(_script(settings), settings)[0].moves[0]
    g1, g2 = settings[G1], settings[G2]
    return {"g1": g1, "g2": g2, "lr": settings[LR], "small": small, "large": large, "root": g2**0.5}


def _met(settings: Settings) -> bool:
    facts = _facts(settings)
    return unmoved(settings, SETUP, G1, G2) and bool(facts["large"] >= 5 * facts["small"] > 0)


VIEW = View("first-step", "First step", draw, always(G1, G2, LR, BETA1, EPSILON), listed=False)
EXPERIMENT = Experiment(
    "first-step",
    "Adam's first step",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    picture=_picture,
    symptom="In your model, the weight w₁ has a gradient of {g1:g}, and w₂ has a gradient of {g2:g}. With "
    "SGD, a learning rate that is safe for w₂ moves w₁ very slowly. You change to Adam, with a learning "
    "rate of {lr:g}.",
    question="In Adam's first step, how far does w₂ move, compared with w₁?",
    options=(
        Option(
            "proportional",
            "{g2:g} times as far",
            "That is true of SGD, whose step is the learning rate times the gradient. Adam also divides by "
            "the size of the gradient.",
        ),
        Option(
            "root",
            "About {root:.0f} times as far",
            "Adam squares the gradient before it takes the square root. That gives back the whole size of "
            "the gradient, so all of it cancels.",
        ),
        Option("same", "Exactly as far"),
        Option(
            "less",
            "Less far, because a large gradient is dangerous",
            "Adam divides by √v, where v is the average of the squared gradient. It would have to divide by "
            "v itself to make this step shorter.",
        ),
    ),
    happened="Adam divides each gradient by its typical size so far. In the first step it has seen only one "
    "gradient, so it divides that gradient by its own size. Only the sign is left, and both weights move "
    "by the learning rate, {large:.3g}. Adam also adds a tiny number, ε, to the size, so that it never "
    "divides by 0.",
    goal=Goal(
        "Keep both gradients, and make w₂ move at least five times as far as w₁.", _met, {EPSILON: 5.0}
    ),
    further="You multiply your loss by 1,000. What happens to training under SGD, and under Adam?",
    further_answer="Every gradient becomes 1,000 times larger. So do SGD's steps, and it will probably "
    "diverge. In Adam, the average gradient m and its size √v grow by the same factor, so the steps stay "
    "the same. The exception is a gradient that was as small as ε.",
)
