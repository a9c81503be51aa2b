"""Buckets and their costs. Only `cut` and `epochs` take longer for more texts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from looplab.engine.batching.epoch import Epoch, bucket_epoch, increments
from looplab.engine.checks import Ints
from looplab.lessons.buckets.model.costs import Costs, epoch_costs
from looplab.lessons.buckets.model.djl_buckets import released_ends
from looplab.lessons.buckets.model.edge_rules import Histogram, best_edges, equal_counts, equal_widths

RULES = {"equal_widths": equal_widths, "equal_counts": equal_counts, "best": best_edges}
COUNTS = np.arange(1, 101)  # every number of buckets that the page offers


@dataclass(frozen=True, eq=False)
class BucketPlan:
    """Buckets for some texts, and how to make batches of them."""

    histogram: Histogram  # of the lengths under the cap
    edges: Ints
    cap: int
    batch_size: int
    shuffle: bool
    seed: int
    unit: str = "word"  # what the lengths count

    @cached_property
    def ends(self) -> Ints:
        return self.histogram.up_to(self.edges)

    @cached_property
    def sizes(self) -> Ints:
        """How many texts each bucket holds."""
        return increments(self.ends)

    def costs(self) -> Costs:
        """Of an average epoch: [0] in random batches, and [1] in these buckets."""
        return self._both_costs

    @cached_property
    def _both_costs(self) -> Costs:
        return joined(random_costs(self.histogram, self.batch_size), self.costs_of(self.ends))

    def costs_of(self, ends: Ints) -> Costs:
        return _costs(self.histogram, tuple(ends.tolist()), self.batch_size, self.shuffle)

    def cut(self, lengths: Ints) -> Ints:
        return np.minimum(lengths, self.cap) if self.cap else lengths

    def epochs(self, lengths: Ints) -> Iterator[Epoch]:
        """One epoch after another, for lengths that are already cut."""
        rng = np.random.default_rng(self.seed) if self.shuffle else None
        while True:
            yield bucket_epoch(lengths, self.edges, self.batch_size, rng)


@lru_cache(maxsize=48)
def edges_by_count(histogram: Histogram, rule: str) -> Ints:
    """A rule's edges for each of `COUNTS`."""
    return RULES[rule](histogram, COUNTS)


@lru_cache(maxsize=128)
def _costs(histogram: Histogram, ends: tuple[int, ...], batch_size: int, shuffle: bool) -> Costs:
    return epoch_costs(histogram, np.array([ends]), batch_size, shuffle)


def random_costs(histogram: Histogram, batch_size: int) -> Costs:
    """Random batches are one shuffled bucket."""
    return _costs(histogram, (histogram.texts,), batch_size, True)


def joined(*parts: Costs) -> Costs:
    return Costs(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


@lru_cache(maxsize=128)
def released_buckets(histogram: Histogram, count: int) -> tuple[bool, Ints | None]:
    """Whether DJL as released makes the documented buckets, and where its own end, if that is known."""
    ends = released_ends(histogram, count)
    documented = histogram.up_to(edges_by_count(histogram, "equal_widths")[count - 1])
    return ends is not None and set(ends.tolist()) == set(documented.tolist()), ends
