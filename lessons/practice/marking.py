"""Reads a typed answer, and says whether it is right or is a usual mistake."""

from typing import NamedTuple

from looplab.lessons.kit.declare.exercise import Variant, printed
from looplab.lessons.kit.model.typed_numbers import read_number

LONGEST_ANSWER = 30  # characters


class Verdict(NamedTuple):
    right: bool
    text: str


def mark(question: Variant, text: str) -> Verdict:
    """The verdict repeats the number, so that a student sees how it was read."""
    given = read_number(text, whole=not question.tolerance)
    if question.accepts(given):
        return Verdict(True, f"{printed(given)} is right.")
    if mistake := question.mistake_behind(given):
        hint = f"It matches a usual mistake. {mistake.text}"
    elif question.accepts(-given):
        hint = "Its size is right, so check the signs."
    else:
        hint = "Try again, or compare your working with the solution."
    return Verdict(False, f"{printed(given)} is not right. {hint}")
