"""The lesson's card on the home page."""

import numpy as np

from looplab.engine import Adam
from looplab.lessons.kit.declare.lesson import Card
from looplab.lessons.kit.stage.palette import BLUE, FAINT
from looplab.lessons.kit.stage.sketch import box, line


def _picture() -> list[str]:
    adam, path = Adam(0.16, beta1=0.85), [np.array([-2.3, 1.05])]
    state = adam.init(path[0])
    for _ in range(70):
        weights, state = adam.step(path[-1], path[-1] * [1, 4], state)
        path.append(weights)
    angle = np.linspace(0, 2 * np.pi, 49)
    rings = [line(90 + r * np.cos(angle), 55 + r / 1.7 * np.sin(angle), FAINT, 1.5) for r in (20, 42, 64, 86)]
    x, y = np.transpose(path)
    return [*rings, line(90 + 34 * x, 55 - 40 * y, BLUE), box(86 + 34 * x[0], 51 - 40 * y[0], 8, 8, BLUE)]


CARD = Card("Turn the gradient of the loss into a step for every weight.", _picture)
