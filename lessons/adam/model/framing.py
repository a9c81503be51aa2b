"""The part of a typed loss that is worth drawing."""

import math
from collections.abc import Sequence

from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.surfaces import Point


def frame(land: Landscape, runs: Sequence[Trajectory]) -> tuple[Point, Point]:
    """The ranges of x and y around the start, the minimum nearest to it, and these runs.

    A margin grows only by doubling, so the frame stays still for most moves of a slider, and a cached picture
    of it can be used again. A run that ends higher than it began is followed for only three doublings.
    """
    start = land.start
    nearest = min(land.surface.minima, key=lambda at: math.dist(start, at), default=start)
    size = max(abs(start[axis] - nearest[axis]) for axis in land.axes)
    size = size if size > 1e-3 else 1.0

    def span(axis: int, margin: float) -> Point:
        centre, below, above = nearest[axis] + (start[axis] - nearest[axis]) / 4, 1.0, 1.0
        for run in runs:
            points, most = run.weights[run.good, axis], 8 if run.loss[run.good][-1] > run.loss[0] else 2**20
            below = max(below, min((centre - float(points.min())) * 1.05 / margin, most))
            above = max(above, min((float(points.max()) - centre) * 1.05 / margin, most))
        below, above = (2 ** math.ceil(math.log2(needed)) for needed in (below, above))
        return centre - margin * below, centre + margin * above

    # The margins begin wide enough to show the far side of the minimum.
    return span(0, 1.4 * size), span(1, 1.05 * size)
