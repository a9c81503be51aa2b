"""Learning-rate schedules (DJL's trackers).

Each function returns a callable of the update number t, an integer or an array of them. Rates may be
arrays too, and broadcast against t.

>>> float(cosine(0.1, 0.0, max_updates=100)(50))
0.05
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, Ints, bounded, number, one_of, refuse, whole

__all__ = ["cosine", "cyclical", "factor", "fixed", "linear", "multi_factor", "polynomial", "warm_up"]

Schedule = Callable[[ArrayLike], Floats]

CYCLICAL_MODES = ("triangular", "triangular2", "exp_range")
WARM_UP_MODES = ("linear", "constant")


def fixed(base: ArrayLike) -> Schedule:
    """Always `base`."""
    start = _rate("base", base)
    return _schedule(lambda t: start + 0 * t)


def factor(base: ArrayLike, factor: float, max_updates: int | None = None) -> Schedule:
    """base · factorᵗ, level from `max_updates` on."""
    start, ratio = _rate("base", base), number("factor", factor, above=0)
    return _schedule(lambda t: start * ratio**t, max_updates)


def multi_factor(base: ArrayLike, factor: float, steps: Iterable[int]) -> Schedule:
    """`base`, multiplied by `factor` just after each of `steps`."""
    start, ratio = _rate("base", base), number("factor", factor, above=0)
    if not isinstance(steps, Iterable):
        refuse("steps", steps, "a list of whole numbers")
    drops = [whole("each of steps", step) for step in steps]
    if drops != sorted(set(drops)):
        refuse("steps", drops, "in increasing order")
    return _schedule(lambda t: start * ratio ** np.searchsorted(drops, t))


def linear(base: ArrayLike, slope: ArrayLike, max_updates: int | None = None) -> Schedule:
    """base + slope · t, level from `max_updates` on. Nothing else stops it at 0."""
    start, rise = _rate("base", base), bounded("slope", slope).copy()
    return _schedule(lambda t: start + rise * t, max_updates)


def cosine(base: ArrayLike, final: ArrayLike, max_updates: int) -> Schedule:
    """Half a cosine wave from `base` to `final`, which it reaches at `max_updates` and keeps."""
    start, end, last = _rate("base", base), _rate("final", final), whole("max_updates", max_updates, 1)
    return _schedule(lambda t: end + (start - end) * (1 + np.cos(np.pi * t / last)) / 2, last)


def polynomial(base: ArrayLike, final: ArrayLike, max_updates: int, power: float = 1.0) -> Schedule:
    """From `base` to `final` as (1 − t / max_updates) ^ power."""
    start, end, last = _rate("base", base), _rate("final", final), whole("max_updates", max_updates, 1)
    power = number("power", power, least=0)
    return _schedule(lambda t: end + (start - end) * (1 - t / last) ** power, last)


def cyclical(
    base: ArrayLike,
    peak: ArrayLike,
    steps_up: int,
    steps_down: int | None = None,
    mode: str = "triangular",
    gamma: float = 1.0,
) -> Schedule:
    """A triangle wave from `base` up to `peak` and back.

    "triangular2" halves its height with every cycle, and "exp_range" scales it by gammaᵗ.
    """
    low, high = _rate("base", base), _rate("peak", peak)
    if np.any(high < low):
        refuse("peak", peak, "at least base")
    up = whole("steps_up", steps_up, 1)
    down = up if steps_down is None else whole("steps_down", steps_down, 1)
    mode = one_of("mode", mode, CYCLICAL_MODES)
    gamma = number("gamma", gamma, least=0, most=1)

    def rule(t: Ints) -> Any:
        cycle, into = np.divmod(t, up + down)
        wave = np.minimum(into / up, (up + down - into) / down)
        height = 0.5**cycle if mode == "triangular2" else gamma**t if mode == "exp_range" else 1
        return low + (high - low) * wave * height

    return _schedule(rule)


def warm_up(
    main: Callable[[Any], ArrayLike], steps: int, begin: ArrayLike = 0.0, mode: str = "linear"
) -> Schedule:
    """For `steps` updates a line from `begin` to main(0), or just `begin` if "constant"; then `main`."""
    if not callable(main):
        refuse("main", main, "a schedule, such as fixed(0.001)")
    steps, start = whole("steps", steps), _rate("begin", begin)
    end = bounded("main(0)", main(0)) if one_of("mode", mode, WARM_UP_MODES) == "linear" else start

    def rule(t: Ints) -> Any:
        ramp = start + (end - start) * t / max(steps, 1)
        return np.where(t < steps, ramp, main(np.maximum(t - steps, 0)))[()]

    return _schedule(rule)


def update_numbers(name: str, value: object) -> Ints:
    """A count of updates, or an array of them."""
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unequal length
        array = np.asarray(None)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0):
        refuse(name, value, "a whole number of at least 0, or an array of them")
    return array.astype(np.int64, copy=False)


def _rate(name: str, value: object) -> Floats:
    return bounded(name, value, least=0).copy()


def _schedule(rule: Callable[[Ints], Any], max_updates: int | None = None) -> Schedule:
    """`rule`, with t checked and held at `max_updates`."""
    last = None if max_updates is None else whole("max_updates", max_updates)

    def schedule(t: ArrayLike) -> Floats:
        counted = update_numbers("t", t)
        with np.errstate(over="ignore"):  # a factor above 1 grows without limit
            rate: Floats = rule(counted if last is None else np.minimum(counted, last))
        return rate

    return schedule
