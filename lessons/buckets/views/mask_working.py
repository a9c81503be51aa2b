"""The words and the printed arithmetic of each operation on a padded batch."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from looplab.lessons.buckets.model.masked_batch import Outcome, PaddedBatch
from looplab.lessons.kit.text import counted, format_number, percent


def exact(number: float) -> str:
    """A typed number, or a sum of some, with all of its digits."""
    return format_number(round(number, 9), 10)


def result_text(operation: str, value: float) -> str:
    """Rounding first removes the error of a sum such as 0.1 + 0.2 − 0.3."""
    if operation == "softmax":
        return percent(value)
    return exact(value) if operation == "max" else format_number(round(value, 9))


def powers(batch: PaddedBatch, outcome: Outcome, row: int) -> list[float]:
    """Each cell's eˣ, rounded for printing. The printed sum adds these, so that it checks on a calculator."""
    return [float(f"{power:.3g}") for power in np.exp(batch.x[row]) * outcome.counted[row]]


def _sum(numbers: Iterable[float]) -> str:
    return " + ".join(map(exact, numbers)).replace("+ −", "− ")


def _divided(terms: Iterable[float], count: int, is_masked: bool) -> str:
    return f"({_sum(terms)}) ÷ <b>{counted(count, 'word' if is_masked else 'cell')}</b>"


def _mean(batch: PaddedBatch, outcome: Outcome, row: int, is_masked: bool) -> str:
    terms = batch.x[row, outcome.counted[row]].tolist()
    return _divided(terms, len(terms), is_masked)


def _max(batch: PaddedBatch, outcome: Outcome, row: int, is_masked: bool) -> str:
    return (
        "padding becomes −∞, so it cannot be the largest" if is_masked else "the largest number in any cell"
    )


def _softmax(batch: PaddedBatch, outcome: Outcome, row: int, is_masked: bool) -> str:
    total = format_number(sum(powers(batch, outcome, row)), 4)
    return "padding’s x becomes −∞, and " * is_masked + f"weight = eˣ ÷ sum = eˣ ÷ <b>{total}</b>"


def _loss(batch: PaddedBatch, outcome: Outcome, row: int, is_masked: bool) -> str:
    return "whole batch: " + _divided(outcome.of_sentence.tolist(), int(outcome.counted.sum()), is_masked)


@dataclass(frozen=True)
class Working:
    number: str  # what the batch's cells hold
    column: str  # names the result beside each sentence
    bars: str  # names the bars
    result: str  # names the large result
    calculation: Callable[[PaddedBatch, Outcome, int, bool], str]
    caption: str


_MASK = "A <b>mask</b> is 1 at a word and 0 at padding."
_FROM_SPELLING = "A word’s number x comes from its spelling, or you can type it, as in good=2."
WORKINGS = {
    "mean": Working("number x", "mean", "x", "mean", _mean, f"{_MASK} {_FROM_SPELLING}"),
    "max": Working("number x", "largest", "x", "largest number", _max, f"{_MASK} {_FROM_SPELLING}"),
    "softmax": Working(
        "score x",
        "weight on padding",
        "weight",
        "weight on padding",
        _softmax,
        f"{_MASK} <b>Attention</b> uses a softmax to change scores into weights that add up to 100%.",
    ),
    "loss": Working(
        "loss",
        "sum of losses",
        "loss",
        "mean loss",
        _loss,
        f"{_MASK} A loss is never negative, so each number is used without its minus sign.",
    ),
}
