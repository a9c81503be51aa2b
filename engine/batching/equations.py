"""Length bucketing: texts of similar length share a batch, so that little of the batch is padding.

`lengths` [texts] counts each text's tokens. A bucket's edge is the longest length that it holds.

>>> lengths = np.array([9, 2, 8, 1])
>>> edges = equal_width_edges(shortest=1, longest=9, num_buckets=2)
>>> order, ends = sort_into_buckets(lengths, edges)
>>> edges, lengths[order], ends
(array([5, 9]), array([1, 2, 8, 9]), array([2, 4]))
>>> rows = np.array(batch_sizes(ends, [2, 2]))
>>> cells = int(rows @ batch_widths(lengths[order], rows))
>>> cells, f"{share_of_padding(20, cells):.0%}"
(22, '9%')
"""

from itertools import pairwise
from typing import Any

import numpy as np

from looplab.engine.checks import Floats, Ints


def bucket_width(shortest: int, longest: int, num_buckets: int) -> int:
    """How many lengths each bucket holds. It is rounded down, and the first bucket takes the remainder."""
    return max((1 + longest - shortest) // num_buckets, 1)


def equal_width_edges(shortest: int, longest: int, num_buckets: int) -> Ints:
    """The edges of the Java library DJL, ascending: longest − k · width for k = …, 2, 1, 0."""
    width = bucket_width(shortest, longest, num_buckets)
    count = min(num_buckets, 1 + longest - shortest)  # There cannot be more buckets than lengths.
    k = np.arange(count)[::-1]
    return longest - k * width


def sort_into_buckets(lengths: Ints, edges: Ints) -> tuple[Ints, Ints]:
    """The texts' indices, shortest first, and where each bucket ends among them.

    A text belongs to the first bucket whose edge is at least its length.
    """
    order = lengths.argsort(kind="stable")
    ends = lengths.searchsorted(edges, side="right", sorter=order)
    return order, ends


def batch_sizes(ends: Ints, batch_size_of_bucket: list[int]) -> list[int]:
    """The rows of each batch. No batch spans two buckets, so a bucket's last batch may be short."""
    sizes = []
    for (begin, end), batch_size in zip(pairwise([0, *ends.tolist()]), batch_size_of_bucket, strict=True):
        full, rest = divmod(end - begin, batch_size)
        sizes += [batch_size] * full
        if rest:
            sizes.append(rest)
    return sizes


def batch_widths(lengths: Ints, rows: Ints) -> Ints:
    """Each batch is padded to its own longest text. Batch n takes the next `rows[n]` texts."""
    starts = np.cumsum(rows) - rows
    return np.maximum.reduceat(lengths, starts)


def share_of_padding(tokens: float | Ints, cells: float | Ints | Floats) -> Any:
    """A batch has rows × width cells, and each holds a token or padding. Without cells, the share is 0."""
    return (cells - tokens) / np.maximum(cells, 1)
