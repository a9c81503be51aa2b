"""The rows of an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

from ..checks import InputError, refuse
from .formats import Table
from .header import known_header
from .limits import HEAD, MAX_COLUMNS, MB, check_rows, check_size
from .report import Options, Report, Row, quote

MAX_RATIO = 100  # real sheets pack to between a fifth and a thirtieth
MAX_STYLES = 4 * MB  # openpyxl holds the styles as objects, many times their size
MAX_SHEETS = 20  # looked at, when none is named
EXCEL_ROWS = 2**20


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip, XML and type checks raise
        raise InputError(f"The xlsx file is truncated or damaged ({quote(str(error))}).") from error


def check_archive(file: BinaryIO, options: Options) -> None:
    """Refuse a bomb from the sizes in the zip's directory; zipfile never unpacks more than those."""
    check_size(file.seek(0, io.SEEK_END), options)
    parts = zipfile.ZipFile(file).infolist()
    if not any(part.filename.startswith("xl/") and part.filename.endswith(".xml") for part in parts):
        raise InputError(
            "This is a zip archive, but not an xlsx workbook. Unpack it, or save it as xlsx or CSV."
        )
    check_size(sum(part.file_size for part in parts), options)
    for part in parts:
        packed_too_well = part.file_size > max(4 * MB, MAX_RATIO * part.compress_size)
        if packed_too_well or (part.filename.endswith("styles.xml") and part.file_size > MAX_STYLES):
            raise InputError(
                f"The part {quote(part.filename)} unpacks to {part.file_size / MB:.0f} MB, far more than is "
                "usual for a workbook of this size. Save the sheet as CSV."
            )


def workbook_table(file: BinaryIO, options: Options, report: Report) -> Table:
    import openpyxl

    with refusing_damage(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and charts, which we don't read
        check_archive(file, options)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
    report.format, report.sheets = "xlsx", list(sheets)
    if options.sheet is not None and options.sheet not in sheets:
        refuse("sheet", options.sheet, "one of " + ", ".join(map(quote, sheets)))
    report.sheet = options.sheet or best_sheet(sheets, report)
    return Table(sheet_rows(sheets[report.sheet]))


def best_sheet(sheets: dict[str, Any], report: Report) -> str:
    """The first visible sheet with known column names, or else the fullest."""
    scores = {}
    for title, sheet in islice(sheets.items(), MAX_SHEETS):
        head = [row for row in islice(sheet_rows(sheet), HEAD) if any(row[1])]
        header = known_header(head)
        if head:
            names = 0 if header is None else min(len(head[header][1]), 2)
            scores[title] = sheet.sheet_state == "visible", names, 0 if names else len(head)
    if not scores:
        raise InputError("The workbook is empty.")
    best = max(scores, key=scores.__getitem__)
    if others := [quote(title) for title in scores if title != best]:
        report.notices.append(f"The sheet {quote(best)} was read, and not {' or '.join(others[:3])}.")
    return best


def sheet_rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    with refusing_damage():
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if line > EXCEL_ROWS:
                check_rows(line)
            if len(values) > MAX_COLUMNS:
                raise InputError(f"Row {line:,} has {len(values):,} columns; the limit is {MAX_COLUMNS:,}.")
            yield line, [unescape(cell_text(value)).replace("\r\n", "\n") for value in values]


def cell_text(value: object) -> str:
    """A cell as a spreadsheet shows it: a label typed as 1 is stored as 1.0 by some programs."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()
