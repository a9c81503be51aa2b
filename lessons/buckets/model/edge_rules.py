"""Ways to place bucket edges. They read a histogram, so a million texts cost no more than a thousand.

A rule gives a row of edges for each bucket count asked for, [counts, most buckets]. A row ascends to
the longest length, and repeats an edge where it has fewer buckets than the row is wide.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.batching.edges import best_edge_rows
from looplab.engine.batching.equations import equal_width_edges
from looplab.engine.checks import Ints, refuse, whole, whole_numbers

MOST_BUCKETS = 1000


@dataclass(frozen=True, eq=False)
class Histogram:
    """How many texts have each length."""

    lengths: Ints  # [distinct] ascending
    counts: Ints  # [distinct] none 0

    @classmethod
    def of(cls, lengths: ArrayLike) -> "Histogram":
        """Count the lengths of a corpus."""
        return cls(*np.unique(whole_numbers("lengths", lengths), return_counts=True))

    @cached_property
    def running(self) -> Ints:
        """How many texts are shorter than each length, and at the end how many there are, [distinct + 1]."""
        return np.concatenate([[0], np.cumsum(self.counts)])

    @cached_property
    def texts(self) -> int:
        return int(self.running[-1])

    @cached_property
    def tokens(self) -> int:
        return int(self.lengths @ self.counts)

    def up_to(self, edges: Ints) -> Ints:
        """How many texts are no longer than each edge: where its bucket ends among the sorted texts."""
        return self.running[self.lengths.searchsorted(edges, side="right")]

    def lost(self, caps: Ints) -> Ints:
        """How many tokens are cut off when no text may be longer than each of `caps`."""
        whole_lengths = np.searchsorted(self.lengths, caps, side="right")
        in_whole_texts = np.append(0, np.cumsum(self.lengths * self.counts))[whole_lengths]
        lost: Ints = self.tokens - in_whole_texts - caps * (self.texts - self.running[whole_lengths])
        return lost

    def capped(self, max_length: int) -> "Histogram":
        """The lengths once every text is cut to `max_length`."""
        if whole("max_length", max_length, least=1) >= self.lengths[-1]:
            return self
        kept = self.lengths < max_length
        cut = self.counts[~kept].sum()
        return Histogram(np.append(self.lengths[kept], max_length), np.append(self.counts[kept], cut))


def _column(num_buckets: ArrayLike) -> Ints:
    """The bucket counts asked for, [counts, 1]."""
    counts = whole_numbers("num_buckets", num_buckets)
    if counts.min() < 1 or counts.max() > MOST_BUCKETS:
        refuse("each of num_buckets", num_buckets, f"from 1 to {MOST_BUCKETS}")
    return counts[:, None]


def equal_widths(histogram: Histogram, num_buckets: ArrayLike) -> Ints:
    """The edges of `FixedBucketSampler`, for many bucket counts at once."""
    counts = _column(num_buckets)[:, 0].tolist()
    shortest, longest = histogram.lengths[[0, -1]].tolist()
    rows = np.empty((len(counts), max(counts)), dtype=np.int64)
    for row, count in zip(rows, counts, strict=True):
        edges = equal_width_edges(shortest, longest, count)
        row[: -len(edges)], row[-len(edges) :] = edges[0], edges
    return rows


def equal_counts(histogram: Histogram, num_buckets: ArrayLike) -> Ints:
    """Edges at the quantiles. Texts of one length stay together, so the counts are only nearly equal."""
    counts = _column(num_buckets)
    shares = np.minimum(np.arange(1, counts.max() + 1), counts)
    at_least = -(-shares * histogram.texts // counts)  # rounded up
    edges: Ints = histogram.lengths[np.searchsorted(histogram.running[1:], at_least)]
    return edges


def best_edges(histogram: Histogram, num_buckets: ArrayLike) -> Ints:
    """The edges with the least sum of (edge − length) over all texts."""
    return best_edge_rows(histogram.lengths, histogram.running, _column(num_buckets)[:, 0])


def tidy_edges(histogram: Histogram, edges: Iterable[int]) -> Ints:
    """Any edges, sorted, distinct and ending at the longest length, so that every text has one."""
    longest = int(histogram.lengths[-1])
    return np.array(sorted({min(edge, longest) for edge in edges} | {longest}))
