"""Some filters at work on one matrix, through the engine's plain loops, and a layer given the wrong axes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from looplab.engine.checks import Floats, InputError
from looplab.engine.tensors.convolution import conv1d
from looplab.engine.tensors.equations import Pair, channels_first, convolve, output_size, window
from looplab.lessons.layouts.model.text_cnn import Pooled, Slide, pool, untrained_kernel


@dataclass(frozen=True)
class Convolution:
    """A row of `x` is a word. The kernel must fit in it."""

    x: Floats  # [rows, columns]
    length: int  # how many of the rows are not a batch's padding
    kernels: Floats  # [F, the kernel's rows, its columns]
    bias: float
    down: Slide
    across: Slide

    @property
    def axes(self) -> list[tuple[str, int, int, Slide]]:
        """For each axis: what it counts, the input's size, the kernel's size, and how the window moves."""
        slides = self.down, self.across
        return list(zip(("row", "column"), self.x.shape, self.kernels.shape[1:], slides, strict=True))

    @cached_property
    def shape(self) -> Pair:
        """Of one filter's output."""
        rows, columns = (output_size(size, width, *slide) for _, size, width, slide in self.axes)
        return rows, columns

    @cached_property
    def padded(self) -> Floats:
        return np.pad(self.x, [(self.down.padding,) * 2, (self.across.padding,) * 2])

    @property
    def own(self) -> int:
        """How many rows the output would have without the batch's padding."""
        return max(output_size(self.length, self.kernels.shape[1], *self.down), 1)

    def scores(self, index: int) -> Floats:
        """One filter's output, with the bias and before the ReLU."""
        return convolve(self.x, self.kernels[index], self.bias, *zip(self.down, self.across, strict=True))

    def window(self, row: int, column: int) -> Floats:
        """The numbers that give this cell of the output."""
        corner = row * self.down.stride, column * self.across.stride
        _, height, width = self.kernels.shape
        return window(self.padded, corner, (height, width), (self.down.dilation, self.across.dilation))

    def pools(self, scores: Floats, pooling: str) -> tuple[Pooled, Pooled]:
        """The pool of the outputs [F, rows, columns] after the ReLU: without the mask, and with it."""
        maps = np.maximum(scores, 0).reshape(len(scores), -1)
        return pool(maps, maps.shape[1], pooling), pool(maps, self.own * self.shape[1], pooling)


@dataclass(frozen=True)
class MixedUp:
    """One filter of a 1-D layer over a sentence [T, V], with the transpose that it needs and without."""

    width: int
    right: Floats  # [windows]
    wrong: Floats | None  # None if the layer raises
    error: str = ""


def without_transpose(sentence: Floats) -> MixedUp:
    (steps, size), batch = sentence.shape, sentence[None].astype(np.float64)
    width = min(steps, 2)
    kernel, bias = untrained_kernel("random", 1, size, width), np.zeros(1)
    right = conv1d(channels_first(batch), kernel, bias)[0, 0]
    try:
        return MixedUp(width, right, conv1d(batch, kernel, bias)[0, 0])
    except InputError as error:
        return MixedUp(width, right, None, str(error))
