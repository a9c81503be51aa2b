"""A formula as a tree, and its value. Only the operations listed here can be in one."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from looplab.engine import Activation, LSTMActivation

CONSTANTS = {"pi": np.pi, "e": np.e}
OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "negative": operator.neg,
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "relu": lambda u: np.maximum(u, 0.0),
    "sigmoid": Activation(LSTMActivation.SIGMOID),
    "min": np.minimum,
    "max": np.maximum,
    "sign": np.sign,  # only in gradients
}


class Node(NamedTuple):
    """An operation on its `parts`, or a leaf: "x", "y", one of `CONSTANTS`, or a "number" with a `value`."""

    kind: str
    parts: tuple["Node", ...] = ()
    value: float = 0.0

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def axes(self) -> tuple[int, ...]:
        """The weights that it mentions: 0 for x and 1 for y."""
        kinds = {node.kind for node in self.walk()}
        return tuple(axis for axis, name in enumerate("xy") if name in kinds)


def number(value: float) -> Node:
    return Node("number", value=value)


@np.errstate(all="ignore")
def constant_value(node: Node) -> float:
    """The value of a tree that mentions no weight. All arithmetic is in floats, so none takes long."""
    if not node.parts:
        return float(CONSTANTS.get(node.kind, node.value))
    return float(OPERATIONS[node.kind](*(np.float64(constant_value(part)) for part in node.parts)))


def degree(node: Node) -> float:
    """The degree of a polynomial, as it is written. Any other formula has an infinite one."""
    if not node.parts:
        return float(node.kind in ("x", "y"))
    degrees = [degree(part) for part in node.parts]
    if node.kind in ("+", "-", "negative") or not any(degrees):
        return max(degrees)
    if node.kind == "*" or (node.kind == "/" and degrees[1] == 0):
        return sum(degrees)
    if node.kind == "^" and not node.parts[1].axes:
        power = constant_value(node.parts[1])
        if power > 0 and power.is_integer():
            return degrees[0] * power
    return np.inf
