"""A map of any two settings: 4,096 runs in one pass, beside the path of the chosen one."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from looplab.engine import InputError
from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import FOLDS, OPTIMIZER, PROBLEM, SWEPT, SYMBOLS, recipe
from looplab.lessons.adam.controls.surface import landscape
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.curvature import rate_limit
from looplab.lessons.adam.model.descent import Outcomes
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.views.charts import QUIET, Spec, dot, drawn, line, over_steps, setting_axis
from looplab.lessons.adam.views.drawn_run import ADAM, run_of
from looplab.lessons.adam.views.path_plot import path_plot
from looplab.lessons.adam.views.sentences import verdict, warning
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.stage.palette import FAINT, INK, RED, SEQUENTIAL, tint
from looplab.lessons.kit.text import counted


def _usual_up(settings: Settings) -> str:
    second = sweeps.sweepable(Recipe(optimizer=settings[OPTIMIZER]))[1]
    return "lr" if settings[ACROSS] == second else second


ACROSS = Choice(
    "across", "Horizontal axis", "lr", "The setting along the map's bottom edge.", options=SYMBOLS
)
UP = Choice(
    "up",
    "Vertical axis",
    "beta1",
    "The setting along the map's left edge.",
    options=SYMBOLS,
    default_for=_usual_up,
)
COLOUR = Choice(
    "colour",
    "Colour by",
    "loss",
    "What a cell's colour stands for.",
    options={"loss": "final loss", "steps": "steps to the target"},
    style="buttons",
)

_grid = lru_cache(maxsize=32)(sweeps.grid)


def draw(settings: Settings) -> Scene:
    land, chosen, keys = landscape(settings), recipe(settings), (settings[ACROSS], settings[UP])
    shown, usable = run_of(land, chosen), sweeps.sweepable(chosen)
    for key in keys:
        if key not in usable:
            choices = ", ".join(SYMBOLS[each] for each in usable)
            raise InputError(f"{shown.name} has no {SYMBOLS[key]}. For the axes, choose from: {choices}.")
    if keys[0] == keys[1]:
        raise InputError(f"Both axes show {SYMBOLS[keys[0]]}. Choose two different settings.")
    # The map doesn't depend on the two settings that it runs over, so a click finds it in the cache.
    found = _grid(
        land, replace(chosen, **{key: getattr(Recipe, key) for key in keys}), *keys, sweeps.grid_size(land)
    )
    values = " and ".join(f"{SYMBOLS[key]} {SWEPT[key].write(settings[SWEPT[key]])}" for key in keys)
    caption = (
        f"Each cell is one run of {shown.name}. <b>Click a cell to use its settings.</b> The orange dot is "
        f"your run: with {values}, it {verdict(land, shown.run)}. A run counts as diverged if it ends higher "
        "than it began."
    )
    if limit := _limit(land, chosen, keys):
        caption += " But its swings keep growing only if its learning rate is past the dashed limit."
    return Scene(
        _summary(land, found, keys),
        [[_cells(settings, land, found, keys, limit), path_plot(land, [shown], width=0.7)]],
        scrubber=over_steps(land),
        caption=caption,
        warning=warning(settings, [shown]),
        table=lambda: _columns(found, keys),
    )


def _columns(found: Outcomes, keys: tuple[str, str]) -> Columns:
    """A row for each cell of the map."""
    values = np.meshgrid(*(sweeps.sweep_values(key, len(found.loss)) for key in keys))
    outcomes = {"loss": found.loss, "steps_to_target": found.arrival, "diverged": found.diverged}
    return {name: grid.ravel() for name, grid in (dict(zip(keys, values, strict=True)) | outcomes).items()}


def _summary(land: Landscape, found: Outcomes, keys: tuple[str, str]) -> str:
    arrived, size = np.isfinite(found.arrival), len(found.loss)
    reached = f"{arrived.sum():,} reached the target loss and " * (land.goal > -np.inf)
    counts = f"Of {size * size:,} runs, {reached}{found.diverged.sum():,} diverged."
    if not arrived.any():
        return counts
    row, column = divmod(int(np.nanargmin(found.arrival)), size)
    best = [
        f"{SYMBOLS[key]} {sweeps.sweep_values(key, size)[at]:.6g}"
        for key, at in zip(keys, (column, row), strict=True)
    ]
    took = counted(int(found.arrival[row, column]), "step")
    return f"{counts} The quickest, at {' and '.join(best)}, took {took}."


def _cells(
    settings: Settings, land: Landscape, found: Outcomes, keys: tuple[str, str], limit: list[Spec]
) -> Plot:
    size = len(found.loss)
    positions = np.linspace(0, 1, size)

    def load(*where: float) -> Changes:
        cells = np.rint(np.clip(where, 0, 1) * (size - 1)).astype(int)
        return {
            SWEPT[key]: sweeps.sweep_values(key, size)[cell] for key, cell in zip(keys, cells, strict=True)
        }

    cells: Spec = {"type": "heatmap", "x": positions, "y": positions}
    bar: Spec = {
        "thickness": 12,
        "outlinewidth": 0,
        "title": {"text": COLOUR.options[settings[COLOUR]], "side": "right"},
    }
    if settings[COLOUR] == "loss":
        shades, scale, ticks, result = _loss_colours(land, found)
        bar |= ticks
    else:
        shades, scale, result = found.arrival, {}, "reached the target in %{z} steps"
    shades = drawn(np.where(found.diverged, np.nan, shades))
    scale |= {"colorscale": SEQUENTIAL, "reversescale": True, "colorbar": bar}
    # Every cell is drawn twice: diverged or not underneath, and its result on top, where it has one.
    beneath = {
        "z": found.diverged.astype(np.uint8),
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "hoverinfo": "skip",
    }
    rows, columns = np.nonzero(found.diverged[1::3, 1::3])
    crosses = {"symbol": "x-thin", "size": 5, "line": {"color": RED, "width": 1.3}}
    x, y = (sweeps.position(key, settings[SWEPT[key]]) for key in keys)
    traces = [
        cells | beneath | {"name": "diverged cells", "colorscale": [[0, FAINT], [1, tint(RED, 0.25)]]},
        cells | scale | {"name": "cells", "z": shades, "hoverinfo": "skip"},
        QUIET
        | {"x": positions[1::3][columns], "y": positions[1::3][rows], "mode": "markers", "marker": crosses},
        dot([x], [y], ADAM, size=15, name="your run") | {"cliponaxis": False},
        dot([None], [None], RED, "x") | {"name": "diverged", "showlegend": True},
        dot([None], [None], FAINT, "square", 14)
        | {"name": "did not reach the target", "showlegend": settings[COLOUR] == "steps"},
        *limit,
        _hover(keys, shades, result),
    ]
    across, up = (setting_axis(key, 0.5 / (size - 1)) | {"showgrid": False} for key in keys)
    return Plot(
        "Settings",
        f"A grid of {SYMBOLS[keys[0]]} against {SYMBOLS[keys[1]]}, coloured by {bar['title']['text']}.",
        traces,
        {"xaxis": across, "yaxis": up, "showlegend": True}
        | {
            f"{each}axis2": {
                "overlaying": each,
                "type": "category",
                "range": [-0.5, size - 0.5],
                "visible": False,
            }
            for each in "xy"
        },
        heading=False,
        zoom_key=" ".join(keys),
        on_click=load,
    )


def _loss_colours(land: Landscape, found: Outcomes) -> tuple[Floats, Spec, Spec, str]:
    """Each cell's shade, the range of the colours, the colour bar's ticks, and the hover's words."""
    if land.goal == -np.inf:  # with no minimum to measure from, the scale is linear
        kept = drawn(np.append(found.loss[~found.diverged], land.first_loss))
        span = {"zmin": float(np.percentile(kept, 10)), "zmax": float(kept.max())}
        return found.loss, span, {}, "final loss %{z:.3g}"
    base = min(land.surface.lowest, 0)
    goal = max(land.goal - base, 1e-20)
    low, high = np.log10([max(goal * 1e-8, land.surface.lowest), max(land.first_loss - base, goal * 10)])
    powers = list(range(int(np.ceil(low)), int(np.floor(high)) + 1, 1 + int(high - low) // 7))
    ticks: Spec = {
        "tickvals": powers,
        "ticktext": [f"10<sup>{each}</sup>".replace("-", "−") for each in powers],
    }
    name = "final loss above the minimum" if base < -1e-9 else "final loss"
    ticks["title"] = {"text": name, "side": "right"}
    shades = np.log10(np.maximum(found.loss - base, np.finfo(float).tiny))
    return shades, {"zmin": low, "zmax": high}, ticks, f"{name} 10<sup>%{{z:.1f}}</sup>"


def _limit(land: Landscape, chosen: Recipe, keys: tuple[str, str]) -> list[Spec]:
    """The line past which theory says that a run diverges. It holds for a fixed rate on a quadratic."""
    steady = chosen.schedule == "fixed" and not chosen.warm_up and chosen.clip == "off"
    if not (land.surface.quadratic and steady and "lr" in keys) or chosen.has("epsilon"):
        return []
    (other,), size = set(keys) - {"lr"}, sweeps.grid_size(land)
    limits = rate_limit(land, chosen, np.array(land.start), **{other: sweeps.sweep_values(other, size)})
    low, high = sweeps.SPANS["lr"]
    rates = [sweeps.position("lr", limit) if low <= limit <= high else np.nan for limit in limits.tolist()]
    x, y = (drawn(rates) if key == "lr" else np.linspace(0, 1, size) for key in keys)
    return [line("limit from the curvature", x, y, INK, "dash") | {"hoverinfo": "skip"}]


def _hover(keys: tuple[str, str], shades: Floats, result: str) -> Spec:
    """An unseen layer with each cell's result, on axes that name its settings."""
    x, y = ([SWEPT[key].write(value) for value in sweeps.sweep_values(key, len(shades))] for key in keys)
    words = f"{SYMBOLS[keys[0]]} %{{x}}, {SYMBOLS[keys[1]]} %{{y}}<br>{result}<extra></extra>"
    unseen = {"type": "heatmap", "xaxis": "x2", "yaxis": "y2", "opacity": 0, "showscale": False}
    return unseen | {"x": x, "y": y, "z": shades, "hovertemplate": words, "hoverongaps": False}


VIEW = View("map", "Settings map", draw, (ACROSS, UP, COLOUR, *PROBLEM), folds=FOLDS, live=False)
