"""The data of the regression surface, its batches, and the gradient on a batch."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from looplab.engine.checks import Floats, Ints

ROWS, RARE_ROWS = 200, 6


class Rows(NamedTuple):
    """The model predicts w₁·a + w₂·b. The feature a is any number, and b is 1 in a few rows and else 0."""

    features: Floats  # [ROWS, 2]: a and b
    targets: Floats  # [ROWS]
    products: Floats  # [ROWS, 5]: a·a, a·b, b·b, a·target and b·target


@lru_cache(maxsize=32)
def rows(scatter: float) -> Rows:
    """Both true weights are 1.5. Each target has a random error whose standard deviation is `scatter`."""
    rng = np.random.default_rng(0)
    features = np.stack([rng.normal(size=ROWS), np.arange(ROWS) < RARE_ROWS], axis=1)
    targets = features @ [1.5, 1.5] + rng.normal(scale=scatter, size=ROWS)
    a, b = features.T
    return Rows(features, targets, np.stack([a * a, a * b, b * b, a * targets, b * targets], axis=1))


def batches(size: int, count: int, seed: int) -> Ints:
    """[count, size] rows, drawn at random, so a row may repeat. A batch of size `ROWS` has each row once."""
    if size == ROWS:
        return np.tile(np.arange(ROWS), (count, 1))
    return np.random.default_rng(seed).integers(ROWS, size=(count, size))


def gradient(w1: Any, w2: Any, means: Any) -> tuple[Any, Any]:
    """The mean of error × feature over some rows. That needs only the five `means` of their products."""
    aa, ab, bb, a_target, b_target = means
    return aa * w1 + ab * w2 - a_target, ab * w1 + bb * w2 - b_target
