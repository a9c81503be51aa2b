"""The bookkeeping of an LSTM: its arguments checked and packed, and room for every step's values.

The equations are in recurrent.py and backprop.py. Callers see [T, B, H]: time, batch, unit. On the tape
the batch is the last axis, so that one gate at one step is one unbroken block of memory.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from looplab.engine.activations import Activation, activation
from looplab.engine.checks import Bools, Floats, InputError, Ints, bounded, floats, number, refuse, shaped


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

    def weighted_sums(self, t: int) -> Floats:
        """x·wx + h·wr + bias at step t, [4, H, B]. It is written to `z[t]`, and that is what is returned.

        With h, x and a 1 stacked, a single product feeds all four gates.
        """
        z: Floats = self.z[t]
        np.dot(self.weights, self.inputs[t], out=z.reshape(len(self.weights), -1))
        return z

    def record(
        self, t: int, i: Floats, f: Floats, g: Floats, o: Floats, c: Floats, out_c: Floats, h: Floats
    ) -> None:
        """Keep what step t computed, each [H, B]."""
        gates = self.gates[t]
        gates[0], gates[1], gates[2], gates[3] = i, f, g, o
        self.c[t + 1], self.out_c[t], self.h[t + 1] = c, out_c, h


def new_tape(
    x: ArrayLike,
    wx: ArrayLike,
    wr: ArrayLike,
    bias: ArrayLike,
    gate: Activation,
    cell: Activation,
    out: Activation,
    h0: ArrayLike | None,
    c0: ArrayLike | None,
    lengths: ArrayLike | None,
    peephole: ArrayLike | None,
    cell_clip: float | None,
) -> Tape:
    """Check the arguments of `lstm`, and put them on a tape that is ready for the first step."""
    x, wx, wr = floats("x", x), floats("wx", wx), floats("wr", wr)
    if x.ndim != 3 or x.size == 0:
        raise InputError(f"x must have shape [T, B, I], each at least 1; got shape {list(x.shape)}.")
    if wr.ndim != 2 or wr.size == 0:
        raise InputError(f"wr must have shape [H, 4H], with H at least 1; got shape {list(wr.shape)}.")
    (steps, batch, width), units, dtype = x.shape, len(wr), np.result_type(x, wx, wr)
    wr = _finite("wr", wr, "[H, 4H]", (units, 4 * units), dtype)
    wx = _finite("wx", wx, "[I, 4H]", (width, 4 * units), dtype)
    bias = _finite("bias", bias, "[4H]", (4 * units,), dtype)
    if peephole is not None:
        peephole = _finite("peephole", peephole, "[3H]", (3 * units,), dtype).reshape(3, units, 1).copy()
    if cell_clip is not None:
        cell_clip = number("cell_clip", cell_clip, above=0)
    lengths = _lengths(lengths, steps, batch)
    real = np.arange(steps)[:, None, None] < lengths

    inputs = np.zeros((steps + 1, units + width + 1, batch), dtype)
    h, c = inputs[:, :units], np.zeros((steps + 1, units, batch), dtype)
    np.copyto(inputs[:-1, units:-1], x.mT, where=real)
    _finite("x", inputs[:-1, units:-1], "", (steps, width, batch), dtype)
    inputs[:, -1] = 1
    for name, given, state in ("h0", h0, h), ("c0", c0, c):
        if given is not None:
            state[0] = _finite(name, given, "[B, H]", (batch, units), dtype).T

    z, gates = np.empty((2, steps, 4, units, batch), dtype)
    return Tape(
        gate=activation("gate", gate),
        cell=activation("cell", cell),
        out=activation("out", out),
        cell_clip=cell_clip,
        weights=np.concatenate([wr, wx, bias[None]]).T,
        peephole=peephole,
        inputs=inputs,
        z=z,
        gates=gates,
        c=c,
        h=h,
        out_c=np.empty_like(c[1:]),
        lengths=lengths,
        real=real,
    )


def _finite(name: str, value: object, axes: str, shape: tuple[int, ...], dtype: DTypeLike) -> Floats:
    array = shaped(name, value, axes, shape, dtype)
    return array if np.isfinite(array).all() else bounded(name, array)


def _lengths(lengths: Any, steps: int, batch: int) -> Ints:
    if lengths is None:
        return np.full(batch, steps)
    counts = shaped("lengths", lengths, "[B]", (batch,), np.float64)
    if (counts != counts.round().clip(0, steps)).any():
        refuse("lengths", lengths, f"whole numbers from 0 to T = {steps}")
    return counts.astype(np.intp)
