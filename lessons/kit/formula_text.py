"""A LaTeX formula as one line of plain text, for places that can't draw it, such as a spreadsheet."""

import re
import unicodedata
from collections import deque

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_SIGNS = {
    **{"cdot": "·", "times": "×", "div": "÷", "pm": "±", "odot": "⊙", "approx": "≈", "sim": "~"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "lt": "<", "gt": ">", "in": "∈"},
    **{"to": "→", "rightarrow": "→", "gets": "←", "leftarrow": "←", "dots": "…", "ldots": "…", "cdots": "…"},
    **{"infty": "∞", "partial": "∂", "nabla": "∇", "sum": "∑", "prod": "∏", "lambda": "λ", "Lambda": "Λ"},
    **{"lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "|": "‖", "lVert": "‖", "rVert": "‖"},
    **dict.fromkeys((",", ";", ":", "\\", "quad", "qquad"), " "),
    **dict.fromkeys(("!", "left", "right", "big", "Big", "displaystyle"), ""),
}
_FONTS = ("text", "textbf", "textit", "mathrm", "mathbf", "mathit", "mathbb", "mathcal", "operatorname")
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "vec": "\u20d7"}
_SMALL = {"_": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"), "^": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")}


def formula_as_text(latex: str) -> str:
    r"""A command that is not known here keeps its name. A formula nested too deeply stays as it is.

    >>> formula_as_text(r"\dfrac{\beta_1 m}{\sqrt{v} + \varepsilon}")
    '(β₁ m)/(√(v) + ε)'
    """
    tokens, parts = deque(_TOKEN.findall(latex)), []
    try:
        while tokens:
            parts.append(_next(tokens))
    except RecursionError:
        return latex
    return " ".join("".join(parts).split())


def _next(tokens: deque[str]) -> str:
    """Takes one sign, one group in braces, or one command with its arguments."""
    token = tokens.popleft()
    name = token[1:]
    if token == "{":
        parts = []
        while tokens and tokens[0] != "}":
            parts.append(_next(tokens))
        if tokens:
            tokens.popleft()
        return "".join(parts)
    if token in _SMALL:
        small = _argument(tokens)
        return small.translate(_SMALL[token]) if small.isdecimal() else token + _grouped(small)
    if not name:
        return token
    if name in ("frac", "dfrac", "tfrac"):
        quotient = f"{_grouped(_argument(tokens))}/{_grouped(_argument(tokens))}"
        # Without brackets, a half followed by x would read as 1/2x.
        return f"({quotient})" if _is_followed_by_a_factor(tokens) else quotient
    if name == "sqrt":
        return "√" if tokens and tokens[0] == "[" else f"√({_argument(tokens)})"
    if name in _FONTS or name in _ACCENTS:
        return _argument(tokens) + _ACCENTS.get(name, "")
    return _SIGNS.get(name, _greek(name))


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _next(tokens) if tokens else ""


def _is_followed_by_a_factor(tokens: deque[str]) -> bool:
    following = next((token for token in tokens if not token.isspace()), "+")
    return following not in ("+", "-", "=", "<", ">", ",", ".", ")", "}")


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.replace(".", "").isdecimal() else f"({text})"


def _greek(name: str) -> str:
    """The Greek letter of this name, or else the name."""
    letter = name.removeprefix("var")
    try:
        return unicodedata.lookup(f"GREEK {'SMALL' if letter.islower() else 'CAPITAL'} LETTER {letter}")
    except KeyError:
        return name
