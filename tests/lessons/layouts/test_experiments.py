import pytest

from looplab.lessons.layouts.controls import BIAS, SIZE, TEXT, UNKNOWN_WORDS, WEIGHTS
from looplab.lessons.layouts.lesson import LESSON
from tests.lessons.layouts.drawn import draw

EXPERIMENTS = {experiment.id: experiment for experiment in LESSON.experiments}


@pytest.mark.parametrize(
    ("id", "answer", "facts"),
    [
        ("reshape-is-not-transpose", "`[[1, 2, 3], [4, 5, 6]]`", {"transposed": "`[[1, 3, 5], [2, 4, 6]]`"}),
        ("mask-shape", "[2, 1, 3, 1]", {"wide": "[2, 1, 1, 3]", "features": "[2, 1, 3, 4]"}),
        ("vanishing-row", "One sentence", {"given": 2, "rows": 1, "replaced": 2}),
        (
            "padding-wins-the-pool",
            "0.5, from the padding alone",
            {"x": "1, 2, 1", "weights": "−1, −1", "pads": "2", "alone": "0", "masked": "0"},
        ),
        ("channels-first", "It gives a wrong result, with no error", {"shape": "[1, 4, 4]"}),
    ],
)
def test_each_experiment_has_the_answer_worked_by_hand(id, answer, facts):
    experiment = EXPERIMENTS[id]
    assert experiment.say(experiment.answer.text) == answer
    assert {name: experiment.numbers[name] for name in facts} == facts


@pytest.mark.parametrize(
    ("id", "shortcut"),
    [
        ("reshape-is-not-transpose", {SIZE: 1}),
        ("reshape-is-not-transpose", {TEXT: ""}),
        ("mask-shape", {TEXT: "a b c d\ne f g h"}),
        ("vanishing-row", {UNKNOWN_WORDS: "replace"}),
        ("vanishing-row", {TEXT: "good\ngood"}),
        ("channels-first", {SIZE: 3}),
        ("channels-first", {TEXT: "a b c d\ne"}),
        ("padding-wins-the-pool", {BIAS: 0.0}),
        ("padding-wins-the-pool", {BIAS: 0.0, WEIGHTS: "contrast"}),
    ],
)
def test_a_shortcut_does_not_meet_the_goal(id, shortcut):
    assert not EXPERIMENTS[id].goal.met(EXPERIMENTS[id].start.but(shortcut))


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"text": "cats chase small mice"}, "3 of its 3 results are wrong"),
        ({"text": "cats", "vector_size": 1}, "0 of its 1 result"),  # a 1 × 1 table is its own transpose
        ({"text": "cats chase mice"}, "T is 3 and V is 4. They differ, so the layer raises an error."),
    ],
)
def test_a_missing_transpose_is_told_as_it_turns_out(given, said):
    assert said in draw("channels", **given).summary
