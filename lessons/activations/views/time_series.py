"""The cell's quantities over time: as lines for one unit, and as heat maps for several."""

from itertools import accumulate
from math import sqrt
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import UNIT
from looplab.lessons.activations.model.cells import CellRun
from looplab.lessons.activations.views.catalogue import WIRES
from looplab.lessons.activations.views.small_spaces import short
from looplab.lessons.kit.declare.scene import Plot, at, point
from looplab.lessons.kit.declare.settings import Changes
from looplab.lessons.kit.stage.palette import BLUE, DIVERGING, GREY, INK, ORANGE, PAPER, RED, tint

HUGE = 1000  # a chart that passes this gets a log scale


def _timeline(run: CellRun) -> tuple[dict[str, Any], dict[str, Any]]:
    """A cursor that follows the scrubber, and a layout that marks the padding and an overflow."""
    setup, steps = run.setup, np.arange(1, run.steps + 1)
    real, end = len(setup.x), len(setup.padded_x)
    cursor = {"x": at(np.stack([steps, steps], axis=1)), "y": [0, 1], "mode": "lines", "hoverinfo": "skip"}
    spans = [("padding", real, GREY)] if setup.pads else []
    if run.overflow:
        spans = [("overflow", len(steps), RED)]
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x1": end + 0.5, "line": {"width": 0}}
    label = {"x": 1, "y": 1, "xref": "paper", "yref": "paper", "yanchor": "bottom", "showarrow": False}
    return cursor | {"line": {"color": INK, "width": 1}}, {
        "showlegend": False,
        "margin": {"l": 106, "r": 44, "t": 20 if spans else 6, "b": 36},
        "xaxis": {"title": {"text": "step", "standoff": 2}, "range": [0.5, end + 0.5], "showgrid": False}
        | ({"dtick": 1} if end < 8 else {}),
        "yaxis": {"visible": False, "range": [0, 1], "fixedrange": True},
        "shapes": [band | {"x0": start + 0.5, "fillcolor": tint(colour, 0.13)} for _, start, colour in spans],
        "annotations": [label | {"text": text, "font": {"color": colour}} for text, _, colour in spans],
    }


def _quantity_label(name: str, y: float) -> dict[str, Any]:
    colour, title = WIRES[name]
    position = {"x": 0, "y": y, "xref": "paper", "yref": "paper", "xanchor": "right", "yanchor": "middle"}
    return position | {
        "text": f"{title} <b>{name}</b>",
        "font": {"color": colour, "size": 13},
        "showarrow": False,
    }


def _domains(heights: dict[str, float]) -> dict[str, tuple[float, float]]:
    total = sum(heights.values())
    tops = [1 - above / total for above in accumulate(heights.values(), initial=0)]
    return {name: (max(tops[k + 1], 0) + 0.012, tops[k] - 0.012) for k, name in enumerate(heights)}


def _ends(values: Floats) -> tuple[float, float]:
    """A chart reaches from 0 to 1 at least."""
    low, high = float(values.min()), max(float(values.max()), 1)
    return (min(low, -1) if low < -0.05 * high else 0), high


def time_series(run: CellRun, heights: dict[str, float]) -> Plot:
    """A chart for each of the quantities named, with a line for each unit."""
    cursor, layout = _timeline(run)
    steps, traces = np.arange(1, run.steps + 1), [cursor]
    for k, (name, domain) in enumerate(_domains(heights).items(), 2):
        colour, values = WIRES[name][0], run.values[name]
        low, high = _ends(values)
        huge, tall = max(-low, high) > HUGE, heights[name] > 1
        # The inverse sinh is a log scale that also has room for 0 and for either sign.
        scale = np.arcsinh if huge else np.asarray
        middle = [sqrt(high)] if huge and high > HUGE and low == 0 else []
        ticks = [*(middle or [low]), high] if tall else [high]
        low, high = scale([low, high]).tolist()
        room = 0.12 * (high - low) / sqrt(heights[name])
        layout[f"yaxis{k}"] = {
            "domain": domain,
            "range": [low - room, high + room],
            "tickvals": scale(ticks).tolist(),
            "ticktext": [short(tick) for tick in ticks],
            "tickfont": {"size": 11, "color": GREY},
            "side": "right",
            "fixedrange": True,
        }
        layout["annotations"].append(_quantity_label(name, sum(domain) / 2))
        if huge and tall:
            note = {"text": "log scale", "xanchor": "left", "xshift": 20, "font": {"color": GREY, "size": 11}}
            layout["annotations"].append(_quantity_label(name, domain[1] - 0.04) | note)
        if name in "figo" and run.setup.use_lengths:  # a skipped step has no gates
            values = np.where(steps[:, None] > run.setup.steps, np.nan, values)
        for unit in range(values.shape[1]):
            y = scale(values[:, unit])
            line: dict[str, Any] = {"x": steps, "y": y, "yaxis": f"y{k}", "line": {"color": colour}}
            line |= {"mode": "lines+markers" if len(steps) <= 30 else "lines", "marker": {"size": 4}}
            line |= {"fill": "tozeroy", "fillcolor": tint(colour, 0.12)}
            line |= {"customdata": values[:, unit]} if huge else {}
            line["hovertemplate"] = f"{name} = %{{{'customdata' if huge else 'y'}:.4g}}<extra></extra>"
            dot: dict[str, Any] = {
                "x": point(steps),
                "y": point(y),
                "yaxis": f"y{k}",
                "mode": "markers",
                "hoverinfo": "skip",
            }
            dot["cliponaxis"] = False
            traces += [
                line,
                dot | {"marker": {"color": colour, "size": 9, "line": {"color": PAPER, "width": 1}}},
            ]
    return Plot(
        "Over time", f"{', '.join(heights)} at every step.", traces, layout, height=300, heading=False
    )


def heat_maps(run: CellRun, unit: int) -> Plot:
    cursor, layout = _timeline(run)
    units, traces = run.setup.weights.units, []
    domains = _domains({name: 0.4 if name == "x" else 1 for name in WIRES})
    for name, (low, high) in domains.items():
        values = run.values[name].T[: 1 if name == "x" else None]
        limit, row = max(float(abs(values).max()), 1), (high - low) / len(values)
        # A byte a square is all that colour can show. The diagram has the exact values.
        shades = (127.5 + 127 * (values / limit)).astype(np.uint8)
        heat = {"type": "heatmap", "z": shades, "zmin": 0, "zmax": 254, "colorscale": DIVERGING}
        traces.append(
            heat | {"x0": 1, "y0": high - row / 2, "dy": -row, "showscale": False, "hoverinfo": "skip"}
        )
        scale = {
            "text": f"±{short(limit)}",
            "x": 1,
            "xanchor": "left",
            "font": {"color": GREY, "size": 11},
        }
        label = _quantity_label(name, (low + high) / 2)
        layout["annotations"] += [label, label | scale]
        if name != "x":
            frame = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "line": {"color": INK, "width": 1}}
            layout["shapes"].append(frame | {"y0": high - row * unit, "y1": high - row * (unit + 1)})
    key = f'<span style="color:{ORANGE}">■ below 0</span> <span style="color:{BLUE}">■ above 0</span>'
    layout["xaxis"]["title"] |= {"text": f"step &nbsp; {key}", "font": {"size": 13}}

    def clicked(_: float, y: float) -> Changes:
        for name, (low, high) in domains.items():
            if name != "x" and low < y <= high:
                return {UNIT: 1 + int((high - y) / (high - low) * units)}
        return {}

    alt = f"Heat maps of x, f, i, g, o, c and h, with a row for each of {units} units and a column a step."
    return Plot("Over time", alt, [*traces, cursor], layout, height=300, heading=False, on_click=clicked)
