"""One step of a plain RNN and of an LSTM, forwards and backwards.

As in a textbook, a vector is a column. A batch is B columns side by side, so h, c and each gate are [H, B].
H is the number of units, and I the size of an input x. z is a value before its activation. An LSTM's z is
[4, H, B], in the order i, f, g, o: input gate, forget gate, candidate and output gate. Usually `gate` is the
sigmoid, and `cell` and `out` are tanh.

`d_c` is the loss's gradient for c, ∂loss/∂c. A slope is an activation's derivative where it was applied.
"""

from collections.abc import Callable

import numpy as np

from looplab.engine.checks import Floats

Function = Callable[[Floats], Floats]


def weighted_sums(weights: Floats, inputs: Floats) -> Floats:
    """z = Wr·h + Wx·x + b, for all of an LSTM's gates at once.

    `inputs` [H + I + 1, B] stacks the old h, x and a 1. `weights` has Wr, Wx and b side by side.
    """
    return np.dot(weights, inputs)


def rnn_step(weights: Floats, inputs: Floats, cell: Function) -> tuple[Floats, Floats]:
    """A plain RNN has no gates and no memory c. Its whole state is computed anew at every step."""
    z = weighted_sums(weights, inputs)
    h = cell(z)
    return z, h


def rnn_step_backward(d_h: Floats, slope: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Every step back multiplies the gradient by a slope and by Wr, so it soon vanishes or explodes."""
    d_z = d_h * slope
    return d_z, weighted_sums_backward(d_z, weights)


def lstm_memory(z: Floats, c_old: Floats, gate: Function, cell: Function) -> tuple[Floats, ...]:
    """The first half of a step: forget a part of the old memory c, and add a part of the candidate."""
    i, f = gate(z[:2])  # z[0] and z[1] in one call
    g = cell(z[2])
    c = f * c_old + i * g
    return i, f, g, c


def lstm_output(z: Floats, c: Floats, gate: Function, out: Function) -> tuple[Floats, ...]:
    """The second half: the output gate decides how much of the new memory shows in h."""
    o = gate(z[3])
    out_c = out(c)
    h = o * out_c
    return o, out_c, h


def lstm_output_backward(
    d_h: Floats, o: Floats, out_c: Floats, slope_o: Floats, slope_out: Floats
) -> tuple[Floats, Floats]:
    """Back through h = o · out(c). The gradient for one factor is d_h times the other factor."""
    d_z_o = d_h * (out_c * slope_o)
    d_c = d_h * (o * slope_out)
    return d_z_o, d_c


def lstm_memory_backward(d_c: Floats, c_old: Floats, gates: Floats, slopes: Floats) -> tuple[Floats, ...]:
    """Back through c = f · c_old + i · g. `gates` and their `slopes` are [4, H, B]."""
    i, f, g = gates[0], gates[1], gates[2]
    d_z_i = d_c * (g * slopes[0])
    d_z_f = d_c * (c_old * slopes[1])
    d_z_g = d_c * (i * slopes[2])
    # No weight and no slope lie on this route. While f is near 1, the gradient passes almost unchanged.
    d_c_old = d_c * f
    return d_z_i, d_z_f, d_z_g, d_c_old


def weighted_sums_backward(d_z: Floats, weights: Floats) -> Floats:
    """The gradient for `inputs`. Its first H rows are d_h of the step before, and the next I are d_x."""
    return np.dot(weights.T, d_z)


def weights_gradient(d_z: Floats, inputs: Floats) -> Floats:
    """Every step used the same weights, so their gradient adds d_z[t] · inputs[t]ᵀ over all T steps."""
    return np.tensordot(d_z, inputs, axes=([0, 2], [0, 2]))
