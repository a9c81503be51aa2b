"""A formula as a tree, and its value. Only the operations listed here can be in one."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from looplab.engine import Activation, LSTMActivation

Function = Callable[[Any, Any], Any]  # of the two weights, which are float64 numbers or arrays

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
    "tanh": np.tanh,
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


def as_function(node: Node) -> Function:
    """The tree as nested Python functions. All its arithmetic is in floats, so none of it can take long."""
    if node.kind in ("x", "y"):
        return (lambda x, y: x) if node.kind == "x" else (lambda x, y: y)
    if not node.parts:
        value = np.float64(CONSTANTS.get(node.kind, node.value))
        return lambda x, y: value
    operation = OPERATIONS[node.kind]
    if len(node.parts) == 1:
        only = as_function(node.parts[0])
        return lambda x, y: operation(only(x, y))
    return _of_two(operation, *node.parts)


def _of_two(operation: Callable[..., Any], left: Node, right: Node) -> Function:
    """A run calls this at every step, so a constant part is worked out once, and a weight needs no call."""
    first, second = as_function(left), as_function(right)
    if right.axes and not left.axes:
        a = np.float64(constant_value(left))
        direct: dict[str, Function] = {"x": lambda x, y: operation(a, x), "y": lambda x, y: operation(a, y)}
        return direct.get(right.kind, lambda x, y: operation(a, second(x, y)))
    if left.axes and not right.axes:
        b = np.float64(constant_value(right))
        if operation is operator.pow and b == 2:  # a product is much quicker than a power
            return _of_square(left.kind, first)
        direct = {"x": lambda x, y: operation(x, b), "y": lambda x, y: operation(y, b)}
        return direct.get(left.kind, lambda x, y: operation(first(x, y), b))
    direct = {"x": lambda x, y: operation(x, second(x, y)), "y": lambda x, y: operation(y, second(x, y))}
    return direct.get(left.kind, lambda x, y: operation(first(x, y), second(x, y)))


def _of_square(kind: str, base: Function) -> Function:
    direct: dict[str, Function] = {"x": lambda x, y: x * x, "y": lambda x, y: y * y}
    return direct.get(kind, lambda x, y: (value := base(x, y)) * value)


@np.errstate(all="ignore")
def constant_value(node: Node) -> float:
    """The value of a tree that mentions no weight."""
    return float(as_function(node)(None, None))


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
