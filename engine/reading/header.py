"""Find the row that names the columns, among titles, notes and data."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from looplab.engine.checks import InputError, refuse
from looplab.engine.reading.limits import HEAD, MAX_COLUMNS
from looplab.engine.reading.names import COMMON_LABELS, could_be_name, fold, is_known, words
from looplab.engine.reading.report import LINES, Options, Report, Row, quote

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


def repeats(values: list[str]) -> bool:
    return len(set(values)) <= 0.75 * len(values)


def usual(counts: list[int]) -> int:
    """The most common count; in a tie the latest, since titles come first."""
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


def split_header(
    head: list[Row], plain_text: bool, options: Options, report: Report
) -> tuple[list[str], list[Row]]:
    """The columns' names (none without a header) and the rows of data, from a table's first rows."""
    if options.header_line == 0:
        return [], head
    if options.header_line is not None:
        lines = [line for line, _ in head]
        if options.header_line not in lines:
            refuse("header_line", options.header_line, "0, or a line near the top that isn't empty")
        start, named = lines.index(options.header_line), True
    elif all(filled(cells) == 1 for _, cells in head):
        start, named = single_column_header(head, plain_text, report)
    elif (known := known_header(head)) is not None:
        start, named = known, True
    else:
        start, named = unknown_header(head, report)
    report.skipped["above the table"] += start
    if not named:
        return [], head[start:]
    (report.header_line, names), rows = head[start], head[start + 1 :]
    if all(filled(cells) > len(names) for _, cells in rows) and numeric(column(rows, 0)):
        names = ["", *names] if len(set(column(rows, 0))) == len(rows) > 2 else names  # R's row numbers
    return names, rows


def known_header(head: list[Row]) -> int | None:
    """The position of the row with the most names like "text" or "label", if there is one."""
    if not head:
        return None
    width = usual([filled(cells) for _, cells in head])
    scores = {}
    for position, (_, cells) in enumerate(head[:TOP]):
        known = sum(map(is_known, cells))
        beside_index = width == len(cells) == 2 and not cells[0]  # pandas gives its row numbers no name
        if not known or (filled(cells) < min(width, 2) and not beside_index):
            continue
        # Known words may be chance: a text that reads "Review", or a label "question".
        above = sum(filled(earlier) >= width for _, earlier in head[:position])
        alone = above <= 2 * (width > 1) and 2 * sum(map(could_be_name, cells)) > len(cells)
        if (alone and stands_out(head, position)) or (known > 1 and not holds_a_label(head, position)):
            scores[position] = known, filled(cells)
    return max(scores, key=scores.__getitem__, default=None)


def holds_a_label(head: list[Row], position: int) -> bool:
    """Whether a row has a value that its column has elsewhere too, and that column is one of labels."""
    cells = head[position][1]
    others = [row for row in head if row[1] != cells and not row[1][0].startswith("#")]
    columns = (column(others, place) for place in range(len(cells)))
    return any(cell in values and repeats(values) for cell, values in zip(cells, columns, strict=True))


def stands_out(head: list[Row], position: int) -> bool:
    """Whether a row could be a header: no number or usual label, and no value that its column repeats."""
    cells = head[position][1]
    others = [row for row in head if row[1] != cells]
    return not any(
        NUMBER.fullmatch(cell) or fold(cell) in COMMON_LABELS or cell in column(others, place)
        for place, cell in enumerate(cells)
        if cell
    )


def single_column_header(head: list[Row], plain_text: bool, report: Report) -> tuple[int, bool]:
    """As `unknown_header`. With no labels beside it, only a known name proves that a row is no text."""
    lines, texts = [line for line, _ in head], ["".join(cells) for _, cells in head]
    start = next((at for at, text in enumerate(texts[:TOP]) if not text.startswith(("# ", "sep="))), 0)
    gaps = [below > line + 1 for line, below in pairwise(lines[start : start + 3])]
    start += gaps == [True, False] and could_be_name(texts[start])  # a title, and an empty line below it
    first, *rest = texts[start:]
    known = is_known(first) and (first.isidentifier() or report.format != LINES)
    numbered = rest and words(rest[0]) == words(first) and first[-1].isdigit()  # "Text 1", "Text 2"
    if (known or PLACEHOLDER.fullmatch(first)) and not numbered:
        return start, True

    short = could_be_name(first) and sum(len(text) > 1.5 * len(first) for text in rest) > len(rest) / 2
    asks = first.endswith(("?", ":")) and not any(text.endswith(first[-1]) for text in rest)
    if rest and (short or asks or not (plain_text or first.endswith((".", "!", "。")))):
        suspect_header(lines[start], first, report)
    return 0, False


def suspect_header(line: int, text: str, report: Report) -> None:
    report.possible_header = line
    report.notices.append(
        f"Line {line} ({quote(text)}) was read as data. If it is a header, choose it as the header line."
    )


def unknown_header(head: list[Row], report: Report) -> tuple[int, bool]:
    """Where a table without known names starts, and whether that row is a header."""
    width = usual([filled(cells) for _, cells in head])
    full = [position for position, (_, cells) in enumerate(head[:TOP]) if filled(cells) >= min(width, 2)]
    if not full:
        return 0, False
    # Details of an export may be as wide as the table, but then an empty line parts them from it.
    after_gap = [position for position in full[1:] if head[position][0] > head[position - 1][0] + 1]
    for position in [*after_gap[:1], *last_above_labels(head), full[0]]:
        line, cells = head[position]
        names = [cell for cell in cells if cell]
        if all(map(PLACEHOLDER.fullmatch, names)) or (len(names) > 1 and counts_from_zero(names)):
            return position, True
        if stands_out(head, position) and unlike_rest(head, position):
            report.notices.append(
                f"Line {line} ({quote(', '.join(names))}) was taken for a header, since it is unlike the "
                "rows below. If it is data, choose no header."
            )
            return position, True
    line, cells = head[full[0]]
    if len(head) > 1 and all(re.fullmatch(r"\w*", cell) for cell in cells) and stands_out(head, full[0]):
        suspect_header(line, ", ".join(filter(None, cells)), report)
    return full[0], False


def last_above_labels(head: list[Row]) -> Iterator[int]:
    """For each column of labels, the last of the top rows to hold something else there."""
    top, body = head[:5], head[5:]
    for place in range(len(head[-1][1])):
        counts = Counter(map(fold, column(body, place)))
        if counts and min(counts.values()) > 1:
            labelled = [fold("".join(cells[place : place + 1])) in counts for _, cells in top]
            if any(labelled) and not labelled[0]:
                yield labelled.index(True) - 1


def counts_from_zero(names: list[str]) -> bool:
    """The header that pandas writes for columns without names."""
    return names == [str(number) for number in range(len(names))]


def unlike_rest(head: list[Row], position: int) -> bool:
    """Whether a row has names above numbers, or above labels and longer texts, or a question above labels."""
    cells = head[position][1]
    below = [(cell, column(head[position + 1 :], place)) for place, cell in enumerate(cells) if cell]
    below = [(cell, values) for cell, values in below if values]
    if any(cell.endswith("?") and (repeats(values) or numeric(values)) for cell, values in below):
        return True  # a survey's export
    labels = any(
        len(set(values)) < len(values)
        or COMMON_LABELS.issuperset(map(fold, values))
        or (cell.istitle() and all(map(str.islower, values)))
        for cell, values in below
    )
    texts = any(
        len(cell.split()) <= 2 and sum(len(value) > len(cell) for value in values) > 0.7 * len(values)
        for cell, values in below
        if not repeats(values)
    )
    return all(map(could_be_name, cells)) and (
        any(numeric(values) for _, values in below) or (labels and texts)
    )
