"""The colour of each bucket."""

import numpy as np

from looplab.engine.checks import Ints
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.kit.stage.palette import BLUE, GOLD, GREEN, ORANGE, PURPLE, SKY

COLOURS = (BLUE, ORANGE, GREEN, PURPLE, GOLD, SKY)  # of the buckets in use; they repeat after six


def colour_of(plan: BucketPlan, lengths: Ints) -> Ints:
    """For each length, its bucket's index in `COLOURS`."""
    return np.searchsorted(plan.edges[plan.sizes > 0], lengths) % len(COLOURS)


def by_colour(colours: Ints) -> list[tuple[int, Ints]]:
    """Each colour in use, with the indices that have it."""
    return [(number, (colours == number).nonzero()[0]) for number in sorted(set(colours.tolist()))]
