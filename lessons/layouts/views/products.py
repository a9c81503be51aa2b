"""One filter's arithmetic in some windows, with enough decimals to be checked on a calculator."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.text import format_number

DECIMALS = range(2, 8)  # from those of a figure's cells to all that float32 holds
SHORT = range(2, 5)  # numbers that have so few decimals are printed as they are


@dataclass(frozen=True)
class Worked:
    """One window, rounded for printing. The printed products and the bias add up to the printed score."""

    window: Floats
    weights: Floats
    products: Floats
    total: float  # of the products
    bias: float
    score: float

    @property
    def sum_in_words(self) -> str:
        """The step from the products to the result before the ReLU."""
        sign = "=" if abs(self.total + self.bias - self.score) < 1e-9 else "≈"
        return f"sum {exact(self.total)} + bias {factor(self.bias)} {sign} {exact(self.score)}"


def _decimals(values: Floats | float) -> int:
    """As many as these numbers have, if that is few. Otherwise 2."""
    return next((each for each in SHORT if np.abs(np.round(values, each) - values).max() < 1e-7), 2)


def worked(windows: Floats, weights: Floats, bias: float, is_drawn_whole: bool = True) -> list[Worked]:
    """Rounds each of the windows [n, rows, columns] to the fewest decimals that still give its score.

    If only a part of a window is drawn, nobody can add its products up, so their sum is the true one.
    """
    windows, weights = windows.astype(np.float64), weights.astype(np.float64)
    scores = (windows * weights).sum(axis=(1, 2)) + bias
    digits, fewest = _decimals(scores), max(_decimals(windows), _decimals(weights), _decimals(bias))
    done = []
    for window, score in zip(windows, scores.tolist(), strict=True):
        for decimals in range(fewest, DECIMALS.stop):
            numbers, factors, offset = window.round(decimals), weights.round(decimals), round(bias, decimals)
            products = (numbers * factors).round(max(decimals + 1, 4))
            total = float(products.sum()) if is_drawn_whole else round(score - bias, 4)
            if abs(total + offset - round(score, digits)) < 0.499 / 10**digits or not is_drawn_whole:
                break
        done.append(Worked(numbers, factors, products, total, offset, round(score, digits)))
    return done


@lru_cache(maxsize=4096)
def exact(value: float) -> str:
    """All the digits of a number that is already rounded."""
    return format_number(round(value, DECIMALS.stop), 14)


def factor(value: float) -> str:
    """A number after +, where a negative one stands in brackets."""
    return f"({exact(value)})" if value < 0 else exact(value)
