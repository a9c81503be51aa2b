"""Loss surfaces over two weights, x and y, with analytic gradients. x and y may be arrays."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.adam.model.regression import Rows, gradient

Point = tuple[float, float]
Slope = tuple[Any, Any]

_SIDES = np.array([[1.0, -1, 0, 0], [0, 0, 1, -1]])


@dataclass(frozen=True)
class Surface:
    loss: Callable[[Any, Any], Any]
    slope: Callable[[Any, Any], Slope]
    start: Point  # a start from which the surface shows its point
    minima: tuple[Point, ...] = ((0.0, 0.0),)  # where the loss is lowest; a typed loss may have none
    box: tuple[Point, Point] = ((-4.0, 4.0), (-3.0, 3.0))  # the ranges of x and y worth drawing
    batch_slope: Callable[[Any, Any, int], Slope] | None = None  # the slope on one step's minibatch
    quadratic: bool = False  # its curvature is the same everywhere
    unbounded: bool = False  # the loss falls without end
    many_minima: bool = False  # other points may be as low as `minima`, such as a whole line of them

    @property
    def lowest(self) -> float:
        """The loss at a minimum, which may be negative; −∞ if none is known."""
        return float(self.loss(*self.minima[0])) if self.minima else -math.inf


def hessian(slope: Callable[[Any, Any], Slope], points: Floats, distance: float | Floats = 1e-6) -> Floats:
    """The second derivatives [..., 2, 2] at points [..., 2], from the exact slope on either side.

    For a quadratic, whose slope is a straight line, any distance gives the exact answer.
    An array of distances broadcasts against [...].
    """
    x, y = points[..., 0], points[..., 1]
    dx, dy = distance * np.maximum(np.abs(x), 1), distance * np.maximum(np.abs(y), 1)
    # One call gives the slopes to the right, to the left, above and below.
    along_x, along_y = slope(x + np.multiply.outer(_SIDES[0], dx), y + np.multiply.outer(_SIDES[1], dy))
    found = np.empty((*dx.shape, 2, 2))
    found[..., 0, 0] = (along_x[0] - along_x[1]) / (2 * dx)
    found[..., 0, 1] = found[..., 1, 0] = (along_y[0] - along_y[1]) / (2 * dx)
    found[..., 1, 1] = (along_y[2] - along_y[3]) / (2 * dy)
    return found


def ravine(steepness: float, angle: float) -> Surface:
    """A bowl `steepness` times more curved across than along, turned by `angle` degrees with its start."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    xx, xy, yy = cos**2 + steepness * sin**2, (1 - steepness) * cos * sin, sin**2 + steepness * cos**2
    along, across = -2.7, 1.2
    x0, y0 = round(cos * along - sin * across, 3), round(sin * along + cos * across, 3)
    return Surface(
        lambda x, y: ((cos * x + sin * y) ** 2 + steepness * (cos * y - sin * x) ** 2) * 0.5,
        lambda x, y: (xx * x + xy * y, xy * x + yy * y),
        start=(x0, y0),
        box=((x0 / 3 - 2.7, x0 / 3 + 2.7), (y0 / 2.5 - 2, y0 / 2.5 + 2)),
        quadratic=True,
    )


def rosenbrock() -> Surface:
    """A narrow valley that bends along y = x²."""
    return Surface(
        lambda x, y: (1 - x) ** 2 + 100 * (y - x * x) ** 2,
        lambda x, y: (2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)),
        start=(-1.2, -0.4),
        minima=((1.0, 1.0),),
        box=((-2.0, 2.0), (-0.8, 2.2)),
    )


def saddle() -> Surface:
    """A ridge along y = 0 between two minima, and a start almost exactly on it."""
    return Surface(
        lambda x, y: x * x / 2 + (y * y - 4) ** 2 / 32,
        lambda x, y: (x, y * (y * y - 4) / 8),
        start=(-3.4, 1e-6),
        minima=((0.0, 2.0), (0.0, -2.0)),
    )


def plateau() -> Surface:
    """One well in ground that is almost flat."""

    def depth(x: Any, y: Any) -> Any:
        return np.exp(-(x * x + 2 * y * y) / 2)

    return Surface(
        lambda x, y: 1 - depth(x, y), lambda x, y: (x * depth(x, y), 2 * y * depth(x, y)), start=(-3.4, 2.2)
    )


def minima() -> Surface:
    """A bowl with ripples, each of which holds a local minimum."""
    return Surface(
        lambda x, y: (x * x + y * y) / 4 + (2 - np.cos(3 * x) - np.cos(3 * y)) / 2,
        lambda x, y: (x / 2 + 1.5 * np.sin(3 * x), y / 2 + 1.5 * np.sin(3 * y)),
        start=(-3.1, 2.7),
    )


def cliff() -> Surface:
    """A gentle bowl with a sheer drop of 20 at x = −2."""
    return Surface(
        lambda x, y: ((x - 2.5) ** 2 + 2 * y * y) / 20 + 10 * (1 - np.tanh(8 * (x + 2))),
        lambda x, y: ((x - 2.5) / 10 - 80 * (1 - np.tanh(8 * (x + 2)) ** 2), y / 5),
        start=(-3.5, 2.2),
        minima=((2.5, 0.0),),
    )


def regression(data: Rows, batches: Ints) -> Surface:
    """Half the mean squared error of a linear model. Step t sees only the rows `batches[t]`."""
    best = np.linalg.lstsq(data.features, data.targets)[0]
    floor = np.mean((data.features @ best - data.targets) ** 2) / 2
    whole, of_batches = data.products.mean(axis=0), data.products[batches].mean(axis=1).tolist()

    def loss(x: Any, y: Any) -> Any:
        dx, dy = x - best[0], y - best[1]
        return floor + (whole[0] * dx * dx + 2 * whole[1] * dx * dy + whole[2] * dy * dy) / 2

    return Surface(
        loss,
        lambda x, y: gradient(x, y, whole),
        start=(-2.5, -2.0),
        minima=((float(best[0]), float(best[1])),),
        batch_slope=lambda x, y, step: gradient(x, y, of_batches[step]),
        quadratic=True,
    )
