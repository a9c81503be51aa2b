import itertools

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from looplab.lessons.buckets.controls import LENGTHS_ONLY
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.edge_rules import Histogram, tidy_edges
from looplab.lessons.buckets.model.typical_sample import MOST_ROWS, typical_sample
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.kit.declare.settings import Settings

RULES = ("equal_widths", "equal_counts", "best")


def shares(sample):
    cells = np.array([each.widths[each.batch].sum() for each in (sample.at_random, sample.in_buckets)])
    return 1 - sample.lengths.sum() / cells


def sampled(**given):
    plan, lengths = plan_of(Settings(given)), chosen_texts(Settings(given)).lengths
    return plan, typical_sample(plan, lengths, next(plan.epochs(lengths)))


@hypothesis.settings(max_examples=300)
@hypothesis.given(
    st.lists(st.tuples(st.integers(1, 6) | st.integers(1, 90), st.integers(1, 30)), min_size=1, max_size=15),
    st.lists(st.integers(0, 60), max_size=12),
    st.tuples(st.integers(1, 5) | st.integers(1, 40), st.booleans(), st.integers(0, 99)),
    st.none() | st.integers(0, 99),
)
def test_the_batches_are_real_and_never_show_the_opposite_of_the_whole(counts, edges, batching, wanted):
    lengths = np.repeat(*zip(*counts, strict=True))
    histogram = Histogram.of(lengths)
    plan = BucketPlan(histogram, tidy_edges(histogram, edges), 0, *batching)
    epoch = next(plan.epochs(lengths))
    wanted = wanted and wanted % len(epoch.sizes)
    sample = typical_sample(plan, lengths, epoch, wanted)
    dealt, own = sample.at_random, sample.in_buckets
    assert wanted is None or wanted in sample.numbers
    for number, batch in enumerate(epoch.batches()[each] for each in sample.numbers):
        assert sample.texts[own.batch == number].tolist() == batch[:MOST_ROWS].tolist()
        assert own.widths[number] == lengths[batch].max()
    assert sorted(dealt.row_number) == list(range(len(set(sample.texts))))
    assert np.bincount(dealt.batch).max() <= plan.batch_size
    assert (sample.lengths <= dealt.widths[dealt.batch]).all()
    if len(sample.texts) < len(lengths):  # otherwise the sentence counts the drawn cells
        whole, drawn = np.sign(np.diff([plan.costs().padding, shares(sample)]).round(9).ravel())
        assert drawn in (0, whole)


@pytest.mark.parametrize("corpus", ["samples", *LENGTHS_ONLY])
def test_on_real_texts_a_gain_is_drawn_as_a_gain(corpus):
    for rule, count, size in itertools.product(RULES, (2, 5, 10, 31), (2, 4, 32, 256)):
        plan, sample = sampled(corpus=corpus, rule=rule, num_buckets=count, batch_size=size, seed=count)
        (before, after), drawn = plan.costs().padding, shares(sample)
        assert drawn[1] < drawn[0] or after > before - 0.05, (rule, count, size)


@pytest.mark.parametrize("rule", RULES)
def test_small_batches_of_the_sample_sentences_are_typical_and_have_long_texts(rule):
    for count, seed in itertools.product((2, 4, 5, 10, 30), range(8)):
        plan, sample = sampled(corpus="samples", rule=rule, num_buckets=count, batch_size=4, seed=seed)
        assert shares(sample) == pytest.approx(plan.costs().padding, abs=0.06)
        assert sample.lengths.max() >= 18  # twice the median
