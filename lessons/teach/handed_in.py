"""Merges the CSV files that students hand in."""

import csv
import io
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from looplab.engine import InputError
from looplab.engine.reading.files import guess_encoding
from looplab.lessons.kit.classroom.answers import HEADINGS
from looplab.lessons.kit.classroom.record import SKIPPED
from looplab.lessons.kit.declare.downloads import GUARD_HEADING, Columns
from looplab.lessons.kit.text import clip

MOST_FILES = 500
MOST_BYTES = 1_000_000  # in one file
MOST_ROWS = 10_000  # in one file, which may be the table of a whole class
MOST_ROWS_IN_ALL = 50_000
MOST_MEMORY = 24_000_000  # bytes, for all of the rows
NEEDED = HEADINGS[: HEADINGS.index("goal_met") + 1]  # the first release wrote only these

Row = tuple[str, ...]  # a cell under each of HEADINGS


class Student(NamedTuple):
    file: str
    rows: list[Row]

    @property
    def name(self) -> str:
        return self.rows[0][0]

    def column(self, heading: str) -> list[str]:
        return [row[HEADINGS.index(heading)] for row in self.rows]


@dataclass
class Merged:
    files: list[Student] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    size: int = 0  # the bytes of memory that the rows take, at most

    def every_answer(self) -> Columns:
        cells = {
            heading: [cell for each in self.files for cell in each.column(heading)] for heading in HEADINGS
        }
        return {"file": [each.file for each in self.files for _ in each.rows], **cells}

    def by_student(self) -> Columns:
        predictions = [each.column("prediction") for each in self.files]
        return {
            "name": [each.name for each in self.files],
            "file": [each.file for each in self.files],
            "answered": [sum(cell not in ("", SKIPPED) for cell in cells) for cells in predictions],
            "right at first": [each.column("right").count("yes") for each in self.files],
            "goals met": [each.column("goal_met").count("yes") for each in self.files],
        }


def merge(files: Iterable[tuple[str, bytes]]) -> Merged:
    """Each file is a name and its bytes. One that can't be read is left out, with a notice."""
    merged = Merged()
    for number, (name, data) in enumerate(files):
        try:
            students = _students(clip(name, 100), data)
        except InputError as error:
            merged.notices.append(f"{clip(name, 80)} was left out. {error}")
            students = []
        if limit := f"{MOST_FILES} files" if number == MOST_FILES else _limit_passed(merged, students):
            merged.notices.append(
                f"{clip(name, 80)} and the files after it were left out. A table may have {limit}."
            )
            break
        for student in students:
            _add(merged, student)
    merged.files = _told_apart(sorted(merged.files, key=lambda each: (each.name.casefold(), each.file)))
    return merged


def _limit_passed(merged: Merged, students: list[Student]) -> str:
    everyone = [*merged.files, *students]
    if len(everyone) > MOST_FILES:
        return f"{MOST_FILES} students"
    if sum(len(each.rows) for each in everyone) > MOST_ROWS_IN_ALL:
        return f"{MOST_ROWS_IN_ALL:,} rows"
    if merged.size + sum(map(_size, students)) > MOST_MEMORY:
        return f"{MOST_MEMORY // 10**6} MB of answers"
    return ""


def _size(student: Student) -> int:
    cells = {id(cell): cell for row in student.rows for cell in row}
    return sum(map(sys.getsizeof, [student.file, student.rows, *student.rows, *cells.values()]))


def _add(merged: Merged, student: Student) -> None:
    """Two students without a name may give the same answers, so only their files' names tell them apart."""
    file, twins = clip(student.file, 80), [each for each in merged.files if each.rows == student.rows]
    if any(student.name or each.file == student.file for each in twins):
        merged.notices.append(f"{file} was left out. It repeats an earlier file.")
        return
    if twins:
        merged.notices.append(
            f"{file} has no name, and the same answers as {clip(twins[0].file, 80)}. Both are kept."
        )
    elif student.name and any(each.name == student.name for each in merged.files):
        merged.notices.append(f"More than one file has the name {clip(student.name, 80)}. All are kept.")
    merged.files.append(student)
    merged.size += _size(student)


def _told_apart(students: list[Student]) -> list[Student]:
    """Numbers the files that have the same file name and the same student's name.

    Otherwise they would become one student when the merged table is uploaded again.
    """
    seen: dict[tuple[str, str], Student] = {}
    for student in students:
        names = (student.file if number == 1 else f"{student.file} ({number})" for number in count(1))
        file = next(name for name in names if (name, student.name) not in seen)
        seen[file, student.name] = student._replace(file=file)
    return list(seen.values())


def _students(file: str, data: bytes) -> list[Student]:
    """The students in a file. A student's file has one, and a merged table has many."""
    if not 0 < len(data) <= MOST_BYTES:
        raise InputError("It is larger than 1 MB." if data else "It is empty.")
    rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
    texts: dict[str, str] = {}  # equal cells share one string
    for cells in _records(data):
        row = tuple(texts.setdefault(cell := cells.get(each, ""), cell) for each in HEADINGS)
        rows[cells.get("file") or file, cells["name"]].append(row)
    if not rows:
        raise InputError("It is not a file of Loop Lab answers.")
    return [Student(source, own) for (source, _), own in rows.items()]


def _records(data: bytes) -> Iterator[dict[str, str]]:
    """The rows below the headings, as cells by their headings."""
    headings: list[str] = []
    for number, line in enumerate(_lines(data), 1):
        if number > MOST_ROWS + 1:
            raise InputError(f"It has more than {MOST_ROWS:,} rows.")
        if not any(line):
            continue
        lowered = [cell.strip().lower() for cell in line]
        if set(NEEDED) <= set(lowered):  # files that were joined by hand have their headings again
            headings = lowered
        elif headings and len(line) != len(headings):
            raise InputError(f"Row {number} has {len(line)} cells, and the headings have {len(headings)}.")
        elif headings:
            cells = dict(zip(headings, line, strict=True))
            # Cells to which `as_csv` added an apostrophe.
            guarded = set(cells.get(GUARD_HEADING, "").split(", "))
            yield {heading: cell.removeprefix("'" * (heading in guarded)) for heading, cell in cells.items()}


def _lines(data: bytes) -> Iterator[list[str]]:
    try:
        text = data.decode(guess_encoding(data)).lstrip("\ufeff")
        # A spreadsheet may have saved it again, with another separator and a title above the headings.
        top = next((line for line in io.StringIO(text, newline="") if NEEDED[-1] in line.lower()), "")
        delimiter = max(",;\t", key=top.count)
        yield from csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    except (InputError, UnicodeError, csv.Error):
        raise InputError("It can't be read as a CSV file.") from None
