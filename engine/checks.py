"""Argument checks. Every message names the argument, its value and what is allowed."""

import math
import reprlib
from collections.abc import Collection
from enum import Enum
from numbers import Integral
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Member = TypeVar("Member", bound=Enum)
_INTEGER = (int, np.integer)
_REAL = (*_INTEGER, float, np.floating)


class InputError(ValueError):
    """An argument or a file that the engine cannot use."""


def refuse(name: str, value: object, allowed: str) -> NoReturn:
    """Raise the error for one bad argument. A long value is shortened."""
    shown = value.tolist() if isinstance(value, np.ndarray | np.generic) and value.size <= 1000 else value
    raise InputError(f"{name} must be {allowed}; got {reprlib.repr(shown)}.")


def whole(name: str, value: object, least: int = 0, most: int | None = None) -> int:
    """An integer from `least` to `most`."""
    if isinstance(value, _INTEGER) and not isinstance(value, bool):
        count = int(value)
        if count >= least and (most is None or count <= most):
            return count
    limits = f"of at least {least}" if most is None else f"from {least} to {most}"
    refuse(name, value, f"a whole number {limits}")


def whole_numbers(name: str, value: object) -> Ints:
    """A list of lengths or indices, as int64 [n]."""
    allowed = "a flat, non-empty list of whole numbers, none negative"
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unequal length
        refuse(name, value, allowed)
    if array.ndim != 1 or array.size == 0 or array.dtype.kind not in "iu":
        refuse(name, value, allowed)
    numbers = array.astype(np.int64, copy=False)
    if numbers.min() < 0:
        refuse(name, array[numbers.argmin()], allowed)
    return numbers


def floats(name: str, value: object) -> Floats:
    """An array of real numbers, NaN and infinity included. Floats keep their type; integers widen."""
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unequal length
        refuse(name, value, "a number or a rectangular array of numbers")
    if array.dtype.kind not in "fiu":
        refuse(name, value, "a number or a rectangular array of numbers")
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def shaped(
    name: str, value: object, axes: str, shape: tuple[int, ...], dtype: DTypeLike | None = None
) -> Floats:
    """An array of exactly this shape, whose axes are named as in "[B, H]". `dtype` converts it."""
    array = floats(name, value)
    if array.shape != shape:
        raise InputError(f"{name} must have shape {axes} = {list(shape)}; got shape {list(array.shape)}.")
    return np.asarray(array, dtype)


def bounded(
    name: str,
    value: object,
    *,
    least: float = -math.inf,
    most: float = math.inf,
    above: float = -math.inf,
    below: float = math.inf,
) -> Floats:
    """An array whose every element is finite and within the limits."""
    array = floats(name, value)
    x: Any = array if array.ndim else float(array)  # a plain number compares ten times faster
    good = (x >= least) & (x <= most) & (x > above) & (x < below)
    if good is not True and not np.all(good):
        limits = {"at least": least, "above": above, "at most": most, "below": below}
        words = [f"{word} {limit:g}" for word, limit in limits.items() if math.isfinite(limit)]
        refuse(name, array[np.logical_not(good)][0], " and ".join(["finite", *words]))
    return array


def number(name: str, value: object, **limits: float) -> float:
    """One finite number, within the limits that `bounded` takes."""
    if not isinstance(value, _REAL) or isinstance(value, bool):
        refuse(name, value, "a single number")
    return float(bounded(name, value, **limits))


def flag(name: str, value: object) -> bool:
    """True or False, and nothing that merely behaves like them: the string "false" is truthy."""
    if not isinstance(value, bool | np.bool_):
        refuse(name, value, "True or False")
    return bool(value)


def one_of(name: str, value: object, options: Collection[str]) -> str:
    """One of a few strings."""
    if not isinstance(value, str) or value not in options:
        refuse(name, value, "one of " + ", ".join(map(repr, options)))
    return value


def member(name: str, value: object, enum: type[Member]) -> Member:
    """A member of `enum`, given as itself, as its value or by name."""
    if isinstance(value, enum):
        return value
    if isinstance(value, Integral | str) and not isinstance(value, bool | Enum):
        for spelling, candidate in enum.__members__.items():
            if value in (spelling, candidate.value):
                return candidate
    refuse(name, value, f"a {enum.__name__}: " + ", ".join(candidate.name for candidate in enum))
