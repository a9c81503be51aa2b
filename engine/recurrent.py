"""An LSTM layer, forwards, as ND4J's `lstmLayer` defines it.

Callers see [T, B, H]: time, batch, unit. Inside, the batch is the last axis, so that one gate at one
step is one unbroken block of memory, and the gates are stacked o, i, f, g: the first three share an
activation, and the last three make the new c.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from looplab.engine.activations import SIGMOID, TANH, Activation
from looplab.engine.checks import Bools, Floats, InputError, Ints, bounded, floats, number, refuse

OUTPUT, INPUT, FORGET, CANDIDATE = range(4)


@dataclass(frozen=True, eq=False)
class Tape:
    """What the forward pass leaves for the backward pass. A row's padding steps hold no meaning."""

    gate: Activation
    cell: Activation
    out: Activation
    cell_clip: float | None
    weights: Floats  # [4H, H + I + 1]: wr, wx and the bias side by side
    peephole: Floats | None  # [3, H, 1]
    inputs: Floats  # [T + 1, H + I + 1, B]: the old h, x and a 1, which the weights multiply
    z: Floats  # [T, 4, H, B]: the gates before their activation
    gates: Floats  # [T, 4, H, B]
    c: Floats  # [T + 1, H, B], from c0
    out_c: Floats  # [T, H, B]
    lengths: Ints  # [B]
    real: Bools  # [T, 1, B]: False on padding


@dataclass(frozen=True, eq=False)
class LSTMTrace:
    """Every step of a run. `h`, `c`, `i`, `f`, `g` and `o` are [T, B, H]; the last states are [B, H].

    Past a row's length, c stays as it was and the others are 0.
    """

    h: Floats
    h_last: Floats
    c_last: Floats
    tape: Tape

    # Training reads none of these, so each is laid out only when it is first asked for.
    @cached_property
    def c(self) -> Floats:
        return np.where(self.tape.real, self.tape.c[1:], self.c_last.T).mT

    @cached_property
    def i(self) -> Floats:
        return self._gate(INPUT)

    @cached_property
    def f(self) -> Floats:
        return self._gate(FORGET)

    @cached_property
    def g(self) -> Floats:
        return self._gate(CANDIDATE)

    @cached_property
    def o(self) -> Floats:
        return self._gate(OUTPUT)

    def _gate(self, which: int) -> Floats:
        return np.where(self.tape.real, self.tape.gates[:, which], 0).mT


@np.errstate(all="ignore")  # A cell that overflows is a result: the trace shows where.
def lstm(
    x: ArrayLike,
    wx: ArrayLike,
    wr: ArrayLike,
    bias: ArrayLike,
    gate: Activation = SIGMOID,
    cell: Activation = TANH,
    out: Activation = TANH,
    h0: ArrayLike | None = None,
    c0: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    peephole: ArrayLike | None = None,
    cell_clip: float | None = None,
) -> LSTMTrace:
    """Run an LSTM over x [T, B, I], in the widest float type of x, wx and wr.

    wx [I, 4H], wr [H, 4H] and bias [4H] are in the order i, f, g, o, and peephole [3H] is i, f, o.
    h0 and c0 are [B, H], and 0 by default. lengths [B] counts each row's real steps.

        i, f = gate(x·wx + h·wr + bias + peephole·c)
        g    = cell(x·wx + h·wr + bias)
        c    = clip(f·c + i·g, ±cell_clip)
        o    = gate(x·wx + h·wr + bias + peephole·c), with the new c
        h    = o·out(c)
    """
    x, wx, wr = floats("x", x), floats("wx", wx), floats("wr", wr)
    if x.ndim != 3 or x.size == 0:
        raise InputError(f"x must have shape [T, B, I], each at least 1; got shape {list(x.shape)}.")
    if wr.ndim != 2 or wr.size == 0:
        raise InputError(f"wr must have shape [H, 4H], with H at least 1; got shape {list(wr.shape)}.")
    (steps, batch, width), units, dtype = x.shape, len(wr), np.result_type(x, wx, wr)
    wr = _finite("wr", wr, "[H, 4H]", (units, 4 * units), dtype)
    wx = _finite("wx", wx, "[I, 4H]", (width, 4 * units), dtype)
    bias = _finite("bias", bias, "[4H]", (4 * units,), dtype)
    for name, activation in ("gate", gate), ("cell", cell), ("out", out):
        if not isinstance(activation, Activation):
            refuse(name, activation, "an Activation, such as Activation(LSTMActivation.TANH)")
    if peephole is not None:
        peephole = _finite("peephole", peephole, "[3H]", (3 * units,), dtype)
        peephole = np.roll(peephole.reshape(3, units, 1), 1, axis=0)
    if cell_clip is not None:
        cell_clip = number("cell_clip", cell_clip, above=0)
    lengths = _lengths(lengths, steps, batch)
    real = np.arange(steps)[:, None, None] < lengths

    # With h, x and a 1 stacked, a single product a step feeds all four gates.
    weights = np.concatenate([wr, wx, bias[None]]).T
    weights = np.concatenate([weights[-units:], weights[:-units]])
    inputs = np.zeros((steps + 1, units + width + 1, batch), dtype)
    h, c = inputs[:, :units], np.zeros((steps + 1, units, batch), dtype)
    np.copyto(inputs[:-1, units:-1], x.mT, where=real)
    _finite("x", inputs[:-1, units:-1], "", (steps, width, batch), dtype)
    inputs[:, -1] = 1
    for name, given, state in ("h0", h0, h), ("c0", c0, c):
        if given is not None:
            state[0] = _finite(name, given, "[B, H]", (batch, units), dtype).T

    z, gates = np.empty((2, steps, 4, units, batch), dtype)
    tape = Tape(
        gate,
        cell,
        out,
        cell_clip,
        weights,
        peephole,
        inputs,
        z,
        gates,
        c,
        np.empty_like(c[1:]),
        lengths,
        real,
    )
    _run(tape)

    # Rows never mix, so it is cheaper to let short ones run on and discard that than to stop them.
    last = lengths, slice(None), np.arange(batch)
    np.copyto(h[1:], 0, where=~real)
    return LSTMTrace(h[1:].copy().mT, h[last], c[last], tape)


def _run(tape: Tape) -> None:
    """The loop over time, which fills the tape."""
    gate, cell, out, peephole, c = tape.gate.value, tape.cell.value, tape.out.value, tape.peephole, tape.c
    _, units, batch = c.shape
    for t, (z, gates) in enumerate(zip(tape.z, tape.gates, strict=True)):
        np.dot(tape.weights, tape.inputs[t], out=z.reshape(-1, batch))
        if peephole is not None:
            z[INPUT:CANDIDATE] += peephole[INPUT:] * c[t]
        gates[:CANDIDATE] = gate(z[:CANDIDATE])
        gates[CANDIDATE] = cell(z[CANDIDATE])
        new_c = np.add(gates[FORGET] * c[t], gates[INPUT] * gates[CANDIDATE], out=c[t + 1])
        if tape.cell_clip is not None:
            new_c.clip(-tape.cell_clip, tape.cell_clip, out=new_c)
        if peephole is not None:
            z[OUTPUT] += peephole[OUTPUT] * new_c
            gates[OUTPUT] = gate(z[OUTPUT])
        tape.out_c[t] = out_c = out(new_c)
        np.multiply(gates[OUTPUT], out_c, out=tape.inputs[t + 1, :units])


def shaped(name: str, value: object, axes: str, shape: tuple[int, ...], dtype: DTypeLike) -> Floats:
    """An array of exactly this shape, in this float type."""
    array = floats(name, value)
    if array.shape != shape:
        raise InputError(f"{name} must have shape {axes} = {list(shape)}; got shape {list(array.shape)}.")
    return array.astype(dtype, copy=False)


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
