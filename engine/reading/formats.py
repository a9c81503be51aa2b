"""Tell the text formats apart by their content, and read each as rows."""

import re
from collections.abc import Iterable, Iterator

from looplab.engine.checks import InputError
from looplab.engine.reading import delimited
from looplab.engine.reading.files import FileText, not_read
from looplab.engine.reading.records import ONE_DOCUMENT, json_table, line_items
from looplab.engine.reading.report import LABELLED_LINES, LINES, TABLE, Options, Report, Row, Table
from looplab.engine.reading.vectors import holds_vectors

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,;]+(?:[,;][^\s,;]+)*)(?:\s+|$)")
FASTTEXT_IN_CSV = re.compile(r"^__label__[^\s,;]+[,;]")
JSON_LINES = ".jsonl", ".ndjson"
JSON_RECORD = re.compile(r'^\s*\{\s*"(\\.|[^"\\])*+"\s*:')
OTHER_FORMATS = {  # what the start of each matches
    r"\s*+<(!doctype html|html[ >])": "a web page",
    r"\s*+<(\?xml |[a-z][^<>\n]*+> *+\n\s*+<[a-z])": "an XML document",
    r"(#.*+\n)*+(%YAML |(---\n)?(\w++:( .*+)?\n)*+ *+- \w++: .*+\n ++\w++:)": "a YAML document",
    r"([-+]?[\d.,]++( qid:\d++)?( \d++:[-+.\de]++){2,}+ *+(#.*+)?\n){2}": "a LIBSVM file",
    r"\s*+\{\\rtf": "an RTF document",
    r"(#.*+\n)*+1(-\d)?(\t[^\t\n]++){4}\t(_|\w++[=\[]\S++)\t(\d++|_)(\t[^\t\n]++){3}\n": "a CoNLL-U treebank",
    r"-DOCSTART- ": "a CoNLL-2003 file, with a word and its tags on each line",
    r"(%.*+\n)*+@relation .*+\n(%.*+\n)*+@attribute": "Weka's ARFF",
    r"WEBVTT\n|1\n\d\d:\d\d:\d\d,\d+ -->": "a file of subtitles",
}
NOT_CORPORA = {
    r'\s*+\{ *+\n\s*+"': ONE_DOCUMENT,
    r"\s*+\[\s*+\]\s*+\Z": "The file is an empty JSON array.",
    r"version https://git-lfs": "This is a Git LFS pointer. Fetch the file that it points to.",
}


def text_table(lines: FileText, suffix: str, options: Options, report: Report) -> Table:
    start = delimited.sample(lines)
    if not start:
        raise InputError("The file is empty, apart from blank lines.")
    if options.label_first:
        report.format = LABELLED_LINES
        return Table(label_first_rows(lines), ["text", "label"])
    top = start.rstrip("\n").split("\n")[:20]
    if options.separator is None:
        for pattern, kind in OTHER_FORMATS.items():
            if re.match(pattern, start, re.IGNORECASE):
                raise not_read(kind)
        for pattern, problem in NOT_CORPORA.items():
            if re.match(pattern, start):
                raise InputError(problem)
        bracketed = suffix == ".json" and start.lstrip().startswith(("[", "{"))
        if bracketed or suffix in JSON_LINES or mostly(JSON_RECORD, top):
            report.format = "JSON Lines"
            return json_table(line_items(lines, options, report), options, report)
        if mostly(FASTTEXT_LABEL, top) and not mostly(FASTTEXT_IN_CSV, top):
            report.format = "fastText"
            return Table(fasttext_rows(lines, report), ["text", "label"])
        if holds_vectors(start):
            raise InputError("This file holds word vectors, not texts: each line is a word and its numbers.")
    meant = suffix in (".csv", ".tsv")
    if options.separator != "":
        mark = options.separator or delimited.find_separator(start, options.pasted)
        dialect = delimited.find_quoting(lines, start, mark, options.quoted)
        named = isinstance(options.text_column, str) and isinstance(options.label_column, str)
        pasted = options.pasted and not options.header_line
        if options.separator or named or delimited.makes_table(lines, dialect, start, meant, pasted, report):
            report.format, report.separator, report.quoted = TABLE, mark, bool(dialect.quote)
            return Table(delimited.parse(lines, dialect, options, report))
    dialect = delimited.Dialect("\t", '"' if options.quoted else None)
    if options.quoted is None and not options.pasted and options.separator != "":
        dialect = delimited.column_quoting(lines, start)
    report.format, report.separator, report.quoted = LINES, "", bool(dialect.quote)
    rows: Iterator[Row] = ((number, [line]) for number, line in enumerate(lines, 1))
    if dialect.quote or dialect.in_doubt:
        parsed = delimited.parse(lines, dialect, options, report)
        rows = ((number, ["\t".join(cells)]) for number, cells in parsed)
    return Table(rows, plain_text=not meant)


def mostly(pattern: re.Pattern[str], lines: list[str]) -> bool:
    return 2 * sum(bool(pattern.search(line)) for line in lines) >= len(lines)


def label_first_rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        label, text, *_ = *line.split(maxsplit=1), "", ""
        yield number, [text, label]


def fasttext_rows(lines: Iterable[str], report: Report) -> Iterator[Row]:
    several = 0
    for number, line in enumerate(lines, 1):
        parts = FASTTEXT_LABEL.split(line)  # texts at the even positions, and labels at the odd ones
        several += len(parts) > 3
        yield number, ["".join(parts[::2]), parts[1] if len(parts) > 1 else ""]
    if several:
        report.notices.append(f"Lines with several labels keep only their first; there are {several:,}.")
