"""Where an optimizer's gradients come from: a loss surface, or a script that ignores the weights.

Both are plain, hashable descriptions. `slopes()` gives a function of the two weights, which may be arrays,
and of the step's index, which counts from 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model import regression, surfaces
from looplab.lessons.adam.model.surfaces import Point, Slope, Surface
from looplab.lessons.adam.model.typed.formula import Formula, formula_of
from looplab.lessons.adam.model.typed.search import typed_surface

Slopes = Callable[[Any, Any, int], Slope]

FIXED_SURFACES = {
    "rosenbrock": surfaces.rosenbrock,
    "saddle": surfaces.saddle,
    "plateau": surfaces.plateau,
    "minima": surfaces.minima,
    "cliff": surfaces.cliff,
}
MOST_STEPS = 300
ARRIVED = 1e-4  # a run has arrived once at most this share of its loss above the minimum is left


@dataclass(frozen=True)
class Landscape:
    """A surface, a start on it, and seeded noise of spread `noise` on every gradient.

    A typed loss has the name "typed", and its text in `formula`. It may be negative, or NaN outside its
    domain. `surface.minima` may be empty, and `surface.unbounded` says if it falls without end. Draw it in
    `framing.frame`, as its `surface.box` means nothing.
    """

    name: str = "ravine"
    steepness: float = 60.0
    angle: float = 0.0
    start_x: float | None = None
    start_y: float | None = None
    noise: float = 0.0
    seed: int = 0
    steps: int = 120
    precision: str = "float64"
    formula: str = ""
    batch_size: int = 8  # this and `scatter` are for the regression alone
    scatter: float = 0.05

    wall = None  # the weights may go anywhere

    @property
    def typed(self) -> Formula | None:
        return formula_of(self.formula) if self.formula else None

    @property
    def axes(self) -> tuple[int, ...]:
        """The weights that the loss depends on. A formula in one variable has only (0,) or (1,)."""
        return self.typed.axes if self.typed else (0, 1)

    @cached_property
    def surface(self) -> Surface:
        if self.formula:
            return typed_surface(self.formula)
        if self.name == "ravine":
            return surfaces.ravine(self.steepness, self.angle)
        if self.name == "regression":
            batches = regression.batches(self.batch_size, self.steps, self.seed)
            return surfaces.regression(regression.rows(self.scatter), batches)
        return FIXED_SURFACES[self.name]()

    @property
    def start(self) -> Point:
        x, y = self.surface.start
        return (x if self.start_x is None else self.start_x, y if self.start_y is None else self.start_y)

    @property
    def first_loss(self) -> float:
        return float(self.surface.loss(*self.start))

    @cached_property
    def goal(self) -> float:
        """The loss at or below which a run has arrived. With no known minimum it is −∞, so that none does."""
        lowest = self.surface.lowest
        if lowest == -np.inf or not lowest - 1e-9 * (1 + abs(lowest)) <= self.first_loss < np.inf:
            return -np.inf
        return lowest + ARRIVED * max(self.first_loss - lowest, 1e-9)

    def loss(self, weights: Floats) -> Floats:
        """[..., 2] → [...], in float64."""
        with np.errstate(all="ignore"):
            loss: Floats = self.surface.loss(*weights.T.astype(np.float64, copy=False)).T
        return loss

    def slopes(self) -> Slopes:
        whole = self.surface.slope
        exact: Slopes = self.surface.batch_slope or (lambda x, y, step: whole(x, y))
        if self.typed:
            exact = self.typed.slope_in_run
        if not self.noise:
            return exact
        # Every run meets the same noise, so that runs differ only in their settings.
        errors = np.random.default_rng(self.seed).normal(0, self.noise, (self.steps, 2))
        noise = (errors * [axis in self.axes for axis in (0, 1)]).tolist()

        def noisy(x: Any, y: Any, step: int) -> Slope:
            along_x, along_y = exact(x, y, step)
            return along_x + noise[step][0], along_y + noise[step][1]

        return noisy


SCRIPT_STEPS = {"turn": 1200, "spike": 8000, "rare": 1000, "cycle": 3000}
EVENT = 1000  # the index of the step at which "turn" turns and "spike" spikes
SPIKE = 1000
RARE_EVERY = 100


@dataclass(frozen=True)
class Script:
    """Gradients for two weights, written in advance so that one effect shows alone.

    steady: `sizes`, for `steady_steps` steps. turn: 1 plus noise of spread 1; and +1 that turns to −1.
    rare: 1; and 1 on every 100th step only. In the other two both weights are alike.
    spike: 1, with a single 1,000. cycle: 3, −1, −1 over and over, with the weights held within ±1.
    listed: the gradients in `listed`, for both weights.
    """

    name: str = "steady"
    sizes: Point = (1.0, 40.0)
    steady_steps: int = 1
    origin: float = 0.0
    seed: int = 0
    precision: str = "float64"
    listed: tuple[float, ...] = ()

    @property
    def steps(self) -> int:
        return len(self.listed) or SCRIPT_STEPS.get(self.name, self.steady_steps)

    @property
    def start(self) -> Point:
        return (self.origin, self.origin)

    @property
    def wall(self) -> float | None:
        return 1.0 if self.name == "cycle" else None

    def slopes(self) -> Slopes:
        index, grads = np.arange(self.steps), np.ones((self.steps, 2))
        if self.name == "steady":
            grads *= self.sizes
        elif self.name == "listed":
            grads *= np.array(self.listed)[:, None]
        elif self.name == "turn":
            grads[:, 0] += np.random.default_rng(self.seed).normal(size=self.steps)
            grads[EVENT:, 1] = -1
        elif self.name == "spike":
            grads[EVENT] = SPIKE
        elif self.name == "rare":
            grads[:, 1] = (index + 1) % RARE_EVERY == 0
        else:
            grads *= np.where(index % 3, -1, 3)[:, None]
        along_x, along_y = grads.T.tolist()
        return lambda x, y, step: (along_x[step], along_y[step])


Problem = Landscape | Script
