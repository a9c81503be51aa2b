"""The bucket edges that need the least padding, found by dynamic programming."""

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Ints, refuse, whole, whole_numbers


def best_edges(lengths: ArrayLike, num_buckets: int) -> Ints:
    """The edges with the least sum of (edge − length) over all texts, ascending.

    An edge is the longest length that its bucket holds. There are never more edges than distinct lengths.
    The search is fast, and finds what trying every choice of edges finds:

    >>> from itertools import combinations
    >>> lengths = [1, 2, 2, 3, 7, 8, 8, 13, 20]
    >>> def padding(edges):
    ...     return sum(min(edge for edge in edges if edge >= length) - length for length in lengths)
    >>> choices = [[*lower, 20] for lower in combinations(range(1, 20), 2)]
    >>> min(choices, key=padding), best_edges(lengths, 3).tolist()
    ([3, 8, 20], [3, 8, 20])
    """
    lengths = whole_numbers("lengths", lengths)
    distinct, texts = np.unique(lengths, return_counts=True)
    if distinct[-1] > (most := np.iinfo(np.int64).max // len(lengths)):  # the sums would overflow
        refuse("each of lengths", distinct[-1], f"at most {most}")
    count = min(whole("num_buckets", num_buckets, least=1), len(distinct))
    edges: Ints = best_edge_rows(distinct, np.append(0, np.cumsum(texts)), np.array([count]))[0]
    return edges


def best_edge_rows(distinct: Ints, running: Ints, counts: Ints) -> Ints:
    """The best edges for each of several bucket counts, [counts, most buckets]. A short row repeats an edge.

    `distinct` holds the lengths that occur, ascending, and running[j] texts have one of its first j.
    """
    counts = np.minimum(counts, len(distinct))
    top = np.concatenate([[0], distinct])  # top[j]: the edge of a bucket that ends with length j
    cells = top * running  # cells[j]: the least for the first j lengths, so far in one bucket
    cuts = [np.zeros_like(top)]
    for _ in range(1, counts.max()):
        cells, cut = _add_a_bucket(cells, top, running)
        cuts.append(cut)

    # Walk back from the longest length. A row with fewer buckets repeats that length until its own begin.
    end = np.full(len(counts), len(distinct))
    edges = []
    for bucket in reversed(range(counts.max())):
        edges.append(top[np.maximum(end, 1)])
        end = np.where(bucket < counts, cuts[bucket][end], end)
    return np.stack(edges[::-1], axis=1)


def _add_a_bucket(cells: Ints, top: Ints, running: Ints) -> tuple[Ints, Ints]:
    """For every j, the least of cells[i] + top[j] · (running[j] − running[i]) over i < j, and its i.

    The best i never falls as j grows. So solve the middle j, then the quarters, then the eighths, each
    searching only between its solved neighbours' answers: n log n sums instead of n².
    """
    last = len(top) - 1
    least = np.zeros_like(cells)
    cut = np.full(2 * last + 1, last)  # entries past the end stand for "no limit on the right"
    cut[0] = 0
    for level in reversed(range(last.bit_length())):
        gap = 1 << level
        ends = np.arange(gap, last + 1, 2 * gap)
        low = cut[ends - gap]
        tries = np.minimum(cut[ends + gap], ends - 1) - low + 1
        first = np.cumsum(tries) - tries
        j = np.repeat(ends, tries)
        i = np.arange(len(j)) + np.repeat(low - first, tries)
        total = cells[i] + top[j] * (running[j] - running[i])
        least[ends] = np.minimum.reduceat(total, first)
        cut[ends] = np.minimum.reduceat(np.where(total == least[j], i, last), first)
    return least, cut[: last + 1]
