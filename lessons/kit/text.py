"""Keeping users' text as text, wherever it goes, and writing numbers for people."""

import html
import math
import re
from decimal import ROUND_HALF_UP, Decimal

from markdown_it import MarkdownIt
from markdown_it.token import Token

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def clip(text: str, longest: int) -> str:
    """One line of at most `longest` characters."""
    line = " ".join(text[: 4 * longest].split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def code(text: str, longest: int = 60) -> str:
    """For Markdown. Only inside a code span does Streamlit leave links, emoji and maths alone."""
    return "`" + (clip(text, longest).replace("`", "ˋ") or " ") + "`"


def for_markdown(text: str) -> str:
    """A sentence that may quote a user. Streamlit looks for emoji and addresses even in escaped text.

    So an invisible character, the word joiner, follows each mark that could begin one.
    """
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"([:@]|(?<=www\\)\.)(?=\S)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def without_images(markdown: str) -> str:
    """For a stranger's Markdown. Streamlit shows its HTML as text, but would fetch its images.

    It would also draw a block of Mermaid code as a diagram, and that can hold images too.
    """
    return re.sub(
        r"(```|~~~)[ \t]*(?=\S*(?:[&\\]|(?i:mermaid)))", r"\1text ", markdown.replace("![", "!\u2060[")
    )


def markdown_as_html(text: str) -> str:
    """Any HTML in the Markdown comes out as text."""
    html: str = _MARKDOWN.render(text)
    return html


def markdown_as_text(text: str) -> str:
    """One paragraph of Markdown without its marks."""
    return "".join(piece.content or " " * (piece.type == "softbreak") for piece in _pieces(text))


def _pieces(text: str) -> list[Token]:
    return _MARKDOWN.parseInline(text)[0].children or []


def for_html(text: str) -> str:
    """For HTML and SVG, in an element or a quoted attribute."""
    return html.escape(text)


def for_plotly(text: str) -> str:
    """For a Plotly label or hover, which reads tags, `$…$` and `%{…}`."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def format_number(value: float, digits: int = 3) -> str:
    """A number to `digits` significant digits, as a sentence would give it: 0.0314, 1,250, −2.5e−7, ∞."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "−∞"
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e6 else f"{value + 0.0:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")


def percent(share: float, decimals: int = 0) -> str:
    """A share as a percentage. A half goes up, as at school: 21 of 40 is 53%, where `:.0%` gives 52%.

    One that would look like none or all, and is not, gets up to two decimals: 999 of 1,000 is 99.9%.
    """
    if not abs(share) < 1e6:
        return f"{format_number(100 * float(share))}%"
    exact = Decimal(f"{100 * float(share):.5f}")  # without the error of a float32, which could tip a half
    rounded = [exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP) for places in range(decimals, 3)]
    return f"{next((each for each in rounded if each not in (0, 100)), rounded[0]) + 0}%".replace("-", "−")
