import pickle
from collections import Counter
from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from looplab.engine import BucketBatches, InputError, best_edges

SOME_LENGTHS = st.lists(st.integers(0, 12) | st.integers(0, 300), min_size=1, max_size=60)
LENGTHS = np.random.default_rng(0).lognormal(3, 0.8, 500).astype(int)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 9), min_size=1, max_size=30), st.integers(1, 12))
def test_no_other_edges_need_less_padding(lengths, count):
    def padding(edges):
        return sum(min(edge for edge in edges if edge >= n) - n for n in lengths)

    *inner, longest = sorted(set(lengths))
    edges = best_edges(lengths, count).tolist()
    assert edges == sorted(set(edges))
    assert len(edges) == min(count, len(inner) + 1)
    assert padding(edges) == min(padding([*each, longest]) for each in combinations(inner, len(edges) - 1))


@settings(max_examples=80)
@given(SOME_LENGTHS, st.none() | st.integers(1, 9), st.integers(1, 400), st.none() | SOME_LENGTHS)
def test_every_epoch_has_each_text_once_within_both_limits(lengths, batch_size, max_tokens, edges):
    sampler = BucketBatches(lengths, batch_size, max_tokens, edges)
    promised = len(sampler)
    for batches in (list(sampler), list(sampler)):
        assert len(batches) == promised
        assert sorted(chain(*batches)) == list(range(len(lengths)))
        for batch in batches:
            assert (type(batch), type(batch[0])) == (list, int)
            assert len(batch) <= (batch_size or len(lengths))
            assert len(batch) * max(lengths[i] for i in batch) <= max_tokens or len(batch) == 1


@pytest.mark.parametrize(
    ("options", "batches"),
    [
        ({"batch_size": 3, "edges": [3]}, [[1, 3, 5], [6], [2, 4, 0]]),
        ({"max_tokens": 12, "edges": [99, 3]}, [[1, 3, 5, 6], [2, 4], [0]]),
        ({"batch_size": 2, "max_tokens": 9, "edges": [3]}, [[1, 3], [5, 6], [2], [4], [0]]),
        ({"batch_size": 10**30, "max_tokens": 10**30, "edges": [50]}, [[1, 3, 5, 6, 2, 4, 0]]),
    ],
)
def test_batches_worked_by_hand(options, batches):
    assert list(BucketBatches([50, 1, 5, 2, 6, 2, 3], shuffle=False, **options)) == batches


def test_the_default_is_the_ten_best_edges():
    assert list(BucketBatches(LENGTHS, 8)) == list(BucketBatches(LENGTHS, 8, edges=best_edges(LENGTHS, 10)))


def test_each_pass_is_a_new_epoch_and_any_can_be_had_again():
    sampler = BucketBatches(LENGTHS, 8)
    iter(sampler)
    first, second, third = ([*map(frozenset, sampler)] for _ in range(3))
    assert len(set(first) & set(second)) < 5
    sampler.set_epoch(1)
    resumed = pickle.loads(pickle.dumps(sampler))
    assert [[*map(frozenset, resumed)] for _ in range(2)] == [second, third]
    assert [*map(frozenset, BucketBatches(LENGTHS, 8))] == first
    assert [*map(frozenset, BucketBatches(LENGTHS, 8, seed=1))] not in (first, second)


@pytest.mark.parametrize("world_size", [2, 3, 7, 100])
def test_processes_get_equal_shares_by_repeating_the_first_batches(world_size):
    alone = list(BucketBatches(LENGTHS, max_tokens=400))
    samplers = [BucketBatches(LENGTHS, None, 400, rank=r, world_size=world_size) for r in range(world_size)]
    dealt = list(chain(*zip(*samplers, strict=True)))
    assert len(dealt) == world_size * len(samplers[0]) < len(alone) + world_size
    assert dealt == (alone * 3)[: len(dealt)]
    assert len(Counter(chain(*dealt))) == len(LENGTHS)


@pytest.mark.parametrize(
    "bad",
    [
        {"lengths": []},
        {"lengths": [1.5]},
        {"lengths": [2**62] * 3},
        {"batch_size": None},
        {"batch_size": 0},
        {"max_tokens": 2.5},
        {"edges": [-1]},
        {"shuffle": "no"},
        {"seed": -1},
        {"rank": 1},
        {"world_size": 0},
    ],
)
def test_a_bad_argument_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        BucketBatches(**{"lengths": [1, 2], "batch_size": 2} | bad)


def test_a_bad_count_or_epoch_is_named():
    with pytest.raises(InputError, match="num_buckets"):
        best_edges([1, 2], 0)
    with pytest.raises(InputError, match="epoch"):
        BucketBatches([1], 1).set_epoch(-1)
