"""A bell curve of inputs, pushed through a function."""

from typing import Any

import numpy as np

from looplab.engine.activations.functions import Function
from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import FUNCTION, MEAN, SPREAD, any_function
from looplab.lessons.activations.model.saturation import (
    FLAT,
    InputDistribution,
    flat_share,
    histogram,
    send_normal_inputs,
)
from looplab.lessons.activations.views.catalogue import CURVE_NAMES, FACTS, name_of
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import GREY, INK, tint
from looplab.lessons.kit.text import format_number, percent

_FLAT_BARS = {
    "color": tint(GREY, 0.25),
    "pattern": {"shape": "/", "fillmode": "overlay", "fgcolor": GREY, "size": 5},
}


def input_distribution(settings: Settings) -> Scene:
    f, mean, spread = any_function(settings, settings[FUNCTION]), settings[MEAN], settings[SPREAD]
    inputs = send_normal_inputs(f, mean, spread)
    shares = [flat_share(any_function(settings, kind), mean, spread) for kind in CURVE_NAMES]
    share = flat_share(f, mean, spread)
    return Scene(
        f"{percent(share)} of these inputs land where {name_of(f)} has almost no slope. On average, "
        f"the size of a gradient is multiplied by {format_number(inputs.mean_slope, 2)}.",
        [[_through(f, inputs), _compared(shares, settings[FUNCTION])]],
        caption="The bars under the curve count the inputs, and the bars on its right count the outputs. "
        f"Hatched bars meet a slope under {FLAT}, so almost no gradient passes back through them.",
        table=lambda: {"function": list(CURVE_NAMES.values()), "share_with_almost_no_slope": shares},
    )


def _through(f: Function, inputs: InputDistribution) -> Plot:
    colour, edge = FACTS[f.kind.name].colour, max(6, np.ceil(abs(inputs.x).max()))
    x = np.linspace(-edge, edge, 301, dtype=np.float32)
    y, flat = f(x), abs(f.derivative(x)) < FLAT

    def bars(values: Floats, along: str, across: str, more: dict[str, Any]) -> list[dict[str, Any]]:
        middles, steep, level = histogram(values, inputs.flat)
        parts = ("with slope", steep, {"color": colour}), ("almost no slope", level, _FLAT_BARS)
        hover = {"type": "bar", "hovertemplate": f"%{{{across}:.1%}} near %{{{along}:.2f}}"}
        return [hover | {"name": name, along: middles, across: n, "marker": m} | more for name, n, m in parts]

    line = {"x": x, "mode": "lines", "showlegend": False, "hoverinfo": "skip"}
    hidden = {"showticklabels": False, "showgrid": False, "fixedrange": True}
    return Plot(
        "Inputs to outputs",
        f"A bell curve of inputs under the curve of {name_of(f)}, and the spread of the outputs beside it.",
        [
            line | {"y": np.where(flat, y, np.nan), "line": {"color": tint(GREY, 0.3), "width": 13}},
            line | {"y": y, "line": {"color": colour, "width": 3}},
            *bars(inputs.x, "x", "y", {"yaxis": "y2"}),
            *bars(inputs.y, "y", "x", {"xaxis": "x2", "orientation": "h", "showlegend": False}),
        ],
        {
            "barmode": "stack",
            "bargap": 0.08,
            "xaxis": {
                "domain": [0, 0.74],
                "anchor": "y2",
                "range": [-edge, edge],
                "title": {"text": "input x"},
            },
            "yaxis": {"domain": [0.33, 1], "title": {"text": f"{name_of(f)}(x)"}},
            "xaxis2": hidden | {"domain": [0.76, 1], "title": {"text": "outputs"}},
            "yaxis2": hidden | {"domain": [0, 0.3], "title": {"text": "inputs"}},
            "legend": {"traceorder": "normal"},
        },
        width=2,
        heading=False,
    )


def _compared(shares: list[float], chosen: str) -> Plot:
    kinds = list(CURVE_NAMES)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "texttemplate": "%{x:.0%}",
        "textposition": "outside",
        "hoverinfo": "skip",
        "marker": _FLAT_BARS | {"line": {"color": INK, "width": [2 * (kind == chosen) for kind in kinds]}},
    }
    labels = [f"<b>{name}</b>" if kind == chosen else name for kind, name in CURVE_NAMES.items()]
    rows = {"tickvals": list(range(len(kinds))), "ticktext": labels, "range": [len(kinds) - 0.5, -0.5]}
    return Plot(
        "Share with almost no slope",
        "For each function, the share of the same inputs that meets almost no slope.",
        [bars],
        {
            "xaxis": {"range": [0, 1.25], "visible": False, "fixedrange": True},
            "yaxis": rows
            | {"fixedrange": True, "showgrid": False, "zeroline": False, "ticklabelstandoff": 4},
            "margin": {"b": 8},
        },
        on_click=lambda _, row: {FUNCTION: kinds[round(row)]},
    )
