"""An experiment: a symptom, a prediction, what happened, a goal, and a question that goes further."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Changes, Control, Settings


@dataclass(frozen=True)
class Option:
    """A prediction. A wrong one stands for one misconception, which its `reply` answers."""

    key: str  # stored in students' browsers, so it never changes once released
    text: str
    reply: str = ""

    @property
    def right(self) -> bool:
        return not self.reply


@dataclass(frozen=True)
class Goal:
    """Something to reach with the controls. `solution` is one way, for the answer key and the tests."""

    text: str
    met: Callable[[Settings], bool]
    solution: Changes


@dataclass(frozen=True, eq=False)
class Experiment:
    """Its texts are Markdown, in which `{name:.2f}` stands for a number that `facts` computes."""

    id: str  # `experiment=` in a link
    title: str  # names the puzzle without giving it away
    _: KW_ONLY
    view: str
    setup: Changes
    facts: Callable[[Settings], Mapping[str, Any]]  # runs the engine on the set-up; the result is cached
    symptom: str
    question: str
    options: Sequence[Option]
    happened: str
    goal: Goal
    further: str  # a question that applies the idea to a new case
    further_answer: str
    picture: Callable[[Settings], Scene] | None = None  # its set-up, shown before the prediction
    controls: Sequence[Control[Any]] = ()  # shown instead of the view's main controls
    reports: Sequence[tuple[str, str]] = ()  # the name and address of each public report

    @property
    def start(self) -> Settings:
        return Settings().but(self.setup)

    @cached_property
    def numbers(self) -> Mapping[str, Any]:
        return self.facts(self.start)

    def say(self, text: str) -> str:
        """One of the texts with its numbers in. A text without any costs no run of the engine."""
        return text.format_map(self.numbers) if "{" in text else text

    def option(self, key: str) -> Option | None:
        return next((option for option in self.options if option.key == key), None)

    @property
    def answer(self) -> Option:
        return next(option for option in self.options if option.right)
