"""Why batches are shuffled among themselves: the smallest model whose answer depends on their order.

Short texts have label 0 and long texts label 1, in equal numbers. The model is one number w, trained by
SGD on ½(w − label)², so the best w is 0.5 and a step moves w towards the mean label of its batch.
"""

import numpy as np

from looplab.engine.checks import Floats, number, one_of, whole

ORDERS = ("short_first", "long_first", "shuffled", "mixed")
BATCHES_OF_EACH = 4
BEST = 0.5


def batch_labels(order: str, epochs: int, rng: np.random.Generator) -> Floats:
    """Each batch's mean label, [epochs · 8]. A "mixed" batch is half short texts and half long."""
    one_of("order", order, ORDERS)
    labels = np.tile(np.repeat([0.0, 1.0], BATCHES_OF_EACH), (whole("epochs", epochs, least=1), 1))
    if order == "long_first":
        labels = labels[:, ::-1]
    elif order == "shuffled":
        labels = rng.permuted(labels, axis=1)
    elif order == "mixed":
        labels = np.full_like(labels, BEST)
    return labels.ravel()


def follow_labels(labels: Floats, learning_rate: float) -> Floats:
    """w at the start, where it is 0, and after each batch, [batches + 1]."""
    rate = number("learning_rate", learning_rate, above=0, most=1)
    w = np.zeros(len(labels) + 1)
    for step, label in enumerate(labels):
        w[step + 1] = w[step] - rate * (w[step] - label)
    return w
