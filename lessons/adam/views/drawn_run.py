"""A run with its name, its look and its CSV, and the colours that all views share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.causes import Cure, Rise, cure_of_fault
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.runs import recipe_run, rise_of
from looplab.lessons.kit.declare.downloads import Columns, TableDownload, stacked
from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER_NAMES
from looplab.lessons.kit.stage.palette import (
    BLUE,
    DASHES,
    GOLD,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    SYMBOLS,
)

# A quantity keeps its colour in figure, formula and table.
ADAM = STEP = ORANGE
GRADIENT, MEAN, SIZE, EPSILON_COLOUR = GREY, BLUE, GREEN, PURPLE
WEIGHTS = ("w₁", "w₂")


@dataclass(frozen=True)
class DrawnRun:
    """A run, and how it is drawn."""

    name: str
    run: Trajectory
    colour: str = ADAM
    dash: str = "solid"
    symbol: str = "circle"
    detail: str = ""  # what sets it apart
    rise: Rise | None = None  # why it ended higher than it began
    cure: Cure | None = None  # only for a run that follows the page's controls
    weights: tuple[str, str] = WEIGHTS  # their names
    axes: tuple[int, ...] = (0, 1)  # those that the loss depends on

    @property
    def label(self) -> str:
        return f"{self.name}: {self.detail}" if self.detail else self.name

    @property
    def download(self) -> TableDownload:
        return TableDownload(
            f"{self.name} CSV", f"{'-'.join(self.name.lower().split())}.csv", partial(run_columns, self.run)
        )


def run_columns(run: Trajectory) -> Columns:
    columns: dict[str, Sequence[float | str]] = {"step": list(range(run.steps + 1))}
    columns |= {f"w{weight + 1}": csv_cells(run.weights[:, weight]) for weight in (0, 1)}
    columns["loss"] = csv_cells(run.loss)
    for name, values in [("g", run.grads), ("m", run.m), ("v", run.v)]:
        # The start has no gradient, m or v.
        columns |= {f"{name}{weight + 1}": ["", *csv_cells(values[:, weight])] for weight in (0, 1)}
    return columns


def runs_columns(runs: Iterable[DrawnRun]) -> Columns:
    return stacked("run", {shown.label: run_columns(shown.run) for shown in runs})


def csv_cells(values: Floats) -> list[float | str]:
    """NaN is a result, so it is written out. pandas would leave its cell empty."""
    return ["nan" if np.isnan(value) else value for value in values.tolist()]


_COLOURS = (BLUE, GREEN, GOLD, SKY, PURPLE, INK, GREY)


def weight_names(land: Landscape) -> tuple[str, str]:
    return land.typed.names if land.typed else WEIGHTS


def run_of(land: Landscape, recipe: Recipe, name: str = "") -> DrawnRun:
    """A run on a loss, in the look of the main one. Without a name, it has its optimizer's."""
    run = recipe_run(land, recipe)
    rise = rise_of(land, recipe) if run.arrival(land.goal) is None else None
    name = name or OPTIMIZER_NAMES[recipe.optimizer]
    cure = (rise and rise.cure) or cure_of_fault(land, recipe, run.fault)
    return DrawnRun(name, run, rise=rise, cure=cure, weights=weight_names(land), axes=land.axes)


def rival(index: int, shown: DrawnRun) -> DrawnRun:
    """A run to draw beside the main one. Each index from 0 to 9 has a look of its own."""
    dash, symbol = DASHES[1 + index % 5], SYMBOLS[1 + index % 5]
    return replace(shown, colour=_COLOURS[index % 7], dash=dash, symbol=symbol + "-open" * (index > 4))
