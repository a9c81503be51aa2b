"""A tree's exact gradient. SymPy applies the sum, product and chain rules, and collects the terms.

SymPy works out a power of numbers exactly, and finds such powers where none was typed: it would turn
((9x)^99)^99 into 9^9801 · x^9801, and exp(1e9 · log(9x)) into something far worse. So it gets each function,
and each power of anything but a plain weight, sealed: as a name with a slope, and nothing to simplify by.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import Any

import sympy

from looplab.engine import InputError
from looplab.lessons.adam.model.typed.tree import Node, number

MOST_PARTS = 400  # in the slope along one weight, which a map of settings works out a million times

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negative": operator.neg,
}
# The slope of each function along each of its arguments. At a kink they are PyTorch's: |u| has slope 0 at 0,
# and a tie in min or max gives half to each side.
_SLOPES: dict[str, Callable[..., list[Any]]] = {
    "^": lambda u, n: [n * _apply("^", u, n - 1), _apply("^", u, n) * _apply("log", u)],
    "exp": lambda u: [_apply("exp", u)],
    "log": lambda u: [1 / u],
    "sqrt": lambda u: [1 / _apply("sqrt", u) / 2],
    "abs": lambda u: [_apply("sign", u)],
    "sin": lambda u: [_apply("cos", u)],
    "cos": lambda u: [-_apply("sin", u)],
    "tanh": lambda u: [1 - _apply("tanh", u) ** 2],
    "sigmoid": lambda u: [_apply("sigmoid", u) * (1 - _apply("sigmoid", u))],
    "min": lambda u, v: [(1 + _apply("sign", v - u)) / 2, (1 - _apply("sign", v - u)) / 2],
    "max": lambda u, v: [(1 - _apply("sign", v - u)) / 2, (1 + _apply("sign", v - u)) / 2],
}


def _slope(call: Any, argument: int = 1) -> Any:
    return _SLOPES[type(call).__name__](*call.args)[argument - 1]


_SEALED = {kind: type(kind, (sympy.Function,), {"fdiff": _slope}) for kind in (*_SLOPES, "sign")}


def _apply(kind: str, *parts: Any) -> Any:
    if kind == "^":
        base, exponent = parts
        if base == sympy.Symbol("e"):
            return _SEALED["exp"](exponent)
        if exponent in (0, 1) or (base.is_Symbol and exponent.is_Rational):
            return base**exponent
    return (_ARITHMETIC.get(kind) or _SEALED[kind])(*parts)


def _to_sympy(node: Node) -> Any:
    if node.kind == "number":
        return sympy.Rational(*Fraction(repr(node.value)).as_integer_ratio())
    return _apply(node.kind, *map(_to_sympy, node.parts)) if node.parts else sympy.Symbol(node.kind)


def _chain(kind: str, parts: list[Node]) -> Node:
    return reduce(lambda left, right: Node(kind, (left, right)), parts) if parts else number(1.0)


def _to_tree(term: Any) -> Node:
    if term.is_Symbol:
        return Node(term.name)
    if term.is_Function:
        return Node(type(term).__name__, tuple(map(_to_tree, term.args)))
    if term.is_Add:
        # A term with a plus sign comes first, so that y − x² is not written −x² + y.
        first, *others = sorted(term.as_ordered_terms(), key=_is_negative)
        tree = _to_tree(first)
        for other in others:
            sign = "-" if _is_negative(other) else "+"
            tree = Node(sign, (tree, _to_tree(-other if sign == "-" else other)))
        return tree
    if term.is_Pow and term.exp > 0:
        return Node("^", (_to_tree(term.base), _to_tree(term.exp)))
    if term.is_Rational or term.is_Mul or term.is_Pow:
        return _fraction(term)
    raise InputError("The formula divides by something that is always 0.")


def _is_negative(term: Any) -> bool:
    return bool(term.as_coeff_Mul()[0].is_extended_negative)


def _fraction(term: Any) -> Node:
    """A product, with its negative powers below the line."""
    factor, rest = term.as_coeff_Mul(rational=True)
    size, above, below = abs(factor), [], []
    if not math.isfinite(float(size)):
        raise InputError("The formula's gradient holds a number that is too large.")
    if size.q < 1000 and 10**10 % size.q:  # a third, say, which has no exact decimal
        size, below = size.p, [number(float(size.q))]
    if size != 1:
        above.append(number(float(size)))
    for part in [] if rest == 1 else rest.as_ordered_factors():
        if part.is_Pow and part.exp < 0:
            below.append(_to_tree(1 / part))
        else:
            above.append(_to_tree(part))
    tree = Node("/", (_chain("*", above), _chain("*", below))) if below else _chain("*", above)
    return Node("negative", (tree,)) if factor < 0 else tree


def gradient(tree: Node) -> tuple[Node, Node]:
    """The slopes along x and along y."""
    loss = _to_sympy(tree)
    if loss.has(sympy.zoo, sympy.nan):
        raise InputError("The formula divides by something that is always 0.")
    along_x, along_y = (loss.diff(sympy.Symbol(name)) for name in "xy")
    for slope in (along_x, along_y):
        if list(islice(sympy.preorder_traversal(slope), MOST_PARTS, MOST_PARTS + 1)):
            raise InputError(f"The formula's gradient has more than {MOST_PARTS} parts. Try a shorter one.")
    return _to_tree(along_x), _to_tree(along_y)
