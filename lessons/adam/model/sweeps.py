"""Many settings in one pass: along one setting, over a grid of two, and in search of the best rate."""

from collections.abc import Callable
from functools import cache

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.optimizer import Optimizer
from looplab.lessons.adam.model.descent import Outcomes, outcomes, paths
from looplab.lessons.adam.model.problems import Landscape, Problem
from looplab.lessons.adam.model.recipes import Recipe

# Each is spread evenly in the logarithm. For the betas that is the logarithm of 1 − β.
SPANS = {
    "lr": (1e-3, 10.0),
    "beta1": (1.0, 1e-3),
    "beta2": (1.0, 1e-4),
    "epsilon": (1e-10, 10.0),
    "weight_decay": (1e-4, 10.0),
}


def _spread(low: float, high: float, count: int) -> Floats:
    """Two digits each, so that a value read off the page and typed in gives the same run."""
    return np.array([float(f"{value:.2g}") for value in np.geomspace(low, high, count)])


@cache  # bounded: five settings, and the few counts that callers fix
def sweep_values(setting: str, count: int) -> Floats:
    """`count` ascending values across a setting's span."""
    values = _spread(*SPANS[setting], count)
    return (1 - values).round(10) if setting.startswith("beta") else values


def place(setting: str, value: float) -> float:
    """Where a value stands on its ladder, from 0 to 1. One beyond the span stands at the nearer end."""
    first, last = SPANS[setting]
    size = np.clip(1 - value if setting.startswith("beta") else value, min(first, last), max(first, last))
    return float(np.log(size / first) / np.log(last / first))


def along(problem: Problem, recipe: Recipe, setting: str, values: Floats) -> Floats:
    """The path [T + 1, K, 2] for each of K values of one setting."""
    return paths(problem, recipe.adam(problem.steps, **{setting: values[:, None]}), len(values))


def first_steps(recipe: Recipe, sizes: Floats) -> Floats:
    """How far the first step goes for a gradient of each size, [K]."""
    adam, start = recipe.adam(1), np.zeros((len(sizes), 2))
    return -adam.step(start, start + sizes[:, None], adam.init(start))[0][:, 0]


def grid(landscape: Landscape, recipe: Recipe, across: str, up: str, size: int = 64) -> Outcomes:
    """The outcomes [up, across] for every pair of values on the ladders of two different settings."""
    columns, rows = np.meshgrid(sweep_values(across, size), sweep_values(up, size))
    adam = recipe.adam(landscape.steps, **{across: columns.reshape(-1, 1), up: rows.reshape(-1, 1)})
    loss, arrival, diverged = outcomes(landscape, adam, size * size)
    return Outcomes(loss.reshape(size, size), arrival.reshape(size, size), diverged.reshape(size, size))


RATES = _spread(1e-4, 100, 97)


def best_rate(landscape: Landscape, make: Callable[[Floats], Optimizer], most: float = np.inf) -> float:
    """Of `RATES` up to `most`, the one that arrives first; failing that, the one that ends lowest."""
    rates = RATES[most >= RATES]
    found = outcomes(landscape, make(rates[:, None]), len(rates))
    return float(rates[np.lexsort((found.loss, found.arrival))[0]])  # NaN sorts last
