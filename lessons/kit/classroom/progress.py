"""A student's predictions and goals. They are stored in the browser, and the server keeps no lasting copy.

The record, in `localStorage` under `looplab.progress`, is JSON:
`{"version": 1, "browser": <random hex>, "name": <text>, "experiments": {<id>: {"choice", "why", "goal"}}}`.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.kit.declare.lesson import Lesson
from looplab.lessons.kit.stage.component import component

VERSION = 1
SKIPPED = "(skipped)"
LONGEST_TEXT = 300
HEADINGS = ("name", "lesson", "experiment", "prediction", "right", "why", "goal_met")

_mount = component("memory")


@dataclass(frozen=True)
class Attempt:
    choice: str = ""  # an option's key, SKIPPED, or empty before either
    why: str = ""
    goal: bool = False


@dataclass
class Progress:
    browser: str = ""  # empty until the browser has answered
    name: str = ""
    attempts: dict[str, Attempt] = field(default_factory=dict)
    edits: dict[str, dict[str, Any]] = field(default_factory=dict)  # made in this tab, by experiment

    def of(self, experiment: str) -> Attempt:
        return self.attempts.get(experiment, Attempt())

    def record(self, experiment: str, **fields: Any) -> None:
        self.attempts[experiment] = replace(self.of(experiment), **fields)
        self._edit(experiment, fields)

    def rename(self, name: str) -> None:
        self.name = name
        self._edit("", {"name": name})

    def _edit(self, experiment: str, fields: dict[str, Any]) -> None:
        earlier = self.edits.get(experiment, {}).get("fields", {})
        stamp = secrets.token_hex(6)
        self.edits[experiment] = {"stamp": stamp, "experiment": experiment, "fields": earlier | fields}

    def take(self, stored: Any) -> None:
        """Adopt the browser's record, beneath anything done here before it arrived."""
        match stored:
            case {"version": version, "browser": str(browser), "experiments": dict(saved)} if (
                version == VERSION
            ):
                self.browser = browser[:64]
                self.name = self.name or _text(stored.get("name"))
                attempts = {
                    experiment: Attempt(
                        _text(one.get("choice")), _text(one.get("why")), one.get("goal") is True
                    )
                    for experiment, one in list(saved.items())[:1000]
                    if isinstance(one, dict)
                }
                self.attempts = attempts | self.attempts


def _text(value: object) -> str:
    return value[:LONGEST_TEXT] if isinstance(value, str) else ""


def current() -> Progress:
    progress: Progress = st.session_state.setdefault("progress", Progress())
    return progress


def sync(key: str = "memory") -> None:
    """Save this tab's edits in the browser, and ask for its record if we lack it, as after a restart."""
    progress = current()

    def arrived() -> None:
        progress.take(st.session_state[key].get("record"))

    data = {"ask": not progress.browser, "edits": list(progress.edits.values())}
    _mount(key=key, data=data, on_record_change=arrived)


def marked(title: str, attempt: Attempt) -> tuple[str, str]:
    """An experiment's label and icon, which say how far it has come."""
    if not attempt.choice:
        return title, ":material/radio_button_unchecked:"
    if attempt.goal:
        return f"{title} (done)", ":material/check_circle:"
    return f"{title} (tried)", ":material/timelapse:"


def table(progress: Progress, lessons: Iterable[Lesson]) -> bytes:
    """The CSV that a student hands in: a row for each experiment."""
    rows = []
    for lesson in lessons:
        for experiment in lesson.experiments:
            attempt = progress.of(experiment.id)
            option = experiment.option(attempt.choice)
            prediction = experiment.say(option.text) if option else attempt.choice
            right = ("yes" if option.right else "no") if option else ""
            goal = "yes" if attempt.goal else "no"
            rows.append((progress.name, lesson.path, experiment.id, prediction, right, attempt.why, goal))
    return as_csv({heading: [row[place] for row in rows] for place, heading in enumerate(HEADINGS)})
