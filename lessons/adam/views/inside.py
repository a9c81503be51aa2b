"""Inside a step: its arrows, its rule, and each of its terms over time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from looplab.engine.checks import Ints
from looplab.lessons.adam.controls.adam import BETA1, BETA2, EPSILON, FOLDS, recipe
from looplab.lessons.adam.controls.surface import landscape
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import StepTerms, horizon, memory, step_terms
from looplab.lessons.adam.runs import adam_run
from looplab.lessons.adam.views.charts import (
    QUIET,
    Spec,
    arrow,
    axis,
    dot,
    drawn,
    line,
    on_map,
    step_axis,
    surface_map,
)
from looplab.lessons.adam.views.drawn_run import EPSILON_COLOUR, GRADIENT, MEAN, SIZE, STEP, WEIGHTS, DrawnRun
from looplab.lessons.adam.views.markup import coloured
from looplab.lessons.adam.views.rule import rule
from looplab.lessons.adam.views.sentences import steps, warning
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, at, point, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import INK, tint
from looplab.lessons.kit.text import format_number

OPENS_AT = 16  # just past the floor of the ravine, where the gradient and the momentum disagree

WEIGHT = Choice(
    "weight",
    "Follow",
    "2",
    "The weight whose numbers the rule and the charts show.",
    options={"1": WEIGHTS[0], "2": WEIGHTS[1]},
    style="buttons",
)
CHARTS = Choice(
    "charts",
    "Charts",
    "terms",
    "The terms of each step over time, or the betas as memory, with the corrections that they call for.",
    options={"terms": "g, m, v and step", "memory": "β as memory"},
    style="buttons",
)


def draw(settings: Settings) -> Scene:
    land, adam, weight = landscape(settings), recipe(settings), int(settings[WEIGHT]) - 1
    run = adam_run(land, adam)
    parts, count = step_terms(run, adam), np.arange(1, run.steps + 1)
    if settings[CHARTS] == "terms":
        summary, charts = (
            _summary(parts, weight),
            [_terms(parts, count, weight), _steps(parts, count, weight)],
        )
    else:
        m, v = (steps(round(horizon(beta))) for beta in (adam.beta1, adam.beta2))
        summary = f"m remembers about the last {m}, and v about the last {v}."
        charts = [_memory(adam, count), _corrections(parts, count)]
    return Scene(
        summary,
        [[_arrows(land, run, parts), rule(adam, run, parts, weight, width=1.75)], charts],
        scrubber=Scrubber(
            "Step", count, form=".0f", start=-1 if run.fault else min(OPENS_AT, run.steps) - 1, seconds=8
        ),
        caption=f"The arrows point downhill along the {coloured('gradient', GRADIENT)} (dotted) and the "
        f"{coloured('momentum', MEAN)} (thin), on one scale. "
        f"The {coloured('step', STEP)} (thick) is magnified.",
        warning=warning(settings, [DrawnRun("Adam", run)]),
    )


def _summary(parts: StepTerms, weight: int) -> str:
    ruled, longest = int(parts.epsilon_rules[:, weight].sum()), np.abs(parts.step[:, weight]).max()
    epsilon = f"ε outweighed √v on {steps(ruled)}" if ruled else "ε never outweighed √v"
    name, steepest = WEIGHTS[weight], format_number(np.abs(parts.g[:, weight]).max())
    return (
        f"The gradient of {name} reached {steepest} and its longest step was "
        f"{format_number(longest)}; {epsilon}."
    )


@np.errstate(all="ignore")  # a vector of length 0, or one that overflowed, has no arrow
def _arrows(land: Landscape, run: Trajectory, parts: StepTerms) -> Plot:
    here, reach = run.weights[:-1], np.ptp(land.surface.box[1]) * 0.36
    longest = np.maximum(np.hypot(*parts.g.T), np.hypot(*parts.m_hat.T))[:, None]
    # Steps shrink as a run settles, so each is magnified by the longest of those still to come.
    ahead = np.fmax.accumulate(np.hypot(*parts.step.T)[::-1])[::-1, None]
    x, y = on_map(here)
    traces = [line("", upto(x), upto(y), tint(INK, 0.5), width=1.5) | QUIET]
    for vectors, colour, dash, width in [
        (parts.step / ahead, STEP, "solid", 4.5),
        (-parts.m_hat / longest, MEAN, "solid", 2.2),
        (-parts.g / longest, GRADIENT, "dot", 2.2),
    ]:
        ends_x, ends_y = drawn(np.stack([here, here + reach * vectors]).T, 1e3)
        traces.append(arrow("", at(ends_x), at(ends_y), colour, dash, width))
    plot = surface_map(land, [*traces, dot(point(x), point(y), INK, size=9)], height=200)
    bare = {name: {**plot.layout[name], "visible": False} for name in ("xaxis", "yaxis")}
    return replace(
        plot,
        title="Arrows",
        alt="Arrows for the gradient, the momentum and the step, at this step's place on the map.",
        layout={**plot.layout, **bare, "margin": dict.fromkeys("lrtb", 0)},
    )


def _chart(title: str, alt: str, traces: Sequence[Spec], x: Spec, y: Spec, now: Ints | None = None) -> Plot:
    """A chart with a cursor at `now`."""
    if now is not None:
        traces = [*traces, line("", at(np.stack([now, now], axis=1)), y["range"], INK, width=1) | QUIET]
    layout = {"xaxis": x, "yaxis": y, "margin": {"b": 34}}
    return Plot(title, alt, traces, layout, height=200, heading=False)


def _terms(parts: StepTerms, count: Ints, weight: int) -> Plot:
    g, m, root = drawn([term[:, weight] for term in (parts.g, parts.m_hat, parts.root_v_hat)])
    y, ruled = axis(f"for {WEIGHTS[weight]}", g, m, root), parts.epsilon_rules[:, weight]
    traces = [
        line("g", count, g, GRADIENT, "dot", 1.8),
        line("m / c₁", count, m, MEAN),
        line("√(v / c₂)", count, root, SIZE, "dash"),
    ]
    if ruled.any():
        edges = np.flatnonzero(np.diff(ruled, prepend=False, append=False)) + 0.5
        band = line(
            "ε dominates",
            edges.repeat(2),
            np.resize([*y["range"], *y["range"][::-1]], 2 * len(edges)),
            EPSILON_COLOUR,
            width=0,
        )
        traces.insert(
            0, band | {"fill": "toself", "fillcolor": tint(EPSILON_COLOUR, 0.2), "hoverinfo": "skip"}
        )
    alt = "The gradient, its running mean and its running size at each step. Shading marks where ε dominates."
    return _chart("g, m, √v", alt, traces, step_axis(len(count), 1), y, count)


def _steps(parts: StepTerms, count: Ints, weight: int) -> Plot:
    moves = drawn(parts.step.T)
    traces = [
        line(
            f"step of {name}",
            count,
            moves[each],
            STEP,
            *(("solid", 2.5) if each == weight else ("dash", 1.5)),
        )
        for each, name in enumerate(WEIGHTS)
    ]
    return _chart(
        "Steps", "Each weight's step over time.", traces, step_axis(len(count), 1), axis("move", moves), count
    )


def _memory(adam: Recipe, count: Ints) -> Plot:
    ages, traces = np.arange(len(count)), []
    for name, beta, colour, dash in [
        ("m, by β₁", adam.beta1, MEAN, "solid"),
        ("v, by β₂", adam.beta2, SIZE, "dash"),
    ]:
        weights = drawn(memory(beta, ages))
        # The shaded part is the gradients seen so far. Its share of the whole area is the correction.
        seen = line("", upto(ages), upto(weights), colour, width=0) | QUIET
        traces += [
            seen | {"fill": "tozeroy", "fillcolor": tint(colour, 0.22)},
            line(f"in {name} = {beta:g}", ages, weights, colour, dash),
        ]
    x = step_axis(len(ages) - 1, title="age of a past gradient, in steps")
    alt = "The weight that m and v give to a past gradient, beside the newest. Those seen so far are shaded."
    return _chart("Memory", alt, traces, x, axis("its weight", 1, tickformat=".0%"))


def _corrections(parts: StepTerms, count: Ints) -> Plot:
    traces = [line("c₁, for m", count, parts.c1, MEAN), line("c₂, for v", count, parts.c2, SIZE, "dash")]
    alt = "The corrections c₁ and c₂ at each step: how full the two memories are."
    return _chart(
        "Corrections",
        alt,
        traces,
        step_axis(len(count), 1),
        axis("memory filled", 1, tickformat=".0%"),
        count,
    )


VIEW = View("inside", "Inside a step", draw, (WEIGHT, CHARTS, BETA1, BETA2, EPSILON), folds=FOLDS)
