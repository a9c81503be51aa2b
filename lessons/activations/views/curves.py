"""The functions and their slopes on one chart each, with a probe."""

from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import (
    EDGE,
    LAYOUT,
    PARAMETERS,
    PLACES,
    PROBE,
    SECOND_CHART,
    SHOW,
    drawn,
    function,
    placed,
)
from looplab.lessons.activations.model.saturation import FLAT
from looplab.lessons.activations.views.as_gate import (
    SHARE_BAND,
    Y_RANGE,
    gate_caption,
    gate_summary,
    memory_chart,
)
from looplab.lessons.activations.views.catalogue import FACTS
from looplab.lessons.activations.views.probe_readings import cards, probe_caption, side_by_side
from looplab.lessons.activations.views.probed_curve import FEW, GRID, Curve, curve_of, places
from looplab.lessons.activations.views.small_spaces import listed
from looplab.lessons.kit.declare.downloads import stacked
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, Scrubber, at, point
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import GREY, PAPER, tint
from looplab.lessons.kit.text import format_number


def curves(settings: Settings) -> Scene:
    chosen, probe, kinds = settings[SHOW], settings[PROBE], drawn(settings)
    as_gates = settings[SECOND_CHART] == "gate" and settings[LAYOUT] != "apart"
    # The browser gets a whole memory for each gate at each place, so many gates get half of the places.
    x = places(probe, GRID[::2] if as_gates and len(kinds) > FEW else GRID)
    frame = int(np.searchsorted(x, probe))
    shown = [curve_of(function(settings, kind), x) for kind in kinds]
    values = {"x": x} | {f"{part}-{c.kind}": getattr(c, part) for c in shown for part in ("y", "slope")}
    summary = _summary(shown, probe, frame)
    caption = probe_caption(shown if len(shown) <= FEW else [], any(kind in PARAMETERS for kind in kinds))
    rows: list[list[Plot | Markup]]
    if settings[LAYOUT] == "apart":
        rows = [[side_by_side(shown, chosen, values)]]
    elif as_gates:
        rows = [[_chart("y", shown, chosen, as_gate=True), memory_chart(shown)]]
        summary, caption = gate_summary(shown, frame), gate_caption(shown)
    else:
        charts: list[Plot | Markup] = [_chart(part, shown, chosen) for part in ("y", "slope")]
        rows = [charts, [cards(shown, _roles(settings), values, roomy=len(shown) <= FEW)]]
    return Scene(
        summary + _placed(settings),
        rows,
        scrubber=Scrubber("Input x =", x, start=frame, control=PROBE, seconds=10),
        caption=caption,
        values=values,
        table=lambda: stacked("function", {c.name: {"x": x, "y": c.y, "slope": c.slope} for c in shown}),
    )


def _roles(settings: Settings) -> dict[str, str]:
    """Where in the LSTM each function is used."""
    roles: dict[str, list[str]] = {}
    for kind, place in zip(placed(settings), ("gates", "cell", "output"), strict=True):
        roles.setdefault(kind, []).append(place)
    return {kind: ", ".join(places) for kind, places in roles.items()}


def _placed(settings: Settings) -> str:
    if all(settings[place] == place.default for place in PLACES):
        return ""
    gate, cell, out = (place.options[settings[place]] for place in PLACES)
    return f" Your LSTM has {gate} gates, {cell} in the cell and {out} at the output."


def _summary(shown: list[Curve], probe: float, frame: int) -> str:
    def those_that_are(state: str) -> str:
        names = [curve.name for curve in shown if getattr(curve, state)[frame]]
        return f"{listed(names) or 'none'} {'are' if len(names) > 1 else 'is'} {state}"

    def reading(curve: Curve) -> str:
        state = " (dead)" if curve.dead[frame] else " (saturated)" if curve.saturated[frame] else ""
        return f"{format_number(curve.slope[frame], 2)} through {curve.name}{state}"

    if len(shown) > FEW:
        return f"At x = {format_number(probe, 6)}, {those_that_are('saturated')}; {those_that_are('dead')}."
    return f"At x = {format_number(probe, 6)}, a gradient is multiplied by {listed([*map(reading, shown)])}."


def _chart(part: str, shown: list[Curve], chosen: tuple[str, ...], as_gate: bool = False) -> Plot:
    """`part` is "y" or "slope"."""
    x, ys = shown[0].x, [getattr(curve, part) for curve in shown]
    all_y = np.array(ys, float)
    low, high = max(min(all_y.min(), 0), -3), min(max(all_y.max(), 0.25), 6)
    low, high = Y_RANGE if as_gate else (low - 0.07 * (high - low), high + 0.07 * (high - low))
    lines: list[dict[str, Any]] = []
    halos, dots = [], []
    for curve, y in zip(shown, ys, strict=True):
        look, bold = FACTS[curve.kind], curve.kind in chosen
        line = {"color": look.colour, "dash": look.dash, "width": 2.8 if bold else 1.5}
        lines.append({"x": x, "y": y, "name": curve.name, "mode": "lines", "line": line})
        marker = {"color": look.colour, "size": 11 if bold else 7, "line": {"color": PAPER, "width": 1.5}}
        dots.append({"x": point(x), "y": point(y), "mode": "markers", "marker": marker, "hoverinfo": "skip"})
        if part == "y" and len(shown) <= FEW and not as_gate:
            flat = np.where(curve.saturated | curve.dead, y, np.nan)
            halo = {"color": tint(look.colour, 0.2), "width": 13}
            halos.append({"x": x, "y": flat, "mode": "lines", "line": halo, "hoverinfo": "skip"})
    cursor = np.stack([x, x], axis=1).astype(np.float32)
    probe = {"x": at(cursor), "y": [low, high], "mode": "lines", "hoverinfo": "skip"}
    layout: dict[str, Any] = {
        "showlegend": False,
        "xaxis": {"title": {"text": "input x"}, "range": [-EDGE - 0.1, EDGE + 0.1]},
        "yaxis": {"range": [low, high], "hoverformat": ".3g"},
        "margin": {"l": 34, "r": 24 + 6 * max(len(curve.name) for curve in shown)},
        "annotations": _labels(shown, all_y, low, high),
    }
    if part == "slope":
        band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": -FLAT, "y1": FLAT, "layer": "below"}
        layout["shapes"] = [band | {"fillcolor": tint(GREY, 0.18), "line": {"width": 0}}]
    if as_gate:
        layout["shapes"] = [SHARE_BAND]
        layout["margin"]["t"] = 8
    names = ", ".join(curve.name for curve in shown)
    return Plot(
        "Gate" if as_gate else "Output" if part == "y" else "Slope",
        f"The {'output' if part == 'y' else 'slope'} of {names}, against the input x.",
        [*halos, probe | {"line": {"color": GREY, "width": 1}}, *lines, *dots],
        layout,
        height=250,
        on_click=lambda clicked, _: {PROBE: float(GRID[abs(GRID - clicked).argmin()])},
    )


def _labels(shown: list[Curve], ys: Floats, low: float, high: float) -> list[dict[str, Any]]:
    """Each line's name beside its last visible point. Names that would collide move apart, on a leader."""
    gap = (high - low) / 14
    last_x = shown[0].x[-1 - ((low <= ys) & (ys <= high))[:, ::-1].argmax(axis=1)]
    ends = ys[:, -1].clip(low + gap / 4, high - gap / 4)
    order = np.argsort(ends, kind="stable")
    stack = gap * np.arange(len(ends))
    # Pushing all up, or all down, keeps them a gap apart; so does the mean of the two, which is balanced.
    slack = ends[order] - stack
    slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    heights = slack.clip(low + gap / 4, high - gap / 4 - stack[-1]) + stack
    return [
        {
            "text": shown[k].name,
            "font": {"color": FACTS[shown[k].kind].colour, "size": 13},
            "x": last_x[k],
            "y": ends[k],
            "ax": 16,
            "ay": place,
            "ayref": "y",
            "xanchor": "left",
            "arrowcolor": FACTS[shown[k].kind].colour,
            "arrowwidth": 0.7,
            "arrowhead": 0,
            "standoff": 3,
            "borderpad": 0,
            "bgcolor": tint(PAPER, 0.85),
        }
        for k, place in zip(order.tolist(), heights.tolist(), strict=True)
    ]
