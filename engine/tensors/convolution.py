"""The fast form of a convolution, for a batch and many filters at once, with PyTorch's shapes.

It copies each window into a row, and multiplies all the rows by all the kernels in one matrix product.
The result is that of the plain loops in equations.py.

>>> from looplab.engine.tensors.equations import convolve
>>> rng = np.random.default_rng(0)
>>> x, kernel = rng.normal(size=(7, 6)), rng.normal(size=(3, 2))
>>> options = {"stride": (2, 1), "padding": (1, 2), "dilation": (2, 3)}
>>> fast = conv2d(x[None, None], kernel[None, None], np.array([0.5]), **options)
>>> fast.shape, np.allclose(fast[0, 0], convolve(x, kernel, 0.5, **options))
((1, 1, 3, 7), True)
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from looplab.engine.checks import Floats, InputError, Ints
from looplab.engine.tensors.equations import Pair, output_size


class Gradients(NamedTuple):
    """The loss's gradient for each argument of a convolution, in that argument's shape."""

    x: Floats
    kernel: Floats
    bias: Floats


def conv2d(
    x: Floats,
    kernel: Floats,
    bias: Floats,
    stride: Pair = (1, 1),
    padding: Pair = (0, 0),
    dilation: Pair = (1, 1),
) -> Floats:
    """x [B, C, H, W], kernel [F, C, KH, KW] and bias [F] give feature maps [B, F, rows, columns]."""
    if x.shape[1] != kernel.shape[1]:
        raise InputError(
            f"The layer expects {kernel.shape[1]} channels on axis 1, but the input has {x.shape[1]}."
        )
    kernels, filters = kernel.transpose(0, 2, 3, 1), len(kernel)
    windows = _windows(_padded_image(x, padding), kernels, stride, dilation)
    maps: Floats = windows.reshape(-1, kernels[0].size) @ kernels.reshape(filters, -1).T
    maps += bias
    return maps.reshape(*windows.shape[:3], filters).transpose(0, 3, 1, 2)


def conv1d(
    x: Floats, kernel: Floats, bias: Floats, stride: int = 1, padding: int = 0, dilation: int = 1
) -> Floats:
    """x [B, V, T], kernel [F, V, K] and bias [F] give feature maps [B, F, windows]."""
    return conv2d(x[..., None], kernel[..., None], bias, (stride, 1), (padding, 0), (dilation, 1))[..., 0]


def conv2d_backward(grad: Floats, x: Floats, kernel: Floats) -> Gradients:
    """Carry `grad`, the gradient for `conv2d`'s maps, back to its arguments. Training uses its defaults."""
    kernels, filters, image = kernel.transpose(0, 2, 3, 1), len(kernel), _padded_image(x, (0, 0))
    windows = _windows(image, kernels)
    d_maps = grad.transpose(0, 2, 3, 1).reshape(-1, filters)
    d_bias = np.ones(len(d_maps), d_maps.dtype) @ d_maps  # the sum of the rows, but faster
    d_kernels = (d_maps.T @ windows.reshape(len(d_maps), -1)).reshape(kernels.shape)
    d_windows = (d_maps @ kernels.reshape(filters, -1)).reshape(windows.shape)

    # A cell collects from every window that covers it. Windows overlap, so one `+=` would lose terms. Within
    # one window, or at one offset into all of them, no cell repeats: loop over whichever there are fewer of.
    d_image = np.zeros(image.shape, d_windows.dtype)
    cells = _windows(d_image, kernels)
    for window, offset in (1, 3), (2, 4):
        if cells.shape[window] < cells.shape[offset]:
            cells, d_windows = cells.swapaxes(window, offset), d_windows.swapaxes(window, offset)
    for down, across in np.ndindex(cells.shape[3:5]):
        cells[:, :, :, down, across] += d_windows[:, :, :, down, across]
    return Gradients(d_image.transpose(0, 3, 1, 2), d_kernels.transpose(0, 3, 1, 2), d_bias)


def conv1d_backward(grad: Floats, x: Floats, kernel: Floats) -> Gradients:
    """Carry `grad`, the gradient for `conv1d`'s feature maps, back to its arguments."""
    d_x, d_kernel, d_bias = conv2d_backward(grad[..., None], x[..., None], kernel[..., None])
    return Gradients(d_x[..., 0], d_kernel[..., 0], d_bias)


def count_windows(lengths: Ints, width: int, stride: int = 1, padding: int = 0, dilation: int = 1) -> Ints:
    """How many windows each sentence would have alone. One shorter than the kernel still has one."""
    counts: Ints = np.maximum(output_size(lengths, width, stride, padding, dilation), 1)
    return counts


def max_pool_backward(d_pooled: Floats, winners: Ints, windows: int) -> Floats:
    """The gradient for the maps [B, F, windows]: each winner gets all of `d_pooled` [B, F], the rest none."""
    rows, filters = winners.shape
    # Filters go last in memory, as they do in the maps, so the convolution has nothing to rearrange.
    d_maps = np.zeros((rows, windows, filters), d_pooled.dtype).transpose(0, 2, 1)
    d_maps[np.arange(rows)[:, None], np.arange(filters), winners] = d_pooled
    return d_maps


def _padded_image(x: Floats, padding: Pair) -> Floats:
    """[B, H, W, C]. With channels last, a window's words are neighbours in memory, so copying it is fast."""
    (batch, channels, height, width), (top, left) = x.shape, padding
    image = np.zeros((batch, height + 2 * top, width + 2 * left, channels), x.dtype)
    image[:, top : top + height, left : left + width] = x.transpose(0, 2, 3, 1)
    return image


def _windows(image: Floats, kernels: Floats, stride: Pair = (1, 1), dilation: Pair = (1, 1)) -> Floats:
    """Every window of an image [B, H, W, C], as a view [B, rows, columns, KH, KW, C]. Nothing is copied."""
    _, height, width, channels = kernels.shape
    span = 1, dilation[0] * (height - 1) + 1, dilation[1] * (width - 1) + 1, channels
    every = sliding_window_view(image, span, writeable=True)
    # A window spans one image and all of its channels, so those two axes of `every` have size 1.
    return every[:, :: stride[0], :: stride[1], 0, 0, :: dilation[0], :: dilation[1]]
