"""Chooses how many digits to print, so that a printed calculation checks on a calculator."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats

MOST_DIGITS = 12
EXACT = f".{MOST_DIGITS}g"  # the form of a slot that prints a rounded number just as it is


def rounded(values: ArrayLike, digits: ArrayLike) -> Floats:
    """To so many significant digits."""
    values = np.asarray(values, float)
    with np.errstate(all="ignore"):
        power = np.subtract(digits, 1) - np.floor(np.log10(np.abs(values)))
        scale = 10.0 ** np.abs(power)  # a whole number, so that scaling adds no error of its own
        result = np.where(power < 0, np.round(values / scale) * scale, np.round(values * scale) / scale)
    return np.where(np.isfinite(result), result, values)


def checkable(compute: Callable[..., ArrayLike], *operands: ArrayLike, digits: int = 3) -> list[Any]:
    """The operands and, last, the result of `compute`, all rounded for printing with the form `EXACT`.

    The result has `digits` digits. The operands have as few as still give that result, which is more where
    two of them nearly cancel. Arrays are taken element by element, and come back as lists.
    """
    exact = np.broadcast_arrays(*(np.asarray(each, float) for each in operands))
    with np.errstate(all="ignore"):
        result = rounded(compute(*exact), digits)
        needed, unsettled = np.full(result.shape, digits), np.isfinite(result)
        for count in range(digits, MOST_DIGITS):
            unsettled &= rounded(compute(*(rounded(each, count) for each in exact)), digits) != result
            if not unsettled.any():
                break
            needed += unsettled
    return [*(rounded(each, needed).tolist() for each in exact), result.tolist()]
