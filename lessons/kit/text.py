"""Keeping users' text as text, wherever it goes, and writing numbers for people."""

import csv
import html
import io
import math
from collections.abc import Iterable, Sequence


def clip(text: str, longest: int) -> str:
    """One line of at most `longest` characters."""
    line = " ".join(text[: 4 * longest].split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def code(text: str, longest: int = 60) -> str:
    """For Markdown. Only inside a code span does Streamlit leave links, emoji and maths alone."""
    return "`" + (clip(text, longest).replace("`", "ˋ") or " ") + "`"


def for_html(text: str) -> str:
    """For HTML and SVG, in an element or a quoted attribute."""
    return html.escape(text)


def for_plotly(text: str) -> str:
    """For a Plotly label or hover, which reads tags, `$…$` and `%{…}`."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV file that Excel opens as UTF-8, in which no text starts a formula. Numbers stay numbers."""

    def safe(cell: object) -> object:
        risky = isinstance(cell, str) and (
            cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
        )
        return f"'{cell}" if risky else cell

    out = io.StringIO()
    csv.writer(out).writerows([safe(cell) for cell in row] for row in [header, *rows])
    return out.getvalue().encode("utf-8-sig", errors="replace")


def format_number(value: float, digits: int = 3) -> str:
    """A number to `digits` significant digits, as a sentence would give it: 0.0314, 1,250, −2.5e−7, ∞."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "∞" if value > 0 else "−∞"
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e6 else f"{value + 0.0:.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")
