"""The engine's classifier, cut down until one batch can be followed by hand.

A word's vector is one fixed number, and the only weight that is learned is w. With the score of "negative"
held at 0, the softmax of the two scores is the sigmoid of the other, z = w × x.
"""

from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.training.classifier import Classifier
from looplab.engine.training.design import Design
from looplab.engine.training.equations import cross_entropy, log_softmax

WORDS = {"great": 2.0, "good": 1.0, "fun": 1.0, "film": 0.0, "not": 0.0, "dull": -2.0}
TEXTS = ("great film", "great fun", "dull film", "not good")
CLASSES = ("negative", "positive")
LABELS = np.array([1, 1, 0, 0])


class BatchPass(NamedTuple):
    """Each array has an entry for each text."""

    x: Floats  # the mean of its words' numbers
    z: Floats  # its score
    p: Floats  # the probability of "positive"
    loss: float
    gradient: float  # of the loss, for w


def batch_pass(w: float) -> BatchPass:
    """The forward and the backward pass of the four texts."""
    vectors = np.array(list(WORDS.values()))[:, None]
    weights = {"vectors": vectors, "head": np.array([[0.0, w]]), "head_bias": np.zeros(2)}
    rows = {word: row for row, word in enumerate(WORDS)}
    model = Classifier(Design("mean", vector_size=1), CLASSES, rows, weights)
    forward = model.forward(model.number(text.split() for text in TEXTS), np.arange(len(TEXTS)))
    loss, d_scores = cross_entropy(forward.scores, LABELS)
    p = np.exp(log_softmax(forward.scores))[:, 1]
    gradient = float(forward.backward(d_scores)["head"][0, 1])
    return BatchPass(forward.encoded.features[:, 0], forward.scores[:, 1], p, loss, gradient)
