"""Three ways to turn a padded batch of word vectors [B, T, V] into one row of features a text.

Each forward pass returns its own backward pass, so that a rule and its derivative are read together.
None of them lets padding reach a feature or a gradient.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.engine.recurrent.backprop import lstm_backward
from looplab.engine.recurrent.lstm import LSTMTrace, run_lstm
from looplab.engine.recurrent.tape import new_tape
from looplab.engine.tensors.convolution import (
    conv1d,
    conv1d_backward,
    conv2d,
    conv2d_backward,
    count_windows,
    max_pool_backward,
)
from looplab.engine.tensors.equations import max_pool, mean_pool, padding_mask
from looplab.engine.tensors.formats import Format, as_padded, lay_out
from looplab.engine.training.design import FORMATS, Design

Weights = dict[str, Floats]


class Encoded(NamedTuple):
    """A forward pass. `backward` turns the features' gradient into the batch's and the weights'."""

    features: Floats  # [B, F]
    backward: Callable[[Floats], tuple[Floats, Weights]]
    winners: Ints | None = None  # [B, F] the step or window that won each max-pool
    trace: LSTMTrace | None = None


def uniform(rng: np.random.Generator, inputs: int, *shape: int) -> Floats:
    """PyTorch's starting weights: the more inputs a unit adds up, the smaller each weight."""
    return rng.uniform(-(inputs**-0.5), inputs**-0.5, shape)


def init_encoder(design: Design, size: int, rng: np.random.Generator) -> Weights:
    """The encoder's starting weights, for word vectors of this size."""
    hidden, weights = design.hidden, {}
    if design.model == "lstm":
        weights["wx"] = uniform(rng, hidden, size, 4 * hidden)
        weights["wr"] = uniform(rng, hidden, hidden, 4 * hidden)
        weights["bias"] = np.repeat([0.0, design.forget_bias, 0.0, 0.0], hidden)  # i, f, g, o
    elif design.convolves:
        for width in design.widths:
            weights[f"kernel{width}"] = uniform(rng, size * width, hidden, size, width)
            weights[f"bias{width}"] = np.zeros(hidden)
    return weights


def encode(design: Design, weights: Weights, padded: Floats, lengths: Ints) -> Encoded:
    """Run the design's encoder. Every length is at least 1, and T is at least the widest kernel."""
    if design.model == "mean":
        return _average(padded, lengths)
    return (_convolve if design.convolves else _recur)(design, weights, padded, lengths)


def _average(padded: Floats, lengths: Ints) -> Encoded:
    counts = lengths[:, None].astype(padded.dtype)

    def backward(d_features: Floats) -> tuple[Floats, Weights]:
        return np.broadcast_to((d_features / counts)[:, None], padded.shape), {}

    return Encoded(mean_pool(padded.mT, padding_mask(lengths, padded.shape[1])), backward)


def _recur(design: Design, weights: Weights, padded: Floats, lengths: Ints) -> Encoded:
    tensor, _ = lay_out(padded, lengths, Format.RNN)
    x = tensor.transpose(2, 0, 1)  # [B, V, T] to [T, B, V]
    wx, wr, bias = weights["wx"], weights["wr"], weights["bias"]
    trace = run_lstm(new_tape(x, wx, wr, bias, lengths, (design.gate, design.cell, design.out)))
    features, winners = trace.h_last, None
    if design.pool == "max":
        features, winners = max_pool(trace.h.transpose(1, 2, 0), padding_mask(lengths, len(x)))  # over time

    def backward(d_features: Floats) -> tuple[Floats, Weights]:
        if winners is None:
            grads = lstm_backward(trace, dh_last=d_features)
        else:
            d_h = max_pool_backward(d_features, winners, len(trace.h))
            grads = lstm_backward(trace, dh=d_h.transpose(2, 0, 1))
        return grads.x.transpose(1, 0, 2), {"wx": grads.wx, "wr": grads.wr, "bias": grads.bias}

    return Encoded(features, backward, winners, trace)


def _convolve(design: Design, weights: Weights, padded: Floats, lengths: Ints) -> Encoded:
    """A text CNN: one branch for each kernel width, with their features side by side."""
    layout = FORMATS[design.model], design.sentences_along_height
    tensor, _ = lay_out(padded, lengths, *layout)
    branches = [_branch(design, weights, tensor, lengths, width) for width in design.widths]

    def backward(d_features: Floats) -> tuple[Floats, Weights]:
        d_branches = d_features.reshape(len(padded), len(branches), design.hidden)
        d_padded, grads = np.zeros_like(padded), {}
        for n, branch in enumerate(branches):
            d_tensor, branch_grads = branch.backward(d_branches[:, n])
            d_padded += as_padded(d_tensor, *layout)  # Every branch read the same words.
            grads.update(branch_grads)
        return d_padded, grads

    features = np.concatenate([branch.features for branch in branches], axis=1)
    return Encoded(features, backward, np.concatenate([branch.winners for branch in branches], axis=1))


def _branch(design: Design, weights: Weights, tensor: Floats, lengths: Ints, width: int) -> Encoded:
    """The filters of one width: a convolution, a max-pool over the windows, and a ReLU."""
    kernel, bias = weights[f"kernel{width}"], weights[f"bias{width}"]  # [F, V, K] and [F]
    if design.model == "cnn1d":
        maps = conv1d(tensor, kernel, bias)
    else:  # The same numbers, as an image of one channel that spans the whole vector.
        kernel = (kernel.mT if design.sentences_along_height else kernel)[:, None]
        maps = conv2d(tensor, kernel, bias)
    scores = maps.reshape(len(maps), design.hidden, -1)  # [B, F, windows]
    pooled, winners = max_pool(scores, padding_mask(count_windows(lengths, width), scores.shape[2]))

    def backward(d_features: Floats) -> tuple[Floats, Weights]:
        d_pooled = d_features * (pooled > 0)
        d_maps = max_pool_backward(d_pooled, winners, scores.shape[2]).reshape(maps.shape)
        conv_backward = conv1d_backward if design.model == "cnn1d" else conv2d_backward
        d_tensor, d_kernel, d_bias = conv_backward(d_maps, tensor, kernel)
        # A kernel is laid out like a batch of texts, so the same function takes it back to [F, V, K].
        d_kernel = as_padded(d_kernel, FORMATS[design.model], design.sentences_along_height).mT
        return d_tensor, {f"kernel{width}": d_kernel, f"bias{width}": d_bias}

    # The ReLU of the largest value is the largest ReLU, and this way round it is applied once a filter.
    return Encoded(np.maximum(pooled, 0), backward, winners)
