"""Checks the labels after reading, since odd labels are the clearest sign of a misread file."""

import re
from collections import Counter, defaultdict

from looplab.engine.reading.header import NUMBER, surely_labels
from looplab.engine.reading.names import fold
from looplab.engine.reading.report import LINES, Report, quote

GAP = re.compile(r"nan|-?inf|n/?a|null|\\N|\?|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)


def is_total(text: str, labels: list[str]) -> bool:
    """Whether the last row is a spreadsheet's sum."""
    new_number = labels[-1][0].isdigit() and labels.count(labels[-1]) == 1 < len(labels) - 1
    return new_number and fold(text).rstrip(":") in ("total", "sum")


def one_spelling(labels: list[str], report: Report) -> list[str]:
    """Labels with "Spam", "spam." or "1.0" changed to the most common spelling of the same label."""
    counts = Counter(labels)
    spellings = defaultdict(list)
    for label in counts:
        spellings[re.sub(r"(?<=\d)\.0+$|(?<=\w)\.$", "", fold(label))].append(label)
    changes = {}
    for plain, group in spellings.items():
        if len(group) > 1:
            main = max(group, key=lambda label: (counts[label], label == plain))
            changes.update({label: main for label in group if label != main})
    if not changes:
        return labels
    examples = ", ".join(f"{quote(label)} as {quote(changes[label])}" for label in list(changes)[:3])
    report.notices.append(f"Labels that differ only in letter case or spelling were joined: {examples}.")
    return [changes.get(label, label) for label in labels]


def mention_odd_labels(labels: list[str], report: Report) -> None:
    """Gives a notice about odd labels, but keeps them: "NA" may be North America, and a class may be rare."""
    counts, first, last = Counter(labels), labels[0], labels[-1]
    mostly_repeated = len(labels) >= 3 * len(counts) and list(counts.values()).count(1) <= 2
    whole = [each for each in counts if counts[last] == 1 < counts[each] and each.startswith(last)]
    words = [label for label in counts if not NUMBER.fullmatch(label)]
    say = report.notices.append
    if gap := next(filter(GAP.fullmatch, counts), None):
        say(f"The label {quote(gap)} may stand for a missing value, but was kept as a class.")
    elif counts[first] == 1 and mostly_repeated and not surely_labels([first]) and not report.possible_header:
        say(f"Only the first row has the label {quote(first)}. If it is a header or a note, choose its line.")
    elif whole:
        say(f"The last label, {quote(last)}, looks like a part of {quote(whole[0])}. Is the file truncated?")
    elif len(counts) == 1 and len(labels) > 2:
        say(f"Every text has the label {quote(first)}. If that is a mistake, choose another label column.")
    elif len(words) == 1 and 5 * counts[words[0]] < len(labels):
        say(f"All labels are numbers except {quote(words[0])}, which was kept as a class.")


def mention_labels_in_texts(texts: list[str], report: Report) -> None:
    """Texts such as "1 a fine film" or "Sales fell.@negative" hold labels that no separator sets apart."""
    words = [re.findall(r"\w+", f"{text[:100]} {text[-100:]}") or [""] for text in texts]
    for side, index in ("start", 0), ("end", -1):
        values = [each[index] for each in words]
        counts = Counter(values)
        if len(counts) > 1 and list(counts.values()).count(1) <= 1 and surely_labels(values):
            offered = side == "start" and report.format == LINES
            report.may_start_with_labels |= offered
            advice = "choose that the first word is the label" if offered else "put them in a column"
            report.notices.append(
                f"No labels were read, though all texts {side} with one of a few words, such as "
                f"{quote(values[-1])}. If those are labels, {advice}."
            )
