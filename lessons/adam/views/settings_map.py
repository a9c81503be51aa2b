"""A map of any two settings: 4,096 runs in one pass, beside the path of the chosen one."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from looplab.engine import InputError
from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.adam import FOLDS, SWEPT, SYMBOLS, recipe
from looplab.lessons.adam.controls.surface import SURFACE, landscape
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.descent import Outcomes
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.runs import adam_run
from looplab.lessons.adam.views.charts import (
    QUIET,
    Spec,
    dot,
    drawn,
    over_steps,
    setting_axis,
    surface_map,
    trails,
)
from looplab.lessons.adam.views.drawn_run import ADAM, DrawnRun
from looplab.lessons.adam.views.sentences import steps, verdict, warning
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.stage.palette import FAINT, RED, SEQUENTIAL, tint

SIZE = 64
PLACES = np.linspace(0, 1, SIZE)

ACROSS = Choice("across", "Across", "lr", "The setting along the map's bottom edge.", options=SYMBOLS)
UP = Choice(
    "up",
    "Up",
    "beta1",
    "The setting along the map's left edge.",
    options=SYMBOLS,
    default_for=lambda settings: "lr" if settings[ACROSS] == "beta1" else "beta1",
)
COLOUR = Choice(
    "colour",
    "Colour by",
    "loss",
    "What a cell's colour stands for.",
    options={"loss": "final loss", "steps": "steps to arrive"},
    style="buttons",
)

_grid = lru_cache(maxsize=32)(sweeps.grid)


def draw(settings: Settings) -> Scene:
    land, adam, keys = landscape(settings), recipe(settings), (settings[ACROSS], settings[UP])
    if keys[0] == keys[1]:
        raise InputError(f"Across and Up are both {SYMBOLS[keys[0]]}. Choose two different settings.")
    # The map doesn't depend on the two settings that it runs over, so a click finds it in the cache.
    found = _grid(land, replace(adam, **{key: getattr(Recipe, key) for key in keys}), *keys, SIZE)
    shown = DrawnRun("Adam", adam_run(land, adam))
    chosen = " and ".join(f"{SYMBOLS[key]} {SWEPT[key].write(settings[SWEPT[key]])}" for key in keys)
    return Scene(
        _summary(found, keys),
        [[_cells(settings, land, found, keys), surface_map(land, trails([shown]), width=0.7)]],
        scrubber=over_steps(land),
        caption=f"<b>Click a cell to load it.</b> The orange dot is your run: with {chosen}, it "
        f"{verdict(land, shown.run)}.",
        warning=warning(settings, [shown]),
    )


def _summary(found: Outcomes, keys: tuple[str, str]) -> str:
    arrived = np.isfinite(found.arrival)
    counts = f"Of {SIZE * SIZE:,} runs, {arrived.sum():,} arrived and {found.diverged.sum():,} diverged."
    if not arrived.any():
        return counts
    row, column = divmod(int(np.nanargmin(found.arrival)), SIZE)
    best = [
        f"{SYMBOLS[key]} {sweeps.sweep_values(key, SIZE)[at]:.6g}"
        for key, at in zip(keys, (column, row), strict=True)
    ]
    took = steps(int(found.arrival[row, column]))
    return f"{counts[:-1]}; the quickest, at {' and '.join(best)}, took {took}."


def _cells(settings: Settings, land: Landscape, found: Outcomes, keys: tuple[str, str]) -> Plot:
    def load(*where: float) -> Changes:
        cells = np.rint(np.clip(where, 0, 1) * (SIZE - 1)).astype(int)
        return {
            SWEPT[key]: sweeps.sweep_values(key, SIZE)[cell] for key, cell in zip(keys, cells, strict=True)
        }

    cells: Spec = {"type": "heatmap", "x": PLACES, "y": PLACES}
    bar: Spec = {
        "thickness": 12,
        "outlinewidth": 0,
        "title": {"text": COLOUR.options[settings[COLOUR]], "side": "right"},
    }
    if settings[COLOUR] == "loss":
        shades = np.log10(np.maximum(found.loss, land.goal * 1e-8))
        low, high = np.log10(
            [max(land.goal * 1e-8, land.surface.lowest), max(land.first_loss, land.goal * 10)]
        )
        powers = list(range(int(np.ceil(low)), int(np.floor(high)) + 1, 1 + int(high - low) // 7))
        bar |= {
            "tickvals": powers,
            "ticktext": [f"10<sup>{power}</sup>".replace("-", "−") for power in powers],
        }
        scale: Spec = {"zmin": low, "zmax": high}
        exact, result = found.loss, "final loss %{z:.3g}"
    else:
        shades, scale = found.arrival, {}
        exact, result = found.arrival, "reached the target in %{z} steps"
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
    x, y = (sweeps.place(key, settings[SWEPT[key]]) for key in keys)
    traces = [
        cells | beneath | {"colorscale": [[0, FAINT], [1, tint(RED, 0.25)]]},
        cells | scale | {"z": drawn(np.where(found.diverged, np.nan, shades)), "hoverinfo": "skip"},
        QUIET | {"x": PLACES[1::3][columns], "y": PLACES[1::3][rows], "mode": "markers", "marker": crosses},
        dot([x], [y], ADAM, size=15) | {"cliponaxis": False},
        dot([None], [None], RED, "x") | {"name": "diverged", "showlegend": True},
        dot([None], [None], FAINT, "square", 14)
        | {"name": "did not arrive", "showlegend": settings[COLOUR] == "steps"},
        _hover(keys, exact, result),
    ]
    across, up = (setting_axis(key, 0.5 / (SIZE - 1)) | {"showgrid": False} for key in keys)
    return Plot(
        "Settings",
        f"A grid of {SYMBOLS[keys[0]]} against {SYMBOLS[keys[1]]}, coloured by {bar['title']['text']}.",
        traces,
        {"xaxis": across, "yaxis": up, "showlegend": True}
        | {
            f"{each}axis2": {
                "overlaying": each,
                "type": "category",
                "range": [-0.5, SIZE - 0.5],
                "visible": False,
            }
            for each in "xy"
        },
        heading=False,
        zoom_key=" ".join(keys),
        on_click=load,
    )


def _hover(keys: tuple[str, str], exact: Floats, result: str) -> Spec:
    """An unseen layer, on axes that name each cell's settings. The colours stop at a floor, and it does not."""
    x, y = ([SWEPT[key].write(value) for value in sweeps.sweep_values(key, SIZE)] for key in keys)
    words = f"{SYMBOLS[keys[0]]} %{{x}}, {SYMBOLS[keys[1]]} %{{y}}<br>{result}<extra></extra>"
    unseen = {"type": "heatmap", "xaxis": "x2", "yaxis": "y2", "opacity": 0, "showscale": False}
    return unseen | {"x": x, "y": y, "z": exact, "hovertemplate": words, "hoverongaps": False}


VIEW = View("map", "Settings map", draw, (ACROSS, UP, COLOUR, SURFACE), folds=FOLDS)
