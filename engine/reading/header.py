"""Find the row that names the columns, among titles, notes and data."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from looplab.engine.checks import InputError, refuse
from looplab.engine.reading.limits import HEAD, MAX_COLUMNS
from looplab.engine.reading.names import COMMON_LABELS, could_be_name, fold, is_known, like_known, words
from looplab.engine.reading.report import LINES, Options, Report, Row, quote

TOP = 30  # a header is looked for in this many rows
NUMBER = re.compile(r"[-+]?(\d++([.,]\d*+)?|\.\d++)(e[-+]?\d++)?", re.IGNORECASE)
PLACEHOLDER = re.compile(r"(v|x|c|col|column|field|var)[ _]?\d+", re.IGNORECASE)


def filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def column(rows: list[Row], position: int) -> list[str]:
    """A column's values, without the empty ones."""
    return [cells[position] for _, cells in rows if position < len(cells) and cells[position]]


def numeric(values: list[str]) -> bool:
    return bool(values) and sum(bool(NUMBER.fullmatch(value)) for value in values) >= 0.9 * len(values)


def repeats(values: list[str]) -> bool:
    return len(set(values)) <= 0.75 * len(values)


def surely_labels(values: list[str]) -> bool:
    """Whether the values are numbers, common labels, or a few short classes that each occur often."""
    few = 3 * len(set(values)) <= len(values) and sum(map(len, values)) <= 60 * len(values)
    return bool(values) and (few or numeric(values) or COMMON_LABELS.issuperset(map(fold, set(values))))


def usual(counts: list[int]) -> int:
    """The most common count. In a tie it is the later one, since a title stands above the table."""
    return Counter(reversed(counts)).most_common(1)[0][0]


def first_rows(rows: Iterator[Row], report: Report) -> list[Row]:
    """The first rows that aren't empty, with their cells stripped."""
    head = []
    for line, cells in rows:
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"Line {line:,} has {len(cells):,} columns; the limit is {MAX_COLUMNS:,}.")
        if any(stripped := [cell.strip() for cell in cells]):
            head.append((line, stripped))
            if len(head) == HEAD or len(head) * len(cells) > 100 * HEAD:  # fewer, if they are wide
                break
        else:
            report.skipped["empty"] += 1
    return head


class Header(NamedTuple):
    position: int  # among the first rows
    taken: bool  # whether this row is a header; if not, it is the first row that could be data
    in_doubt: bool = False


def split_header(
    head: list[Row], plain_text: bool, options: Options, report: Report
) -> tuple[list[str], list[Row]]:
    """The columns' names (none without a header) and the rows of data, from a table's first rows."""
    one_column = all(filled(cells) == 1 for _, cells in head)
    start, taken, in_doubt = above_one_column(head, plain_text, report) if one_column else find_header(head)
    line, cells = head[start]
    report.possible_header = line if in_doubt else 0
    if options.header_line:
        lines = [line for line, _ in head]
        if options.header_line not in lines:
            refuse("header_line", options.header_line, "0, or a line near the top that isn't empty")
        start, taken = lines.index(options.header_line), True
    elif options.header_line == 0:
        start, taken = start if in_doubt else 0, False
    elif in_doubt:
        reading, other = ("taken for a header", "data") if taken else ("read as data", "a header")
        shown = quote(", ".join(filter(None, cells)))
        report.doubt(f"Line {line} ({shown}) was {reading}. If it is {other}, choose that.")
    if one_column and not taken:  # a title can't be told from a text
        start = 0
    report.skipped["above the table"] += start
    if not taken:
        return [], head[start:]
    (report.header_line, names), rows = head[start], head[start + 1 :]
    if all(filled(cells) > len(names) for _, cells in rows) and numeric(column(rows, 0)):
        names = ["", *names] if len(set(column(rows, 0))) == len(rows) > 2 else names  # R's row numbers
    return names, rows


def find_header(head: list[Row]) -> Header:
    """The row near the top that looks most like a header.

    A row below some data needs two known names, such as "text" and "label".
    """
    least = min(usual([filled(cells) for _, cells in head]), 2)
    # pandas gives its row numbers no name, so its header may be an empty cell and one name.
    top = [at for at, (_, row) in enumerate(head[:TOP]) if filled(row) >= least or row[:-1] == [""]] or [0]
    # Notes above an exported table may be as wide as the table, but an empty line then follows them.
    after_gap = [at for at in top[1:] if head[at][0] > head[at - 1][0] + 1]
    early, ranks = top[:3] + after_gap[:1] if least > 1 else top[:1], {}
    for at in top:
        names = list(filter(None, head[at][1]))
        if at in early and (all(map(PLACEHOLDER.fullmatch, names)) or counts_from_zero(names)):
            return Header(at, True)
        if at in early or sum(map(is_known, names)) > 1:
            votes, known, recurs = vote(head, at)
            if known > 1 or (at in early and sum(votes) > 0):
                in_doubt = known < 2 and (min(votes) < 0 or not known or at > top[0])
                ranks[Header(at, True, in_doubt)] = known, sum(votes), len(names), -at if known else at
            elif at == top[0]:
                close = sum(votes) == 0 or (sum(votes) == -1 and max(votes) > 0)
                # Numbers alone, such as years, may well name the columns of a table of texts.
                close |= all(map(NUMBER.fullmatch, names)) and not all(
                    numeric(column(head[at + 1 :], index)) for index in range(len(names))
                )
                ranks[Header(at, False, close and len(head) > 1)] = 0, 0, 0, 0
            early = [] if recurs else early
    return max(ranks, key=ranks.__getitem__)


def vote(head: list[Row], position: int) -> tuple[list[int], int, bool]:
    """Each cell's vote for a header, the number of known names, and whether a cell recurs in its column."""
    cells, votes, known, recurs = head[position][1], [], 0, False
    others = [row for row in head if row[1] != cells and not row[1][0].startswith("# ")]
    below = [column(head[position + 1 : position + 200], index) for index in range(min(len(cells), 50))]
    longest = max(below, key=lambda values: sum(map(len, values)))
    for index, (cell, values) in enumerate(zip(cells, below, strict=False)):
        if (again := cell in column(others, index)) or NUMBER.fullmatch(cell):
            points, recurs = -1, recurs or again
        elif cell and stands_out(cell, values):
            points = 1 + numeric(values) + is_known(cell) + 2 * cell.endswith("?")
        elif not cell or is_known(cell) or like_known(cell) or PLACEHOLDER.fullmatch(cell):
            points = bool(cell)
        else:  # a name is short, and shorter than most of the texts below it
            as_long = values is longest and 2 * sum(len(text) > len(cell) for text in values) <= len(values)
            value = as_long or len(cell.split()) > 2 or fold(cell) in COMMON_LABELS
            points = -value if could_be_name(cell) else -2
        votes.append(points)
        known += points > 0 and is_known(cell)
    return votes, known + sum(map(is_known, cells[50:])), recurs


def stands_out(cell: str, below: list[str]) -> bool:
    """Whether a cell differs from the rest of a column of numbers or of a few classes."""
    capital = cell.istitle() and all(value.islower() and " " not in value for value in below)
    few = repeats(below) and list(Counter(below).values()).count(1) <= 3 + len(below) // 8
    classes = capital or few or COMMON_LABELS.issuperset(map(fold, below))
    return bool(below) and (numeric(below) or (classes and fold(cell) not in COMMON_LABELS))


def above_one_column(head: list[Row], plain_text: bool, report: Report) -> Header:
    """The header of a table with one column. Only a known name can show that a row is not a text."""
    lines, texts = [line for line, _ in head], ["".join(cells) for _, cells in head]
    start = next((at for at, text in enumerate(texts[:TOP]) if not text.startswith(("# ", "sep="))), 0)
    gaps = [below > line + 1 for line, below in pairwise(lines[start : start + 3])]
    start += gaps == [True, False] and could_be_name(texts[start])  # a title, and an empty line below it
    first, *rest = texts[start:]
    known = is_known(first) and (first.isidentifier() or report.format != LINES)
    numbered = rest and words(rest[0]) == words(first) and first[-1].isdigit()  # "Text 1", "Text 2"
    if (known or PLACEHOLDER.fullmatch(first)) and not numbered:
        return Header(start, True)
    short = could_be_name(first) and sum(len(text) > 1.5 * len(first) for text in rest) > len(rest) / 2
    asks = first.endswith(("?", ":")) and not any(text.endswith(first[-1]) for text in rest)
    phrase = not plain_text and not first.endswith((".", "!", "。"))
    return Header(start, False, bool(rest) and (short or asks or phrase))


def counts_from_zero(names: list[str]) -> bool:
    """The header that pandas writes for columns without names."""
    return len(names) > 1 and names == [str(number) for number in range(len(names))]


def known_names(head: list[Row]) -> tuple[int, int]:
    """The position of a table's header, and how many of its names are such as "text". 0 without one."""
    position, taken, _ = find_header(head)
    return position, taken * sum(is_known(c) or bool(PLACEHOLDER.fullmatch(c)) for c in head[position][1])
