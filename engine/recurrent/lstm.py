"""An LSTM layer, forwards, as ND4J's `lstmLayer` defines it: the step of equations.py, once for each word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.activations.functions import SIGMOID, TANH, Activation
from looplab.engine.checks import Floats
from looplab.engine.recurrent.arguments import checked_tape
from looplab.engine.recurrent.equations import lstm_memory, lstm_output, weighted_sums
from looplab.engine.recurrent.tape import Tape

INPUT, FORGET, CANDIDATE, OUTPUT = range(4)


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
    return run_lstm(checked_tape(x, wx, wr, bias, gate, cell, out, h0, c0, lengths, peephole, cell_clip))


@np.errstate(all="ignore")  # A cell that overflows is a result: the trace shows where.
def run_lstm(tape: Tape) -> LSTMTrace:
    """The loop over time, which fills the tape. Each gate and state is [H, B]."""
    gate, cell, out = tape.gate.value, tape.cell.value, tape.out.value
    peephole, cell_clip = tape.peephole, tape.cell_clip
    c = tape.c[0]
    for t in range(len(tape.z)):
        z = weighted_sums(tape.weights, tape.inputs[t]).reshape(4, *c.shape)
        if peephole is not None:
            z[:CANDIDATE] += peephole[:2] * c  # i and f look at the old c
        i, f, g, c = lstm_memory(z, c, gate, cell)
        if cell_clip is not None:
            c = c.clip(-cell_clip, cell_clip)
        if peephole is not None:
            z[OUTPUT] += peephole[2] * c  # o looks at the new c
        o, out_c, h = lstm_output(z, c, gate, out)
        tape.record(t, z, i, f, g, o, c, out_c, h)

    # Rows never mix, so it is cheaper to let short ones run on and discard that than to stop them.
    np.copyto(tape.h[1:], 0, where=~tape.real)
    last = np.s_[tape.lengths, :, np.arange(len(tape.lengths))]
    return LSTMTrace(h=tape.h[1:].copy().mT, h_last=tape.h[last], c_last=tape.c[last], tape=tape)
