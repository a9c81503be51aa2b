import pytest

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import MODE, TIMER_MS, TIMERS
from looplab.lessons.pacing.controls import WORK_MS
from looplab.lessons.pacing.experiments import EXPERIMENTS
from looplab.lessons.pacing.figures import timelines
from looplab.lessons.pacing.snippets import snippets
from tests.pages import open_page, summary_of


def test_the_sentence_gives_both_modes():
    assert summary_of(open_page("pacing", mode="ADDITIVE", timer_ms=500, work_ms=35)) == (
        "ADDITIVE sleeps 465 ms an iteration and repeats every 500 ms; "
        "SIMPLE sleeps 500 ms and repeats every 535 ms."
    )


def test_the_rule_shows_its_numbers():
    scene = timelines(Settings().but({MODE: "ADDITIVE", TIMER_MS: 500, WORK_MS: 35}))
    assert "max(500 − 35, 0)" in scene.panels[-1].html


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


def test_keras_says_which_timer_it_lacks():
    by_name = {each.framework: each for each in snippets(Settings().but({TIMERS["backward"]: 70}))}
    assert "backward timer of 70 ms" in by_name["Keras"].notes[0]
    assert ".timerBP(70)" in by_name["Deeplearning4j"].code
