"""A kind of question to work by hand. It draws its own numbers, and the engine gives the answer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import combinations, islice
from random import Random
from typing import Any
from urllib.parse import urlencode

import numpy as np

from looplab.engine.checks import whole
from looplab.lessons.kit.stage.arithmetic import checkable, rounded

TOLERANCE = 0.01  # of every answer that is not a whole number
DIGITS = 4  # significant ones, in printed working
DECIMALS = 4  # of an answer, since Canvas keeps no more
SMALLEST = 0.1  # so that those decimals are also four significant digits
MOST_VARIANTS = 100
LARGEST_SEED = 999_999
_MOST_DRAWS = 100 * MOST_VARIANTS


@dataclass(frozen=True)
class UsualMistake:
    """The answer that a usual mistake leads to, and a sentence that names the mistake."""

    value: float
    text: str


@dataclass(frozen=True)
class Variant:
    """One question of its kind. All of its text is plain, with one paragraph in each entry."""

    text: Sequence[str]
    answer: float
    _: KW_ONLY
    working: Sequence[str]
    mistakes: Sequence[UsualMistake]
    path: str  # the page that shows this very case
    query: Mapping[str, object]
    tolerance: float = 0  # 0 for a whole number

    @property
    def instruction(self) -> str:
        """How to type the answer. Moodle and Canvas can't read the sign −, or a thousands separator."""
        if self.tolerance:
            return (
                "Keep four significant digits as you work, and give your answer to three decimals. "
                "Use a decimal point, and type a minus sign with the hyphen key, as in -12.345."
            )
        return "Give a whole number in digits alone, with no comma, space or unit, as in 12345."

    def accepts(self, given: float) -> bool:
        return self._near(given, self.answer)

    def mistake_behind(self, given: float) -> UsualMistake | None:
        return next((each for each in self.mistakes if self._near(given, each.value)), None)

    def _near(self, given: float, value: float) -> bool:
        return abs(given - round(value, DECIMALS)) <= self.tolerance + 1e-12

    def link(self, site: str) -> str:
        """`site` is the address of the app's home page."""
        return f"{site.rstrip('/')}/{self.path}?{urlencode(self.query, safe=',')}"

    @property
    def is_fair(self) -> bool:
        """Whether the answer and all the usual mistakes are well over the tolerance apart from each other."""
        values = [self.answer, *(each.value for each in self.mistakes)]
        apart = all(abs(a - b) > 2.5 * self.tolerance for a, b in combinations(values, 2))
        return apart and abs(self.answer) >= SMALLEST


@dataclass(frozen=True, eq=False)
class Exercise:
    """One kind of question. `draw` makes a random one, which is used only if it `is_fair`."""

    key: str  # `kind=` in a link, so it never changes once released
    title: str
    draw: Callable[[Random], Variant]

    def variants(self, seed: int, count: int) -> list[Variant]:
        """Different questions for homework. A larger count keeps the earlier ones."""
        count = whole("count", count, 1, MOST_VARIANTS)
        return list(islice(self._questions(f"homework {seed}"), count))

    def practice(self, seed: int) -> Variant:
        """A question for practice.

        It has its own random numbers, so the homework's seed gives no solutions.
        """
        return next(self._questions(f"practice {seed}"))

    def _questions(self, stream: str) -> Iterator[Variant]:
        random, seen = Random(f"{self.key} {stream}"), set()
        for _ in range(_MOST_DRAWS):
            question = self.draw(random)
            if question.is_fair and tuple(question.text) not in seen:
                seen.add(tuple(question.text))
                yield question
        raise ValueError(f"The exercise {self.key!r} has too few fair questions: {len(seen)}.")


def for_machines(value: float) -> str:
    """An answer as an importer reads it: -0.25, 1200."""
    return np.format_float_positional(round(value, DECIMALS) + 0.0, trim="-")


def printed(value: float) -> str:
    """A number with all of its digits, and never with an exponent: −0.25, 1200."""
    return np.format_float_positional(float(rounded(value, 12)) + 0.0, trim="-").replace("-", "−")


def worked(form: str, compute: Callable[..., Any], *operands: float) -> str:
    """A calculation that checks on a calculator. `form` has a {} for each operand, and the result follows.

    >>> worked("m = {} × {}", lambda a, b: a * b, 0.9, -1 / 3)
    'm = 0.9 × (−0.3333) = −0.3'
    """
    # Without the rounding, a difference that should be 0 would print as float64's error.
    *shown, result = checkable(lambda *each: np.round(compute(*each), 12), *operands, digits=DIGITS)
    terms = [f"({printed(each)})" if each < 0 else printed(each) for each in shown]
    return f"{form.format(*terms)} = {printed(result)}"
