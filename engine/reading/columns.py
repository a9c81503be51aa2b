"""Choose the column of texts and the column of labels, by their names or else by what they hold."""

import re
from itertools import pairwise
from statistics import fmean

from looplab.engine.checks import InputError, refuse
from looplab.engine.reading.header import column, numeric, repeats
from looplab.engine.reading.limits import MAX_COLUMNS
from looplab.engine.reading.names import (
    COMMON_LABELS,
    LABEL_TIER,
    could_be_name,
    fold,
    names_something_else,
    numbers_labels,
    rank,
    text_rank,
)
from looplab.engine.reading.report import Options, Report, Row, quote

CODE = re.compile(r"(?=.*[\d_/@])[!-~]++")  # an id, an address or a file's name
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*|\d{1,2} \w{3,9} \d{4}")
SERIAL = re.compile(r"\S*\d")
KEYWORD = re.compile(r"[^\s\d]{1,60}")
FEW = 20  # among so few rows, labels need not repeat


def choose_columns(
    names: list[str], rows: list[Row], options: Options, report: Report
) -> tuple[int, int | None]:
    """The positions of the texts and of the labels, judged from the first rows of data."""
    width = max(len(names), *(len(cells) for _, cells in rows))
    if width > MAX_COLUMNS:
        raise InputError(f"The table has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    if len(named := list(filter(None, names))) == 1 and re.search(r"\w[\t,;|]\w", named[0]):
        raise InputError(
            f"Each row lies in a single cell, as {quote(named[0])} does. A spreadsheet does that when it "
            "expects another separator. Split the column, or use the original file."
        )
    names = names + [""] * (width - len(names))
    report.columns = [name or f"column {place + 1}" for place, name in enumerate(names)]
    text = position("text_column", options.text_column, report.columns)
    label = position("label_column", options.label_column, report.columns)
    if text is not None and text == label:
        refuse("label_column", options.label_column, "another column than text_column")

    free = {place: column(rows, place) for place in range(width) if place not in (text, label)}
    if text is None:
        text = find_text(names, free, report)
        del free[text]
    if options.label_column is None:
        label = find_label(names, free, report)
    report.text_column, report.label_column = text, label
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
    listed = ", ".join(map(quote, columns[:20]))
    refuse(argument, wanted, f"one of the columns {listed}, or a position from 0 to {len(columns) - 1}")


def prose(values: list[str]) -> float:
    """How much a column reads like texts: its letters a row, less if they repeat or are codes."""
    if not values:
        return 0
    letters = fmean(
        sum(map(str.isalpha, value[:200])) * (0.1 if CODE.fullmatch(value[:200]) else 1) for value in values
    )
    return letters * (0.1 + len(set(values)) / len(values))


def find_text(names: list[str], free: dict[int, list[str]], report: Report) -> int:
    rows = max(map(len, free.values()), default=0) or 1
    scores = {place: prose(values) * len(values) / rows for place, values in free.items()}
    tiers = {place: tier for place in free if (tier := text_rank(names[place]))}
    named = [place for place in tiers if scores[place] or (free[place] and not tiers[place][1])]
    unnamed = [place for place in free if scores[place] and not rank(names[place], LABEL_TIER)]
    if named:
        best = min(named, key=lambda place: (tiers[place], -scores[place]))
    elif empty := [place for place in tiers if not free[place]]:
        raise InputError(f"The text column, {quote(names[empty[0]])}, is empty in the first rows.")
    elif unnamed:
        best = max(unnamed, key=lambda at: scores[at] * (0.1 if names_something_else(names[at]) else 1))
        if len(free) > 1 and (names_something_else(names[best]) or surely_labels(free[best])):
            report.notices.append(f"No column looks like texts; {quote(report.columns[best])} came closest.")
    else:
        listed = ", ".join(map(quote, report.columns[:10]))
        raise InputError(
            f"None of the columns {listed} holds texts. If one does, choose it as the text column."
        )
    others, name = [place for place in free if place != best], fold(names[best])
    rivals = [place for place in others if name and fold(names[place]) == name]
    if not rivals and name != "text":
        rivals = [at for at in others if scores[at] > max(0.5 * scores[best], 12) and not repeats(free[at])]
    if rivals:
        doubt("text", best, rivals, report)
    return best


def could_be_labels(values: list[str]) -> bool:
    """Short values that repeat, given enough rows. Row numbers and dates are not labels."""
    if not values or all(map(DATE.fullmatch, values)):
        return False
    if repeats(values):
        return fmean(map(len, values)) <= 60
    if numeric(values):
        rising = all((len(a), a) < (len(b), b) for a, b in pairwise(values))
        return len(values) <= FEW and not (rising and (len(values) > 2 or len(values[0]) > 1))
    if all(map(SERIAL.fullmatch, values)) and len(values) > 2:
        return False
    if len(values) <= FEW and all(map(could_be_name, values)):
        return True
    return len(values) <= 10 * FEW and all(map(KEYWORD.fullmatch, values))


def surely_labels(values: list[str]) -> bool:
    """More than sentences that happen to start alike, as in "Yes, …" and "No, …"."""
    usual_words = bool(values) and COMMON_LABELS.issuperset(map(fold, values))
    return numeric(values) or usual_words or (could_be_labels(values) and 3 * len(set(values)) <= len(values))


def find_label(names: list[str], free: dict[int, list[str]], report: Report) -> int | None:
    named = {}
    for place, values in free.items():
        tier = rank(names[place], LABEL_TIER)
        # "label" is believed whatever it holds; "score" or "topic notes" must look the part.
        if tier and values and (tier <= (1, False) or could_be_labels(values)):
            named[place] = tier
        elif tier == (0, False):
            report.notices.append(
                f"The column {quote(names[place])} is empty in the first rows, so it was not used for labels."
            )
            return None
    if named:
        best = min(named, key=named.__getitem__)
        rivals = [place for place in named if place != best and named[place][0] == named[best][0]]
        if rivals and (named[best] != (0, False) or named[best] in map(named.get, rivals)):
            doubt("label", best, rivals, report)
        return best

    # pandas' row numbers have no name, and look like labels once tables are joined or sampled.
    index = 0 if any(names) and not names[0] and numeric(free.get(0, [])) else None
    fitting = [
        place
        for place in free
        if place != index
        and could_be_labels(free[place])
        and (not names_something_else(names[place]) or numbers_labels(names[place]))
    ]
    if not fitting:
        if unused := [quote(report.columns[place]) for place, values in free.items() if values]:
            report.notices.append(f"No column looks like labels; not used: {', '.join(unused[:5])}.")
        return None
    fitting = [place for place in fitting if len(set(free[place])) > 1] or fitting
    best = min(fitting, key=lambda place: len(set(free[place])) / len(free[place]))  # the fewest classes
    if len(fitting) > 1:
        doubt("label", best, [place for place in fitting if place != best], report)
    return best


def doubt(role: str, chosen: int, rivals: list[int], report: Report) -> None:
    others = " or ".join(quote(report.columns[place]) for place in rivals[:3])
    report.notices.append(
        f"The {role} column is ambiguous: {quote(report.columns[chosen])} was taken, "
        f"but {others} would fit too."
    )
