"""The pace of an iteration, worked out from a listener's record."""

from collections.abc import Container, Sequence

from looplab.engine.pacing.listener import Call


def mean_iteration(calls: Sequence[Call], timed_hooks: Container[str]) -> tuple[float, float] | None:
    """Its period and its sleep in ms, from the end of the first one on record to the end of the last."""
    ends = [index for index, call in enumerate(calls) if call.hook == "iteration"]
    if len(ends) < 2:
        return None
    period = (calls[ends[-1]].left - calls[ends[0]].left) / (len(ends) - 1)
    between = calls[ends[0] + 1 : ends[-1] + 1]
    sleep = sum(call.left - call.reached for call in between if call.hook in timed_hooks) / (len(ends) - 1)
    return period, sleep
