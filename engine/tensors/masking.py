"""A softmax and a mean loss that leave out padding. The masked mean and max-pool are in `equations.py`.

B is the number of sentences and T the batch's width. A mask [B, T] is True at a word, and False at padding.
"""

import numpy as np

from looplab.engine.checks import Bools, Floats


def masked_softmax(scores: Floats, mask: Bools) -> Floats:
    """Attention's weights [B, T]: each position's eˣ, divided by the sum of eˣ over its sentence.

    >>> masked_softmax(np.array([[2.0, 2.0, 0.0]]), np.array([[True, True, False]]))
    array([[0.5, 0.5, 0. ]])
    """
    # Padding becomes −∞ and not 0, since e⁰ = 1 would still get a weight.
    scores = np.where(mask, scores, -np.inf)
    # Subtracting the largest score changes no weight, and keeps eˣ from overflowing.
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    weights: Floats = powers / powers.sum(axis=1, keepdims=True)
    return weights


def mean_token_loss(losses: Floats, mask: Bools) -> float:
    """One loss for the batch, from each token's loss [B, T]. The divisor counts words, and not cells.

    >>> mean_token_loss(np.array([[1.0, 2.0], [6.0, 9.0]]), np.array([[True, True], [True, False]]))
    3.0
    """
    return float(losses[mask].sum() / mask.sum())
