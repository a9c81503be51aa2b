import numpy as np
import pytest

from looplab.engine import Activation, Adam, Corpus, FixedBucketSampler, InputError, Vectors
from looplab.engine.training.design import MODELS
from looplab.engine.training.loop import train
from looplab.lessons.kit.model.held_out import hold_out
from looplab.lessons.train.model.tasks import long_memory, negation

SMALL = hold_out(negation(100))


def test_only_a_model_that_sees_order_solves_negation():
    split = hold_out(negation())
    assert train(*split, "lstm").test_accuracy[-1] > 0.95
    assert 0.42 < train(*split, "mean").test_accuracy[-1] < 0.58


def test_a_long_gap_defeats_the_last_state_until_the_forget_gate_is_opened():
    split = hold_out(long_memory(gap=40, rows=400))
    assert train(*split, pool="last", epochs=4).test_accuracy[-1] < 0.7
    assert train(*split, pool="last", forget_bias=4).test_accuracy[-1] > 0.95


@pytest.mark.parametrize("model", MODELS)
def test_a_seed_repeats_a_run_exactly(model):
    first, again, other = (train(*SMALL, model, epochs=2, seed=seed) for seed in (5, 5, 6))
    assert len(first.test_accuracy) == 2
    assert first.batch_loss == again.batch_loss != other.batch_loss
    assert np.array_equal(first.test_probabilities, again.test_probabilities)
    assert {weight.dtype for weight in first.classifier.weights.values()} == {np.dtype("float32")}


@pytest.mark.parametrize("along_height", [True, False])
def test_the_two_cnns_are_one_model(along_height):
    flat = train(*SMALL, "cnn1d", epochs=2, widths=[2, 3])
    image = train(*SMALL, "cnn2d", epochs=2, widths=[2, 3], sentences_along_height=along_height)
    np.testing.assert_allclose(image.batch_loss, flat.batch_loss, rtol=1e-4)


def test_nothing_of_the_test_texts_reaches_training():
    usual = train(*SMALL, epochs=2)
    run = train(SMALL[0], Corpus(["zebra crossing", ""], ["positive", "negative"]), epochs=2)
    assert "zebra" not in run.classifier.vocabulary
    assert run.batch_loss == usual.batch_loss
    assert run.test_accuracy == [0.5, 0.5]  # neither has a known word, so they get the same answer


@pytest.mark.parametrize("model", MODELS)
def test_many_classes_with_frozen_vectors(model):
    words = [f"w{n}" for n in range(12)]
    vectors = Vectors([*words, "unseen"], np.eye(12)[[*range(12), 3]])
    before = vectors.matrix.copy()
    test = Corpus([*words, "unseen"], [*words, "w3"])
    run = train(Corpus(words * 8, words * 8), test, model, vectors, optimizer=Adam(0.05), dropout=0)
    assert run.test_accuracy[-1] == 1
    assert run.classifier.classes == sorted(words)
    assert np.array_equal(vectors.matrix, before)


def test_a_label_met_only_in_testing_counts_as_a_mistake():
    run = train(Corpus(["a", "b"] * 20, ["x", "y"] * 20), Corpus(["a", "b"], ["x", "z"]), "cnn1d", epochs=20)
    assert run.test_accuracy[-1] == 0.5


def test_parameters_and_padding_by_hand():
    corpus = Corpus(["a b c", "a"], ["x", "y"])
    run = train(corpus, corpus, hidden=2, vector_size=5, epochs=1, sampler=FixedBucketSampler(2, 1))
    assert run.parameters == 3 * 5 + 4 * 2 * (5 + 2 + 1) + 2 * 2 + 2
    assert run.padding_share == [pytest.approx(2 / 6)]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"optimizer": Adam(epsilon=0)}, "a weight became NaN"),  # 0/0 for a word that isn't in the batch
        ({"model": "cnn1d", "optimizer": Adam(10)}, "the loss grew"),
        ({"gate": Activation("AFFINE", beta=1e6), "out": Activation("RELU")}, "the model's output became"),
    ],
)
def test_a_diverged_run_stops_and_says_why(options, why):
    run = train(*SMALL, sampler=FixedBucketSampler(4), **options)
    assert run.diverged.startswith(f"In epoch 1, {why}")
    assert run.test_accuracy == []
    assert all(np.isfinite(weight).all() for weight in run.classifier.weights.values())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("train_corpus", Corpus(["a", "b"])),
        ("train_corpus", Corpus(["a", "b"], ["x", "x"])),
        ("train_corpus", Corpus(["", " "], ["x", "y"])),
        ("test_corpus", None),
        ("model", "gru"),
        ("vectors", np.eye(3)),
        ("vectors", Vectors(["zebra"], [[1.0]])),
        ("hidden", 0),
        ("epochs", 1.5),
        ("seed", -1),
        ("optimizer", 0.01),
        ("sampler", 32),
        ("listener", 500),
        ("dropout", 1),
        ("pool", "sum"),
        ("filters", (2, 3)),
        ("filters", (0,)),
        ("mask", "no"),
        ("widths", 3),
        ("widths", (3, 3)),
        ("gate", "TANH"),
        ("max_length", 0),
        ("hiden", 3),
    ],
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises(InputError, match=name):
        train(**{"train_corpus": SMALL[0], "test_corpus": SMALL[1], name: value})


def test_without_the_mask_only_a_texts_own_test_batch_changes_its_answer():
    def first_answer(*others):
        test = Corpus(["good", *others], ["positive", "negative", "negative"])
        run = train(SMALL[0], test, "mean", epochs=1, sampler=FixedBucketSampler(2), mask=False)
        return run.test_probabilities[0, 0]

    long = "bad " * 30
    assert first_answer("bad", "bad") == first_answer("bad", long) != first_answer(long, "bad")
