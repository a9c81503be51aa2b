"""A typed loss, ready to run and to show: `formula_of(text)`, or `land.typed` for a landscape."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from looplab.lessons.adam.model.surfaces import Slope
from looplab.lessons.adam.model.typed.derivative import gradient
from looplab.lessons.adam.model.typed.parser import parse
from looplab.lessons.adam.model.typed.program import Program
from looplab.lessons.adam.model.typed.tree import degree
from looplab.lessons.adam.model.typed.writing import mathml

EXAMPLE = "x^2 + 10y^2"  # what "Your formula" shows until something is typed


class Formula:
    """`loss` and `slope` take numbers or arrays. Outside the formula's domain the loss is NaN."""

    def __init__(self, text: str) -> None:
        self.tree, self.names = parse(text)  # the weights' names as they were typed, such as ("w", "b")
        self.gradient = gradient(self.tree)
        self.axes = self.tree.axes  # (0, 1); or (0,) or (1,) for a formula in one variable
        self.quadratic = degree(self.tree) <= 2
        self._loss, self._slope = Program(self.tree), Program(*self.gradient)
        self.cost = self._loss.cost + self._slope.cost  # of one step, in additions
        self._has_constant_slope = not all(slope.axes for slope in self.gradient)

    @np.errstate(all="ignore")
    def loss(self, x: Any, y: Any) -> Any:
        x, y = np.float64(x), np.float64(y)
        return self._loss(x, y)[0] + (0 * x + 0 * y)  # the zeros give it the shape of both weights

    @np.errstate(all="ignore")
    def slope(self, x: Any, y: Any) -> Slope:
        x, y = np.float64(x), np.float64(y)
        (along_x, along_y), zeros = self._slope(x, y), 0 * x + 0 * y
        return along_x + zeros, along_y + zeros

    def slope_in_run(self, x: Any, y: Any, step: int) -> Slope:
        """`slope` without its overhead, for a run: x and y are float64 of one shape, and warnings are off."""
        along_x, along_y = self._slope(x, y)
        return (along_x + 0.0 * x, along_y + 0.0 * y) if self._has_constant_slope else (along_x, along_y)

    def undefined(self, x: float, y: float, *, slope: bool = False) -> bool:
        """Whether the loss, or its slope, has no value here. A value that is only too large is defined."""
        try:
            with np.errstate(all="ignore", over="raise"):
                program = self._slope if slope else self._loss
                return not np.isfinite(program(np.float64(x), np.float64(y))).all()
        except FloatingPointError:
            return False

    @cached_property
    def mathml(self) -> str:
        """The loss as it was read, as a <math> element."""
        return f"<math>{mathml(self.tree, self.names)}</math>"

    @cached_property
    def gradient_mathml(self) -> dict[str, str]:
        """The exact slope along each weight that the formula uses, by name, as <math> elements."""
        return {self.names[at]: f"<math>{mathml(self.gradient[at], self.names)}</math>" for at in self.axes}


@lru_cache(maxsize=128)  # at most 300 kB each
def formula_of(text: str) -> Formula:
    """Raises `InputError`, with a message for the person who typed it."""
    return Formula(text)
