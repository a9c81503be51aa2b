import pytest

from looplab.lessons.pacing.experiments import EXPERIMENTS, FORWARD_MS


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


@pytest.mark.parametrize(("forward", "met"), [(100, False), (500, False), (501, True), (600, True)])
def test_any_forward_timer_above_the_iterations_sets_the_pace(forward, met):
    experiment = EXPERIMENTS[1]
    assert experiment.goal.met(experiment.start.but({FORWARD_MS: forward})) == met
