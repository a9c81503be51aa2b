"""A guide or a lecture: steps, each with a scene, a few sentences and perhaps a question."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache

from looplab.engine import InputError
from looplab.lessons.kit.declare.experiment import Experiment, Option
from looplab.lessons.kit.model import typed_numbers


@dataclass(frozen=True)
class Question:
    """It has either `options` or a `number` as its answer. Its texts are Markdown."""

    text: str
    options: tuple[Option, ...] = ()
    number: float | None = None
    tolerance: float = 0
    explanation: str = ""
    name: str = ""  # an experiment's id

    @property
    def id(self) -> str:
        """Names it in a student's record and in a room, and stays the same when its step is moved."""
        # Two steps may ask the same words about different scenes, and then differ only in their answers.
        content = repr((self.text, [(each.text, each.right) for each in self.options], self.number))
        return self.name or "question-" + hashlib.sha256(content.encode(errors="replace")).hexdigest()[:12]

    def option(self, key: str) -> Option | None:
        return next((option for option in self.options if option.key == key), None)

    def is_right(self, choice: str) -> bool:
        """`choice` is an option's key, or a typed number."""
        if self.number is None:
            return any(option.right and option.key == choice for option in self.options)
        value = read_number(choice)
        return value is not None and abs(value - self.number) <= self.tolerance + 1e-12 * abs(self.number)


@cache
def question_of(experiment: Experiment) -> Question:
    """The prediction that an experiment asks for."""
    options = tuple(replace(option, text=experiment.say(option.text)) for option in experiment.options)
    return Question(experiment.say(experiment.question), options, name=experiment.id)


def read_number(text: str) -> float | None:
    """None for text that is no number, or that has two readings."""
    try:
        return typed_numbers.read_number(text)
    except InputError:
        return None


@dataclass(frozen=True)
class Pointer:
    """Points at a panel or, with `part`, at something in it."""

    panel: str
    part: str = ""
    words: str = ""


@dataclass(frozen=True)
class Step:
    title: str
    text: str = ""  # Markdown
    path: str = ""  # the lesson that it shows; empty for a step of text alone
    query: Mapping[str, str] = field(default_factory=dict)
    controls: tuple[str, ...] = ()  # their keys, or "all"
    show: tuple[str, ...] = ()  # the panels' titles
    frame: int | None = None
    pointer: Pointer | None = None
    question: Question | None = None
    line: int = field(default=0, compare=False)  # of its heading, in the file
    lines: Mapping[str, int] = field(default_factory=dict, compare=False)  # and of the fields that it sets

    def line_of(self, name: str) -> int:
        return self.lines.get(name, self.line)


@dataclass(frozen=True)
class Lecture:
    title: str
    steps: tuple[Step, ...]
