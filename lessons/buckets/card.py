"""The lesson's card on the home page."""

import numpy as np

from looplab.engine import FixedBucketSampler
from looplab.lessons.kit.declare.lesson import Card
from looplab.lessons.kit.stage.palette import BLUE, FAINT
from looplab.lessons.kit.stage.sketch import box

LENGTHS = np.array([5, 2, 6, 3, 5, 1])  # of the sentences on the home page's first card


def _picture() -> list[str]:
    batches = FixedBucketSampler(3, num_buckets=2, shuffle=False).sample(LENGTHS, None)
    shapes, y = [], 2
    for batch in batches:
        for length in LENGTHS[batch]:
            for index in range(LENGTHS[batch].max()):
                shapes.append(box(12 + 26 * index, y, 23, 13, BLUE if index < length else FAINT))
            y += 16
        y += 11
    return shapes


CARD = Card("Put texts of similar length in one batch, so that less of it is padding.", _picture)
