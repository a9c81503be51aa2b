"""One epoch of bucketed batches, with the shuffling that training needs."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np

from looplab.engine.batching.equations import batch_sizes, batch_widths, share_of_padding, sort_into_buckets
from looplab.engine.checks import Floats, Ints

Totals = TypeVar("Totals", Ints, Floats)


@dataclass(frozen=True, eq=False)
class Epoch:
    """One pass over the texts, kept flat so that it can be measured without a loop over batches."""

    order: Ints  # [texts] every index once, batch after batch
    sizes: Ints  # [batches] how many texts each batch takes from `order`

    @cached_property
    def starts(self) -> Ints:
        """Where each batch begins in `order`, [batches]."""
        return np.cumsum(self.sizes) - self.sizes

    def batches(self) -> list[Ints]:
        """An array of indices for each batch."""
        bounds = [*self.starts.tolist(), len(self.order)]
        return [self.order[start:stop] for start, stop in pairwise(bounds)]

    def widths(self, lengths: Ints) -> Ints:
        """The length that each batch is padded to, [batches]."""
        return batch_widths(lengths[self.order], self.sizes)

    def padding_share(self, lengths: Ints) -> float:
        cells = self.sizes @ self.widths(lengths).astype(np.float64)  # as integers, the sums could overflow
        return float(share_of_padding(lengths[self.order].sum(dtype=np.float64), cells))

    def shuffled(self, rng: np.random.Generator) -> "Epoch":
        """The same batches in a random order."""
        permutation = rng.permutation(len(self.sizes))
        sizes = self.sizes[permutation]
        shift = self.starts[permutation] - (sizes.cumsum() - sizes)  # each batch's old start less its new one
        old_indices = np.repeat(shift, sizes)
        old_indices += np.arange(len(old_indices))
        return Epoch(self.order[old_indices], sizes)


def bucket_epoch(
    lengths: Ints, edges: Ints, batch_size: int | Ints, rng: np.random.Generator | None
) -> Epoch:
    """Put each text under the first edge that holds it, and cut each bucket into batches.

    `edges` ascend and the last holds the longest text. With `rng`, texts are shuffled within their
    bucket and batches among themselves. Without it, everything stays in order of length.
    `batch_size` is one number, or one for each bucket.
    """
    # In the narrowest integer type that fits, numpy sorts by radix, in linear time.
    narrow = np.min_scalar_type(max(lengths.max(), edges.max()))
    return cut_buckets(*sort_into_buckets(lengths.astype(narrow), edges.astype(narrow)), batch_size, rng)


def cut_buckets(order: Ints, ends: Ints, batch_size: int | Ints, rng: np.random.Generator | None) -> Epoch:
    """Cut the buckets order[:ends[0]], order[ends[0]:ends[1]], … into batches."""
    of_bucket = batch_size.tolist() if isinstance(batch_size, np.ndarray) else [batch_size] * len(ends)
    epoch = Epoch(order.copy(), np.array(batch_sizes(ends, of_bucket)))
    if rng is None:
        return epoch
    for begin, end in pairwise([0, *ends.tolist()]):
        if end - begin > 1:
            rng.shuffle(epoch.order[begin:end])
    return epoch.shuffled(rng)


def increments(totals: Totals) -> Totals:
    """The reverse of a cumulative sum along the last axis, such as the buckets' sizes from their ends."""
    steps = totals.copy()
    steps[..., 1:] -= totals[..., :-1]
    return steps
