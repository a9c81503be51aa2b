"""CSV and its kin: ask clevercsv for the separator, and check that its answer makes a table."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from looplab.engine.checks import InputError
from looplab.engine.reading.columns import could_be_labels, surely_labels
from looplab.engine.reading.header import column, filled, first_rows, known_header, numeric, usual
from looplab.engine.reading.limits import MAX_LINE, MAX_TEXT, misfit
from looplab.engine.reading.names import is_known
from looplab.engine.reading.report import Options, Report, Row

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
BETWEEN_CELLS = {  # and not as in an indent, a list, "1,000 men" or a wink
    "\t": re.compile(r"^\t*+[^\t]++\t"),
    ",": re.compile(r",(?! |$|(?<=\d,)\d{3}[ .])"),
    ";": re.compile(r";(?![ )]|$)"),
    "|": re.compile(r"\|"),
}
# With these, ' may wrap only the texts that need it. After a comma it starts a quotation.
SINGLE_QUOTED = ";|"
TABLE_SUFFIXES = ".csv", ".tsv"
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
SAMPLE = 24_000  # characters


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None  # what wraps a field, or None where quotes are only text
    backslash: bool = False  # a quote inside a field is \" as R and Spark write it, and not ""
    padded: bool = False  # spaces follow closing quotes, which a strict reader refuses

    def fields(self) -> re.Pattern[str]:
        """Matches a whole field in quotes."""
        mark, q = re.escape(self.separator), self.quote
        inside = rf"[^{q}\\]++|\\." if self.backslash else f"[^{q}]++|{q}{q}"
        return re.compile(rf"(?:^|(?<={mark})) *+{q}((?:{inside})*+){q}(?= *+(?:{mark}|$))", re.MULTILINE)


def sample(lines: Iterable[str]) -> str:
    """The first lines that aren't blank. It doesn't end inside a quoted text, however long."""
    rows: list[str] = []
    row: list[str] = []
    size = length = quotes = 0
    for line in filter(str.strip, lines):
        row.append(line)
        length, quotes = length + len(line), quotes + line.count('"')
        if quotes % 2 == 0 or length > 2 * MAX_TEXT:
            rows.append(shortened("".join(row)))
            size += len(rows[-1])
            row, length, quotes = [], 0, 0
            if size > SAMPLE and len(rows) > 5:
                break
    return "".join(rows) + shortened("".join(row))


def shortened(row: str) -> str:
    """A long row without its middle, but with its quotes still in pairs."""
    half = SAMPLE // 2
    return row if len(row) <= SAMPLE else row[:half] + '"' * (row.count('"', half, -half) % 2) + row[-half:]


def table_dialect(
    lines: Iterable[str], start: str, suffix: str, options: Options, report: Report
) -> Dialect | None:
    """How the lines divide into columns, or None if they are one text each. `start` is their `sample`."""
    tabbed = options.pasted and unlike_prose("\t", start)  # as a spreadsheet copies its cells
    separator = options.separator or ("\t" if tabbed else find_separator(start))
    dialect = find_quoting(lines, separator, options, report)
    named = isinstance(options.text_column, str) and isinstance(options.label_column, str)
    if options.separator or named:
        return dialect
    if not makes_table(lines, dialect, start, suffix, report):
        return None
    if options.pasted and separator != "\t" and not (options.header_line or is_header(start, separator)):
        report.notices.append(
            "Each pasted line was read as one text, since there are no tabs and no header. "
            f"If a {SEPARATORS[separator]} divides the lines into columns, choose it as the separator."
        )
        return None
    return dialect


def is_header(start: str, separator: str) -> bool:
    """Whether the first line names columns, as "id,review" does and "Review, please" doesn't."""
    line = start.partition("\n")[0]
    known = [is_known(cell.strip(' "')) for cell in line.split(separator)]
    return all(known) or (any(known) and separator + " " not in line)


def find_separator(start: str) -> str:
    """The one that clevercsv scores highest. Left to choose freely, it also takes \\ and ' for syntax."""
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    marks = [mark for mark in SEPARATORS if unlike_prose(mark, start)] or list(SEPARATORS)
    if marks == [",", ";"] and not unlike_prose(",", DECIMAL_COMMA.sub(".", start)):
        marks = [";"]  # countries that write 2,5 part their columns with semicolons
    dialects = [SimpleDialect(mark, quote, "") for mark in marks for quote in ('"', "")]
    dialects += [SimpleDialect(mark, "'", "") for mark in marks if mark in SINGLE_QUOTED]
    scores = ConsistencyDetector().compute_consistency_scores(start, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def find_quoting(lines: Iterable[str], separator: str, options: Options, report: Report) -> Dialect:
    """Quotes wrap fields if they stand where a CSV writer puts them. Many tab files are written without."""
    start = sample(lines)
    single = Dialect(separator, "'", backslash="\\'" in start)
    if options.quoted is not False:
        in_every_row = len(single.fields().findall(start)) >= max(start.count("\n") - 1, 2)
        if in_every_row or (separator in SINGLE_QUOTED and quotes_where_needed(lines, start, single)):
            return single
    text = sample(line for line in lines if '"' in line)  # the first may come late
    styles = Dialect(separator, '"'), Dialect(separator, '"', backslash=True)
    dialect = min(styles, key=lambda style: style.fields().sub("", text).count('"'))
    fields = list(dialect.fields().finditer(text))
    strays = sum('"' in line for line in dialect.fields().sub("", text).split("\n"))
    # Two strays, rows apart, look like one field.
    joins = sum("\n" in field[1] and bool(re.search(r"\S *\t", field[1])) for field in fields)
    if options.quoted is not None:
        quoted = options.quoted
    elif separator == "\t":
        regular = len(fields) - joins > strays + joins and has_reason([field[1] for field in fields], start)
        quoted = regular or any('""' in field[1] for field in fields)
        if joins and (quoted or not strays):
            report.notices.append(
                f"Two quotes span lines with tabs. Those were read as {'one row' if quoted else 'rows'}; "
                f"if that is wrong, choose quotes that {'are only text' if quoted else 'wrap a field'}."
            )
    else:  # an open quote on an unfinished last line is a field that was cut off
        opens = re.search(rf'(^|{re.escape(separator)}) *"', text, re.MULTILINE)
        quoted = bool(fields) or not opens or not text.endswith("\n")
    padded = not strays and any(text.startswith(" ", field.end()) for field in fields)
    return replace(dialect, padded=padded) if quoted else Dialect(separator, None)


def quotes_where_needed(lines: Iterable[str], start: str, single: Dialect) -> bool:
    """Whether every ' that opens a field also closes it, around a text that a writer would have to wrap."""
    mark, field = single.separator, single.fields()
    text = sample(line for line in lines if mark + "'" in line or line.startswith("'"))
    width = usual([row.count(mark) for row in field.sub("", start).split("\n") if row] or [0])
    rest = field.sub("_", text).rstrip("\n").split("\n")
    fits = all(row.count(mark) == width and mark + "'" not in mark + row for row in rest)
    needed = [mark in each or "''" in each for each in field.findall(text) if "\n" not in each]
    return bool(width and fits and needed and all(needed))


def quoted_column(lines: Iterable[str], start: str, options: Options, report: Report) -> Dialect | None:
    """For one text a line: the dialect, if its quotes stand just where a spreadsheet puts them."""
    dialect = Dialect("\t", '"')
    if options.quoted is not None or options.pasted or options.separator == "":
        return dialect if options.quoted else None
    text = sample(line for line in lines if '"' in line)
    fields, rest = dialect.fields().findall(text), dialect.fields().sub("", text)
    if rest.strip() or all("\n" in field for field in fields):
        return None
    if any('""' in field for field in fields):
        return dialect
    plain = dialect.fields().sub("", start)
    if not any(all(mark in field for field in fields) and mark not in plain for mark in ",;"):
        return None
    report.notices.append(
        "The quotes around some texts were removed, since a spreadsheet adds them to a text with a comma or "
        "a semicolon. To keep them, choose quotes that are only text."
    )
    return dialect


def has_reason(fields: list[str], start: str) -> bool:
    """Whether a writer of tab files would quote these: as a habit, out of need, or for commas like Excel."""
    if 2 * len(fields) > start.count("\n") or any(re.search(r'["\t\n]', field) for field in fields):
        return True
    return all("," in field for field in fields) and "," not in Dialect("\t", '"').fields().sub("", start)


def parse(lines: Iterable[str], dialect: Dialect, options: Options, report: Report) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))  # the default is less than a text may take
    if dialect.backslash:  # csv drops every backslash, which would turn \n into n, so double the others
        escape = re.compile(rf"""(\\["'\\\n{re.escape(dialect.separator)}])|\\""")
        lines = (escape.sub(lambda match: match[1] or r"\\", line) for line in lines)
    reader = csv.reader(
        lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar="\\" if dialect.backslash else None,
        skipinitialspace=True,
        strict=not dialect.padded,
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


def unlike_prose(separator: str, text: str) -> bool:
    """Whether most rows use a mark as sentences don't."""
    rows = Dialect(separator, '"').fields().sub("_", text).rstrip("\n").split("\n")
    return 2 * sum(bool(BETWEEN_CELLS[separator].search(row)) for row in rows) > len(rows)


def makes_table(lines: Iterable[str], dialect: Dialect, start: str, suffix: str, report: Report) -> bool:
    """Whether a dialect finds columns, rather than cutting sentences at their punctuation."""
    tight = unlike_prose(dialect.separator, start)
    try:
        head = first_rows(parse(lines, dialect, Options(), Report()), Report())
    except InputError:  # if this is a table, reading it will name the line
        return tight
    if not head:
        return False
    widths = [len(cells) for _, cells in head]
    header, meant = known_header(head), suffix in TABLE_SUFFIXES
    if header is not None and widths[header] > 1:
        return tight or meant or usual(widths[header:]) == widths[header]
    width = usual(widths)
    if max(filled(cells) for _, cells in head) == 1:  # one column, in quotes where a text needs them
        return meant or header is not None or (tight and width > 1)
    if width == 1:
        return False

    even = widths.count(width) >= 0.8 * len(widths) or widths[2:].count(width) == len(widths) - 2 > 1
    columns = [column(head, place) for place in range(min(width, 50))]
    if tight and (meant or dialect.separator == "\t" or not all(columns) or any(map(numeric, columns))):
        return True
    if tight and even and any(map(could_be_labels, columns)):
        return True
    if (tight or even) and any(
        surely_labels(values[1:] if len(values) > 3 else values) for values in columns
    ):
        return True
    if len(head) > 1 and (tight or (set(widths) == {width} and start.count(dialect.separator + " ") > 1)):
        report.notices.append(
            f"The lines have a {SEPARATORS[dialect.separator]}, but the parts don't look like columns, so "
            "each line was read as one text. If they are columns, choose the separator."
        )
    return False
