"""What happened to a run, in words."""

from collections.abc import Sequence

import numpy as np

from looplab.lessons.adam.controls.adam import CLIP, DJL_CLIPPING
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.views.drawn_run import WEIGHTS, DrawnRun
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import format_number


def outcome(land: Landscape, run: Trajectory) -> str:
    """What happened, to follow the optimizer's name in a sentence."""
    first, last, arrival = format_number(run.loss[0]), format_number(run.loss[-1]), run.arrival(land.goal)
    if run.fault:
        return f"broke at step {run.fault.step}"
    if arrival == 0:
        return "started at the minimum and stayed there"
    if arrival is not None:
        return f"arrived at the minimum in {steps(arrival)}, and cut the loss from {first} to {last}"
    if run.loss[-1] > run.loss[0]:
        return f"ended higher than it began: the loss went from {first} to {last}"
    return f"had not arrived after {steps(run.steps)}: the loss went from {first} to {last}"


def verdict(land: Landscape, run: Trajectory) -> str:
    """The same in a few words, for a table."""
    if run.fault:
        return f"broke at step {run.fault.step}"
    if (arrival := run.arrival(land.goal)) is not None:
        return f"arrived in {steps(arrival)}"
    return (
        f"{'diverged to' if run.loss[-1] > run.loss[0] else 'ended at'} loss {format_number(run.loss[-1], 2)}"
    )


def steps(count: int) -> str:
    return f"{count:,} step{'s' * (count != 1)}"


def warning(settings: Settings, shown_runs: Sequence[DrawnRun]) -> str:
    """What broke, why, and what to try; and where DJL would not draw this figure."""
    lines = [_fault(shown) for shown in shown_runs] + [DJL_CLIPPING] * (settings[CLIP] == "element")
    return " ".join(filter(None, lines))


def _fault(shown: DrawnRun) -> str:
    fault, precision = shown.run.fault, shown.run.precision
    if fault is None:
        return ""
    w, past = (
        WEIGHTS[fault.weight],
        f"passed {format_number(float(np.finfo(precision).max))}, the largest {precision}",
    )
    too_small = f"ε is too small to count in {precision}. Try a larger ε"
    why = {
        "gradient": f"the gradient of {w} {past}, far out on steep ground. Try a lower rate",
        "m": f"m for {w} {past}, as huge gradients piled up. Try a lower rate",
        "v": f"v for {w} {past}, since it holds the gradient squared. Try smaller gradients",
        "zero_by_zero": f"{w} became NaN, since its step was 0 / 0. Its gradient was 0, and {too_small}",
        "by_zero": f"{w} became infinite, since its step divided by 0. v was rounded to 0, and {too_small}",
        "weight": f"{w} {past}, as each step overshot further than the last. Try a lower rate",
        "loss": "the loss overflowed, as each step overshot further than the last. Try a lower rate",
    }
    wider = "" if precision == "float64" else ", or a wider float type"
    return f"{shown.name} broke at step {fault.step}: {why[fault.cause]}{wider}."
