"""Reads a typed answer, and says what to make of it."""

import re
from typing import NamedTuple

from looplab.engine import InputError
from looplab.lessons.kit.declare.exercise import Variant, printed

LONGEST_ANSWER = 30  # characters
_DECIMAL = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)", re.ASCII)
_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. ]\d{3})+", re.ASCII)


class Verdict(NamedTuple):
    right: bool
    text: str


def read_answer(text: str, whole: bool) -> float:
    """In a whole number, a comma, point or space may mark the thousands. Otherwise a comma is a point."""
    plain = text.strip().replace("−", "-")
    if whole and _IN_THOUSANDS.fullmatch(plain):
        return float(re.sub(r"\D", "", plain))
    plain = plain.replace(",", ".")
    if len(plain) > LONGEST_ANSWER or not _DECIMAL.fullmatch(plain):
        raise InputError(f"Type one number, such as {'120' if whole else '−0.125'}, with no unit or formula.")
    if whole and not float(plain).is_integer():
        raise InputError("The answer to this question is a whole number.")
    return float(plain)


def mark(question: Variant, text: str) -> Verdict:
    """The verdict repeats the number, so that a student sees how it was read."""
    given = read_answer(text, whole=not question.tolerance)
    if question.accepts(given):
        return Verdict(True, f"{printed(given)} is right.")
    if mistake := question.mistake_behind(given):
        hint = f"It matches a usual mistake. {mistake.text}"
    elif question.accepts(-given):
        hint = "Its size is right, so check the signs."
    else:
        hint = "Try again, or compare your working with the solution."
    return Verdict(False, f"{printed(given)} is not right. {hint}")
