"""Each function tried as a gate, which multiplies a memory at every step."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.activations.model.saturation import suits_a_gate
from looplab.lessons.activations.views.catalogue import FACTS
from looplab.lessons.activations.views.probed_curve import FEW, Curve
from looplab.lessons.activations.views.small_spaces import listed
from looplab.lessons.kit.declare.scene import Plot, at, slot
from looplab.lessons.kit.stage.palette import GREY, SYMBOLS, tint
from looplab.lessons.kit.text import format_number

STEPS = np.arange(11)
Y_RANGE = -1.3, 2.6  # of both charts, so that one can read across them
SHARE_BAND = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": 0, "y1": 1, "layer": "below"} | {
    "fillcolor": tint(GREY, 0.14),
    "line": {"width": 0},
}


def _memory(curve: Curve) -> Floats:
    """What is left of a memory of 1 when nothing is added, as [gate inputs, steps]."""
    memory: Floats = (curve.y[:, None] ** STEPS).astype(np.float32)
    return memory


def gate_summary(shown: Sequence[Curve], frame: int) -> str:
    fit = [curve.name for curve in shown if suits_a_gate(curve.f)]
    if len(fit) == len(shown):
        which = f"as {listed(fit)} always {'do' if len(fit) > 1 else 'does'}"
    else:
        which = f"and here only {listed(fit)} always {'do' if len(fit) > 1 else 'does'}"
    rule = "A gate multiplies an LSTM's memory at every step. It should stay from 0 to 1, "
    rule += f"{which}." if fit else "and here no function always does."
    if len(shown) > FEW:
        return rule
    ends = listed([f"{format_number(_memory(curve)[frame, -1], 2)} with {curve.name}" for curve in shown])
    x = format_number(shown[0].x[frame], 6)
    return f"{rule} With x = {x} for {STEPS[-1]} steps, a memory of 1 becomes {ends}."


def memory_chart(shown: Sequence[Curve]) -> Plot:
    lines: list[dict[str, Any]] = [
        {"name": curve.name, "x": STEPS, "y": at(_memory(curve)), "mode": "lines+markers"}
        | {"line": {"color": FACTS[curve.kind].colour, "dash": FACTS[curve.kind].dash, "width": 2.4}}
        | {"marker": {"symbol": symbol, "size": 8}}
        for curve, symbol in zip(shown, cycle(SYMBOLS))
    ]
    # A long legend would cover the lines, so it stands beside the chart.
    side = {"x": 1.02, "xanchor": "left"} if len(shown) > FEW else {"x": 0.99, "xanchor": "right"}
    return Plot(
        "Memory",
        "A memory that starts at 1, after each of ten steps through each function's gate.",
        lines,
        {
            "showlegend": True,
            "legend": side | {"orientation": "v", "y": 0.99, "yanchor": "top"},
            "xaxis": {"title": {"text": "step"}, "range": [-0.3, STEPS[-1] + 0.3], "zeroline": False},
            "yaxis": {"range": Y_RANGE, "hoverformat": ".3g"},
            "margin": {"l": 34, "t": 8},
            "shapes": [SHARE_BAND],
        },
        height=250,
    )


def gate_caption(shown: Sequence[Curve]) -> str:
    gates = [f"{slot(f'y-{c.kind}', colour=FACTS[c.kind].colour)} with {c.name}" for c in shown]
    return f"At this x, the gate is {listed(gates)}. " * (len(shown) <= FEW) + (
        "In the grey band, a gate keeps a share of the memory. Above the band it enlarges the memory, and "
        "below it flips the memory's sign."
    )
