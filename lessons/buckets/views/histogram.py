"""The histogram of lengths, which several views draw on."""

from functools import lru_cache
from typing import Any

import numpy as np

from looplab.engine.checks import Ints
from looplab.lessons.buckets.model.edge_rules import Histogram
from looplab.lessons.kit.declare.scene import at
from looplab.lessons.kit.stage.palette import GREY

MOST_BINS = 200


@lru_cache(maxsize=32)
def bins(histogram: Histogram) -> tuple[Ints, Ints, int]:
    """The first length of each bin that holds any text, its count, and the lengths in a bin."""
    step = int(histogram.lengths[-1]) // MOST_BINS + 1
    counts = np.bincount(histogram.lengths // step, histogram.counts).astype(np.int64)
    used = np.flatnonzero(counts)
    return used * step, counts[used], step


def bars(first: Ints, counts: Ints, step: int, colour: str, unit: str) -> dict[str, Any]:
    """A trace for some bins. The outline keeps a bin of one text in sight."""
    more = f" or up to {step - 1} more" if step > 1 else ""
    return {
        "type": "bar",
        "x": first,
        "y": counts,
        "width": 0.8 * step,
        "offset": 0.1 * step - 1,  # a bar ends at its length, so an edge there stands just after it
        "marker": {"color": colour, "line": {"color": colour, "width": 0.8}},
        "hovertemplate": f"%{{y:,}} texts of %{{x:,d}} {unit}s{more}<extra></extra>",
    }


def axes(histogram: Histogram, counts: Ints, unit: str) -> dict[str, Any]:
    length = {"title": {"text": f"length ({unit}s)"}, "range": [-1, 1.01 * int(histogram.lengths[-1]) + 1]}
    texts = {"title": {"text": "number of texts"}, "range": [0, 1.12 * int(counts.max())], "fixedrange": True}
    return {
        "xaxis": length | {"exponentformat": "none", "showgrid": False, "zeroline": False},
        "yaxis": texts | {"exponentformat": "none"},
        "barmode": "overlay",
        "showlegend": False,
    }


def vertical_lines(x: Ints) -> dict[str, Any]:
    """A line from bottom to top at each x, [lines] or [frames, lines]. As tall markers, they move quickly."""
    marker = {"symbol": "line-ns", "size": 4000, "line": {"color": GREY, "width": 1}}
    positions = {"x": at(x) if x.ndim == 2 else x, "y": np.zeros(x.shape[-1], dtype=int)}
    return positions | {"mode": "markers", "marker": marker, "hoverinfo": "skip", "showlegend": False}
