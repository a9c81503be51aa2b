from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.engine.batching.epoch import bucket_epoch
from looplab.lessons.buckets.model.batch_order import batch_labels, follow_labels
from looplab.lessons.buckets.model.costs import AT_ONCE, epoch_costs, label_table, meet_again, same_label
from looplab.lessons.buckets.model.edge_rules import Histogram, equal_widths


@given(st.lists(st.integers(0, 30), min_size=1, max_size=60), st.integers(1, 9))
def test_unshuffled_costs_are_those_of_the_sampled_epoch(lengths, batch_size):
    histogram, lengths = Histogram.of(lengths), np.array(lengths)
    rows = equal_widths(histogram, [1, 4, 2, 50])
    costs = epoch_costs(histogram, histogram.up_to(rows), batch_size, shuffle=False)
    for plan, edges in enumerate(rows):
        epoch = bucket_epoch(lengths, edges, batch_size, None)
        assert costs.padding[plan] == pytest.approx(epoch.padding_share(lengths))
        assert costs.squares[plan] == epoch.sizes @ epoch.widths(lengths) ** 2
        assert costs.batches[plan] == len(epoch.sizes)
        assert costs.short_batches[plan] == (epoch.sizes < batch_size).sum()


@given(st.lists(st.integers(0, 9), min_size=2, max_size=6).map(sorted), st.integers(1, 7), st.integers(0, 2))
def test_shuffled_costs_are_the_mean_over_every_shuffle(lengths, batch_size, split):
    expected = np.zeros(2)
    for bucket in (lengths[:split], lengths[split:]):
        orders = list(permutations(bucket))
        for order in orders:
            for start in range(0, len(order), batch_size):
                batch = order[start : start + batch_size]
                expected += len(batch) * max(batch) ** np.array([1, 2]) / len(orders)
    costs = epoch_costs(Histogram.of(lengths), np.array([[split, len(lengths)]]), batch_size, shuffle=True)
    assert [costs.cells[0], costs.squares[0]] == pytest.approx(expected)


def test_chances_agree_with_counting_pairs_in_sampled_epochs():
    rng = np.random.default_rng(0)
    lengths = rng.geometric(0.1, 150)
    classes = (lengths + rng.integers(0, 9, 150)) // 12
    histogram = Histogram.of(lengths)
    edges = equal_widths(histogram, [6])

    def mates():
        epoch = bucket_epoch(lengths, edges[0], 8, rng)
        batch = np.repeat(np.arange(len(epoch.sizes)), epoch.sizes)[np.argsort(epoch.order)]
        return (batch == batch[:, None]) & ~np.eye(150, dtype=bool)

    first, second = np.array([[mates() for _ in range(200)] for _ in range(2)])
    ends = histogram.up_to(edges)
    assert meet_again(ends, 8) == pytest.approx(second[first].mean(), abs=0.005)
    alike = (first & (classes == classes[:, None])).sum() / first.sum()
    table = label_table(histogram, lengths, classes)
    assert same_label(table, histogram, ends, 8) == pytest.approx(alike, abs=0.005)


def test_nobody_meets_in_batches_of_one():
    assert meet_again(np.array([[3, 5]]), 1) == 0


# By hand: four halvings towards 0 and four towards 1 have the fixed point 16/17.
@pytest.mark.parametrize(("order", "end"), [("short_first", 16 / 17), ("long_first", 1 / 17), ("mixed", 0.5)])
def test_the_last_batches_decide_where_w_ends(order, end):
    labels = batch_labels(order, 20, np.random.default_rng(0))
    assert follow_labels(labels, 0.5)[-1] == pytest.approx(end)


def test_shuffled_epochs_keep_their_batches_and_differ():
    epochs = batch_labels("shuffled", 20, np.random.default_rng(0)).reshape(20, 8)
    assert (epochs.sum(axis=1) == 4).all()
    assert len(np.unique(epochs, axis=0)) > 10


def test_many_plans_in_several_passes_equal_each_alone():
    histogram = Histogram.of(np.arange(4000))
    ends = histogram.up_to(equal_widths(histogram, np.arange(1, 61)))
    assert len(ends) * 4000 > 2 * AT_ONCE
    alone = [epoch_costs(histogram, row[None], 32, shuffle=True).cells[0] for row in ends]
    assert epoch_costs(histogram, ends, 32, shuffle=True).cells == pytest.approx(alone)
