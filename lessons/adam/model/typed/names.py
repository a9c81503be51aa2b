"""What surrounds a formula, such as "L(w, b) =" and "$…$", and which of its names are the two weights."""

import re
import unicodedata
from itertools import pairwise

from looplab.lessons.adam.model.typed.tokens import (
    FUNCTIONS,
    LONGEST_NAME,
    SUBSCRIPTS,
    Token,
    refuse_at,
    refuse_name,
    tokens,
)
from looplab.lessons.kit.model.typed_numbers import DASHES

UNUSED = "an unused weight"  # the second name of a formula in one variable

_OPENING = re.compile(r"\s*(?:(?:\$\$?|\\[\[(])\s*)?")
_CLOSING = ("$", r"\,", r"\;", ";", ",", ".", r"\]", r"\)")
# The start of a function in Python or MATLAB, which may list its arguments.
_CODE = re.compile(r"\s*(?:return\b|(?:lambda |def \w+\(|@\()(?P<listed>[\w ,]*)(?:\):?|:))")
_HEADING = re.compile(
    r"\s*(?P<name>[^\W\d][\w{}]*|\\[\w{}\\]+)\s*(?:(?:\\left)?\((?P<listed>[^()=]*)\)\s*)?[:&]?=",
)
_USUAL_PAIRS = (("x", "y"), ("w₁", "w₂"))
_BIASES = ("b", "c", "bias", "intercept")


def read(text: str) -> tuple[list[Token], tuple[str, str]]:
    """The tokens of the formula itself, and the names of the first and the second weight."""
    # A word processor writes 𝑥 for x, and a dash for a minus.
    text = text.translate(DASHES)
    text = "".join(unicodedata.normalize("NFKC", each) if "𝐀" <= each <= "𝟿" else each for each in text)
    start, stop = _ends(text)
    titles, span = [], (0, 0)
    while heading := _HEADING.match(text, start, stop) or _CODE.match(text, start, stop):
        start = heading.end()
        if heading.re is _HEADING:
            titles.append(heading)
        if heading["listed"] is not None:
            first = heading.start("listed")
            span = first, first + len(heading["listed"].removesuffix(r"\right"))
    words = re.findall("[A-Za-z]+", text[slice(*span)])
    declared = frozenset(word for word in words if len(word) <= LONGEST_NAME)
    listed = [token.name for token in tokens(text, *span, declared) if token.kind == "weight"]
    found = _with_calls(text, tokens(text, start, stop, declared), listed)
    weights = [token for token in found if token.kind == "weight"]
    for title in titles:
        name, taken = title["name"], {token.name for token in weights}
        if name in FUNCTIONS or (title["listed"] is None and name in {"x", "w", *taken}):
            refuse_at(text, title.end() - 1, "this is an equation. Give only the loss, as in L = x^2.")
    _check_indices(text, weights, listed)
    return found, _in_order(text, weights, listed)


def _ends(text: str) -> tuple[int, int]:
    """Where the text starts and stops, without LaTeX's $, a comment, and the signs that end a line."""
    opening, kept = _OPENING.match(text), text.partition("#")[0].rstrip()
    while ending := next((each for each in _CLOSING if kept.endswith(each)), ""):
        kept = kept.removesuffix(ending).rstrip()
    return opening.end() if opening else 0, len(kept)


def _with_calls(text: str, found: list[Token], listed: list[str]) -> list[Token]:
    """A name before a bracket may be a function. σ(x) is the sigmoid, and f(x) is refused."""
    free = {token.name for token, after in pairwise(found) if token.kind == "weight" and after.kind != "("}
    read = []
    for token, after in pairwise(found):
        if token.kind == "weight" and token.name not in listed and token.name[-1] not in SUBSCRIPTS:
            if len(token.name) > 1 and after.kind in ("(", "weight", "number", "pi", "e"):
                refuse_name(text, token.offset)
            if after.kind == "(" and token.name == "σ" and "σ" not in free:
                read.append(token._replace(kind="sigmoid"))
                continue
            if after.kind == "(" and (token.name == "σ" or token.name not in {*free, *"xyw"}):
                advice = f"Write the function out, or write {token.name}*(…) for a product."
                refuse_at(text, token.offset, f"this could be a function or a weight. {advice}")
        read.append(token)
    return [*read, found[-1]]


def _check_indices(text: str, weights: list[Token], listed: list[str]) -> None:
    """Text that is copied from a page loses its raised digits, so x2 is a weight only beside x1."""
    indices = {(_letters(token.name), token.value) for token in weights if token.name[-1] in SUBSCRIPTS}
    alone = {token.name for token in weights} == {"w₂"}  # the page's own name for the second weight
    for token in weights:
        letters = _letters(token.name)
        is_clear = token.value < 2 or (letters, token.value - 1) in indices or token.name in listed or alone
        if token.or_else and not is_clear:
            advice = f"Write {letters}_{token.value:g} or {token.or_else}."
            refuse_at(
                text, token.offset, f"this number could be an index or part of the arithmetic. {advice}"
            )


def _letters(name: str) -> str:
    return name.rstrip(SUBSCRIPTS)


def _in_order(text: str, weights: list[Token], listed: list[str]) -> tuple[str, str]:
    """The order is the heading's. Without one it is that of the alphabet, except that a bias comes last."""
    first_use = {token.name: token for token in reversed(weights)}
    used = list(dict.fromkeys(token.name for token in weights))
    usual = next((pair for pair in _USUAL_PAIRS if set(used) <= set(pair)), None)
    # A heading may name a whole vector, as in f(x) = x[0] + x[1].
    order = {name: listed.index(each) for name in used for each in (_letters(name), name) if each in listed}
    if listed and not usual and (strangers := [name for name in used if name not in order]):
        advice = "Put a number in its place, or add it to the heading."
        refuse_at(text, first_use[strangers[0]].offset, f"the heading does not name {strangers[0]}. {advice}")
    if len(used) > 2:
        advice = "Put numbers in place of the others."
        why = f"a loss may have two weights, and this one has {', '.join(used)}. {advice}"
        refuse_at(text, first_use[used[2]].offset, why)
    if len(used) < 2:
        only = used[0] if used else UNUSED
        pair = listed if only in listed and len(listed) == 2 else usual
        is_second = pair is not None and only == pair[1]
        return (UNUSED, only) if is_second else (only, UNUSED)
    order = order if len(order) == 2 else {}
    first, second = sorted(
        used, key=lambda name: (order.get(name, 0), name in _BIASES, _letters(name), first_use[name].value)
    )
    return first, second
