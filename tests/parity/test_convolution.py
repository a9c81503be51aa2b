"""Convolution and pooling against PyTorch, forwards and backwards, on seeded random shapes."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional

from looplab.engine import convolution
from looplab.engine.tensors import Format, sentence_tensor


def assert_matches(name, rng, x_shape, kernel_shape, **options):
    arrays = [rng.normal(size=shape) for shape in (x_shape, kernel_shape, kernel_shape[:1])]
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    expected = getattr(functional, name)(*tensors, **options)
    assert_allclose(getattr(convolution, name)(*arrays, **options), expected.detach(), atol=1e-12)

    grad = rng.normal(size=expected.shape)
    expected.backward(torch.tensor(grad))
    ours = getattr(convolution, f"{name}_backward")(grad, *arrays[:2], **options)
    for gradient, tensor in zip(ours, tensors, strict=True):
        assert_allclose(gradient, tensor.grad, atol=1e-12)


@pytest.mark.parametrize("seed", range(40))
def test_conv1d(seed):
    rng = np.random.default_rng(seed)
    rows, size, filters, steps, stride = rng.integers(1, [4, 6, 5, 12, 4]).tolist()
    padding = int(rng.integers(3))
    width = rng.integers(1, steps + 2 * padding + 1)
    assert_matches("conv1d", rng, (rows, size, steps), (filters, size, width), stride=stride, padding=padding)


@pytest.mark.parametrize("seed", range(40))
def test_conv2d(seed):
    rng = np.random.default_rng(seed)
    rows, channels, filters = rng.integers(1, 4, 3)
    image, stride, padding = rng.integers(1, 9, 2), rng.integers(1, 4, 2), rng.integers(0, 3, 2)
    kernel = rng.integers(1, image + 2 * padding + 1)
    options = {"stride": tuple(stride.tolist()), "padding": tuple(padding.tolist())}
    assert_matches("conv2d", rng, (rows, channels, *image), (filters, channels, *kernel), **options)


@pytest.mark.parametrize("seed", range(30))
def test_the_masked_pool_gives_what_pytorch_gives_for_each_sentence_alone(seed):
    rng = np.random.default_rng(seed)
    width, stride, padding = rng.integers([1, 1, 0], [6, 4, 3]).tolist()
    sentences = [rng.normal(size=(length, 3)) for length in (9, 1, *rng.integers(1, 9, 3))]
    kernel, bias, grad = rng.normal(size=(4, 3, width)), rng.normal(size=4), rng.normal(size=(5, 4))

    x, _ = sentence_tensor(sentences, Format.CNN1D)
    maps = convolution.conv1d(x, kernel, bias, stride, padding)
    counts = convolution.count_windows([len(sentence) for sentence in sentences], width, stride, padding)
    pooled, winners = convolution.max_pool(maps, counts)
    d_maps = convolution.max_pool_backward(grad, winners, maps.shape[2])
    ours = convolution.conv1d_backward(d_maps, x, kernel, stride, padding)

    weights = [torch.tensor(array, requires_grad=True) for array in (kernel, bias)]
    for row, sentence in enumerate(sentences):
        alone = functional.pad(torch.tensor(sentence.T), (0, max(width - len(sentence) - 2 * padding, 0)))
        scores = functional.conv1d(alone, *weights, stride, padding)
        expected = functional.max_pool1d(scores, scores.shape[1])[:, 0]
        assert_allclose(pooled[row], expected.detach(), atol=1e-12)
        expected.backward(torch.tensor(grad[row]))
    assert_allclose(ours.kernel, weights[0].grad, atol=1e-12)
    assert_allclose(ours.bias, weights[1].grad, atol=1e-12)
