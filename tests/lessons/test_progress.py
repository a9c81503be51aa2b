import csv
import io

import pytest

from looplab.lessons.kit.classroom.progress import Attempt, Progress, table
from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.kit.text import format_number
from looplab.lessons.pacing.lesson import LESSON

# As browsers hold it. Every later release must still read this.
VERSION_1 = {
    "version": 1,
    "browser": "00ff",
    "name": "=Student",
    "experiments": {"sleep-or-period": {"choice": "timer", "why": 'a "beat", I think', "goal": True}},
}


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_a_version_1_record_becomes_a_row_an_experiment():
    progress = Progress()
    progress.take(VERSION_1)
    assert rows_of(table(progress, [LESSON])) == [
        ["name", "lesson", "experiment", "prediction", "right", "why", "goal_met"],
        ["'=Student", "pacing", "sleep-or-period", "Every 500 ms", "no", 'a "beat", I think', "yes"],
        ["'=Student", "pacing", "two-timers", "", "", "", "no"],
    ]


def test_an_answer_given_before_the_record_arrives_stands():
    progress = Progress()
    progress.record("sleep-or-period", choice="sum")
    progress.take(VERSION_1)
    assert progress.of("sleep-or-period").choice == "sum"


@pytest.mark.parametrize("experiments", [None, [], {"x": 3}, {"x": {"choice": [], "why": 4, "goal": "yes"}}])
def test_a_damaged_record_counts_for_nothing(experiments):
    progress = Progress()
    progress.take(VERSION_1 | {"experiments": experiments})
    assert progress.of("x") == Attempt()


def test_a_spreadsheet_gets_no_formula_and_keeps_its_numbers():
    assert rows_of(as_csv({"a": ["=1+1", " @x", "-2+3", -2.5]}))[1:] == [
        ["'=1+1"],
        ["' @x"],
        ["'-2+3"],
        ["-2.5"],
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.031416, "0.0314"),
        (1250.4, "1,250"),
        (-2.5e-7, "−2.5e−7"),
        (999.7, "1,000"),
        (-0.0, "0"),
        (1e400, "∞"),
    ],
)
def test_numbers_in_sentences(value, text):
    assert format_number(value) == text
