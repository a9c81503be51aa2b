"""Backpropagation through time for `lstm`: exact, for every activation, peepholes, clip and lengths."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, refuse
from looplab.engine.recurrent import CANDIDATE, FORGET, INPUT, OUTPUT, LSTMTrace, Tape, shaped


@dataclass(frozen=True, eq=False)
class LSTMGradients:
    """The loss's gradient for each argument of `lstm`, in that argument's shape.

    `h` and `c` [T, B, H] are the whole gradient that reaches each step's state, by every route.
    """

    x: Floats
    wx: Floats
    wr: Floats
    bias: Floats
    peephole: Floats | None
    h0: Floats
    c0: Floats
    h: Floats
    c: Floats


@np.errstate(all="ignore")  # A gradient that explodes is a result.
def lstm_backward(
    trace: LSTMTrace,
    dh: ArrayLike | None = None,
    dh_last: ArrayLike | None = None,
    dc_last: ArrayLike | None = None,
) -> LSTMGradients:
    """Carry a loss's gradient back through a run of `lstm`.

    dh [T, B, H] is the gradient for `trace.h`; dh_last and dc_last [B, H] are those for `trace.h_last`
    and `trace.c_last`. One that is left out counts as 0, and so does dh on padding.
    """
    if not isinstance(trace, LSTMTrace):
        refuse("trace", trace, "the result of lstm()")
    tape = trace.tape
    (steps, batch, units), dtype = trace.h.shape, trace.h.dtype

    # These start as what the loss asks of each state directly. Slot 0 is the state before the first step.
    d_h, d_c = np.zeros((2, steps + 1, units, batch), dtype)
    if dh is not None:
        np.copyto(d_h[1:], shaped("dh", dh, "[T, B, H]", trace.h.shape, dtype).mT, where=tape.real)
    for name, given, state in ("dh_last", dh_last, d_h), ("dc_last", dc_last, d_c):
        if given is not None:
            state[tape.lengths, :, np.arange(batch)] += shaped(name, given, "[B, H]", (batch, units), dtype)

    d_z, h_by_c, c_by_old_c = _local_slopes(tape)
    d_inputs = np.empty_like(tape.inputs[1:])
    back = tape.weights.T
    for t in reversed(range(steps)):
        new_h, new_c, z = d_h[t + 1], d_c[t + 1], d_z[t]
        new_c += new_h * h_by_c[t]
        z[OUTPUT] *= new_h
        z[INPUT:] *= new_c
        # Two roads lead back a step: along the cell, and through the weights to the old h.
        d_c[t] += new_c * c_by_old_c[t]
        d_h[t] += np.dot(back, z.reshape(-1, batch), out=d_inputs[t])[:units]

    # Every step used the same weights, so their gradient is a sum over steps and rows.
    d_weights = np.tensordot(tape.inputs[:-1], d_z.reshape(steps, -1, batch), axes=([0, 2], [0, 2]))
    d_weights = np.concatenate([d_weights[:, units:], d_weights[:, :units]], axis=1)
    d_peephole = None
    if tape.peephole is not None:
        peeped = np.stack([tape.c[:-1], tape.c[:-1], tape.c[1:]], axis=1)
        products = d_z[:, [INPUT, FORGET, OUTPUT]] * peeped
        d_peephole = products.sum(axis=(0, 3), where=tape.real[:, None]).ravel()
    return LSTMGradients(
        x=d_inputs[:, units:-1].mT,
        wx=d_weights[units:-1],
        wr=d_weights[:units],
        bias=d_weights[-1],
        peephole=d_peephole,
        h0=d_h[0].T,
        c0=d_c[0].T,
        h=d_h[1:].mT,
        c=d_c[1:].mT,
    )


def _local_slopes(tape: Tape) -> tuple[Floats, Floats, Floats]:
    """The slopes within each step. None depends on a later step, so all steps are done at once.

    Returns [T, 4, H, B], which is ∂h/∂z for o and ∂c/∂z for i, f and g; then ∂h/∂c and ∂c/∂(old c).
    """
    o, i, f, g = tape.gates.swapaxes(0, 1)
    z_o, z_i, z_f, z_g = tape.z.swapaxes(0, 1)
    old_c, c = tape.c[:-1], tape.c[1:]
    by_z = np.empty_like(tape.z)

    # h = o·out(c)
    np.multiply(tape.gate.slope(z_o, o), tape.out_c, out=by_z[:, OUTPUT])
    h_by_c = o * tape.out.slope(c, tape.out_c)
    # c = f·(old c) + i·g
    np.multiply(tape.gate.slope(z_i, i), g, out=by_z[:, INPUT])
    np.multiply(tape.gate.slope(z_f, f), old_c, out=by_z[:, FORGET])
    np.multiply(tape.cell.slope(z_g, g), i, out=by_z[:, CANDIDATE])
    c_by_old_c = f

    if tape.peephole is not None:
        through = by_z[:, :CANDIDATE] * tape.peephole
        h_by_c = h_by_c + through[:, OUTPUT]
        c_by_old_c = c_by_old_c + through[:, INPUT] + through[:, FORGET]
    if tape.cell_clip is not None:
        # A c that sits at the clip no longer answers to what made it.
        free = abs(c) < tape.cell_clip
        by_z[:, INPUT:] = np.where(free[:, None], by_z[:, INPUT:], 0)
        c_by_old_c = np.where(free, c_by_old_c, 0)
    if not all(np.isfinite(slopes[tape.lengths.min() :]).all() for slopes in (by_z, h_by_c, c_by_old_c)):
        # No gradient enters padding, but if a row overflowed there, 0·∞ would leak out as NaN.
        by_z = np.where(tape.real[:, None], by_z, 0)
        h_by_c, c_by_old_c = np.where(tape.real, [h_by_c, c_by_old_c], 0)
    return by_z, h_by_c, c_by_old_c
