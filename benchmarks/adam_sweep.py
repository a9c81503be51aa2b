"""4,096 settings of Adam for 300 steps: one pass, against a loop over the settings and against PyTorch."""

import sys
import tracemalloc
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch

from benchmarks.measure import best_times, report
from looplab.engine.checks import Floats
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe

LANDSCAPE, RECIPE = Landscape(angle=30, steps=300), Recipe()


def settings(across: str, up: str) -> dict[str, Floats]:
    columns, rows = np.meshgrid(sweeps.sweep_values(across, 64), sweeps.sweep_values(up, 64))
    return {across: columns.ravel(), up: rows.ravel()}


def one_by_one() -> None:
    for lr, beta1 in zip(*(each.tolist() for each in settings("lr", "beta1").values()), strict=True):
        descend(LANDSCAPE, replace(RECIPE, lr=lr, beta1=beta1).make(LANDSCAPE.steps))


@torch.inference_mode()
def in_pytorch(across: str, up: str) -> Floats:
    """The step from which each run stays arrived, by the same arithmetic on tensors [2, 4096]."""
    given: dict[str, Any] = vars(RECIPE) | {k: torch.from_numpy(v) for k, v in settings(across, up).items()}
    lr, beta1, beta2, epsilon = (given[name] for name in ("lr", "beta1", "beta2", "epsilon"))
    new1, new2, surface, goal = 1 - beta1, 1 - beta2, LANDSCAPE.surface, LANDSCAPE.goal
    w = torch.tensor(LANDSCAPE.start, dtype=torch.float64)[:, None].repeat(1, 4096)
    m, v, last_away = torch.zeros_like(w), torch.zeros_like(w), torch.zeros(4096)
    for t in range(1, LANDSCAPE.steps + 1):
        g = torch.stack(surface.slope(w[0], w[1]))
        m = beta1 * m + new1 * g
        v = beta2 * v + new2 * g * g
        w = w - lr / (1 - beta1**t) * m / (v.sqrt() / (1 - beta2**t) ** 0.5 + epsilon)
        last_away.masked_fill_(surface.loss(w[0], w[1]) > goal, t)
    return np.where(last_away < LANDSCAPE.steps, last_away.numpy() + 1, np.nan)


def peak_bytes(steps: int) -> int:
    tracemalloc.start()
    sweeps.grid(replace(LANDSCAPE, steps=steps), RECIPE, "lr", "beta1")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> bool:
    torch.set_num_threads(1)
    met = []
    for pair in [("lr", "beta1"), ("beta1", "beta2"), ("lr", "epsilon")]:
        ours, theirs = partial(sweeps.grid, LANDSCAPE, RECIPE, *pair), partial(in_pytorch, *pair)
        name = " × ".join(pair)
        # A few chaotic runs magnify the last digit, so not every cell can agree.
        same = np.isclose(ours().arrival.ravel(), theirs(), equal_nan=True).mean()
        times = best_times({"ours": ours, "theirs": theirs})
        met.append(report(f"{name}: share of cells on which PyTorch agrees", float(same), least=0.95))
        met.append(
            report(
                f"{name}: one pass, as a multiple of PyTorch's time", times["ours"] / times["theirs"], most=1
            )
        )
    jobs = {"pass": partial(sweeps.grid, LANDSCAPE, RECIPE, "lr", "beta1")}
    times = best_times(jobs) | best_times({"loop": one_by_one}, repeats=1)
    report("one pass, ms", 1000 * times["pass"])
    met.append(
        report("a loop over the settings, as a multiple of one pass", times["loop"] / times["pass"], least=50)
    )
    met.append(
        report(
            "peak memory at 300 steps, as a multiple of 30 steps", peak_bytes(300) / peak_bytes(30), most=1.1
        )
    )
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
