"""Each function tried as a gate, which multiplies a memory at every step."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from looplab.lessons.activations.model.saturation import suits_a_gate
from looplab.lessons.activations.views.catalogue import FACTS
from looplab.lessons.activations.views.curve_chart import GAP, Trace, band, curve_chart, numbers
from looplab.lessons.activations.views.probed_curve import FEW, Probed
from looplab.lessons.activations.views.small_spaces import listed
from looplab.lessons.kit.declare.scene import Plot
from looplab.lessons.kit.stage.palette import SYMBOLS
from looplab.lessons.kit.text import format_number, plural

LAST = 10
STEPS = np.arange(LAST + 1)
Y_RANGE = -1.3, 2.6  # of both charts, so that one can read across them
SHARES = 0, 1
GATE_CAPTION = (
    "In the grey band, a gate keeps a share of the memory. Above the band it enlarges the memory, and "
    "below it flips the memory's sign."
)


def gate_summary(shown: Sequence[Probed]) -> str:
    fit = [each.name for each in shown if suits_a_gate(each.f)]
    if len(fit) == len(shown):
        which = f"as {listed(fit)} always {plural(len(fit), 'does', 'do')}"
    else:
        which = f"and here only {listed(fit)} always {plural(len(fit), 'does', 'do')}"
    rule = "A gate multiplies an LSTM's memory at every step. It should stay from 0 to 1, "
    rule += f"{which}." if fit else "and here no function always does."
    if len(shown) > FEW:
        return rule
    ends = listed([f"{format_number(each.y**LAST, 2)} with {each.name}" for each in shown])
    return f"{rule} With x = {format_number(shown[0].x, 6)} for {LAST} steps, a memory of 1 becomes {ends}."


def gate_charts(shown: Sequence[Probed], chosen: Sequence[str]) -> tuple[Plot, Plot]:
    return curve_chart("Gate", "y", shown, chosen, y_range=Y_RANGE, grey=SHARES), _memory(shown)


def _memory(shown: Sequence[Probed]) -> Plot:
    """What is left of a memory of 1 when nothing is added."""
    few = len(shown) <= FEW
    lines: list[Trace] = [
        {"name": each.name, "x": STEPS, "y": each.y**STEPS, "mode": "lines+markers"}
        | {"line": {"color": each.colour, "dash": FACTS[each.kind].dash, "width": 3 if few else 2}}
        | {"marker": {"symbol": symbol, "size": 9}}
        for each, symbol in zip(shown, cycle(SYMBOLS))
    ]
    left = [each.y**LAST for each in shown]
    ends = [numbers(shown, left, [LAST + GAP] * len(shown), Y_RANGE, "right", 2)] if few else []
    # A long legend would cover the lines, so it stands beside the chart.
    side = {"x": 0.99, "xanchor": "right"} if few else {"x": 1.02, "xanchor": "left"}
    return Plot(
        "Memory",
        "A memory that starts at 1, after each of ten steps through each function's gate.",
        lines + ends,
        {
            "showlegend": True,
            "legend": side | {"orientation": "v", "y": 0.99, "yanchor": "top"},
            "xaxis": {"title": {"text": "step"}, "range": [-0.3, LAST + GAP], "zeroline": False},
            "yaxis": {"range": Y_RANGE, "hoverformat": ".3g"},
            "margin": {"l": 34, "t": 8, "r": 84},
            "shapes": [band(*SHARES)],
        },
        height=250,
    )
