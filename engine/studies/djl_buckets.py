"""The buckets that DJL's released `FixedBucketSampler` makes, which are often not the documented ones.

It keeps its edges in a `java.util.HashSet` and walks them in the set's order, which need not ascend.
"""

import numpy as np

from ..checks import Ints
from .bucket_edges import Histogram, equal_widths

LONGEST_CHAIN = 8  # keys in one slot, beyond which Java doubles a small table or turns the slot into a tree
SMALL_TABLE = 64


def hash_set_order(keys: list[int], capacity: int) -> list[int] | None:
    """The order in which Java's `new HashSet<>(capacity)` returns distinct keys, none negative.

    None where a slot would become a tree, whose order is not modelled here.
    """
    slots = 1 << (capacity - 1).bit_length()
    hashes = [key ^ (key >> 16) for key in keys]
    for before, newest in enumerate(hashes):
        if sum((other - newest) % slots == 0 for other in hashes[:before]) >= LONGEST_CHAIN:
            if slots >= SMALL_TABLE:
                return None
            slots *= 2
        if before + 1 > 0.75 * slots:
            slots *= 2
    return sorted(keys, key=lambda key: (key ^ (key >> 16)) % slots)


def released_ends(histogram: Histogram, num_buckets: int) -> Ints | None:
    """Where the released sampler's buckets end among the sorted texts, or None where that is not known."""
    edges = hash_set_order(np.unique(equal_widths(histogram, [num_buckets])).tolist(), num_buckets)
    if edges is None:
        return None
    # The first text too long for the current edge opens the next bucket, and stays in it even if it is
    # too long for that edge as well. So each bucket ends at least one text after the one before.
    steps = np.arange(len(edges))
    ends = np.maximum.accumulate(histogram.up_to(np.array(edges)) - steps) + steps
    return np.unique(np.minimum(ends, histogram.texts))
