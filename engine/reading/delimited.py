"""CSV and similar formats: find the separator and the quotes, and check that they make a table."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from looplab.engine.checks import InputError
from looplab.engine.reading.columns import could_be_labels
from looplab.engine.reading.files import FileText
from looplab.engine.reading.header import column, filled, first_rows, known_names, surely_labels, usual
from looplab.engine.reading.limits import MAX_LINE, MAX_TEXT, misfit
from looplab.engine.reading.report import Options, Report, Row

SEPARATORS = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}
# Each separator as it stands between cells, and not as in an indent, a list, "1,000 men" or ";)".
BETWEEN_CELLS = {
    "\t": re.compile(r"^\t*+[^\t]++\t"),
    ",": re.compile(r",(?! |$|(?<=\d,)\d{3}[ .])"),
    ";": re.compile(r";(?![ )]|$)"),
    "|": re.compile(r"\|"),
}
SAMPLE = 24_000  # characters


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str | None = '"'  # what wraps a field, or None where quotes are only text
    backslash: bool = False  # a quote inside a field is \" as R and Spark write it, and not ""
    padded: bool = False  # spaces follow closing quotes, which a strict reader refuses
    in_doubt: bool = False  # the quotes could be taken the other way

    def split(self, text: str) -> tuple[list[str], list[str]]:
        """The fields that are properly quoted, and the text's rows with each such field replaced by `_`."""
        mark, q = re.escape(self.separator), self.quote
        inside = rf"[^{q}\\]++|\\." if self.backslash else f"[^{q}]++|{q}{q}"
        pad = "" if self.separator == " " else " *+"
        field = rf"(?m)(?:^|(?<={mark}))(?<!\\){pad}{q}((?:{inside})*+){q}(?={pad}(?:{mark}|$))"
        parts = re.split(field, text)
        return parts[1::2], "_".join(parts[::2]).rstrip("\n").split("\n")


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


def unlike_prose(separator: str, text: str) -> bool:
    """Whether most rows use this mark as a separator, and not as punctuation."""
    _, rows = Dialect(separator).split(text)
    return 2 * sum(bool(BETWEEN_CELLS[separator].search(row)) for row in rows) > len(rows)


def find_separator(start: str, pasted: bool) -> str:
    """The mark that gives the most rows one width. A tie goes to the tab, and then to the most columns."""
    marks = [mark for mark in SEPARATORS if unlike_prose(mark, start)] or list(SEPARATORS)
    if marks == [",", ";"] and not unlike_prose(",", re.sub(r"(?<=\d),(?=\d)", ".", start)):
        return ";"  # countries that write 2,5 for 2.5 separate their columns with semicolons

    def fit(mark: str) -> tuple[float, bool, int]:
        counts = [row.count(mark) for row in Dialect(mark).split(start)[1]]
        most = usual([count for count in counts if count] or [-1])
        return counts.count(most) / len(counts), mark == "\t", most

    return "\t" if pasted and unlike_prose("\t", start) else max(marks, key=fit)


def find_quoting(lines: Iterable[str], start: str, mark: str, quoted: bool | None) -> Dialect:
    """Quotes wrap fields if they stand where a CSV writer puts them. Many files are written without."""
    if quoted is not False and (single := single_quoting(lines, start, mark)):
        return single
    text = sample(line for line in lines if '"' in line)  # the first may come late
    styles = Dialect(mark), Dialect(mark, backslash=True)
    dialect = min(styles, key=lambda style: "".join(style.split(text)[1]).count('"'))
    (fields, rest), rows = dialect.split(text), start.rstrip("\n").split("\n")
    # Two stray quotes, rows apart, look like one field.
    between = re.compile(r"(?<![\n\t])\t" if mark == "\t" else re.escape(mark) + r"(?!\s)")
    sure = [field for field in fields if not ("\n" in field and between.search(field))]
    joins, strays = len(fields) - len(sure), sum('"' in row for row in rest)
    doubled = any('""' in field for field in sure)
    needed = sum(mark in field or "\n" in field for field in sure)
    # A program that writes CSV closes every quote. Only a last line that was cut off may be open.
    whole = rest if text.endswith("\n") else rest[:-1]
    if broken := sum(any(cell.lstrip()[:1] == '"' for cell in row.split(mark)) for row in whole):
        likely = needed >= broken or (len(sure) > 2 * broken and all('"' in row for row in rows[1:]))
    # Programs quote a tab file's fields when they must, or always, or around commas as Excel does.
    elif mark == "\t":
        reason = needed or 2 * len(sure) > len(rows) or only_around(",", sure, start)
        likely = doubled or (len(sure) > strays + joins and bool(reason))
    else:
        likely = bool(sure) or not joins or '""' in text or len({row.count(mark) for row in rows}) > 1
    if likely if quoted is None else quoted:
        return replace(dialect, padded=not strays and any("_ " in row for row in rest))
    return Dialect(mark, None, in_doubt=quoted is None and (doubled or bool(joins and not strays)))


def single_quoting(lines: Iterable[str], start: str, mark: str) -> Dialect | None:
    """The dialect if `'` wraps fields, and otherwise None.

    It must wrap a field in every row, or just the fields that need it. With commas only the first case
    counts, since in prose a comma and `'` start a quotation.
    """
    dialect = Dialect(mark, "'", backslash="\\'" in start)
    fields, rows = dialect.split(start)
    if len(fields) >= max(start.count("\n") - 1, 2):
        return dialect
    width = usual([row.count(mark) for row in rows]) if mark in ";|" else 0
    fields, rows = dialect.split(sample(line for line in lines if mark + "'" in mark + line) if width else "")
    fits = all(row.count(mark) == width and mark + "'" not in mark + row for row in rows)
    needed = [mark in field or "''" in field for field in fields if "\n" not in field]
    return dialect if fits and needed and all(needed) else None


def column_quoting(lines: FileText, start: str) -> Dialect:
    """For one text a line: quotes wrap texts if they stand just where a spreadsheet puts them."""
    fields, rest = Dialect("\t").split(sample(line for line in lines if '"' in line))
    if not fields or "".join(rest).strip("_ \t"):
        return Dialect("\t", None)
    breaks = any("\n" in field for field in fields)
    if any('""' in field for field in fields) or (breaks and lines.mixes_line_ends()):
        return Dialect("\t")
    if any("\n" not in field for field in fields) and any(only_around(mark, fields, start) for mark in ",;"):
        return Dialect("\t", in_doubt=True)
    return Dialect("\t", None, in_doubt=breaks)


def only_around(mark: str, fields: list[str], start: str) -> bool:
    """Whether the quoted texts are just those that hold a mark."""
    return all(mark in field for field in fields) and mark not in "".join(Dialect("\t").split(start)[1])


def parse(lines: Iterable[str], dialect: Dialect, options: Options, report: Report) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))  # the default is less than a text may take
    mark, line, joined = dialect.separator, 1, False
    if dialect.in_doubt:
        done = "The quotes around some texts were removed" if dialect.quote else "Quotes were kept as text"
        other = "are only text" if dialect.quote else "wrap a field"
        report.notices.append(f"{done}. If that is wrong, choose quotes that {other}.")
    if dialect.backslash:  # csv drops every backslash, which would make n of \n, so double the others
        escape = re.compile(rf"""(\\["'\\\n{re.escape(mark)}])|\\""")
        lines = (escape.sub(lambda match: match[1] or r"\\", line) for line in lines)
    reader = csv.reader(
        lines,
        delimiter=mark,
        quotechar=dialect.quote,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar="\\" if dialect.backslash else None,
        skipinitialspace=True,
        strict=not dialect.padded,
    )
    while True:
        try:
            for cells in reader:
                if reader.line_num > line and not joined and (joined := holds_rows(cells, mark)):
                    report.notices.append(
                        f"Quotes join lines {line:,} to {reader.line_num:,} into one row, and may join later "
                        "ones. If each line is a row, choose quotes that are only text."
                    )
                yield line, cells
                line = reader.line_num + 1
            return
        except csv.Error as error:
            problem = (
                f"A quote on line {line:,} is never properly closed. The file is truncated, or its quotes "
                "are only text, which you can choose."
            )
            # An open quote has joined several lines, and skipping it would lose them all.
            if reader.line_num > line:
                raise InputError(problem) from error
            misfit(problem, options, report)
            line = reader.line_num + 1


def holds_rows(cells: list[str], mark: str) -> bool:
    """Whether two of a row's lines have enough separators to be rows themselves."""
    return sum(line.count(mark) >= len(cells) - 1 for line in mark.join(cells).split("\n") if line) > 1


def makes_table(
    lines: Iterable[str], dialect: Dialect, start: str, meant: bool, pasted: bool, report: Report
) -> bool:
    """Whether a dialect splits the file into real columns, and does not just cut its sentences.

    `meant` says that the file has the name of a table, such as data.csv.
    """
    mark, tight = dialect.separator, unlike_prose(dialect.separator, start)
    pasted &= mark != "\t"  # a spreadsheet copies its cells with tabs, and anything else needs a header
    try:
        head = first_rows(parse(lines, dialect, Options(), Report()), Report())
    except InputError:  # if this is a table, reading it will name the line
        return tight and not pasted
    if not head:
        return False
    widths = [len(cells) for _, cells in head]
    (header, known), width = known_names(head), usual(widths)
    if known and widths[header] > 1 and (not pasted or tight or known == widths[header]):
        return tight or meant or usual(widths[header:]) == widths[header]
    if max(filled(cells) for _, cells in head) == 1:  # one column, in quotes where a text needs them
        whole = width > 1 or all(cells[0] for _, cells in head)  # no text starts with the mark
        return whole and not pasted and (meant or bool(known) or (tight and width > 1))

    even = widths.count(width) >= 0.8 * len(widths) or widths[2:].count(width) == len(widths) - 2 > 1
    columns = [column(head, index) for index in range(min(width, 50))]
    labelled = any(surely_labels(values[len(values) > 3 :]) for values in columns)
    likely = meant or mark == "\t" or not all(columns) or (even and any(map(could_be_labels, columns)))
    table = width > 1 and ((tight and likely) or ((tight or even) and labelled))
    regular = tight or (set(widths) == {width} and start.count(mark + " ") > 1)
    if pasted if table else (regular and width > 1 and len(head) > 1):
        report.notices.append(
            f"Each line was read as one text. If a {SEPARATORS[mark]} divides the lines into columns, "
            "choose the separator."
        )
    return table and not pasted
