"""Length bucketing: batch texts of similar length together, so that little of a batch is padding."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, Ints, flag, refuse, whole

Totals = TypeVar("Totals", Ints, Floats)


def whole_numbers(name: str, value: object) -> Ints:
    """A list of lengths or indices, as int64 [n]."""
    allowed = "a flat, non-empty list of whole numbers, none negative"
    try:
        array = np.asarray(value)
    except ValueError:  # rows of unequal length
        refuse(name, value, allowed)
    if array.ndim != 1 or array.size == 0 or array.dtype.kind not in "iu":
        refuse(name, value, allowed)
    numbers = array.astype(np.int64, copy=False)
    if numbers.min() < 0:
        refuse(name, array[numbers.argmin()], allowed)
    return numbers


def increments(totals: Totals) -> Totals:
    """The reverse of a cumulative sum along the last axis, such as the buckets' sizes from their ends."""
    steps = totals.copy()
    steps[..., 1:] -= totals[..., :-1]
    return steps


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
        """The length that each batch is padded to, which is that of its own longest text, [batches]."""
        return np.maximum.reduceat(lengths[self.order], self.starts)

    def padding_share(self, lengths: Ints) -> float:
        """1 − real tokens / cells."""
        cells = float(self.sizes @ self.widths(lengths).astype(np.float64))
        return 1 - float(lengths[self.order].sum(dtype=np.float64)) / cells if cells else 0.0

    def shuffled(self, rng: np.random.Generator) -> "Epoch":
        """The same batches in a random order."""
        turn = rng.permutation(len(self.sizes))
        sizes = self.sizes[turn]
        shift = self.starts[turn] - (sizes.cumsum() - sizes)  # each batch's old place less its new one
        places = np.repeat(shift, sizes)
        places += np.arange(len(places))
        return Epoch(self.order[places], sizes)


def bucket_width(shortest: int, longest: int, num_buckets: int) -> int:
    """How many lengths each bucket holds. It is rounded down, and the first bucket takes the remainder."""
    return max((1 + longest - shortest) // num_buckets, 1)


def equal_width_edges(shortest: int, longest: int, num_buckets: int) -> Ints:
    """The longest length that each bucket holds, ascending: longest − k · width for k = …, 2, 1, 0."""
    width = bucket_width(shortest, longest, num_buckets)
    count = min(num_buckets, 1 + longest - shortest)  # there can't be more buckets than lengths
    k = np.arange(count)[::-1]
    return longest - k * width


def bucket_epoch(
    lengths: Ints, edges: Ints, batch_size: int | Ints, rng: np.random.Generator | None
) -> Epoch:
    """Put each text under the first edge that holds it, and cut each bucket into batches.

    `edges` ascend and the last holds the longest text. With `rng`, texts are shuffled within their
    bucket and batches among themselves. Without it, everything stays in order of length.
    `batch_size` is one number, or one for each bucket.
    """
    # In the narrowest integer type that fits, numpy sorts by radix, in linear time.
    order = lengths.astype(np.min_scalar_type(lengths.max())).argsort(kind="stable")
    return cut_buckets(order, lengths.searchsorted(edges, side="right", sorter=order), batch_size, rng)


def cut_buckets(order: Ints, ends: Ints, batch_size: int | Ints, rng: np.random.Generator | None) -> Epoch:
    """Cut the buckets order[:ends[0]], order[ends[0]:ends[1]], … into batches, the last of each short."""
    order = order.copy()
    sizes: list[int] = []
    rows_of_each = batch_size.tolist() if isinstance(batch_size, np.ndarray) else [batch_size] * len(ends)
    for (begin, end), rows in zip(pairwise([0, *ends.tolist()]), rows_of_each, strict=True):
        full, rest = divmod(end - begin, rows)
        sizes += [rows] * full + [rest] * (rest > 0)
        if rng is not None and end - begin > 1:
            rng.shuffle(order[begin:end])
    epoch = Epoch(order, np.array(sizes))
    return epoch if rng is None else epoch.shuffled(rng)


@dataclass(frozen=True)
class FixedBucketSampler:
    """DJL's sampler as documented: buckets of one width, counted down from the longest text.

    One bucket gives plain random batches with `shuffle`, and a full sort without it.
    """

    batch_size: int
    num_buckets: int = 10
    shuffle: bool = True

    def __post_init__(self) -> None:
        # Stored as Python's own types: a numpy integer as narrow as int8 would overflow in the sums below.
        object.__setattr__(self, "batch_size", whole("batch_size", self.batch_size, least=1))
        object.__setattr__(self, "num_buckets", whole("num_buckets", self.num_buckets, least=1))
        object.__setattr__(self, "shuffle", flag("shuffle", self.shuffle))

    def width(self, lengths: ArrayLike) -> int:
        """max((1 + longest − shortest) // num_buckets, 1). The first bucket takes the remainder."""
        lengths = whole_numbers("lengths", lengths)
        return bucket_width(int(lengths.min()), int(lengths.max()), self.num_buckets)

    def edges(self, lengths: ArrayLike) -> Ints:
        """The longest length that each bucket holds, ascending: longest − k · width, down to the shortest."""
        lengths = whole_numbers("lengths", lengths)
        return equal_width_edges(int(lengths.min()), int(lengths.max()), self.num_buckets)

    def sample(self, lengths: ArrayLike, rng: np.random.Generator | None = None) -> list[Ints]:
        """One epoch: an array of indices for each batch. Pass the same `rng` again for the next epoch."""
        lengths = whole_numbers("lengths", lengths)
        if not isinstance(rng, np.random.Generator) and (self.shuffle or rng is not None):
            refuse("rng", rng, "a generator such as numpy.random.default_rng(0), or None without shuffle")
        shuffler = rng if self.shuffle else None
        return bucket_epoch(lengths, self.edges(lengths), self.batch_size, shuffler).batches()


def padding_share(lengths: ArrayLike, batches: Iterable[ArrayLike]) -> float:
    """1 − real tokens / cells, when each batch of indices is padded to its own longest text."""
    lengths = whole_numbers("lengths", lengths)
    rows = [whole_numbers("each of batches", row) for row in batches] if np.iterable(batches) else []
    if not rows:
        refuse("batches", batches, "at least one list of indices")
    order = np.concatenate(rows)
    if order.max() >= len(lengths):
        refuse("each index in batches", order.max(), f"below the number of lengths, {len(lengths)}")
    return Epoch(order, np.array([len(row) for row in rows])).padding_share(lengths)
