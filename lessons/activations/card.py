"""The lesson's card on the home page."""

import numpy as np

from looplab.engine import Activation, LSTMActivation
from looplab.lessons.kit.declare.lesson import Card
from looplab.lessons.kit.stage.palette import FAINT, GREEN, ORANGE
from looplab.lessons.kit.stage.sketch import WIDTH, line


def _picture() -> list[str]:
    x = np.linspace(-4, 4, 41)
    across = WIDTH / 2 + 20 * x
    axes = [
        line(across, np.full_like(x, 55), FAINT, 1.5),
        line(np.full_like(x, 90), 55 + 13 * x, FAINT, 1.5),
    ]
    curves = {LSTMActivation.TANH: ORANGE, LSTMActivation.SIGMOID: GREEN}
    return axes + [line(across, 55 - 46 * Activation(kind)(x), colour) for kind, colour in curves.items()]


CARD = Card("Compare the activation functions, and see how an LSTM uses them to remember.", _picture)
