import pytest

from looplab.lessons.pacing.experiments import EXPERIMENTS


@pytest.mark.parametrize(
    ("place", "numbers", "answer"),
    [
        (0, {"simple": 535, "additive": 500, "additive_sleep": 465}, "535 ms"),
        (1, {"simple": 635, "additive": 500}, "500 ms"),
    ],
)
def test_experiments(place, numbers, answer):
    experiment = EXPERIMENTS[place]
    assert {name: experiment.numbers[name] for name in numbers} == pytest.approx(numbers)
    assert answer in experiment.say(experiment.answer.text)
