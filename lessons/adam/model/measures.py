"""Numbers that judge a finished run, or compare two."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape


def rank(land: Landscape, run: Trajectory) -> tuple[bool, int, float]:
    """Sorts the best run first: the earliest to arrive, then the lowest at the end, and broken runs last."""
    arrival = run.arrival(land.goal)
    return bool(run.fault), land.steps + 1 if arrival is None else arrival, run.loss[-1]


def distances(run: Trajectory, other: Trajectory, count: int) -> Floats:
    """How far apart two runs' weights are at their first `count` steps, [count]."""
    apart: Floats = np.hypot(*(run.weights[:count] - other.weights[:count]).T)
    return apart


def second_weight_share(run: Trajectory) -> float:
    """How far the second weight went from 0, as a share of how far the first did."""
    first, second = run.weights[run.good][-1].tolist()
    return float(second / first) if first else np.nan
