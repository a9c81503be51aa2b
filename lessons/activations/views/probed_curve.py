"""A function's values at every place where the probe, the page's "Input x", can stand."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from looplab.engine import Activation
from looplab.engine.checks import Bools, Floats
from looplab.lessons.activations.controls import EDGE
from looplab.lessons.activations.model.saturation import flatness
from looplab.lessons.activations.views.catalogue import name_of

GRID = np.arange(-20 * EDGE, 20 * EDGE + 1) / 20
FEW = 4  # curves that leave room for a sentence and a halo each


@dataclass(frozen=True, eq=False)
class Curve:
    f: Activation
    kind: str
    name: str
    x: Floats
    y: Floats
    slope: Floats
    saturated: Bools
    dead: Bools


def places(probe: float, grid: Floats) -> Floats:
    """The grid, with the probe's own place if that lies between two of the grid's."""
    k = int(grid.searchsorted(probe))
    return grid if grid[k] == probe else np.concatenate([grid[:k], [probe], grid[k:]])


def curve_of(f: Activation, x: Floats = GRID) -> Curve:
    return _on_grid(f) if x is GRID else _along(f, x)


def _along(f: Activation, x: Floats) -> Curve:
    y = f.value(x)
    slope = f.slope(x, y)
    return Curve(
        f, f.kind.name, name_of(f), x, y.astype(np.float32), slope.astype(np.float32), *flatness(f, slope)
    )


@lru_cache(maxsize=64)
def _on_grid(f: Activation) -> Curve:
    return _along(f, GRID)
