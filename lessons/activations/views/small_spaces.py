"""Curves, numbers and lists for small spaces."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.text import format_number


def short(value: float) -> str:
    """A number in about five characters: 0.045, 478, 3e12."""
    if value == 0 or 0.01 <= abs(value) < 1000 or not np.isfinite(value):
        return format_number(value, 2)
    digit, power = f"{value:.0e}".split("e")
    return f"{digit}e{int(power)}".replace("-", "−")


def listed(items: list[str]) -> str:
    """The items as a sentence gives them: a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def polyline(x: Floats, y: Floats, colour: str, width: float, extra: str = "") -> str:
    points = ("%.4g,%.4g " * len(x)) % tuple(np.stack([x, y], axis=1).ravel().tolist())
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}" {extra}/>'
