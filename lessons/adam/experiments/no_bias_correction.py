"""Without bias correction, Adam's early steps are too long."""

from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import BETA1, BETA2, BIAS_CORRECTION, LR
from looplab.lessons.adam.experiments.scripted_runs import (
    ShownSteps,
    always,
    chart,
    drawn_script,
    gradient_curves,
    heights,
    scripted,
    unmoved,
)
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.views.charts import axis, dot, step_axis
from looplab.lessons.adam.views.drawn_run import MEAN, SIZE, STEP, run_columns
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.schedule_controls import WARM_UP
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.palette import INK
from looplab.lessons.kit.text import format_number

SCRIPT = Script(sizes=(1.0, 1.0), steady_steps=200)
SHOWN_STEPS = ShownSteps(np.arange(1, SCRIPT.steps + 1))
SETUP: dict[Control[Any], Any] = {BIAS_CORRECTION: False}


def _step_over_rate(settings: Settings) -> Floats:
    return -scripted(SCRIPT, settings)[0].moves[:, 0] / settings[LR]


def draw(settings: Settings) -> Scene:
    (run, parts), pace = scripted(SCRIPT, settings), _step_over_rate(settings)
    paces = [
        SHOWN_STEPS.curve("corrected" if settings[BIAS_CORRECTION] else "uncorrected", pace, STEP, width=3),
        SHOWN_STEPS.curve("the learning rate", np.ones(SCRIPT.steps), INK, "dash", 1.4),
    ]
    peak = int(pace.clip(-1e300, 1e300).round(6).argmax())  # `round` multiplies by 10⁶, which can overflow
    mean, size = ("m̂, corrected", "√v̂, corrected") if settings[BIAS_CORRECTION] else ("m", "√v")
    sizes = [
        SHOWN_STEPS.curve(mean, parts.m_hat[:, 0], MEAN),
        SHOWN_STEPS.curve(size, parts.root_v_hat[:, 0], SIZE, "dash"),
    ]
    x = step_axis(SCRIPT.steps)
    return Scene(
        f"The first step is {format_number(pace[0])} times the learning rate. The longest is step "
        f"{peak + 1}, at {format_number(pace[peak])} times.",
        [
            [
                chart(
                    "The step",
                    "The step's length over time, as a multiple of the rate.",
                    [*paces, dot([peak + 1], pace[peak : peak + 1], STEP)],
                    x,
                    heights("step ÷ rate", paces),
                ),
                chart(
                    "The two averages",
                    "m and the root of v as the step uses them. Both should be as large as the gradient.",
                    sizes,
                    x,
                    axis("share of its true size", 1, tickformat=".0%"),
                ),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        warning=warning(settings, [drawn_script(SCRIPT, settings)]),
        table=lambda: run_columns(run),
    )


def _picture(settings: Settings) -> Scene:
    return gradient_curves(
        "The gradient is 1 in every step.", SCRIPT, {0: "The gradient"}, range(1, SCRIPT.steps + 1)
    )


def _facts(settings: Settings) -> dict[str, float]:
    parts, pace = scripted(SCRIPT, settings)[1], _step_over_rate(settings)
    sizes = {"m": parts.m_hat[0, 0], "root": parts.root_v_hat[0, 0]}
    return sizes | {"first": pace[0], "peak": pace.max(), "at": int(pace.argmax()) + 1}


def _met(settings: Settings) -> bool:
    kept = unmoved(settings, SETUP, BIAS_CORRECTION, BETA1, BETA2)
    pace = _step_over_rate(settings)[29:]
    return kept and settings[WARM_UP] <= 150 and bool(pace.min() > 1 / 3 and pace.max() < 3)


VIEW = View(
    "no-bias-correction",
    "Bias correction",
    draw,
    always(BIAS_CORRECTION, BETA1, BETA2, WARM_UP),
    listed=False,
)
EXPERIMENT = Experiment(
    "no-bias-correction",
    "Adam without bias correction",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    picture=_picture,
    symptom="Adam's step is the learning rate times m / √v, where m averages the gradient and v averages "
    "its square. Both start at 0, so at first they are too small. Bias correction divides that error out. "
    "Your library leaves it out. You test with a constant gradient, for which a corrected step equals the "
    "learning rate.",
    question="What are the early steps like without the correction?",
    options=(
        Option("long", "Several times too long"),
        Option(
            "short",
            "Too short, until m has grown",
            "m does start too small. But √v is even further below its true size, and the step is divided by "
            "it.",
        ),
        Option(
            "cancel",
            "The right length, because the two errors cancel",
            "They would cancel if m and √v grew equally fast. But m needs tens of steps to reach its true "
            "size, and v needs thousands.",
        ),
    ),
    happened="After one step, m has {m:.0%} of its true size and √v has only {root:.1%}. So the step is "
    "{first:.2f} times the learning rate. m grows faster than √v, and step {at} is the longest, at "
    "{peak:.2f} times the learning rate. A warm-up can help: it raises the rate from 0 over the first steps.",
    goal=Goal(
        "Keep the betas, and leave the correction off. Find a warm-up of at most 150 steps with which, from "
        "step 30 on, every step is between a third of the learning rate and 3 times it.",
        _met,
        {WARM_UP: 130},
    ),
    further="You resume training from saved weights and a saved step count, but m and v were not saved. "
    "Bias correction is on. Are the next steps like those with the correction, or like those without it?",
    further_answer="Like those without it. When the step count t is large, the correction changes nothing. "
    "But m and v start from 0 again, so the steps are too long in just this way. Try “Updates already made” "
    "under More settings on the Path tab.",
    reports=[("mlx #1640", "https://github.com/ml-explore/mlx/pull/1640")],
)
