"""What a tab says about the loss itself: its formula, its curvature and the rate that this allows."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.curvature import curvatures, rate_limit
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.regression import ROWS
from looplab.lessons.adam.model.typed.formula import Formula
from looplab.lessons.adam.views.markup import ButtonPanel
from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER_NAMES
from looplab.lessons.kit.declare.scene import Frames, Markup, slot
from looplab.lessons.kit.stage.arithmetic import MOST_DIGITS, checkable
from looplab.lessons.kit.text import format_number

# The learning rate above which each one diverges, for the largest curvature λ.
_LIMITS = {"sgd": "2 / {λ}", "momentum": "2 · (1 + {β}) / {λ}"}
_LIMITS["nesterov"] = "2 · (1 + {β}) / ((1 + 2 · {β}) · {λ})"


def formula_row(land: Landscape) -> list[list[Markup]]:
    """A row with the typed loss and its exact gradient. A built-in surface has none."""
    return [[_formula(land.typed)]] if land.typed else []


@lru_cache(maxsize=32)
def _formula(typed: Formula) -> Markup:
    slopes = typed.gradient_mathml
    d = "∂" if len(slopes) > 1 else "d"
    gradient = ", &ensp;".join(f"{d}f/{d}{name} = {slope}" for name, slope in slopes.items())
    html = (
        f'<div class="typed-loss"><span data-part="loss"><b>Loss:</b> f({", ".join(slopes)}) = {typed.mathml}'
        f'</span><span data-part="gradient"><b>Gradient:</b> {gradient}</span></div>'
    )
    return ButtonPanel().markup("Formula", "The loss as it was read, and its exact gradient.", html)


def curvature_note(land: Landscape, recipe: Recipe, weights: Floats) -> tuple[str, dict[str, Frames]]:
    """A caption and the values of its slots, for a scrubber whose frames stand at `weights` [frames, 2]."""
    if land.surface.quadratic:
        words, limit = _everywhere(land, replace(recipe, lr=1.0))  # the same for every learning rate
        return words + _limit_note(land, recipe, limit, arrived=bool(land.loss(weights[-1]) <= land.goal)), {}
    found, words = curvatures(land, weights), "Here, the <b>curvature</b> (second derivative) is "
    values = {"most": found.most}
    if len(land.axes) == 1:
        words += f"{slot('most')}."
    else:
        words += f"{slot('least')} in one direction and {slot('most')} in the other."
        values["least"] = found.least
    if recipe.optimizer in _LIMITS:
        words += f" The largest learning rate that is stable here is {slot('limit')}."
        values["limit"] = rate_limit(land, recipe, weights)
    return words, {name: _or_undefined(column) for name, column in values.items()}


def _or_undefined(numbers: Floats) -> Frames:
    """A sharp corner has no curvature, and there is no limit where nothing curves upwards."""
    if not np.isnan(numbers).any():
        return numbers
    return ["not defined" if np.isnan(each) else format_number(each) for each in numbers.tolist()]


class _Limit(NamedTuple):
    rate: float
    worked: str  # the calculation that gives it
    has_one_minimum: bool


@lru_cache(maxsize=64)
def _everywhere(land: Landscape, recipe: Recipe) -> tuple[str, _Limit | None]:
    start = np.array(land.start)
    found, limit = curvatures(land, start), float(rate_limit(land, recipe, start))
    least, most = (format_number(float(each), 4) for each in (found.least, found.most))
    words = "The <b>curvature</b> (second derivative) is "
    if least == most:
        words += f"{most} everywhere."
    elif found.least > 0:
        words += f"{least} in the flattest direction and {most} in the steepest. Their ratio, the "
        words += f"<b>condition number</b>, is {format_number(float(found.condition))}."
    else:
        words += f"{least} in one direction and {most} in the other."
        if found.least < 0 < found.most:
            words += " This is a saddle: it has no minimum, so no learning rate is safe."
    if np.isnan(limit):
        return words, None
    worked = format_number(limit, 4)
    if recipe.rescale_grad == recipe.second_rate == 1 and not recipe.weight_decay:
        curvature, _ = checkable(lambda each: limit * found.most / each, found.most, digits=4)
        numbers = {
            "λ": format_number(curvature, MOST_DIGITS),
            "β": format_number(recipe.momentum, MOST_DIGITS),
        }
        worked = f"{_LIMITS[recipe.optimizer].format(**numbers)} = {worked}"
    return words, _Limit(limit, worked, bool(found.least > 0))


def _limit_note(land: Landscape, recipe: Recipe, limit: _Limit | None, arrived: bool) -> str:
    """What the limit means for this run. The theory is that of a fixed rate, and of a start anywhere."""
    if limit is None:
        return ""
    name, above = OPTIMIZER_NAMES[recipe.optimizer], f"a learning rate above <b>{limit.worked}</b>"
    if recipe.clip != "off":
        return f" Without clipping, {name} is unstable at {above}."
    if recipe.schedule != "fixed" or recipe.warm_up:
        return (
            f" {name} is unstable at {above}. Under a schedule, a run can be above that limit for some "
            "steps, and still settle later."
        )
    if arrived and recipe.lr > limit.rate:
        return (
            f" {name} is unstable at {above}. This run does not show it, because it has almost no distance "
            "to go in the steepest direction."
        )
    if land.name == "regression" and land.batch_size < ROWS:
        return f" {name} diverges at {above}. Small batches can make it diverge at a lower rate."
    settles = limit.has_one_minimum and not land.noise
    return f" {name} diverges at {above}{', and converges below it' if settles else ''}."
