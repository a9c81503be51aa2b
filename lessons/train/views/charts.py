"""The axes and curves that several views share."""

import math
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.scene import Plot, upto
from looplab.lessons.kit.model.review import Review
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY, ORANGE
from looplab.lessons.train.runs.report import RunReport

Trace = dict[str, Any]
LOOKS = {"train": ("training", ORANGE, "dash", "square"), "test": ("held out", BLUE, "solid", "circle")}
MODEL_NAMES = {"lstm": "LSTM", "cnn1d": "CNN1D", "cnn2d": "CNN2D", "mean": "mean of vectors"}


def epoch_axis(epochs: int) -> dict[str, Any]:
    return {
        "title": {"text": "epoch"},
        "range": [0, epochs * 1.03],
        "dtick": 1 + epochs // 11,
        "zeroline": False,
    }


def accuracy_axis(lowest: float) -> dict[str, Any]:
    """From a little under the lowest mark up to 100%."""
    return {"range": [max(math.floor(lowest * 20 - 0.5) / 20 - 0.01, -0.02), 1.02], "tickformat": ".0%"}


def level(name: str, value: float, epochs: int, colour: str, dash: str) -> Trace:
    """A mark across the whole chart."""
    return {
        "name": name,
        "x": [0, epochs * 1.03],
        "y": [value, value],
        "mode": "lines",
        "line": {"color": colour, "dash": dash, "width": 1.5},
        "hovertemplate": "%{y:.3g}",
    }


def curve(name: str, values: Floats, colour: str, dash: str, symbol: str, form: str = ".1%") -> Trace:
    """One value an epoch."""
    return {
        "name": name,
        "x": np.arange(1, len(values) + 1),
        "y": values,
        "mode": "lines+markers",
        "line": {"color": colour, "dash": dash, "width": 2.5},
        "marker": {"symbol": symbol, "size": 7 if len(values) < 20 else 4},
        "hovertemplate": f"epoch %{{x}}: %{{y:{form}}}",
    }


def growing(trace: Trace) -> Trace:
    """The same curve, drawn up to the scrubber."""
    return trace | {"x": upto(trace["x"]), "y": upto(trace["y"])}


def train_and_held_out(review: Review, measure: str, form: str, replay: bool) -> list[Trace]:
    traces = [
        curve(name, review.curves[f"{part}_{measure}"], colour, dash, symbol, form)
        for part, (name, colour, dash, symbol) in LOOKS.items()
    ]
    return [growing(trace) if replay else trace for trace in traces]


def accuracy(run: RunReport | None, epochs: int, replay: bool = False) -> Plot:
    traces, marks = [], [0.5]
    if run and (review := run.review):
        traces = train_and_held_out(review, "accuracy", ".1%", replay)
        marks = [review.chance, *review.curves["train_accuracy"], *review.curves["test_accuracy"]]
        if (baseline := run.baseline) is not None:
            traces.append(level("baseline", baseline, epochs, GREEN, "dashdot"))
            marks.append(baseline)
        traces.append(level("chance", review.chance, epochs, GREY, "dot"))
    return Plot(
        "Accuracy",
        "Training and held-out accuracy after each epoch, with chance and the baseline marked.",
        traces,
        {"xaxis": epoch_axis(epochs), "yaxis": accuracy_axis(min(marks)), "showlegend": True},
        phone={"legend": {"font": {"size": 11}, "itemwidth": 30}},
        width=1.15,
        height=240,
    )
