"""SGD on a quadratic converges only below the rate 2 / λ, where λ is the largest curvature."""

from dataclasses import replace
from typing import Any

import numpy as np

from looplab.lessons.adam.controls.optimizer import LR
from looplab.lessons.adam.experiments.bowl import BOWL, bowl_picture, loss_chart
from looplab.lessons.adam.experiments.scripted_runs import ShownSteps, always, chart, unmoved
from looplab.lessons.adam.model.curvature import curvatures, rate_limit
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.runs import recipe_run
from looplab.lessons.adam.views.charts import axis, step_axis
from looplab.lessons.adam.views.drawn_run import run_columns
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.optimizer_controls import MOMENTUM
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.palette import BLUE, ORANGE
from looplab.lessons.kit.text import format_number

LAND = replace(BOWL, steps=30)
SHOWN_STEPS = ShownSteps(np.arange(1, LAND.steps + 1))
SETUP: dict[Control[Any], Any] = {LR: 0.105, MOMENTUM: 0.0}


def _recipe(settings: Settings) -> Recipe:
    return Recipe(settings[LR], optimizer="momentum", momentum=settings[MOMENTUM])


def _limit(settings: Settings) -> float:
    return float(rate_limit(LAND, _recipe(settings), np.zeros(2)))


def draw(settings: Settings) -> Scene:
    run, limit, rate = recipe_run(LAND, _recipe(settings)), _limit(settings), settings[LR]
    weights = [
        SHOWN_STEPS.curve("x", run.weights[1:, 0], BLUE, "dash"),
        SHOWN_STEPS.curve("y", run.weights[1:, 1], ORANGE, width=2),
    ]
    side = "exactly at" if np.isclose(rate, limit, 1e-12, 0) else "above" if rate > limit else "below"
    return Scene(
        f"The learning rate {LR.write(rate)} is {side} the limit of {limit:.12g}. In {LAND.steps} steps, the "
        f"loss went from {format_number(run.loss[0])} to {format_number(run.loss[-1])}.",
        [
            [
                chart(
                    "The two weights",
                    "The weights x and y after each step. Both are 0 at the minimum.",
                    weights,
                    step_axis(LAND.steps),
                    axis("weight", run.weights.clip(-25, 25), -1),
                ),
                loss_chart(SHOWN_STEPS, run),
            ]
        ],
        scrubber=SHOWN_STEPS.scrubber,
        table=lambda: run_columns(run),
    )


def _facts(settings: Settings) -> dict[str, float]:
    gentle, steep, _ = curvatures(LAND, np.zeros(2))
    factor = recipe_run(LAND, _recipe(settings)).weights[1, 1] / LAND.start[1]
    sizes = {"gentle": float(gentle), "steep": float(steep), "overshoot": 1 / float(steep)}
    return sizes | {
        "limit": _limit(settings),
        "for_x": 2 / float(gentle),
        "lr": settings[LR],
        "factor": -factor,
    }


def _met(settings: Settings) -> bool:
    return unmoved(settings, SETUP, LR) and bool(recipe_run(LAND, _recipe(settings)).loss[-1] < 0.001)


VIEW = View("too-large-a-step", "Raising the rate", draw, always(LR, MOMENTUM), listed=False)
EXPERIMENT = Experiment(
    "too-large-a-step",
    "Raising SGD's learning rate",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    picture=bowl_picture,
    symptom="You minimize the loss x² + 10y² with SGD, from the point (1, 1). Each step subtracts the "
    "learning rate times the gradient, which is (2x, 20y). With a rate of 0.01, SGD converges: it comes "
    "closer and closer to the minimum. But it is slow, so you raise the rate.",
    question="At which learning rate does SGD stop converging?",
    options=(
        Option(
            "overshoot",
            "At {overshoot:g}, where y begins to jump past 0",
            "Above this rate y does jump past 0. But it lands closer to 0 than before, so it converges.",
        ),
        Option("steepest", "At {limit:g}"),
        Option(
            "gentlest",
            "At {for_x:g}",
            "That is the limit for x. Both weights use the same rate, and y reaches its limit much sooner.",
        ),
        Option(
            "never",
            "At no rate, because every step points downhill",
            "A step points downhill only where it begins. A long step can end higher up on the other side.",
        ),
    ),
    happened="Each step multiplies y by 1 − {steep:g} × rate. The {steep:g} is the curvature, or second "
    "derivative, along y. Above the rate 2 / {steep:g} = {limit:g}, that factor is below −1. At {lr:g} it is "
    "−{factor:g}, so y changes its sign and grows at every step.",
    goal=Goal(
        "Keep the learning rate at 0.105, and bring the loss below 0.001 by the last step.",
        _met,
        {MOMENTUM: 0.5},
    ),
    further="Why is a loss hard for SGD when one of its curvatures is much larger than another?",
    further_answer="The largest curvature limits the learning rate. Along the smallest curvature, that rate "
    "gives very short steps. The ratio of the two is called the condition number, and the number of steps "
    "that SGD needs grows in proportion to it.",
)
