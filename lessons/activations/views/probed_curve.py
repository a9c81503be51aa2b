"""A function's values along the x axis, and at the probe, which is the page's "Input x"."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from looplab.engine.activations.functions import Function
from looplab.engine.checks import Bools, Floats
from looplab.lessons.activations.controls import EDGE
from looplab.lessons.activations.model.saturation import flatness
from looplab.lessons.activations.views.catalogue import FACTS, name_of

GRID = np.arange(-20 * EDGE, 20 * EDGE + 1) / 20
FEW = 4  # curves that leave room for a number each, in the sentence and on the charts


@dataclass(frozen=True, eq=False)
class Curve:
    """Each array has a value for each x of `GRID`."""

    y: Floats
    slope: Floats
    saturated: Bools
    dead: Bools


@lru_cache(maxsize=64)
def curve_of(f: Function) -> Curve:
    slope = f.derivative(GRID)
    return Curve(f(GRID).astype(np.float32), slope.astype(np.float32), *flatness(f, slope))


@dataclass(frozen=True, eq=False)
class Probed:
    """One function at one x."""

    f: Function
    kind: str
    name: str
    colour: str
    x: float
    y: float
    slope: float
    state: str  # "dead", "saturated" or nothing


def probed(f: Function, x: float) -> Probed:
    at, kind = np.array([x], float), f.kind.name
    y = f.value(at)
    slope = f.slope(at, y)
    saturated, dead = flatness(f, slope)
    state = "dead" if dead[0] else "saturated" if saturated[0] else ""
    return Probed(f, kind, name_of(f), FACTS[kind].colour, x, y.item(), slope.item(), state)
