"""The layers that every classifier here has, and the loss.

B is the number of texts in a batch. An encoder, such as an LSTM, turns each text into F numbers, its
features. V is the size of a word's vector. `d_scores` is the loss's gradient for the scores, ∂loss/∂scores.
"""

import numpy as np

from looplab.engine.checks import Floats, Ints


def linear(features: Floats, weights: Floats, bias: Floats) -> Floats:
    """A score for each class, [B, classes], from the features [B, F] and the weights [F, classes]."""
    return features @ weights + bias


def log_softmax(scores: Floats) -> Floats:
    """Each row's log-probabilities. Subtracting the largest score first keeps eˣ from overflowing."""
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def cross_entropy(scores: Floats, labels: Ints) -> tuple[float, Floats]:
    """The mean of −ln p(the right class), and its gradient for the scores: (p − one-hot) / B."""
    log_p = log_softmax(scores)
    right = np.arange(len(labels)), labels  # In each row, this picks the label's column.
    loss = -float(log_p[right].sum(dtype=np.float64)) / len(labels)
    d_scores = np.exp(log_p)
    d_scores[right] -= 1
    return loss, d_scores / len(labels)


def linear_backward(d_scores: Floats, features: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The gradients for the features, the weights and the bias."""
    return d_scores @ weights.T, features.T @ d_scores, d_scores.sum(axis=0)


def dropout_mask(words: Floats, rate: float, rng: np.random.Generator) -> Floats:
    """What to multiply `words` by: 0 to drop a number, or else 1 / (1 − rate), which keeps the mean."""
    kept = rng.random(words.shape, np.float32) >= rate
    return kept * (np.ones(1, words.dtype) / (1 - rate))


def lookup_backward(d_words: Floats, ids: Ints, table: Floats) -> Floats:
    """The gradient for the vector table, from `d_words` [words, V], the gradient for its rows `ids`."""
    d_table, size = np.zeros(table.shape, table.dtype), table.shape[1]
    # A word can occur twice in a batch, and `d_table[ids] += d_words` would count it once. `np.add.at`
    # counts every time, and is fastest on flat arrays.
    cells = ids[:, None] * size + np.arange(size)
    np.add.at(d_table.ravel(), cells.ravel(), d_words.ravel())
    return d_table
