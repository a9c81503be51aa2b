"""One huge gradient shortens Adam's steps for thousands of steps."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import BETA2, LR
from looplab.lessons.adam.experiments.scripted_runs import (
    ShownSteps,
    always,
    chart,
    drawn_script,
    gradient_curves,
    heights,
    scripted,
)
from looplab.lessons.adam.model.descent import settled
from looplab.lessons.adam.model.problems import EVENT, SPIKE, Script
from looplab.lessons.adam.views.charts import level, log_axis, step_axis
from looplab.lessons.adam.views.drawn_run import GRADIENT, SIZE, STEP, run_columns
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.optimizer_controls import CLIP, CLIP_AT
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, INK
from looplab.lessons.kit.text import counted

SCRIPT = Script("spike")
SHOWN_STEPS = ShownSteps([*np.linspace(1, SCRIPT.steps, 200), EVENT, *(EVENT + np.geomspace(1, 1000, 60))])
SHORTER = (0.99, 0.95)


def _step_over_rate(settings: Settings) -> Floats:
    """Each step, as a share of the rate."""
    return -scripted(SCRIPT, settings)[0].moves[:, 0] / settings[LR]


def _recovery(settings: Settings) -> int | None:
    """How long after the spike the step is back above half the rate, for good."""
    return settled(_step_over_rate(settings)[EVENT:] > 0.5)


def draw(settings: Settings) -> Scene:
    (run, parts), recovery = scripted(SCRIPT, settings), _recovery(settings)
    paces = [SHOWN_STEPS.curve(f"β₂ = {settings[BETA2]:g}", _step_over_rate(settings), STEP, width=3)]
    for beta, colour, dash in zip(SHORTER, (INK, BLUE), ("dash", "dashdot"), strict=True):
        name = f"β₂ = {beta}" + ", not clipped" * (settings[CLIP] != "off")
        paces.append(SHOWN_STEPS.curve(name, _step_over_rate(Settings({BETA2.key: beta})), colour, dash, 1.4))
    sizes = [SHOWN_STEPS.curve("gradient", parts.g[:, 0], GRADIENT, "dot", 1.8)]
    sizes.append(SHOWN_STEPS.curve("√v̂, its typical size", parts.root_v_hat[:, 0], SIZE, width=3))
    if recovery is None:
        summary = "After the large gradient, the step did not recover to half the learning rate."
    elif recovery == 0:
        summary = "After the large gradient, the step never fell below half the learning rate."
    else:
        took = counted(recovery, "step")
        summary = f"After the large gradient, Adam took {took} to recover to half the learning rate."
    half = level(0.5, "half")
    return Scene(
        summary,
        [
            [
                chart(
                    "The step",
                    "The step's length over time, as a share of the learning rate.",
                    paces,
                    step_axis(SCRIPT.steps),
                    heights("step ÷ rate", paces[:1], 1.1),
                    1.4,
                    **half,
                ),
                chart(
                    "What it is divided by",
                    "The gradient and its typical size, on a logarithmic scale.",
                    sizes,
                    step_axis(SCRIPT.steps),
                    log_axis("", 0.5, 2 * SPIKE),
                ),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        warning=warning(settings, [drawn_script(SCRIPT, settings)]),
        table=lambda: run_columns(run),
    )


def _picture(settings: Settings) -> Scene:
    summary = f"Every gradient is 1, except for a single one of {SPIKE:,}."
    return gradient_curves(summary, SCRIPT, {0: "The gradient"}, range(EVENT - 50, EVENT + 51))


def _facts(settings: Settings) -> dict[str, float | None]:
    shorter, shortest = (_recovery(settings.but({BETA2: beta})) for beta in SHORTER)
    return {
        "spike": SPIKE,
        "beta": settings[BETA2],
        "swollen": scripted(SCRIPT, settings)[1].root_v_hat[EVENT, 0],
        "recovery": _recovery(settings),
        "shorter": shorter,
        "shortest": shortest,
    }


VIEW = View(
    "long-memory", "One large gradient", draw, (*always(BETA2), CLIP, CLIP_AT), listed=False, live=False
)
EXPERIMENT = Experiment(
    "long-memory",
    "One very large gradient",
    view=VIEW.key,
    setup={CLIP_AT: 1000.0},
    facts=_facts,
    picture=_picture,
    symptom="Adam divides each step by √v. Here v is a running average of the squared gradient, and each "
    "step keeps the share β₂ = {beta} of it. For 1,000 steps every gradient is 1. Then one bad batch gives "
    "a gradient of {spike:,}, and after it every gradient is 1 again. Adam's steps become much shorter.",
    question="How long does it take until the steps have half of their old length again?",
    options=(
        Option(
            "at-once",
            "One step, because the bad batch is over",
            "The batch is over, but its gradient is still part of v, and every later step is divided by √v.",
        ),
        Option(
            "beta1",
            "About 30 steps",
            "That is how soon m, the average gradient, forgets it. The step is divided by √v, and v "
            "remembers for much longer.",
        ),
        Option(
            "horizon",
            "About 1,000 steps, which is 1 / (1 − β₂)",
            "In that time, a gradient's part in v falls to about a third. This gradient was squared, so its "
            "part must fall to a third several times.",
        ),
        Option("thousands", "Several thousand steps"),
    ),
    happened="The large gradient is squared before it enters v, so the divisor jumps from 1 to "
    "{swollen:.0f}. Adam needs {recovery:,} steps to recover. With a smaller β₂, v forgets sooner: it needs "
    "{shorter} steps at β₂ = 0.99, and {shortest} at 0.95.",
    goal=Goal(
        "Keep β₂ at 0.999, and never let the step fall below half the learning rate.",
        lambda settings: settings[BETA2] == BETA2.default and _recovery(settings) == 0,
        {CLIP: "norm", CLIP_AT: 10.0},
    ),
    further="A small β₂ recovers much sooner. Why not always use β₂ = 0.5?",
    further_answer="Then v depends on only the last two or three gradients. If those happen to be small "
    "while m is large, the step is huge. β₂ must be large enough to measure the gradient's typical size, "
    "and small enough to forget a bad batch.",
)
