import numpy as np
import pytest

from looplab.engine.batching.epoch import Epoch
from looplab.lessons.buckets.model.samples import follow, middle_batch, spread


def test_a_batch_of_one_is_not_typical():
    epoch = Epoch(np.arange(23), np.array([10, 1, 10, 1, 1]))
    assert middle_batch(epoch, np.array([4, 50, 2, 60, 70])) == 0


def test_spread_takes_everything_that_fits():
    assert spread(3, 10).tolist() == [0, 1, 2]
    assert spread(100, 2).tolist() == [25, 75]


def test_following_three_texts_by_hand():
    epoch = Epoch(np.array([3, 2, 0, 1]), np.array([3, 1]))
    batch, together = follow(epoch, np.array([0, 1, 2]))
    assert batch.tolist() == [0, 1, 0]
    assert together == pytest.approx(1 / 3)
