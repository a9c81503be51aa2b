import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.engine import Format, InputError, sentence_tensor
from looplab.lessons.layouts.model.convolution import Convolution
from looplab.lessons.layouts.model.layouts import (
    CNN1D,
    LAYOUTS,
    RNN,
    TALL,
    WIDE,
    counting_vectors,
    flat_buffer,
    in_order,
    layout_of,
    reshape_for_transpose,
)
from looplab.lessons.layouts.model.text_cnn import (
    Slide,
    TextCNN,
    feature_maps,
    forward,
    layers,
    untrained_kernel,
)

SENTENCES = [[[1, 2], [3, 4], [5, 6]], [[7, 8]]]
PADDED = np.array([[1.0], [2], [1], [0], [0]])
each_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.axes)


@each_layout
def test_a_layout_names_the_axes_of_its_tensor_and_mask(layout):
    features, mask = sentence_tensor([np.ones((3, 5)), np.ones((1, 5))], layout.format, layout.along_height)
    assert features.shape == in_order(layout.axes, 2, 3, 5)
    assert mask.shape == in_order(layout.mask_axes, 2, 3, 5)
    assert layout_of(layout.format, layout.along_height) is layout


def test_only_cnn2d_has_an_orientation():
    assert layout_of(Format.RNN, False) is RNN


@pytest.mark.parametrize(
    ("layout", "strides", "numbers", "last_index"),
    [
        (RNN, [1, 2, 4], [1, 7, 2, 8, 3], [0, 0, 1]),
        (CNN1D, [6, 3, 1], [1, 3, 5, 2, 4], [0, 1, 1]),
        (TALL, [6, 6, 2, 1], [1, 2, 3, 4, 5], [0, 0, 2, 0]),
        (WIDE, [6, 6, 3, 1], [1, 3, 5, 2, 4], [0, 0, 1, 1]),
    ],
)
def test_the_flat_buffer_worked_by_hand(layout, strides, numbers, last_index):
    features, _ = sentence_tensor(SENTENCES, layout.format, layout.along_height)
    buffer = flat_buffer(features, 5)
    assert (buffer.strides.tolist(), buffer.numbers.tolist()) == (strides, numbers)
    assert buffer.indexes[-1].tolist() == last_index
    assert features[tuple(buffer.indexes.T)].tolist() == numbers


def test_a_reshape_is_not_a_transpose():
    result = reshape_for_transpose(np.array(SENTENCES[0]))
    assert result.transposed.tolist() == [[1, 3, 5], [2, 4, 6]]
    assert result.reshaped.tolist() == [[1, 2, 3], [4, 5, 6]]
    assert result.transposed_from.tolist() == [[0, 2, 4], [1, 3, 5]]
    assert result.misplaced.tolist() == [[False, True, True], [True, True, False]]


def test_counting_vectors_give_a_repeated_word_the_same_numbers():
    vectors = counting_vectors(["a", "b", "a"], 2)
    assert (vectors.words, vectors.matrix.tolist()) == (["a", "b", "UNK"], [[1, 2], [3, 4], [5, 6]])


def test_the_untrained_kernels():
    assert untrained_kernel("negative", 1, 1, 2).tolist() == [[[-1, -1]]]
    assert untrained_kernel("contrast", 1, 1, 3).tolist() == [[[1, -1, -1]]]
    assert (untrained_kernel("random", 9, 4, 3)[:2] == untrained_kernel("random", 2, 4, 3)).all()
    with pytest.raises(InputError, match="pattern"):
        untrained_kernel("other", 1, 1, 1)


@each_layout
@pytest.mark.parametrize(
    ("pooling", "masked", "pooled"),
    [("max", True, 0), ("max", False, 0.5), ("mean", True, 0), ("mean", False, 0.125)],
)
def test_padding_changes_the_pool_through_every_layer_unless_it_is_masked(layout, pooling, masked, pooled):
    dense = np.array([[2.0, 0.0]]), np.array([0.0, 1.0])
    network = TextCNN([np.full((1, 1, 2), -1.0)], [np.array([0.5])], *dense, Slide(), pooling, masked)
    result = forward(network, PADDED, 3, layout)
    assert result.branches[0].maps.tolist() == [[0, 0, 0, 0.5]]
    assert (result.joined.tolist(), result.scores.tolist()) == ([pooled], [2 * pooled, 1])
    assert result.probabilities[0] == pytest.approx(1 / (1 + np.exp(1 - 2 * pooled)))


@each_layout
@pytest.mark.parametrize(
    ("width", "slide"), [(2, Slide()), (3, Slide(2, 2)), (2, Slide(1, 1, 3)), (1, Slide(3, 1))]
)
def test_the_networks_layers_give_what_the_plain_loops_give(layout, width, slide):
    sentence = np.random.default_rng(0).normal(size=(4, 3))
    kernel = untrained_kernel("random", 2, 3, width)
    plain = Convolution(sentence, 4, kernel.mT, 0.3, slide, Slide()).scores(1)[:, 0]
    assert_allclose(feature_maps(sentence[None], layout, kernel, np.full(2, 0.3), slide)[0, 1], plain)


def test_the_textbook_network_has_its_well_known_size():
    stack = layers((50, 56, 300), TALL, dict.fromkeys((3, 4, 5), 100), Slide(), 2)
    assert [layer.parameters for layer in stack] == [90_100, 120_100, 150_100, 0, 0, 602]
    assert [layer.output for layer in stack[2:]] == [(50, 100, 52, 1), (50, 100), (50, 300), (50, 2)]
