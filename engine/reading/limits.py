"""The readers' limits, and the messages for a file that passes one."""

from collections.abc import Iterator
from contextlib import contextmanager

from looplab.engine.checks import InputError
from looplab.engine.reading.report import Options, Report, quote

MB = 2**20  # as Streamlit counts its upload limit
MAX_FILE = 200 * MB  # also once unpacked
MAX_ROWS = 1_000_000
MAX_TEXT = MB  # in UTF-8
MAX_LINE = 8 * MB  # room for the longest text in JSON's escapes, beside other columns
MAX_LINES = 10 * MAX_ROWS  # empty lines and line breaks inside texts are not rows, but they take time
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000  # of a sheet or of JSON records; empty cells cost time without making the file larger
HEAD = 1_000  # rows from which the header and the columns are judged


class TooLargeError(InputError):
    """The whole file is past a limit, though a part of it might be read."""


def check_size(size: int, options: Options) -> None:
    if size > MAX_FILE:
        raise TooLargeError(f"The file holds more than {MAX_FILE // MB} MB, the limit also once unpacked.")
    check_memory(size, options)


def check_memory(size: int, options: Options) -> None:
    if options.memory is not None and size > options.memory:
        raise TooLargeError(
            f"Once unpacked and read, the file needs more than the {options.memory / MB:.0f} MB of memory "
            "that one file may take here. Try a part of it."
        )


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise TooLargeError(f"The file has more than {MAX_ROWS:,} rows, which is the limit.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"The table has more than {MAX_CELLS:,} cells. Save the columns that you need as CSV."
        )


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Raises InputError for any error from openpyxl or pyarrow, which raise many kinds on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"The {kind} file is truncated or damaged ({quote(str(error))}).") from error


def misfit(problem: str, options: Options, report: Report) -> None:
    """Refuse the file over one row that breaks its format, or count the row if such rows may be skipped."""
    if not options.skip_misfits:
        raise InputError(f"{problem} Mend the file, or choose to skip rows that don't fit.")
    report.skipped["that don't fit"] += 1
