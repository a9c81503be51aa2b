"""Tell the text formats apart by their content, and turn each into rows."""

import re
from collections.abc import Iterable, Iterator

from looplab.engine.checks import InputError
from looplab.engine.reading.delimited import TABLE_SUFFIXES, parse, quoted_column, sample, table_dialect
from looplab.engine.reading.records import ONE_DOCUMENT, line_records, record_table
from looplab.engine.reading.report import LABELLED_LINES, LINES, TABLE, Options, Report, Row, Table
from looplab.engine.reading.vectors import holds_vectors

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,;]+(?:[,;][^\s,;]+)*)(?:\s+|$)")
FASTTEXT_IN_CSV = re.compile(r"^__label__[^\s,;]+[,;]")
JSON_RECORD = re.compile(r'^\s*\{\s*"(\\.|[^"\\])*+"\s*:')
NOT_CORPORA = {
    re.compile(r'\s*(\[\s*\[\s*(-?\d+\s*,\s*)*"|\{ *\n\s*")'): ONE_DOCUMENT,
    re.compile(r"\s*\[\s*\]\s*\Z"): "The file is an empty JSON array.",
    re.compile(r"\s*(<!doctype html|<html[ >]|<\?xml |\{\\rtf)", re.IGNORECASE): (
        "This is a web page or a formatted document. Save the data itself as CSV or plain text."
    ),
    re.compile(r"version https://git-lfs"): "This is a Git LFS pointer. Fetch the file that it points to.",
}


def text_table(lines: Iterable[str], suffix: str, options: Options, report: Report) -> Table:
    """The rows of a text file. `lines` can be gone through more than once."""
    start = sample(lines)
    if not start:
        raise InputError("The file is empty, apart from blank lines.")
    if options.label_first:
        report.format = LABELLED_LINES
        return Table(label_first_rows(lines), ["text", "label"])
    top = start.rstrip("\n").split("\n")[:20]
    if options.separator is None:
        for pattern, problem in NOT_CORPORA.items():
            if pattern.match(start):
                raise InputError(problem)
        bracketed = suffix == ".json" and start.lstrip().startswith(("[", "{"))
        if bracketed or suffix in (".jsonl", ".ndjson") or mostly(JSON_RECORD, top):
            report.format = "JSON Lines"
            return record_table(line_records(lines, options, report), options, report)
        if mostly(FASTTEXT_LABEL, top) and not mostly(FASTTEXT_IN_CSV, top):
            report.format = "fastText"
            return Table(fasttext_rows(lines, report), ["text", "label"])
        if holds_vectors(start):
            raise InputError("This file holds word vectors, not texts: each line is a word and its numbers.")
    if options.separator != "" and (dialect := table_dialect(lines, start, suffix, options, report)):
        report.format, report.separator, report.quoted = TABLE, dialect.separator, bool(dialect.quote)
        return Table(parse(lines, dialect, options, report))
    report.format, report.separator = LINES, ""
    if dialect := quoted_column(lines, start, options, report):
        rows = ((number, ["\t".join(cells)]) for number, cells in parse(lines, dialect, options, report))
    else:
        rows = ((number, [line]) for number, line in enumerate(lines, 1))
    report.quoted = bool(dialect)
    return Table(rows, plain_text=suffix not in TABLE_SUFFIXES)


def mostly(pattern: re.Pattern[str], lines: list[str]) -> bool:
    return 2 * sum(bool(pattern.search(line)) for line in lines) >= len(lines)


def label_first_rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        label, text, *_ = *line.split(maxsplit=1), "", ""
        yield number, [text, label]


def fasttext_rows(lines: Iterable[str], report: Report) -> Iterator[Row]:
    several = 0
    for number, line in enumerate(lines, 1):
        parts = FASTTEXT_LABEL.split(line)  # text and labels take turns
        several += len(parts) > 3
        yield number, ["".join(parts[::2]), parts[1] if len(parts) > 1 else ""]
    if several:
        report.notices.append(f"Lines with several labels keep only their first; there are {several:,}.")
