"""How much of the last step's gradient reaches each earlier step, in the LSTM and in a plain RNN."""

from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import RNN_GAIN, setup_of
from looplab.lessons.activations.model.cells import CellRun, run_cell
from looplab.lessons.activations.model.reach import (
    EXPLODES_ABOVE,
    VANISHES_BELOW,
    lstm_reach,
    mean_forget_gate,
    rnn_reach,
    step_factors,
    steps_held,
)
from looplab.lessons.activations.views.catalogue import WIRES
from looplab.lessons.activations.views.cell import overflow_in_words
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, point, slot, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY, INK, PURPLE, tint
from looplab.lessons.kit.text import counted, format_number

LOOKS = {"LSTM": (BLUE, "solid", "circle"), "plain RNN": (PURPLE, "dash", "square")}


def reaches_of(run: CellRun, settings: Settings) -> dict[str, Floats]:
    """For each network, the share of the gradient at the start and after each step."""
    lstm = lstm_reach(run)
    return {"LSTM": lstm, "plain RNN": rnn_reach(run.setup, settings[RNN_GAIN], len(lstm) - 1)}


def backwards(settings: Settings) -> Scene:
    run = run_cell(setup_of(settings))
    reaches = reaches_of(run, settings)
    steps = len(reaches["LSTM"]) - 1
    lstm, rnn = (outcome_in_words(reach) for reach in reaches.values())
    lstm_now, rnn_now = (slot(name, colour=LOOKS[name][0]) for name in reaches)
    overflow = overflow_in_words(run)
    return Scene(
        f"Going back {counted(steps, 'step')}, the LSTM's gradient {lstm}. The plain RNN's {rnn}.",
        [[reach_chart(reaches), _factors(run, reaches)]],
        scrubber=Scrubber("Steps back", np.arange(steps + 1)),
        caption=f"The gradient is 1 at the last step. This far back, it is {lstm_now} in the LSTM and "
        f"{rnn_now} in the plain RNN, which has no gates.{_blocked(run, steps)}",
        values={name: reach[::-1] for name, reach in reaches.items()},
        warning=overflow and f"{overflow} The gradient starts from the step before.",
        table=lambda: (
            {"steps_back": range(steps + 1)} | {name: reach[::-1] for name, reach in reaches.items()}
        ),
    )


def _blocked(run: CellRun, steps: int) -> str:
    """Names the first step on the way back whose forget gate alone makes a gradient of 1 vanish."""
    shut = np.flatnonzero(mean_forget_gate(run, steps) < VANISHES_BELOW)
    if not (run.setup.has_one_route and len(shut)):
        return ""
    return f" At step {shut[-1] + 1} the forget gate is shut, which erases the memory and stops its gradient."


def outcome_in_words(reach: Floats) -> str:
    """What happens to a gradient on its way back: how far it grows or shrinks, and where it ends."""
    sizes = np.nan_to_num(reach[::-1], nan=np.inf, posinf=np.inf)
    events = {}  # by the number of steps back
    if sizes.max() > EXPLODES_ABOVE:
        how_far = f"to {format_number(sizes.max(), 2)}" if np.isfinite(sizes.max()) else "and overflows"
        events[int(sizes.argmax())] = f"explodes {how_far}"
    if sizes.min() < VANISHES_BELOW:
        events[int(sizes.argmin())] = f"vanishes to {format_number(sizes.min(), 2)}"
    words = [events[back] for back in sorted(events)] or ["holds"]
    if len(events) == 1 and (held := steps_held(reach)) > 1:
        words.insert(0, f"holds for {held} steps")
    ended = events and sizes[max(events)] == sizes[-1]
    return ", then ".join(words) + ("" if ended else f", and ends at {format_number(sizes[-1], 2)}")


def reach_chart(reaches: dict[str, Floats]) -> Plot:
    sizes = np.concatenate([*reaches.values(), [VANISHES_BELOW / 10, EXPLODES_ABOVE * 10]])
    powers = np.log10(sizes[np.isfinite(sizes) & (sizes > 0)]).clip(-99, 99)
    low, high = np.array([powers.min(), powers.max()]) + np.array([-0.06, 0.06]) * np.ptp(powers)
    steps = np.arange(len(reaches["LSTM"]))[::-1]
    traces: list[dict[str, Any]] = []
    for name, reach in reaches.items():
        colour, dash, symbol = LOOKS[name]
        # A log scale has no place for 0 or for overflow, so they run along its edges.
        y = np.nan_to_num(reach[::-1], nan=np.inf, posinf=np.inf).clip(10**low, 10**high)
        line = {"name": name, "x": upto(steps), "y": upto(y), "mode": "lines", "customdata": reach[::-1]}
        line |= {"line": {"color": colour, "dash": dash, "width": 3}}
        line["hovertemplate"] = "%{customdata:.3g} at step %{x}"
        dot = {"x": point(steps), "y": point(y), "mode": "markers", "showlegend": False, "hoverinfo": "skip"}
        traces += [
            line,
            dot | {"marker": {"color": colour, "symbol": symbol, "size": 11}, "cliponaxis": False},
        ]
    band = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": VANISHES_BELOW, "y1": EXPLODES_ABOVE}
    margin = (high - low) / 14
    zones = {
        "explodes": (max(np.log10(EXPLODES_ABOVE) + margin / 2, margin), GREY),
        "holds": (0, GREEN),
        "vanishes": (min(np.log10(VANISHES_BELOW) - margin / 2, -margin), GREY),
    }
    beside = {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 4, "showarrow": False}
    return Plot(
        "Gradient that arrives",
        f"The gradient's size at each earlier step, on a log scale, for the {' and the '.join(reaches)}.",
        traces,
        {
            "xaxis": _step_axis(steps[0], "step (gradient goes ←)"),
            "yaxis": {
                "type": "log",
                "range": [low, high],
                "dtick": 1 + (high - low) // 8,
                "ticklabelstandoff": 12,
            },
            "margin": {"r": 76},
            "shapes": [band | {"fillcolor": tint(GREEN, 0.1), "line": {"width": 0}, "layer": "below"}],
            "annotations": [
                beside | {"text": z, "y": y, "font": {"color": c}} for z, (y, c) in zones.items()
            ],
        },
        width=1.7,
    )


def _step_axis(last: int, title: str) -> dict[str, Any]:
    axis = {"title": {"text": title}, "range": [-0.02 * last, 1.02 * last], "zeroline": False}
    return axis | ({"dtick": 1} if last < 8 else {})


@np.errstate(all="ignore")
def _factors(run: CellRun, reaches: dict[str, Floats]) -> Plot:
    steps = np.arange(1, len(reaches["LSTM"]))
    factors = {name: step_factors(reach) for name, reach in reaches.items()}
    forget = mean_forget_gate(run, len(steps))
    gate = {
        "name": "forget gate" if run.setup.weights.units == 1 else "mean forget gate",
        "x": steps,
        "y": forget,
    }
    traces: list[dict[str, Any]] = [
        gate | {"mode": "lines", "line": {"color": tint(WIRES["f"][0], 0.4), "width": 9}}
    ]
    for name, factor in factors.items():
        colour, dash, symbol = LOOKS[name]
        line = {"name": name, "x": steps, "y": factor, "line": {"color": colour, "dash": dash, "width": 2}}
        traces.append(line | {"marker": {"symbol": symbol, "size": 5}})
    top = min(np.nanmax([*factors.values(), forget, np.ones(len(steps))]), 1e30)
    one = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 1, "y1": 1, "layer": "below"}
    return Plot(
        "Factor at each step",
        "The factor by which each step scales the gradient in both networks, with the LSTM's forget gate.",
        traces,
        {
            "showlegend": True,
            "xaxis": _step_axis(len(steps), "step"),
            "yaxis": {"range": [-0.03 * top, 1.1 * top], "hoverformat": ".3g"},
            "shapes": [one | {"line": {"color": INK, "width": 1}}],
            "margin": {"l": 36},
        },
    )
