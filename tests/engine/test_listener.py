import threading

import pytest

from looplab.engine import InputError
from looplab.engine.pacing.listener import CALLS_KEPT, SleepyListener
from looplab.engine.pacing.timers import HOOKS
from looplab.engine.training.loop import train
from looplab.lessons.kit.model.held_out import hold_out
from looplab.lessons.train.model.tasks import negation


class FakeTime:
    def __init__(self):
        self.now = 100.0
        self.slept_ms = []

    def sleep(self, seconds):
        self.now += seconds
        self.slept_ms.append(round(seconds * 1000, 6))

    def listener(self, timers, **options):
        return SleepyListener(timers, clock=lambda: self.now, sleep=self.sleep, **options)


@pytest.mark.parametrize(
    ("mode", "sleeps"), [("SIMPLE", [500, 500, 500, 500]), ("ADDITIVE", [500, 465, 465])]
)
def test_additive_counts_the_work_and_never_catches_up(mode, sleeps):
    time = FakeTime()
    listener = time.listener({"iteration": 500}, mode=mode)
    for work in 0.035, 0.035, 0.9, 0.035:
        time.now += work
        listener("iteration")
    assert time.slept_ms == sleeps


@pytest.mark.parametrize(("mode", "period"), [("SIMPLE", 635), ("ADDITIVE", 500)])
def test_each_hook_has_its_own_clock(mode, period):
    time = FakeTime()
    listener = time.listener({"forward": 100, "iteration": 500}, mode=mode)
    for _ in range(4):
        time.now += 0.035
        for hook in "forward", "backward", "iteration":
            listener(hook)
    ends = [call.left for call in listener.calls if call.hook == "iteration"]
    assert ends[-1] - ends[-2] == pytest.approx(period)


def test_total_sleep_and_the_record_are_capped():
    time = FakeTime()
    listener = time.listener({"iteration": 400}, max_sleep_ms=1000)
    for _ in range(CALLS_KEPT + 5):
        listener("iteration")
    assert time.slept_ms == [400, 400, 200]
    assert len(listener.calls) == CALLS_KEPT


def test_training_calls_the_five_hooks_in_order_and_pacing_changes_no_number():
    split, time = hold_out(negation(50)), FakeTime()
    listener = time.listener(dict.fromkeys(HOOKS, 10))
    run = train(*split, epochs=2, listener=listener)
    epoch = ["epoch_start", *["forward", "backward", "iteration"] * run.batches_per_epoch, "epoch_end"]
    assert [call.hook for call in listener.calls] == epoch * 2
    assert time.slept_ms == [10] * len(epoch) * 2
    assert run.batch_loss == train(*split, epochs=2).batch_loss


def test_stop_wakes_a_real_sleep_and_ends_training():
    listener, runs = SleepyListener({"iteration": 60_000}), []
    thread = threading.Thread(target=lambda: runs.append(train(*hold_out(negation(50)), listener=listener)))
    thread.start()
    while listener.sleep_left_ms == 300_000 and thread.is_alive():
        thread.join(0.01)
    listener.stop()
    thread.join(30)
    assert len(runs[0].batch_loss) == 1


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ({"timers": 500}, "timers"),
        ({"timers": {"batch": 5}}, "timers"),
        ({"timers": {"forward": -1}}, "forward"),
        ({"timers": {"forward": 1e9}}, "forward"),
        ({"timers": {}, "mode": "SLOW"}, "mode"),
        ({"timers": {}, "max_sleep_ms": float("nan")}, "max_sleep_ms"),
        ({"timers": {}, "clock": 3}, "clock"),
    ],
)
def test_bad_arguments_are_named(arguments, name):
    with pytest.raises(InputError, match=name):
        SleepyListener(**arguments)
