from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.engine import Activation, Vectors
from looplab.engine.training.classifier import untrained
from looplab.engine.training.design import Design
from looplab.engine.training.equations import cross_entropy

WORDS = list("abcdefg")
TEXTS = [list("abcadef"), list("g"), list("fb"), list("??"), list("cc?dea")]
LABELS = np.array([0, 2, 1, 1, 0])
DESIGNS = {
    "mean": {"model": "mean"},
    "lstm": {},
    "lstm-last": {"pool": "last", "forget_bias": 1.0},
    "lstm-unusual": {
        "gate": Activation("SOFTPLUS"),
        "cell": Activation("ELU"),
        "out": Activation("SOFTSIGN"),
    },
    "lstm-mean": {"pool": "mean"},
    "rnn": {"model": "rnn"},
    "rnn-last": {"model": "rnn", "pool": "last", "cell": Activation("ELU")},
    "cnn1d-mean": {"model": "cnn1d", "widths": (3, 1), "filters": (1, 4), "pool": "mean"},
    "cnn2d-filters": {"model": "cnn2d", "widths": (2, 3), "filters": (3, 2)},
    "cnn1d": {"model": "cnn1d", "widths": (1, 3, 4)},
    "cnn2d": {"model": "cnn2d", "widths": (2, 3)},
    "cnn2d-wide": {"model": "cnn2d", "widths": (2, 3), "sentences_along_height": False},
}
every_design = pytest.mark.parametrize("options", DESIGNS.values(), ids=DESIGNS)


def build(options, words=WORDS):
    """In float64, with weights large enough, biases included, for every path to matter."""
    rng = np.random.default_rng(1)
    start = untrained(Design(hidden=3, vector_size=4, dropout=0.3, **options), "xyz", words, rng)
    return replace(start, weights={name: rng.normal(0, 0.6, w.shape) for name, w in start.weights.items()})


@every_design
@pytest.mark.parametrize("frozen", [False, True])
def test_gradients_match_finite_differences(options, frozen):
    vectors = Vectors(WORDS, np.random.default_rng(2).normal(size=(7, 5)))
    classifier = build(options, vectors if frozen else WORDS)
    texts = classifier.number(TEXTS)

    def forward():
        return classifier.forward(texts, np.arange(5), np.random.default_rng(3))  # the same dropout each time

    scores, backward, _ = forward()
    grads = backward(cross_entropy(scores, LABELS)[1])
    assert grads.keys() == classifier.weights.keys()
    assert ("vectors" in grads) != frozen
    for name, weight in classifier.weights.items():
        slopes = np.zeros_like(weight)
        for index in np.ndindex(weight.shape):
            for nudge in 1e-6, -1e-6:
                weight[index] += nudge
                slopes[index] += cross_entropy(forward().scores, LABELS)[0] / (2 * nudge)
                weight[index] -= nudge
        np.testing.assert_allclose(grads[name], slopes, atol=1e-7, err_msg=name)


@every_design
@given(text=st.text("abcdefg?", max_size=6), extra=st.integers(1, 9))
def test_padding_changes_neither_a_score_nor_a_gradient(options, text, extra):
    classifier = build(options)
    texts = classifier.number([list(text), ["a"] * (len(text) + extra)])
    alone, padded = (classifier.forward(texts, np.arange(n), np.random.default_rng(0)) for n in (1, 2))
    np.testing.assert_allclose(padded.scores[0], alone.scores[0], atol=1e-12)
    pull = np.array([[1.0, -2.0, 0.5], [0, 0, 0]])
    grads = padded.backward(pull)
    for name, grad in alone.backward(pull[:1]).items():
        np.testing.assert_allclose(grads[name], grad, atol=1e-12, err_msg=name)


def test_unknown_words_go_before_the_length_cap():
    classifier = build({"max_length": 2})
    first, second, other = classifier.predict(["a ? b c", "A b", "a c"])
    np.testing.assert_allclose(first, second)
    assert not np.allclose(first, other)


def test_frozen_vectors_have_length_one_unless_they_are_zero():
    classifier = build({"model": "mean"}, Vectors(["a", "b"], [[3.0, 4.0], [0.0, 0.0]]))
    assert classifier.vectors(np.array([0, 1])).tolist() == [[0.6, 0.8], [0, 0]]


@every_design
def test_every_text_gets_probabilities(options):
    classifier = build(options)
    np.testing.assert_allclose(classifier.predict(["", "unheard of", "a " * 3000]).sum(axis=1), 1)
    assert classifier.predict([]).shape == (0, 3)


def test_cross_entropy_by_hand():
    loss, grad = cross_entropy(np.array([[0.0, np.log(3)], [1000.0, 0.0]]), np.array([1, 0]))
    assert loss == pytest.approx(-np.log(0.75) / 2)
    np.testing.assert_allclose(grad, [[0.125, -0.125], [0, 0]])


@every_design
def test_without_the_mask_padding_is_read_as_words_of_zeros(options):
    vectors = Vectors([*WORDS, "0"], [*np.random.default_rng(2).normal(size=(7, 5)), np.zeros(5)])
    unmasked, masked = build(options | {"mask": False}, vectors), build(options, vectors)
    scores = unmasked.forward(unmasked.number([list("ab"), list("abcdefg")]), np.arange(2)).scores
    np.testing.assert_allclose(
        scores[0], masked.forward(masked.number([list("ab00000")]), np.arange(1)).scores[0]
    )
