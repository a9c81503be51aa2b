"""4,096 settings of each optimizer for 300 steps: one pass, against PyTorch and against a plain loop."""

import sys
import tracemalloc
from collections.abc import Callable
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
MAPS = [
    ("adam", "lr", "beta1"),
    ("adam", "beta1", "beta2"),
    ("adam", "lr", "epsilon"),
    ("sgd", "lr", "weight_decay"),
    ("momentum", "lr", "momentum"),
    ("nesterov", "lr", "momentum"),
    ("adagrad", "lr", "epsilon"),
    ("rmsprop", "lr", "rho"),
]


def settings(across: str, up: str) -> dict[str, Floats]:
    columns, rows = np.meshgrid(sweeps.sweep_values(across, 64), sweeps.sweep_values(up, 64))
    return {across: columns.ravel(), up: rows.ravel()}


def one_by_one() -> None:
    for lr, beta1 in zip(*(each.tolist() for each in settings("lr", "beta1").values()), strict=True):
        descend(LANDSCAPE, replace(RECIPE, lr=lr, beta1=beta1).make(LANDSCAPE.steps))


def torch_rule(optimizer: str, given: dict[str, Any]) -> Callable[[Any, int], Any]:
    """What to take from the weights at step t, for the gradient g. It keeps its own m and v."""
    lr, beta1, beta2, beta, rho, epsilon = (
        given[name] for name in ("lr", "beta1", "beta2", "momentum", "rho", "epsilon")
    )
    new1, new2, new = 1 - beta1, 1 - beta2, 1 - rho
    m = v = torch.zeros(2, 4096, dtype=torch.float64)

    def rule(g: Any, t: int) -> Any:
        nonlocal m, v
        if optimizer == "adam":
            m, v = beta1 * m + new1 * g, beta2 * v + new2 * g * g
            return lr / (1 - beta1**t) * m / (v.sqrt() / (1 - beta2**t) ** 0.5 + epsilon)
        if optimizer in ("adagrad", "rmsprop"):
            v = v + g * g if optimizer == "adagrad" else rho * v + new * g * g
            return lr * g / (v.sqrt() + epsilon)
        if optimizer == "sgd":
            return lr * g
        m = beta * m + g
        return lr * (m if optimizer == "momentum" else g + beta * m)

    return rule


@torch.inference_mode()
def in_pytorch(optimizer: str, across: str, up: str) -> Floats:
    """The step from which each run stays arrived, by the same arithmetic on tensors [2, 4096]."""
    given: dict[str, Any] = vars(RECIPE) | {k: torch.from_numpy(v) for k, v in settings(across, up).items()}
    rule, surface, goal = torch_rule(optimizer, given), LANDSCAPE.surface, LANDSCAPE.goal
    w = torch.tensor(LANDSCAPE.start, dtype=torch.float64)[:, None].repeat(1, 4096)
    last_away = torch.zeros(4096)
    for t in range(1, LANDSCAPE.steps + 1):
        g = torch.stack(surface.slope(w[0], w[1]))
        w = w - rule(g + given[up] * w if up == "weight_decay" else g, t)
        last_away.masked_fill_(surface.loss(w[0], w[1]) > goal, t)
    arrived = surface.loss(w[0], w[1]) <= goal
    return np.where(arrived, last_away.numpy() + 1, np.nan)


def peak_bytes(steps: int) -> int:
    tracemalloc.start()
    sweeps.grid(replace(LANDSCAPE, steps=steps), RECIPE, "lr", "beta1")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> bool:
    torch.set_num_threads(1)
    met = []
    for optimizer, across, up in MAPS:
        ours = partial(sweeps.grid, LANDSCAPE, replace(RECIPE, optimizer=optimizer), across, up)
        theirs, name = partial(in_pytorch, optimizer, across, up), f"{optimizer}, {across} × {up}"
        # A few chaotic runs magnify the last digit, so not every cell can agree.
        same = np.isclose(ours().arrival.ravel(), theirs(), equal_nan=True).mean()
        times = best_times({"ours": ours, "theirs": theirs})
        met.append(report(f"{name}: share of cells that agree", float(same), least=0.95))
        met.append(report(f"{name}: time ÷ PyTorch's", times["ours"] / times["theirs"], most=1))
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
