"""A typed loss as a surface: a start, and a search for its lowest points.

On a quadratic the answer is exact. Elsewhere it is a search from many starts, which can miss a narrow dip. It
reports a minimum only where the lowest loss is reached, so max(x, 0) has one, and exp(x) has none.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from cachetools.func import lru_cache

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
_FEW_MINIMA = 4  # more than these are taken for a sample of many, as along a circle or on sin(x)
_FAR = 200.0  # beyond the lattice


class _Lowest(NamedTuple):
    minima: Floats  # [K, 2]
    unbounded: bool = False
    many: bool = False


@lru_cache(maxsize=128)  # a class that opens one link waits for one search
@np.errstate(all="ignore")
def typed_surface(text: str) -> Surface:
    """It starts at (1, 1), unless the loss is flat there, is at its lowest or has no value."""
    formula = formula_of(text)
    minima, unbounded, many = _solve(formula) if formula.quadratic else _search(formula)
    lowest = _heights(formula, minima).min() if len(minima) else -np.inf
    usable = (
        at
        for at in _STARTS
        if lowest < formula.loss(*at) < np.inf and 0 < np.hypot(*formula.slope(*at)) < np.inf
    )
    return Surface(
        formula.loss,
        formula.slope,
        next(usable, _STARTS[0]),
        tuple((x + 0.0, y + 0.0) for x, y in minima.tolist()),
        quadratic=formula.quadratic,
        unbounded=unbounded,
        many_minima=many,
    )


def _solve(formula: Formula) -> _Lowest:
    """Where a quadratic's gradient is 0. If that is a whole line, its point nearest to the origin."""
    curvature, tilt = hessian(formula.slope, np.zeros(2), 1.0), np.array(formula.slope(0, 0))
    if not np.isfinite([*curvature, tilt]).all():
        return _Lowest(np.empty((0, 2)))
    # Each weight is measured in its own unit, so that x² + 1e20·y² is not taken for a flat valley.
    unit = np.sqrt(np.abs(curvature.diagonal()))
    unit[unit == 0] = 1
    curvature, tilt = curvature / unit / unit[:, None], tilt / unit
    lowest = np.linalg.lstsq(curvature, -tilt, rcond=1e-13)[0]
    level = (np.abs(curvature @ lowest + tilt) <= 1e-9 * (np.abs(curvature) @ np.abs(lowest))).all()
    least = np.linalg.eigvalsh(curvature[np.ix_(formula.axes, formula.axes)])[0]
    if not level or least < -1e-13:
        return _Lowest(np.empty((0, 2)), unbounded=True)
    return _Lowest((lowest / unit)[None], many=bool(least < 1e-13))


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


def _search(formula: Formula) -> _Lowest:
    points = np.array(list(product(*(_LATTICE if axis in formula.axes else [0.0] for axis in (0, 1)))))
    points = points[_heights(formula, points) < np.inf]
    if not len(points):
        return _Lowest(points)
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
        return _Lowest(points[:0], unbounded=True)

    tolerance = 1e-10 * max(abs(loss.min()), 1e-3)
    enclosed = np.any(
        [(_rises(formula, points, r) > tolerance).all(axis=0) for r in (0.01, 0.1, 0.5)], axis=0
    )
    level = min(loss.min(), far_out) + tolerance
    low = (loss <= level) & (reach < 1e-4) & (distance < 1e9)
    minima = _distinct(formula, points[low & enclosed][distance[low & enclosed].argsort()])
    if len(minima) or not low.any() or distance[low].min() > _FAR:
        return _Lowest(minima, many=len(minima) > _FEW_MINIMA or bool((low & ~enclosed).any()))
    return _flat_bottom(formula, points[low][distance[low].argmin()], level, tolerance)


def _edges(formula: Formula, point: Floats, moves: Floats, level: float) -> Floats:
    """The share [K] of each move [K, 2] from a point at which the loss passes `level`; 1 if it never does."""
    below, above = np.zeros(len(moves)), np.ones(len(moves))
    for _ in range(50):
        middle = (below + above) / 2
        is_low = _heights(formula, point + middle[:, None] * moves) <= level
        below, above = np.where(is_low, middle, below), np.where(is_low, above, middle)
    return above


def _flat_bottom(formula: Formula, point: Floats, level: float, tolerance: float) -> _Lowest:
    """A minimum, if the point is on a level floor, as in max(x, 0) or |x + y|.

    Far enough out, exp(x) is as level as floats can tell. But a true floor has walls that rise at once.
    """
    ways = np.concatenate([_compass(formula, 16), *_valley(formula, point[None])])
    ways = ways[np.isfinite(ways).all(axis=1)]
    away = _FAR * _edges(formula, point, _FAR * ways, level)
    rises = _heights(formula, point + (away[:, None] + 0.01) * ways) > level + 10 * tolerance
    walls = away < _FAR
    if not walls.any() or not (rises | (away < 0.05))[walls].all():
        return _Lowest(np.empty((0, 2)))
    # The floor is marked at its edge towards 0, if that is as low.
    edge = (point * (1 - _edges(formula, point, -point[None], level))).round(4)
    return _Lowest(
        _distinct(formula, min(edge, point, key=lambda at: float(_heights(formula, at)))[None]), many=True
    )


def _distinct(formula: Formula, points: Floats) -> Floats:
    """Each minimum once, and in round numbers where those are as low."""
    kept: list[Point] = []
    for point in points:
        if all(np.hypot(*(point - other)) > 0.01 for other in kept):
            x, y = min(point.round(6), point, key=lambda at: float(_heights(formula, at)))
            kept.append((x, y))
    return np.array(kept[:_MOST_MINIMA]).reshape(-1, 2)
