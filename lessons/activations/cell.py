"""The cell's view: its diagram, beside every quantity over time."""

from dataclasses import replace
from math import sqrt
from typing import Any

import numpy as np

from engine.checks import Floats
from engine.studies.cells import CellRun, run_cell
from lessons.activations.catalogue import WIRES, name_of
from lessons.activations.controls import UNIT, setup_of
from lessons.activations.diagram import diagram
from lessons.activations.java import wrapper_warning
from lessons.activations.sketch import short
from lessons.kit.palette import BLUE, DIVERGING, GREY, INK, ORANGE, PAPER, RED, tint
from lessons.kit.scene import Plot, Scene, Scrubber, at, point, slot
from lessons.kit.settings import Settings
from lessons.kit.text import figure

LANE_HEIGHTS = {"x": 1, "f": 1, "i": 1, "g": 1, "o": 1, "c": 2.2, "h": 2.2}
HUGE = 1000  # a lane that passes this gets a log scale


def inside(settings: Settings) -> Scene:
    run = run_cell(setup_of(settings))
    units, steps = run.setup.weights.units, np.arange(1, len(run.values["c"]) + 1)
    unit = min(settings[UNIT], units) - 1
    wires = {name: run.values[name][:, unit] for name in (*"figoch", "old_c", "out_c")}
    # Open on the step that changes the memory most, among those whose numbers are easy to follow.
    change = np.where(abs(wires["c"]) < 10, abs(wires["c"].astype(float) - wires["old_c"]), -1)
    start = -1 if run.setup.pads else int(change.argmax())
    return Scene(
        overflow_in_words(run) or _summary(run, unit),
        [[diagram(run, unit), lanes(run, LANE_HEIGHTS) if units == 1 else _heat_maps(run, unit)]],
        scrubber=Scrubber("Step", steps, start=start, seconds=float(np.clip(0.6 * len(steps), 2, 16))),
        caption=_formulas(run),
        values=wires,
        warning=wrapper_warning(run.setup),
    )


def over_time(settings: Settings) -> Scene:
    """The same with the chart first, for experiments whose point is there."""
    scene = inside(settings)
    cell, chart = scene.panels
    return replace(scene, rows=[[replace(chart, width=1.3), cell]])


def overflow_in_words(run: CellRun) -> str:
    if not (overflow := run.overflow):
        return ""
    size = figure(overflow.size, 2)
    if overflow.cause == "g":
        cause = f"{name_of(run.setup.cell)} puts no bound on the candidate g, which had reached {size}"
    else:
        cause = (
            f"{name_of(run.setup.gate)} let the {WIRES[overflow.cause][1]} reach a size of {size}, above 1"
        )
    return f"{overflow.quantity} overflows float32 at step {overflow.step}: {cause}."


def _summary(run: CellRun, unit: int) -> str:
    setup = run.setup
    c, h, f = (run.values[name][:, unit] for name in "chf")
    whose = f"Unit {unit + 1}'s" if setup.weights.units > 1 else "The"
    if setup.pads:
        last, pads = len(setup.x) - 1, f"{setup.pads} padding step{'s' * (setup.pads > 1)}"
        if setup.use_lengths:
            return f"The LSTM skips {pads}, so h stays at {figure(h[-1])} and c at {figure(c[-1])}."
        return (
            f"Over {pads}, {'' if setup.weights.units == 1 else whose.lower() + ' '}h goes from {figure(h[last])} to {figure(h[-1])}, and c from {figure(c[last])} to "
            f"{figure(c[-1])}."
        )
    peak = int(abs(c).argmax())
    course = f"peaks at {figure(c[peak])} on step {peak + 1} and ends" if peak < len(c) - 1 else "ends"
    if f.max() > 1:
        why = f"a forget gate of up to {figure(f.max())} amplifies it"
    elif f.min() < 0:
        why = f"a forget gate as low as {figure(f.min())} flips its sign"
    else:
        why = f"on a typical step the forget gate keeps {np.median(f):.1%} of it"
    return f"{whose} memory c {course} at {figure(c[-1])}; {why}."


def _formulas(run: CellRun) -> str:
    def letter(name: str) -> str:
        return f'<b style="color:{WIRES[name][0]}">{name}</b>'

    def number(name: str) -> str:
        return slot(name, colour=WIRES[name[-1]][0])

    f, i, g, o, c, h = map(letter, "figoch")
    setup = run.setup
    clip = "clip({})" if setup.cell_clip else "{}"
    in_letters = clip.format(f"{f} × old {c} + {i} × {g}")
    in_numbers = clip.format(f"{number('f')} × {number('old_c')} + {number('i')} × {number('g')}")
    part = '<span style="display:inline-block;margin-right:2.5rem">'
    return (
        f'<div data-only data-frames="0-{setup.steps - 1}">{part}{c} = {in_letters} = {in_numbers} = '
        f"<b>{number('c')}</b></span>{part}{h} = {o} × {name_of(setup.out)}({c}) = {number('o')} × "
        f"{number('out_c')} = <b>{number('h')}</b></span></div>"
        f'<div data-only data-frames="{setup.steps}-{setup.steps + setup.pads}">Past the true length the state is '
        "kept, and the layer's list of outputs is filled with 0.</div>"
    )


def _timeline(run: CellRun) -> tuple[dict[str, Any], dict[str, Any]]:
    """A cursor that follows the scrubber, and a layout that marks the padding and an overflow."""
    setup, steps = run.setup, np.arange(1, len(run.values["c"]) + 1)
    real, end = len(setup.x), len(setup.x) + setup.pads
    cursor = {"x": at(np.stack([steps, steps], axis=1)), "y": [0, 1], "mode": "lines", "hoverinfo": "skip"}
    spans = [("padding", real, GREY)] if setup.pads else []
    if run.overflow:
        spans = [("overflow", len(steps), RED)]
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x1": end + 0.5, "line": {"width": 0}}
    label = {"x": 1, "y": 1, "xref": "paper", "yref": "paper", "yanchor": "bottom", "showarrow": False}
    return cursor | {"line": {"color": INK, "width": 1}}, {
        "showlegend": False,
        "margin": {"l": 82, "r": 40, "t": 20 if spans else 6, "b": 36},
        "xaxis": {"title": {"text": "step", "standoff": 2}, "range": [0.5, end + 0.5], "showgrid": False}
        | ({"dtick": 1} if end < 8 else {}),
        "yaxis": {"visible": False, "range": [0, 1], "fixedrange": True},
        "shapes": [band | {"x0": start + 0.5, "fillcolor": tint(colour, 0.13)} for _, start, colour in spans],
        "annotations": [label | {"text": text, "font": {"color": colour}} for text, _, colour in spans],
    }


def _lane_name(name: str, y: float) -> dict[str, Any]:
    colour, title = WIRES[name]
    word = {"f": "forget", "i": "in gate", "o": "out gate"}.get(name, title)
    place = {"x": 0, "y": y, "xref": "paper", "yref": "paper", "xanchor": "right", "yanchor": "middle"}
    return place | {
        "text": f"{word} <b>{name}</b>",
        "font": {"color": colour, "size": 13},
        "showarrow": False,
    }


def _domains(heights: dict[str, float]) -> dict[str, tuple[float, float]]:
    tops = 1 - np.cumsum([0, *heights.values()]) / sum(heights.values())
    return {name: (max(tops[k + 1], 0) + 0.012, tops[k] - 0.012) for k, name in enumerate(heights)}


def _ends(values: Floats) -> tuple[float, float]:
    """A lane reaches from 0 to 1 at least."""
    low, high = float(values.min()), max(float(values.max()), 1)
    return (min(low, -1) if low < -0.05 * high else 0), high


def lanes(run: CellRun, heights: dict[str, float]) -> Plot:
    """A lane for each of the quantities named, with a line for each unit."""
    cursor, layout = _timeline(run)
    steps, traces = np.arange(1, len(run.values["c"]) + 1), [cursor]
    for k, (name, domain) in enumerate(_domains(heights).items(), 2):
        colour, values = WIRES[name][0], run.values[name]
        low, high = _ends(values)
        huge, tall = max(-low, high) > HUGE, heights[name] > 1
        # The inverse sinh is a log scale that also has room for 0 and for either sign.
        scale = np.arcsinh if huge else np.asarray
        middle = [sqrt(high)] if huge and high > HUGE and low == 0 else []
        ticks = [low, *middle, high] if tall else [high]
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
        layout["annotations"].append(_lane_name(name, sum(domain) / 2))
        if huge and tall:
            note = {"text": "log scale", "xanchor": "left", "font": {"color": GREY, "size": 11}}
            layout["annotations"].append(_lane_name(name, domain[1] - 0.04) | note)
        for y, exact in zip(scale(values).T, values.T, strict=True):
            line = {"x": steps, "y": y, "yaxis": f"y{k}", "customdata": exact, "line": {"color": colour}}
            line |= {"mode": "lines+markers" if len(steps) <= 30 else "lines", "marker": {"size": 4}}
            line |= {"fill": "tozeroy", "fillcolor": tint(colour, 0.12)}
            line["hovertemplate"] = f"{name} = %{{customdata:.4g}} at step %{{x}}<extra></extra>"
            dot = {"x": point(steps), "y": point(y), "yaxis": f"y{k}", "mode": "markers", "hoverinfo": "skip"}
            traces += [
                line,
                dot | {"marker": {"color": colour, "size": 9, "line": {"color": PAPER, "width": 1}}},
            ]
    return Plot(
        "Over time", f"{', '.join(heights)} at every step.", traces, layout, height=300, heading=False
    )


def _heat_maps(run: CellRun, unit: int) -> Plot:
    cursor, layout = _timeline(run)
    units, traces = run.setup.weights.units, []
    domains = _domains({name: 0.4 if name == "x" else 1 for name in WIRES})
    for name, (low, high) in domains.items():
        values = run.values[name].T[: 1 if name == "x" else None]
        limit, row = max(float(abs(values).max()), 1), (high - low) / len(values)
        hover = f"{name} = %{{z:.3g}} at step %{{x}}<extra></extra>"
        heat = {"type": "heatmap", "z": values, "x0": 1, "y0": high - row / 2, "dy": -row, "showscale": False}
        traces.append(heat | {"zmin": -limit, "zmax": limit, "colorscale": DIVERGING, "hovertemplate": hover})
        scale = {
            "text": f"±{short(limit)}",
            "x": 1,
            "xanchor": "left",
            "font": {"color": GREY, "size": 11},
        }
        label = _lane_name(name, (low + high) / 2)
        layout["annotations"] += [label, label | scale]
        if name != "x":
            frame = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "line": {"color": INK, "width": 1}}
            layout["shapes"].append(frame | {"y0": high - row * unit, "y1": high - row * (unit + 1)})
    key = f'a row a unit: <span style="color:{ORANGE}">■ below 0</span>, <span style="color:{BLUE}">■ above</span>'
    layout["xaxis"]["title"] |= {"text": f"step; {key}", "font": {"size": 13}}

    def clicked(_: float, y: float) -> dict[Any, int]:
        rows = [(high - y) / (high - low) for name, (low, high) in domains.items() if name != "x"]
        return {UNIT: 1 + int(share * units) for share in rows if 0 <= share < 1}

    alt = f"Heat maps of x, f, i, g, o, c and h, with a row for each of {units} units and a column a step."
    return Plot("Over time", alt, [*traces, cursor], layout, height=300, heading=False, on_click=clicked)
