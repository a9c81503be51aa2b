"""Convolution and max-pooling, forwards and backwards, with PyTorch's shapes.

A convolution copies each window of its input into a row and multiplies all rows by the kernels in one
matrix product. As in every framework, the kernel is not flipped.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, Ints, floats, refuse, shaped, whole
from looplab.engine.tensors import bounded_counts, row_counts

Pair = tuple[int, int]


class Gradients(NamedTuple):
    """The loss's gradient for each argument of a convolution, in that argument's shape."""

    x: Floats
    kernel: Floats
    bias: Floats


def conv2d(
    x: ArrayLike,
    kernel: ArrayLike,
    bias: ArrayLike | None = None,
    stride: int | Pair = 1,
    padding: int | Pair = 0,
) -> Floats:
    """x [B, C, H, W], kernel [F, C, KH, KW] and bias [F] give feature maps [B, F, rows, columns]."""
    image, kernels, strides, _ = _prepare(x, kernel, stride, padding)
    windows = _windows(image, kernels, strides)
    filters = len(kernels)
    maps = windows.reshape(-1, kernels[0].size) @ kernels.reshape(filters, -1).T
    if bias is not None:
        maps += shaped("bias", bias, "[F]", (filters,))
    return maps.reshape(*windows.shape[:3], filters).transpose(0, 3, 1, 2)


def conv2d_backward(
    grad: ArrayLike, x: ArrayLike, kernel: ArrayLike, stride: int | Pair = 1, padding: int | Pair = 0
) -> Gradients:
    """Carry `grad`, the gradient for `conv2d`'s feature maps, back to its arguments."""
    image, kernels, strides, inside = _prepare(x, kernel, stride, padding)
    windows = _windows(image, kernels, strides)
    filters = len(kernels)
    d_maps = shaped("grad", grad, "[B, F, rows, columns]", (len(image), filters, *windows.shape[1:3]))
    d_maps = d_maps.transpose(0, 2, 3, 1).reshape(-1, filters)
    d_bias = np.ones(len(d_maps), d_maps.dtype) @ d_maps  # the sum of the rows, but faster
    d_kernels = (d_maps.T @ windows.reshape(len(d_maps), -1)).reshape(kernels.shape)
    d_windows = (d_maps @ kernels.reshape(filters, -1)).reshape(windows.shape)

    # A cell collects from every window that covers it. Windows overlap, so one `+=` would lose terms. Within
    # one window, or at one offset into all of them, no cell repeats: loop over whichever there are fewer of.
    d_image = np.zeros(image.shape, d_windows.dtype)
    cells = _windows(d_image, kernels, strides)
    for window, offset in (1, 3), (2, 4):
        if cells.shape[window] < cells.shape[offset]:
            cells, d_windows = cells.swapaxes(window, offset), d_windows.swapaxes(window, offset)
    for down, across in np.ndindex(cells.shape[3:5]):
        cells[:, :, :, down, across] += d_windows[:, :, :, down, across]
    return Gradients(d_image[inside].transpose(0, 3, 1, 2), d_kernels.transpose(0, 3, 1, 2), d_bias)


def conv1d(
    x: ArrayLike, kernel: ArrayLike, bias: ArrayLike | None = None, stride: int = 1, padding: int = 0
) -> Floats:
    """x [B, V, T], kernel [F, V, K] and bias [F] give feature maps [B, F, windows]."""
    return conv2d(_column("x", x), _column("kernel", kernel), bias, (stride, 1), (padding, 0))[..., 0]


def conv1d_backward(
    grad: ArrayLike, x: ArrayLike, kernel: ArrayLike, stride: int = 1, padding: int = 0
) -> Gradients:
    """Carry `grad`, the gradient for `conv1d`'s feature maps, back to its arguments."""
    columns = _column("grad", grad), _column("x", x), _column("kernel", kernel)
    d_x, d_kernel, d_bias = conv2d_backward(*columns, (stride, 1), (padding, 0))
    return Gradients(d_x[..., 0], d_kernel[..., 0], d_bias)


def count_windows(lengths: ArrayLike, width: int, stride: int = 1, padding: int = 0) -> Ints:
    """How many windows each sentence would have alone. One shorter than the kernel still has one."""
    words = bounded_counts("lengths", lengths, least=0)
    spare = words + (2 * whole("padding", padding) - whole("width", width, least=1))
    counts: Ints = np.maximum(spare, 0) // whole("stride", stride, least=1) + 1
    return counts


def max_pool(maps: ArrayLike, counts: ArrayLike | None = None) -> tuple[Floats, Ints]:
    """The largest value [B, F] of each map in [B, F, windows], and the first window [B, F] that has it.

    `counts` [B] is the mask: only a row's first `counts[row]` windows compete. Take it from `count_windows`.
    """
    scores = _array("maps", maps, 3)
    rows, _, windows = scores.shape
    if counts is not None:
        real = np.arange(windows) < row_counts("counts", counts, rows, 1, windows)[:, None]
        scores = np.where(real[:, None], scores, -np.inf)
    winners = scores.argmax(axis=2)
    return scores[_each_map(winners)], winners


def max_pool_backward(grad: ArrayLike, winners: Ints, windows: int) -> Floats:
    """The gradient for the maps [B, F, windows]: each winner gets all of `grad` [B, F], the others none."""
    d_pooled = shaped("grad", grad, "[B, F]", winners.shape)
    rows, filters = winners.shape
    # Filters go last in memory, as they do in the maps, so the convolution has nothing to rearrange.
    d_maps = np.zeros((rows, whole("windows", windows, int(winners.max()) + 1), filters), d_pooled.dtype)
    d_maps = d_maps.transpose(0, 2, 1)
    d_maps[_each_map(winners)] = d_pooled
    return d_maps


def _each_map(winners: Ints) -> tuple[Ints, ...]:
    """The index that picks one window from every map."""
    return np.arange(len(winners))[:, None], np.arange(winners.shape[1]), winners


def _windows(image: Floats, kernels: Floats, stride: Pair) -> Floats:
    """Every window of an image [B, H, W, C], as a view [B, rows, columns, KH, KW, C]. Nothing is copied."""
    every = sliding_window_view(image, (1, *kernels.shape[1:]), writeable=True)
    # A window spans one image and all of its channels, so those two axes of `every` have a single place.
    return every[:, :: stride[0], :: stride[1], 0, 0]


def _prepare(
    x: ArrayLike, kernel: ArrayLike, stride: int | Pair, padding: int | Pair
) -> tuple[Floats, Floats, Pair, tuple[slice, ...]]:
    """The padded image [B, H, W, C], the kernels [F, KH, KW, C], the strides, and where x lies in the image.

    With channels last, a window's words are neighbours in memory, which makes copying it fast.
    """
    given = _array("x", x, 4).transpose(0, 2, 3, 1)
    kernels = _array("kernel", kernel, 4).transpose(0, 2, 3, 1)
    strides, (top, left) = _pair("stride", stride, 1), _pair("padding", padding, 0)
    batch, height, width, channels = given.shape
    room = height + 2 * top, width + 2 * left
    if kernels.shape[3] != channels:
        refuse("the size of kernel's axis 1", kernels.shape[3], f"{channels}, the size of x's axis 1")
    for size, most in zip(kernels.shape[1:3], room, strict=True):
        if size > most:
            refuse("the kernel's size", size, f"at most {most}, the size of x with its padding")
    image = np.zeros((batch, *room, channels), given.dtype)
    inside = np.s_[:, top : top + height, left : left + width]
    image[inside] = given
    return image, kernels, strides, inside


def _column(name: str, value: ArrayLike) -> Floats:
    """A sequence is an image one cell wide."""
    return _array(name, value, 3)[..., None]


def _array(name: str, value: ArrayLike, axes: int) -> Floats:
    """NaN and infinity pass, because a run that diverges is a result."""
    array = floats(name, value)
    if array.ndim != axes or array.size == 0:
        refuse(f"the shape of {name}", array.shape, f"{axes} sizes, each at least 1")
    return array


def _pair(name: str, value: int | Pair, least: int) -> Pair:
    down, across = value if isinstance(value, tuple | list) and len(value) == 2 else (value, value)
    return whole(name, down, least), whole(name, across, least)
