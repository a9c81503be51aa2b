"""What Compare says of a race, in which one model is trained once with each optimizer."""

import math

import numpy as np

from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER
from looplab.lessons.train.controls import PARTS
from looplab.lessons.train.runs.report import RunReport


def is_race(runs: list[RunReport]) -> bool:
    """Whether there is a run for each optimizer, and nothing else differs between them."""
    differing = {control for run in runs for control in run.plan.differences(runs[0].plan)}
    optimizers = sorted(run.plan.settings[OPTIMIZER] for run in runs)
    return optimizers == sorted(OPTIMIZER.options) and differing <= set(PARTS["Optimizer"])


def race_result(runs: list[RunReport]) -> str:
    """Who is first to a mark about halfway from chance to the best result, and how they all end."""
    whole = {run.plan.shown(OPTIMIZER): run.review for run in runs if run.review and not run.cut_short}
    if len(whole) < 2:
        return "Too few runs of the race finished to compare them."
    curves = np.array([review.curves["test_accuracy"] for review in whole.values()])  # [runs, epochs]
    chance, ends = next(iter(whole.values())).chance, curves[:, -1]
    ending = f"The finished runs end between {ends.min():.1%} and {ends.max():.1%}."
    mark = math.floor((chance + ends.max()) / 2 * 20) / 20
    if mark <= chance:
        return f"No optimizer ends far above chance. {ending}"
    epoch = int((curves >= mark).any(axis=0).argmax())
    first = [name for name, curve in zip(whole, curves, strict=True) if curve[epoch] >= mark]
    return (
        f"First to {mark:.0%}, in epoch {epoch + 1}: {', '.join(first)}. {ending} "
        "Another seed or learning rate can change the order."
    )
