"""Why a run went up or broke, and a change that prevents it. A change is tried before it is named."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.curvature import rate_limit
from looplab.lessons.adam.model.descent import Fault, Trajectory, descend
from looplab.lessons.adam.model.problems import Landscape, Problem
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.regression import ROWS

LEAST_RATE = 1e-6  # that the page accepts


class Cure(NamedTuple):
    """A change of one field of the recipe or of the problem, after which the run ends without going up."""

    setting: str
    old: Any
    new: Any


class Rise(NamedTuple):
    """`cause` is the first of these that holds:

    "above_limit"   at `step` the rate, `rate`, was above `limit`, the most that the curvature there allows
    "decay_limit"   the same, where weight decay has lowered that limit
    "short_memory"  β₂ < β₁², so v forgets a large gradient sooner than m does, and m / √v grows without bound
    "decay"         weight decay pulled the weights towards 0, where the loss is higher
    "decay_grows"   decoupled decay multiplied the weights by 1 − rate · λ, which is `limit` and below −1
    "decay_other"   the run goes down without weight decay, but for neither of those reasons
    "noise"         the noise outweighed the gradient
    "small_batch"   so did the noise of the regression's batches
    "precision"     rounding in float16 or float32
    "long_steps"    the steps jumped over the low ground
    "unknown"       none of those changes helps, as when the run starts at the minimum

    For all but the first two, `step` is the longest step, counted from 1, and `rate` is its learning rate.
    """

    cause: str
    step: int
    rate: float
    move: float  # the furthest that one weight went in that step
    limit: float = np.nan
    cure: Cure | None = None


def _rose(run: Trajectory) -> bool:
    return bool(run.loss[run.good][-1] > run.loss[0])


def _works(problem: Problem, recipe: Recipe, cure: Cure) -> bool:
    if hasattr(recipe, cure.setting):
        recipe = replace(recipe, **{cure.setting: cure.new})
    else:
        problem = replace(problem, **{cure.setting: cure.new})
    run = descend(problem, recipe.make(problem.steps))
    return not run.fault and not _rose(run)


def _candidates(problem: Problem, recipe: Recipe) -> Iterator[tuple[str, Cure]]:
    """The changes that are worth trying, each with the cause that it would show."""
    if recipe.optimizer == "adam" and recipe.beta2 < recipe.beta1**2:
        yield "short_memory", Cure("beta2", recipe.beta2, max(Recipe.beta2, recipe.beta1))
    if recipe.weight_decay:
        yield "decay", Cure("weight_decay", recipe.weight_decay, 0.0)
    if isinstance(problem, Landscape) and problem.noise:
        yield "noise", Cure("noise", problem.noise, 0.0)
    if isinstance(problem, Landscape) and problem.name == "regression" and problem.batch_size < ROWS:
        yield "small_batch", Cure("batch_size", problem.batch_size, ROWS)
    for wider in {"float16": ("float32", "float64"), "float32": ("float64",)}.get(problem.precision, ()):
        yield "precision", Cure("precision", problem.precision, wider)
    lower = (max(float(f"{recipe.lr / divisor:.2g}"), LEAST_RATE) for divisor in (10, 100, 10_000))
    for rate in sorted(set(lower) - {recipe.lr}, reverse=True):
        yield "long_steps", Cure("lr", recipe.lr, rate)


@lru_cache(maxsize=256)
def cure_of_fault(problem: Problem, recipe: Recipe, fault: Fault | None) -> Cure | None:
    """None if the run has no fault, or if no one change that is tried here prevents it."""
    if fault is None:
        return None
    cures = [cure for _, cure in _candidates(problem, recipe)]
    if fault.cause in ("zero_by_zero", "by_zero"):
        cures = [cure for cure in cures if cure.setting == "precision"]
        cures += [Cure("epsilon", recipe.epsilon, new) for new in (1e-8, 1e-4, 0.01) if new > recipe.epsilon]
    elif recipe.rescale_grad > 1:
        cures.append(Cure("rescale_grad", recipe.rescale_grad, 1.0))
    return next((cure for cure in cures if _works(problem, recipe, cure)), None)


def _by_decay(land: Landscape, recipe: Recipe, weights: Floats, found: Rise) -> Rise:
    """What the decay did to the weights [T + 1, 2] of a run that goes down without it."""
    first, last = np.abs(weights[[0, -1]]).T[list(land.axes)].T
    fastest = found.rate * max(np.array([1, recipe.second_rate])[list(land.axes)])
    factor = 1 - fastest * recipe.weight_decay
    if recipe.decay == "decoupled" and factor < -1 and last.max() > first.max():
        return found._replace(cause="decay_grows", limit=float(factor))
    pulled = math.hypot(*last) < math.hypot(*first) and land.loss(np.zeros(2)) > land.first_loss
    return found._replace(cause="decay" if pulled else "decay_other")


def _below_the_limit(land: Landscape, recipe: Recipe, share: float) -> Cure | None:
    """A learning rate that works, and is well below `share` of the present one."""
    lower = (float(f"{recipe.lr * share / divisor:.1g}") for divisor in (2, 20))
    cures = (Cure("lr", recipe.lr, rate) for rate in lower if rate >= LEAST_RATE)
    return next((cure for cure in cures if _works(land, recipe, cure)), None)


def rise(land: Landscape, recipe: Recipe, run: Trajectory) -> Rise | None:
    """None unless the run's last good loss is above its first. `runs.rise_of` caches this."""
    if not _rose(run):
        return None
    weights, loss = run.weights[run.good], run.loss[run.good]
    moves = np.abs(np.diff(weights, axis=0)).max(axis=1)
    rates, limits = recipe.rates(len(moves)), rate_limit(land, recipe, weights[:-1])
    overshot = (rates > limits) & (np.diff(loss) > 0)
    # A step above the limit is the cause only if the loss stayed above its first value from then on.
    overshot[: np.flatnonzero(loss <= loss[0])[-1]] = False
    if overshot.any():
        at = int(overshot.argmax())
        cause = "decay_limit" if recipe.weight_decay else "above_limit"
        cure = _below_the_limit(land, recipe, float(limits[at] / rates[at]))
        return Rise(cause, at + 1, float(rates[at]), float(moves[at]), float(limits[at]), cure)
    at = int(moves.argmax())
    found = Rise("unknown", at + 1, float(rates[at]), float(moves[at]))
    for cause, cure in _candidates(land, recipe):
        if _works(land, recipe, cure):
            found = found._replace(cause=cause, cure=cure)
            return _by_decay(land, recipe, weights, found) if cause == "decay" else found
    return found
