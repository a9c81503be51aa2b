"""Why a run ended higher than it began. A setting is blamed only if the run goes down once it is changed."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.curvature import rate_limit
from looplab.lessons.adam.model.descent import Trajectory, descend
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe


class Rise(NamedTuple):
    """`cause` is the first of these that holds:

    "above_limit"   at `step` the rate, `rate`, was above `limit`, the most that the curvature there allows
    "decay_limit"   the same, where weight decay has lowered that limit
    "short_memory"  β₂ < β₁², so v forgets a large gradient sooner than m does, and m / √v grows without bound
    "decay"         weight decay pulled the weights towards 0, where the loss is higher
    "decay_grows"   decoupled decay multiplied the weights by 1 − rate · λ, which is `limit` and below −1
    "decay_other"   the run goes down without weight decay, but for neither of those reasons
    "noise"         the noise outweighed the gradient
    "precision"     rounding in float16 or float32
    "long_steps"    the steps jumped over the low ground; with the rate `limit` the run goes down
    "unknown"       none of those changes helps, as when the run starts at the minimum

    For all but the first two, `step` is the longest step, counted from 1, and `rate` is its learning rate.
    """

    cause: str
    step: int
    rate: float
    move: float  # the furthest that one weight went in that step
    limit: float = np.nan


def _rose(run: Trajectory) -> bool:
    return bool(run.loss[run.good][-1] > run.loss[0])


def _cures(land: Landscape, recipe: Recipe) -> Iterator[tuple[str, Landscape, Recipe]]:
    if recipe.optimizer == "adam" and recipe.beta2 < recipe.beta1**2:
        yield "short_memory", land, replace(recipe, beta2=max(Recipe.beta2, recipe.beta1))
    if recipe.weight_decay:
        yield "decay", land, replace(recipe, weight_decay=0.0)
    if land.noise:
        yield "noise", replace(land, noise=0.0), recipe
    if land.precision != "float64":
        yield "precision", replace(land, precision="float64"), recipe
    for divisor in (10, 100, 10_000):
        yield "long_steps", land, replace(recipe, lr=recipe.lr / divisor)


def _by_decay(land: Landscape, recipe: Recipe, weights: Floats, found: Rise) -> Rise:
    """What the decay did to the weights [T + 1, 2] of a run that goes down without it."""
    first, last = np.abs(weights[[0, -1]]).T[list(land.axes)].T
    fastest = found.rate * max(np.array([1, recipe.second_rate])[list(land.axes)])
    factor = 1 - fastest * recipe.weight_decay
    if recipe.decay == "decoupled" and factor < -1 and last.max() > first.max():
        return found._replace(cause="decay_grows", limit=float(factor))
    pulled = math.hypot(*last) < math.hypot(*first) and land.loss(np.zeros(2)) > land.first_loss
    return found._replace(cause="decay" if pulled else "decay_other")


def rise(land: Landscape, recipe: Recipe, run: Trajectory) -> Rise | None:
    """None unless the run's last good loss is above its first. `runs.rise_of` caches this."""
    if not _rose(run):
        return None
    weights, loss = run.weights[run.good], run.loss[run.good]
    moves = np.abs(np.diff(weights, axis=0)).max(axis=1)
    rates, limits = recipe.rates(len(moves)), rate_limit(land, recipe, weights[:-1])
    overshot = (rates > limits) & (np.diff(loss) > 0)
    # One steep spot on the way explains little, unless the loss never came back from it.
    overshot[: np.flatnonzero(loss <= loss[0])[-1]] = False
    if overshot.any():
        at = int(overshot.argmax())
        cause = "decay_limit" if recipe.weight_decay else "above_limit"
        return Rise(cause, at + 1, float(rates[at]), float(moves[at]), float(limits[at]))
    at = int(moves.argmax())
    found = Rise("unknown", at + 1, float(rates[at]), float(moves[at]))
    for cause, other_land, other in _cures(land, recipe):
        cured = descend(other_land, other.make(land.steps))
        if not cured.fault and not _rose(cured):
            if cause == "decay":
                return _by_decay(land, recipe, weights, found)
            return found._replace(cause=cause, limit=other.lr if cause == "long_steps" else np.nan)
    return found
