"""The rows of an xlsx workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import IO, Any, BinaryIO

from looplab.engine.checks import InputError
from looplab.engine.reading import limits
from looplab.engine.reading.archive import is_workbook
from looplab.engine.reading.files import not_read
from looplab.engine.reading.header import known_names
from looplab.engine.reading.limits import HEAD, MAX_COLUMNS, MB, refusing_damage
from looplab.engine.reading.report import Options, Report, Row, Table, quote

MAX_RATIO = 100  # real sheets pack to between a fifth and a thirtieth
MAX_TREE = 150_000  # XML elements. openpyxl streams rows and strings, and holds anything else whole.
NEVER_READ = ("xl/calcChain", "xl/comments", "xl/drawings/", "xl/media/", "xl/pivotCache/")
MAX_SHEETS = 20  # looked at, when none is named
EXCEL_ROWS = 2**20
CONTROL = re.compile(r"_x(00[01][0-9A-F])_")  # Excel's escape for a return or another control character
# A formula that failed has no value. Excel makes one of any imported text that starts with = or -.
ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#SPILL!", "#CALC!"}


def check_archive(file: BinaryIO, options: Options) -> None:
    """Refuse a bomb, first from the sizes in the zip's directory; zipfile never unpacks more than those."""
    archive = zipfile.ZipFile(file)
    if not is_workbook(archive):
        raise InputError("This is a zip archive inside another. Unpack it first.")
    if "xl/workbook.bin" in archive.namelist():
        raise not_read("a binary Excel workbook (.xlsb)")
    parts = [part for part in archive.infolist() if not part.filename.startswith(NEVER_READ)]
    size = sum(part.file_size for part in parts)
    limits.check_size(size, options)
    limits.check_memory(2 * size, options)  # every string of every sheet is held
    for part in parts:
        if part.file_size > max(4 * MB, MAX_RATIO * part.compress_size) or has_large_tree(archive.open(part)):
            raise InputError(
                f"The part {quote(part.filename)} unpacks to far more than is usual for a workbook of this "
                "size. Save the sheet as CSV."
            )


def has_large_tree(part: IO[bytes]) -> bool:
    elements = 0
    while elements <= MAX_TREE and (block := part.read(2**16)):
        streamed = any(end in block for end in (b"row>", b"<row ", b"si>"))
        elements = 0 if streamed else elements + block.count(b"<")
    return elements > MAX_TREE


def workbook_table(file: BinaryIO, options: Options, report: Report) -> Table:
    import openpyxl

    with refusing_damage("xlsx"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and charts, which we don't read
        check_archive(file, options)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
    if not sheets:
        raise InputError("No sheet can be read. If this is a Strict Open XML file, save it as a usual xlsx.")
    ranks = rank_sheets(sheets) if options.sheet is None else dict.fromkeys(sheets, ())
    if not ranks:
        raise InputError("The workbook is empty.")
    _, report.sheet = report.choose("sheet", "sheet", options.sheet, ranks)
    report.format, report.sheets = "xlsx", list(sheets)
    return Table(sheet_rows(sheets[report.sheet]))


def rank_sheets(sheets: dict[str, Any]) -> dict[str, tuple[int, ...]]:
    """The first visible sheet with known column names ranks highest, or else the fullest."""
    ranks: dict[str, tuple[int, ...]] = {}
    for title, sheet in islice(sheets.items(), MAX_SHEETS):
        if head := [row for row in islice(sheet_rows(sheet), HEAD) if any(row[1])]:
            position, known = known_names(head)
            names = min(len(head[position][1]), 2) if known else 0
            ranks[title] = sheet.sheet_state == "visible", names, 0 if names else len(head)
    return ranks


def sheet_rows(sheet: Any) -> Iterator[Row]:
    cells = 0
    with refusing_damage("xlsx"):
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table
        for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if line > EXCEL_ROWS:
                limits.check_rows(line)
            cells += len(values)
            limits.check_cells(cells)
            # A row may be formatted to the sheet's edge, with nothing in those cells.
            if values[MAX_COLUMNS:].count(None) == len(values) - MAX_COLUMNS:
                values = values[:MAX_COLUMNS]
            yield line, ["" if value is None or value in ERRORS else cell_text(value) for value in values]


def cell_text(value: object) -> str:
    """A cell as a spreadsheet shows it: a label typed as 1 is stored as 1.0 by some programs."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    text = CONTROL.sub(lambda match: chr(int(match[1], 16)), str(value))
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()
