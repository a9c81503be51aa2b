import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.engine.batching.sampler import FixedBucketSampler, padding_share
from looplab.engine.checks import InputError

CASES = json.loads((Path(__file__).parents[1] / "reference" / "buckets.json").read_text())
LENGTHS = st.lists(st.integers(0, 70) | st.integers(0, 70_000), min_size=1, max_size=80)


def as_lists(batches):
    return [batch.tolist() for batch in batches]


@pytest.mark.parametrize("case", CASES)
def test_matches_djl(case):
    sampler = FixedBucketSampler(case["batch_size"], case["num_buckets"], shuffle=False)
    assert sampler.edges(case["lengths"]).tolist() == case["edges"]
    assert as_lists(sampler.sample(case["lengths"], None)) == case["batches"]


def test_lengths_16_to_31_make_two_batches_of_eight():
    batches = FixedBucketSampler(8, 2, shuffle=False).sample(range(16, 32))
    assert as_lists(batches) == [list(range(8)), list(range(8, 16))]


@given(LENGTHS, st.integers(1, 100))
def test_edges_follow_the_written_rule(lengths, num_buckets):
    low, high = min(lengths), max(lengths)
    width = max((1 + high - low) // num_buckets, 1)
    expected = sorted({max(high - k * width, low) for k in range(num_buckets)})
    assert FixedBucketSampler(4, num_buckets).edges(lengths).tolist() == expected


@given(LENGTHS, st.integers(1, 12), st.integers(1, 30), st.booleans())
def test_every_index_once_and_no_batch_across_buckets(lengths, batch_size, num_buckets, shuffle):
    sampler = FixedBucketSampler(batch_size, num_buckets, shuffle)
    batches = sampler.sample(lengths, np.random.default_rng(0))
    bucket = np.searchsorted(sampler.edges(lengths), lengths)
    assert sorted(np.concatenate(batches)) == list(range(len(lengths)))
    assert all(len(set(bucket[batch])) == 1 and len(batch) <= batch_size for batch in batches)
    short = [bucket[batch[0]] for batch in batches if len(batch) < batch_size]
    assert len(short) == len(set(short))


def test_each_epoch_is_shuffled_anew_and_a_seed_repeats_it():
    lengths = np.arange(200) % 40
    sampler, rng = FixedBucketSampler(8, 4), np.random.default_rng(1)
    first, second = as_lists(sampler.sample(lengths, rng)), as_lists(sampler.sample(lengths, rng))
    assert set(map(frozenset, first)) != set(map(frozenset, second))
    buckets = [lengths[batch[0]] // 10 for batch in first]
    assert buckets != sorted(buckets)
    assert as_lists(sampler.sample(lengths, np.random.default_rng(1))) == first
    assert lengths.tolist() == list(range(40)) * 5


def test_narrow_integers_and_huge_settings_do_not_overflow():
    lengths = np.array([0, 255, 128], dtype=np.uint8)
    assert FixedBucketSampler(np.int8(2), np.int8(2)).edges(lengths).tolist() == [127, 255]
    assert as_lists(FixedBucketSampler(10**30, 10**30, False).sample(lengths)) == [[0], [2], [1]]


def test_padding_share_by_hand():
    assert padding_share([1, 3, 2, 2], [[0, 1], [2, 3]]) == pytest.approx(1 - 8 / 10)
    assert padding_share([0, 0], [[0, 1]]) == 0


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("batch_size", lambda: FixedBucketSampler(0)),
        ("batch_size", lambda: FixedBucketSampler(2.5)),
        ("num_buckets", lambda: FixedBucketSampler(2, -1)),
        ("shuffle", lambda: FixedBucketSampler(2, 2, "no")),
        ("rng", lambda: FixedBucketSampler(2).sample([1, 2], None)),
        ("rng", lambda: FixedBucketSampler(2, shuffle=False).sample([1, 2], 7)),
        ("batches", lambda: padding_share([1, 2], [])),
        ("batches", lambda: padding_share([1, 2], None)),
        ("batches", lambda: padding_share([1, 2], [[0, 2]])),
        ("batches", lambda: padding_share([1, 2], [[0], []])),
    ],
)
def test_a_bad_argument_is_named(name, call):
    with pytest.raises(InputError, match=name):
        call()


@pytest.mark.parametrize("lengths", [[], [1, -2], [1.5], [np.nan], [[1, 2]], [[1], [1, 2]], "12", None, 3])
def test_bad_lengths_are_refused(lengths):
    with pytest.raises(InputError, match="lengths"):
        FixedBucketSampler(2, shuffle=False).sample(lengths)
