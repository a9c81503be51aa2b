import tracemalloc
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from looplab.engine import Corpus, FixedBucketSampler, InputError
from looplab.engine.training.design import MODELS, Design
from looplab.engine.training.loop import Training, train
from looplab.lessons.kit.model.held_out import hold_out
from looplab.lessons.kit.model.review import POINTS, noise, review
from looplab.lessons.train.model.cost import estimate, sizes_of
from looplab.lessons.train.model.explanation import read_text
from looplab.lessons.train.model.tasks import BLAME, PRAISE, long_memory, negation


def test_negation_is_decided_by_the_adjective_that_is_not_denied():
    corpus = negation()
    for text, label in zip(corpus.texts, corpus.labels, strict=True):
        denied = next(word for word in text.split(" not ")[1].split() if word in PRAISE + BLAME)
        assert label == ("positive" if denied in BLAME else "negative")
    assert Counter(corpus.labels) == {"positive": 750, "negative": 750}
    assert len({tuple(sorted(text.split())) for text in corpus.texts}) == 1500


@pytest.mark.parametrize("gap", [0, 7])
def test_the_cue_stands_exactly_the_gap_before_the_end(gap):
    corpus = long_memory(gap, 40)
    assert [text.split()[-gap - 1] for text in corpus.texts] == corpus.labels


def test_hold_out_parts_each_label_in_proportion():
    corpus = Corpus([str(n) for n in range(100)], ["a", "a", "a", "a", "b"] * 20)
    kept, held = hold_out(corpus)
    assert sorted([*kept.texts, *held.texts]) == sorted(corpus.texts)
    assert Counter(held.labels) == {"a": 16, "b": 4}
    assert list(map(len, hold_out(corpus, most=50))) == [40, 10]
    with pytest.raises(InputError, match="labels"):
        hold_out(Corpus(corpus.texts))


def test_a_review_can_be_taken_at_any_step():
    split = hold_out(negation(40))
    training = Training(*split, Design(), epochs=2)
    reviews = [review(training, split[1]), *(review(training, split[1]) for _ in training.steps())]
    assert (reviews[0].progress, reviews[0].accuracy) == (0, None)
    assert (reviews[-1].progress, reviews[-1].epochs) == (1, 2)
    assert reviews[-1].batch_loss[1].tolist() == training.run.batch_loss


def test_a_review_counts_and_ranks_the_mistakes():
    test = Corpus(["a", "b", "b", "b", "a a a b " + "? " * 200], ["x", "y", "x", "x", "y"])
    given = Corpus(["a", "a", "b"] * 30, ["x", "x", "y"] * 30)
    training = Training(given, test, Design("mean"), epochs=9, sampler=FixedBucketSampler(1))
    list(training.steps())
    result = review(training, test)
    assert result.confusion.tolist() == [[1, 2], [1, 1]]
    assert result.chance == 0.6
    assert [mistake[:3] for mistake in result.mistakes] == [
        ("b", "x", "y"),
        ("b", "x", "y"),
        (test.texts[4][:200] + "…", "y", "x"),
    ]
    assert result.batch_loss.shape[1] <= POINTS
    assert noise(0.5, 100) == pytest.approx(0.1)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("text", ["The film was not good, it was zany and dull", "good", "zany"])
def test_the_votes_add_up_to_the_answer(model, text):
    classifier = train(*hold_out(negation(200)), model, epochs=2, widths=(2, 4)).classifier
    reading = read_text(classifier, text)
    np.testing.assert_allclose(reading.probabilities, classifier.predict([text])[0], rtol=1e-5)
    second, first = np.argsort(reading.probabilities)
    bias = classifier.weights["head_bias"]
    lead = np.log(reading.probabilities[first] / reading.probabilities[second])
    assert reading.votes.sum() + bias[first] - bias[second] == pytest.approx(lead, abs=1e-5)
    for place, without in enumerate(reading.without):
        shorter = " ".join(word for other, word in enumerate(reading.words) if other != place)
        assert without == pytest.approx(classifier.predict([shorter])[0, first], rel=1e-5)
    assert len(reading.without) == len(reading.words)
    assert ("zany" in reading.unknown) == ("zany" in text)
    assert (reading.windows <= len(reading.words)).all()
    assert reading.gates.shape == (3, len(reading.words)) if model == "lstm" else reading.gates is None


@pytest.mark.parametrize("model", MODELS)
def test_the_memory_estimate_is_near_the_truth(model):
    split, sampler = hold_out(long_memory(150, 400)), FixedBucketSampler(64, 1)
    design = Design(model, hidden=64, vector_size=64, widths=(3, 4, 5))
    tracemalloc.start()
    list(islice(Training(*split, design, sampler=sampler).steps(), 12))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 0.5 < estimate(sizes_of(split[0].texts), 2, design, None, 1, sampler).bytes / peak < 2


def test_a_reading_names_the_gates_in_their_order():
    """With no other weight, each gate is the sigmoid of its bias. The biases are stacked as i, f, g, o."""
    classifier = train(*hold_out(negation(40)), hidden=1, epochs=1).classifier
    classifier.weights["wx"][:] = classifier.weights["wr"][:] = 0
    classifier.weights["bias"][:] = np.log([1 / 3, 3, 1, 4])
    np.testing.assert_allclose(read_text(classifier, "good").gates[:, 0], [0.25, 0.75, 0.8], rtol=1e-5)
