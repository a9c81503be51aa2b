import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from looplab.engine import InputError
from looplab.engine.tensors.formats import Format, as_padded, lay_out, pad_sentences, sentence_tensor

LONG, SHORT = [[1, 2], [3, 4], [5, 6]], [[7, 8]]
LAYOUTS = [(Format.RNN, True), (Format.CNN1D, True), (Format.CNN2D, True), (Format.CNN2D, False)]
WORDS_DOWN = [[[1, 2], [3, 4], [5, 6]], [[7, 8], [0, 0], [0, 0]]]
WORDS_ACROSS = [[[1, 3, 5], [2, 4, 6]], [[7, 0, 0], [8, 0, 0]]]


@pytest.mark.parametrize(
    ("layout", "shape", "values", "mask_shape", "memory"),
    [
        (LAYOUTS[0], (2, 2, 3), WORDS_ACROSS, (2, 3), [1, 7, 2, 8, 3, 0, 4, 0, 5, 0, 6, 0]),
        (LAYOUTS[1], (2, 2, 3), WORDS_ACROSS, (2, 3), [1, 3, 5, 2, 4, 6, 7, 0, 0, 8, 0, 0]),
        (LAYOUTS[2], (2, 1, 3, 2), WORDS_DOWN, (2, 1, 3, 1), [1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0]),
        (LAYOUTS[3], (2, 1, 2, 3), WORDS_ACROSS, (2, 1, 1, 3), [1, 3, 5, 2, 4, 6, 7, 0, 0, 8, 0, 0]),
    ],
)
def test_each_format_worked_by_hand(layout, shape, values, mask_shape, memory):
    features, mask = sentence_tensor([LONG, SHORT], *layout)
    assert (features.shape, mask.shape) == (shape, mask_shape)
    assert features.squeeze().tolist() == values
    assert mask.squeeze().tolist() == [[1, 1, 1], [1, 0, 0]]
    assert features.ravel("K").tolist() == memory


@given(st.lists(st.integers(1, 7), min_size=1, max_size=5), st.integers(1, 4), st.none() | st.integers(1, 8))
def test_the_layouts_are_transposes_of_one_another(lengths, size, cap):
    rng = np.random.default_rng(0)
    sentences = [rng.normal(size=(length, size)) for length in lengths]
    rnn, cnn1d, tall, wide = (sentence_tensor(sentences, *layout, cap)[0] for layout in LAYOUTS)
    assert_array_equal(rnn, cnn1d)
    assert_array_equal(wide[:, 0], cnn1d)
    assert_array_equal(tall, wide.swapaxes(2, 3))
    assert rnn.flags.f_contiguous
    assert all(array.flags.c_contiguous for array in (cnn1d, tall, wide))
    for row, sentence in enumerate(sentences):
        words = sentence[:cap]
        assert_array_equal(tall[row, 0, : len(words)], words)
        assert not tall[row, 0, len(words) :].any()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_as_padded_undoes_each_layout(layout):
    assert as_padded(sentence_tensor([LONG, SHORT], *layout)[0], *layout).tolist() == WORDS_DOWN


def test_the_cap_keeps_the_first_words_and_never_adds_padding():
    assert pad_sentences([LONG, SHORT], max_length=2)[0].tolist() == [[[1, 2], [3, 4]], [[7, 8], [0, 0]]]
    assert pad_sentences([LONG], max_length=10)[0].shape == (1, 3, 2)


def test_equal_lengths_still_get_a_mask():
    assert sentence_tensor([LONG, LONG], Format.RNN)[1].tolist() == [[1, 1, 1], [1, 1, 1]]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_float_type_is_kept_and_the_input_is_copied(dtype, layout):
    padded = np.ones((1, 1, 1), dtype)
    for features, mask in sentence_tensor(padded, *layout), lay_out(padded, np.array([1]), *layout):
        assert features.dtype == mask.dtype == dtype
        assert not np.shares_memory(features, padded)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"sentences": []}, "sentences"),
        ({"sentences": None}, "sentences"),
        ({"sentences": "the cat"}, "sentences"),
        ({"sentences": np.array(1.0)}, "sentences"),
        ({"sentences": ["the cat"]}, r"sentences\[0\]"),
        ({"sentences": LONG}, r"shape of sentences\[0\]"),
        ({"sentences": [LONG, np.zeros((0, 2))]}, r"shape of sentences\[1\]"),
        ({"sentences": [LONG, [[1, 2, 3]]]}, r"vector size of sentences\[1\]"),
        ({"sentences": [[[1, np.nan]]]}, "sentences must be finite"),
        ({"format": "CNN3D"}, "format"),
        ({"sentences_along_height": "false"}, "sentences_along_height"),
        ({"max_length": 0}, "max_length"),
        ({"max_length": 2.5}, "max_length"),
    ],
)
def test_bad_arguments_are_named(arguments, named):
    with pytest.raises(InputError, match=named):
        sentence_tensor(**{"sentences": [LONG], **arguments})
