"""The numbers that the guide quotes, against the figures beside them."""

import pytest

from looplab.lessons.kit.declare.shared_controls import TIMER_MS
from looplab.lessons.pacing.controls import WORK_MS
from looplab.lessons.pacing.experiments import EXPERIMENTS
from looplab.lessons.pacing.views.timeline import timelines
from tests.guides import step
from tests.scenes import text_of, trace


def test_an_unpaced_loop_runs_fifty_times_a_second():
    first = step("pacing", 1)
    assert "takes 20 milliseconds" in first.text
    assert "50 times a second" in first.text
    assert first.scene.summary.endswith("20 ms. With no pause, the loop runs 50 iterations a second.")


def test_additive_fills_the_timer_until_the_work_is_longer():
    additive = step("pacing", 4)
    assert "After 150 ms of work, it sleeps for 350 ms" in additive.text
    assert f"lines are {additive.settings[TIMER_MS]} ms apart" in additive.text
    assert "max(500 − 150, 0) = 350 ms" in text_of(additive.scene, "The rule")
    slow = timelines(additive.settings.but({WORK_MS: 600}))
    assert trace(slow, "Time per iteration", "ADDITIVE")["y"] == pytest.approx([600] * 5)


def test_additive_is_steady_until_a_batch_takes_longer_than_the_timer():
    varied = step("pacing", 5)
    assert "stays flat, at 500 ms" in varied.text
    assert trace(varied.scene, "Time per iteration", "ADDITIVE")["y"] == pytest.approx([500] * 5)
    simple = trace(varied.scene, "Time per iteration", "SIMPLE")["y"]
    assert max(simple) - min(simple) > 100
    slow = timelines(varied.settings.but({WORK_MS: 500}))
    assert max(trace(slow, "Time per iteration", "ADDITIVE")["y"]) > 600


def test_the_picture_of_an_experiment_has_its_work_and_timers_in_order():
    scene = EXPERIMENTS[1].picture(EXPERIMENTS[1].start)
    times = [word for word in text_of(scene, 0).split() if word[0].isdigit()]
    assert times == ["10.5", "100", "21", "3.5", "500"]
    assert scene.summary == "The work in one iteration takes 35 ms. The listener has 2 timers."
