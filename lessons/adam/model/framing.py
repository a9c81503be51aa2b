"""The part of a typed loss that is worth drawing."""

from collections.abc import Sequence

import numpy as np

from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.surfaces import Point


def frame(land: Landscape, runs: Sequence[Trajectory]) -> tuple[Point, Point]:
    """The ranges of x and y around the start, the minimum nearest to it, and these runs.

    A margin grows only by doubling, so the frame stays still for most moves of a slider, and a cached picture
    of it can be used again. A run that ends higher than it began is followed for only three doublings.
    """
    start = np.array(land.start)
    nearest = min(land.surface.minima, key=lambda at: np.hypot(*(start - at)), default=start)
    anchors = np.array([start, nearest])[:, list(land.axes)]
    size = float(np.ptp(anchors, axis=0).max())
    size = size if size > 1e-3 else 1.0
    # The margins begin wide enough to show the far side of the minimum.
    centre = np.array(nearest) + (start - nearest) / 4
    margins = np.full((2, 2), size) * [[1.4], [1.05]]  # [weight, below or above]
    needed = np.ones((2, 2))
    for run in runs:
        away = run.weights[run.good] - centre
        with np.errstate(over="ignore"):
            reach = np.stack([-away.min(axis=0), away.max(axis=0)], axis=1) * 1.05 / margins
        needed = np.maximum(needed, np.minimum(reach, 8 if run.loss[run.good][-1] > run.loss[0] else 2**20))
    (left, right), (low, high) = (
        centre[:, None] + [-1, 1] * margins * 2 ** np.ceil(np.log2(needed))
    ).tolist()
    return (left, right), (low, high)
