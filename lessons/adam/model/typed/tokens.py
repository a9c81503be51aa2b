"""Cutting a typed formula into numbers, names and signs, as they are written in notes, in code and in LaTeX.

No regular expression here repeats a part that itself repeats without limit, so each takes linear time.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from looplab.engine import InputError

FUNCTIONS = (
    *("exp", "log", "sqrt", "abs", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh"),
    *("sigmoid", "relu", "softplus", "square", "pow", "min", "max"),
)
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"

_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η", "theta": "θ"}
_GREEK |= {"lambda": "λ", "mu": "μ", "rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ", "omega": "ω"}
_WORDS = {word: word for word in (*FUNCTIONS, "pi", "e")} | {
    **{"π": "pi", "√": "sqrt", "ln": "log", "fabs": "abs", "arctan": "atan", "power": "pow"},
    **{"minimum": "min", "maximum": "max"},
}
_COMMANDS = {"cdot": "*", "times": "*", "ast": "*", "div": "/"}
_COMMANDS |= dict.fromkeys(("frac", "dfrac", "tfrac"), "frac")
# These would otherwise pass for a weight's name, or for a product such as a·sin(x).
_NOT_KNOWN = {"asin", "acos", "asinh", "acosh", "atanh", "sinc", "expm", "inf", "infinity", "nan", "eps"}

_SIGNS = {"+": "+", "-": "-", "*": "* .* · ⋅ × ∗", "/": "/ ./ ÷", "^": "^ ** .^", ",": ","}
_SIGN_KINDS = {spelling: kind for kind, spellings in _SIGNS.items() for spelling in spellings.split()}
_PLAIN_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻" + SUBSCRIPTS, "0123456789-0123456789")
_AS_SUBSCRIPT = str.maketrans("0123456789", SUBSCRIPTS)

_GAP = re.compile(r"\s|\\[,;:! ]|\\q?quad|\\displaystyle")
_TOKEN = re.compile(
    r"(?P<number>½|(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?:\\(?:left|right|[bB]igg?[lr]?) ?)?(?P<bracket>[][()|]|\\?[{}]|\\[lr]?vert)"
    r"|\\(?:operatorname|math[a-z]{2,3}|text|boldsymbol|vec)\{\\?(?P<styled>[A-Za-z]+)\}"
    r"|\\(?P<command>[A-Za-z]+)"
    r"|(?:(?:np|numpy|jnp|[mM]ath|torch|tf|nn|functional|F)\.){1,3}(?P<called>[A-Za-z]+)"
    r"|(?P<letters>[A-Za-z]+|[α-ωϑϕϵ√])"
    rf"|(?P<sign>{'|'.join(map(re.escape, sorted(_SIGN_KINDS, key=len, reverse=True)))})"
)
_INDEX = re.compile(
    rf"_\{{([0-9]{{1,2}})\}}|_([0-9]{{1,2}})|([{SUBSCRIPTS}]{{1,2}})|\[([0-9]{{1,2}})\]"
    r"|(?P<bare>[0-9]{1,2})(?!\.?[0-9])|\((?P<round>[0-9]{1,2})\)"
)
_BASE = re.compile(rf"(2|10)(?=\()|_\{{([0-9]{{1,2}})\}}|_(10|[2-9])|([{SUBSCRIPTS}]{{1,2}})")
_LONE_LETTER = re.compile(r"(?<![A-Za-z\\])[A-Za-z](?![A-Za-z])")
LONGEST_NAME = 12


class FormulaError(InputError):
    """A formula that cannot be read. `offset` is the index of the character where the trouble begins."""

    offset = 0


def refuse_at(text: str, offset: int, why: str) -> NoReturn:
    """The message quotes a little of the text, with ▸ at that offset."""
    before, after = text[max(offset - 15, 0) : offset], text[offset : offset + 15]
    quoted = f"{'…' * (offset > 15)}{before}▸{after}{'…' * (len(text) > offset + 15)}"
    where = f"At character {offset + 1}" if offset < len(text) else "At the end"
    error = FormulaError(f"{where} of “{' '.join(quoted.split())}”: {why}")
    error.offset = offset
    raise error


def refuse_name(text: str, offset: int) -> NoReturn:
    known = f"one or two weights, pi, e, {', '.join(FUNCTIONS)}"
    refuse_at(text, offset, f"this name is not known. A formula may use {known}.")


class Token(NamedTuple):
    # A function, a constant or a sign in its usual spelling; "(" or ")" for any bracket; "|" for a bar that
    # could open or close; "weight", "number", "raised" (as in x²), "frac" or "end".
    kind: str
    offset: int
    end: int
    value: float = 0.0  # of a number, or the base of a logarithm
    name: str = ""  # of a weight, such as "θ₁", or the shape of a bracket
    or_else: str = ""  # another reading of a weight's index: "x^2" for x2


def tokens(text: str, start: int, stop: int, declared: frozenset[str]) -> list[Token]:
    """The tokens of text[start:stop]. The words in `declared` are weights, whatever else they could be."""
    letters = {*"xywXYW", *_LONE_LETTER.findall(text, start, stop)}
    found, offset = [], start
    while offset < stop:
        if gap := _GAP.match(text, offset, stop):
            offset = gap.end()
            continue
        match = _TOKEN.match(text, offset, stop)
        if not match:
            refuse_at(text, offset, "this character cannot be part of a formula.")
        *first, last = _read(text, match, declared, letters)
        found += [*first, _with_index(text, last, stop)]
        offset = found[-1].end
    return [*found, Token("end", len(text), len(text))]


def _read(text: str, match: re.Match[str], declared: frozenset[str], letters: set[str]) -> list[Token]:
    group, (offset, end) = str(match.lastgroup), match.span()
    typed = match[group]
    if group in ("number", "raised"):
        return [Token(group, offset, end, _value(text, match))]
    if group == "sign":
        return [Token(_SIGN_KINDS[typed], offset, end)]
    if group == "bracket":
        shape = "|" if "vert" in typed else typed[-1]
        opens = shape in "([{" or match[0].startswith((r"\left", r"\lvert"))
        closes = shape in ")]}" or match[0].startswith((r"\right", r"\rvert"))
        return [Token("(" if opens else ")" if closes else "|", offset, end, name=shape)]
    if group == "command" and typed in _COMMANDS:
        return [Token(_COMMANDS[typed], offset, end)]
    if group == "letters":
        return _words(text, match, declared, letters)
    token = _word(typed, offset, end, declared)
    is_a_name = group != "called" and (typed in _GREEK or (group == "styled" and len(typed) == 1))
    if token.kind == "weight" and not (is_a_name or typed in declared):
        refuse_name(text, offset)
    return [token]


def _word(word: str, offset: int, end: int, declared: frozenset[str]) -> Token:
    if word not in declared and word.lower() in _WORDS:
        return Token(_WORDS[word.lower()], offset, end)
    return Token("weight", offset, end, name=word.lower() if word in "XYW" else _GREEK.get(word, word))


def _words(text: str, match: re.Match[str], declared: frozenset[str], letters: set[str]) -> list[Token]:
    """Letters with no space between them. They are a product, as in 2xy, if each part is known on its own."""
    run, (offset, end) = match[0], match.span()
    if run.lower() in _NOT_KNOWN and run not in declared:
        refuse_name(text, offset)
    parts = list(_cut(run, declared))
    found = [_word(part, offset + at, offset + at + len(part), declared) for at, part in parts]
    known = letters | declared | set(_GREEK)
    if len(found) == 1 or all(
        token.kind != "weight" or part in known for token, (_, part) in zip(found, parts, strict=True)
    ):
        return found
    if text[end:].lstrip().startswith(("(", r"\left")) or len(run) > LONGEST_NAME:
        refuse_name(text, offset)
    is_a_word = len(run) > 2 and set(run.lower()) & set("aeiou") and set(run.lower()) - set("abcewxyz")
    if not is_a_word or found[0].kind in FUNCTIONS:
        apart = "".join(text[each.offset : each.end] + "* "[each.kind in FUNCTIONS] for each in found)
        advice = f"Write {apart[:-1]}, or begin with a heading such as f({run}) =."
        refuse_at(text, offset, f"this could be several names or one. {advice}")
    return [Token("weight", offset, end, name=run)]


def _cut(run: str, declared: frozenset[str]) -> Iterator[tuple[int, str]]:
    """Each part and its offset: the longest known word that fits, or else one letter."""
    at = 0
    while at < len(run):
        tried = (run[at : at + size] for size in range(LONGEST_NAME, 1, -1))
        known = (each for each in tried if each.lower() in _WORDS or each in _GREEK or each in declared)
        part = next(known, run[at])
        yield at, part
        at += len(part)


def _with_index(text: str, token: Token, stop: int) -> Token:
    """A weight with the index that follows it, or a logarithm with its base."""
    pattern = {"weight": _INDEX, "log": _BASE}.get(token.kind)
    match = pattern.match(text, token.end, stop) if pattern else None
    if not match:
        return token
    index = int(next(filter(None, match.groups())).translate(_PLAIN_DIGITS))
    if token.kind == "log":
        if index < 2:
            refuse_at(text, token.end, "the base of a logarithm must be 2 or more.")
        return token._replace(end=match.end(), value=float(index))
    sign = {"bare": "^", "round": "*"}.get(str(match.lastgroup))
    return token._replace(
        end=match.end(),
        name=token.name + str(index).translate(_AS_SUBSCRIPT),
        value=float(index),
        or_else=f"{token.name}{sign}{index}" if sign else "",
    )


def _value(text: str, found: re.Match[str]) -> float:
    digits = found[0].translate(_PLAIN_DIGITS).replace("½", "0.5").lower()
    value, is_zero = float(digits), float(digits.partition("e")[0]) == 0
    if not (is_zero or 1e-100 <= abs(value) <= 1e100):
        refuse_at(text, found.start(), "a number must be 0, or from 1e-100 to 1e100.")
    return value
