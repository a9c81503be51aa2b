"""The smallest RNN, with one unit and five steps, and each multiplication on the gradient's way back."""

import numpy as np

from looplab.lessons.activations.controls import RNN_ACTIVATION, RNN_GAIN, RNN_INPUT, function
from looplab.lessons.activations.model.reach import RNNRun, rnn_run, verdict
from looplab.lessons.activations.views.catalogue import name_of
from looplab.lessons.activations.views.rnn_diagram import GRADIENT, SLOPE, STEPS, rnn_diagram
from looplab.lessons.kit.declare.scene import Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.arithmetic import EXACT, checkable
from looplab.lessons.kit.text import format_number


def plain_rnn(settings: Settings) -> Scene:
    x, w, f = settings[RNN_INPUT], settings[RNN_GAIN], function(settings, settings[RNN_ACTIVATION])
    run = rnn_run((x,) * STEPS, f, w)
    slopes = run.slopes[:, 0]
    # `reach` is a length. With one unit, the gradient's sign is that of the factors that it has met.
    gradients = run.reach * np.append(np.cumprod(np.sign(slopes[::-1]))[::-1], 1) + 0.0
    # There is a frame for each multiplication, from the last step backwards.
    terms = checkable(lambda a, b, c: a * b * c, gradients[:0:-1], slopes[::-1], np.full(STEPS, w))
    values = dict(zip(("before", "slope", "w", "after"), terms, strict=True))
    colours = GRADIENT, SLOPE, "", GRADIENT
    before, slope, weight, after = (slot(n, EXACT, c) for n, c in zip(values, colours, strict=True))
    return Scene(
        _summary(run, w, name_of(f)),
        [[rnn_diagram(run, gradients, x, w, f)]],
        scrubber=Scrubber("Back through step", np.arange(STEPS, 0, -1), seconds=4),
        caption=f"gradient × slope of {name_of(f)} × w = {before} × {slope} × {weight} = <b>{after}</b>",
        values=values,
        table=lambda: {
            "step": np.arange(STEPS, -1, -1),
            "gradient": gradients[::-1],
            "h": np.append(run.h[::-1, 0], 0),
            "slope": np.append(slopes[::-1], np.nan),
        },
    )


def _summary(run: RNNRun, w: float, name: str) -> str:
    size, slopes = float(run.reach[0]), run.slopes[:, 0]
    if size == 0:
        flat = np.flatnonzero(slopes == 0) + 1
        why = f"the slope of {name} is 0 at step {flat[-1]}" if len(flat) else f"w is {format_number(w)}"
        return f"No gradient reaches the start, because {why}."
    arrives = format_number(size, 2)
    change = "is still 1" if arrives == "1" else f"has {'grown' if size > 1 else 'shrunk'} to {arrives}"
    outcome = {"vanishes": ": it has vanished", "explodes": ": it has exploded"}.get(verdict(size), "")
    low, high = (format_number(f, 2 + (abs(f) >= 1)) for f in np.sort(w * slopes)[[0, -1]].tolist())
    factors = low if low == high else f"a factor from {low} to {high}"
    return f"Each step back multiplies the gradient by {factors}. At the start, its size {change}{outcome}."
