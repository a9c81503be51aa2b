"""A tree's exact gradient, by the sum, product and chain rules, with like terms collected.

The rules work on a sum of terms, each an exact number times powers of other parts. No bracket is multiplied
out and no power of a number is worked out, so the work stays small whatever the formula is.
"""

import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import NamedTuple

from looplab.engine import InputError
from looplab.lessons.adam.model.typed.tree import Node, number

MOST_PARTS = 800  # in the slope along one weight

_ONE, _TWO = number(1.0), number(2.0)


def _of(kind: str, *parts: Node) -> Node:
    return Node(kind, parts)


def _share(larger: Node, smaller: Node) -> Node:
    """1 where `larger` is the larger of the two, ½ at a tie, and 0 elsewhere."""
    return _of("/", _of("+", _ONE, _of("sign", _tree(_terms(_of("-", larger, smaller))))), _TWO)


# The slope of each function along each of its arguments. At a kink they are PyTorch's: |u| and relu(u) have
# slope 0 at 0, and a tie in min or max gives half to each side.
_SLOPES: dict[str, Callable[..., list[Node]]] = {
    "^": lambda u, n: [
        _of("*", n, _of("^", u, _tree(_terms(_of("-", n, _ONE))))),
        _of("*", _of("^", u, n), _ONE if u.kind == "e" else _of("log", u)),
    ],
    "exp": lambda u: [_of("exp", u)],
    "log": lambda u: [_of("/", _ONE, u)],
    "sqrt": lambda u: [_of("/", number(0.5), _of("sqrt", u))],
    "abs": lambda u: [_of("sign", u)],
    "sin": lambda u: [_of("cos", u)],
    "cos": lambda u: [_of("negative", _of("sin", u))],
    "tan": lambda u: [_of("/", _ONE, _of("^", _of("cos", u), _TWO))],
    "atan": lambda u: [_of("/", _ONE, _of("+", _ONE, _of("^", u, _TWO)))],
    "sinh": lambda u: [_of("cosh", u)],
    "cosh": lambda u: [_of("sinh", u)],
    "tanh": lambda u: [_of("-", _ONE, _of("^", _of("tanh", u), _TWO))],
    "sigmoid": lambda u: [_of("*", _of("sigmoid", u), _of("-", _ONE, _of("sigmoid", u)))],
    "relu": lambda u: [_of("sign", _of("relu", u))],
    "min": lambda u, v: [_share(v, u), _share(u, v)],
    "max": lambda u, v: [_share(u, v), _share(v, u)],
}


class _Term(NamedTuple):
    size: Fraction
    powers: dict[Node, Fraction]  # each factor, and its exponent

    def times(self, other: "_Term") -> "_Term":
        powers = self.powers | {part: self.powers.get(part, 0) + n for part, n in other.powers.items()}
        return _Term(self.size * other.size, {part: n for part, n in powers.items() if n})


def _collected(terms: Iterable[_Term]) -> list[_Term]:
    alike: dict[frozenset[tuple[Node, Fraction]], _Term] = {}
    for term in terms:
        key = frozenset(term.powers.items())
        alike[key] = alike[key]._replace(size=alike[key].size + term.size) if key in alike else term
    return [term for term in alike.values() if term.size]


def _product(left: list[_Term], right: list[_Term]) -> list[_Term]:
    """A plain number multiplies each term of a sum. Otherwise the sum stays in its brackets."""
    if not any(len(side) == 1 and not side[0].powers for side in (left, right)):
        left, right = [_as_one(left)], [_as_one(right)]
    return _collected(a.times(b) for a in left for b in right)


def _as_one(terms: list[_Term]) -> _Term:
    if len(terms) > 1:
        return _Term(Fraction(1), {_tree(terms): Fraction(1)})
    return terms[0] if terms else _Term(Fraction(0), {})


def _terms(node: Node) -> list[_Term]:
    """The tree as a sum. An empty one is 0."""
    match node.kind, node.parts:
        case "number", _:
            return _collected([_Term(Fraction(repr(node.value)), {})])
        case "negative", (part,):
            return [term._replace(size=-term.size) for term in _terms(part)]
        case "+", (left, right):
            return _collected(_terms(left) + _terms(right))
        case "-", (left, right):
            return _collected(_terms(left) + _terms(_of("negative", right)))
        case "*", (left, right):
            return _collected([_as_one(_terms(left)).times(_as_one(_terms(right)))])
        case "/", (left, right):
            size, powers = _as_one(_terms(right))
            if not size:
                raise InputError("The formula divides by something that is always 0.")
            inverse = _Term(1 / size, {part: -n for part, n in powers.items()})
            return _collected([_as_one(_terms(left)).times(inverse)])
        case "^", (base, exponent) if base.axes and not (n := _as_one(_terms(exponent))).powers:
            return [_Term(Fraction(1), {base: n.size} if n.size else {})]
    return [_Term(Fraction(1), {node: Fraction(1)})]


def _slope(node: Node, axis: int) -> list[_Term]:
    """The sum and product rules."""
    found = []
    for term in _terms(node):
        for part, n in term.powers.items():
            if axis in part.axes:
                outer = term.times(_Term(n, {part: Fraction(-1)}))
                found += _product([outer], _factor_slope(part, axis))
    return _collected(found)


def _factor_slope(part: Node, axis: int) -> list[_Term]:
    """The chain rule."""
    if not part.parts:
        return _terms(_ONE)
    if part.kind not in _SLOPES or (part.kind == "^" and part not in _as_one(_terms(part)).powers):
        return _slope(part, axis)
    return _collected(
        term
        for inner, outer in zip(part.parts, _SLOPES[part.kind](*part.parts), strict=True)
        if axis in inner.axes
        for term in _product([_as_one(_terms(outer))], _slope(inner, axis))
    )


def _tree(terms: list[_Term]) -> Node:
    if not terms:
        return number(0.0)
    # A term with a plus sign comes first, so that y − x² is not written −x² + y.
    first = next((term for term in terms if term.size > 0), terms[0])
    tree = _fraction(first) if first.size > 0 else _of("negative", _fraction(first))
    for term in terms:
        if term is not first:
            tree = _of("+" if term.size > 0 else "-", tree, _fraction(term))
    return tree


def _fraction(term: _Term) -> Node:
    """A term without its sign, and with its negative powers below the line."""
    size, above, below = abs(term.size), [], []
    if size > sys.float_info.max:
        raise InputError("The formula's gradient holds a number that is too large.")
    if size.denominator < 1000 and 10**10 % size.denominator and size < 1e15:  # a third has no exact decimal
        size, below = Fraction(size.numerator), [number(float(size.denominator))]
    if size != 1:
        above.append(number(float(size)))
    for part in sorted(term.powers, key=lambda part: {"pi": 0, "x": 1, "y": 2}.get(part.kind, 3)):
        n = term.powers[part]
        power = part if abs(n) == 1 else _of("^", part, _fraction(_Term(n, {})))
        (above if n > 0 else below).append(power)
    return _of("/", _chain(above), _chain(below)) if below else _chain(above)


def _chain(factors: list[Node]) -> Node:
    return reduce(lambda left, right: _of("*", left, right), factors) if factors else _ONE


def gradient(tree: Node) -> tuple[Node, Node]:
    """The slopes along x and along y."""
    along_x, along_y = (_tree(_slope(tree, axis)) for axis in (0, 1))
    for slope in (along_x, along_y):
        if list(islice(slope.walk(), MOST_PARTS, MOST_PARTS + 1)):
            raise InputError(f"The formula's gradient has more than {MOST_PARTS} parts. Try a shorter one.")
    return along_x, along_y
