"""Adam can converge to the worst point (after Reddi, Kale and Kumar, 2018)."""

from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import AMSGRAD, BETA1, BETA2, FIRST_INDEX, LR
from looplab.lessons.adam.experiments.scripted_runs import (
    ShownSteps,
    always,
    bar_chart,
    bars,
    chart,
    drawn_script,
    gradient_bars,
    scripted,
)
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.views.charts import Spec, axis, step_axis
from looplab.lessons.adam.views.drawn_run import ADAM, GRADIENT, STEP, DrawnRun, runs_columns
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.schedule_controls import SCHEDULE
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.palette import BLUE
from looplab.lessons.kit.text import counted, format_number

SCRIPT = Script("cycle")
# The ends of cycles, where the weight is comparable.
SHOWN_STEPS = ShownSteps(np.arange(3, SCRIPT.steps + 1, 9))
SETUP: dict[Control[Any], Any] = {BETA1: 0.0, BETA2: 0.1, LR: 0.5, SCHEDULE: "inverse_sqrt", FIRST_INDEX: 1}


def _end(settings: Settings, amsgrad: bool) -> float:
    return float(scripted(SCRIPT, settings.but({AMSGRAD: amsgrad}))[0].weights[-1, 0])


def _with_sum(name: str, three: Floats, colour: str) -> Spec:
    """Rounded first, so that the printed numbers add up."""
    first, second, third = three.round(2).tolist()
    total = round(first + second + third, 2)
    return bars(name, {"1st": first, "2nd": second, "3rd": third, "sum": total}, colour)


@np.errstate(all="ignore")  # a link can bring the rate to 0
def draw(settings: Settings) -> Scene:
    (run, parts), (amsgrad, _) = (scripted(SCRIPT, settings.but({AMSGRAD: on})) for on in (False, True))
    courses = [
        SHOWN_STEPS.curve("Adam", run.weights[1:, 0], ADAM, width=3),
        SHOWN_STEPS.curve("AMSGrad", amsgrad.weights[1:, 0], BLUE, "dash"),
    ]
    cycle = [
        _with_sum("the gradients", parts.g[-3:, 0], GRADIENT),
        _with_sum("after Adam scales them", -(parts.step / parts.rate)[-3:, 0], STEP),
    ]
    return Scene(
        f"After {counted(SCRIPT.steps, 'step')} Adam is at {format_number(_end(settings, False), 2)} "
        f"and AMSGrad at {format_number(_end(settings, True), 2)}. The best weight is −1.",
        [
            [
                chart(
                    "The weight",
                    "The weight over time, under Adam and under AMSGrad.",
                    courses,
                    step_axis(SCRIPT.steps),
                    axis("", -1, 1, tickvals=[-1, 0, 1], ticktext=["best −1", "0", "worst +1"]),
                ),
                bar_chart(
                    "The last cycle", "Three gradients and their sum, before and after scaling.", cycle
                ),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        warning=warning(settings, [drawn_script(SCRIPT, settings.but({AMSGRAD: False}))]),
        table=lambda: runs_columns([DrawnRun("Adam", run), DrawnRun("AMSGrad", amsgrad)]),
    )


def _picture(settings: Settings) -> Scene:
    slopes = SCRIPT.slopes()
    gradients = {f"step {index + 1}": slopes(0, 0, index)[0] for index in range(6)}
    return gradient_bars(
        "The same three gradients repeat: one large and positive, then two small and negative.", gradients
    )


def _facts(settings: Settings) -> dict[str, float]:
    ends = {"adam": _end(settings, False), "amsgrad": _end(settings, True)}
    return ends | {"beta2": settings[BETA2], "steps": SCRIPT.steps}


VIEW = View("wrong-way", "Repeating gradients", draw, always(LR, BETA1, BETA2), listed=False)
EXPERIMENT = Experiment(
    "wrong-way",
    "Gradients that repeat",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    picture=_picture,
    symptom="A weight starts at 0 and must stay between −1 and +1. Its gradients repeat 3, −1, −1. They add "
    "up to +1, so the total loss is lowest at −1. Adam runs with β₁ = 0, so it has no momentum, and with "
    "β₂ = {beta2}, so it divides mostly by the latest gradient's size. At step t, the learning rate is "
    "divided by √t.",
    question="Where is the weight after {steps:,} steps?",
    options=(
        Option(
            "best",
            "At −1, the best point",
            "SGD would get there, because it adds the gradients as they are. Adam first divides each one by "
            "the recent size of the gradient.",
        ),
        Option(
            "middle",
            "Still moving back and forth around 0",
            "The three steps do not cancel. Their sum is small, but it has the same sign every time.",
        ),
        Option("worst", "At +1, the worst point"),
    ),
    happened="With so small a β₂, Adam scales every gradient to a size of about 1. The two small gradients "
    "then count for more than the large one, and the weight ends at {adam:+.0f}. AMSGrad is a variant of "
    "Adam that divides by the largest size so far, which keeps the gradients in proportion.",
    goal=Goal(
        "Keep β₁ at 0, and bring plain Adam below −0.9.",
        lambda settings: settings[BETA1] == 0 and _end(settings, False) < -0.9,
        {BETA2: 0.9},
    ),
    further="Does the usual β₂ = 0.999 make Adam safe from this?",
    further_answer="For these gradients, yes. But the same happens if the large gradient is larger and so "
    "rare that v forgets it in between. Reddi, Kale and Kumar built such a case for any fixed betas with β₁ "
    "< √β₂, and proposed AMSGrad to prevent it.",
)
