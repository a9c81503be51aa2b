"""A plain RNN, as `torch.nn.RNN`: the step of equations.py once for each word, forwards and backwards."""

from dataclasses import dataclass

import numpy as np

from looplab.engine.activations.functions import Activation
from looplab.engine.checks import Bools, Floats, Ints
from looplab.engine.recurrent.equations import rnn_step, rnn_step_backward, weights_gradient
from looplab.engine.recurrent.tape import stacked


@dataclass(frozen=True, eq=False)
class RNNTrace:
    """Every step of a run. The fields after `h_last` are for the backward pass, and have the batch last."""

    h: Floats  # [T, B, H], and 0 past a row's length
    h_last: Floats  # [B, H]
    cell: Activation
    weights: Floats  # [H, H + I + 1]: wr, wx and the bias side by side
    inputs: Floats  # [T + 1, H + I + 1, B]: the old h, x and a 1
    z: Floats  # [T, H, B]: h before its activation
    lengths: Ints  # [B]
    real: Bools  # [T, 1, B]: False on padding


@dataclass(frozen=True, eq=False)
class RNNGradients:
    """The loss's gradient for each argument of `run_rnn`, and for h before and after each step."""

    x: Floats
    wx: Floats
    wr: Floats
    bias: Floats
    h0: Floats  # [B, H]
    h: Floats  # [T, B, H]


@np.errstate(all="ignore")  # A state that overflows is a result.
def run_rnn(x: Floats, wx: Floats, wr: Floats, bias: Floats, lengths: Ints, cell: Activation) -> RNNTrace:
    """h = cell(x·wx + h·wr + bias) over x [T, B, I], from h = 0. wx is [I, H], wr [H, H] and bias [H]."""
    (steps, batch, _), units = x.shape, len(wr)
    real = np.arange(steps)[:, None, None] < lengths
    weights, inputs = stacked(x, wx, wr, bias, real)
    h = inputs[:, :units]  # a view, so that one step's h is the next step's input
    z = np.empty((steps, units, batch), weights.dtype)
    for t in range(steps):
        z[t], h[t + 1] = rnn_step(weights, inputs[t], cell.value)
    np.copyto(h[1:], 0, where=~real)
    return RNNTrace(h[1:].mT, h[lengths, :, np.arange(batch)], cell, weights, inputs, z, lengths, real)


@np.errstate(all="ignore")  # So is a gradient that explodes.
def rnn_backward(trace: RNNTrace, dh: Floats | None = None, dh_last: Floats | None = None) -> RNNGradients:
    """dh [T, B, H] is the loss's gradient for `trace.h`, and dh_last [B, H] for `trace.h_last`."""
    steps, batch, units = trace.h.shape
    slopes = np.where(trace.real, trace.cell.slope(trace.z, trace.h.mT), 0)

    # d_h[t] is for the state that enters step t, and d_h[t + 1] for the state that leaves it.
    d_h = np.zeros((steps + 1, units, batch), trace.z.dtype)
    if dh is not None:
        np.copyto(d_h[1:], dh.mT, where=trace.real)
    if dh_last is not None:
        d_h[trace.lengths, :, np.arange(batch)] += dh_last
    d_z, d_inputs = np.empty_like(trace.z), np.empty_like(trace.inputs[1:])
    for t in reversed(range(steps)):
        d_z[t], d_inputs[t] = rnn_step_backward(d_h[t + 1], slopes[t], trace.weights)
        d_h[t] += d_inputs[t, :units]

    d_weights = weights_gradient(d_z, trace.inputs[:-1]).T
    d_x = d_inputs[:, units:-1].mT
    return RNNGradients(d_x, d_weights[units:-1], d_weights[:units], d_weights[-1], d_h[0].T, d_h[1:].mT)
