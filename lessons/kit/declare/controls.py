"""The kinds of control. A control's widget, link value, checks and row in the manual follow from its kind."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from looplab.lessons.kit.declare.settings import Control
from looplab.lessons.kit.model.typed_numbers import read_number


def short_number(value: float) -> str:
    """The shortest text that reads back as the same number: 0.1, 500, 1e-8."""
    return repr(float(value)).removesuffix(".0").replace("e-0", "e-").replace("e+", "e")


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Control[float]):
    """A real number.

    Its slider is even in the logarithm of the value on the "log" scale, and in the logarithm of 1 − value on
    "near_one".
    """

    least: float
    most: float
    step: float = 0.1  # of a linear slider
    scale: Literal["linear", "log", "near_one"] = "linear"
    zero: str | None = None  # on the log scale: allows 0 too, under this name

    @property
    def allowed(self) -> str:
        span = f"a number from {short_number(self.least)} to {short_number(self.most)}"
        return span if self.zero is None else f"0, or {span}"

    def parse(self, text: str) -> float:
        value = 0.0 if text == self.zero else read_number(text)
        if self.least <= value <= self.most or (value == 0 and self.zero is not None):
            return value
        raise ValueError(text)

    def write(self, value: float) -> str:
        return short_number(value)

    @cached_property
    def marks(self) -> tuple[float, ...]:
        """The round values at which a slider stops, on the two scales that are not linear."""
        near_one = self.scale == "near_one"
        low, high = (1 - self.most, 1 - self.least) if near_one else (self.least, self.most)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        digits = (1, 3) if len(powers) > 9 else (1, 1.5, 2, 3, 5, 7)
        sizes = [float(f"{digit}e{power}") for power in powers for digit in digits]
        values = [round(1 - size, 12) for size in sizes] if near_one else sizes
        ends = [self.least, self.most] if self.zero is None else [0.0, self.least, self.most]
        return tuple(sorted({*map(float, ends), *(v for v in values if self.least < v < self.most)}))


@dataclass(frozen=True, eq=False, kw_only=True)
class Whole(Control[int]):
    """A whole number. With `marks`, the slider stops only at those, but any other can be typed."""

    least: int
    most: int
    step: int = 1
    marks: tuple[int, ...] = ()
    zero: str | None = None  # a name for 0 among the marks, such as "off"

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.least} to {self.most}"

    def parse(self, text: str) -> int:
        value = 0.0 if text == self.zero else read_number(text, whole=True)
        if self.least <= value <= self.most:
            return int(value)
        raise ValueError(text)


@dataclass(frozen=True, eq=False)
class Switch(Control[bool]):
    """On or off."""

    @property
    def allowed(self) -> str:
        return "true or false"

    def parse(self, text: str) -> bool:
        word = text.strip().lower()
        if word not in ("true", "1", "yes", "on", "false", "0", "no", "off"):
            raise ValueError(text)
        return word in ("true", "1", "yes", "on")

    def write(self, value: bool) -> str:
        return "true" if value else "false"


def _option(text: str, options: Mapping[str, str], aliases: Mapping[str, str]) -> str:
    spellings = {name.lower(): value for name, value in [*aliases.items(), *((o, o) for o in options)]}
    found = text if text in options else spellings.get(text.strip().lower())
    if found is None:
        raise ValueError(text)
    return found


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Control[str]):
    """One of `options`, which maps a link's value to its label. Labels may change; values may not."""

    options: Mapping[str, str]
    aliases: Mapping[str, str] = field(default_factory=dict)  # other spellings that a link may use
    style: Literal["menu", "buttons", "list"] = "menu"

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.options)

    def parse(self, text: str) -> str:
        return _option(text, self.options, self.aliases)


@dataclass(frozen=True, eq=False, kw_only=True)
class Choices(Control[tuple[str, ...]]):
    """Any of `options`, separated by commas in a link."""

    options: Mapping[str, str]
    aliases: Mapping[str, str] = field(default_factory=dict)
    style: Literal["menu", "buttons"] = "buttons"

    @property
    def allowed(self) -> str:
        return "any of " + ", ".join(self.options) + ", separated by commas"

    def parse(self, text: str) -> tuple[str, ...]:
        names = text.split(",") if text else []
        return tuple(dict.fromkeys(_option(name, self.options, self.aliases) for name in names))

    def write(self, value: tuple[str, ...]) -> str:
        return ",".join(value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Text(Control[str]):
    """Typed text. `check` raises ValueError for text that breaks the rule which `rule` puts in words.

    If it raises an InputError, the visitor is shown that error's own message.
    """

    longest: int = 200
    lines: int = 1
    check: Callable[[str], object] | None = None
    check_knows_longest: bool = False  # if True, `check` gives the message for a text that is too long
    rule: str = "text"
    placeholder: str = ""

    @property
    def allowed(self) -> str:
        return f"{self.rule}, in at most {self.longest:,} characters"

    def parse(self, text: str) -> str:
        too_long = len(text) > self.longest
        if self.check and (self.check_knows_longest or not too_long):
            self.check(text)
        if too_long:
            raise ValueError(text)
        return text
