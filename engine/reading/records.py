"""Records with named values, from JSON Lines or from one JSON array, as the rows of a table."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from looplab.engine.checks import InputError
from looplab.engine.reading.files import FileText
from looplab.engine.reading.limits import HEAD, MAX_COLUMNS, MAX_LINE, MB, check_cells, check_rows, misfit
from looplab.engine.reading.report import Options, Report, Row, Table, quote

Record = dict[str, str]

DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)  # numbers stay as written
ASIDE = r"(?:[\s\ufeff]|//.*|```\w*)*+"  # space, a comment, or the fence that comes with a copy from a chat
# After the bracket comes a record, or a string and then another or the end. Prose may start with ["Yes"] too.
JSON_ARRAY = re.compile(ASIDE + r'\[\s*(\{\s*"|"(\\.|[^"\\])*+"\s*(,\s*"|,?\s*\]' + ASIDE + r"(\[|\Z)))")
BEFORE_RECORD = re.compile(ASIDE + r"(?:,\s*(?=\]))?([][,]?)" + ASIDE)
ONE_DOCUMENT = (
    "This is one JSON document, but not a list of records. Save it as an array of objects, "
    "or with one object on each line."
)


def record_table(records: Iterator[tuple[int, Record]], options: Options, report: Report) -> Table:
    """`records` come with their numbers. The first ones decide which columns there are.

    "Text" in one record and "text" in the next are one column. They are two if a record has both.
    """
    head = list(islice(records, HEAD))
    spellings = (Counter(key.strip().lower() for key in record) for _, record in head)
    apart = {name for counts in spellings for name, times in counts.items() if times > 1}

    def column(key: str) -> str:
        name = key.strip().lower()
        return key if name in apart else name

    keys = dict.fromkeys(column(key) for _, record in head for key in record)
    if head and not keys:
        raise InputError("No record holds a text: the values are empty, or lists of other records.")
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"The records have {len(keys):,} different keys; the limit is {MAX_COLUMNS:,}.")

    def rows() -> Iterator[Row]:
        for seen, (number, record) in enumerate(chain(head, records), 1):
            check_cells(seen * len(keys))
            cells = record if record.keys() <= keys.keys() else {column(k): v for k, v in record.items()}
            if len(cells) < len(record):
                misfit(f"Record {number:,} has two keys that differ only in letter case.", options, report)
            else:
                yield number, [cells.get(key, "") for key in keys]

    return Table(rows(), list(keys))


def array_records(text: FileText, options: Options, report: Report) -> Iterator[tuple[int, Record]]:
    """Decodes one record at a time. `json.load` would build them all before any limit could be checked."""
    with text.opened() as stream:
        window, at = "", 0
        for number in count(1):
            check_rows(number - 1)
            while True:
                before = BEFORE_RECORD.match(window, at)
                assert before, "the pattern matches anywhere"
                if before[1] == "]" and not (window[before.end() :] + stream.read(MB)).strip():
                    return
                try:
                    if before[1] != ("," if number > 1 else "["):
                        raise json.JSONDecodeError("Expecting a comma, or the end of the file", window, at)
                    value, at = DECODER.raw_decode(window, before.end())
                    record = flatten(value if isinstance(value, dict) else {"text": value})
                    break
                except (json.JSONDecodeError, RecursionError) as error:
                    # It may only go on past the window.
                    if len(window) - at > MAX_LINE or before[1] == "]" or not (more := stream.read(MB)):
                        raise InputError(
                            f"Record {number:,} of the JSON array is not valid ({reason(error)}), is longer "
                            f"than {MAX_LINE // MB} MB, or the file is truncated."
                        ) from error
                    window, at = window[at:] + more, 0
            if isinstance(value, dict | str):
                yield number, record
            else:
                misfit(f"Record {number:,} of the JSON array is not an object.", options, report)


def reason(error: json.JSONDecodeError | RecursionError) -> str:
    return error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"


def line_records(lines: Iterable[str], options: Options, report: Report) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            report.skipped["empty"] += 1
            continue
        try:
            value = DECODER.decode(line.rstrip().removesuffix(","))
            record = flatten(value if isinstance(value, dict) else {"text": value})
        except (json.JSONDecodeError, RecursionError) as error:
            misfit(
                f"Line {number:,} is not valid JSON ({reason(error)}), or the file is truncated.",
                options,
                report,
            )
            continue
        if number == 1 and isinstance(value, dict) and is_document(value, lines):
            raise InputError(ONE_DOCUMENT)
        if isinstance(value, dict | str):
            yield number, record
        else:
            misfit(f"Line {number:,} is not a JSON object: {quote(line.strip())}.", options, report)


def is_document(record: dict[str, object], lines: Iterable[str]) -> bool:
    """A file's only record, if it holds whole columns or a list of records."""
    alone = not any(map(str.strip, islice(lines, 1, None)))
    return alone and any(isinstance(value, list | dict) and len(value) > 1 for value in record.values())


def flatten(record: dict[str, object], prefix: str = "") -> Record:
    """A record's values as strings. Nested keys are joined with a dot."""
    cells = {}
    for name, value in record.items():
        key = prefix + whole_characters(name)
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        if isinstance(value, str):
            cells[key] = whole_characters(value)
        elif isinstance(value, dict):
            cells.update(flatten(value, key + "."))
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            cells[key] = whole_characters(" ".join(value))  # tokens make a text, several labels one class
        elif isinstance(value, bool):
            cells[key] = str(value).lower()
        elif isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
            cells[key] = str(value).removesuffix(".0")  # a column of whole numbers with gaps holds floats
    return cells


def whole_characters(text: str) -> str:
    """JSON can hold half of an emoji, which no page or file could be written with."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
