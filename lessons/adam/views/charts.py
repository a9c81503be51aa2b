"""The figures that several views share. Axes are fixed and only lines move, so that playback is quick."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import SYMBOLS
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.views.drawn_run import DrawnRun
from looplab.lessons.kit.declare.scene import Plot, Scrubber, point, upto
from looplab.lessons.kit.stage.palette import GREY, PAPER
from looplab.lessons.kit.text import format_number

Spec = dict[str, Any]
QUIET: Spec = {"showlegend": False, "hoverinfo": "skip"}


def drawn(values: ArrayLike, most: float = 1e30) -> Floats:
    """Values for drawing. Those far off any axis are pulled in, and infinite ones become gaps."""
    array = np.asarray(values, np.float64)
    return np.where(np.isfinite(array), np.minimum(np.maximum(array, -most), most), np.nan).astype(np.float32)


def on_map(weights: Floats, far: float) -> Floats:
    """x and y [2, ..., T] for a path [T, ..., 2]. One that flies off keeps its direction, and ends."""
    size = np.abs(weights).max(axis=-1, keepdims=True)
    near = weights * (far / np.maximum(size, far))
    near[1:][np.minimum(size[1:], size[:-1])[..., 0] > far] = np.nan
    return np.asarray(near.T, np.float32)


def line(name: str, x: Any, y: Any, colour: str, dash: str = "solid", width: float = 2.5) -> Spec:
    """A line that the legend lists, if it has a name."""
    look = {"color": colour, "dash": dash, "width": width, "simplify": False}
    return {"name": name, "x": x, "y": y, "mode": "lines", "line": look, "showlegend": bool(name)}


def dot(x: Any, y: Any, colour: str, symbol: str = "circle", size: float = 12, name: str = "") -> Spec:
    """Markers, which the legend does not list."""
    look = {"color": colour, "symbol": symbol, "size": size, "line": {"color": PAPER, "width": 1.5}}
    return QUIET | {"name": name, "x": x, "y": y, "mode": "markers", "marker": look}


def arrow(name: str, x: Any, y: Any, colour: str, dash: str = "solid", width: float = 3) -> Spec:
    """From the first of two points to the second."""
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 14], "opacity": 1, "line": {"width": 0}}
    return line(name, x, y, colour, dash, width) | {
        "mode": "lines+markers",
        "marker": head,
        "hoverinfo": "skip",
    }


def axis(title: str, *values: ArrayLike, **more: Any) -> Spec:
    """An axis that holds 0 and all the finite `values`, with a little room."""
    every = np.concatenate([[0.0], *map(np.ravel, values)])
    low, high = float(np.fmin.reduce(every)), float(np.fmax.reduce(every))
    room = (high - low) * 0.07 or 1
    return {"title": {"text": title}, "range": [low - room, high + room], **more}


def log_axis(title: str, low: float, high: float) -> Spec:
    ends = np.log10([low, high]).tolist()
    every = int(np.ceil((ends[1] - ends[0]) / 6))
    return {"title": {"text": title}, "type": "log", "range": ends, "dtick": every}


def step_axis(last: int, first: int = 0, title: str = "step") -> Spec:
    room = max(last - first, 1) * 0.025
    whole = {"dtick": 1} if last - first < 6 else {}
    span = [first - room, last + room]
    return {"title": {"text": title}, "range": span, "zeroline": False, "exponentformat": "none", **whole}


def level(y: float, text: str, log: bool = False) -> Spec:
    """Layout for a dotted rule across a chart, with its name."""
    rule = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "layer": "below"}
    name = {"text": text, "xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    return {
        "shapes": [rule | {"line": {"color": GREY, "dash": "dot", "width": 1.2}}],
        "annotations": [name | {"y": float(np.log10(y)) if log else y, "font": {"color": GREY}}],
    }


def over_steps(land: Landscape) -> Scrubber:
    return Scrubber("Step", np.arange(land.steps + 1), form=".0f")


def _loss_scale(land: Landscape, losses: Sequence[Floats]) -> Spec:
    """Within sight of the start and the target, however far a run has gone. Logarithmic, if it can be."""
    every = np.concatenate(losses).astype(float)
    low, high, first = float(np.fmin.reduce(every)), float(np.fmax.reduce(every)), land.first_loss
    if land.goal > 0 and min(low, land.surface.lowest) > -1e-9:
        low, first = max(min(low, land.goal / 5), land.goal * 1e-8), max(first, land.goal)
        return log_axis("loss", low / 2, min(max(high, first), first * 1e6) * 2)
    low = min(low, land.goal) if land.goal > -np.inf else low
    return axis("loss", [low, min(high, first + 20 * (abs(first) + abs(low)))])


def loss_curves(land: Landscape, shown_runs: Sequence[DrawnRun]) -> Plot:
    count, traces = np.arange(land.steps + 1), []
    losses = [drawn(shown.run.loss[shown.run.good]) for shown in shown_runs]
    scale = _loss_scale(land, losses)
    if log := "type" in scale:
        losses = [loss.clip(1e-30) for loss in losses]
    for shown, loss in list(zip(shown_runs, losses, strict=True))[::-1]:
        curve = line(
            shown.label,
            upto(count),
            upto(loss),
            shown.colour,
            shown.dash,
            2.5 if shown is shown_runs[0] else 1.6,
        )
        curve["hovertemplate"] = f"{shown.name}, step %{{x}}: %{{y:.3g}}<extra></extra>"
        reached = count[: len(loss)] if shown.run.fault else count  # the same array is sent only once
        traces += [curve, dot(point(reached), point(loss), shown.colour, shown.symbol, 10)]
    return Plot(
        "Loss",
        f"The loss at each step{', on a logarithmic scale' * log}.",
        traces,
        {
            "xaxis": step_axis(land.steps),
            "yaxis": scale,
            "showlegend": len(shown_runs) > 1,
            "legend": {"traceorder": "reversed"},
            **(level(land.goal, "target", log) if land.goal > -np.inf else {}),
        },
        width=0.72,
        height=240,
        heading=False,
    )


def setting_axis(key: str, room: float = 0.03) -> Spec:
    """For a swept setting, placed from 0 to 1 by `sweeps.position`, with a tick at its round values."""
    decades = round(abs(np.log10(np.divide(*sweeps.SPANS[key]))))
    marks = sweeps.sweep_values(key, decades + 1)[:: -1 - decades // 6].tolist()
    return {
        "title": {"text": SYMBOLS[key]},
        "range": [-room, 1 + room],
        "tickvals": [sweeps.position(key, mark) for mark in marks],
        "ticktext": [format_number(mark, 4) for mark in marks],
        "zeroline": False,
    }
