"""A chart of the functions or of their slopes, with each one's number beside its dot.

When the probe moves, only the x, y and text of a few traces change, which the browser draws quickly. So all
the dots are one trace, and so are all the tangents and all the numbers.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from looplab.engine.activations.functions import Function
from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import EDGE, PROBE
from looplab.lessons.activations.views.catalogue import FACTS, name_of
from looplab.lessons.activations.views.probed_curve import FEW, GRID, Probed, curve_of
from looplab.lessons.kit.declare.scene import Plot
from looplab.lessons.kit.stage.palette import GREY, INK, PAPER, tint
from looplab.lessons.kit.text import format_number

Trace = dict[str, Any]
Part = Literal["y", "slope"]
Range = tuple[float, float]

HIGHEST = 2.5  # The outputs' axis ends here, so that ReLU does not make the sigmoid look flat.
LOWEST = -3
GAP = 0.6  # along x, from a dot to its number, so that a guide's ring around the dot covers no digit
QUIET = {"hoverinfo": "skip", "showlegend": False}
_HALO = ", ".join(f"{x}px {y}px 0 {PAPER}" for x in (-2, 0, 2) for y in (-2, 0, 2) if x or y)


def band(low: float, high: float) -> dict[str, Any]:
    """A grey stripe across a chart."""
    shape = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": low, "y1": high, "layer": "below"}
    return shape | {"fillcolor": tint(GREY, 0.15), "line": {"width": 0}}


def curve_chart(
    title: str,
    part: Part,
    shown: Sequence[Probed],
    chosen: Sequence[str],
    *,
    y_range: Range | None = None,
    grey: Range | None = None,
    tangents: bool = False,
) -> Plot:
    """Among many curves, those that are `chosen` are bold. `grey` is the range of a stripe."""
    functions, x, few = tuple(each.f for each in shown), shown[0].x, len(shown) <= FEW
    low, high = y_range or _range(functions, part)
    lines, widths = [], [4 if few else 3 if each.kind in chosen else 1.5 for each in shown]
    for each, width in zip(shown, widths, strict=True):
        line = {"color": each.colour, "dash": FACTS[each.kind].dash, "width": width}
        y = getattr(curve_of(each.f), part)
        lines.append({"x": GRID, "y": y, "name": each.name, "mode": "lines", "line": line})
    marker = {"color": [each.colour for each in shown], "size": [4 + 3 * width for width in widths]}
    dots: Trace = {"x": [x] * len(shown), "y": [getattr(each, part) for each in shown], "mode": "markers"}
    dots["marker"] = marker | {"opacity": 1, "line": {"color": PAPER, "width": 2}}
    cursor = {"x": [x, x], "y": [low, high], "mode": "lines", "line": {"color": GREY, "width": 1.5}} | QUIET
    touching = [_tangents(shown, high - low)] if tangents and few else []
    longest = max(len(each.name) for each in shown)
    return Plot(
        title,
        f"The {'output' if part == 'y' else 'slope'} of {', '.join(each.name for each in shown)}, against x.",
        [
            cursor,
            *lines,
            *touching,
            dots | QUIET,
            *([_beside_the_dots(shown, part, (low, high))] if few else []),
        ],
        {
            "showlegend": False,
            "xaxis": {"title": {"text": "input x"}, "range": [-EDGE - 0.1, EDGE + 0.1]},
            "yaxis": {"range": [low, high], "hoverformat": ".3g"},
            "margin": {"l": 34, "t": 8, "r": 22 + 7.5 * longest},
            "annotations": _names(functions, part, low, high),
            "shapes": [band(*grey)] if grey else [],
        },
        height=250,
        on_click=lambda clicked, _: {PROBE: float(GRID[abs(GRID - clicked).argmin()])},
    )


def _lines(functions: tuple[Function, ...], part: Part) -> Floats:
    """[functions, GRID]"""
    return np.array([getattr(curve_of(f), part) for f in functions], float)


@lru_cache(maxsize=64)
def _range(functions: tuple[Function, ...], part: Part) -> Range:
    ys = _lines(functions, part)
    low, high = float(np.clip(ys.min(), LOWEST, 0)), max(float(ys.max()), 0.25)
    if part == "y":  # Many names need the lines to end at the side of the chart.
        high = min(high, HIGHEST if len(functions) <= FEW else EDGE)
    return low - 0.12 * (high - low), high + 0.1 * (high - low)


def _tangents(shown: Sequence[Probed], height: float) -> Trace:
    """Straight lines with the curves' slopes, of about one length on the screen however steep they are."""
    ends: list[tuple[float | None, float | None]] = []
    for at in shown:
        reach = 1.1 / math.hypot(1, at.slope * 2 * EDGE / height)
        ends += [(None, None), *((at.x + side, at.y + side * at.slope) for side in (-reach, reach))]
    x, y = map(list, zip(*ends[1:], strict=True))  # None leaves a gap between two lines
    return {"x": x, "y": y, "mode": "lines", "line": {"color": INK, "width": 2}, "meta": "tangent"} | QUIET


def _beside_the_dots(shown: Sequence[Probed], part: Part, y_range: Range) -> Trace:
    """Above and to the left of each dot, where a rising curve leaves room. Near the edge, to the right."""
    x, (low, high) = shown[0].x, y_range
    values = [getattr(each, part) for each in shown]
    side = "right" if x < 2 - EDGE else "left"
    positions = []
    for each, value in zip(shown, values, strict=True):
        # The number of a dot that is off the chart stays where its curve leaves the chart.
        inside = GRID[abs(getattr(curve_of(each.f), part) - (low + high) / 2) <= (high - low) / 2]
        near = x if low <= value <= high or not len(inside) else float(inside[abs(inside - x).argmin()])
        positions.append(near + (GAP if side == "right" else -GAP))
    return numbers(shown, values, positions, y_range, side, digits=3, lift=0.045)


def numbers(
    shown: Sequence[Probed],
    values: Sequence[float],
    x: Sequence[float],
    y_range: Range,
    side: str,
    digits: int,
    lift: float = 0,
) -> Trace:
    """Each value as text, raised by `lift` of the chart's height. An arrow marks one off the chart."""
    low, high = y_range
    heights = _apart(np.add(values, lift * (high - low)), (high - low) / 12, low, high)
    return {
        "x": list(x),
        "y": heights.tolist(),
        "text": [format_number(v, digits) + " ↑" * (v > high) + " ↓" * (v < low) for v in values],
        "mode": "text",
        "textposition": f"middle {side}",
        "textfont": {"color": [each.colour for each in shown], "size": 19, "weight": 700, "shadow": _HALO},
        "cliponaxis": False,
    } | QUIET


def _apart(wanted: Floats, gap: float, low: float, high: float) -> Floats:
    """Heights near those wanted and in their order, which are a gap apart and inside the chart."""
    order, stack = np.argsort(wanted, kind="stable"), gap * np.arange(len(wanted))
    # Pushing all up, or all down, keeps them a gap apart; so does the mean of the two, which is balanced.
    slack = wanted.clip(low, high)[order] - stack
    slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    heights: Floats = slack.clip(low + gap / 3, high - gap / 3 - stack[-1]) + stack
    return heights[np.argsort(order)]


@lru_cache(maxsize=64)
def _names(functions: tuple[Function, ...], part: Part, low: float, high: float) -> list[dict[str, Any]]:
    """Each line's name beside its last visible point. Names that would collide move apart, with a line."""
    ys, few = _lines(functions, part), len(functions) <= FEW
    gap = (high - low) / (12 if few else 15)
    last_x = GRID[-1 - ((low <= ys) & (ys <= high))[:, ::-1].argmax(axis=1)]
    ends = ys[:, -1].clip(low + gap / 4, high - gap / 4)
    return [
        {
            "text": name_of(f),
            "font": {"color": FACTS[f.kind.name].colour, "size": 16 if few else 13},
            "x": x,
            "y": end,
            "ax": 16,
            "ay": height,
            "ayref": "y",
            "xanchor": "left",
            "arrowcolor": FACTS[f.kind.name].colour,
            "arrowwidth": 0.7,
            "arrowhead": 0,
            "standoff": 3,
            "borderpad": 0,
            "bgcolor": tint(PAPER, 0.85),
        }
        for f, x, end, height in zip(
            functions, last_x.tolist(), ends.tolist(), _apart(ends, gap, low, high).tolist(), strict=True
        )
    ]
