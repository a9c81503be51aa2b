"""Runs of the model, cached so that every tab shares them."""

from functools import lru_cache

from looplab.engine.optimizer_names import optimizer_named
from looplab.lessons.adam.model.descent import Trajectory, descend
from looplab.lessons.adam.model.problems import Landscape, Problem
from looplab.lessons.adam.model.recipes import Recipe


@lru_cache(maxsize=256)  # at most 30 kB each
def adam_run(land: Landscape, recipe: Recipe) -> Trajectory:
    return descend(land, recipe.adam(land.steps))


@lru_cache(maxsize=64)
def baseline_run(problem: Problem, kind: str, rate: float) -> Trajectory:
    return descend(problem, optimizer_named(kind, rate))
