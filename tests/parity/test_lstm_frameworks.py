"""The LSTM forwards against ONNX Runtime, and backwards against PyTorch, on seeded random settings."""

import numpy as np
import onnxruntime
import pytest
import torch
from numpy.testing import assert_allclose
from onnx import TensorProto, helper

from looplab.engine.activations.functions import Activation, LSTMActivation
from looplab.engine.recurrent.backprop import lstm_backward
from looplab.engine.recurrent.lstm import lstm
from looplab.lessons.activations.views.catalogue import FACTS
from tests.lstm_cases import random_arrays


def random_case(seed):
    rng = np.random.default_rng(seed)
    steps, batch, width, units = rng.integers(1, 6, 4).tolist()
    return rng, random_arrays(seed, steps, batch, width, units), rng.integers(1, steps + 1, batch)


def onnx_lstm(arrays, lengths, activations):
    def reordered(array, order):
        return np.concatenate([np.split(array, len(order), axis=-1)[k] for k in order], axis=-1)

    iofc = [0, 3, 1, 2]
    bias = reordered(arrays["bias"], iofc)
    feed = {
        "X": arrays["x"],
        "W": reordered(arrays["wx"], iofc).T[None],
        "R": reordered(arrays["wr"], iofc).T[None],
        "B": np.concatenate([bias, 0 * bias])[None],
        "lengths": lengths.astype(np.int32),
        "h0": arrays["h0"][None],
        "c0": arrays["c0"][None],
        "P": reordered(arrays["peephole"], [0, 2, 1])[None],
    }
    # ONNX lists α and β only for the functions that have them.
    parameters = {
        f"activation_{name}": values
        for name in ("alpha", "beta")
        if (values := [getattr(f, name) for f in activations if getattr(f, name) is not None])
    }
    names = [FACTS[f.kind.name].onnx for f in activations]
    outputs = ["h", "h_last", "c_last"]
    node = helper.make_node(
        "LSTM", list(feed), outputs, hidden_size=len(arrays["wr"]), activations=names, **parameters
    )
    graph = helper.make_graph(
        [node],
        "lstm",
        [
            helper.make_tensor_value_info(k, helper.np_dtype_to_tensor_dtype(v.dtype), v.shape)
            for k, v in feed.items()
        ],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=8)
    h, h_last, c_last = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
    return {"h": h[:, 0], "h_last": h_last[0], "c_last": c_last[0]}


@pytest.mark.parametrize("seed", range(121))
def test_forward_matches_onnx_runtime(seed):
    rng, arrays, lengths = random_case(seed)
    arrays = {name: (0.7 * array).astype(np.float32) for name, array in arrays.items()}
    kinds = *divmod(seed, 11), rng.integers(len(LSTMActivation))
    gate, cell, out = activations = [Activation(kind, *rng.uniform(0.1, 0.9, 2)) for kind in kinds]
    trace = lstm(**arrays, gate=gate, cell=cell, out=out, lengths=lengths)
    for name, expected in onnx_lstm(arrays, lengths, activations).items():
        assert_allclose(getattr(trace, name), expected, rtol=1e-4, atol=1e-5, equal_nan=False)


@pytest.mark.parametrize("seed", range(20))
def test_gradients_match_pytorch(seed):
    rng, arrays, lengths = random_case(seed)
    del arrays["peephole"]
    trace = lstm(**arrays, lengths=lengths)
    asked = [rng.normal(size=part.shape) for part in (trace.h, trace.h_last, trace.c_last)]
    grads = lstm_backward(trace, *asked)

    leaf = {name: torch.tensor(array, requires_grad=True) for name, array in arrays.items()}
    weights = {
        "weight_ih_l0": leaf["wx"].T,
        "weight_hh_l0": leaf["wr"].T,
        "bias_ih_l0": leaf["bias"],
        "bias_hh_l0": torch.zeros_like(leaf["bias"]),
    }
    layer = torch.nn.LSTM(len(arrays["wx"]), len(arrays["wr"])).double()
    packed = torch.nn.utils.rnn.pack_padded_sequence(leaf["x"], lengths.tolist(), enforce_sorted=False)
    h, last = torch.func.functional_call(layer, weights, (packed, (leaf["h0"][None], leaf["c0"][None])))
    h, _ = torch.nn.utils.rnn.pad_packed_sequence(h, total_length=len(arrays["x"]))
    sum(
        (part * torch.tensor(weight)).sum() for part, weight in zip([h, *last], asked, strict=True)
    ).backward()

    assert_allclose(trace.h, h.detach(), atol=1e-12)
    for name, tensor in leaf.items():
        assert_allclose(getattr(grads, name), tensor.grad, atol=1e-11, err_msg=name)
