import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from looplab.engine.buckets import Epoch, bucket_epoch
from looplab.lessons.buckets.model.samples import follow, mean_lengths, regroup, spread, typical_batches


@given(st.lists(st.integers(0, 30), min_size=1, max_size=90), st.integers(1, 9))
def test_drawn_batches_are_real_ones_and_every_row_has_its_own_place(lengths, batch_size):
    lengths, rng, rows = np.array(lengths), np.random.default_rng(0), min(batch_size, 6)
    epoch = bucket_epoch(lengths, np.array([5, 12, 30]), batch_size, rng)
    picked = typical_batches(epoch, epoch.widths(lengths), 5)
    texts, dealt, own = regroup(epoch, lengths, picked, rows, rng)
    assert 1 <= len(picked) <= 5
    for number, batch in enumerate(epoch.batches()[each] for each in picked):
        assert texts[own.batch == number].tolist() == batch[:rows].tolist()
        assert own.widths[number] == lengths[batch].max()
    assert sorted(dealt.batch * rows + dealt.row) == list(range(len(texts)))
    assert (lengths[texts] <= dealt.widths[dealt.batch]).all()
    assert dealt.widths.max() == own.widths.max()


def test_a_batch_of_one_is_not_typical():
    epoch = Epoch(np.arange(23), np.array([10, 1, 10, 1, 1]))
    assert typical_batches(epoch, np.array([4, 50, 2, 60, 70]), 2).tolist() == [2, 0]


def test_spread_takes_everything_that_fits():
    assert spread(3, 10).tolist() == [0, 1, 2]
    assert spread(100, 2).tolist() == [25, 75]


def test_following_three_texts_by_hand():
    epoch = Epoch(np.array([3, 2, 0, 1]), np.array([3, 1]))
    batch, together = follow(epoch, np.array([0, 1, 2]))
    assert batch.tolist() == [0, 1, 0]
    assert together == pytest.approx(1 / 3)
    assert mean_lengths(epoch, np.array([1, 2, 2, 9])).tolist() == [4, 2]
