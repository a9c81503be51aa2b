"""DJL's bucket sampler, and the measure by which samplers are compared."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.batching.epoch import Epoch, bucket_epoch
from looplab.engine.batching.equations import bucket_width, equal_width_edges
from looplab.engine.checks import Ints, flag, refuse, whole, whole_numbers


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
