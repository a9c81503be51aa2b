"""Many settings in one pass: along one setting, over a grid of two, and in search of the best rate."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.optimizers.optimizer import Optimizer
from looplab.lessons.adam.model.descent import Outcomes, outcomes, outcomes_of, paths
from looplab.lessons.adam.model.problems import MOST_STEPS, Landscape, Problem
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.kit.model.optimizer_names import optimizer_named

# Each is spread evenly in the logarithm. For those in `NEAR_ONE` that is the logarithm of 1 − β.
SPANS = {
    "lr": (1e-3, 10.0),
    "beta1": (1.0, 1e-3),
    "beta2": (1.0, 1e-4),
    "momentum": (1.0, 1e-3),
    "rho": (1.0, 1e-4),
    "epsilon": (1e-10, 10.0),
    "weight_decay": (1e-4, 10.0),
}
NEAR_ONE = ("beta1", "beta2", "momentum", "rho")


def sweepable(recipe: Recipe) -> tuple[str, ...]:
    """The settings that a sweep can vary for this optimizer. There are two or more, with "lr" first."""
    return tuple(filter(recipe.has, SPANS))


def _spread(low: float, high: float, count: int) -> Floats:
    """Two digits each, so that a value read off the page and typed in gives the same run."""
    return np.array([float(f"{value:.2g}") for value in np.geomspace(low, high, count)])


@cache  # bounded: seven settings, and the few counts that callers fix
def sweep_values(setting: str, count: int) -> Floats:
    """`count` ascending values across a setting's span."""
    values = _spread(*SPANS[setting], count)
    return (1 - values).round(10) if setting in NEAR_ONE else values


def position(setting: str, value: float) -> float:
    """Where a value stands in its span, from 0 to 1. One beyond the span stands at the nearer end."""
    first, last = SPANS[setting]
    size = np.clip(1 - value if setting in NEAR_ONE else value, min(first, last), max(first, last))
    return float(np.log(size / first) / np.log(last / first))


def along(problem: Problem, recipe: Recipe, setting: str, values: Floats) -> Floats:
    """The path [T + 1, K, 2] for each of K values of one setting."""
    return paths(problem, recipe.make(problem.steps, **{setting: values[:, None]}), len(values))


def first_steps(recipe: Recipe, sizes: Floats) -> Floats:
    """How far the first step goes for a gradient of each size, [K]."""
    optimizer, start = recipe.make(1), np.zeros((len(sizes), 2))
    return -optimizer.step(start, start + sizes[:, None], optimizer.init(start))[0][:, 0]


_MOST_WORK = 3e8  # additions that a map may spend on a typed loss, which keeps it within about a second


def grid_size(landscape: Landscape) -> int:
    """How many values each axis of a map has. A formula that is slow to work out gets fewer."""
    work = landscape.steps * (landscape.typed.cost if landscape.typed else 0)
    return next((size for size in (64, 48, 32, 24) if size * size * work <= _MOST_WORK), 16)


def grid(landscape: Landscape, recipe: Recipe, across: str, up: str, size: int = 64) -> Outcomes:
    """The outcomes [up, across] for every pair of values in the spans of two different settings."""
    columns, rows = np.meshgrid(sweep_values(across, size), sweep_values(up, size))
    optimizer = recipe.make(landscape.steps, **{across: columns.reshape(-1, 1), up: rows.reshape(-1, 1)})
    loss, arrival, diverged = outcomes(landscape, optimizer, size * size)
    return Outcomes(loss.reshape(size, size), arrival.reshape(size, size), diverged.reshape(size, size))


RATES = _spread(1e-4, 100, 97)


def _best(found: Outcomes) -> int:
    """The run that arrives first; failing that, the one that ends lowest."""
    return int(np.lexsort((found.loss, found.arrival))[0])  # NaN sorts last


def best_rate(landscape: Landscape, make: Callable[[Floats], Optimizer], most: float = np.inf) -> float:
    """The best of `RATES` up to `most`."""
    rates = RATES[most >= RATES]
    return float(rates[_best(outcomes(landscape, make(rates[:, None]), len(rates)))])


ROUND_RATES = np.array([float(f"{digit}e{power}") for power in range(-6, 1) for digit in (1, 2, 3, 5)] + [10])
STEPS_TO_WATCH = 15


def working_rate(landscape: Landscape, optimizer: str) -> float:
    """The best of `ROUND_RATES` at the usual settings, lowered if it leaves too few steps to see.

    Where there is no minimum, a faster run always ends lower, so the rate is kept to 0.1 or less.
    """
    rates = ROUND_RATES if landscape.goal > -np.inf else ROUND_RATES[ROUND_RATES <= 0.1]
    longest = replace(landscape, steps=MOST_STEPS)
    losses = landscape.loss(paths(longest, optimizer_named(optimizer, rates[:, None]), len(rates)))
    # It is judged on the usual length of a run, and must not diverge in the longest.
    lasts = ~outcomes_of(landscape, losses).diverged
    if lasts.any():
        rates, losses = rates[lasts], losses[:, lasts]
    found = outcomes_of(landscape, losses[: Landscape.steps + 1])
    best = rates[_best(found)]
    return float(max(rates[(rates <= best) & (found.arrival >= STEPS_TO_WATCH)], default=best))
