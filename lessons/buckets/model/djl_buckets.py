"""The buckets that DJL's released `FixedBucketSampler` makes, which are often not the documented ones.

It keeps its edges in a `java.util.HashSet` and walks them in the set's order, which need not ascend.
"""

from collections import Counter

import numpy as np

from looplab.engine.batching.epoch import increments
from looplab.engine.batching.sampler import FixedBucketSampler
from looplab.engine.checks import Ints
from looplab.lessons.buckets.model.edge_rules import Histogram

LONGEST_CHAIN = 8  # keys in one slot, beyond which Java doubles a small table or turns the slot into a tree
SMALL_TABLE = 64


def hash_set_order(keys: list[int], capacity: int) -> list[int] | None:
    """The order in which Java's `new HashSet<>(capacity)` returns distinct keys, none negative.

    None where a slot would become a tree, whose order is not modelled here.
    """
    slots = 1 << (capacity - 1).bit_length()
    hashes = [key ^ (key >> 16) for key in keys]
    filled: Counter[int] = Counter()
    for count, newest in enumerate(hashes, 1):
        filled[newest % slots] += 1
        crowded = filled[newest % slots] > LONGEST_CHAIN
        if crowded and slots >= SMALL_TABLE:
            return None
        doublings = crowded + (count > 0.75 * (slots << crowded))
        if doublings:
            slots <<= doublings
            filled = Counter(each % slots for each in hashes[:count])
    return sorted(keys, key=lambda key: (key ^ (key >> 16)) % slots)


def released_ends(histogram: Histogram, num_buckets: int) -> Ints | None:
    """Where the released sampler's buckets end among the sorted texts, or None where that is not known."""
    edges = hash_set_order(FixedBucketSampler(1, num_buckets).edges(histogram.lengths).tolist(), num_buckets)
    if edges is None:
        return None
    # The first text too long for the current edge opens the next bucket, and stays in it even if it is
    # too long for that edge as well. So each bucket ends at least one text after the one before.
    steps = np.arange(len(edges))
    ends = np.maximum.accumulate(histogram.up_to(np.array(edges)) - steps) + steps
    ends = np.minimum(ends, histogram.texts)
    distinct: Ints = ends[increments(ends) > 0]
    return distinct
