"""A matrix as people type it, or paste it from a slide, a sheet or a program."""

import re

import numpy as np

from looplab.engine.checks import Floats, InputError
from looplab.lessons.kit.model.typed_numbers import read_number
from looplab.lessons.kit.text import counted

LARGEST = 1_000_000  # of any number

# What code or LaTeX writes around the numbers, such as `x = np.array(` or `\begin{bmatrix}`.
_AROUND = re.compile(r"\A\s*+\w++\s*+=|(?<![\w.])[A-Za-z][\w.]*+(?=\(\s*+\[)|\\(?:begin|end)\{\w++\}")
_BETWEEN_NUMBERS, _END_OF_ROW = re.compile(r"[\[({&|]"), re.compile(r"[\])};]|\\\\")


def read_matrix(text: str, most_rows: int, most_columns: int) -> Floats:
    """A line, a semicolon or a closing bracket ends a row. A comma always stands between two numbers.

    >>> read_matrix("[[1, 2], [3, −1/2]]", 9, 9).tolist(), read_matrix("1,5; 2 4", 9, 9).tolist()
    ([[1.0, 2.0], [3.0, -0.5]], [[1.0, 5.0], [2.0, 4.0]])
    """
    lines = _END_OF_ROW.sub("\n", _BETWEEN_NUMBERS.sub(" ", _AROUND.sub("", text))).splitlines()
    rows = [_entries(line) for line in lines if line.replace(",", " ").strip()]
    if not rows:
        raise InputError("There are no numbers. Write rows such as 1, 2; 3, 4.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row 1 has {counted(len(rows[0]), 'number')}, but row {number} has {len(row)}. "
                "Every row needs the same length."
            )
    if len(rows) > most_rows or len(rows[0]) > most_columns:
        raise InputError(
            f"This has {counted(len(rows), 'row')} of {counted(len(rows[0]), 'number')}, and the limit is "
            f"{most_rows} rows of {most_columns}."
        )
    matrix = np.array([[read_number(entry) for entry in row] for row in rows])
    if np.abs(matrix).max() > LARGEST:
        raise InputError(f"Each number must lie between −{LARGEST:,} and {LARGEST:,}.")
    return matrix


def _entries(line: str) -> list[str]:
    groups = line.strip().strip(",").split(",")
    if not all(map(str.strip, groups)):
        raise InputError("A row has two commas with no number between them.")
    return [entry for group in groups for entry in group.split()]
