"""Three ways to turn a padded batch of word vectors [B, T, V] into one row of features a text.

Each forward pass returns its own backward pass, so that a rule and its derivative are read together.
None of them lets what lies past a text's length reach a feature or a gradient.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Bools, Floats, Ints
from looplab.engine.recurrent.backprop import LSTMGradients, lstm_backward
from looplab.engine.recurrent.lstm import LSTMTrace, run_lstm
from looplab.engine.recurrent.rnn import RNNGradients, RNNTrace, rnn_backward, run_rnn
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
from looplab.engine.tensors.formats import as_padded, lay_out
from looplab.engine.training.design import FORMATS, Design

Weights = dict[str, Floats]


class Encoded(NamedTuple):
    """A forward pass. `backward` turns the features' gradient into the batch's and the weights'."""

    features: Floats  # [B, F]
    backward: Callable[[Floats], tuple[Floats, Weights]]
    winners: Ints | None = None  # [B, F] the step or window that won each max-pool
    trace: LSTMTrace | RNNTrace | None = None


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
    elif design.model == "rnn":
        weights["wx"] = uniform(rng, hidden, size, hidden)
        weights["wr"] = uniform(rng, hidden, hidden, hidden)
        weights["bias"] = np.zeros(hidden)
    elif design.convolves:
        for width, filters in design.filters_by_width.items():
            weights[f"kernel{width}"] = uniform(rng, size * width, filters, size, width)
            weights[f"bias{width}"] = np.zeros(filters)
    return weights


def encode(design: Design, weights: Weights, padded: Floats, lengths: Ints) -> Encoded:
    """Run the design's encoder. Every length is at least 1, and T is at least the widest kernel."""
    if design.model == "mean":
        return _average(padded, lengths)
    return (_convolve if design.convolves else _recur)(design, weights, padded, lengths)


def _average(padded: Floats, lengths: Ints) -> Encoded:
    real = padding_mask(lengths, padded.shape[1])

    def backward(d_features: Floats) -> tuple[Floats, Weights]:
        return _mean_pool_backward(d_features, real).mT, {}

    return Encoded(mean_pool(padded.mT, real), backward)


def _recur(design: Design, weights: Weights, padded: Floats, lengths: Ints) -> Encoded:
    """An LSTM or a plain RNN, and then a pool over its outputs h."""
    x = padded.transpose(1, 0, 2)  # [B, T, V] to [T, B, V]
    given = x, weights["wx"], weights["wr"], weights["bias"], lengths
    trace: LSTMTrace | RNNTrace
    if design.model == "rnn":
        trace = run_rnn(*given, design.cell)
    else:
        trace = run_lstm(new_tape(*given, (design.gate, design.cell, design.out)))
    h, real = trace.h.transpose(1, 2, 0), padding_mask(lengths, len(x))  # h is now [B, H, T]
    features, winners = trace.h_last, None
    if design.pool == "max":
        features, winners = max_pool(h, real)
    elif design.pool == "mean":
        features = mean_pool(h, real)

    def backward(d_features: Floats) -> tuple[Floats, Weights]:
        if design.pool == "last":
            grads = through_time(trace, dh_last=d_features)
        elif winners is None:
            grads = through_time(trace, dh=_mean_pool_backward(d_features, real).transpose(2, 0, 1))
        else:
            grads = through_time(trace, dh=max_pool_backward(d_features, winners, len(x)).transpose(2, 0, 1))
        return grads.x.transpose(1, 0, 2), {"wx": grads.wx, "wr": grads.wr, "bias": grads.bias}

    return Encoded(features, backward, winners, trace)


def through_time(
    trace: LSTMTrace | RNNTrace, dh: Floats | None = None, dh_last: Floats | None = None
) -> LSTMGradients | RNNGradients:
    """The backward pass of whichever of the two layers made this trace."""
    if isinstance(trace, RNNTrace):
        return rnn_backward(trace, dh, dh_last)
    return lstm_backward(trace, dh, dh_last)


def _convolve(design: Design, weights: Weights, padded: Floats, lengths: Ints) -> Encoded:
    """A text CNN: one branch for each kernel width, with their features side by side."""
    layout = FORMATS[design.model], design.sentences_along_height
    tensor, _ = lay_out(padded, lengths, *layout)
    branches = [_branch(design, weights, tensor, lengths, width) for width in design.widths]

    def backward(d_features: Floats) -> tuple[Floats, Weights]:
        d_padded, grads, start = np.zeros_like(padded), {}, 0
        for branch in branches:
            stop = start + branch.features.shape[1]
            d_tensor, branch_grads = branch.backward(d_features[:, start:stop])
            d_padded += as_padded(d_tensor, *layout)  # Every branch read the same words.
            grads.update(branch_grads)
            start = stop
        return d_padded, grads

    features = np.concatenate([branch.features for branch in branches], axis=1)
    winners = [branch.winners for branch in branches if branch.winners is not None]
    return Encoded(features, backward, np.concatenate(winners, axis=1) if winners else None)


def _branch(design: Design, weights: Weights, tensor: Floats, lengths: Ints, width: int) -> Encoded:
    """The filters of one width: a convolution, a ReLU, and a pool over the windows."""
    kernel, bias = weights[f"kernel{width}"], weights[f"bias{width}"]  # [F, V, K] and [F]
    if design.model == "cnn1d":
        maps = conv1d(tensor, kernel, bias)
    else:  # The same numbers, as an image of one channel that spans the whole vector.
        kernel = (kernel.mT if design.sentences_along_height else kernel)[:, None]
        maps = conv2d(tensor, kernel, bias)
    scores = maps.reshape(len(maps), len(bias), -1)  # [B, F, windows]
    real = padding_mask(count_windows(lengths, width), scores.shape[2])
    if design.pool == "mean":
        features, winners = mean_pool(np.maximum(scores, 0), real), None
    else:  # The ReLU of the largest value is the largest ReLU, and in this order it is applied only once.
        largest, winners = max_pool(scores, real)
        features = np.maximum(largest, 0)

    def backward(d_features: Floats) -> tuple[Floats, Weights]:
        if winners is None:
            d_scores = _mean_pool_backward(d_features, real) * (scores > 0)
        else:
            d_scores = max_pool_backward(d_features * (features > 0), winners, scores.shape[2])
        conv_backward = conv1d_backward if design.model == "cnn1d" else conv2d_backward
        d_tensor, d_kernel, d_bias = conv_backward(d_scores.reshape(maps.shape), tensor, kernel)
        # A kernel is laid out like a batch of texts, so the same function takes it back to [F, V, K].
        d_kernel = as_padded(d_kernel, FORMATS[design.model], design.sentences_along_height).mT
        return d_tensor, {f"kernel{width}": d_kernel, f"bias{width}": d_bias}

    return Encoded(features, backward, winners)


def _mean_pool_backward(d_pooled: Floats, real: Bools) -> Floats:
    """The gradient for the maps [B, F, T]: the real positions share `d_pooled` [B, F] equally."""
    shares = d_pooled / real.sum(axis=1, keepdims=True, dtype=d_pooled.dtype)
    return np.where(real[:, None], shares[..., None], 0)
