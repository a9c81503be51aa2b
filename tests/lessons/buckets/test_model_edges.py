import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.engine.batching.epoch import cut_buckets
from looplab.engine.batching.sampler import FixedBucketSampler
from looplab.engine.checks import InputError
from looplab.lessons.buckets.model.djl_buckets import hash_set_order, released_ends
from looplab.lessons.buckets.model.edge_rules import (
    Histogram,
    best_edges,
    equal_counts,
    equal_widths,
    tidy_edges,
)

LENGTHS = st.lists(st.integers(0, 12) | st.integers(0, 300), min_size=1, max_size=60)
COUNTS = [3, 1, 2, 7, 40]


def slack(lengths, edges):
    edges = np.asarray(edges)
    return (edges[np.searchsorted(edges, lengths)] - lengths).sum()


@given(LENGTHS)
def test_equal_widths_are_the_samplers_edges(lengths):
    for count, row in zip(COUNTS, equal_widths(Histogram.of(lengths), COUNTS), strict=True):
        assert np.unique(row).tolist() == FixedBucketSampler(1, count).edges(lengths).tolist()


@given(LENGTHS)
def test_equal_counts_are_numpys_quantiles(lengths):
    expected = np.quantile(lengths, np.arange(1, 9) / 8, method="inverted_cdf")
    assert equal_counts(Histogram.of(lengths), [8])[0].tolist() == expected.tolist()


@given(st.dictionaries(st.integers(0, 60), st.integers(1, 9), min_size=1, max_size=10))
def test_best_edges_match_brute_force(counted):
    lengths = np.repeat(list(counted), list(counted.values()))
    *inner, longest = sorted(counted)
    for count, row in zip(COUNTS, best_edges(Histogram.of(lengths), COUNTS), strict=True):
        choices = combinations(inner, min(count - 1, len(inner)))
        assert slack(lengths, row) == min(slack(lengths, [*choice, longest]) for choice in choices)
        assert len(set(row)) == min(count, len(counted))
        assert row.tolist() == sorted(row)


def test_best_edges_match_the_quadratic_recurrence_on_many_lengths():
    lengths = np.random.default_rng(0).lognormal(5, 1, 3000).astype(int)
    histogram = Histogram.of(lengths)
    texts = histogram.running
    bucket = np.append(0, histogram.lengths) * (texts - texts[:, None]).astype(float)
    bucket[np.tril_indices_from(bucket, -1)] = np.inf
    cells = bucket[0]
    for row in best_edges(histogram, np.arange(1, 21)):
        assert slack(lengths, row) == cells[-1] - lengths.sum()
        cells = (cells[:, None] + bucket).min(axis=0)


def test_tidy_edges_are_sorted_and_hold_the_longest_text():
    histogram = Histogram.of([1, 5, 20])
    assert tidy_edges(histogram, [8, 4, 8]).tolist() == [4, 8, 20]
    assert tidy_edges(histogram, [99, 4]).tolist() == [4, 20]


@given(LENGTHS, st.integers(1, 40))
def test_a_cap_cuts_every_longer_text(lengths, cap):
    capped = Histogram.of(lengths).capped(cap)
    assert np.repeat(capped.lengths, capped.counts).tolist() == sorted(min(n, cap) for n in lengths)
    assert Histogram.of(lengths).lost(np.array([cap])) == sum(max(n - cap, 0) for n in lengths)


@pytest.mark.parametrize("rule", [equal_widths, equal_counts, best_edges])
@pytest.mark.parametrize("counts", [[0], [], [2.5], [10**9]])
def test_bad_bucket_counts_are_refused(rule, counts):
    with pytest.raises(InputError, match="num_buckets"):
        rule(Histogram.of([1, 2]), counts)


# Printed by java.util.HashSet on OpenJDK 17, each made with a capacity equal to its number of keys.
@pytest.mark.parametrize(
    "order",
    [
        [25, 41, 57],
        [72, 136, 200, 264, 328, 40, 104, 168, 232, 296],
        [66, 130, 194, 258, 322, 386, 34, 98, 162, 226, 290, 354, 418],
        [155891, 86611, 121251, 17331, 51971, 138571, 173211, 69291, 103931, 34651],
    ],
)
def test_hash_set_order_matches_java(order):
    assert hash_set_order(sorted(order), len(order)) == order


def test_a_slot_that_becomes_a_tree_is_not_guessed():
    assert released_ends(Histogram.of([12, 4171]), 13) is None


def test_released_djl_on_lengths_1_to_100():
    # Bucket sizes from running DJL's class on Java 17.
    assert np.diff(released_ends(Histogram.of(range(1, 101)), 10), prepend=0).tolist() == [80, 1, 1, 18]


@pytest.mark.parametrize(
    "case", json.loads((Path(__file__).parents[2] / "reference/buckets.json").read_text())
)
def test_released_djl_makes_the_batches_that_its_class_returned(case):
    ends = released_ends(Histogram.of(case["lengths"]), case["num_buckets"])
    epoch = cut_buckets(np.argsort(case["lengths"], kind="stable"), ends, case["batch_size"], None)
    assert [batch.tolist() for batch in epoch.batches()] == case.get("djl_batches", case["batches"])
