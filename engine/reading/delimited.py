"""CSV and its kin: ask clevercsv for the dialect, and check that its answer makes a table."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from ..checks import InputError
from .columns import could_be_labels
from .header import column, known_header, numeric, usual
from .limits import HEAD, MAX_LINE, misfit
from .names import COMMON_LABELS, fold
from .report import Options, Report, Row

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
SAMPLE = 24_000  # characters; clevercsv takes time for each
OPENING_QUOTE = re.compile(r'(?:^|[\t,;|])"', re.MULTILINE)
QUOTED_FIELD = re.compile(r'(?:^|(?<=[\t,;|]))"(?:[^"]++|"")*+"(?=[\t,;|]|$)', re.MULTILINE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None
    escape: str | None


def sample(lines: Iterable[str]) -> list[str]:
    """The first lines, and then lines from all through the file in which a field opens with a quote."""
    chosen: list[str] = []
    size = 0
    rest = iter(lines)
    for line in rest:
        if line.strip():
            chosen.append(line if len(line) <= SAMPLE else line[: SAMPLE // 2] + line[-SAMPLE // 2 :])
            size += len(chosen[-1])
        if size > SAMPLE and len(chosen) > 5:
            break
    # A quoted text that is cut off would look like a stray quote, so finish it.
    quotes = sum(line.count('"') for line in chosen) if any(map(OPENING_QUOTE.search, chosen)) else 0
    size = 0
    for line in rest:
        if quotes % 2 or ('"' in line and OPENING_QUOTE.search(line)):
            if (size > SAMPLE and quotes % 2 == 0) or size + len(line) > 3 * SAMPLE:
                break
            chosen.append(line)
            size += len(line)
            quotes += line.count('"')
    return chosen


def separates(mark: str, lines: list[str]) -> bool:
    """Whether most rows use a mark as prose doesn't: with no space after it, and not as in "1,000 men"."""
    rows = QUOTED_FIELD.sub("_", "".join(lines)).rstrip("\n").split("\n")
    use = re.compile(r"^\t*[^\t]+\t" if mark == "\t" else rf"{re.escape(mark)}(?! |(?<=\d,)\d{{3}} )")
    return 2 * sum(bool(use.search(row)) for row in rows) > len(rows)


def find_dialect(lines: list[str], options: Options, report: Report) -> Dialect:
    import clevercsv

    likely = [options.separator] if options.separator else [m for m in SEPARATORS if separates(m, lines)]
    offered = ["\t"] if "\t" in likely else likely or [*SEPARATORS]
    text = "".join(lines)
    found = clevercsv.Detector().detect(text, delimiters=offered)
    # It has no answer where dialects tie. The standard's quoting then applies, which the parser checks.
    quote, escape = ('"', "") if found is None else (found.quotechar, found.escapechar)
    separator = (found and found.delimiter) or (offered[0] if len(offered) == 1 else ",")
    unquoted = QUOTED_FIELD.sub("_", text)
    if options.quoted is not None:
        quote = '"' if options.quoted else ""
    elif separator == "\t" and '"' in unquoted and '""' not in text:
        quote = ""  # clevercsv also counts «"Fine," he said» as a quoted field, which makes no table
    elif separator != "\t" and likely and not quote and OPENING_QUOTE.search(unquoted):
        report.notices.append("A field opens with a quote that never closes. Is the file truncated?")
    return Dialect(
        separator,
        quote if quote in ('"', "'") and quote != separator else None,
        escape if escape == "\\" != separator else None,
    )


def parse(lines: Iterable[str], dialect: Dialect, options: Options, report: Report) -> Iterator[Row]:
    csv.field_size_limit(
        max(csv.field_size_limit(), MAX_LINE)
    )  # the default is an eighth of our longest text
    reader = csv.reader(
        lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar=dialect.escape,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    while True:
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
            return
        except csv.Error as error:
            problem = (
                f"A quote on line {line:,} is never properly closed. The file is truncated, or its quotes "
                "are only text, which you can choose."
            )
            if reader.line_num > line:  # it has swallowed other rows, so skipping it would lose those too
                raise InputError(problem) from error
            misfit(problem, options, report)
            line = reader.line_num + 1


def makes_table(lines: Iterable[str], dialect: Dialect, seen: list[str], suffix: str, report: Report) -> bool:
    """Whether the dialect finds columns, rather than cutting sentences at their punctuation."""
    head: list[Row] = []
    meant = suffix in (".csv", ".tsv")
    try:
        for line, cells in islice(parse(lines, dialect, Options(), Report()), HEAD):
            if any(stripped := [cell.strip() for cell in cells]):
                head.append((line, stripped))
    except InputError:  # reading the rows will name the line, if this is a table
        if len(head) < 2:
            return separates(dialect.separator, seen)
        meant = False
    if not head:
        return False
    widths = [len(cells) for _, cells in head]
    width = usual(widths)
    header = known_header(head)
    even = widths.count(width) >= 0.8 * len(widths) or len(set(widths[2:])) == 1 < len(widths) - 3
    tight = separates(dialect.separator, seen)
    if header is not None and widths[header] > 1:
        if tight or (
            widths[header:].count(widths[header]) > 0.5 * len(widths[header:]) and header + 1 < len(head)
        ):
            return True
        if header == 0 and (meant or separates(dialect.separator, seen[:1])):
            return True
    if width == 1:  # a table of one column, whose texts are quoted where they need it
        return max(widths) == 1 and (meant or header is not None)

    columns = [column(head, place) for place in range(min(width, 50))]
    if tight or (dialect.quote and even and meant):
        if dialect.separator == "\t" or meant or not even or any(map(numeric, columns)):
            return True
        if any(map(could_be_labels, columns)) or not all(columns):
            return True
    elif even and any(map(surely_labels, columns)):
        return True
    if min(widths) > 1 and len(head) > 1:
        report.notices.append(
            f"Every line has a {SEPARATORS[dialect.separator]}, but the parts don't look like columns, so "
            "each line was read as one text. If they are columns, choose the separator."
        )
    return False


def surely_labels(values: list[str]) -> bool:
    """More than sentences that happen to start alike, as in "Yes, …" and "No, …"."""
    usual_words = bool(values) and COMMON_LABELS.issuperset(map(fold, values))
    return numeric(values) or usual_words or (could_be_labels(values) and 3 * len(set(values)) <= len(values))
