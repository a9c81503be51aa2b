"""One huge gradient shortens Adam's steps for thousands of steps."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.adam import BETA2, CLIP, CLIP_AT, LR
from looplab.lessons.adam.experiments.scripted_runs import ShownSteps, chart, heights, scripted
from looplab.lessons.adam.model.descent import settled
from looplab.lessons.adam.model.problems import EVENT, SPIKE, Script
from looplab.lessons.adam.views.charts import level, log_axis, step_axis
from looplab.lessons.adam.views.drawn_run import GRADIENT, SIZE, STEP, DrawnRun
from looplab.lessons.adam.views.sentences import steps, warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import GREY, INK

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
    paces += [
        SHOWN_STEPS.curve(
            f"{beta}, unclipped", _step_over_rate(Settings({BETA2.key: beta})), colour, dash, 1.4
        )
        for beta, colour, dash in zip(SHORTER, (INK, GREY), ("dash", "dot"), strict=True)
    ]
    sizes = [SHOWN_STEPS.curve("gradient", parts.g[:, 0], GRADIENT, "dot", 1.8)]
    sizes.append(SHOWN_STEPS.curve("√(v / c₂)", parts.root_v_hat[:, 0], SIZE, width=3))
    if recovery is None:
        summary = f"The step was still under half the rate {steps(SCRIPT.steps - EVENT)} after the spike."
    elif recovery == 0:
        summary = "The step never fell under half the rate."
    else:
        summary = f"After the spike, the step took {steps(recovery)} to get back above half the rate."
    half = level(0.5, "half")
    return Scene(
        summary,
        [
            [
                chart(
                    "The step",
                    "The step's length over time. It collapses after the spike, and recovers slowly.",
                    paces,
                    step_axis(SCRIPT.steps),
                    heights("step ÷ rate", paces[:1], 1.1),
                    1.4,
                    **half,
                ),
                chart(
                    "What it is divided by",
                    "The gradient with its one spike, and its running size, on a logarithmic scale.",
                    sizes,
                    step_axis(SCRIPT.steps),
                    log_axis("", 0.5, 2 * SPIKE),
                ),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        warning=warning(settings, [DrawnRun("Adam", run)]),
    )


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


VIEW = View("long-memory", "One spike", draw, (BETA2, CLIP, CLIP_AT), listed=False)
EXPERIMENT = Experiment(
    "long-memory",
    "One bad batch",
    view=VIEW.key,
    setup={CLIP_AT: 1000.0},
    facts=_facts,
    symptom="Training has run smoothly for a thousand steps, on gradients of 1. Then one corrupt batch gives "
    "a gradient of {spike:,}, and after it all are 1 again. Adam's steps shrink. β₂ is the usual {beta}.",
    question="How long until the steps are back to half their old length?",
    options=(
        Option(
            "at-once",
            "One step: the bad batch is gone",
            "The batch is gone, but v has kept it, and every later step is divided by √v.",
        ),
        Option(
            "beta1",
            "A few dozen steps",
            "That is how soon m forgets it. The step's length is set by v, whose memory is far longer.",
        ),
        Option(
            "horizon",
            "About a thousand steps, the memory of v",
            "In that time a gradient fades to about a third. This one entered v squared, so it needs several "
            "such spans.",
        ),
        Option("thousands", "Several thousand steps"),
    ),
    happened="The spike enters v squared, and the divisor jumps from 1 to {swollen:.0f}. The step needs "
    "{recovery:,} steps to recover. A shorter memory heals sooner: {shorter} steps at β₂ = 0.99, and "
    "{shortest} at 0.95.",
    goal=Goal(
        "Keep β₂ at 0.999, and never let the step fall under half the rate.",
        lambda settings: settings[BETA2] == BETA2.default and _recovery(settings) == 0,
        {CLIP: "norm", CLIP_AT: 10.0},
    ),
    further="If a short memory heals so fast, why not always use β₂ = 0.5?",
    further_answer="Then √v rests on the last two or three gradients. When those happen to be small while m "
    "is not, the step is huge. β₂ must be long enough to measure the size, and short enough to forget an "
    "accident.",
)
