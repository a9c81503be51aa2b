"""Without bias correction, Adam's early steps are too long."""

from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.adam import BETA1, BETA2, BIAS_CORRECTION, LR
from looplab.lessons.adam.controls.schedule import WARM_UP
from looplab.lessons.adam.experiments.scripted_runs import ShownSteps, chart, heights, scripted, unmoved
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.views.charts import axis, dot, step_axis
from looplab.lessons.adam.views.drawn_run import MEAN, SIZE, STEP, DrawnRun
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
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
        SHOWN_STEPS.curve("the rate itself", np.ones(SCRIPT.steps), INK, "dash", 1.4),
    ]
    peak = int(pace.round(6).argmax())
    sizes = [
        SHOWN_STEPS.curve("m", parts.m_hat[:, 0], MEAN),
        SHOWN_STEPS.curve("√v", parts.root_v_hat[:, 0], SIZE, "dash"),
    ]
    x = step_axis(SCRIPT.steps)
    return Scene(
        f"The first step is {format_number(pace[0])} times the rate, and the longest, step {peak + 1}, is "
        f"{format_number(pace[peak])} times.",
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
                    "What it is made of",
                    "m and the root of v as the step uses them. Both should be as large as the gradient.",
                    sizes,
                    x,
                    axis("share of its true size", 1, tickformat=".0%"),
                ),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        warning=warning(settings, [DrawnRun("Adam", run)]),
    )


def _facts(settings: Settings) -> dict[str, float]:
    parts, pace = scripted(SCRIPT, settings)[1], _step_over_rate(settings)
    sizes = {"m": parts.m_hat[0, 0], "root": parts.root_v_hat[0, 0]}
    return sizes | {"first": pace[0], "peak": pace.max(), "at": int(pace.argmax()) + 1}


def _met(settings: Settings) -> bool:
    kept = unmoved(settings, SETUP, BIAS_CORRECTION, BETA1, BETA2)
    return kept and settings[WARM_UP] <= 150 and bool(_step_over_rate(settings).max() < 3)


VIEW = View(
    "no-bias-correction", "No correction", draw, (BIAS_CORRECTION, BETA1, BETA2, WARM_UP), listed=False
)
EXPERIMENT = Experiment(
    "no-bias-correction",
    "The two lines left out",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    symptom="You port a model to a library whose Adam leaves out bias correction, and training starts quite "
    "differently. Both averages, m and v, begin at 0. To find the cause, you feed it a constant gradient, on "
    "which a corrected Adam steps by exactly the rate.",
    question="What are the early steps like without the correction?",
    options=(
        Option("long", "Several times too long"),
        Option(
            "short",
            "Too short, until m has built up",
            "m does start too small. But √v starts smaller still, and the step divides by it.",
        ),
        Option(
            "cancel",
            "Right, since the two errors cancel",
            "They would if m and √v filled at one pace. But m fills in tens of steps, and v in thousands.",
        ),
    ),
    happened="After one step m has {m:.0%} of its true size and √v only {root:.1%}, so the step is "
    "{first:.2f} times the rate. m fills sooner, and the excess peaks at {peak:.2f} times, on step {at}.",
    goal=Goal(
        "Uncorrected and with these betas, keep all steps under 3 × the rate. Be at full rate by step 150.",
        _met,
        {WARM_UP: 130},
    ),
    further="You resume training from saved weights and a saved step count, but m and v were not saved. "
    "Does bias correction protect you?",
    further_answer="No. With a large t both corrections are 1, while m and v start from 0 again, so you get "
    "just this curve. Try “Updates already made” under More settings on the Path tab.",
    reports=[("mlx #1640", "https://github.com/ml-explore/mlx/pull/1640")],
)
