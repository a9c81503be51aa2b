"""Runs of the model, cached so that every tab shares them."""

from dataclasses import replace

import numpy as np
from cachetools.func import lru_cache  # Unlike functools', it shares a result that is still being computed.

from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.causes import Rise, rise
from looplab.lessons.adam.model.descent import Trajectory, descend
from looplab.lessons.adam.model.problems import Landscape, Problem
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.kit.model.optimizer_names import optimizer_named


@lru_cache(maxsize=256)  # at most 30 kB each
def recipe_run(land: Landscape, recipe: Recipe) -> Trajectory:
    """The run of whichever optimizer the recipe names. Raises `InputError` if the start has no loss."""
    return descend(land, recipe.make(land.steps))


@lru_cache(maxsize=64)
def baseline_run(problem: Problem, kind: str, rate: float) -> Trajectory:
    return descend(problem, optimizer_named(kind, rate))


@lru_cache(maxsize=256)
def rise_of(land: Landscape, recipe: Recipe) -> Rise | None:
    """Why this run ended higher than it began, if it did."""
    return rise(land, recipe, recipe_run(land, recipe))


def tuned_rate(land: Landscape, recipe: Recipe, most: float = np.inf) -> float:
    """The best rate up to `most` for any recipe, Adam's too, with all its other settings as they are."""
    return _tuned_rate(land, replace(recipe, lr=1.0), most)


@lru_cache(maxsize=256)
def _tuned_rate(land: Landscape, recipe: Recipe, most: float) -> float:
    return sweeps.best_rate(land, lambda rates: recipe.make(land.steps, lr=rates), most)


def starting_rate(land: Landscape, optimizer: str) -> float:
    """A round rate that works here. Only the loss and the start decide it, and no other setting."""
    bare = Landscape(land.name, land.steepness, land.angle, land.start_x, land.start_y, formula=land.formula)
    return _starting_rate(bare, optimizer)


_starting_rate = lru_cache(maxsize=256)(sweeps.working_rate)
