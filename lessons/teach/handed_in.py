"""Merges the CSV files that students hand in."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import dropwhile

from looplab.engine import InputError
from looplab.engine.reading.files import guess_encoding
from looplab.lessons.kit.classroom.answers import HEADINGS
from looplab.lessons.kit.classroom.record import SKIPPED
from looplab.lessons.kit.declare.downloads import GUARD_HEADING, Columns
from looplab.lessons.kit.text import clip

MOST_FILES = 500
MOST_BYTES = 1_000_000  # in one file
NEEDED = HEADINGS[: HEADINGS.index("goal_met") + 1]  # the first release wrote only these

Row = dict[str, str]


@dataclass
class Merged:
    files: list[tuple[str, list[Row]]] = field(default_factory=list)  # each with its name
    notices: list[str] = field(default_factory=list)

    def every_answer(self) -> Columns:
        rows = [{"file": name, **row} for name, rows in self.files for row in rows]
        return {heading: [row[heading] for row in rows] for heading in ("file", *HEADINGS)}

    def by_student(self) -> Columns:
        tables = [rows for _, rows in self.files]
        return {
            "name": [rows[0]["name"] for rows in tables],
            "file": [name for name, _ in self.files],
            "answered": [sum(row["prediction"] not in ("", SKIPPED) for row in rows) for rows in tables],
            "right at first": [sum(row["right"] == "yes" for row in rows) for rows in tables],
            "goals met": [sum(row["goal_met"] == "yes" for row in rows) for rows in tables],
        }


def merge(files: Iterable[tuple[str, bytes]]) -> Merged:
    """Each file is a name and its bytes. One that can't be read is left out, with a notice."""
    merged = Merged()
    for count, (name, data) in enumerate(files):
        if count == MOST_FILES:
            merged.notices.append(f"Only the first {MOST_FILES} files were read.")
            break
        try:
            rows = _rows(data)
        except InputError as error:
            merged.notices.append(f"{clip(name, 80)} was left out. {error}")
            continue
        student = rows[0]["name"]
        same_name = [other for _, other in merged.files if student and other[0]["name"] == student]
        if rows in same_name:
            merged.notices.append(f"{clip(name, 80)} was left out. It repeats an earlier file.")
            continue
        if same_name:
            merged.notices.append(f"More than one file has the name {clip(student, 80)}. All are kept.")
        merged.files.append((name, rows))
    merged.files.sort(key=lambda file: (file[1][0]["name"].casefold(), file[0]))
    return merged


def _headings(line: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in line]


def _rows(data: bytes) -> list[Row]:
    if not 0 < len(data) <= MOST_BYTES:
        raise InputError("It is larger than 1 MB." if data else "It is empty.")
    try:
        text = data.decode(guess_encoding(data)).lstrip("\ufeff")
        # A spreadsheet may have saved it again, with another separator and a title above the headings.
        top = next((line for line in text.splitlines() if NEEDED[-1] in line.lower()), "")
        delimiter = max(",;\t", key=top.count)
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        lines = list(dropwhile(lambda line: not set(NEEDED) <= set(_headings(line)), filter(any, reader)))
    except (InputError, UnicodeError, csv.Error):
        raise InputError("It can't be read as a CSV file.") from None
    if len(lines) < 2:
        raise InputError("It is not a file of Loop Lab answers.")
    rows = []
    for number, line in enumerate(lines[1:], 2):
        if len(line) != len(lines[0]):
            raise InputError(f"Row {number} has {len(line)} cells, and the headings have {len(lines[0])}.")
        cells = dict(zip(_headings(lines[0]), line, strict=True))
        guarded = cells.get(GUARD_HEADING, "").split(", ")  # the merged file gets its own apostrophes
        rows.append({each: cells.get(each, "").removeprefix("'" * (each in guarded)) for each in HEADINGS})
    return rows
