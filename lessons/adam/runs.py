"""The engine's runs as the views need them: cached, named, put into words and written to CSV."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from looplab.engine.baselines import Baseline
from looplab.lessons.adam.controls.adam import CLIP
from looplab.lessons.adam.model.descent import Trajectory, descend
from looplab.lessons.adam.model.problems import Landscape, Problem
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.kit.declare.downloads import Download
from looplab.lessons.kit.declare.settings import Settings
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
from looplab.lessons.kit.text import as_csv, format_number

# A quantity keeps its colour in figure, formula and table.
ADAM = STEP = ORANGE
GRADIENT, MEAN, SIZE, FLOOR = GREY, BLUE, GREEN, PURPLE
WEIGHTS = ("w₁", "w₂")
DJL_CLIPPING = (
    "DJL as released would differ: its PyTorch engine clips only from above, and its MXNet engine clips "
    "after adding the weight decay."
)


@lru_cache(maxsize=256)  # at most 30 kB each
def adam_run(land: Landscape, recipe: Recipe) -> Trajectory:
    return descend(land, recipe.adam(land.steps))


@lru_cache(maxsize=64)
def baseline_run(problem: Problem, kind: str, rate: float) -> Trajectory:
    return descend(problem, Baseline(kind, rate))


@dataclass(frozen=True)
class Runner:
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
    def download(self) -> Download:
        return Download(f"{self.name} CSV", f"{'-'.join(self.name.lower().split())}.csv", self._csv)

    def _csv(self) -> bytes:
        run = self.run
        # The start has no gradient, m or v.
        steps = [[""] * 6, *np.hstack([run.grads, run.m, run.v]).tolist()]
        rows = zip(run.weights.tolist(), run.loss.tolist(), steps, strict=True)
        header = ["step", "w1", "w2", "loss", "g1", "g2", "m1", "m2", "v1", "v2"]
        return as_csv(header, ([step, *w, loss, *rest] for step, (w, loss, rest) in enumerate(rows)))


_COLOURS = (BLUE, GREEN, GOLD, SKY, PURPLE, INK, GREY)


def rival(index: int, name: str, run: Trajectory, detail: str = "") -> Runner:
    """A run to draw beside Adam's. Each index from 0 to 8 has a look of its own."""
    dash, symbol = DASHES[1 + index % 5], SYMBOLS[1 + index % 5]
    return Runner(name, run, _COLOURS[index % 7], dash, symbol + "-open" * (index > 4), detail)


def outcome(land: Landscape, run: Trajectory) -> str:
    """What happened, to follow the optimizer's name in a sentence."""
    first, last, arrival = format_number(run.loss[0]), format_number(run.loss[-1]), run.arrival(land.goal)
    if run.fault:
        return f"broke at step {run.fault.step}"
    if arrival == 0:
        return "started at the minimum and stayed there"
    if arrival is not None:
        return f"arrived at the minimum in {steps(arrival)}, and cut the loss from {first} to {last}"
    if run.loss[-1] > run.loss[0]:
        return f"ended higher than it began: the loss went from {first} to {last}"
    return f"had not arrived after {steps(run.steps)}: the loss went from {first} to {last}"


def verdict(land: Landscape, run: Trajectory) -> str:
    """The same in a few words, for a table."""
    if run.fault:
        return f"broke at step {run.fault.step}"
    if (arrival := run.arrival(land.goal)) is not None:
        return f"arrived in {steps(arrival)}"
    return (
        f"{'diverged to' if run.loss[-1] > run.loss[0] else 'ended at'} loss {format_number(run.loss[-1], 2)}"
    )


def steps(count: int) -> str:
    return f"{count:,} step{'s' * (count != 1)}"


def warning(settings: Settings, runners: Sequence[Runner]) -> str:
    """What broke, why, and what to try; and where DJL would not draw this figure."""
    lines = [_fault(runner) for runner in runners] + [DJL_CLIPPING] * (settings[CLIP] == "element")
    return " ".join(filter(None, lines))


def _fault(runner: Runner) -> str:
    fault, precision = runner.run.fault, runner.run.precision
    if fault is None:
        return ""
    w, past = (
        WEIGHTS[fault.weight],
        f"passed {format_number(float(np.finfo(precision).max))}, the largest {precision}",
    )
    no_floor = f"ε is too small to count in {precision}. Try a larger ε"
    why = {
        "gradient": f"the gradient of {w} {past}, far out on steep ground. Try a lower rate",
        "m": f"m for {w} {past}, as huge gradients piled up. Try a lower rate",
        "v": f"v for {w} {past}, since it holds the gradient squared. Try smaller gradients",
        "zero_by_zero": f"{w} became NaN, since its step was 0 / 0. Its gradient was 0, and {no_floor}",
        "by_zero": f"{w} became infinite, since its step divided by 0. v was rounded to 0, and {no_floor}",
        "weight": f"{w} {past}, as each step overshot further than the last. Try a lower rate",
        "loss": "the loss overflowed, as each step overshot further than the last. Try a lower rate",
    }
    wider = "" if precision == "float64" else ", or a wider float type"
    return f"{runner.name} broke at step {fault.step}: {why[fault.cause]}{wider}."
