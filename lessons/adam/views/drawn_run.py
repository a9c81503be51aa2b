"""A run with its name, its look and its CSV, and the colours that all views share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.kit.declare.downloads import Columns, TableDownload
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

    @property
    def label(self) -> str:
        return f"{self.name}: {self.detail}" if self.detail else self.name

    @property
    def download(self) -> TableDownload:
        return TableDownload(f"{self.name} CSV", f"{'-'.join(self.name.lower().split())}.csv", self._columns)

    def _columns(self) -> Columns:
        run = self.run
        columns: dict[str, Sequence[float | str]] = {"step": list(range(run.steps + 1))}
        columns |= {f"w{weight + 1}": _cells(run.weights[:, weight]) for weight in (0, 1)}
        columns["loss"] = _cells(run.loss)
        for name, values in [("g", run.grads), ("m", run.m), ("v", run.v)]:
            # The start has no gradient, m or v.
            columns |= {f"{name}{weight + 1}": ["", *_cells(values[:, weight])] for weight in (0, 1)}
        return columns


def _cells(values: Floats) -> list[float | str]:
    """NaN is a result, so it is written out. pandas would leave its cell empty."""
    return ["nan" if np.isnan(value) else value for value in values.tolist()]


_COLOURS = (BLUE, GREEN, GOLD, SKY, PURPLE, INK, GREY)


def rival(index: int, name: str, run: Trajectory, detail: str = "") -> DrawnRun:
    """A run to draw beside Adam's. Each index from 0 to 8 has a look of its own."""
    dash, symbol = DASHES[1 + index % 5], SYMBOLS[1 + index % 5]
    return DrawnRun(name, run, _COLOURS[index % 7], dash, symbol + "-open" * (index > 4), detail)
