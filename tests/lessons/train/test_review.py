import numpy as np
import pytest

from looplab.engine import SGD, Corpus
from looplab.engine.training.design import Design
from looplab.engine.training.loop import Training
from looplab.lessons.kit.model.review import POINTS, review

TRAIN = Corpus(["a", "b", "c"], ["x", "x", "y"])


def test_chance_is_the_accuracy_of_the_commonest_training_label():
    test = Corpus(["a", "b", "c", "a"], ["y", "y", "y", "x"])  # whose own commonest label would get 75%
    assert review(Training(TRAIN, test, Design("mean")), test).chance == 0.25


@pytest.mark.parametrize(("limit", "clipped"), [({"clip_norm": 2}, 3), ({"clip_grad": 2}, 1), ({}, 0)])
def test_a_point_keeps_the_peak_of_its_batches_but_the_shares_count_each_batch(limit, clipped):
    training = Training(TRAIN, TRAIN, Design("mean"), epochs=POINTS, optimizer=SGD(1, **limit))
    run = training.run
    run.batches_per_epoch, run.batch_loss = 2, [1.0] * 6
    run.gradient_norm, run.largest_gradient = [1, 3, 9, 4, 0.5, 0.25], [1, 2, 8, 1, 0.5, 0.25]
    found = review(training, TRAIN)
    np.testing.assert_equal(found.gradient_norm, [3, 9, 0.5])
    assert (found.clipped, found.usual_norm) == (clipped / 6, 3)
