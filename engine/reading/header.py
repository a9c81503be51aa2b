"""Find the row that names the columns, among titles, notes and data."""

import re
from collections import Counter

from ..checks import refuse
from .names import COMMON_LABELS, could_be_name, fold, is_known
from .report import Options, Report, Row, quote

TOP = 30  # a header is looked for in this many rows
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
PLACEHOLDER = re.compile(r"(v|x|c|col|column|field|var)[ _]?\d+", re.IGNORECASE)


def filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def column(rows: list[Row], position: int) -> list[str]:
    """A column's values, without the empty ones."""
    return [cells[position] for _, cells in rows if position < len(cells) and cells[position]]


def numeric(values: list[str]) -> bool:
    return bool(values) and sum(bool(NUMBER.fullmatch(value)) for value in values) >= 0.9 * len(values)


def usual(counts: list[int]) -> int:
    """The most common count; in a tie the latest, since titles come first."""
    return Counter(reversed(counts)).most_common(1)[0][0]


def split_header(head: list[Row], options: Options, report: Report) -> tuple[list[str], list[Row]]:
    """The columns' names (none without a header) and the rows of data, from a table's first rows."""
    if options.header_line == 0:
        return [], head
    if options.header_line is not None:
        lines = [line for line, _ in head]
        if options.header_line not in lines:
            refuse("header_line", options.header_line, "0, or a line near the top that isn't empty")
        start, named = lines.index(options.header_line), True
    elif (known := known_header(head)) is not None:
        start, named = known, True
    else:
        start, named = unknown_header(head, report)
    report.skipped["above the table"] += start
    if not named:
        return [], head[start:]
    report.header_line, names = head[start]
    return names, head[start + 1 :]


def known_header(head: list[Row]) -> int | None:
    """The position of the row with the most names like "text" or "label", if there is one."""
    if not head:
        return None
    width = usual([filled(cells) for _, cells in head])
    scores = {}
    for position, (_, cells) in enumerate(head[:TOP]):
        known = sum(map(is_known, cells))
        if not known or filled(cells) < min(width, 2):
            continue
        # One known word may be chance: a text that reads "Review", or a label "question".
        above = sum(filled(earlier) >= width for _, earlier in head[:position])
        if known > 1 or (above <= 2 * (width > 1) and stands_out(head, position)):
            scores[position] = known, filled(cells)
    return max(scores, key=scores.__getitem__, default=None)


def stands_out(head: list[Row], position: int) -> bool:
    """Whether a row could be a header: no number or usual label, and no value that its column repeats."""
    cells = head[position][1]
    others = [row for row in head if row[1] != cells]
    return not any(
        NUMBER.fullmatch(cell) or fold(cell) in COMMON_LABELS or cell in column(others, place)
        for place, cell in enumerate(cells)
        if cell
    ) and (2 * sum(map(could_be_name, cells)) > len(cells))


def unknown_header(head: list[Row], report: Report) -> tuple[int, bool]:
    """Where a table without known names starts, and whether that row is a header."""
    width = usual([filled(cells) for _, cells in head])
    full = [position for position, (_, cells) in enumerate(head[:TOP]) if filled(cells) >= min(width, 2)]
    if not full:
        return 0, False
    # Details of an export may be as wide as the table, but then an empty line parts them from it.
    after_gap = [position for position in full[1:] if head[position][0] > head[position - 1][0] + 1]
    for position in [*after_gap[:1], full[0]]:
        line, cells = head[position]
        names = [cell for cell in cells if cell]
        if all(map(PLACEHOLDER.fullmatch, names)) or (len(names) > 1 and counts_from_zero(names)):
            return position, True
        if all(map(could_be_name, names)) and stands_out(head, position) and unlike_rest(head, position):
            report.notices.append(
                f"Line {line} ({quote(', '.join(names))}) was taken for a header, since it is unlike the "
                "rows below. If it is data, set the header line to 0."
            )
            return position, True
    line, cells = head[full[0]]
    if len(head) > 1 and all(re.fullmatch(r"\w*", cell) for cell in cells) and stands_out(head, full[0]):
        report.notices.append(f"Line {line} was read as data. If it is a header, choose it as header line.")
    return full[0], False


def counts_from_zero(names: list[str]) -> bool:
    """The header that pandas writes for columns without names."""
    return names == [str(number) for number in range(len(names))]


def unlike_rest(head: list[Row], position: int) -> bool:
    """Whether a row has a word above a column of numbers, or new values above labels and longer texts."""
    cells = head[position][1]
    columns = [(cell, column(head[position + 1 :], place)) for place, cell in enumerate(cells) if cell]
    if any(numeric(values) for _, values in columns):
        return True
    labels = any(
        len(set(values)) < len(values) or COMMON_LABELS.issuperset(map(fold, values))
        for _, values in columns
        if values
    )
    texts = any(
        len(cell.split()) <= 2 and sum(len(value) > len(cell) for value in values) > 0.7 * len(values)
        for cell, values in columns
        if len(set(values)) > 0.5 * len(values)
    )
    return labels and texts
