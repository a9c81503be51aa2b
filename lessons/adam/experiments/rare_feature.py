"""Adam gives a rare feature longer steps, though not an equal share."""

import numpy as np

from looplab.lessons.adam.controls.optimizer import BETA1, BETA2, LR
from looplab.lessons.adam.experiments.scripted_runs import (
    ShownSteps,
    always,
    chart,
    drawn_script,
    gradient_curves,
    heights,
    scripted,
)
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.measures import second_weight_share
from looplab.lessons.adam.model.problems import RARE_EVERY, Script
from looplab.lessons.adam.runs import baseline_run
from looplab.lessons.adam.views.charts import step_axis
from looplab.lessons.adam.views.drawn_run import ADAM, DrawnRun, runs_columns
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREY

SCRIPT = Script("rare")
SHOWN_STEPS = ShownSteps(np.arange(1, SCRIPT.steps + 1))


def _runs(settings: Settings) -> tuple[Trajectory, Trajectory]:
    return scripted(SCRIPT, settings)[0], baseline_run(SCRIPT, "sgd", settings[LR])


def draw(settings: Settings) -> Scene:
    adam, sgd = _runs(settings)
    gone = [
        SHOWN_STEPS.curve("common, Adam", -adam.weights[1:, 0], GREY, "dot", 1.8),
        SHOWN_STEPS.curve("rare, Adam", -adam.weights[1:, 1], ADAM, width=3),
        SHOWN_STEPS.curve("rare, SGD", -sgd.weights[1:, 1], BLUE, "dash"),
    ]
    bursts = [
        SHOWN_STEPS.curve("Adam", -adam.moves[:, 1] / settings[LR], ADAM, width=2) | {"fill": "tozeroy"},
        SHOWN_STEPS.curve("SGD", -sgd.moves[:, 1] / settings[LR], BLUE, width=1.2),
    ]
    x = step_axis(SCRIPT.steps)
    return Scene(
        f"Adam moved the rare weight {second_weight_share(adam):,.1%} as far as the common one; SGD moved it "
        f"{second_weight_share(sgd):.1%} as far.",
        [
            [
                chart("Distance moved", "How far each weight has moved so far.", gone, x, heights("", gone)),
                chart(
                    "The rare weight's steps",
                    "The length of the rare weight's steps, with Adam and with SGD.",
                    bursts,
                    x,
                    heights("step ÷ rate", bursts),
                ),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        warning=warning(settings, [drawn_script(SCRIPT, settings)]),
        table=lambda: runs_columns([DrawnRun("Adam", adam), DrawnRun("SGD", sgd)]),
    )


def _picture(settings: Settings) -> Scene:
    summary = f"One weight has a gradient in every step, and the other in one step out of {RARE_EVERY}."
    return gradient_curves(summary, SCRIPT, {0: "The common word", 1: "The rare word"}, range(1, 351))


def _facts(settings: Settings) -> dict[str, float]:
    adam, sgd = map(second_weight_share, _runs(settings))
    size = scripted(SCRIPT, settings)[1].root_v_hat[-1, 1]
    return {"every": RARE_EVERY, "steps": SCRIPT.steps, "adam": adam, "sgd": sgd, "size": size}


VIEW = View("rare-feature", "A rare feature", draw, always(LR, BETA1, BETA2), listed=False)
EXPERIMENT = Experiment(
    "rare-feature",
    "A rare word's weight",
    view=VIEW.key,
    setup={},
    facts=_facts,
    picture=_picture,
    symptom="The weight of a common word gets a gradient of 1 in every step. The weight of a rare word gets "
    "1 in every {every}th step, and 0 in the others. After {steps:,} steps, SGD has moved the rare weight "
    "{sgd:.0%} as far as the common one.",
    question="How far does Adam move the rare weight, compared with the common one?",
    options=(
        Option(
            "as-sgd",
            "{sgd:.0%} as far, like SGD",
            "Adam divides by the typical size of each weight's gradient. The many zeros make that size "
            "small for the rare weight, so its steps are longer.",
        ),
        Option("root", "About {adam:.0%} as far"),
        Option(
            "equal",
            "Equally far, because Adam treats all weights alike",
            "Adam cancels how large a gradient is. It only partly cancels how rare a gradient is, because "
            "it divides by a square root.",
        ),
    ),
    happened="Adam divides by √v, where v is the average of the squared gradient. One gradient in {every} "
    "is 1, so √v is about {size:.1f}. Each rare gradient therefore moves the weight about ten times as far "
    "as with SGD, over several steps. In total the rare weight moves {adam:.0%} as far.",
    goal=Goal(
        "Remove this advantage: make Adam move the rare weight less than 2% as far.",
        lambda settings: second_weight_share(_runs(settings)[0]) < 0.02,
        {BETA1: 0.0, BETA2: 0.5},
    ),
    further="A word appears once in 10,000 steps. Does Adam move its weight 100 times as far as SGD does?",
    further_answer="No. By then v has forgotten the word's last gradient, so √v is about √(1 − β₂) just "
    "after each new one. With β₂ = 0.999 the factor is at most about 32, however rare the word is.",
)
