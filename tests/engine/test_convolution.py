import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from looplab.engine import InputError
from looplab.engine.convolution import (
    conv1d,
    conv1d_backward,
    conv2d,
    conv2d_backward,
    count_windows,
    max_pool,
    max_pool_backward,
)
from looplab.engine.tensors import Format, sentence_tensor

X, KERNEL = [[[1, 2, 3, 4]]], [[[1, 10]]]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [21, 32, 43]),
        ({"bias": [0.5]}, [21.5, 32.5, 43.5]),
        ({"stride": 2}, [21, 43]),
        ({"stride": 10**30}, [21]),
        ({"padding": 1}, [10, 21, 32, 43, 4]),
        ({"padding": 1, "stride": 3}, [10, 43]),
    ],
)
def test_conv1d_worked_by_hand(options, expected):
    assert conv1d(X, KERNEL, **options).tolist() == [[expected]]


def test_conv2d_worked_by_hand():
    maps = conv2d([[[[1, 2, 3], [4, 5, 6], [7, 8, 9]]]], [[[[1, 0], [0, 10]]]])
    assert maps.tolist() == [[[[51, 62], [84, 95]]]]


@given(st.integers(1, 5), st.integers(1, 4), st.integers(1, 3), st.integers(0, 2))
def test_cnn1d_equals_cnn2d_with_a_kernel_as_wide_as_the_vector(size, width, stride, padding):
    rng = np.random.default_rng(0)
    sentences = [rng.normal(size=(length, size)) for length in (6, 2)]
    kernel = rng.normal(size=(3, size, width))
    flat = conv1d(sentence_tensor(sentences, Format.CNN1D)[0], kernel, None, stride, padding)
    tall, wide = (sentence_tensor(sentences, Format.CNN2D, height)[0] for height in (True, False))
    down = conv2d(tall, kernel.swapaxes(1, 2)[:, None], None, (stride, 1), (padding, 0))
    across = conv2d(wide, kernel[:, None], None, (1, stride), (0, padding))
    assert_allclose(down, flat[:, :, :, None], atol=1e-12)
    assert_allclose(across, flat[:, :, None], atol=1e-12)


@pytest.mark.parametrize(
    ("forward", "backward", "x_shape", "kernel_shape", "options"),
    [
        (conv1d, conv1d_backward, (2, 3, 7), (2, 3, 3), {}),
        (conv1d, conv1d_backward, (2, 2, 5), (2, 2, 4), {"stride": 2, "padding": 1}),
        (conv2d, conv2d_backward, (2, 1, 6, 4), (2, 1, 2, 4), {}),
        (conv2d, conv2d_backward, (1, 2, 4, 6), (2, 2, 3, 2), {"stride": (1, 2), "padding": (0, 1)}),
    ],
)
def test_gradients_against_finite_differences(forward, backward, x_shape, kernel_shape, options):
    rng = np.random.default_rng(0)
    arrays = [rng.normal(size=shape) for shape in (x_shape, kernel_shape, kernel_shape[:1])]
    maps = forward(*arrays, **options)
    grad = rng.normal(size=maps.shape)
    for array, gradient in zip(arrays, backward(grad, *arrays[:2], **options), strict=True):
        for cell in np.ndindex(array.shape):
            array[cell] += 1  # the maps are linear in each argument, so a large step is exact
            assert gradient[cell] == pytest.approx(((forward(*arrays, **options) - maps) * grad).sum())
            array[cell] -= 1


def test_a_sentence_has_the_windows_it_would_have_alone_and_at_least_one():
    assert count_windows([1, 3, 4, 8], 3).tolist() == [1, 1, 2, 6]
    assert count_windows([1, 3, 4, 8], 3, stride=2, padding=1).tolist() == [1, 2, 2, 4]


def test_the_mask_keeps_padding_out_of_the_pool_and_of_the_gradient():
    maps = [[[-3, -2, 9], [5, 5, 0]], [[1, 2, 3], [3, 2, 1]]]
    assert max_pool(maps)[0].tolist() == [[9, 5], [3, 3]]
    pooled, winners = max_pool(maps, [2, 3])
    assert (pooled.tolist(), winners.tolist()) == ([[-2, 5], [3, 3]], [[1, 0], [2, 0]])
    expected = [[[0, 1, 0], [2, 0, 0]], [[0, 0, 3], [4, 0, 0]]]
    assert max_pool_backward([[1, 2], [3, 4]], winners, 3).tolist() == expected


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_the_float_type_is_kept(dtype):
    x, kernel = np.array(X, dtype), np.array(KERNEL, dtype)
    maps = conv1d(x, kernel, [0.5])
    pooled, winners = max_pool(maps, [2])
    gradients = conv1d_backward(max_pool_backward(pooled, winners, 3), x, kernel)
    assert {array.dtype for array in (maps, pooled, *gradients)} == {np.dtype(dtype)}


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: conv1d([[1, 2]], KERNEL), "shape of x"),
        (lambda: conv1d(X, "kernel"), "kernel"),
        (lambda: conv1d(X, np.ones((1, 2, 2))), "kernel's axis 1"),
        (lambda: conv1d(X, np.ones((1, 1, 5))), "kernel's size must be at most 4"),
        (lambda: conv1d(X, KERNEL, [1, 2]), "bias"),
        (lambda: conv1d(X, KERNEL, stride=0), "stride"),
        (lambda: conv1d(X, KERNEL, padding=-1), "padding"),
        (lambda: conv2d([X], [KERNEL], stride=(1, 1, 1)), "stride"),
        (lambda: conv1d_backward([[[1, 1]]], X, KERNEL), "grad"),
        (lambda: count_windows([1.5], 2), "lengths"),
        (lambda: max_pool(X, [0]), "counts"),
        (lambda: max_pool(X, [5]), "counts"),
        (lambda: max_pool_backward([[1]], np.array([[3]]), 3), "windows"),
    ],
)
def test_bad_arguments_are_named(call, named):
    with pytest.raises(InputError, match=named):
        call()
