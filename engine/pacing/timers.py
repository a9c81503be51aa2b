"""How long Deeplearning4j's `SleepyTrainingListener` sleeps at each point of a training loop."""

from enum import Enum

from looplab.engine.checks import member, number
from looplab.engine.pacing.equations import additive_sleep, simple_sleep

# The five points at which a listener is called, in the order an epoch meets them.
HOOKS = ("epoch_start", "forward", "backward", "iteration", "epoch_end")


class TimeMode(Enum):
    """SIMPLE sleeps for the timer. ADDITIVE sleeps until it, counting from the hook's last call."""

    SIMPLE = "SIMPLE"
    ADDITIVE = "ADDITIVE"


def sleep_ms(mode: TimeMode = TimeMode.SIMPLE, timer_ms: float = 0, elapsed_ms: float | None = None) -> float:
    """The sleep at one call of one hook, in milliseconds. A timer of 0 is off.

    `elapsed_ms` runs from the end of the same hook's last call, and is None on its first.

    >>> sleep_ms(TimeMode.ADDITIVE, timer_ms=500, elapsed_ms=35)
    465.0
    """
    mode = member("mode", mode, TimeMode)
    timer = number("timer_ms", timer_ms, least=0)
    elapsed = 0.0 if elapsed_ms is None else number("elapsed_ms", elapsed_ms, least=0)
    return simple_sleep(timer) if mode is TimeMode.SIMPLE else additive_sleep(timer, elapsed)
