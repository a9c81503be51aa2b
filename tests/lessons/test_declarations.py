"""Mistakes in a declaration are errors at once, and not surprises on a page."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from looplab.lessons.catalog import COURSE
from looplab.lessons.kit.declare.controls import Switch, Whole
from looplab.lessons.kit.declare.course import Course
from looplab.lessons.kit.declare.lesson import PAGE_KEYS, Card, Lesson, View
from looplab.lessons.kit.declare.link_keys import link_controls
from tests.pages import ROOT

SIZE = Whole("size", "Size", 3, "How many.", least=1, most=9)


def lesson_with(*controls):
    views = [View(f"tab{index}", "Tab", None, [control]) for index, control in enumerate(controls)]
    return Lesson(Path("example"), "Why?", views, card=Card("An example."))


@pytest.mark.parametrize(
    "other",
    [
        Whole("size", "Width", 3, "How wide.", least=1, most=9),
        replace(SIZE, most=5),
        replace(SIZE, default=4),
    ],
)
def test_two_controls_may_not_have_one_key(other):
    with pytest.raises(ValueError, match="Two controls of /example have the key 'size'"):
        lesson_with(SIZE, other)


def test_a_view_may_give_a_control_another_label():
    assert lesson_with(SIZE, replace(SIZE, label="Rows")).controls == (SIZE,)


def test_a_control_may_not_take_a_key_of_the_page():
    pacing = COURSE["pacing"]
    assert {control.key for control in link_controls(pacing) if control not in pacing.controls} == {
        *PAGE_KEYS
    }
    with pytest.raises(ValueError, match="'lock'"):
        lesson_with(Switch("lock", "Lock", False, "Locks."))


def test_two_experiments_may_not_have_one_id():
    first = COURSE["pacing"].experiments[0]
    with pytest.raises(ValueError, match="2 experiments have the id 'sleep-or-period'"):
        Course([COURSE["pacing"], replace(lesson_with(SIZE), experiments=[replace(first, title="Again")])])


def test_the_next_experiment_runs_on_into_the_next_lesson():
    train, pacing = COURSE["train"], COURSE["pacing"]
    assert COURSE.following(pacing, None) == (pacing, pacing.experiments[0])
    assert COURSE.following(train, train.experiments[-1]) == (pacing, pacing.experiments[0])
    assert COURSE.following(pacing, pacing.experiments[-1]) is None


def test_both_spellings_of_the_engine_are_the_same_classes():
    program = """
import sys, engine, looplab.engine
assert all(getattr(engine, name) is getattr(looplab.engine, name) for name in engine.__all__)
assert not {"streamlit", "plotly", "pandas", "looplab.lessons"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
