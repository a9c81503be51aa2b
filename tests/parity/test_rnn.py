"""The plain RNN against `torch.nn.RNN`, on rows of unequal length."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from looplab.engine import Activation
from looplab.engine.recurrent.rnn import rnn_backward, run_rnn


@pytest.mark.parametrize("cell", ["tanh", "relu"])
@pytest.mark.parametrize("seed", range(10))
def test_the_states_and_every_gradient(cell, seed):
    rng = np.random.default_rng(seed)
    steps, rows, size, units = rng.integers(1, [9, 5, 4, 6]).tolist()
    lengths = rng.integers(1, steps + 1, rows)
    shapes = (steps, rows, size), (size, units), (units, units), (units,), (steps, rows, units), (rows, units)
    x, wx, wr, bias, dh, dh_last = (rng.normal(size=shape) for shape in shapes)
    trace = run_rnn(x, wx, wr, bias, lengths, Activation(cell.upper()))
    grads = rnn_backward(trace, dh, dh_last)

    layer = torch.nn.RNN(size, units, nonlinearity=cell, dtype=torch.float64)
    given = {"weight_ih_l0": wx.T, "weight_hh_l0": wr.T, "bias_ih_l0": bias, "bias_hh_l0": 0 * bias}
    layer.load_state_dict({name: torch.tensor(array) for name, array in given.items()})
    inputs, h0 = (torch.tensor(each, requires_grad=True) for each in (x, np.zeros((1, rows, units))))
    packed, last = layer(pack_padded_sequence(inputs, lengths, enforce_sorted=False), h0)
    h, _ = pad_packed_sequence(packed, total_length=steps)
    ((h * torch.tensor(dh)).sum() + (last[0] * torch.tensor(dh_last)).sum()).backward()

    for ours, theirs in [
        (trace.h, h.detach()),
        (trace.h_last, last[0].detach()),
        (grads.x, inputs.grad),
        (grads.h0, h0.grad[0]),
        (grads.wx, layer.weight_ih_l0.grad.T),
        (grads.wr, layer.weight_hh_l0.grad.T),
        (grads.bias, layer.bias_ih_l0.grad),
    ]:
        assert_allclose(ours, theirs, rtol=1e-9, atol=1e-12)
