"""The padding against the number of buckets, and why equal widths give a sawtooth."""

from typing import Any

import numpy as np

from looplab.engine.batching.equations import bucket_width
from looplab.lessons.buckets.controls import RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.sweeps import CountSweep, sweeps_of
from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.buckets.views.count_curves import LOOKS, count_scrubber, curves_by_rule, sweep_columns
from looplab.lessons.buckets.views.histogram import axes, bars, bins, vertical_lines
from looplab.lessons.kit.declare.scene import Plot, Scene, at, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import counted, percent


def how_many(settings: Settings) -> Scene:
    plan, rule = plan_of(settings), settings[RULE]
    sweeps, (scrubber, now) = sweeps_of(plan, rule), count_scrubber(settings)
    sweep, (shortest, longest) = sweeps[rule], plan.histogram.lengths[[0, -1]].tolist()
    values: dict[str, Any] = {
        "count": sweep.counts,
        "width": np.array([bucket_width(shortest, longest, count) for count in sweep.counts.tolist()]),
        "edge": sweep.edges[:, 0],
        "first": sweep.ends[:, 0] / plan.histogram.texts,
        "padding": sweep.costs.padding,
        "short": sweep.costs.short_batches,
    }
    result = f"Padding: <b>{slot('padding', '.0%')}</b>. Incomplete batches: <b>{slot('short')}</b>."
    first = f"lengths up to {slot('edge', '.0f')}, which is <b>{slot('first', '.0%')}</b> of the texts"
    if rule == "equal_widths":
        caption = (
            f"<b>Why the jumps?</b> The width is {1 + longest - shortest} lengths ÷ "
            f"{slot('count')} buckets, rounded down but at least 1, which gives "
            f"<b>{slot('width', '.0f')}</b>. Edges count down from the longest text, so the <b "
            f"class=first-bucket>first bucket</b> takes the rest: {first}. "
            f"{result}{styles_beside(__file__)}"
        )
    else:
        caption = f"The first bucket holds {first}. {result}"
    alt = "The padding share against the number of buckets, under each rule for the edges."
    curves = curves_by_rule(
        "Padding", alt, sweeps, rule, lambda each: each.costs.padding, legend=True, height=280
    )
    return Scene(
        _gain(sweep, now),
        [[curves, _moving_edges(plan, sweep, LOOKS[rule][0])]],
        scrubber=scrubber,
        caption=caption,
        values=values,
        table=lambda: sweep_columns(sweeps),
    )


def _gain(sweep: CountSweep, now: int) -> str:
    padding, best = sweep.costs.padding, int(sweep.costs.padding[: now + 1].argmin())
    opening = f"With {counted(sweep.counts[now], 'bucket')}, {percent(padding[now])} of the cells are padding"
    if percent(padding[best]) != percent(padding[now]):
        return f"{opening}, but with {best + 1} it is only {percent(padding[best])}."
    if len(padding) > now + 1 and padding[now + 1] > padding[now] + 0.01:
        return f"{opening}, and one more bucket would increase that to {percent(padding[now + 1])}."
    return f"{opening}."


def _moving_edges(plan: BucketPlan, sweep: CountSweep, colour: str) -> Plot:
    first, counts, step = bins(plan.histogram)
    layout, right = axes(plan.histogram, counts, plan.unit), sweep.edges[:, :1]
    wash = {
        "x": at(np.hstack([np.full_like(right, -1), right])),
        "y": [layout["yaxis"]["range"][1]] * 2,
        "fill": "tozeroy",
        "fillcolor": tint(colour, 0.22),
        "mode": "none",
        "hoverinfo": "skip",
    }
    return Plot(
        "Edges, with the first bucket shaded",
        "The histogram of lengths, with a line at each edge. The first bucket is shaded.",
        [bars(first, counts, step, BLUE, plan.unit), wash, vertical_lines(sweep.edges)],
        layout,
    )
