"""The experiments' numbers and goals, against values worked by hand."""

import pytest

from looplab.lessons.activations.lesson import LESSON
from tests.lessons.activations.drawing import settings_of, sigmoid
from tests.scenes import trace, traces

EXPERIMENTS = {experiment.id: experiment for experiment in LESSON.experiments}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("forget-bias", {"millionths": 1e6 * 0.5**20, "open_share": sigmoid(3) ** 20}),
        ("relu-explodes", {"overflow": 129, "settled": 6.16}),
        ("padding-erases", {"before": 0.545, "after": 0.0301, "with_lengths": 0.545}),
        ("two-hard-sigmoids", {"nd4j": 1, "keras": (11 / 12) ** 20, "true": sigmoid(2.5) ** 20}),
    ],
)
def test_each_experiments_numbers(name, expected):
    numbers = EXPERIMENTS[name].numbers
    assert {key: numbers[key] for key in expected} == pytest.approx(expected, rel=1e-3)


def test_the_relu_cells_first_steps():
    assert EXPERIMENTS["relu-explodes"].numbers["first"] == "0.73, 1.86, 4.07, 8.77"


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("forget-bias", {"steps": 100, "forget_bias": 8}),
        ("forget-bias", {"steps": 1}),
        ("relu-explodes", {"cell": "TANH"}),
        ("relu-explodes", {"cell": "TANH", "out": "TANH"}),
        ("relu-explodes", {"cell": "TANH", "cell_clip": 5}),
        ("padding-erases", {"pads": 10, "lengths": True}),
        ("padding-erases", {"pads": 10, "x": "0, 0"}),
        ("two-hard-sigmoids", {"forget_bias": 8}),
        ("two-hard-sigmoids", {"forget_bias": 3.5, "steps": 100}),
    ],
)
def test_no_shortcut_meets_a_goal(name, query):
    experiment = EXPERIMENTS[name]
    assert not experiment.goal.met(settings_of(experiment.start, **query))


def picture(name):
    return EXPERIMENTS[name].picture(EXPERIMENTS[name].start)


def test_the_pictures_show_the_set_ups():
    for name, role in {"forget-bias": [[0], [0.5]], "two-hard-sigmoids": [[2.5], [1]]}.items():
        dot = trace(picture(name), "The forget gate", "this gate")
        assert [dot["x"], dot["y"]] == role
    assert traces(picture("padding-erases"), "The input")[0]["y"] == [1, 1, 0, 0, 0, 0]
    relu = trace(picture("relu-explodes"), "The candidate and the output", "ReLU")
    assert list(relu["y"]) == [max(x, 0) for x in relu["x"]]
