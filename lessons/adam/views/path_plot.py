"""The picture of the loss with runs on it: a contour map, or a curve for a formula in one variable."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from looplab.lessons.adam.controls.surface import START_X, START_Y
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.views.charts import QUIET, Spec, dot, drawn, line, on_map
from looplab.lessons.adam.views.drawn_run import DrawnRun, weight_names
from looplab.lessons.adam.views.surface_image import SurfaceRegion, picture, visible_region
from looplab.lessons.kit.declare.scene import Plot, point, upto
from looplab.lessons.kit.declare.settings import Changes
from looplab.lessons.kit.stage.palette import BLUE, INK, RED, tint


def path_plot(land: Landscape, shown_runs: Sequence[DrawnRun], width: float = 1, trail: bool = False) -> Plot:
    """Each run's path so far. The first is the main one: it lies on top, with a dot for every step.

    With `trail`, its path from before a change stays faintly.
    """
    runs = [shown.run for shown in shown_runs]
    region, traces = visible_region(land, runs), []
    for shown in reversed(shown_runs):
        run, main = shown.run, shown is shown_runs[0]
        positions = run.weights if len(land.axes) == 2 else np.c_[run.weights[:, land.axes[0]], run.loss]
        x, y = (
            on_map(positions[run.good], region.far)
            if len(land.axes) == 2
            else drawn(positions[run.good].T, 1e15)
        )
        path = line(shown.name, upto(x), upto(y), shown.colour, shown.dash, 2.5 if main else 2)
        path |= {"hoverinfo": "skip", "showlegend": len(runs) > 1}
        if main:
            path |= {"mode": "lines+markers", "marker": {"size": 5}}
        size = 20 if main and len(land.axes) == 1 else 12
        traces += [path, dot(point(x), point(y), shown.colour, shown.symbol, size, "now" * main)]
        if run.fault:
            traces.append(dot(x[-1:], y[-1:], RED, "x", 15, "stopped"))
    plot = loss_picture(land, region, runs, traces)
    own = next(index for index, each in enumerate(plot.data) if each is path)  # the main run came last
    layout: Spec = {**plot.layout, "showlegend": len(runs) > 1}
    if len(runs) > 1:
        layout["legend"] = {"traceorder": "reversed", "yref": "container", "y": 1, "yanchor": "top"}
    return replace(plot, layout=layout, width=width, trails=(own,) * trail)


def loss_picture(
    land: Landscape, region: SurfaceRegion, runs: Sequence[Trajectory], traces: Sequence[Spec]
) -> Plot:
    """The loss under `traces`, with its start and its minima. A click moves the start."""
    flat = len(land.axes) == 1
    marked = np.array([land.start, *land.surface.minima])
    x, y = (marked[:, land.axes[0]], land.loss(marked)) if flat else marked.T
    beneath, layout = _curve(land, region, runs) if flat else ([], _contours(land, region))
    bottom, top = layout["yaxis"]["range"]
    start = dot(x[:1], y[:1], INK, size=9, name="start") | {"mode": "markers+text", "text": ["start"]}
    if flat:  # on the downhill side, where the curve doesn't cross it
        rising = land.surface.slope(*land.start)[land.axes[0]] > 0
        start["textposition"] = "top left" if rising else "top right"
    else:
        start["textposition"] = "middle right" if y[0] > top - (top - bottom) / 8 else "top center"

    def move_start(*position: float) -> Changes:
        return {
            control: round(min(max(at, control.least), control.most), 2)
            for axis, at in zip(land.axes, position, strict=False)
            for control in [(START_X, START_Y)[axis]]
        }

    return Plot(
        "Path",
        f"The loss as a {'curve' if flat else 'contour map'}, with the path from the start. "
        "A ring marks each known minimum.",
        [*beneath, dot(x[1:], y[1:], INK, "circle-open-dot", 21 + 7 * flat, "minimum"), *traces, start],
        layout | {"margin": {"l": 40, "r": 4, "t": 4}},
        height=240,
        heading=False,
        zoom_key=f"{land.name} {land.formula} {land.angle}",
        on_click=move_start,
    )


def _axis(title: str, span: Sequence[float]) -> Spec:
    bare = {"showgrid": False, "zeroline": False, "constrain": "domain", "ticks": "outside", "ticklen": 3}
    return bare | {"title": {"text": title}, "range": list(span)}


def _contours(land: Landscape, region: SurfaceRegion) -> Spec:
    (left, right), (bottom, top) = region.box
    image = {"source": picture(region), "x": left, "y": top, "sizex": right - left, "sizey": top - bottom}
    image |= {"xref": "x", "yref": "y", "sizing": "stretch", "layer": "below"}
    across, up = (_axis(f"weight {w}", span) for w, span in zip(weight_names(land), region.box, strict=True))
    # Both weights have one scale, unless that would leave only a thin strip.
    if 1 / 3 < (right - left) / (top - bottom) < 3:
        up["scaleanchor"] = "x"
    return {"images": [image], "xaxis": across, "yaxis": up}


def _curve(land: Landscape, region: SurfaceRegion, runs: Sequence[Trajectory]) -> tuple[list[Spec], Spec]:
    (axis,) = land.axes
    w = np.linspace(*region.box[axis], 301)
    loss = drawn(land.loss(np.c_[w, w]))
    known = np.append(loss[np.isfinite(loss)], drawn(land.first_loss)).astype(float)
    # The ends are left out, since a curve such as 1 / x has no top.
    low, high = np.percentile(known, [1, 97]).tolist()
    low, high = min(low, known[-1]), max(high, known[-1])
    # Steep sides far above the runs would flatten the part that matters.
    if (climb := max(run.loss[run.good].max() for run in runs) - low) > 0:
        high = min(high, low + 2 * float(climb))
    room = (high - low) * 0.08 or 1
    curve = line("loss", w, loss, tint(BLUE, 0.75), width=3) | QUIET
    across = _axis(f"weight {weight_names(land)[axis]}", region.box[axis])
    return [curve], {"xaxis": across, "yaxis": _axis("loss", [low - room, high + room])}
