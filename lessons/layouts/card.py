"""The lesson's card on the home page."""

import numpy as np

from looplab.lessons.kit.declare.lesson import Card
from looplab.lessons.kit.stage.palette import FAINT, GREY, PAPER, PURPLE
from looplab.lessons.kit.stage.sketch import box


def _picture() -> list[str]:
    numbers = np.random.default_rng(0).uniform(0.3, 1, (3, 4, 6))
    shapes = []
    for depth, length in enumerate((5, 6, 4)):
        left, top = 52 - 19 * depth, 6 + 16 * depth
        shapes += [box(left - 5, top - 5, 122, 76, GREY, 0.6), box(left - 4, top - 4, 120, 74, PAPER)]
        for (row, index), size in np.ndenumerate(numbers[depth]):
            colour, opacity = (PURPLE, size) if index < length else (FAINT, 1)
            shapes.append(box(left + 19 * index, top + 17 * row, 17, 15, colour, opacity))
    return shapes


CARD = Card("Turn a batch of sentences into one array of numbers.", _picture)
