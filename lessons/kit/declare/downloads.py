"""Files that a page offers. None is built until it is asked for."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Columns = Mapping[str, Any]  # a list or an array under each heading, all of one length

GUARD_HEADING = "apostrophe added so that it is not read as a formula"
_PLAIN_NUMBER = re.compile(r"[+-]?(\d++[.,]?\d*+|[.,]\d+)([eE][+-]?\d+)?%?", re.ASCII)


@dataclass(frozen=True)
class Download:
    """Any file. `name` is the name that it is saved under."""

    label: str
    name: str
    make: Callable[[], bytes | str]


@dataclass(frozen=True)
class TableDownload:
    """A table, which is saved as CSV."""

    label: str
    name: str
    columns: Callable[[], Columns]

    def make(self) -> bytes:
        return as_csv(self.columns())


def stacked(heading: str, tables: Mapping[Any, Columns]) -> Columns:
    """Tables with the same columns, one under another. A first column says which each row is from."""
    names = [name for name, table in tables.items() for _ in next(iter(table.values()))]
    keys = next(iter(tables.values()))
    return {heading: names} | {
        key: [cell for table in tables.values() for cell in table[key]] for key in keys
    }


def as_frame(columns: Columns) -> pandas.DataFrame:
    import pandas  # imported late, since it takes 66 MB and only downloads need it

    return pandas.DataFrame(dict(columns))


def as_numbers(columns: Columns) -> pandas.DataFrame:
    """The table as a DataFrame. In a column of numbers, a cell that is empty or "nan" becomes NaN."""
    frame = as_frame(columns)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        cells = frame[name].tolist()
        words = [cell for cell in cells if isinstance(cell, str | bool | tuple)]
        if set(words) <= {"", "nan"} and words != ["nan"] * len(cells):
            frame[name] = [float("nan" if cell in ("", None) else cell) for cell in cells]
    return frame


def as_csv(columns: Columns) -> bytes:
    """A CSV file that Excel opens as UTF-8, in which no text starts a formula.

    An apostrophe goes before any text that would. A last column then says where that was done.
    """
    frame = as_frame(columns).rename(columns=lambda name: f"'{name}" if _starts_formula(name) else name)
    guarded: dict[int, list[str]] = {}
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        cells = frame[name].tolist()
        rows = [row for row, cell in enumerate(cells) if _starts_formula(cell)]
        for row in rows:
            cells[row] = f"'{cells[row]}"
            guarded.setdefault(row, []).append(str(name))
        if rows:
            frame[name] = cells
    if guarded:
        frame[GUARD_HEADING] = [", ".join(guarded.get(row, ())) for row in range(len(frame))]
    return frame.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig", errors="replace")


def _starts_formula(cell: object) -> bool:
    if not isinstance(cell, str) or _PLAIN_NUMBER.fullmatch(cell):
        return False
    return cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
