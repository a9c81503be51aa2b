"""Each experiment's set-up, drawn before the prediction. None shows a result."""

from dataclasses import replace

import numpy as np

from looplab.engine import Activation
from looplab.engine.activations.functions import TANH
from looplab.lessons.activations.controls import EDGE, FORGET_BIAS, setup_of
from looplab.lessons.activations.model.cells import Setup
from looplab.lessons.activations.views.catalogue import FACTS, WIRES, name_of
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREY
from looplab.lessons.kit.text import format_number

_X = np.linspace(-EDGE, EDGE, 101)


def _functions(title: str, *functions: Activation) -> Plot:
    lines = [
        {"name": name_of(f), "x": _X, "y": f(_X), "mode": "lines"}
        | {"line": {"color": FACTS[f.kind.name].colour, "dash": "dot" if k else "solid", "width": 3}}
        for k, f in enumerate(functions)
    ]
    alt = f"The curve of {' and of '.join(map(name_of, functions))}."
    return Plot(title, alt, lines, {"showlegend": True, "xaxis": {"title": {"text": "input"}}})


def forget_gate(settings: Settings) -> Scene:
    setup, z = setup_of(settings), settings[FORGET_BIAS]
    chart, f = _functions("The forget gate", setup.gate), float(setup.gate(z))
    marker = {"color": WIRES["f"][0], "size": 14}
    dot = {"name": "this gate", "x": [z], "y": [f], "mode": "markers", "marker": marker}
    return Scene(
        f"At each of the {setup.steps} steps, the forget gate's input is {format_number(z)} and its value is "
        f"{format_number(f)}.",
        [[replace(chart, data=[*chart.data, dot])]],
    )


def relu_for_tanh(settings: Settings) -> Scene:
    setup = setup_of(settings)
    return Scene(
        f"{name_of(setup.cell)} takes the place of tanh, and the gates stay {name_of(setup.gate)}s.",
        [[_functions("The candidate and the output", setup.cell, TANH), _functions("The gates", setup.gate)]],
    )


def padded_input(settings: Settings) -> Scene:
    setup = setup_of(settings)
    return Scene(
        f"The LSTM reads {len(setup.x)} words, and then {setup.pads} zeros of padding.", [[_input(setup)]]
    )


def _input(setup: Setup) -> Plot:
    x, words = setup.padded_x, len(setup.x)
    steps = np.arange(1, len(x) + 1)
    dots = {"x": steps, "y": x, "mode": "markers+text", "textposition": "top center"}
    dots |= {"text": ["word"] * words + ["padding"] * setup.pads}
    dots |= {"marker": {"size": 14, "color": [BLUE] * words + [GREY] * setup.pads}}
    layout = {
        "showlegend": False,
        "xaxis": {"title": {"text": "step"}, "dtick": 1, "range": [0.4, len(x) + 0.6]},
        "yaxis": {"title": {"text": "input x"}, "range": [min(x) - 0.2, max(x) + 0.4]},
    }
    return Plot("The input", "The input at each step: the words, and then zeros.", [dots], layout)
