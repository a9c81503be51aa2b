"""Choose the column of texts and the column of labels, by their names or else by what they hold."""

import re
from itertools import pairwise
from statistics import fmean

from ..checks import InputError, refuse
from .header import column, numeric
from .limits import MAX_COLUMNS
from .names import LABEL_TIER, TEXT_TIER, could_be_name, fold, names_something_else, rank
from .report import Options, Report, Row, quote

CODE = re.compile(r"[!-~]*[\d_/@][!-~]*")  # an id, an address or a file's name
DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*|\d{1,2} \w{3,9} \d{4}")
KEYWORD = re.compile(r"[^\s\d]{1,60}")
FEW = 20  # among so few rows, labels need not repeat


def choose_columns(
    names: list[str], rows: list[Row], options: Options, report: Report
) -> tuple[int, int | None]:
    """The positions of the texts and of the labels, judged from the first rows of data."""
    width = max(len(names), *(len(cells) for _, cells in rows))
    if width > MAX_COLUMNS:
        raise InputError(f"The table has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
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
    scores = {place: prose(values) for place, values in free.items()}
    named = {
        place: (tier, -scores[place])
        for place in free
        if (tier := rank(names[place], TEXT_TIER))
        and rank(names[place], LABEL_TIER) not in [(0, True), (3, True)]  # "label text", "review score"
        and (fold(names[place]) == "text" or scores[place])
    }
    if named:
        best = min(named, key=named.__getitem__)
    elif any(scores.values()):
        best = max(
            scores, key=lambda place: scores[place] * (0.1 if names_something_else(names[place]) else 1)
        )
    else:
        raise InputError("No column holds words. If one is the text all the same, choose it as text column.")
    rivals = [
        place
        for place in free
        if place != best and scores[place] > max(0.5 * scores[best], 12) and not repeats(free[place])
    ]
    if rivals and fold(names[best]) != "text":
        doubt("text", best, rivals, report)
    return best


def repeats(values: list[str]) -> bool:
    return len(set(values)) <= 0.75 * len(values)


def could_be_labels(values: list[str]) -> bool:
    """Short values that repeat, given enough rows. Row numbers and dates are not labels."""
    if not values or all(map(DATE.fullmatch, values)):
        return False
    if repeats(values):
        return fmean(map(len, values)) <= 60
    if numeric(values):
        rising = all((len(a), a) < (len(b), b) for a, b in pairwise(values))
        return len(values) <= FEW and not (rising and (len(values) > 2 or len(values[0]) > 1))
    if len(values) <= FEW and all(map(could_be_name, values)):
        return True
    return len(values) <= 10 * FEW and all(map(KEYWORD.fullmatch, values))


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

    fitting = [
        place for place in free if could_be_labels(free[place]) and not names_something_else(names[place])
    ]
    if not fitting:
        if unused := [quote(report.columns[place]) for place, values in free.items() if values]:
            report.notices.append(f"No column looks like labels; not used: {', '.join(unused[:5])}.")
        return None
    # The fewest classes win, but a column that never changes comes last.
    best = min(
        fitting, key=lambda place: (len(set(free[place])) == 1, len(set(free[place])) / len(free[place]))
    )
    if len(fitting) > 1:
        doubt("label", best, [place for place in fitting if place != best], report)
    return best


def doubt(role: str, chosen: int, rivals: list[int], report: Report) -> None:
    others = " or ".join(quote(report.columns[place]) for place in rivals[:3])
    report.notices.append(
        f"The {role} column is ambiguous: {quote(report.columns[chosen])} was taken, "
        f"but {others} would fit too."
    )
