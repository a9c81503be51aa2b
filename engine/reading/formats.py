"""Tell the text formats apart by their content, and turn each into rows."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from looplab.engine.checks import InputError
from looplab.engine.reading.delimited import parse, sample, table_dialect
from looplab.engine.reading.limits import HEAD, MAX_COLUMNS, check_cells, misfit
from looplab.engine.reading.names import TEXT_TIER, fold
from looplab.engine.reading.report import Options, Report, Row, quote
from looplab.engine.reading.vectors import holds_vectors

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,;]+(?:[,;][^\s,;]+)*)(?:\s+|$)")
FASTTEXT_IN_CSV = re.compile(r"^__label__[^\s,;]+[,;]")
JSON_RECORD = re.compile(r'^\s*\{\s*"(\\.|[^"\\])*+"\s*:')
ONE_DOCUMENT = "This is one JSON document, not JSON Lines. Save it with one object on each line."
NOT_CORPORA = {
    re.compile(r'\s*(\[\s*(\{\s*"|\[\s*"|"[^"]*"\s*,\s*")|\{ *\n\s*")'): ONE_DOCUMENT,
    re.compile(r"\s*(<!doctype html|<html[ >]|<\?xml |\{\\rtf)", re.IGNORECASE): (
        "This is a web page or a formatted document. Save the data itself as CSV or plain text."
    ),
    re.compile(r"version https://git-lfs"): "This is a Git LFS pointer. Fetch the file that it points to.",
}


@dataclass
class Table:
    rows: Iterator[Row]
    names: list[str] | None = None  # None where a header may be among the rows


def text_table(lines: Iterable[str], suffix: str, options: Options, report: Report) -> Table:
    """The rows of a text file. `lines` can be gone through more than once."""
    start = sample(lines)
    if not start:
        raise InputError("The file is empty, apart from blank lines.")
    top = start.rstrip("\n").split("\n")[:20]
    if options.separator is None:
        for pattern, problem in NOT_CORPORA.items():
            if pattern.match(start):
                raise InputError(problem)
        if suffix in (".jsonl", ".ndjson") or mostly(JSON_RECORD, top):
            return json_lines(lines, options, report)
        if mostly(FASTTEXT_LABEL, top) and not mostly(FASTTEXT_IN_CSV, top):
            report.format = "fastText"
            return Table(fasttext_rows(lines, report), ["text", "label"])
        if holds_vectors(start):
            raise InputError("This file holds word vectors, not texts: each line is a word and its numbers.")
    if options.separator != "" and (dialect := table_dialect(lines, start, suffix, options, report)):
        report.format, report.separator, report.quoted = "table", dialect.separator, bool(dialect.quote)
        return Table(parse(lines, dialect, options, report))
    report.format, report.separator = "one text a line", ""
    rows = ((number, [line]) for number, line in enumerate(lines, 1))
    headed = options.header_line or (options.header_line is None and fold(top[0]) in TEXT_TIER)
    return Table(rows, None if headed else ["text"])


def mostly(pattern: re.Pattern[str], lines: list[str]) -> bool:
    return 2 * sum(bool(pattern.search(line)) for line in lines) >= len(lines)


def fasttext_rows(lines: Iterable[str], report: Report) -> Iterator[Row]:
    several = 0
    for number, line in enumerate(lines, 1):
        parts = FASTTEXT_LABEL.split(line)  # text and labels take turns
        several += len(parts) > 3
        yield number, ["".join(parts[::2]), parts[1] if len(parts) > 1 else ""]
    if several:
        report.notices.append(f"Lines with several labels keep only their first; there are {several:,}.")


def json_lines(lines: Iterable[str], options: Options, report: Report) -> Table:
    report.format = "JSON Lines"
    records = json_records(lines, options, report)
    head = list(islice(records, HEAD))
    keys = list(dict.fromkeys(key for _, record in head for key in record))
    if head and not keys:
        raise InputError("No record holds a text: the values are empty, or lists of other records.")
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"The records have {len(keys):,} different keys; the limit is {MAX_COLUMNS:,}.")

    def rows() -> Iterator[Row]:
        for count, (number, record) in enumerate(chain(head, records), 1):
            check_cells(count * len(keys))
            yield number, [record.get(key, "") for key in keys]

    return Table(rows(), keys)


def json_records(
    lines: Iterable[str], options: Options, report: Report
) -> Iterator[tuple[int, dict[str, str]]]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)  # numbers stay as written
    for number, line in enumerate(lines, 1):
        if not line.strip():
            report.skipped["empty"] += 1
            continue
        try:
            value = decoder.decode(line.rstrip().removesuffix(","))
            record = flatten(value) if isinstance(value, dict) else {"text": value}
        except (json.JSONDecodeError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"
            misfit(
                f"Line {number:,} is not valid JSON ({reason}), or the file is truncated.", options, report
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


def flatten(record: dict[str, object], prefix: str = "") -> dict[str, str]:
    """A record's values as strings, under keys in lower case. Nested keys are joined with a dot."""
    cells = {}
    for name, value in record.items():
        key = prefix + whole_characters(name.strip().lower())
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
    return cells


def whole_characters(text: str) -> str:
    """JSON can hold half of an emoji, which no page or file could be written with."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
