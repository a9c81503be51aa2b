"""The smallest RNN: one unit and five steps, with each multiplication on the gradient's way back."""

import numpy as np

from looplab.lessons.activations.controls import RNN_GAIN
from looplab.lessons.activations.model.cells import NAMED, Setup
from looplab.lessons.activations.model.reach import rnn_reach, rnn_slopes
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, slot, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.arithmetic import EXACT, checkable
from looplab.lessons.kit.stage.palette import PURPLE
from looplab.lessons.kit.text import format_number

INPUT, STEPS = 0.5, 5
_SETUP = Setup((INPUT,) * STEPS, NAMED["ones"])


def plain_rnn(settings: Settings) -> Scene:
    w, steps = settings[RNN_GAIN], np.arange(STEPS, -1, -1)
    arrives, slopes = rnn_reach(_SETUP, w, STEPS)[::-1], rnn_slopes(_SETUP, w, STEPS)[::-1, 0]
    # A frame for each multiplication, from the last step backwards.
    terms = checkable(lambda a, b, c: a * b * c, arrives[:-1], slopes, np.full(STEPS, w))
    values = dict(zip(("before", "slope", "w", "after"), terms, strict=True))
    before, slope, weight, after = (slot(name, EXACT) for name in values)
    bar = {"type": "bar", "marker": {"color": PURPLE}, "textposition": "outside", "hoverinfo": "skip"}
    labels = [format_number(size, 2) for size in arrives]
    chart = Plot(
        "Gradient that arrives",
        "A bar for the gradient at each step. It is 1 at the last step, and shrinks towards the start.",
        [
            bar | {"x": steps[:1], "y": arrives[:1], "text": labels[:1]},
            bar | {"name": "gradient", "x": upto(steps[1:]), "y": upto(arrives[1:]), "text": labels[1:]},
        ],
        {
            "showlegend": False,
            "barmode": "overlay",
            "xaxis": {
                "title": {"text": "the gradient travels this way ←"},
                "range": [-0.5, STEPS + 0.5],
                "tickvals": steps,
                "ticktext": [f"step {step}" if step else "start" for step in steps],
            },
            "yaxis": {"range": [0, 1.15]},
        },
    )
    return Scene(
        f"A gradient of 1 at step {STEPS} has shrunk to {labels[-1]} when it reaches the start.",
        [[chart]],
        scrubber=Scrubber("Back through step", steps[:-1]),
        caption=f"gradient × slope of tanh × w = {before} × {slope} × {weight} = <b>{after}</b>",
        values=values,
        table=lambda: {"step": steps, "gradient": arrives},
    )
