"""Backpropagation through time for `lstm`: the backward step of equations.py, last word first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, refuse, shaped
from looplab.engine.recurrent import equations
from looplab.engine.recurrent.lstm import CANDIDATE, FORGET, INPUT, OUTPUT, LSTMTrace
from looplab.engine.recurrent.tape import Tape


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
    tape, (steps, batch, units) = trace.tape, trace.h.shape
    gates, c_old, out_c, slopes, slope_out = _factors(tape)
    peephole, cell_clip = tape.peephole, tape.cell_clip

    # d_h[t] and d_c[t] are for the state that enters step t, and [t + 1] for the state that leaves it.
    d_h, d_c = _direct_gradients(trace, dh, dh_last, dc_last)
    d_z, d_inputs = np.empty_like(tape.z), np.empty_like(tape.inputs[1:])
    for t in reversed(range(steps)):
        d_z_o, d_c_by_h = equations.lstm_output_backward(
            d_h[t + 1], gates[t, OUTPUT], out_c[t], slopes[t, OUTPUT], slope_out[t]
        )
        d_c[t + 1] += d_c_by_h
        if peephole is not None:  # one more route from c, through the gate that looks at it
            d_c[t + 1] += d_z_o * peephole[2]

        d_z_i, d_z_f, d_z_g, d_c_old = equations.lstm_memory_backward(
            d_c[t + 1], c_old[t], gates[t], slopes[t]
        )
        if cell_clip is not None:  # A c that sits at the clip does not move when the values that made it do.
            is_free = abs(tape.c[t + 1]) < cell_clip
            d_z_i, d_z_f, d_z_g, d_c_old = np.where(is_free, [d_z_i, d_z_f, d_z_g, d_c_old], 0)
        if peephole is not None:
            d_c_old += d_z_i * peephole[0] + d_z_f * peephole[1]
        d_c[t] += d_c_old

        d_z[t, INPUT], d_z[t, FORGET], d_z[t, CANDIDATE], d_z[t, OUTPUT] = d_z_i, d_z_f, d_z_g, d_z_o
        d_inputs[t] = equations.weighted_sums_backward(d_z[t].reshape(-1, batch), tape.weights)
        d_h[t] += d_inputs[t, :units]

    d_weights = equations.weights_gradient(d_z.reshape(steps, -1, batch), tape.inputs[:-1]).T
    d_peephole = None
    if peephole is not None:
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


def _direct_gradients(
    trace: LSTMTrace, dh: ArrayLike | None, dh_last: ArrayLike | None, dc_last: ArrayLike | None
) -> tuple[Floats, Floats]:
    """The gradients for h and c, [T + 1, H, B], that come straight from the loss, not from a later step."""
    tape, (steps, batch, units), dtype = trace.tape, trace.h.shape, trace.h.dtype
    d_h, d_c = np.zeros((2, steps + 1, units, batch), dtype)
    if dh is not None:
        np.copyto(d_h[1:], shaped("dh", dh, "[T, B, H]", trace.h.shape, dtype).mT, where=tape.real)
    for name, given, d_state in ("dh_last", dh_last, d_h), ("dc_last", dc_last, d_c):
        if given is not None:
            d_state[tape.lengths, :, np.arange(batch)] += shaped(name, given, "[B, H]", (batch, units), dtype)
    return d_h, d_c


def _factors(tape: Tape) -> tuple[Floats, ...]:
    """The gates, the old c, out(c), the gates' slopes and out's slope, for every step.

    No slope depends on a later step, so all are computed at once, which is faster than in the loop.
    """
    slopes = tape.gate.slope(tape.z, tape.gates)
    slopes[:, CANDIDATE] = tape.cell.slope(tape.z[:, CANDIDATE], tape.gates[:, CANDIDATE])
    slope_out = tape.out.slope(tape.c[1:], tape.out_c)
    factors = tape.gates, tape.c[:-1], tape.out_c, slopes, slope_out
    if all(np.isfinite(each[tape.lengths.min() :]).all() for each in factors):
        return factors
    # No gradient enters padding, but if a row overflowed there, 0 · ∞ would leak out as NaN.
    return tuple(np.where(tape.real if each.ndim == 3 else tape.real[:, None], each, 0) for each in factors)
