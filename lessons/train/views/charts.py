"""The axes and curves that several views share."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.optimizer_controls import CLIP
from looplab.lessons.kit.declare.scene import Moving, Plot, at, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.review import Review
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE
from looplab.lessons.kit.text import counted
from looplab.lessons.train.controls import CLIP_AT, EPOCHS, LR
from looplab.lessons.train.runs.report import RunReport

Trace = dict[str, Any]
LOOKS = {"train": ("training", ORANGE, "dash", "square"), "test": ("held out", BLUE, "solid", "circle")}
MODEL_NAMES = {"lstm": "LSTM", "rnn": "RNN", "cnn1d": "CNN1D", "cnn2d": "CNN2D", "mean": "mean of vectors"}
# Where a legend only just fits on one line, Plotly's usual position lets it fall onto the curves.
LEGEND = {"showlegend": True, "legend": {"yref": "container", "y": 1, "yanchor": "top"}}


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


def growing(trace: Mapping[str, Any]) -> Trace:
    """The same curve, drawn up to the scrubber."""
    return {**trace, "x": upto(trace["x"]), "y": upto(trace["y"])}


def by_batch(name: str, review: Review, values: Floats, line: dict[str, Any], replay: bool) -> Trace:
    """One value for each point of `review.batch_loss`. In a replay, it grows one epoch at a time."""
    when = review.batch_loss[0]
    y: Floats | Moving = values
    if replay:
        shown = np.where(when <= np.arange(1, review.epochs + 1)[:, None] + 1e-9, values, np.nan)
        shown[-1:] = values  # a run that ended early has batches past its last whole epoch
        y = at(shown)
    hover = "epoch %{x:.2f}: %{y:.3g}"
    return {"name": name, "x": when, "y": y, "mode": "lines", "line": line, "hovertemplate": hover}


def log_axis(values: Floats) -> dict[str, Any]:
    """It holds all the values that are above 0, and has a tick at whole powers of ten."""
    powers = np.log10(values[(values > 0) & np.isfinite(values)])
    low, high = (math.floor(powers.min()), math.ceil(powers.max() + 0.01)) if len(powers) else (-1, 1)
    return {"type": "log", "range": [low, high], "dtick": 1 + (high - low) // 4, "exponentformat": "power"}


def gradient(review: Review, settings: Settings, replay: bool) -> Plot:
    """The gradient's norm, and the limit if there is one."""
    limits = [settings[CLIP_AT]] * (settings[CLIP] != "off")
    name = "norm before clipping" if settings[CLIP] == "norm" else "norm"
    sizes = {name: (review.gradient_norm, PURPLE, "solid")}
    if review.largest_gradient is not None:
        sizes["largest element"] = review.largest_gradient, GREEN, "dot"
    traces = [
        by_batch(name, review, values, {"color": colour, "dash": dash, "width": 1.5}, replay)
        for name, (values, colour, dash) in sizes.items()
    ]
    name = "limit" if review.largest_gradient is None else "its limit"
    traces += [level(name, limit, settings[EPOCHS], INK, "dash") for limit in limits]
    drawn = np.concatenate([limits, *(values for values, *_ in sizes.values())])
    return Plot(
        "Gradient",
        "The norm of the gradient as training goes on, and the limit at which it is clipped.",
        traces,
        {
            "xaxis": epoch_axis(settings[EPOCHS]),
            "yaxis": log_axis(drawn),
            **LEGEND,
        },
        height=240,
    )


def learning_rate(review: Review, settings: Settings, replay: bool) -> Plot:
    top = 1.08 * float(review.rates.max(initial=settings[LR]))
    steps = epoch_axis(settings[EPOCHS]) | {
        "title": {"text": f"epoch ({counted(review.batches_per_epoch, 'step')} each)"}
    }
    return Plot(
        "Learning rate",
        "The learning rate that the schedule gives as training goes on.",
        [by_batch("rate", review, review.rates, {"color": GREEN, "width": 2.5}, replay)],
        {"xaxis": steps, "yaxis": {"range": [0, top], "exponentformat": "e"}},
        height=240,
    )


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
        {"xaxis": epoch_axis(epochs), "yaxis": accuracy_axis(min(marks)), **LEGEND},
        phone={"legend": {"font": {"size": 11}, "itemwidth": 30}},
        width=1.15,
        height=240,
    )
