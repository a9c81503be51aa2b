"""Where a browser tab is, and whose tab it is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from looplab.lessons.kit.declare.lecture import Lecture, Question


@dataclass(frozen=True)
class Place:
    """What a class is shown: a view, a step or an experiment. Moving a control does not change the place."""

    path: str
    name: str  # distinguishes it from the other places on its page
    title: str = field(compare=False)
    query: Mapping[str, str] = field(compare=False)  # the link that opens it for a student
    question: Question | None = field(default=None, compare=False)
    # For each step or experiment in this sequence, the id of its question, or "". `index` is this one's.
    agenda: tuple[str, ...] = field(default=(), compare=False)
    index: int = field(default=0, compare=False)
    lecture: Lecture | None = field(default=None, compare=False)  # the one that it is a step of
    source: str = field(default="", compare=False)  # names that lecture, however it is edited
    shows_upload: bool = field(default=False, compare=False)  # its texts are the host's own


@dataclass(frozen=True)
class Seat:
    """One connection of a browser tab to a room."""

    session: str
    browser: str
    present: Callable[[], bool]  # whether it is still connected
    tab: str = ""  # stays the same when the tab is reloaded; empty until the browser has told it


@dataclass(frozen=True)
class Position:
    """How far the host has come in a lecture. Unlike the lecture itself, it is saved with the tallies."""

    source: str = ""
    agenda: tuple[str, ...] = ()
    index: int = 0
    title: str = ""  # of the step

    def step_in(self, source: str, lecture: Lecture) -> int:
        """The number of the step to go on from. Steps may have been added, moved or renamed since."""
        if source != self.source:
            return 1
        same = [index for index, step in enumerate(lecture.steps) if step.title == self.title]
        return 1 + min(same or range(len(lecture.steps)), key=lambda i: abs(i - self.index), default=0)
