"""The numbers that the guide quotes, against the figures beside them."""

import pytest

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
    third = step("pacing", 3)
    assert "After 150 ms of work, it sleeps for 350 ms. Work and sleep add up to 500 ms" in third.text
    assert "max(500 − 150, 0) = 350 ms" in text_of(third.scene, "The rule")
    slow = timelines(third.settings.but({WORK_MS: 600}))
    assert trace(slow, "Time per iteration", "ADDITIVE")["y"] == pytest.approx([600] * 5)


def test_the_picture_of_an_experiment_has_its_work_and_timers_in_order():
    scene = EXPERIMENTS[1].picture(EXPERIMENTS[1].start)
    times = [word for word in text_of(scene, 0).split() if word[0].isdigit()]
    assert times == ["10.5", "100", "21", "3.5", "500"]
    assert scene.summary == "The work in one iteration takes 35 ms. The listener has 2 timers in it."
