import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from looplab.engine import InputError
from looplab.engine.corpus import Vectors
from looplab.engine.tensors.lookup import look_up, look_up_tokens, one_hot, stand_in_vectors

VECTORS = Vectors(["cat", "sat", "nil", "UNK"], np.array([[3, 4], [0, -2], [0, 0], [5, 0]], np.float32))
TEXTS = ["The cat sat", "xyzzy", "", "cat"]


def lists(found):
    return [sentence.tolist() for sentence in found.sentences]


def test_the_defaults_scale_vectors_remove_unknown_words_and_skip_empty_texts():
    found = look_up(TEXTS, VECTORS)
    assert found.kept.tolist() == [0, 3]
    assert found.words == ["the", "cat", "sat", "xyzzy", "cat"]
    assert found.text_of.tolist() == [0, 0, 0, 1, 3]
    assert found.used.tolist() == found.known.tolist() == [False, True, True, False, True]
    assert_allclose(found.sentences[0], [[0.6, 0.8], [0, -1]], rtol=1e-6)
    assert found.sentences[0].dtype == np.float32


def test_unknown_words_can_share_one_vector():
    found = look_up(TEXTS, VECTORS, unit_length=False, keep_unknown=True)
    assert lists(found) == [[[5, 0], [3, 4], [0, -2]], [[5, 0]], [[3, 4]]]


def test_the_unknown_word_vector_is_zero_where_the_table_has_none():
    assert lists(look_up(["a cat"], Vectors(["cat"], [[-2.0]]), keep_unknown=True)) == [[[0], [-1]]]


def test_the_cap_counts_only_words_that_were_not_removed():
    assert lists(look_up(TEXTS, VECTORS, unit_length=False, max_length=1)) == [[[3, 4]], [[3, 4]]]
    found = look_up(TEXTS, VECTORS, keep_unknown=True, max_length=1)
    assert found.used.tolist() == [True, False, False, True, True]


def test_scaling_survives_zero_and_huge_vectors():
    assert lists(look_up(["nil"], VECTORS)) == [[[0, 0]]]
    huge = Vectors(["a"], np.array([[3e30, 4e30]], np.float32))
    assert_allclose(look_up(["a"], huge).sentences[0], [[0.6, 0.8]], rtol=1e-6)


@pytest.mark.parametrize("texts", [[], [""], ["xyzzy"]])
def test_nothing_may_be_left(texts):
    assert look_up(texts, VECTORS, max_length=3).sentences == []


def test_a_stand_in_depends_on_its_word_alone():
    few, many = stand_in_vectors(["cat"], 3), stand_in_vectors(["dog", "cat", "dog"], 50)
    assert many.words == ["dog", "cat", "UNK"]
    assert_array_equal(few.matrix[0], many.matrix[1, :3])
    assert (many.matrix[0] != many.matrix[1]).any()
    assert set(np.abs(many.matrix * 10).round().ravel()) == set(range(1, 10))


def test_stand_ins_are_the_same_everywhere():
    # SHAKE128 of nothing starts 7f 9c 2b (FIPS 202), which is 1, 12 and 7 modulo 18.
    assert_allclose(stand_in_vectors([""], 3).matrix[0], [-0.8, 0.4, -0.2], rtol=1e-6)


def test_labels_are_one_hot_in_the_sorted_order_of_strings():
    rows, names = one_hot(["9", "10", "9"])
    assert (rows.tolist(), names) == ([[0, 1], [1, 0], [0, 1]], ["10", "9"])
    assert one_hot(["b"], classes=["c", "b", "a"])[0].tolist() == [[0, 1, 0]]
    assert one_hot([], classes=["a"])[0].shape == (0, 1)


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: look_up("cat", VECTORS), "texts"),
        (lambda: look_up(["cat"], {"cat": [1]}), "vectors"),
        (lambda: look_up(["cat"], VECTORS, max_length=0), "max_length"),
        (lambda: look_up(["cat"], VECTORS, unit_length="no"), "unit_length"),
        (lambda: stand_in_vectors(["cat"], 0), "size"),
        (lambda: one_hot(["a"], classes=["b"]), "labels"),
    ],
)
def test_bad_arguments_are_named(call, named):
    with pytest.raises(InputError, match=named):
        call()


def test_tokens_are_not_cut_again_or_put_in_lower_case():
    vectors = Vectors(["[CLS]", "##ing", "ing"], [[1.0], [2.0], [3.0]])
    assert lists(look_up_tokens([["[CLS]", "##ing", "ING"]], vectors, False, False, None)) == [[[1], [2]]]
