"""Numbers as people type them. Every box, list and answer is read here."""

import math
import re
from reprlib import repr as short

from looplab.engine.checks import InputError

DASHES = dict.fromkeys(map(ord, "−‐‑‒–—―﹣－"), "-")
_IN_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([,. ])\d{3}(?:\1\d{3})*+(?:(?!\1)[.,]\d+)?")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}\s0\d\d(?!\d)")  # 1 000, but not 100 200
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+(?:[eE][+-]?\d+)?")


class TwoReadingsError(InputError):
    """The text could mean two different things, and the message gives both."""


def read_number(text: str, whole: bool = False) -> float:
    """A finite number. With `whole`, a reading that is not a whole number is left out.

    >>> [read_number(text) for text in ("–0,5", "1/4", "1e-3,", "1,250.5", "1 250")]
    [-0.5, 0.25, 0.001, 1250.5, 1250.0]
    >>> read_number("1,250", whole=True)
    1250.0
    """
    plain = " ".join(text.translate(DASHES).split()).removesuffix(",")
    top, slash, bottom = plain.partition("/")
    try:
        value = _decimal(top, False) / _decimal(bottom, False) if slash else _decimal(plain, whole)
    except TwoReadingsError:
        raise
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if not math.isfinite(value) or (whole and not value.is_integer()):
        kind = "a whole number, such as 120" if whole else "a number, such as 2, -0.5 or 1e-3"
        raise InputError(f"“{short(text.strip())[1:-1]}” is not {kind}.")
    return value


def _decimal(text: str, whole: bool) -> float:
    text = text.strip()
    if "_" in text:  # Python would pass over it
        raise ValueError(text)
    if grouped := _IN_THOUSANDS.fullmatch(text):
        mark = grouped[1]
        joined = text.replace(mark, "").replace(",", ".")
        has_one_mark = len(joined) == len(text) - 1 and "." not in joined
        if has_one_mark and mark == "," and not whole:
            raise TwoReadingsError(
                f"“{text}” could be {joined} or {text.replace(',', '.')}. Write one of those."
            )
        if not (has_one_mark and mark == "." and (not whole or text.endswith(".000"))):
            return float(joined)
    return float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)


def read_numbers(text: str, whole: bool = False) -> tuple[float, ...]:
    """A list, with commas, semicolons or spaces between its entries. It may stand in brackets.

    A comma is a decimal mark only in a list that has semicolons, and is not one of whole numbers.

    >>> read_numbers("[2,3,−1/2,]"), read_numbers("0,5; 1,5")
    ((2.0, 3.0, -0.5), (0.5, 1.5))
    """
    inside = text.translate(DASHES).strip().strip("[]()").strip().rstrip(",;")
    if spaced := _SPACED_THOUSANDS.search(inside):
        first, second = spaced[0].split()
        raise TwoReadingsError(
            f"The space in “{spaced[0]}” could be part of a number, or stand between two. "
            f"Write {first}{second} for one number, or {first}, {int(second)} for two."
        )
    groups = [group.strip(",") for group in inside.replace(";", " ").split()]
    pairs = [group for group in groups if _DECIMAL_COMMA.fullmatch(group)]
    if ";" in inside and not whole and all("," not in group for group in set(groups) - set(pairs)):
        return tuple(map(read_number, groups))
    # Nobody writes an entry as 024, and "0,5 0,7" or "1,500" may well be fewer numbers than they seem.
    doubtful = [group for group in groups if re.search(r"\d,0\d", group)]
    if not whole:
        doubtful += [pair for pair in pairs if len(groups) > 1 or re.fullmatch(r"[+-]?\d,\d{3}", pair)]
    if doubtful:
        raise TwoReadingsError(
            f"The comma in “{short(doubtful[0])[1:-1]}” could be part of a number, or stand between two. "
            f"Write the list as {'8, 24, 1024' if whole else '0.5, 1000, -2'}."
        )
    entries = [entry for group in groups for entry in group.split(",")]
    if not whole and ("" in entries or re.search(r",\s*+,", inside)):
        raise InputError("The list has two commas with no number between them.")
    return tuple(read_number(entry, whole) for entry in entries if entry)
