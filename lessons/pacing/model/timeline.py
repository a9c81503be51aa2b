"""A training loop on a simulated clock, to see where its time goes. Nothing here really sleeps."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.engine.pacing.timers import HOOKS, TimeMode, sleep_ms

# The assumed share of an iteration's work that comes just before each of these hooks.
WORK_SHARES = {"forward": 0.3, "backward": 0.6, "iteration": 0.1}
ITERATION = HOOKS.index("iteration")


class Timeline(NamedTuple):
    """One entry for each call of a hook, all [calls]. Times are in ms."""

    hook: Ints  # an index into HOOKS
    began: Floats  # when the work before the call began
    reached: Floats  # when the hook was called, and its sleep began
    left: Floats  # when its sleep ended
    elapsed: Floats  # since the same hook's last call ended; NaN on its first

    @property
    def work(self) -> Floats:
        return self.reached - self.began

    @property
    def sleep(self) -> Floats:
        return self.left - self.reached

    @property
    def finishes(self) -> Floats:
        """When each iteration was over, its sleep included: [iterations]."""
        return self.left.compress(self.hook == ITERATION)

    @property
    def periods(self) -> Floats:
        """From one iteration's end to the next one's: [iterations − 1]."""
        return np.diff(self.finishes)

    @property
    def sleep_per_period(self) -> Floats:
        """The sleep of all hooks within each period: [iterations − 1]."""
        return np.diff(self.sleep.cumsum().compress(self.hook == ITERATION))

    def finished_by(self, times: Floats) -> Ints:
        """How many iterations are over at each of these times, allowing for rounding."""
        return np.searchsorted(self.finishes, times + 1e-9)


def work_times(work_ms: float, jitter: float, epochs: int, batches: int, seed: int = 0) -> Floats:
    """Each iteration's work, drawn evenly from work_ms · (1 ± jitter): [epochs, batches]."""
    return work_ms * (1 + jitter * np.random.default_rng(seed).uniform(-1, 1, (epochs, batches)))


def simulate(mode: TimeMode, timers: Mapping[str, float], work: Floats) -> Timeline:
    """Simulates a run with these timers. `work` is each iteration's time: [epochs, batches]."""
    now = 0.0
    last_left: dict[str, float] = {}  # each hook has a clock of its own
    calls = []
    for epoch in work.tolist():
        stretches = [(hook, share * ms) for ms in epoch for hook, share in WORK_SHARES.items()]
        for hook, ms in [("epoch_start", 0.0), *stretches, ("epoch_end", 0.0)]:
            reached = now + ms
            elapsed = reached - last_left[hook] if hook in last_left else None
            timer = timers.get(hook, 0)
            left = reached + (sleep_ms(mode, timer, elapsed) if timer else 0)
            calls.append((HOOKS.index(hook), now, reached, left, np.nan if elapsed is None else elapsed))
            now = last_left[hook] = left
    hooks, *times = np.array(calls).T
    return Timeline(hooks.astype(int), *times)


def settled_period(timers: Mapping[str, float], work: Floats) -> float | None:
    """ADDITIVE's period in a long run: the slowest of the work and the timers sets it.

    A short run can end before it gets there, because each hook's first sleep leaves time to spare.
    With uneven work, or a timer on the epochs, there may be no single period, and this gives None.
    """
    if np.ptp(work) > 0 or not timers.keys() <= WORK_SHARES.keys():
        return None
    return max([float(work.max()), *timers.values()])
