"""A student's progress, and the form in which their browser stores it.

Version 3 is JSON, in which `at` is a time in seconds:

    {"version": 3, "browser": <random hex>, "fresh_starts": <count>, "name": <text>, "named_at": <at>,
     "experiments": {<id>: {"predictions": [{"choice", "why", "at"}, ...], "goal": <bool>}},
     "guides": {<lesson>: {"step", "at"}},
     "wordings": {<id>: {"lecture", "question", "answers": {<choice>: [<its text>, "yes" | "no" | ""]}}}}

Version 2 had no `fresh_starts`. Version 1 also had no times, guides or wordings, and each
experiment held one `choice` and `why` instead of the list.
"""

import json
import secrets
import time
from dataclasses import asdict, dataclass, field
from typing import Any

VERSION = 3
SKIPPED = "(skipped)"
LONGEST_TEXT = 300
MOST_PREDICTIONS = 10  # on one question: the first and the latest ones
MOST_QUESTIONS = 2000


@dataclass(frozen=True, order=True)
class Prediction:
    at: float = 0
    choice: str = ""  # an option's key, a typed number, or SKIPPED
    why: str = ""


@dataclass(frozen=True)
class Attempt:
    """All that a student has done on one experiment or question."""

    predictions: tuple[Prediction, ...] = ()  # oldest first
    goal: bool = False

    @property
    def first(self) -> Prediction:
        """The one made before the student saw the result. A version 1 record may hold a reason alone."""
        made = [each for each in self.predictions if each.choice] or self.predictions
        return made[0] if made else Prediction()

    @property
    def latest(self) -> Prediction:
        """The latest prediction. Skipping a question does not replace an earlier answer."""
        made = [each for each in self.predictions if each.choice not in ("", SKIPPED)]
        return made[-1] if made else self.first

    @property
    def tried(self) -> bool:
        return bool(self.first.choice)

    def merged(self, other: "Attempt") -> "Attempt":
        predictions = sorted({*self.predictions, *other.predictions})
        del predictions[1 : 1 - MOST_PREDICTIONS]
        return Attempt(tuple(predictions), self.goal or other.goal)


@dataclass(frozen=True, order=True)
class Bookmark:
    """Where a student last was in a guide."""

    at: float
    step: int


@dataclass(frozen=True)
class Wording:
    """A lecture's question in plain text, since the lecture may be gone by the time that it is handed in."""

    lecture: str = ""
    question: str = ""
    answers: dict[str, tuple[str, str]] = field(default_factory=dict)  # choice → its text, and its verdict

    def merged(self, other: "Wording") -> "Wording":
        """Joins two records of one question. A verdict of "yes" or "no" replaces an empty one."""
        answers = {
            choice: max(each.answers.get(choice, ("", "")) for each in (self, other))
            for choice in {*self.answers, *other.answers}
        }
        return Wording(*max((each.lecture, each.question) for each in (self, other)), answers)


@dataclass
class Progress:
    browser: str = ""  # empty until the browser has answered
    name: str = ""
    named_at: float = 0
    attempts: dict[str, Attempt] = field(default_factory=dict)
    guides: dict[str, Bookmark] = field(default_factory=dict)
    wordings: dict[str, Wording] = field(default_factory=dict)
    fresh_starts: int = 0  # how often Start afresh was used; a record with a higher count replaces the others
    from_later_release: bool = False  # then the browser's record is left as it is

    def of(self, question: str) -> Attempt:
        return self.attempts.get(question, Attempt())

    def predict(self, question: str, choice: str, why: str = "") -> None:
        self._add(question, Attempt((Prediction(time.time(), _text(choice), _text(why)),)))

    def reach_goal(self, experiment: str) -> None:
        self._add(experiment, Attempt(goal=True))

    def rename(self, name: str) -> None:
        self.name, self.named_at = _text(name), time.time()

    def read_to(self, lesson: str, step: int) -> None:
        self.guides[lesson] = Bookmark(time.time(), step)

    def describe(self, question: str, lecture: object, text: object, answers: object) -> None:
        """Stores a question's `Wording`. Arguments of the wrong type are ignored."""
        pairs = answers.items() if isinstance(answers, dict) else ()
        kept = {
            choice: (_text(pair[0]), _text(pair[1]))
            for choice, pair in pairs
            if isinstance(pair, list | tuple) and len(pair) == 2
        }
        wording = Wording(_text(lecture), _text(text), kept)
        self.wordings[question] = wording.merged(self.wordings.get(question, wording))

    def start_afresh(self) -> None:
        """Erases the student's record. The browser keeps its id, so that nobody can vote twice in a room."""
        self._forget()
        self.fresh_starts += 1

    def _forget(self) -> None:
        self.name, self.named_at = "", 0
        self.attempts, self.guides, self.wordings = {}, {}, {}

    def _add(self, question: str, attempt: Attempt) -> None:
        self.attempts[question] = self.of(question).merged(attempt)

    def take(self, stored: Any) -> None:
        """Merges in the browser's record, which other tabs write too. Only Start afresh removes anything."""
        stored = stored if isinstance(stored, dict) else {}
        self.from_later_release = _number(stored.get("version")) > VERSION
        if stored.get("version") not in range(1, VERSION + 1):
            stored = {}
        fresh_starts = int(_number(stored.get("fresh_starts")))
        if fresh_starts < self.fresh_starts and self.browser:
            return
        if fresh_starts > self.fresh_starts and self.browser:  # another tab has used Start afresh
            self._forget()
        self.fresh_starts = fresh_starts
        self.browser = _text(stored.get("browser"))[:64] or self.browser or secrets.token_hex(16)
        named = _number(stored.get("named_at")), _text(stored.get("name"))
        self.named_at, self.name = max(named, (self.named_at, self.name))
        for question, saved in _entries(stored.get("experiments")):
            listed = [saved] if stored["version"] == 1 else saved.get("predictions")
            self._add(question, Attempt(_predictions(listed), saved.get("goal") is True))
        for lesson, saved in _entries(stored.get("guides")):
            mark = Bookmark(_number(saved.get("at")), int(_number(saved.get("step"))))
            self.guides[lesson] = max(mark, self.guides.get(lesson, mark))
        for question, saved in _entries(stored.get("wordings")):
            self.describe(question, saved.get("lecture"), saved.get("question"), saved.get("answers"))

    def stored(self) -> str | None:
        """The text that the browser should store.

        Equal records give equal text, so two tabs stop overwriting each other once they agree.
        """
        if self.from_later_release:
            return None
        record = {"version": VERSION, "browser": self.browser, "name": self.name, "named_at": self.named_at}
        record["fresh_starts"] = self.fresh_starts
        record["experiments"] = {question: asdict(each) for question, each in self.attempts.items()}
        record["guides"] = {lesson: asdict(mark) for lesson, mark in self.guides.items()}
        record["wordings"] = {question: asdict(each) for question, each in self.wordings.items()}
        return json.dumps(record, sort_keys=True, separators=(",", ":"))


def _text(value: object) -> str:
    return value[:LONGEST_TEXT] if isinstance(value, str) else ""


def _number(value: object) -> float:
    return value if isinstance(value, int | float) and abs(value) < 1e15 else 0


def _entries(saved: object) -> list[tuple[str, dict[str, Any]]]:
    pairs = list(saved.items())[:MOST_QUESTIONS] if isinstance(saved, dict) else []
    return [(key, value) for key, value in pairs if isinstance(value, dict)]


def _predictions(listed: object) -> tuple[Prediction, ...]:
    saved = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    read = [
        Prediction(_number(each.get("at")), _text(each.get("choice")), _text(each.get("why")))
        for each in saved
    ]
    return tuple(each for each in read if each.choice or each.why)
