"""The listener's settings as code."""

from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import MODE
from looplab.lessons.kit.java_listener import LISTENER_IMPORT, set_listener
from looplab.lessons.pacing.controls import timers

_CALLBACKS = {"epoch_start": "on_epoch_begin", "iteration": "on_train_batch_end", "epoch_end": "on_epoch_end"}


def snippets(settings: Settings) -> list[Snippet]:
    mode, on = settings[MODE], timers(settings)
    java = Snippet("Deeplearning4j", LISTENER_IMPORT + set_listener(mode, on))
    return [java, _pytorch(mode, on), _keras(mode, on), _engine(mode, on)]


def _pace(mode: str, on: dict[str, int]) -> str:
    if mode == "SIMPLE":
        return f"TIMERS_MS = {on}\n\n\ndef pace(hook):\n    time.sleep(TIMERS_MS.get(hook, 0) / 1000)"
    return f"""TIMERS_MS = {on}
last_left = {{}}


def pace(hook):
    elapsed = time.monotonic() - last_left[hook] if hook in last_left else 0
    time.sleep(max(TIMERS_MS.get(hook, 0) / 1000 - elapsed, 0))
    last_left[hook] = time.monotonic()"""


def _pytorch(mode: str, on: dict[str, int]) -> Snippet:
    code = f"""import time

{_pace(mode, on)}


def fit(model, loss_fn, optimizer, batches, epochs):
    for _ in range(epochs):
        pace("epoch_start")
        for x, y in batches:
            loss = loss_fn(model(x), y)
            pace("forward")
            optimizer.zero_grad()
            loss.backward()
            pace("backward")
            optimizer.step()
            pace("iteration")
        pace("epoch_end")"""
    return Snippet("PyTorch", code, ["PyTorch has no listener, so the loop calls the five hooks itself."])


def _keras(mode: str, on: dict[str, int]) -> Snippet:
    kept = {hook: ms for hook, ms in on.items() if hook in _CALLBACKS}
    hooks = "".join(f'\n    {name}=lambda index, logs: pace("{hook}"),' for hook, name in _CALLBACKS.items())
    code = f"""import time

import keras

{_pace(mode, kept)}


# Pass it as model.fit(..., callbacks=[sleepy]).
sleepy = keras.callbacks.LambdaCallback({hooks}
)"""
    notes = [
        f"Keras has no callback inside a training step, so it can't express the {hook} timer of {ms} ms."
        for hook, ms in on.items()
        if hook not in kept
    ]
    return Snippet("Keras", code, notes)


def _engine(mode: str, on: dict[str, int]) -> Snippet:
    code = f"""from looplab import engine

# Pass it as engine.train(..., listener=listener).
listener = engine.SleepyListener({on}, engine.TimeMode.{mode})"""
    return Snippet("Loop Lab", code)
