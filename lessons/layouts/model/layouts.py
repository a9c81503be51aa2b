"""Where each number of a batch goes: on which axes, where in memory, and where after a reshape."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from looplab.engine.checks import Bools, Floats, Ints
from looplab.engine.corpus import Vectors
from looplab.engine.tensors.formats import Format
from looplab.engine.tensors.lookup import UNKNOWN_WORD

T = TypeVar("T")


@dataclass(frozen=True)
class Layout:
    """A format, and the order of its axes: B, T, V, and 1 for an axis of size one."""

    format: Format
    along_height: bool
    axes: str
    mask_axes: str
    pytorch: str  # the order in which PyTorch's layer of the same kind reads its input by default
    keras: str

    @property
    def words_down(self) -> bool:
        """Whether each word is a row of its sentence's slice, rather than a column."""
        return self.axes.endswith("V")

    def permutation(self, wanted: str) -> tuple[int, ...]:
        """The argument of `transpose` that puts the axes in the wanted order."""
        return tuple(map(self.axes.index, wanted))


RNN = Layout(Format.RNN, True, "BVT", "BT", pytorch="TBV", keras="BTV")
CNN1D = Layout(Format.CNN1D, True, "BVT", "BT", pytorch="BVT", keras="BTV")
TALL = Layout(Format.CNN2D, True, "B1TV", "B1T1", pytorch="B1TV", keras="BTV1")
WIDE = Layout(Format.CNN2D, False, "B1VT", "B11T", pytorch="B1VT", keras="BVT1")
LAYOUTS = RNN, CNN1D, TALL, WIDE


def layout_of(format: Format, along_height: bool) -> Layout:
    """Only CNN2D has two orientations."""
    return {Format.RNN: RNN, Format.CNN1D: CNN1D, Format.CNN2D: TALL if along_height else WIDE}[format]


def in_order(axes: str, sentence: T, word: T, index: T, channel: T | int = 1) -> tuple[T | int, ...]:
    """Sizes or indexes, arranged as `axes` says. `place` belongs to the vector's axis.

    >>> in_order("B1VT", 2, 6, 4)
    (2, 1, 4, 6)
    """
    by_axis: dict[str, T | int] = {"B": sentence, "T": word, "V": index, "1": channel}
    return tuple(by_axis[axis] for axis in axes)


def counting_vectors(words: Iterable[str], size: int) -> Vectors:
    """Vectors that count 1, 2, 3, … through the distinct words, so that each number is easy to follow."""
    distinct = list(dict.fromkeys([*words, UNKNOWN_WORD]))
    return Vectors(distinct, np.arange(1, len(distinct) * size + 1, dtype=np.float32).reshape(-1, size))


@dataclass(frozen=True)
class FlatBuffer:
    """The start of a tensor's flat memory."""

    strides: Ints  # [axes] how many numbers lie from one entry of an axis to the next
    numbers: Floats  # [count] in the order of their addresses
    indexes: Ints  # [count, axes] the index of each: its offset is index @ strides


def flat_buffer(features: Floats, count: int) -> FlatBuffer:
    """The first `count` numbers of a tensor from `lay_out`, as they lie in memory."""
    strides = np.array(features.strides) // features.itemsize
    numbers = features.ravel("K")[:count]
    return FlatBuffer(strides, numbers, np.arange(len(numbers))[:, None] // strides % features.shape)


@dataclass(frozen=True)
class Reshaped:
    """One sentence's [T, V] slice made into [V, T], by a transpose and by a reshape."""

    transposed: Floats
    reshaped: Floats
    transposed_from: Ints  # [V, T] where each number stood in the sentence, counting along its rows
    reshaped_from: Ints
    misplaced: Bools  # [V, T] where a cell holds another number than the transpose puts there


def reshape_for_transpose(sentence: Floats) -> Reshaped:
    """Both give the right shape. Only the transpose keeps each word in one column."""
    steps, size = sentence.shape
    cells = np.arange(sentence.size).reshape(steps, size)
    right, wrong = sentence.T, sentence.reshape(size, steps)
    return Reshaped(right, wrong, cells.T, cells.reshape(size, steps), right != wrong)
