"""The options with which a caller overrules the reader, and the reader's report of what it did."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Integral

from looplab.engine.checks import flag, refuse, whole

# The formats that later steps ask about. A report's format is also shown to the user.
TABLE, LINES, LABELLED_LINES = "table", "one text a line", "a label, then its text"
MAX_OFFERED = 200  # files of an archive; any other can still be named

Ranks = Mapping[str, tuple[int, ...]]
Row = tuple[int, list[str]]
"""The number of the line on which a row starts, and its cells."""


@dataclass
class Table:
    rows: Iterator[Row]
    names: list[str] | None = None  # None where a header may be among the rows
    plain_text: bool = False  # not a spreadsheet's file, so a header would be unusual


@dataclass(frozen=True)
class Options:
    """Choices that overrule the reader's own. None leaves a choice to the reader."""

    text_column: str | int | None = None  # a name in any letter case, or a position from 0
    label_column: str | int | None = None  # the same, or False for no labels
    encoding: str | None = None
    separator: str | None = None  # one character, or "" for one text a line
    quoted: bool | None = None  # whether " wraps a field, or is only text
    header_line: int | None = None  # counted from 1; 0 for no header
    sheet: str | None = None
    skip_misfits: bool = False  # skip and count the rows that break the format, rather than refuse the file
    memory: int | None = None  # the most bytes that the unpacked file and what is read from it may take
    pasted: bool = False  # typed or pasted, so only tabs or a header make it a table
    member: str | None = None  # which file of a zip archive, or which split of a JSON object
    label_first: bool = False  # each line is a label, a space and a text
    max_words: int | None = None  # of word vectors, read only the first ones

    def __post_init__(self) -> None:
        for name, column in ("text_column", self.text_column), ("label_column", self.label_column):
            position = isinstance(column, Integral) and not isinstance(column, bool) and int(column) >= 0
            unlabelled = name == "label_column" and column is False
            if not (column is None or isinstance(column, str) or position or unlabelled):
                refuse(name, column, "a column's name, or its position from 0")
        for name, text in ("encoding", self.encoding), ("sheet", self.sheet), ("member", self.member):
            if not isinstance(text, str | None):
                refuse(name, text, "a name")
        mark = self.separator
        if mark is not None and (not isinstance(mark, str) or len(mark) > 1 or mark in ('"', "\n", "\r")):
            refuse("separator", mark, 'one character other than a quote or a line end, or "" for none')
        if self.quoted is not None:
            flag("quoted", self.quoted)
        if self.header_line is not None:
            whole("header_line", self.header_line)
        if self.max_words is not None:
            whole("max_words", self.max_words, least=1)
        if self.memory is not None:
            whole("memory", self.memory)
        for name in "skip_misfits", "pasted", "label_first":
            flag(name, getattr(self, name))


@dataclass
class Report:
    """How a file was read. A field that doesn't apply to its format keeps its default."""

    format: str = ""
    encoding: str | None = None
    separator: str | None = None
    quoted: bool | None = None
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    members: list[str] = field(default_factory=list)
    member: str | None = None
    header_line: int = 0
    columns: list[str] = field(default_factory=list)
    text_column: int | None = None
    label_column: int | None = None
    text_choices: list[int] = field(default_factory=list)  # the columns that could hold the texts
    label_choices: list[int] = field(default_factory=list)
    first_rows: dict[int, list[str]] = field(default_factory=dict)  # the first cells of each of those
    possible_header: int = 0  # a line that could be the header and could be data
    may_start_with_labels: bool = False  # `label_first` is worth a try
    skipped: Counter[str] = field(default_factory=Counter)  # a count for each reason
    notices: list[str] = field(default_factory=list)  # doubts and changes, a sentence each
    # The notices that the user can settle by looking at the first rows.
    doubts: list[str] = field(default_factory=list)

    def doubt(self, notice: str) -> None:
        self.notices.append(notice)
        self.doubts.append(notice)

    def choose(self, kind: str, argument: str, wanted: str | None, ranks: Ranks) -> tuple[list[str], str]:
        """Chooses among files, sheets or splits.

        Returns the names to offer, and the wanted one or else the best ranked.
        """
        best = max(ranks, key=ranks.__getitem__) if wanted is None else wanted
        if best not in ranks:
            refuse(argument, wanted, f"one of {either(list(ranks), 20)}")
        if wanted is None and (others := [name for name in ranks if name != best]):
            self.notices.append(f"The {kind} {quote(best)} was read, and not {either(others)}.")
        return list(ranks)[:MAX_OFFERED], best

    def located(self, problem: str) -> str:
        """A message with a line's number must also name the archive's file."""
        return f"In {quote(self.member)}: {problem}" if self.member else problem

    def remarks(self) -> list[str]:
        """The notices, and a sentence that counts what was skipped."""
        counts = ", ".join(f"{count:,} {reason}" for reason, count in self.skipped.items() if count)
        return [*self.notices, *([f"Rows skipped: {counts}."] if counts else [])]


def quote(text: str) -> str:
    """A piece of the user's file, short enough for a message."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def either(names: list[str], most: int = 4) -> str:
    return " or ".join(map(quote, names[:most])) + f" or {len(names) - most:,} more" * (len(names) > most)
