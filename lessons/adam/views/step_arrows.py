"""Where one step starts on the loss, with arrows for its gradient, its momentum and the step itself."""

from dataclasses import replace

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.step_terms import StepTerms
from looplab.lessons.adam.views.charts import QUIET, Spec, arrow, dot, drawn, line, on_map
from looplab.lessons.adam.views.drawn_run import GRADIENT, MEAN, STEP
from looplab.lessons.adam.views.path_plot import loss_picture
from looplab.lessons.adam.views.surface_image import SurfaceRegion, visible_region
from looplab.lessons.kit.declare.scene import Plot, at, point, upto
from looplab.lessons.kit.stage.palette import INK, tint


@np.errstate(all="ignore")  # a vector of length 0, or one that overflowed, has no arrow
def step_arrows(land: Landscape, run: Trajectory, parts: StepTerms, m: Floats | None) -> Plot:
    """`m` [T, 2] is the momentum, for an optimizer that has one."""
    region = visible_region(land, [run])
    flat = len(land.axes) == 1
    traces = _on_curve(land.axes[0], region, run) if flat else _on_map(region, run, parts, m)
    plot = loss_picture(land, region, [run], traces)
    bare = {name: {**plot.layout[name], "visible": False} for name in ("xaxis", "yaxis")}
    legend = {"legend": {"y": 0, "yanchor": "top", "font": {"size": 12}}, "showlegend": True}
    return replace(
        plot,
        title="Arrows",
        alt="The position of this step on the loss, with the direction of the gradient and of the step.",
        layout={**plot.layout, **bare, **legend, "margin": dict.fromkeys("lrtb", 0)},
        height=200,
    )


def _on_map(region: SurfaceRegion, run: Trajectory, parts: StepTerms, m: Floats | None) -> list[Spec]:
    here, reach = run.weights[:-1], np.ptp(region.box, axis=1).min() * 0.36
    longest = np.maximum(np.hypot(*parts.g.T), 0 if m is None else np.hypot(*m.T))[:, None]
    # Steps shrink as a run settles, so each is magnified by the longest of those still to come.
    ahead = np.fmax.accumulate(np.hypot(*parts.step.T)[::-1])[::-1, None]
    arrows = [("step, rescaled", parts.step / ahead, STEP, "solid", 4.5)]
    if m is not None:
        arrows.append(("−m", -m / longest, MEAN, "solid", 2.2))
    arrows.append(("−g", -parts.g / longest, GRADIENT, "dot", 2.2))
    x, y = on_map(here, region.far)
    traces = [line("path", upto(x), upto(y), tint(INK, 0.5), width=1.5) | QUIET]
    for name, vectors, colour, dash, width in arrows:
        tip_x, tip_y = drawn((here + reach * vectors).T, region.far)
        traces.append(arrow(name, [at(x), at(tip_x)], [at(y), at(tip_y)], colour, dash, width))
    return [*traces, dot(point(x), point(y), INK, size=9, name="now")]


def _on_curve(axis: int, region: SurfaceRegion, run: Trajectory) -> list[Spec]:
    """The gradient is the slope of the tangent, and the step is drawn at its true length."""
    w, after, loss = run.weights[:-1, axis], run.weights[1:, axis], run.loss[:-1]
    reach = np.ptp(region.box[axis]) / 5
    rise = run.grads[:, axis] * reach
    left, right, low, high, start, end, height = (
        at(drawn(each, 1e15)) for each in (w - reach, w + reach, loss - rise, loss + rise, w, after, loss)
    )
    return [
        line("slope", [left, right], [low, high], GRADIENT, "dot"),
        arrow("step", [start, end], [height, height], STEP, width=4),
        dot([start], [height], INK, name="now"),
    ]
