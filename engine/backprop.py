"""Backpropagation through time for `lstm`: exact, for every activation, peepholes, clip and lengths.

`d_c` is the loss's gradient for c, ∂loss/∂c. `dh_dc` is a slope within one step, ∂h/∂c. The chain rule
multiplies the two kinds: what c receives through h is `d_h * dh_dc`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, refuse, shaped
from looplab.engine.recurrent import CANDIDATE, FORGET, INPUT, OUTPUT, LSTMTrace
from looplab.engine.tape import Tape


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


class Slopes(NamedTuple):
    """The slopes within each step, [T, H, B]. z is a gate before its activation."""

    dh_dc: Floats
    dh_dz_o: Floats
    dc_dz_ifg: Floats  # [T, 3, H, B]
    dc_dc_old: Floats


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
    steps, batch, units = trace.h.shape
    dh_dc, dh_dz_o, dc_dz_ifg, dc_dc_old = _slopes(tape)

    # d_h[t] and d_c[t] are for the state that enters step t, and [t + 1] for the state that leaves it.
    d_h, d_c = _direct_gradients(trace, dh, dh_last, dc_last)
    d_z, d_inputs = np.empty_like(tape.z), np.empty_like(tape.inputs[1:])
    for t in reversed(range(steps)):
        # h = o·out(c)
        d_z[t, OUTPUT] = d_h[t + 1] * dh_dz_o[t]
        d_c[t + 1] += d_h[t + 1] * dh_dc[t]
        # c = f·(old c) + i·g
        d_z[t, :OUTPUT] = d_c[t + 1] * dc_dz_ifg[t]
        d_c[t] += d_c[t + 1] * dc_dc_old[t]
        # z = weights·inputs, where the inputs are the old h, x and a 1
        d_inputs[t] = np.dot(tape.weights.T, d_z[t].reshape(-1, batch))
        d_h[t] += d_inputs[t, :units]

    # Every step used the same weights, so their gradient is a sum over steps and rows.
    d_weights = np.tensordot(tape.inputs[:-1], d_z.reshape(steps, -1, batch), axes=([0, 2], [0, 2]))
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


def _slopes(tape: Tape) -> Slopes:
    """No slope depends on a later step, so all steps are done at once, which is faster than in the loop."""
    i, f, g, o = tape.gates.swapaxes(0, 1)
    z_i, z_f, z_g, z_o = tape.z.swapaxes(0, 1)
    c_old, c = tape.c[:-1], tape.c[1:]

    # h = o·out(c)
    dh_dz_o = tape.out_c * tape.gate.slope(z_o, o)
    dh_dc = o * tape.out.slope(c, tape.out_c)
    # c = f·(old c) + i·g
    dc_dz = np.empty_like(tape.z[:, :OUTPUT])
    dc_dz[:, INPUT] = g * tape.gate.slope(z_i, i)
    dc_dz[:, FORGET] = c_old * tape.gate.slope(z_f, f)
    dc_dz[:, CANDIDATE] = i * tape.cell.slope(z_g, g)
    dc_dc_old = f

    if tape.peephole is not None:
        # A peephole is one more route from c, through the gate that looks at it.
        peephole_i, peephole_f, peephole_o = tape.peephole
        dh_dc = dh_dc + dh_dz_o * peephole_o
        dc_dc_old = dc_dc_old + dc_dz[:, INPUT] * peephole_i + dc_dz[:, FORGET] * peephole_f
    if tape.cell_clip is not None:
        # A c that sits at the clip does not move when the values that made it do.
        free = abs(c) < tape.cell_clip
        dc_dz = np.where(free[:, None], dc_dz, 0)
        dc_dc_old = np.where(free, dc_dc_old, 0)
    if not all(np.isfinite(each[tape.lengths.min() :]).all() for each in (dh_dc, dh_dz_o, dc_dz, dc_dc_old)):
        # No gradient enters padding, but if a row overflowed there, 0·∞ would leak out as NaN.
        dc_dz = np.where(tape.real[:, None], dc_dz, 0)
        dh_dc, dh_dz_o, dc_dc_old = np.where(tape.real, [dh_dc, dh_dz_o, dc_dc_old], 0)
    return Slopes(dh_dc, dh_dz_o, dc_dz, dc_dc_old)
