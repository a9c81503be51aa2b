"""Cutting a typed formula into numbers, names and signs, in any of the spellings that people use."""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from looplab.engine import InputError

FUNCTIONS = ("exp", "log", "sqrt", "abs", "sin", "cos", "tanh", "sigmoid", "min", "max")
WEIGHTS = {"x": "x", "y": "y", "w1": "x", "w2": "y"}

_SPELLINGS = {
    "^": "**",
    "-": "− –",
    "*": "· ⋅ × ∗",
    "/": "÷",
    "(": "[ {",
    ")": "] }",
    "pi": "π",
    "log": "ln",
    "sqrt": "√",
    "w1": "w₁ w_1",
    "w2": "w₂ w_2",
}
_KINDS = {kind: kind for kind in (*FUNCTIONS, *WEIGHTS, "pi", "e", *"+-*/^(),|")} | {
    spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split()
}
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_TOKEN = re.compile(
    r"(?P<number>½|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-−+]?[0-9]+)?)|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)|"
    + "|".join(map(re.escape, sorted(_KINDS, key=len, reverse=True))),
    re.IGNORECASE | re.ASCII,
)
# "f(x, y) =", "loss =" and the like. "y =" counts only if no other y follows.
_HEADING = re.compile(r"\s*(?:y(?!.*y)|(?!x|y|w)[a-z]+)\s*(?:\([\w\s,₁₂]*\)\s*)?=", re.IGNORECASE | re.DOTALL)


class FormulaError(InputError):
    """A formula that cannot be read. `place` is the index of the character where the trouble begins."""

    place = 0


def refuse_at(text: str, place: int, why: str) -> NoReturn:
    """The message quotes a little of the text, with ▸ at the place."""
    before, after = text[max(place - 15, 0) : place], text[place : place + 15]
    quoted = f"{'…' * (place > 15)}{before}▸{after}{'…' * (len(text) > place + 15)}"
    where = f"At character {place + 1}" if place < len(text) else "At the end"
    error = FormulaError(f"{where} of “{' '.join(quoted.split())}”: {why}")
    error.place = place
    raise error


class Token(NamedTuple):
    kind: str  # a name or a sign in its usual spelling, "number", "raised" (as in x²) or "end"
    place: int
    value: float = 0.0


def tokens(text: str) -> Iterator[Token]:
    """Names need no space between them, so "2xy" is three tokens."""
    heading = _HEADING.match(text)
    place = heading.end() if heading else 0
    while place < len(text):
        if text[place].isspace():
            place += 1
            continue
        found = _TOKEN.match(text, place)
        if not found:
            _refuse_unknown(text, place)
        if found.lastgroup:
            yield Token(found.lastgroup, place, _value(text, found))
        else:
            yield Token(_KINDS[found[0].lower()], place)
        place = found.end()
    yield Token("end", len(text))


def _value(text: str, found: re.Match[str]) -> float:
    digits = found[0].translate(_PLAIN_DIGITS).replace("½", "0.5").lower()
    value, is_zero = float(digits), float(digits.partition("e")[0]) == 0
    if not (is_zero or 1e-100 <= abs(value) <= 1e100):
        refuse_at(text, found.start(), "a number must be 0, or from 1e-100 to 1e100.")
    return value


def _refuse_unknown(text: str, place: int) -> NoReturn:
    for word in re.finditer("[A-Za-z]+", text):
        if word.start() <= place < word.end():
            known = f"x and y (or w1 and w2), pi, e, {', '.join(FUNCTIONS)}"
            refuse_at(text, word.start(), f"this name is not known. A formula may use {known}.")
    refuse_at(text, place, "this character cannot be part of a formula.")
