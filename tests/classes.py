"""A host's and a student's tabs, for tests of a room that need no page."""

from dataclasses import dataclass, replace
from itertools import count

from looplab.lessons.kit.classroom.lecture_format import read_lecture
from looplab.lessons.kit.declare.experiment import Option
from looplab.lessons.kit.declare.lecture import Lecture, Question, Step
from looplab.lessons.server.rooms import Place, Seat

_sessions = count()


def choices(text, *options):
    """The first option is right."""
    keyed = zip("abcdef", options, strict=False)
    return Question(text, tuple(Option(key, option, "" if key == "a" else "No.") for key, option in keyed))


SLOPE = choices("Which way does the ball roll from here?", "Down the slope", "Up the slope", "Nowhere")
RATE = Question("At which rate does it stop getting closer?", number=2, tolerance=0.1)
SIZE = choices("How large is the very first step?", "The rate", "The gradient")
STEPS = [("Begin", None), ("Slope", SLOPE), ("Between", None), ("Rate", RATE), ("Size", SIZE), ("End", None)]
LECTURE = Lecture("Rolling", tuple(Step(title, path="adam", question=asked) for title, asked in STEPS))
TIMERS = read_lecture("""---
looplab: 1
title: Timers
---
## Begin
/pacing

## First
/pacing

Which is longer?
- [ ] A second
- [x] A minute

> Sixty times.

## Second
/pacing

How many seconds has an hour?
answer: 3600
""")
WHOLE_LESSON = Place("adam", "path", "Path", {})


def step(number, lecture=LECTURE, source="draft"):
    shown = lecture.steps[number - 1]
    agenda = tuple(each.question.id if each.question else "" for each in lecture.steps)
    return Place(
        "adam", f"step {number}", shown.title, {}, shown.question, agenda, number - 1, lecture, source
    )


def experiment(number):
    agenda = ("first", "second", "third")
    name = agenda[number - 1]
    return Place("adam", name, name, {}, replace(SIZE, name=name), agenda, number - 1)


def with_question(number, question):
    steps = list(LECTURE.steps)
    steps[number - 1] = replace(steps[number - 1], question=question)
    return replace(LECTURE, steps=tuple(steps))


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@dataclass
class Tab:
    browser: str
    name: str = ""
    connected: bool = True

    def __post_init__(self):
        self.seat = Seat(f"session {next(_sessions)}", self.browser, lambda: self.connected, self.name)
