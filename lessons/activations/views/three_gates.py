"""One cell under three gates that are easily taken for one another."""

from typing import Any

import numpy as np

from looplab.engine import Activation
from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import FORGET_BIAS, setup_of
from looplab.lessons.activations.model.cells import memory_under
from looplab.lessons.kit.declare.downloads import stacked
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, point, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY, ORANGE
from looplab.lessons.kit.text import format_number

GATES = {
    "ND4J": (Activation("HARD_SIGMOID"), GREEN, "dash"),
    "Keras 3, PyTorch": (Activation("HARD_SIGMOID", alpha=1 / 6), ORANGE, "solid"),
    "true sigmoid": (Activation("SIGMOID"), BLUE, "dot"),
}


def memories(settings: Settings) -> dict[str, Floats]:
    """The first unit's c under each gate, from the start."""
    setup = setup_of(settings)
    return {name: memory_under(gate, setup) for name, (gate, _, _) in GATES.items()}


def three_gates(settings: Settings) -> Scene:
    kept, bias = memories(settings), settings[FORGET_BIAS]
    steps = np.arange(max(map(len, kept.values())))
    x = np.linspace(min(bias, -3.5) - 0.5, max(bias, 3.5) + 0.5, 161)
    fading: list[dict[str, Any]] = []
    curves: list[dict[str, Any]] = []
    for name, (gate, colour, dash) in GATES.items():
        line: dict[str, Any] = {
            "name": name,
            "mode": "lines",
            "line": {"color": colour, "dash": dash, "width": 3},
        }
        dot: dict[str, Any] = {
            "mode": "markers",
            "marker": {"color": colour, "size": 10},
            "showlegend": False,
            "name": name,
        }
        fading += [
            line | {"x": upto(steps), "y": upto(kept[name])},
            dot | {"x": point(steps), "y": point(kept[name])},
        ]
        curves += [line | {"x": x, "y": gate(x)}, dot | {"x": [bias], "y": [gate(bias)]}]
    everything = np.concatenate([[0, 1], *kept.values()])
    low, high = everything.min(), everything.max()
    nd4j, keras, true = (format_number(c[-1]) for c in kept.values())
    cut_short = min(map(len, kept.values())) <= len(setup_of(settings).padded_x)
    at_bias = {"type": "line", "x0": bias, "x1": bias, "y0": 0, "y1": 1, "line": {"color": GREY, "width": 1}}
    memory_chart = Plot(
        "The memory",
        "The memory c at each step, under ND4J's hard sigmoid, that of Keras 3 and PyTorch, and a true "
        "sigmoid.",
        fading,
        {
            "xaxis": {"title": {"text": "step"}, "range": [0, 1.03 * steps[-1]]},
            "yaxis": {
                "title": {"text": "c"},
                "range": [low - 0.05 * (high - low), high + 0.05 * (high - low)],
            },
        },
        width=1.4,
    )
    gate_chart = Plot(
        "The three gates",
        "The three gate functions, with a dot on each at the forget bias.",
        curves,
        {"showlegend": False, "xaxis": {"title": {"text": "the gate's input"}}, "shapes": [at_bias]},
        phone={"showlegend": True},  # a phone shows it without the other chart
    )
    return Scene(
        f"The memory ends at {nd4j} in ND4J, at {keras} in Keras 3 and PyTorch, and at {true} with a true "
        "sigmoid.",
        [[memory_chart, gate_chart]],
        scrubber=Scrubber("Step", steps),
        warning="The memory overflows float32, so a line ends at its last finite value." * cut_short,
        table=lambda: stacked("gate", {name: {"step": range(len(c)), "c": c} for name, c in kept.items()}),
    )
