"""A typed loss as a surface: a start, and a search for its lowest points.

On a quadratic the answer is exact. Elsewhere it is a search from many starts, which can miss a narrow dip. It
reports a minimum only where the loss rises all around, so exp(x) and max(x, 0) have none.
"""

from functools import lru_cache
from itertools import product

import numpy as np

from looplab.engine.checks import Bools, Floats
from looplab.lessons.adam.model.surfaces import Point, Surface, hessian
from looplab.lessons.adam.model.typed.formula import Formula, formula_of

_STARTS = (
    (1.0, 1.0),
    (2.0, 2.0),
    (-1.0, 1.0),
    (0.5, 0.5),
    (-2.0, -2.0),
    (2.0, 1.0),
    (1.0, 2.0),
    (10.0, 10.0),
)
_LATTICE = [sign * size for size in (0.3, 1.1, 2.3, 4.7, 11, 37, 97) for sign in (1, -1)]
_ROUNDS = 120
_MOST_MINIMA = 16


@lru_cache(maxsize=128)
@np.errstate(all="ignore")
def typed_surface(text: str) -> Surface:
    """It starts at (1, 1), unless the loss is flat there or has no value."""
    formula = formula_of(text)
    usable = (
        at for at in _STARTS if np.isfinite(formula.loss(*at)) and 0 < np.hypot(*formula.slope(*at)) < np.inf
    )
    minima, unbounded = _solve(formula) if formula.quadratic else _search(formula)
    return Surface(
        formula.loss,
        formula.slope,
        next(usable, _STARTS[0]),
        tuple((x + 0.0, y + 0.0) for x, y in minima.tolist()),
        quadratic=formula.quadratic,
        unbounded=unbounded,
    )


def _solve(formula: Formula) -> tuple[Floats, bool]:
    """Where a quadratic's gradient is 0. If that is a whole line, its point nearest to the origin."""
    curvature, tilt = hessian(formula.slope, np.zeros(2), 1.0), np.array(formula.slope(0, 0))
    if not np.isfinite([*curvature, tilt]).all():
        return np.empty((0, 2)), False
    # Each weight is measured in its own unit, so that x² + 1e20·y² is not taken for a flat valley.
    unit = np.sqrt(np.abs(curvature.diagonal()))
    unit[unit == 0] = 1
    curvature, tilt = curvature / unit / unit[:, None], tilt / unit
    lowest = np.linalg.lstsq(curvature, -tilt, rcond=1e-13)[0]
    level = (np.abs(curvature @ lowest + tilt) <= 1e-9 * (np.abs(curvature) @ np.abs(lowest))).all()
    unbounded = not level or np.linalg.eigvalsh(curvature)[0] < -1e-13
    return np.empty((0, 2)) if unbounded else (lowest / unit)[None], bool(unbounded)


def _heights(formula: Formula, points: Floats) -> Floats:
    """The loss at points [..., 2], and infinity where it has no value."""
    loss = formula.loss(points[..., 0], points[..., 1])
    return np.where(np.isnan(loss), np.inf, loss)


def _compass(formula: Formula, count: int) -> Floats:
    """Directions [count, 2] all around; or the two along the only weight that the formula has."""
    if len(formula.axes) == 1:
        return np.eye(2)[list(formula.axes)] * [[1], [-1]]
    angles = np.arange(count) * 2 * np.pi / count
    return np.stack([np.cos(angles), np.sin(angles)], axis=1).round(12)


def _valley(formula: Formula, points: Floats) -> list[Floats]:
    """Both ways [K, 2] along a valley's floor, which is at a right angle to the change in the slope."""
    nudge = 1e-6 * np.maximum(np.abs(points), 1) * [np.cos(1), np.sin(1)]
    dx, dy = np.subtract(formula.slope(*(points + nudge).T), formula.slope(*(points - nudge).T))
    along = np.stack([-dy, dx], axis=1) / np.hypot(dx, dy)[:, None]
    return [along, -along] if len(formula.axes) == 2 else []


def _improve(formula: Formula, points: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """Move each point [K, 2] to the lowest of a few trials. Its reach [K] grows as long as it finds one."""
    slope = np.stack(formula.slope(*points.T), axis=1)
    curvatures, axes = np.linalg.eigh(np.nan_to_num(hessian(formula.slope, points), posinf=0, neginf=0))
    # Newton's step is quick on smooth ground, and the other trials cope with kinks.
    newton = -(axes @ ((slope[:, None] @ axes)[:, 0] / (np.abs(curvatures) + 1e-300))[..., None])[..., 0]
    newton *= np.minimum(1, 4 * np.maximum(reach, 1) / np.hypot(*newton.T))[:, None]
    ways = [*_compass(formula, 8), *_valley(formula, points)]
    moves = [0 * points, newton, newton / 4, *(reach[:, None] * way for way in ways)]
    trials = points + np.array(moves)
    best = trials[_heights(formula, trials).argmin(axis=0), np.arange(len(points))]
    moved = np.hypot(*(best - points).T)
    return best, np.maximum(2 * moved, reach / 4)


def _rises(formula: Formula, points: Floats, radius: float) -> Floats:
    """How much higher the loss is on a ring around each point, [directions, K]."""
    ways = [np.broadcast_to(way, points.shape) for way in _compass(formula, 16)] + _valley(formula, points)
    ring = points + radius * np.maximum(np.abs(points).max(axis=1, keepdims=True), 1) * np.array(ways)
    return _heights(formula, ring) - _heights(formula, points)


def _at_a_pole(formula: Formula, points: Floats) -> Bools:
    """Beside a pole, such as that of log(x), the loss has already risen far after a tiny distance."""
    near, far = (np.nan_to_num(_rises(formula, points, r), posinf=0).max(axis=0) for r in (1e-9, 1e-2))
    pole: Bools = (near > 1) & (near > far / 5) & (np.abs(points).max(axis=1) < 1e6)
    return pole


def _search(formula: Formula) -> tuple[Floats, bool]:
    points = np.array(list(product(*(_LATTICE if axis in formula.axes else [0.0] for axis in (0, 1)))))
    points = points[_heights(formula, points) < np.inf]
    if not len(points):
        return points, False
    reach = np.full(len(points), 0.25)
    for done in range(_ROUNDS):
        if done == _ROUNDS * 2 // 3:
            earlier = _heights(formula, points)
        points, reach = _improve(formula, points, reach)
    loss, distance = _heights(formula, points), np.hypot(*points.T)

    still_falling = (distance > 1e6) & (loss < earlier - 1)
    # Ripples, as in x·sin(x), trap the search. So look far beyond them too.
    far_out = _heights(formula, np.geomspace(1e3, 1e5, 200)[:, None, None] * _compass(formula, 16)).min()
    deepest = points[[loss.argmin()]]
    if (
        still_falling.any()
        or loss.min() < -1e150
        or far_out < loss.min() - 1
        or _at_a_pole(formula, deepest)[0]
    ):
        return points[:0], True

    tolerance = 1e-10 * max(abs(loss.min()), 1e-3)
    enclosed = np.any(
        [(_rises(formula, points, r) > tolerance).all(axis=0) for r in (0.01, 0.1, 0.5)], axis=0
    )
    found = (loss <= min(loss.min(), far_out) + tolerance) & enclosed & (reach < 1e-4) & (distance < 1e9)
    return _distinct(formula, points[found][distance[found].argsort()]), False


def _distinct(formula: Formula, points: Floats) -> Floats:
    """Each minimum once, and in round numbers where those are as low."""
    kept: list[Point] = []
    for point in points:
        if all(np.hypot(*(point - other)) > 0.01 for other in kept):
            x, y = min(point.round(6), point, key=lambda at: float(_heights(formula, at)))
            kept.append((x, y))
    return np.array(kept[:_MOST_MINIMA]).reshape(-1, 2)
