"""Rank the columns that could hold the texts or the labels. The first is taken, and the others are named."""

import re
from itertools import pairwise
from statistics import fmean

from looplab.engine.checks import InputError, refuse
from looplab.engine.reading.header import column, numeric, repeats
from looplab.engine.reading.names import LABEL, UNKNOWN, could_be_name, fold, names_no_data, rank, text_rank
from looplab.engine.reading.report import Options, Report, Row, either, quote

CODE = re.compile(r"[\d_/@]")  # in an id, an address or a file's name
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b|\d{1,2} \w{3,9} \d{4}")
FRACTION = re.compile(r"\d[.,]0*+[1-9]")
FEW = 20  # among so few rows, labels need not repeat
OFFERED = 5  # columns for each role

Columns = dict[int, list[str]]  # the values at each position


def choose_columns(
    names: list[str], rows: list[Row], options: Options, report: Report
) -> tuple[int, int | None]:
    """The positions of the texts and of the labels, judged from the first rows of data."""
    if len(named := list(filter(None, names))) == 1 and re.search(r"\w[\t,;|]\w", named[0]):
        raise InputError(
            f"Each row lies in a single cell, as {quote(named[0])} does. A spreadsheet does that when it "
            "expects another separator. Split the column, or use the original file."
        )
    names = names + [""] * (max(len(cells) for _, cells in rows) - len(names))
    report.columns = [name or f"column {index + 1}" for index, name in enumerate(names)]
    text = position("text_column", options.text_column, report.columns)
    label = position("label_column", options.label_column, report.columns)
    if text is not None and text == label:
        refuse("label_column", options.label_column, "another column than text_column")

    columns = {index: column(rows, index) for index in range(len(names))}
    texts = rank_texts(names, {index: values for index, values in columns.items() if index != label})
    if text is None:
        if not texts:
            listed = ", ".join(map(quote, report.columns[:10]))
            problem = f"None of the columns {listed} holds texts. If one does, choose it."
            raise InputError(" ".join([problem, *report.notices]))
        text = take("text", texts, report)
        if not columns[text]:
            raise InputError(f"The text column, {quote(names[text])}, is empty in the first rows.")
        if len(names) > 1 and text_rank(names[text]) == UNKNOWN and repeats(columns[text]):
            report.notices.append(f"No column looks like texts; {quote(report.columns[text])} came closest.")
    others = {index: values for index, values in columns.items() if index != text}
    labels = rank_labels(names, others)
    if options.label_column is None:
        if labels and not columns[labels[0]]:
            report.notices.append(f"The column {quote(names[labels[0]])} is empty, so no labels were read.")
        elif labels:
            label = take("label", labels, report)
        elif unused := [report.columns[index] for index in others if columns[index] and index not in texts]:
            report.notices.append(f"No column looks like labels, so {either(unused)} was not used.")

    report.text_column, report.label_column = text, label
    report.text_choices = sorted({text, *texts[:OFFERED]})
    report.label_choices = sorted({*labels[:OFFERED], *([] if label is None else [label])})
    for index in sorted({*report.text_choices, *report.label_choices}):
        report.first_rows[index] = ["".join(cells[index : index + 1])[:100] for _, cells in rows[:3]]
    return text, label


def position(argument: str, wanted: str | int | None, columns: list[str]) -> int | None:
    if wanted is None or wanted is False:
        return None
    if not isinstance(wanted, str):
        if wanted < len(columns):
            return int(wanted)
    elif wanted in columns:
        return columns.index(wanted)
    elif fold(wanted) in (folded := [fold(name) for name in columns]):
        return folded.index(fold(wanted))
    refuse(argument, wanted, f"the column {either(columns, 20)}, or a position from 0 to {len(columns) - 1}")


def take(role: str, ranking: list[int], report: Report) -> int:
    best, *rivals = (report.columns[index] for index in ranking)
    if rivals:
        choice = f"{quote(best)} was taken, but {either(rivals)} would fit too"
        report.doubt(f"The {role} column is ambiguous: {choice}.")
    return ranking[0]


def rank_texts(names: list[str], columns: Columns) -> list[int]:
    """Ranks the columns that could hold texts, by name and then by vocabulary.

    After the first, a column is listed only if it is named like texts, or its vocabulary is over a fifth of
    the first's.
    """
    size = {at: vocabulary(columns[at]) / (10 if names_no_data(names[at]) else 1) for at in columns}
    tier = {at: text_rank(names[at]) for at in columns}
    named = [at for at in columns if tier[at] != UNKNOWN and (size[at] or (columns[at] and not tier[at][1]))]
    unnamed = [at for at in columns if size[at] and tier[at] == UNKNOWN == rank(names[at], LABEL)]
    empty = [at for at in columns if tier[at] != UNKNOWN and not columns[at] and not named]
    ranking = empty or sorted(named + unnamed, key=lambda at: (tier[at], -size[at]))
    wordy = [at for at in unnamed if 5 * size[at] > size[ranking[0]] and not could_be_labels(columns[at])]
    return ranking[:1] + [at for at in ranking[1:] if at in named + wordy]


def vocabulary(values: list[str]) -> float:
    """The number of letters in a column's distinct words. It is small for labels and repeated values."""
    words = {word for value in values for word in value[:200].split()}
    codes = {word for word in words if word.isascii() and CODE.search(word)}
    return sum(sum(map(str.isalpha, word)) / (20 if word in codes else 1) for word in words)


def rank_labels(names: list[str], columns: Columns) -> list[int]:
    """Ranks the columns that could hold labels, by name and then by the fewest classes.

    Columns of fractions or of one value come last, unless their name clearly means a label.
    """
    keys = {}
    for at, values in columns.items():
        tier, classes = rank(names[at], LABEL), len(set(values))
        # pandas' row numbers have no name, and look like labels once tables are joined or sampled.
        index = at == 0 and any(names) and not names[0] and numeric(values)
        other = index or names_no_data(names[at]) or (text_rank(names[at]) < tier and not repeats(values))
        believed = tier == (0, False) or (values and tier <= (1, False))
        if believed or (not other and could_be_labels(values)):
            fractions = numeric(values) and any(map(FRACTION.search, values))
            weak = (tier[1] and fractions) or (tier == UNKNOWN and not repeats(values))
            keys[at] = tier == UNKNOWN and classes == 1, weak, tier, classes / max(len(values), 1)
    ranking = sorted(keys, key=keys.__getitem__)
    rivals = [at for at in ranking[1:] if len(set(columns[at])) > 1 and (names[at] or not any(names))]
    return ranking[:1] + rivals


def could_be_labels(values: list[str]) -> bool:
    """Short values that repeat, given enough rows. Row numbers and dates are not labels."""
    if not values or all(map(DATE.match, values)):
        return False
    if repeats(values):
        return fmean(map(len, values)) <= 60
    if numeric(values):
        rising = all((len(a), a) < (len(b), b) for a, b in pairwise(values))
        return len(values) <= FEW and not (rising and (len(values) > 2 or len(values[0]) > 1))
    single = all(len(value) <= 60 and " " not in value for value in values)
    if single and len(values) > 2 and all(map(CODE.search, values)) and any(v[-1].isdigit() for v in values):
        return False
    return len(values) <= (10 * FEW if single else FEW) and (single or all(map(could_be_name, values)))
