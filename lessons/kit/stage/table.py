"""Builds an HTML table. Cells are our own HTML, so a user's text must pass through `for_html` first."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from looplab.lessons.kit.text import for_html

Attributes = Mapping[str, object]


@dataclass(frozen=True)
class Cell:
    """A cell that needs attributes, such as `{"class": "number"}` to align it on the right."""

    html: str
    attributes: Attributes = field(default_factory=dict)


@dataclass(frozen=True)
class Row:
    """A row that needs attributes."""

    cells: Sequence[str | Cell]
    attributes: Attributes = field(default_factory=dict)


def table(
    header: Sequence[str | Cell],
    rows: Iterable[Sequence[str | Cell] | Row],
    attributes: Attributes | None = None,
    named_rows: bool = True,
) -> str:
    """With `named_rows`, each row's first cell is its heading."""
    head = "".join(_cell(cell, "col") for cell in header)
    body = "".join(_row(row if isinstance(row, Row) else Row(row), named_rows) for row in rows)
    return _element("table", attributes or {}, f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody>")


def _row(row: Row, named: bool) -> str:
    cells = (_cell(cell, "row" if named and index == 0 else "") for index, cell in enumerate(row.cells))
    return _element("tr", row.attributes, "".join(cells))


def _cell(cell: str | Cell, heads: str) -> str:
    """`heads` is "col" or "row" for a heading. An empty cell heads nothing, so screen readers skip it."""
    html, attributes = (cell, {}) if isinstance(cell, str) else (cell.html, cell.attributes)
    if heads and html:
        return _element("th", {"scope": heads, **attributes}, html)
    return _element("td", attributes, html)


def _element(tag: str, attributes: Attributes, html: str) -> str:
    written = "".join(f' {name}="{for_html(str(value))}"' for name, value in attributes.items())
    return f"<{tag}{written}>{html}</{tag}>"
