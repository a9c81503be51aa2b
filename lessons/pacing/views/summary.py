"""The sentence that says how often each mode finishes an iteration, in the whole ms that the figure gives."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.pacing.model.timeline import Timeline


def summary(runs: dict[str, Timeline], mode: str, settled: float | None) -> str:
    """The chosen mode comes first. `settled` is ADDITIVE's period in a long run, if it has just one."""
    names = sorted(runs, key=lambda name: name != mode)
    text = " ".join(f"{name} {_pace(runs[name])}." for name in names)
    if settled is not None and abs(settled - runs["ADDITIVE"].periods[-1]) >= 0.5:
        text += f" In a longer run, ADDITIVE settles at {settled:,.0f} ms."
    return text


def _pace(run: Timeline) -> str:
    """The usual period or the range of periods, in words. A mean could be a period that never occurs."""
    periods = run.periods.round()
    values, counts = np.unique(periods, return_counts=True)
    usual = values[counts.argmax()]
    others = periods[periods != usual]
    if not others.size:
        return f"sleeps {_span(run.sleep_per_period)} ms an iteration and repeats every {usual:,.0f} ms"
    if others.size >= counts.max():
        return f"takes {_span(periods)} ms an iteration"
    exceptions = "one iteration" if others.size == 1 else f"{others.size} iterations"
    return f"repeats every {usual:,.0f} ms, except for {exceptions} of {_span(others)} ms"


def _span(times: Floats) -> str:
    least, most = (f"{abs(ms):,.0f}" for ms in (times.min(), times.max()))
    return least if least == most else f"{least} to {most}"
