"""The keys that a link may have besides a lesson's own controls."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from looplab.lessons.kit.declare.controls import Choice, Switch, Text, Whole
from looplab.lessons.kit.declare.lesson import VIEW, Lesson
from looplab.lessons.kit.declare.settings import Control

_KEYS = "control keys separated by commas, or all"
PRESENT = Switch("present", "Presenter's view", False, "Large type, and a large figure.", sticky=True)
HIDE = Text("hide", "Hidden controls", "", "Controls to leave off the page.", longest=1000, rule=_KEYS)
LOCK = Text("lock", "Locked controls", "", "Controls that show but can't move.", longest=1000, rule=_KEYS)
HELD = Text(
    "held",
    "Held settings",
    "",
    "The page writes it, to keep the values of locked controls while a step or an experiment has its own.",
    longest=8000,
    rule="a page and its link keys",
)
ROOM = Text(
    "room",
    "Room",
    "",
    "The room to join, in which a class follows its host.",
    longest=12,
    rule="a room's code",
    sticky=True,
)
STEP = Whole("step", "Step", 0, "The open step of the guide. 0 is the whole lesson.", least=0, most=99)
LECTURE = Text(
    "lecture",
    "Lecture",
    "",
    "The lecture that `step` belongs to, instead of the guide.",
    longest=8000,
    rule="a lecture's name, or a packed lecture",
)
ON_EVERY_PAGE = (PRESENT, HIDE, LOCK, HELD, ROOM)
FRAMEWORK = Choice(
    "code",
    "Code",
    "pytorch",
    "These settings in a framework, or the engine's own functions that compute the figure.",
    options={
        "pytorch": "PyTorch",
        "keras": "Keras",
        "java": "Java",
        "engine": "Loop Lab",
        "how": "How it works",
    },
    style="buttons",
)


@cache
def page_controls(lesson: Lesson) -> tuple[Choice, Choice]:
    """The two link keys that say what a lesson's page shows."""
    views = {view.key: view.label for view in lesson.views}
    views |= {"code": "Code"} if lesson.snippets else {}
    titles = {experiment.id: experiment.title for experiment in lesson.experiments}
    return (
        replace(VIEW, default=lesson.views[0].key, options=views),
        Choice("experiment", "Experiment", "", "The experiment to run.", options=titles),
    )


@cache
def code_for(lesson: Lesson) -> Choice:
    """The view that the Code tab is about."""
    views = {view.key: view.label for view in lesson.views}
    why = "The view whose code the Code tab shows. Opening that tab sets it."
    return Choice("code_for", "Code for", lesson.beside_code.key, why, options=views)


def link_controls(lesson: Lesson) -> tuple[Control[Any], ...]:
    """Every key that a link to the lesson may have."""
    return (
        *page_controls(lesson),
        *lesson.controls,
        FRAMEWORK,
        code_for(lesson),
        STEP,
        LECTURE,
        *ON_EVERY_PAGE,
    )


def is_bare(query: Mapping[str, str], controls: Iterable[Control[Any]]) -> bool:
    """Whether a link names no setting, and so gets the lesson's `opening`."""
    return ({control.key for control in controls} - {PRESENT.key, ROOM.key}).isdisjoint(query)
