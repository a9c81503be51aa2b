"""The numbers that the guide quotes, against the figures beside them."""

import pytest

from looplab.lessons.pacing.controls import JITTER, WORK_MS
from looplab.lessons.pacing.views.timeline import timelines
from tests.guides import step
from tests.scenes import text_of, trace


def test_an_unpaced_loop_runs_fifty_times_a_second():
    first = step("pacing", 1)
    assert "takes 20 milliseconds" in first.text
    assert "50 times a second" in first.text
    assert first.scene.summary.endswith("20 ms. With no pause, the loop runs 50 iterations a second.")


def test_additive_fills_the_timer_until_the_work_is_longer():
    additive = step("pacing", 3)
    assert "After 150 ms of work, it sleeps for 350 ms" in additive.text
    assert "max(500 − 150, 0) = 350 ms" in text_of(additive.scene, "The rule")
    slow = timelines(additive.settings.but({WORK_MS: 600}))
    assert trace(slow, "Time per iteration", "ADDITIVE")["y"] == pytest.approx([600] * 5)


@pytest.mark.parametrize("jitter", [50, JITTER.most])
def test_additive_stays_steady_however_much_the_work_varies(jitter):
    additive = step("pacing", 3)
    assert "stays at 500 ms" in additive.text
    varied = timelines(additive.settings.but({JITTER: jitter}))
    assert trace(varied, "Time per iteration", "ADDITIVE")["y"] == pytest.approx([500] * 5)
    simple = trace(varied, "Time per iteration", "SIMPLE")["y"]
    assert max(simple) - min(simple) > 100
