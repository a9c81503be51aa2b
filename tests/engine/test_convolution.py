import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from looplab.engine import InputError
from looplab.engine.tensors.convolution import (
    conv1d,
    conv1d_backward,
    conv2d,
    conv2d_backward,
    count_windows,
    max_pool_backward,
)
from looplab.engine.tensors.equations import convolve, max_pool, mean_pool, padding_mask
from looplab.engine.tensors.formats import Format, sentence_tensor

X, KERNEL = np.array([[[1.0, 2, 3, 4]]]), np.array([[[1.0, 10]]])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [21, 32, 43]),
        ({"bias": np.array([0.5])}, [21.5, 32.5, 43.5]),
        ({"stride": 2}, [21, 43]),
        ({"dilation": 2}, [31, 42]),
        ({"dilation": 3, "padding": 1, "stride": 2}, [30, 2]),
        ({"padding": 1}, [10, 21, 32, 43, 4]),
        ({"padding": 1, "stride": 3}, [10, 43]),
    ],
)
def test_conv1d_worked_by_hand(options, expected):
    assert conv1d(X, KERNEL, **{"bias": np.zeros(1)} | options).tolist() == [[expected]]


def test_conv2d_worked_by_hand():
    x, kernel = np.arange(1.0, 10).reshape(3, 3), np.array([[1.0, 0], [0, 10]])
    assert conv2d(x[None, None], kernel[None, None], np.zeros(1)).tolist() == [[[[51, 62], [84, 95]]]]
    assert convolve(x, kernel, 0, (1, 1), (0, 0), (1, 1)).tolist() == [[51, 62], [84, 95]]
    assert convolve(x, kernel, 0.5, (2, 1), (1, 0), (1, 2)).tolist() == [[30.5], [94.5]]


@given(st.integers(1, 5), st.integers(1, 4), st.integers(1, 3), st.integers(0, 2))
def test_cnn1d_equals_cnn2d_with_a_kernel_as_wide_as_the_vector(size, width, stride, padding):
    rng = np.random.default_rng(0)
    sentences = [rng.normal(size=(length, size)) for length in (6, 2)]
    kernel = rng.normal(size=(3, size, width))
    flat = conv1d(sentence_tensor(sentences, Format.CNN1D)[0], kernel, np.zeros(3), stride, padding)
    tall, wide = (sentence_tensor(sentences, Format.CNN2D, height)[0] for height in (True, False))
    down = conv2d(tall, kernel.swapaxes(1, 2)[:, None], np.zeros(3), (stride, 1), (padding, 0))
    across = conv2d(wide, kernel[:, None], np.zeros(3), (1, stride), (0, padding))
    assert_allclose(down, flat[:, :, :, None], atol=1e-12)
    assert_allclose(across, flat[:, :, None], atol=1e-12)


@pytest.mark.parametrize(
    ("forward", "backward", "x_shape", "kernel_shape"),
    [
        (conv1d, conv1d_backward, (2, 3, 7), (2, 3, 3)),
        (conv1d, conv1d_backward, (2, 2, 5), (2, 2, 4)),
        (conv2d, conv2d_backward, (2, 1, 6, 4), (2, 1, 2, 4)),
        (conv2d, conv2d_backward, (1, 2, 4, 6), (2, 2, 3, 2)),
    ],
)
def test_gradients_against_finite_differences(forward, backward, x_shape, kernel_shape):
    rng = np.random.default_rng(0)
    arrays = [rng.normal(size=shape) for shape in (x_shape, kernel_shape, kernel_shape[:1])]
    maps = forward(*arrays)
    grad = rng.normal(size=maps.shape)
    for array, gradient in zip(arrays, backward(grad, *arrays[:2]), strict=True):
        for cell in np.ndindex(array.shape):
            array[cell] += 1  # the maps are linear in each argument, so a large step is exact
            assert gradient[cell] == pytest.approx(((forward(*arrays) - maps) * grad).sum())
            array[cell] -= 1


def test_a_sentence_has_the_windows_it_would_have_alone_and_at_least_one():
    assert count_windows(np.array([1, 3, 4, 8]), 3).tolist() == [1, 1, 2, 6]
    assert count_windows(np.array([1, 3, 4, 8]), 3, stride=2, padding=1).tolist() == [1, 2, 2, 4]


def test_the_mask_keeps_padding_out_of_the_pool_and_of_the_gradient():
    maps = np.array([[[-3.0, -2, 9], [5, 5, 0]], [[1, 2, 3], [3, 2, 1]]])
    mask = padding_mask(np.array([2, 3]), 3)
    assert mean_pool(maps, mask).tolist() == [[-2.5, 5], [2, 2]]
    assert max_pool(maps, np.ones_like(mask))[0].tolist() == [[9, 5], [3, 3]]
    pooled, winners = max_pool(maps, mask)
    assert (pooled.tolist(), winners.tolist()) == ([[-2, 5], [3, 3]], [[1, 0], [2, 0]])
    expected = [[[0, 1, 0], [2, 0, 0]], [[0, 0, 3], [4, 0, 0]]]
    assert max_pool_backward(np.array([[1, 2], [3, 4]]), winners, 3).tolist() == expected


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_the_float_type_is_kept(dtype):
    x, kernel = np.array(X, dtype), np.array(KERNEL, dtype)
    maps = conv1d(x, kernel, np.array([0.5]))
    pooled, winners = max_pool(maps, np.array([[True, True, False]]))
    gradients = conv1d_backward(max_pool_backward(pooled, winners, 3), x, kernel)
    assert {array.dtype for array in (maps, pooled, *gradients)} == {np.dtype(dtype)}


@pytest.mark.parametrize("channels", [2, 5])
def test_an_input_with_the_wrong_number_of_channels_is_refused(channels):
    with pytest.raises(InputError, match=f"expects 3 channels on axis 1, but the input has {channels}"):
        conv1d(np.ones((1, channels, 4)), np.ones((1, 3, 2)), np.zeros(1))
