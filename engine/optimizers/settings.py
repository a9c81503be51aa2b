"""An optimizer's settings, which are checked whenever they are assigned."""

from collections.abc import Callable
from typing import Any

import numpy as np

from looplab.engine.checks import Floats, bounded, refuse


class _Setting:
    # With no __get__, Python reads the value straight from the object, so only assigning costs time.
    def __init__(self, check: Callable[[str, Any], object]) -> None:
        self.check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, instance: object, value: object) -> None:
        vars(instance)[self.name] = self.check(self.name, value)


def setting(check: Callable[..., object], **limits: object) -> Any:
    """An attribute that keeps `check(name, value, **limits)`. A refused value leaves the old one in place."""
    return _Setting(lambda name, value: check(name, value, **limits))


def numeric(name: str, value: object, **limits: float) -> Any:
    """A float, which is quick to compute with, or a float64 array of its own."""
    array = bounded(name, value, **limits)
    if array.size == 0:
        refuse(name, value, "a number or an array with at least one")
    return array.astype(np.float64) if array.ndim else float(array)


def differs(value: Any, neutral: float) -> bool:
    """Whether a numeric setting is anywhere not the value at which it does nothing."""
    if isinstance(value, float):
        return value != neutral
    return bool(value.item(-1) != neutral or (value != neutral).any())  # one element usually settles it


def fit(name: str, value: object, weights: Floats) -> None:
    """Refuse an array of settings that would not broadcast to the weights' shape."""
    if isinstance(value, np.ndarray):
        pairs = zip(value.shape[::-1], weights.shape[::-1], strict=False)
        if value.ndim > weights.ndim or any(ours not in (1, theirs) for ours, theirs in pairs):
            refuse(f"{name}'s shape", value.shape, f"one that broadcasts to the weights' {weights.shape}")
