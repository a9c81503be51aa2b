"""The rule that sets each sleep, with the numbers of the call that the clock has reached."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.pacing.timers import HOOKS
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.pacing.model.timeline import Timeline

MOMENTS = {
    "epoch_start": "at the start of an epoch",
    "forward": "after the forward pass",
    "backward": "after the backward pass",
    "iteration": "after the iteration",
    "epoch_end": "at the end of an epoch",
}


def _subtraction(timer: int, elapsed: float) -> str:
    """In tenths of a ms, so that the printed difference is exact."""
    passed = round(elapsed, 1)
    taken, left = (f"{ms:.1f}".removesuffix(".0") for ms in (passed, max(timer - passed, 0)))
    return f'= max({timer} − {taken}, 0) = <b class="sleep">{left} ms</b>'


def sleep_rule(run: Timeline, mode: str, on: dict[str, int], clock: Floats) -> Markup:
    """The chosen mode's rule, with the numbers of the latest call that had a timer."""
    if not on:
        return Markup("The rule", "The rule for a sleep.", "<p>Every timer is off, so nothing sleeps.</p>")
    calls = np.flatnonzero([HOOKS[hook] in on for hook in run.hook])
    latest = np.maximum(np.searchsorted(run.reached[calls], clock, side="right") - 1, 0)
    lines = []
    for index, call in enumerate(calls):
        frames = np.flatnonzero(latest == index)
        if not frames.size:
            continue
        hook = HOOKS[run.hook[call]]
        sleep = f'<b class="sleep">{on[hook]:,} ms</b>'
        if mode == "SIMPLE":
            numbers = f"= {sleep}, however long the work took"
        elif np.isnan(run.elapsed[call]):
            numbers = f"= {sleep}: the first time, nothing is subtracted"
        else:
            numbers = _subtraction(on[hook], run.elapsed[call])
        where = f"<small>{MOMENTS[hook]}, {run.reached[call]:,.0f} ms into the run</small>"
        lines.append(f'<div data-frames="{frames[0]}-{frames[-1]}" data-only>{numbers}<br>{where}</div>')
    meaning = "<small>“Elapsed” is the time since the loop last left this timer.</small>" * (mode != "SIMPLE")
    rule = "timer" if mode == "SIMPLE" else "max(timer − elapsed, 0)"
    html = (
        f'<div class="formula sleep-rule"><b class="sleep">sleep</b> = {rule}{"".join(lines)}{meaning}</div>'
    )
    return Markup(
        "The rule",
        f"The rule for a sleep under {mode}, with the latest call's numbers.",
        styles_beside(__file__) + html,
    )
