"""A listener that slows training down, after Deeplearning4j's `SleepyTrainingListener`."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from typing import NamedTuple

from looplab.engine.checks import member, number, one_of, refuse
from looplab.engine.pacing.timers import HOOKS, TimeMode, sleep_ms

LONGEST_TIMER_MS = 60_000
CALLS_KEPT = 200


class Call(NamedTuple):
    """One call of a hook, in ms since the listener was made. It slept from `reached` until `left`."""

    hook: str
    reached: float
    left: float


class SleepyListener:
    """Sleeps at the hooks that have a timer, until it has slept for `max_sleep_ms` in all.

    `timers` maps a name from `HOOKS` to ms. `clock()` reads seconds and `sleep(seconds)` waits; give your
    own pair to simulate time. `calls` holds the latest calls as measured.

    `train` calls the listener at each hook. A thread that serves several runs must not sleep for one of them,
    so it calls `reach`, does other work until the time is up, and then calls `leave`.
    """

    def __init__(
        self,
        timers: Mapping[str, float],
        mode: TimeMode | str = TimeMode.SIMPLE,
        max_sleep_ms: float = 300_000,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], object] | None = None,
    ) -> None:
        if not isinstance(timers, Mapping):
            refuse("timers", timers, "a mapping from hook to ms, such as {'iteration': 500}")
        self.timers = dict.fromkeys(HOOKS, 0.0)
        for hook, ms in timers.items():
            one_of("each key of timers", hook, HOOKS)
            self.timers[hook] = number(f"timers[{hook!r}]", ms, least=0, most=LONGEST_TIMER_MS)
        self.mode = member("mode", mode, TimeMode)
        self.sleep_left_ms = number("max_sleep_ms", max_sleep_ms, least=0)
        self.calls: deque[Call] = deque(maxlen=CALLS_KEPT)

        self._stop = threading.Event()
        self._clock = clock
        # Waiting on an event uses no CPU, and ends the moment the event is set.
        self._sleep = self._stop.wait if sleep is None else sleep
        for name, function in ("clock", clock), ("sleep", self._sleep):
            if not callable(function):
                refuse(name, function, "a function")
        self._born = clock()
        self._reached = 0.0
        self._left: dict[str, float] = {}  # when each hook's last call ended

    def __call__(self, hook: str) -> bool:
        """Sleep for as long as this hook asks. True means that training should stop."""
        due_ms = self.reach(hook)
        if due_ms and not self._stop.is_set():
            self._sleep(due_ms / 1000)
        self.leave(hook)
        return self._stop.is_set()

    def reach(self, hook: str) -> float:
        """Training has come to a hook. Returns the ms to sleep there."""
        timer = self.timers[one_of("hook", hook, HOOKS)]
        self._reached = self._now()
        elapsed = self._reached - self._left[hook] if hook in self._left else None
        due_ms = min(float(sleep_ms(self.mode, timer, elapsed)), self.sleep_left_ms)
        self.sleep_left_ms -= due_ms
        return due_ms

    def leave(self, hook: str) -> None:
        """The sleep at this hook is over."""
        self._left[hook] = self._now()
        self.calls.append(Call(hook, self._reached, self._left[hook]))

    def stop(self) -> None:
        """End the present sleep, and training with it. Any thread may call this."""
        self._stop.set()

    def _now(self) -> float:
        return (self._clock() - self._born) * 1000
