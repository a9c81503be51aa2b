"""Padding with its mask, the layouts of a batch, a convolution and the pools.

B is the number of sentences, T the longest one's number of words, and V the size of a word's vector.
F is the number of filters.
"""

from typing import TypeVar

import numpy as np

from looplab.engine.checks import Bools, Floats, Ints

Pair = tuple[int, int]  # down the rows, and across the columns
Size = TypeVar("Size", int, Ints)


def padding_mask(lengths: Ints, steps: int) -> Bools:
    """[B, T]: True at a word, and False at the padding that follows a sentence."""
    return np.arange(steps) < lengths[:, None]


def pad(words: Floats, mask: Bools) -> Floats:
    """The vectors [words, V] of all the sentences, end to end, as one batch [B, T, V]. Padding is 0."""
    padded = np.zeros((*mask.shape, words.shape[1]), words.dtype)
    padded[mask] = words
    return padded


def channels_first(padded: Floats) -> Floats:
    """[B, T, V] as [B, V, T], for CNN1D: each of the V numbers is a channel that runs along the words."""
    return padded.transpose(0, 2, 1)


def as_image(batch: Floats) -> Floats:
    """[B, T, V] as [B, 1, T, V], for CNN2D: a sentence is an image with one channel, and a word is a row."""
    return batch[:, None]


def output_size(size: Size, kernel: int, stride: int, padding: int, dilation: int) -> Size:
    """How many windows fit along one axis."""
    return (size + 2 * padding - dilation * (kernel - 1) - 1) // stride + 1


def window(x: Floats, corner: Pair, shape: Pair, dilation: Pair) -> Floats:
    """The cells of x that a kernel of this shape reads. With dilation 2 it reads every second cell."""
    return x[corner[0] :: dilation[0], corner[1] :: dilation[1]][: shape[0], : shape[1]]


def convolve(x: Floats, kernel: Floats, bias: float, stride: Pair, padding: Pair, dilation: Pair) -> Floats:
    """One filter's feature map: each window of the matrix x times the kernel, summed, plus the bias.

    For a sentence, x is [T, V] and the kernel [K, V], so the window can only slide down, along the words.
    As in every framework, the kernel is not flipped.

    >>> convolve(np.array([[1.0], [2.0], [3.0]]), np.array([[1.0], [10.0]]), 0.5, (1, 1), (0, 0), (1, 1)).T
    array([[21.5, 32.5]])
    """
    rows, columns = map(output_size, x.shape, kernel.shape, stride, padding, dilation)
    x = np.pad(x, [(padding[0], padding[0]), (padding[1], padding[1])])
    feature_map = np.zeros((rows, columns))
    for row in range(rows):
        for column in range(columns):
            cells = window(x, (row * stride[0], column * stride[1]), kernel.shape, dilation)
            feature_map[row, column] = np.sum(cells * kernel) + bias
    return feature_map


def max_pool(maps: Floats, mask: Bools) -> tuple[Floats, Ints]:
    """The largest value [B, F] of each map in [B, F, T], and the first position [B, F] that has it."""
    # Padding becomes −∞ and not 0, since 0 would win wherever all the real values are negative.
    scores = np.where(mask[:, None], maps, -np.inf)
    winners = scores.argmax(axis=2)
    return np.take_along_axis(scores, winners[..., None], axis=2)[..., 0], winners


def mean_pool(maps: Floats, mask: Bools) -> Floats:
    """The mean [B, F] of each map in [B, F, T]. Padding counts neither in the sum nor in the divisor."""
    total = np.where(mask[:, None], maps, 0).sum(axis=2)
    return total / mask.sum(axis=1, keepdims=True, dtype=total.dtype)
