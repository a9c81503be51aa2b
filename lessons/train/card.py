"""The lesson's card on the home page."""

import numpy as np

from looplab.engine import Adam
from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.lesson import Card
from looplab.lessons.kit.stage.palette import FAINT, GREEN
from looplab.lessons.kit.stage.sketch import line


def _picture() -> list[str]:
    adam, losses = Adam(0.05), []
    weights: Floats = np.ones(1)
    state = adam.init(weights)
    for noise in np.random.default_rng(1).normal(0, 0.05, 36):
        losses.append((weights[0] + noise) ** 2)
        weights, state = adam.step(weights, 2 * (weights + noise), state)
    axes = line(np.array([8.0, 8, 174]), np.array([4.0, 102, 102]), FAINT, 2)
    return [axes, line(np.linspace(12, 172, 36), 96 - 85 * np.array(losses), GREEN, 3.5)]


CARD = Card("Train a real text classifier, and see what each choice does.", _picture)
