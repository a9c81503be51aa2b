"""After Adam has converged, v decays until the step is too large, and the loss jumps."""

from dataclasses import replace
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import AMSGRAD, BETA2, EPSILON, LR
from looplab.lessons.adam.experiments.bowl import BOWL, loss_chart
from looplab.lessons.adam.experiments.scripted_runs import ShownSteps, always, chart, unmoved
from looplab.lessons.adam.model.curvature import rate_limit
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import step_terms
from looplab.lessons.adam.runs import recipe_run
from looplab.lessons.adam.views.charts import level, log_axis, step_axis
from looplab.lessons.adam.views.drawn_run import SIZE, run_columns
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.text import format_number

LAND = replace(BOWL, steps=1500)
SHOWN_STEPS = ShownSteps(np.arange(1, LAND.steps + 1))
SETUP: dict[Control[Any], Any] = {LR: 0.05, BETA2: 0.99}
SEEN = 400  # the steps that the student sees before predicting
CONVERGED, JUMPED = 1e-12, 1e-6  # losses


def _recipe(settings: Settings) -> Recipe:
    return Recipe(settings[LR], beta2=settings[BETA2], epsilon=settings[EPSILON], amsgrad=settings[AMSGRAD])


def _run(settings: Settings) -> Trajectory:
    return recipe_run(LAND, _recipe(settings))


def _effective_rates(settings: Settings) -> Floats:
    """What each step multiplies y's m̂ by, [T]."""
    terms = step_terms(_run(settings), _recipe(settings))
    with np.errstate(divide="ignore"):
        return terms.rate[:, 1] / terms.divisor[:, 1]


def _limit() -> float:
    """While v hardly changes, Adam is momentum whose sum is scaled by 1 − β₁."""
    momentum = Recipe(optimizer="momentum", momentum=Recipe.beta1)
    return float(rate_limit(LAND, momentum, np.zeros(2))) / (1 - Recipe.beta1)


def _course(run: Trajectory) -> tuple[int, int] | None:
    """The step at which the loss first fell below `CONVERGED`, and that of the highest loss from then on."""
    loss = run.loss[run.good]
    if not (loss < CONVERGED).any():
        return None
    first = int((loss < CONVERGED).argmax())
    return first, first + int(loss[first:].argmax())


def _summary(run: Trajectory) -> str:
    course, small = _course(run), format_number(CONVERGED)
    broke = (
        f" Adam divided by 0 at step {run.fault.step:,}, because v and ε were both 0." if run.fault else ""
    )
    if course is None:
        lowest = format_number(run.loss[run.good].min())
        return f"The loss never fell below {small}. Its lowest was {lowest}.{broke}"
    first, peak = course
    fell = f"The loss fell below {small} at step {first:,}"
    if run.loss[peak] < JUMPED:
        return f"{fell}, and it never rose above {format_number(JUMPED)} again.{broke}"
    return f"{fell}, and then it jumped to {format_number(run.loss[peak])} at step {peak:,}.{broke}"


def draw(settings: Settings) -> Scene:
    run, rates = _run(settings), _effective_rates(settings)
    finite = rates[np.isfinite(rates)]
    effective = chart(
        "The effective rate of y",
        "The learning rate divided by √v̂ + ε at each step, with the limit above which y is unstable.",
        [SHOWN_STEPS.curve("", rates, SIZE)],
        step_axis(LAND.steps),
        log_axis("rate ÷ (√v̂ + ε)", finite.min() / 2, min(max(finite.max(), _limit()) * 3, 1e12)),
        **level(_limit(), "unstable above this line", log=True),
    )
    return Scene(
        _summary(run),
        [[loss_chart(SHOWN_STEPS, run), effective]],
        scrubber=SHOWN_STEPS.scrubber,
        caption="v̂ is v after bias correction. AMSGrad is a variant of Adam that uses the largest v so far.",
        table=lambda: run_columns(run),
    )


def _picture(settings: Settings) -> Scene:
    run, shown = (
        recipe_run(replace(LAND, steps=SEEN), _recipe(settings)),
        ShownSteps(np.arange(1, SEEN + 1), moving=False),
    )
    return Scene(
        f"In its first {SEEN} steps, Adam brought the loss down to {format_number(run.loss[-1], 1)}.",
        [[loss_chart(shown, run)]],
    )


def _facts(settings: Settings) -> dict[str, float | str]:
    loss, crossed = _run(settings).loss, int((_effective_rates(settings) > _limit()).argmax()) + 1
    given = {"lr": settings[LR], "beta2": settings[BETA2], "seen": SEEN, "steps": LAND.steps}
    return {
        **given,
        "low": format_number(loss[SEEN], 1),
        "peak": loss[SEEN:].max(),
        "limit": _limit(),
        "crossed": crossed,
    }


def _met(settings: Settings) -> bool:
    converged = _course(_run(settings)) is not None
    stable = bool(_effective_rates(settings).max() < _limit())
    return unmoved(settings, SETUP, LR, BETA2) and converged and stable


VIEW = View("late-spike", "A long run", draw, always(EPSILON, AMSGRAD, BETA2, LR), listed=False, live=False)
EXPERIMENT = Experiment(
    "late-spike",
    "Training on after convergence",
    view=VIEW.key,
    setup=SETUP,
    facts=_facts,
    picture=_picture,
    symptom="You minimize x² + 10y² with Adam, at a learning rate of {lr:g} and with β₂ = {beta2:g}. The "
    "gradients are exact, with no noise. After {seen} steps the loss is {low}, so Adam has converged. You "
    "let it continue to step {steps:,}.",
    question="What does the loss do in the remaining steps?",
    options=(
        Option(
            "falls",
            "It keeps falling",
            "It would under SGD. But Adam divides by √v, the recent size of the gradient, which falls too.",
        ),
        Option(
            "flat",
            "It stops changing, because the gradient is almost 0",
            "A tiny gradient does not give Adam a tiny step, once the √v that divides it is also tiny.",
        ),
        Option("spike", "It falls for a while, then suddenly jumps up"),
        Option(
            "overflow",
            "It grows until it overflows",
            "As soon as the gradients grow, v grows too. That shortens the steps, and the loss falls again.",
        ),
    ),
    happened="Near the minimum the gradients are tiny, so v shrinks, and the effective rate, which is "
    "rate ÷ (√v̂ + ε), grows. At step {crossed:,} it passes {limit:.2g}, the most that this loss allows. From "
    "then on y jumps further past 0 in every step, until the loss reaches {peak:.1g}. This is not a bug: "
    "PyTorch's Adam does it too.",
    goal=Goal(
        "Keep the learning rate and β₂. Bring the loss below 1e−12, with the effective rate of y, which is "
        "rate ÷ (√v̂ + ε), below 1.9 in every step.",
        _met,
        {AMSGRAD: True},
    ),
    further="Both AMSGrad and a larger ε can reach the goal. What do they have in common?",
    further_answer="Both keep the divisor from shrinking towards 0, so the effective rate stays below the "
    "limit. With ε, the effective rate is never more than rate ÷ ε. AMSGrad divides by the largest v so far. "
    "A schedule that lowers the learning rate helps too.",
    reports=[("tensorflow-wavenet #143", "https://github.com/ibab/tensorflow-wavenet/issues/143")],
)
