import numpy as np
import pytest

from looplab.engine import TimeMode
from looplab.lessons.pacing.model.timeline import simulate, work_times


def test_lost_time_is_never_caught_up():
    run = simulate(TimeMode.ADDITIVE, {"iteration": 500}, np.array([[100.0, 700, 100, 100]]))
    assert run.finishes == pytest.approx([600, 1300, 1800, 2300])


def test_each_hook_has_its_own_clock():
    timers, work = {"epoch_start": 1000, "epoch_end": 50}, np.full((3, 2), 100.0)
    # The first epoch sleeps both timers whole. Later ones start 1000 ms after the last start's sleep ended.
    assert simulate(TimeMode.ADDITIVE, timers, work).finishes == pytest.approx(
        [1100, 1200, 2100, 2200, 3100, 3200]
    )
    assert simulate(TimeMode.SIMPLE, timers, work).left[-1] == pytest.approx(3 * 1250)


def test_jitter_stays_within_its_share():
    work = work_times(100, 0.2, epochs=10, batches=100)
    assert 80 <= work.min() < 81
    assert 119 < work.max() <= 120
