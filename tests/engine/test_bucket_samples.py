import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.buckets import Epoch, bucket_epoch
from engine.studies.bucket_samples import follow, mean_lengths, regroup, spread


@given(st.lists(st.integers(0, 30), min_size=1, max_size=90), st.integers(1, 9))
def test_drawn_batches_are_real_ones_and_every_row_has_its_own_place(lengths, batch_size):
    lengths, rng = np.array(lengths), np.random.default_rng(0)
    epoch = bucket_epoch(lengths, np.array([5, 12, 30]), batch_size, rng)
    drawn = regroup(epoch, lengths, 5, 6, rng)
    real = {tuple(batch[:6]): lengths[batch].max() for batch in epoch.batches()}
    assert 1 <= len(drawn.rows) <= 5
    for number, width in enumerate(drawn.widths[1]):
        assert real[tuple(drawn.texts[drawn.batch[1] == number])] == width
    places = [(number, row) for number, rows in enumerate(drawn.rows) for row in range(rows)]
    for batch, row, widths in zip(drawn.batch, drawn.row, drawn.widths, strict=True):
        assert sorted(zip(batch, row, strict=True)) == places
        assert (lengths[drawn.texts] <= widths[batch]).all()


def test_spread_takes_everything_that_fits():
    assert spread(3, 10).tolist() == [0, 1, 2]
    assert spread(100, 2).tolist() == [25, 75]


def test_following_three_texts_by_hand():
    epochs = [Epoch(np.array(order), np.array([3, 1])) for order in ([0, 1, 2, 3], [3, 2, 0, 1])]
    batch, together = follow(epochs, np.array([0, 1, 2]))
    assert batch.tolist() == [[0, 0, 0], [0, 1, 0]]
    assert together == pytest.approx([1, 1 / 3])
    assert mean_lengths(epochs[0], np.array([1, 2, 6, 9])).tolist() == [3, 9]
