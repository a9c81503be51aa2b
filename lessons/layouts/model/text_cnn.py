"""The textbook text CNN with its working shown: convolution, ReLU, then a max-pool over time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from looplab.engine.checks import Floats, Ints, one_of
from looplab.engine.tensors.convolution import conv1d, conv2d, count_windows
from looplab.engine.tensors.equations import max_pool, padding_mask
from looplab.engine.tensors.formats import Format, lay_out
from looplab.lessons.layouts.model.layouts import Layout, in_order


def untrained_kernel(pattern: str, filters: int, size: int, width: int) -> Floats:
    """A kernel [F, V, K] that is easy to multiply in one's head.

    "random" draws tenths, and adding filters leaves the earlier ones as they were. "negative" is -1
    throughout. "contrast" is +1 for a window's first word and -1 for the others.
    """
    if one_of("pattern", pattern, ("random", "negative", "contrast")) == "random":
        tenths = np.random.default_rng(width).integers(-9, 10, (filters, size, width))
        return (tenths / 10).astype(np.float32)
    kernel = np.full((filters, size, width), -1, np.float32)
    kernel[:, :, 0] = 1 if pattern == "contrast" else -1
    return kernel


def feature_maps(
    padded: Floats, lengths: Ints, layout: Layout, kernel: Floats, bias: float, stride: int, padding: int
) -> Floats:
    """The maps [B, F, windows] before the ReLU, from the layer that reads this layout.

    The kernel is [F, V, K], turned as the layout needs. A batch shorter than it is filled to one window.
    """
    missing = kernel.shape[2] - padded.shape[1] - 2 * padding
    filled = np.pad(padded, ((0, 0), (0, missing), (0, 0))) if missing > 0 else padded
    features, _ = lay_out(filled, lengths, layout.format, layout.along_height)
    biases = np.full(len(kernel), bias)
    if layout.format is not Format.CNN2D:
        return conv1d(features, kernel, biases, stride, padding)
    if layout.along_height:
        return conv2d(features, kernel.swapaxes(1, 2)[:, None], biases, (stride, 1), (padding, 0))[..., 0]
    return conv2d(features, kernel[:, None], biases, (1, stride), (0, padding))[:, :, 0]


@dataclass(frozen=True)
class KernelScan:
    """One kernel's pass over one sentence of a batch."""

    kernel: Floats  # [F, V, K]
    starts: Ints  # [windows] the word at which each window starts; below 0 in the layer's own padding
    scores: Floats  # [F, windows] the products' sum plus the bias
    maps: Floats  # [F, windows] after the ReLU
    own: int  # how many of the windows the sentence would have alone
    masked: Floats  # [F] the pool over those windows
    masked_winners: Ints
    unmasked: Floats  # [F] the pool over every window
    unmasked_winners: Ints

    @property
    def changed(self) -> int:
        """For how many filters the batch's padding wins a pool that has no mask."""
        return int((self.unmasked > self.masked).sum())


def scan(
    sentence: Floats, length: int, layout: Layout, kernel: Floats, bias: float, stride: int, padding: int
) -> KernelScan:
    """Slide a kernel over a sentence [T, V] of `length` words and then zeros."""
    width, lengths = kernel.shape[2], np.array([length])
    scores = feature_maps(sentence[None], lengths, layout, kernel, bias, stride, padding)
    maps = np.maximum(scores, 0)
    counts = count_windows(lengths, width, stride, padding)
    mask = padding_mask(counts, maps.shape[2])
    masked, masked_winners = max_pool(maps, mask)
    unmasked, unmasked_winners = max_pool(maps, np.ones_like(mask))
    return KernelScan(
        kernel=kernel,
        starts=np.arange(maps.shape[2]) * stride - padding,
        scores=scores[0],
        maps=maps[0],
        own=int(counts[0]),
        masked=masked[0],
        masked_winners=masked_winners[0],
        unmasked=unmasked[0],
        unmasked_winners=unmasked_winners[0],
    )


def windows_of(sentence: Floats, starts: Ints, width: int) -> Floats:
    """The windows [starts, K, V] of a sentence [T, V], with zeros where they reach past its ends."""
    words = starts[:, None] + np.arange(width)
    inside = (words >= 0) & (words < len(sentence))
    return np.where(inside[..., None], sentence[words.clip(0, len(sentence) - 1)], 0)


@dataclass(frozen=True)
class LayerSummary:
    """A line of a model's summary."""

    name: str
    output: tuple[int, ...]
    weights: tuple[int, ...] = ()  # the first axis counts the outputs, and each output has one bias

    @property
    def parameters(self) -> int:
        return math.prod(self.weights) + self.weights[0] if self.weights else 0


def layers(
    shape: Sequence[int],
    layout: Layout,
    widths: Sequence[int],
    filters: int,
    stride: int,
    padding: int,
    classes: int,
) -> list[LayerSummary]:
    """Every layer of a classifier for a batch of shape [B, T, V], with one convolution for each width."""
    rows, steps, size = shape
    stack = []
    for width in widths:
        windows = int(count_windows(np.array(steps), width, stride, padding))
        # The kernel has the input's axes, with a filter for a sentence and a window for the time axis.
        weights = in_order(layout.axes, filters, width, size)
        cells = {"T": windows, "V": 1}
        output = (rows, filters, *(cells[axis] for axis in layout.axes[2:]))
        stack.append(LayerSummary(f"Width {width}, ReLU", output, weights))
    return [
        *stack,
        LayerSummary("Max-pool, each", (rows, filters)),
        LayerSummary("Concatenate", (rows, filters * len(widths))),
        LayerSummary("Dense", (rows, classes), (classes, filters * len(widths))),
    ]
