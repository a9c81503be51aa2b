"""What people stored with a release opens whole. That release's own code wrote each file, so never edit one.

The lectures name every view, control and panel of 3e33eb3, and every part of each view as it opens.
"""

import json
from functools import cache
from pathlib import Path

import pytest

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.classroom import lecture_link
from looplab.lessons.kit.classroom.answers import answers
from looplab.lessons.kit.classroom.draft_record import Draft
from looplab.lessons.kit.classroom.guides import next_step
from looplab.lessons.kit.classroom.lecture_format import read_lecture, split_address
from looplab.lessons.kit.classroom.record import Progress
from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.kit.declare.lecture import Pointer, Step
from looplab.lessons.teach import checks
from looplab.lessons.teach.handed_in import merge
from tests.pages import open_page, stage_of
from tests.scenes import rows_of

HERE = Path(__file__).parent


def stored(name):
    return (HERE / name).read_text(encoding="utf-8")


def progress_in(name):
    """The record, and the rows that its student would hand in."""
    record = Progress()
    record.take(json.loads(stored(name)))
    return record, {row["experiment"]: row for row in rows_of(as_csv(answers(record, COURSE.lessons)))}


def test_a_version_1_progress_record_opens_whole():
    record, rows = progress_in("progress_1.json")
    answered = rows["sleep-or-period"]
    assert (record.browser, record.name) == ("00ff", "=Student")
    assert (answered["prediction"], answered["right"]) == ("Every 500 ms", "no")
    assert (answered["why"], answered["goal_met"]) == ('a "beat", I think', "yes")
    assert rows["first-step"]["prediction"] == "(skipped)"


def test_a_version_2_progress_record_opens_whole():
    record, rows = progress_in("progress_2.json")
    answered = rows["sleep-or-period"]
    assert (record.browser, record.name, next_step(record, COURSE["adam"])) == ("00ff", "=Zoë", 4)
    assert (answered["prediction"], answered["right"], answered["goal_met"]) == ("Every 500 ms", "no", "yes")
    assert (answered["later_prediction"], answered["later_why"]) == ("Every 535 ms", "work, then sleep")
    assert rows["first-step"]["prediction"] == "(skipped)"
    assert rows["Too long a step: At which rate does it stop getting closer?"]["right"] == "yes"


def test_the_handed_in_files_of_both_releases_merge():
    merged = merge((file.name, file.read_bytes()) for file in sorted(HERE.glob("handed_in_*.csv")))
    summary = merged.by_student()
    assert merged.notices == []
    assert summary["name"] == ["=Zoë", "Kim"]
    assert (summary["answered"], summary["right at first"], summary["goals met"]) == ([2, 2], [1, 1], [1, 1])


def from_the_draft():
    draft = Draft()
    draft.take(stored("draft_1.txt"))
    return draft.lecture


def from_the_link():
    return lecture_link.unpack(split_address(stored("packed_link_1.txt"))[1]["lecture"])


@pytest.mark.parametrize("read", [from_the_draft, from_the_link])
def test_a_draft_and_a_packed_link_open_whole(read):
    lecture = read()
    first, second, third = lecture.steps
    assert (lecture.title, checks.mistakes(lecture)) == ("Zoë's week 3", [])
    assert first.query == {"view": "path", "optimizer": "sgd", "loss": "x^2", "lr": "0.9", "lock": "steps"}
    assert (first.controls, first.show, first.frame) == (("lr",), ("Loss",), 3)
    assert first.pointer == Pointer("Loss", "SGD", "It still falls")
    assert (
        first.question.id in json.loads(stored("progress_2.json"))["experiments"]
    )  # its answers still count
    assert (second.question.number, third.query) == (535, {"experiment": "first-step"})


def test_a_packed_link_opens_its_step_without_a_notice():
    path, query = split_address(stored("packed_link_1.txt"))
    app = open_page(path, **query)
    assert not app.warning
    assert [panel["title"] for row in stage_of(app)["rows"] for panel in row] == ["Loss"]


@cache
def scene_at(path, query):
    view, settings = checks.opened(Step("", path=path, query=dict(query)))
    if view.prepare:
        view.prepare(settings)
    return view.draw(settings)


@pytest.mark.parametrize("name", sorted(file.name for file in HERE.glob("lectures/*.md")))
def test_all_that_a_lecture_names_is_still_there(name):
    text = stored(f"lectures/{name}")
    steps = read_lecture(text).steps
    assert (len(steps), sum(bool(step.pointer) for step in steps)) == (
        text.count("\n## "),
        text.count("\npoint:"),
    )
    for step in steps:
        scene = scene_at(step.path, tuple(step.query.items())) if step.pointer else None
        assert list(checks.mistakes_in(step, scene)) == []
