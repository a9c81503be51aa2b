"""A tree written out, as MathML and as Python. The only typed text in them is the weights' names."""

import re
from collections.abc import Mapping

from looplab.lessons.adam.model.typed.tokens import SUBSCRIPTS
from looplab.lessons.adam.model.typed.tree import Node

# How tightly each operation holds its parts. A part that is held more loosely needs brackets.
_BINDING = {"+": 1, "-": 1, "negative": 2, "*": 2, "/": 2, "^": 3}


def _digits(value: float) -> str:
    return repr(value).removesuffix(".0").replace("e-0", "e-").replace("e+", "e")


def _needs_brackets(node: Node, side: int) -> bool:
    """Whether the part on this side (0 is the left) of an arithmetic operation needs them."""
    part = node.parts[side]
    inner, outer = _BINDING.get(part.kind, 4), _BINDING[node.kind]
    if side == 1 and part.kind == "negative":
        return True
    return inner < outer or (
        inner == outer and (side == 1 or node.kind == "^" or part.kind == "negative" == node.kind)
    )


def python(node: Node, spelling: Mapping[str, str]) -> str:
    """An expression in x and y. `spelling` has a template for each function and constant, as "np.exp({})"."""
    if node.kind == "number":
        return repr(node.value)
    parts = [python(part, spelling) for part in node.parts]
    if node.axes:  # x ** 2 reads better than x ** 2.0, but Python would work out 9 ** 99 as a huge integer
        parts = [re.sub(r"^(\d{1,6})\.0$", r"\1", part) for part in parts]
    if node.kind not in _BINDING:
        return spelling.get(node.kind, node.kind).format(*parts)
    parts = [f"({part})" if _needs_brackets(node, side) else part for side, part in enumerate(parts)]
    return f"-{parts[0]}" if node.kind == "negative" else f" {node.kind} ".replace("^", "**").join(parts)


def _row(*parts: str) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"


def _bracketed(inside: str, left: str = "(", right: str = ")") -> str:
    return _row(f"<mo>{left}</mo>", inside, f"<mo>{right}</mo>")


def _begins_with(node: Node) -> str:
    return _begins_with(node.parts[0]) if node.kind in ("*", "^") else node.kind


def _name(name: str) -> str:
    """A name holds only letters and an index, so it needs no escaping."""
    letters = name.rstrip(SUBSCRIPTS)
    index = "".join(str(SUBSCRIPTS.index(digit)) for digit in name[len(letters) :])
    return f"<msub><mi>{letters}</mi><mn>{index}</mn></msub>" if index else f"<mi>{letters}</mi>"


def mathml(node: Node, names: tuple[str, str]) -> str:
    """One MathML element, to go inside <math>. `names` are those of the two weights."""
    kind, parts = node.kind, [mathml(part, names) for part in node.parts]
    if kind == "number":
        return f"<mn>{_digits(node.value).replace('-', '−')}</mn>"
    if not parts:
        return _name({"x": names[0], "y": names[1], "pi": "π"}.get(kind, kind))
    if kind == "/":
        return f"<mfrac>{parts[0]}{parts[1]}</mfrac>"
    if kind == "sqrt":
        return f"<msqrt>{parts[0]}</msqrt>"
    if kind == "abs":
        return _bracketed(parts[0], "|", "|")
    if kind not in _BINDING:
        return _row(f"<mi>{'ln' if kind == 'log' else kind}</mi>", _bracketed("<mo>,</mo>".join(parts)))
    left = _bracketed(parts[0]) if _needs_brackets(node, 0) else parts[0]
    if kind == "negative":
        return _row("<mo>−</mo>", left)
    if kind == "^":
        return f"<msup>{left}{parts[1]}</msup>"
    right = _bracketed(parts[1]) if _needs_brackets(node, 1) else parts[1]
    if kind == "*":
        plain = _begins_with(node.parts[1]) in ("x", "y", "pi", "+", "-")  # as in 10y and 2(x + 1)
        has_words = any(len(names[axis].rstrip(SUBSCRIPTS)) > 1 for axis in node.axes)
        return _row(left, "" if plain and not has_words else "<mo>·</mo>", right)
    return _row(left, f"<mo>{kind.replace('-', '−')}</mo>", right)
