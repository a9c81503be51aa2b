"""Made-up runs for the views, in which no two series are alike."""

import numpy as np

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.review import Review
from looplab.lessons.server.training import Status
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.runs.plans import plan_of
from looplab.lessons.train.runs.report import RunReport


def plan(**given):
    settings = Settings({"epochs": 3, "corpus": "negation"} | given)
    return plan_of(settings, chosen(settings))


def review(held=0.8, seen=0.82, epochs=3, **changes):
    curves = {
        "train_accuracy": [0.55, 0.75, seen],
        "test_accuracy": [0.6, 0.7, held],
        "train_loss": [0.65, 0.5, 0.3],
        "test_loss": [0.62, 0.55, 0.9],
    }
    fields = {
        "classes": ["bad", "good"],
        "curves": {name: np.array(values[:epochs]) for name, values in curves.items()},
        "batch_loss": np.array([[0.5, 1, 2, 3], [0.7, 0.6, 0.45, 0.25]]),
        "batches_per_epoch": 10,
        "rates": np.full(4, 0.005),
        "mean_rate": 0.005,
        "gradient_norm": np.array([0.2, 4.0, 0.8, 0.1]),
        "largest_gradient": None,
        "usual_norm": 0.2,
        "clipped": 0.3,
        "progress": epochs / 3,
        "chance": 0.52,
        "tested": 400,
        "parameters": 1234,
        "padding_share": 0.25,
        "seconds": 1.5,
        "diverged": None,
        "confusion": np.array([[150, 58], [22, 170]]),
        "mistakes": [],
    }
    return Review(**fields | changes)


def report(*reviews, letter="A", status=Status.DONE, given=None, **more):
    """A run with one review for each seed, from seed 0."""
    statuses = dict.fromkeys(range(len(reviews) or 1), status)
    return RunReport(letter, plan(**given or {}), statuses, dict(enumerate(reviews)), **more)
