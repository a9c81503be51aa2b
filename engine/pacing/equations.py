"""How long a listener sleeps each time that the training loop calls it, in milliseconds."""


def simple_sleep(timer: float) -> float:
    """SIMPLE sleeps for the whole timer, so the time between two calls is the work plus the timer."""
    return timer


def additive_sleep(timer: float, elapsed: float) -> float:
    """ADDITIVE sleeps for the rest of the timer. `elapsed` is the time since the last call ended.

    A late call skips its sleep, but no later sleep is shortened to make up for it.
    """
    return max(timer - elapsed, 0.0)
