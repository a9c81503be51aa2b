"""Room for the values of every step of an LSTM, which the backward pass needs again.

Callers see [T, B, H]: time, batch, unit. On the tape the batch is the last axis, as in the equations, so one
gate at one step is one unbroken block of memory.
"""

from dataclasses import dataclass

import numpy as np

from looplab.engine.activations.functions import Activation
from looplab.engine.checks import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Tape:
    """What the forward pass leaves for the backward pass. A row's padding steps hold no meaning."""

    gate: Activation
    cell: Activation
    out: Activation
    cell_clip: float | None
    weights: Floats  # [4H, H + I + 1]: wr, wx and the bias side by side
    peephole: Floats | None  # [3, H, 1]: for i, f and o
    inputs: Floats  # [T + 1, H + I + 1, B]: the old h, x and a 1, which the weights multiply
    z: Floats  # [T, 4, H, B]: i, f, g and o before their activation
    gates: Floats  # [T, 4, H, B]: i, f, g and o
    c: Floats  # [T + 1, H, B], from c0
    h: Floats  # [T + 1, H, B], from h0. It is a view of `inputs`, so one step's h feeds the next step.
    out_c: Floats  # [T, H, B]
    lengths: Ints  # [B]
    real: Bools  # [T, 1, B]: False on padding

    def record(
        self,
        t: int,
        z: Floats,
        i: Floats,
        f: Floats,
        g: Floats,
        o: Floats,
        c: Floats,
        out_c: Floats,
        h: Floats,
    ) -> None:
        """Keep what step t computed."""
        gates = self.gates[t]
        gates[0], gates[1], gates[2], gates[3] = i, f, g, o
        self.z[t], self.c[t + 1], self.out_c[t], self.h[t + 1] = z, c, out_c, h


def new_tape(
    x: Floats,
    wx: Floats,
    wr: Floats,
    bias: Floats,
    lengths: Ints,
    activations: tuple[Activation, Activation, Activation],
    peephole: Floats | None = None,
    cell_clip: float | None = None,
) -> Tape:
    """A tape for x [T, B, I] that is ready for the first step, with h and c at 0."""
    (steps, batch, _), units = x.shape, len(wr)
    real = np.arange(steps)[:, None, None] < lengths
    weights, inputs = stacked(x, wx, wr, bias, real)
    z, gates = np.empty((2, steps, 4, units, batch), weights.dtype)
    c = np.zeros((steps + 1, units, batch), weights.dtype)
    h, out_c = inputs[:, :units], np.empty_like(c[1:])
    return Tape(*activations, cell_clip, weights, peephole, inputs, z, gates, c, h, out_c, lengths, real)


def stacked(x: Floats, wx: Floats, wr: Floats, bias: Floats, real: Bools) -> tuple[Floats, Floats]:
    """The weights, and the inputs [T + 1, H + I + 1, B] of every step, as `weighted_sums` takes them."""
    (steps, batch, width), units = x.shape, len(wr)
    inputs = np.zeros((steps + 1, units + width + 1, batch), wr.dtype)
    np.copyto(inputs[:-1, units:-1], x.mT, where=real)
    inputs[:, -1] = 1
    return np.concatenate([wr, wx, bias[None]]).T, inputs
