"""Many settings in one pass: along one setting, over a grid of two, and in search of the best rate."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..checks import Floats
from ..optimizer import Optimizer
from .descent import Outcomes, outcomes, paths
from .problems import Landscape
from .recipes import Recipe

# Each is spread evenly in the logarithm. For the betas that is the logarithm of 1 − β.
SPANS = {
    "lr": (1e-3, 10.0),
    "beta1": (1.0, 1e-3),
    "beta2": (1.0, 1e-4),
    "epsilon": (1e-10, 100.0),
    "weight_decay": (1e-4, 10.0),
}


def _spread(low: float, high: float, count: int) -> Floats:
    """Two digits each, so that a value read off the page and typed in gives the same run."""
    return np.array([float(f"{value:.2g}") for value in np.geomspace(low, high, count)])


@cache  # bounded: five settings, and the few counts that callers fix
def ladder(setting: str, count: int) -> Floats:
    """`count` ascending values across a setting's span."""
    values = _spread(*SPANS[setting], count)
    return (1 - values).round(10) if setting.startswith("beta") else values


def along(landscape: Landscape, recipe: Recipe, setting: str, values: Floats) -> Floats:
    """The path [T + 1, K, 2] for each of K values of one setting."""
    return paths(landscape, recipe.adam(landscape.steps, **{setting: values[:, None]}), len(values))


def grid(landscape: Landscape, recipe: Recipe, across: str, up: str, size: int = 64) -> Outcomes:
    """The outcomes [up, across] for every pair of values on the ladders of two different settings."""
    columns, rows = np.meshgrid(ladder(across, size), ladder(up, size))
    adam = recipe.adam(landscape.steps, **{across: columns.reshape(-1, 1), up: rows.reshape(-1, 1)})
    loss, arrival, diverged = outcomes(landscape, adam, size * size)
    return Outcomes(loss.reshape(size, size), arrival.reshape(size, size), diverged.reshape(size, size))


RATES = _spread(1e-4, 10, 81)


def best_rate(landscape: Landscape, make: Callable[[Floats], Optimizer]) -> float:
    """Of `RATES`, the one that arrives first; failing that, the one that ends lowest."""
    found = outcomes(landscape, make(RATES[:, None]), len(RATES))
    return float(RATES[np.lexsort((found.loss, found.arrival))[0]])  # NaN sorts last
