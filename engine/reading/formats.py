"""Tell the text formats apart by their content, and turn each into rows."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from ..checks import InputError
from .delimited import find_dialect, makes_table, parse, sample
from .limits import HEAD, MAX_COLUMNS, misfit
from .names import fold
from .report import Options, Report, Row, quote

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,;]+(?:[,;][^\s,;]+)*)(?:\s+|$)")
FASTTEXT_IN_CSV = re.compile(r"__label__[^\s,;]+[,;]")
JSON_RECORD = re.compile(r'\s*\{\s*"(\\.|[^"\\])*"\s*:')
JSON_DOCUMENT = re.compile(r'\s*(\[\s*(\{\s*"|"[^"]*"\s*,\s*")|\{\s*\n\s*")')
MARKUP_DOCUMENT = re.compile(r"\s*(<!doctype html|<html[ >]|<\?xml |\{\\rtf|version https://git-lfs)", re.I)
FENCE = re.compile(r"```\w*\s*")


@dataclass
class Table:
    rows: Iterator[Row]
    names: list[str] | None = None  # None where a header may be among the rows


class Unfenced:
    """Lines with the code fence blanked out that a copy from a chat or a README brings along."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = lines

    def __iter__(self) -> Iterator[str]:
        return ("\n" if FENCE.fullmatch(line) else line for line in self.lines)


def text_table(lines: Iterable[str], suffix: str, options: Options, report: Report) -> Table:
    """The rows of a text file. `lines` can be gone through more than once."""
    if FENCE.fullmatch(next(iter(lines))):
        lines = Unfenced(lines)
    top = list(islice((line for line in lines if line.strip()), 20))
    if not top:
        raise InputError("The file is empty, apart from blank lines.")
    if options.separator is None:
        start = "".join(line[:200] for line in top)
        if MARKUP_DOCUMENT.match(start):
            raise InputError(
                f"This is a web page, a formatted document or a pointer to a file: it starts {quote(start)}. "
                "Save the data itself as CSV or plain text."
            )
        if JSON_DOCUMENT.match(start):
            raise InputError(
                "This is one JSON document, not JSON Lines. Save it with one object on each line."
            )
        if suffix in (".jsonl", ".ndjson") or 2 * sum(bool(JSON_RECORD.match(line)) for line in top) >= len(
            top
        ):
            return json_lines(lines, options, report)
        labelled = [FASTTEXT_LABEL.search(line) and not FASTTEXT_IN_CSV.match(line) for line in top]
        if 2 * sum(map(bool, labelled)) >= len(top):
            report.format = "fastText"
            return Table(fasttext_rows(lines, report), ["text", "label"])
    if options.separator != "":
        seen = sample(lines)
        dialect = find_dialect(seen, options, report)
        named = isinstance(options.text_column, str) and isinstance(options.label_column, str)
        if options.separator or named or makes_table(lines, dialect, seen, suffix, report):
            report.format, report.separator, report.quoted = "table", dialect.separator, bool(dialect.quote)
            return Table(parse(lines, dialect, options, report))
    report.format, report.separator = "one text a line", ""
    rows = ((number, [line]) for number, line in enumerate(lines, 1))
    headed = options.header_line or (options.header_line is None and fold(top[0]) == "text")
    return Table(rows, None if headed else ["text"])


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
    if len(keys) > MAX_COLUMNS:
        raise InputError(f"The records have {len(keys):,} different keys; the limit is {MAX_COLUMNS:,}.")
    rows = ((number, [record.get(key, "") for key in keys]) for number, record in chain(head, records))
    return Table(rows, keys)


def json_records(
    lines: Iterable[str], options: Options, report: Report
) -> Iterator[tuple[int, dict[str, str]]]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)  # numbers stay as written
    for number, line in enumerate(lines, 1):
        if not line.strip():
            report.skipped["empty"] += 1
            continue
        try:
            value = decoder.decode(line)
            record = flatten(value) if isinstance(value, dict) else {"text": value}
        except (json.JSONDecodeError, RecursionError) as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"
            misfit(
                f"Line {number:,} is not valid JSON ({reason}), or the file is truncated.", options, report
            )
            continue
        if isinstance(value, dict | str):
            yield number, record
        else:
            misfit(f"Line {number:,} is not a JSON object: {quote(line.strip())}.", options, report)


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
        elif isinstance(value, list):  # tokens become a text, and several labels become one class
            cells[key] = whole_characters(" ".join(map(str, value)))
        elif isinstance(value, bool):
            cells[key] = str(value).lower()
    return cells


def whole_characters(text: str) -> str:
    """JSON can hold half of an emoji, which no page or file could be written with."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
