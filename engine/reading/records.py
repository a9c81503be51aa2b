"""Records with named values, from JSON Lines, a JSON array or an object of splits, as the rows of a table."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from looplab.engine.checks import InputError
from looplab.engine.reading import limits
from looplab.engine.reading.files import FileText
from looplab.engine.reading.limits import HEAD, MAX_COLUMNS, MAX_LINE, MB, misfit
from looplab.engine.reading.report import Options, Report, Row, Table

Record = dict[str, str]
Items = Iterator[tuple[int, object]]  # JSON values, each with its number

DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)  # numbers stay as written
# Skipped between values: space, a comment, or a Markdown code fence.
ASIDE = r"(?:[\s\ufeff]|//.*+|```\w*+)*+"
# After the bracket comes a record, a row, or a string and then another or the end. Prose may start ["Yes"].
STRINGS = rf'"(\\.|[^"\\])*+"\s*+(,\s*+"|,?\s*+\]{ASIDE}(\[|\Z))'
JSON_ARRAY = re.compile(rf'{ASIDE}\[\s*+(\{{\s*+"|\[\s*+(-?\d++\s*+,\s*+)*+"|{STRINGS})')
BEFORE_ITEM = re.compile(ASIDE + r"(?:,\s*+(?=\]))?([][,]?)" + ASIDE)
SPLIT = re.compile(r'(?i)["_-](train(ing)?|test|val(id(ation)?)?|dev|eval)([_-]\w{1,20})?"\s*+:\s*+\[')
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

    keys: dict[str, str] = {}  # each column's first spelling, since capitals divide the words of reviewText
    for _, record in head:
        for key in record:
            keys.setdefault(column(key), key.strip())
    if head and not keys:
        raise InputError("No record holds a text: the values are empty, or lists of other records.")
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"The records have {len(keys):,} different keys; the limit is {MAX_COLUMNS:,}.")

    def rows() -> Iterator[Row]:
        for seen, (number, record) in enumerate(chain(head, records), 1):
            limits.check_cells(seen * len(keys))
            cells = record if record.keys() <= keys.keys() else {column(k): v for k, v in record.items()}
            if len(cells) < len(record):
                misfit(f"Record {number:,} has two keys that differ only in letter case.", options, report)
            else:
                yield number, [cells.get(key, "") for key in keys]

    return Table(rows(), list(keys.values()))


def json_table(items: Items, options: Options, report: Report) -> Table:
    """The first item says whether all are records, or lists of cells. A string is a record of one text."""
    head = list(islice(items, 1))
    first = head[0][1] if head and report.format == "JSON" else None
    width = len(first) if isinstance(first, list) and len(first) <= MAX_COLUMNS else 0

    def records() -> Iterator[tuple[int, Record]]:
        for number, item in chain(head, items):
            if width and isinstance(item, list) and len(item) == width:
                yield number, {str(at): flatten({"": cell}).get("", "") for at, cell in enumerate(item)}
            elif not width and isinstance(item, dict | str):
                yield number, flatten(item if isinstance(item, dict) else {"text": item})
            else:
                wanted = f"a list of {width:,} values" if width else "an object"
                unit = "Line" if report.format == "JSON Lines" else "Record"
                misfit(f"{unit} {number:,} is not {wanted}.", options, report)

    table = record_table(records(), options, report)
    return Table(table.rows) if width else table


def has_splits(start: str) -> bool:
    """Whether a file starts as one object with lists such as "train", and not as JSON Lines."""
    first, _, rest = start.strip().partition("\n")
    is_lines = rest and first.rstrip(", \r").endswith("}")
    return first.startswith("{") and not is_lines and bool(SPLIT.search(start))


def split_items(text: FileText, options: Options, report: Report) -> Items:
    """The chosen list of such an object. It is decoded whole, so what that takes is checked first."""
    limits.check_size(6 * len(text.data) + 120 * sum(map(text.data.count, b",:[{")), options)
    try:
        with text.opened() as stream:
            whole = DECODER.decode(stream.read())
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno:,} is not valid JSON ({error.msg}).") from error
    splits = {whole_characters(name): each for name, each in whole.items() if each and type(each) is list}
    if not splits:
        raise InputError(ONE_DOCUMENT)
    ranks = {name: ("train" in name.lower(), len(items)) for name, items in splits.items()}
    if report.member:  # `member` has named this file in its zip archive
        report.sheets, report.sheet = report.choose("split", "sheet", options.sheet, ranks)
    else:
        report.members, report.member = report.choose("split", "member", options.member, ranks)
    return enumerate(splits[report.sheet or report.member or ""], 1)


def array_items(text: FileText) -> Items:
    """Decodes one item at a time. `json.load` would build them all before any limit could be checked."""
    with text.opened() as stream:
        window, at = "", 0
        for number in count(1):
            while before := BEFORE_ITEM.match(window, at):  # it matches anywhere
                if before[1] == "]" and not (window[before.end() :] + stream.read(MB)).strip():
                    return
                try:
                    if before[1] != ("," if number > 1 else "["):
                        raise json.JSONDecodeError("Expecting a comma, or the end of the file", window, at)
                    value, at = DECODER.raw_decode(window, before.end())
                    break
                except json.JSONDecodeError as error:
                    # The record may just continue past the window, so try again with more text.
                    if len(window) - at > MAX_LINE or before[1] == "]" or not (more := stream.read(MB)):
                        raise InputError(
                            f"Record {number:,} of the JSON array is not valid ({error.msg}), is longer "
                            f"than {MAX_LINE // MB} MB, or the file is truncated."
                        ) from error
                    window, at = window[at:] + more, 0
            limits.check_rows(number)
            yield number, value


def line_items(lines: Iterable[str], options: Options, report: Report) -> Items:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            report.skipped["empty"] += 1
            continue
        try:
            value = DECODER.decode(line.rstrip().removesuffix(","))
        except json.JSONDecodeError as error:
            problem = f"Line {number:,} is not valid JSON ({error.msg}), or the file is truncated."
            misfit(problem, options, report)
            continue
        if number == 1 and isinstance(value, dict) and is_document(value, lines):
            raise InputError(ONE_DOCUMENT)
        yield number, value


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
    """Replaces half of a surrogate pair, which JSON allows but which can't be encoded as UTF-8."""
    text = text.replace("\0", "")
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
