"""Files that a page offers. None is built until it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Columns = Mapping[str, Any]  # a list or an array under each heading, all of one length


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


def as_frame(columns: Columns) -> pandas.DataFrame:
    import pandas  # it takes 66 MB, which a server that nobody downloads from can save

    return pandas.DataFrame(dict(columns))


def as_csv(columns: Columns) -> bytes:
    """A CSV file that Excel opens as UTF-8, in which no text starts a formula. Numbers stay numbers."""
    frame = as_frame(columns).rename(columns=_guarded)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        frame[name] = frame[name].map(_guarded)
    return frame.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig", errors="replace")


def _guarded(cell: Any) -> Any:
    """A spreadsheet takes a cell for text if an apostrophe leads it."""
    risky = isinstance(cell, str) and (
        cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    )
    return f"'{cell}" if risky else cell
