"""The textbook text CNN with its working shown: convolution, ReLU, a pool over time, and a dense layer."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats, Ints, one_of
from looplab.engine.tensors.convolution import conv1d, conv2d, count_windows
from looplab.engine.tensors.equations import max_pool, mean_pool, padding_mask
from looplab.engine.tensors.formats import Format, lay_out
from looplab.engine.training.equations import linear, log_softmax
from looplab.lessons.layouts.model.layouts import Layout, in_order


class Slide(NamedTuple):
    """How a window moves along one axis."""

    stride: int = 1
    padding: int = 0
    dilation: int = 1

    def span(self, width: int) -> int:
        """How many positions a window covers, from its first to its last."""
        return self.dilation * (width - 1) + 1

    def reads(self, window: int, width: int) -> range:
        """The positions that a window reads, counted from the start of the layer's own padding."""
        return range(window * self.stride, window * self.stride + self.span(width), self.dilation)

    def filled(self, steps: int, width: int) -> int:
        """How long a sentence is once zeros have made room for one window."""
        return max(steps, self.span(width) - 2 * self.padding)


def untrained_kernel(pattern: str, filters: int, size: int, width: int) -> Floats:
    """A kernel [F, V, K] that is easy to multiply without a calculator.

    "random" draws tenths, and adding filters leaves the earlier ones as they were. "negative" is -1
    throughout. "contrast" is +1 for a window's first word and -1 for the others.
    """
    if one_of("pattern", pattern, ("random", "negative", "contrast")) == "random":
        return np.random.default_rng(width).integers(-9, 10, (filters, size, width)) / 10
    kernel = np.full((filters, size, width), -1.0)
    kernel[:, :, 0] = 1 if pattern == "contrast" else -1
    return kernel


def feature_maps(padded: Floats, layout: Layout, kernel: Floats, bias: Floats, slide: Slide) -> Floats:
    """The maps [B, F, windows] before the ReLU, from the layer that reads this layout.

    The kernel is [F, V, K], transposed as the layout needs.
    """
    rows, steps, _ = padded.shape
    features, _ = lay_out(padded, np.full(rows, steps), layout.format, layout.along_height)
    if layout.format is not Format.CNN2D:
        return conv1d(features, kernel, bias, *slide)
    if layout.along_height:
        return conv2d(features, kernel.mT[:, None], bias, *zip(slide, Slide(), strict=True))[..., 0]
    return conv2d(features, kernel[:, None], bias, *zip(Slide(), slide, strict=True))[:, :, 0]


class Pooled(NamedTuple):
    values: Floats  # [F]
    winners: Ints | None  # [F] the window that won each max-pool


def pool(maps: Floats, counted: int, pooling: str) -> Pooled:
    """The "max" or the "mean" of the first `counted` windows of each map in [F, windows]."""
    mask = padding_mask(np.array([counted]), maps.shape[1])
    if pooling == "mean":
        return Pooled(mean_pool(maps[None], mask)[0], None)
    largest, winners = max_pool(maps[None], mask)
    return Pooled(largest[0], winners[0])


@dataclass(frozen=True)
class TextCNN:
    """All that comes after the look-up of the word vectors."""

    kernels: Sequence[Floats]  # [F, V, K] for each width
    biases: Sequence[Floats]  # [F] for each width
    head: Floats  # [all the filters, classes] the dense layer's weights
    head_bias: Floats
    slide: Slide
    pooling: str
    masked: bool

    @property
    def filters(self) -> dict[int, int]:
        """How many each width has."""
        return {kernel.shape[2]: len(kernel) for kernel in self.kernels}


@dataclass(frozen=True)
class Branch:
    """What the filters of one width make of a sentence."""

    kernel: Floats  # [F, V, K]
    bias: Floats  # [F]
    maps: Floats  # [F, windows] after the ReLU
    own: int  # how many of the windows the sentence would have alone
    counted: int  # how many of them the pool reads
    pooled: Pooled

    @property
    def width(self) -> int:
        return int(self.kernel.shape[2])

    @cached_property
    def largest(self) -> float:
        return float(self.maps.max())


@dataclass(frozen=True)
class Forward:
    """Every value on one sentence's way through the network."""

    branches: list[Branch]
    joined: Floats  # [all the filters]
    scores: Floats  # [classes]
    probabilities: Floats


def forward(network: TextCNN, sentence: Floats, length: int, layout: Layout) -> Forward:
    """The sentence [T, V] has `length` words and then zeros, to which the widest kernel may add."""
    missing = network.slide.filled(len(sentence), max(network.filters)) - len(sentence)
    # In float64, so that no file's vectors can overflow a sum.
    batch = np.pad(sentence, ((0, missing), (0, 0)))[None].astype(np.float64)
    branches = []
    for kernel, bias in zip(network.kernels, network.biases, strict=True):
        maps = np.maximum(feature_maps(batch, layout, kernel, bias, network.slide)[0], 0)
        own = int(count_windows(np.array(length), kernel.shape[2], *network.slide))
        counted = own if network.masked else maps.shape[1]
        branches.append(Branch(kernel, bias, maps, own, counted, pool(maps, counted, network.pooling)))
    joined = np.concatenate([branch.pooled.values for branch in branches])
    scores = linear(joined[None], network.head, network.head_bias)
    return Forward(branches, joined, scores[0], np.exp(log_softmax(scores))[0])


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
    shape: Sequence[int], layout: Layout, filters: Mapping[int, int], slide: Slide, classes: int
) -> list[LayerSummary]:
    """Every layer of a classifier for a batch of shape [B, T, V]. `filters` has a count for each width."""
    rows, steps, size = shape
    steps = slide.filled(steps, max(filters))
    stack = []
    for width, count in filters.items():
        # The kernel has the input's axes, with a filter for a sentence and a window for the time axis.
        weights = in_order(layout.axes, count, width, size)
        cells = {"T": int(count_windows(np.array(steps), width, *slide)), "V": 1}
        output = (rows, count, *(cells[axis] for axis in layout.axes[2:]))
        stack.append(LayerSummary(f"Convolution of width {width}", output, weights))
    features = sum(filters.values())
    return [
        *stack,
        *(LayerSummary("Pool", (rows, count)) for count in dict.fromkeys(filters.values())),
        LayerSummary("Concatenate", (rows, features)),
        LayerSummary("Dense", (rows, classes), (classes, features)),
    ]
