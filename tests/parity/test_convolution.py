"""Convolution and pooling against PyTorch, forwards and backwards, on seeded random shapes."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional

from looplab.engine.tensors import convolution, equations
from looplab.engine.tensors.formats import Format, sentence_tensor


def assert_matches(name, rng, x_shape, kernel_shape, **options):
    arrays = [rng.normal(size=shape) for shape in (x_shape, kernel_shape, kernel_shape[:1])]
    tensors = [torch.tensor(array, requires_grad=True) for array in arrays]
    expected = getattr(functional, name)(*tensors, **options)
    assert_allclose(getattr(convolution, name)(*arrays, **options), expected.detach(), atol=1e-12)

    # Training goes back only through a convolution with the default options.
    arrays[0] = rng.normal(size=(*x_shape[:2], *np.add(x_shape[2:], kernel_shape[2:])))
    tensors[0] = torch.tensor(arrays[0], requires_grad=True)
    expected = getattr(functional, name)(*tensors)
    grad = rng.normal(size=expected.shape)
    expected.backward(torch.tensor(grad))
    ours = getattr(convolution, f"{name}_backward")(grad, *arrays[:2])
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
    width = int(rng.integers(1, 6))
    sentences = [rng.normal(size=(length, 3)) for length in (9, 1, *rng.integers(1, 9, 3))]
    kernel, bias, grad = rng.normal(size=(4, 3, width)), rng.normal(size=4), rng.normal(size=(5, 4))

    x, _ = sentence_tensor(sentences, Format.CNN1D)
    maps = convolution.conv1d(x, kernel, bias)
    counts = convolution.count_windows(np.array([len(sentence) for sentence in sentences]), width)
    pooled, winners = equations.max_pool(maps, equations.padding_mask(counts, maps.shape[2]))
    d_maps = convolution.max_pool_backward(grad, winners, maps.shape[2])
    ours = convolution.conv1d_backward(d_maps, x, kernel)

    weights = [torch.tensor(array, requires_grad=True) for array in (kernel, bias)]
    for row, sentence in enumerate(sentences):
        alone = functional.pad(torch.tensor(sentence.T), (0, max(width - len(sentence), 0)))
        scores = functional.conv1d(alone, *weights)
        expected = functional.max_pool1d(scores, scores.shape[1])[:, 0]
        assert_allclose(pooled[row], expected.detach(), atol=1e-12)
        expected.backward(torch.tensor(grad[row]))
    assert_allclose(ours.kernel, weights[0].grad, atol=1e-12)
    assert_allclose(ours.bias, weights[1].grad, atol=1e-12)
