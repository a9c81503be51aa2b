"""Collect a table's texts and labels, and account for every row that is left out."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePath
from typing import BinaryIO
from unicodedata import normalize
from zipfile import ZipInfo

from looplab.engine.checks import InputError
from looplab.engine.corpus import Corpus, has_unspaced_script
from looplab.engine.reading.archive import in_memory, unzipped
from looplab.engine.reading.columns import choose_columns
from looplab.engine.reading.files import ZIP, FileText, opening, starts_with
from looplab.engine.reading.formats import JSON_LINES, text_table
from looplab.engine.reading.header import filled, first_rows, split_header, usual
from looplab.engine.reading.labels import is_total, mention_labels_in_texts, mention_odd_labels, one_spelling
from looplab.engine.reading.limits import HEAD, MAX_ROWS, MAX_TEXT, check_memory, check_rows, misfit
from looplab.engine.reading.names import fold
from looplab.engine.reading.parquet import PARQUET, parquet_table
from looplab.engine.reading.records import JSON_ARRAY, array_items, has_splits, json_table, split_items
from looplab.engine.reading.report import LABELLED_LINES, LINES, TABLE, Options, Report, Row, Table, quote
from looplab.engine.reading.workbook import workbook_table

RULE = re.compile(r":?-{3,}:?")  # under the header of a Markdown table
TABLES = ".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".ndjson", ".json"
ESCAPE = re.compile(r"""\\([tnr"'\\]|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2})""")
LIST_SLOTS = 32  # bytes a row for its entries in the lists of texts and labels, which Corpus copies


def scan_corpus(file: BinaryIO, name: str, options: Options) -> tuple[Corpus, Report]:
    """Read a corpus from an open, seekable file, and say how it was read."""
    report = Report()
    try:
        with unzipped(file, name, likeliest_table, options, report) as (inner, inner_name):
            table, held = open_table(inner, inner_name, options, report)
        corpus = table_corpus(table, held, options, report)
    except RecursionError as error:
        raise InputError("The file's records are nested too deeply.") from error
    except InputError as error:
        raise InputError(report.located(str(error))) from error
    if report.separator is not None or report.format in ("fastText", LABELLED_LINES):
        mention_escapes(corpus.texts, report)
    if unspaced := sum(map(has_unspaced_script, corpus.texts)):
        report.notices.append(
            "Chinese, Japanese, Thai and similar scripts put no spaces between words, so each of their "
            f"characters counts as one token. That applies to {unspaced:,} of the {len(corpus):,} texts."
        )
    return corpus, report


def mention_escapes(texts: Sequence[str], report: Report) -> None:
    """Gives a notice about \\n in texts. It may stand for a line break, or be part of a file's path."""
    found = [match[0] for text in texts if "\\" in text and (match := ESCAPE.search(text))]
    if found:
        report.notices.append(
            f"Backslash escapes such as {found[0]} were kept as typed, in {len(found):,} of the "
            f"{len(texts):,} texts. If they stand for other characters, such as line breaks, replace them in "
            "the file."
        )


def likeliest_table(member: ZipInfo) -> tuple[int, ...]:
    """In an archive: a table rather than plain text, the training set, and then the largest."""
    path = PurePath(member.filename.lower().removesuffix(".gz"))
    training = "train" in path.name, "train" in path.parent.name
    return path.suffix in TABLES, path.suffix == ".txt", *training, member.file_size


def open_table(file: BinaryIO, name: str, options: Options, report: Report) -> tuple[Table, int]:
    """A file's rows, and the memory that its text takes. An archive's file is read whole, and may close."""
    if starts_with(file, ZIP):
        return workbook_table(in_memory(file), options, report), 0
    if starts_with(file, PARQUET):
        return parquet_table(in_memory(file), options, report), 0
    start = opening(file) if options.separator is None else ""
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    # One record of JSON Lines may look like an object of splits, if it is alone or very long.
    splits = suffix not in JSON_LINES and has_splits(start)
    is_json = splits or bool(JSON_ARRAY.match(start))
    text = FileText(file, options, report, long_lines=is_json)
    if is_json:
        report.format = "JSON"
        items = split_items(text, options, report) if splits else array_items(text)
        return json_table(items, options, report), len(text.data)
    return text_table(text, suffix, options, report), len(text.data)


def table_corpus(table: Table, held: int, options: Options, report: Report) -> Corpus:
    head = first_rows(table.rows, report)
    names = table.names
    if head and names is None:
        names, head = split_header(head, table.plain_text, options, report)
    if not head:
        raise InputError("The file has a header but no rows." if names else "The file has no rows.")
    names = names or (["text"] if report.format == LINES else [])
    text_at, label_at = choose_columns(names, head, options, report)
    rows: Iterable[Row] = chain(head, table.rows)
    if report.format == TABLE:
        width = len(names) or usual([len(cells) for _, cells in head])
        rows = fitting(rows, names, width, max(text_at, label_at or 0), options, report)

    header = names if report.header_line else []
    texts, labels = collect(rows, header, text_at, label_at, held, options, report)
    if not texts:
        wanted = "a text" if labels is None else "both a text and a label"
        raise InputError(" ".join([f"No row has {wanted}.", *report.remarks()]))
    if labels is None:
        if len(report.columns) == 1 and options.separator != "":
            mention_labels_in_texts(texts[:HEAD], report)
        return Corpus(texts)
    if is_total(texts[-1], labels):
        del texts[-1], labels[-1]
        report.skipped["with a total"] += 1
    labels = one_spelling(labels, report)
    mention_odd_labels(labels, report)
    return Corpus(texts, labels)


def fitting(
    rows: Iterable[Row], names: list[str], width: int, last_needed: int, options: Options, report: Report
) -> Iterator[Row]:
    """The rows that have the table's number of columns. The others are refused or skipped."""
    named = max((index + 1 for index, name in enumerate(names) if name), default=width)
    spilled = 0
    for line, cells in rows:
        if len(cells) > width == 2 == filled(cells) and report.separator == "\t":  # lined up with more tabs
            cells = list(filter(None, cells))
        count = len(cells)
        if (count > width and "".join(cells[width:]).strip()) or (
            count <= last_needed and "".join(cells).strip()
        ):
            cause = "A text holds the separator without quotes" if count > width else "The row is truncated"
            start = quote((report.separator or "").join(cells))
            problem = f"Line {line:,} ({start}) should have {width} columns, and has {count}."
            misfit(f"{problem} {cause}, or the separator is wrong.", options, report)
            continue
        if last_needed < named < count and "".join(cells[named:]).strip():
            spilled += 1
        yield line, cells
    if spilled:
        report.notices.append(f"Texts may be cut short: {spilled:,} rows go on into columns without a name.")


def collect(
    rows: Iterable[Row],
    header: list[str],
    text_at: int,
    label_at: int | None,
    held: int,
    options: Options,
    report: Report,
) -> tuple[list[str], list[str] | None]:
    """The texts and labels. `held` is the memory that the file's bytes already take."""
    texts: list[str] = []
    labels: list[str] = []
    classes: dict[str, str] = {}  # one string for each label, however many rows carry it
    needed = max(text_at, label_at or 0) + 1
    room = sys.maxsize if options.memory is None else options.memory
    # Files that were joined repeat their header. With one column, it can't be told from a text.
    heading = header[text_at].lower() if len(header) > max(text_at, 1) else None
    for line, cells in rows:
        if len(cells) < needed:
            cells = cells + [""] * needed
        text = cells[text_at].strip()
        label = "" if label_at is None else cells[label_at].strip()
        if not text:
            report.skipped["without a text" if "".join(cells).strip() else "empty"] += 1
        elif label_at is not None and not label:
            report.skipped["without a label"] += 1
        elif label not in classes and RULE.fullmatch(label) and RULE.fullmatch(text):
            report.skipped["that only draw a line"] += 1
        elif heading and text.lower() == heading and folded(cells) == folded(header):
            report.skipped["that repeat the header"] += 1
        else:
            if len(text) > MAX_TEXT // 4 and len(text.encode(errors="replace")) > MAX_TEXT:
                raise InputError(f"The text on line {line:,} is longer than 1 MB, which is the limit.")
            # macOS stores é as two characters, which would make another word of "café".
            texts.append(text if text.isascii() else normalize("NFC", text))
            held += sys.getsizeof(texts[-1]) + LIST_SLOTS
            if label not in classes:
                classes[label] = normalize("NFC", label)
                held += 4 * sys.getsizeof(label)
            labels.append(classes[label])
            if held > room or len(texts) > MAX_ROWS:
                check_memory(held, options)
                check_rows(len(texts))
    return texts, None if label_at is None else labels


def folded(cells: list[str]) -> list[str]:
    return [fold(cell) for cell in cells if cell]
