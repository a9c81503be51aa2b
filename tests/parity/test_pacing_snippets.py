"""Each snippet runs on a simulated clock, and must finish its iterations when the page's timeline does."""

import time

import keras
import numpy as np
import pytest
import torch

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.pacing.controls import run_both, work
from looplab.lessons.pacing.model.timeline import WORK_SHARES
from looplab.lessons.pacing.snippets import snippets

CASES = [
    {"mode": mode, "jitter": 60, "epochs": 3} | timers
    for mode in ("SIMPLE", "ADDITIVE")
    for timers in (
        {},
        {"timer_ms": 170, "epoch_end_ms": 900},
        {"epoch_start_ms": 2000, "forward_ms": 600, "backward_ms": 30},
    )
]


class Clock:
    """Stands in for the `time` module."""

    def __init__(self):
        self.now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def run_snippet(settings, framework, clock):
    snippet = next(each for each in snippets(settings) if each.framework == framework)
    names = {}
    exec(snippet.code, names)
    assert names.get("time", time) is time
    names["time"] = clock
    return snippet, names


@pytest.mark.parametrize("given", CASES)
def test_pytorch(given):
    settings, clock = Settings(given), Clock()
    _, names = run_snippet(settings, "PyTorch", clock)
    seconds, model = iter(work(settings).ravel() / 1000), torch.nn.Linear(1, 1)
    optimizer, this = torch.optim.Adam(model.parameters()), []

    def spend(hook):
        if hook == "forward":
            this.append(next(seconds))
        clock.sleep(WORK_SHARES[hook] * this[-1])

    model.register_forward_hook(lambda *_: spend("forward"))
    model.bias.register_hook(lambda _: spend("backward"))
    optimizer.register_step_post_hook(lambda *_: spend("iteration"))
    names["fit"](model, torch.nn.MSELoss(), optimizer, [(torch.ones(1), torch.ones(1))] * 3, 3)
    assert 1000 * clock.now == pytest.approx(run_both(settings)[given["mode"]].left[-1])


@pytest.mark.parametrize("given", CASES)
def test_keras(given):
    settings, clock = Settings(given), Clock()
    snippet, names = run_snippet(settings, "Keras", clock)
    seconds = iter(work(settings).ravel() / 1000)
    working = keras.callbacks.LambdaCallback(
        on_train_batch_begin=lambda index, logs: clock.sleep(next(seconds))
    )
    model = keras.Sequential([keras.Input([1]), keras.layers.Dense(1)])
    model.compile("adam", "mse")
    model.fit(
        np.ones((3, 1)), np.ones(3), batch_size=1, epochs=3, verbose=0, callbacks=[working, names["sleepy"]]
    )
    assert len(snippet.notes) == 2 * ("forward_ms" in given)
    expressed = Settings(given | {"forward_ms": 0, "backward_ms": 0})
    assert 1000 * clock.now == pytest.approx(run_both(expressed)[given["mode"]].left[-1])


@pytest.mark.parametrize("given", CASES)
def test_loop_lab(given):
    settings, clock = Settings(given), Clock()
    made = run_snippet(settings, "Loop Lab", clock)[1]["listener"]
    listener = type(made)(made.timers, made.mode, clock=clock.monotonic, sleep=clock.sleep)
    for epoch in work(settings) / 1000:
        listener("epoch_start")
        for seconds in epoch:
            for hook, share in WORK_SHARES.items():
                clock.sleep(share * seconds)
                listener(hook)
        listener("epoch_end")
    assert 1000 * clock.now == pytest.approx(run_both(settings)[given["mode"]].left[-1])
