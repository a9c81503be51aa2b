"""Convolution and pooling against PyTorch, forwards and backwards, on seeded random shapes."""

from itertools import product

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional

from looplab.engine.tensors import convolution, equations
from looplab.engine.tensors.formats import Format, sentence_tensor
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_convolution
from looplab.lessons.layouts.model.layouts import CNN1D, TALL, WIDE
from looplab.lessons.layouts.model.text_cnn import Slide, TextCNN, forward

EVERY_SLIDE = list(product(range(1, 5), range(5), range(1, 5)))  # each stride, padding and dilation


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


@pytest.mark.parametrize("down", EVERY_SLIDE, ids=str)
def test_typed_numbers_with_every_stride_padding_dilation_and_pool(down):
    rng = np.random.default_rng(down)
    x, kernel = rng.integers(-99, 100, (9, 6)) / 10, rng.integers(-9, 10, (3, 2)) / 10
    given = {"matrix": str(x.tolist()), "kernel": str(kernel.tolist()), "bias": -0.3}
    for across in EVERY_SLIDE:
        keys = [f"{name}{axis}" for axis in ("", "_across") for name in Slide._fields]
        ours = chosen_convolution(Settings(given | dict(zip(keys, down + across, strict=True))))
        tensors = (
            torch.tensor(x)[None, None],
            torch.tensor(kernel)[None, None],
            torch.tensor(np.array([-0.3])),
        )
        expected = functional.conv2d(*tensors, *zip(down, across, strict=True))[0]
        scores = ours.scores(0)[None]
        assert_allclose(scores, expected.numpy(), atol=1e-12, strict=True)
        for pooling, pool in ("max", functional.max_pool2d), ("mean", functional.avg_pool2d):
            pooled = pool(expected.relu(), expected.shape[1:]).ravel()
            assert_allclose(ours.pools(scores, pooling)[0].values, pooled, atol=1e-12)


@pytest.mark.parametrize("slide", EVERY_SLIDE, ids=str)
def test_the_network_with_every_stride_padding_dilation_pool_and_mask(slide):
    """With the mask, PyTorch gets the sentence alone. Without it, PyTorch gets the padding too."""
    rng = np.random.default_rng(slide)
    sentence = np.pad(rng.normal(size=(9, 3)), ((0, 5), (0, 0)))
    kernels, biases = (
        [rng.normal(size=(3, 3, 2)), rng.normal(size=(1, 3, 3))],
        [rng.normal(size=3), rng.normal(size=1)],
    )
    head, head_bias = rng.normal(size=(4, 3)), rng.normal(size=3)
    for layout, pooling, masked in product((CNN1D, TALL, WIDE), ("max", "mean"), (True, False)):
        x, pool = (
            torch.tensor(sentence[: 9 if masked else None].T),
            {"max": torch.amax, "mean": torch.mean}[pooling],
        )
        maps = [
            functional.conv1d(x, torch.tensor(k), torch.tensor(b), *slide)
            for k, b in zip(kernels, biases, strict=True)
        ]
        joined = torch.cat([pool(each.relu(), dim=1) for each in maps])
        expected = functional.linear(joined, torch.tensor(head.T), torch.tensor(head_bias)).softmax(dim=0)
        network = TextCNN(kernels, biases, head, head_bias, Slide(*slide), pooling, masked)
        assert_allclose(forward(network, sentence, 9, layout).probabilities, expected, atol=1e-12)
