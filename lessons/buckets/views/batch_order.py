"""One weight, pulled back and forth by the order in which the batches come."""

from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.buckets.controls import ORDER, RATE, SEED
from looplab.lessons.buckets.model.batch_order import BATCHES_OF_EACH, BEST, batch_labels, follow_labels
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, point, slot, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.arithmetic import EXACT, checkable
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY, INK, ORANGE

EPOCHS = 20


def labels_and_weights(settings: Settings) -> tuple[Floats, Floats]:
    """Each batch's mean label, and w at the start and after each batch."""
    labels = batch_labels(settings[ORDER], EPOCHS, np.random.default_rng(settings[SEED]))
    return labels, follow_labels(labels, settings[RATE])


def label_markers(labels: Floats) -> list[dict[str, Any]]:
    """A mark for each batch."""
    time = np.arange(1, len(labels) + 1) / (2 * BATCHES_OF_EACH)
    kinds = {
        "short texts": (0, BLUE, "square"),
        "long texts": (1, ORANGE, "diamond"),
        "half short, half long": (BEST, GREEN, "circle"),
    }
    return [
        {
            "name": name,
            "x": time[labels == label],
            "y": labels[labels == label],
            "mode": "markers",
            "marker": {"color": colour, "symbol": symbol, "size": 6},
            "hoverinfo": "skip",
        }
        for name, (label, colour, symbol) in kinds.items()
        if label in labels
    ]


def weight_plot(title: str, alt: str, traces: list[dict[str, Any]]) -> Plot:
    return Plot(
        title,
        alt,
        traces,
        {
            "xaxis": {"title": {"text": "epoch"}, "range": [-0.1, EPOCHS + 0.3], "zeroline": False},
            "yaxis": {
                "title": {"text": "w, and each batch's label"},
                "range": [-0.06, 1.06],
                "zeroline": False,
            },
        },
        heading=False,
        height=260,
    )


def batch_order(settings: Settings) -> Scene:
    labels, w = labels_and_weights(settings)
    time = np.arange(len(w)) / (2 * BATCHES_OF_EACH)
    best = {"name": "best w", "x": [0, EPOCHS], "y": [BEST, BEST], "line": {"color": GREY, "dash": "dash"}}
    path = {"name": "w", "x": upto(time), "y": upto(w), "line": {"color": INK, "width": 2}}
    head = {"x": point(time), "y": point(w), "mode": "markers", "marker": {"color": INK, "size": 11}}
    lines: list[dict[str, Any]] = [
        best | {"mode": "lines"},
        path | {"mode": "lines"},
        head | {"showlegend": False},
    ]
    alt = "The weight w after every batch, between the labels of the batches."
    plot = weight_plot("The weight", alt, [*label_markers(labels), *lines])
    operands = np.append(0, w[:-1]), settings[RATE], np.append(0, labels)
    numbers = checkable(lambda w, rate, label: w + rate * (label - w), *operands)
    return Scene(
        f"After {EPOCHS} epochs w is {w[-1]:.2f}. The best value is {BEST:g}.",
        [[plot]],
        scrubber=Scrubber("Batch", range(len(w)), seconds=14),
        caption=f"w ← w + rate × (<b>label</b> − w) = {slot('before', EXACT)} + {slot('rate', EXACT)} × "
        f"(<b>{slot('label')}</b> − {slot('before', EXACT)}) = <b>{slot('w', EXACT)}</b>",
        values=dict(zip(("before", "rate", "label", "w"), numbers, strict=True)),
        table=lambda: {"batch": range(len(w)), "label": np.append(np.nan, labels), "w": w},
    )
