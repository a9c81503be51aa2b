"""A schedule that is chosen on Train spans the run, unless its length is given."""

import numpy as np
import pytest

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.train.snippets.frameworks import snippets
from looplab.lessons.train.views import curves
from tests.lessons.train.test_advice import trained
from tests.lessons.train.test_round_trip import link_back
from tests.pages import open_page

# 80 training texts in batches of 8, for 4 epochs, are 40 steps.
RUN = {"corpus": "negation", "model": "mean", "rows": 100, "batch_size": 8, "num_buckets": 1, "epochs": 4}
STEP = np.arange(40)


@pytest.mark.parametrize(
    ("given", "multiples"),
    [
        ({"schedule": "cosine", "final": 0.0}, (1 + np.cos(np.pi * STEP / 40)) / 2),
        ({"schedule": "linear", "final": 0.0, "warm_up": 8}, np.minimum(STEP / 8, (40 - STEP) / 32)),
        ({"schedule": "linear", "final": 0.0, "max_updates": 10}, np.maximum(1 - STEP / 10, 0)),
        ({"schedule": "multi_factor", "drop": 0.5}, np.repeat([1, 0.5, 0.25, 0.125], 10)),
        ({"schedule": "cosine", "warm_up": 80}, STEP / 80),
    ],
    ids=["cosine", "after a warm-up", "a given length", "three drops", "only a warm-up"],
)
def test_the_rate_of_each_step_is_drawn(given, multiples):
    settings, review = trained(RUN | given | {"lr": 0.1})
    np.testing.assert_allclose(review.rates, 0.1 * multiples, atol=1e-12)
    assert review.mean_rate == pytest.approx(0.1 * multiples.mean())
    drawn = curves.learning_rate(review, settings, replay=False).data[0]["y"]
    np.testing.assert_allclose(drawn, 0.1 * multiples, atol=1e-12)


@pytest.mark.parametrize("schedule", ["factor", "multi_factor", "linear", "cosine", "polynomial", "cyclical"])
def test_the_opening_run_still_learns_under_a_schedules_defaults(schedule):
    assert trained({"corpus": "negation", "schedule": schedule})[1].accuracy > 0.95


def test_every_snippet_has_the_length_that_the_run_used():
    auto, given = (Settings(RUN | {"schedule": "cosine"} | more) for more in ({}, {"max_updates": 40}))
    assert snippets(auto) == snippets(given)


def test_the_adam_lesson_takes_the_link_without_a_warning():
    path, query = link_back(3, {"schedule": "cosine", "max_updates": "auto"})
    assert query["schedule"] == "cosine"
    assert not open_page(path, **query).warning


def test_a_point_for_two_batches_has_the_rate_of_the_second():
    _, review = trained(RUN | {"epochs": 30, "lr": 0.1, "warm_up": 1000})  # 300 steps, in 150 points
    np.testing.assert_allclose(review.rates, 0.1 * np.arange(1, 300, 2) / 1000)
