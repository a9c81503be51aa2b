"""Length bucketing for your own training: a `batch_sampler` for PyTorch's `DataLoader`, without PyTorch."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.batching.edges import best_edges
from looplab.engine.batching.epoch import bucket_epoch, increments
from looplab.engine.checks import InputError, Ints, flag, whole, whole_numbers

DEFAULT_BUCKETS = 10
LARGEST = int(np.iinfo(np.int64).max)


def budget_buckets(
    sorted_lengths: Ints, edges: Ints, batch_size: int | None, max_tokens: int | None
) -> tuple[Ints, Ints]:
    """The longest length in each bucket that holds a text, and the rows of its full batches, [buckets] each.

    A bucket's batches get as many rows as fit in `max_tokens` beside its longest text. So the number of
    batches is the same in every epoch, however the texts are shuffled. `bucket_epoch` takes both results.
    The distinct lengths will do for `sorted_lengths`.

    >>> budget_buckets(np.array([2, 3, 5, 9, 40]), np.array([4, 40]), None, max_tokens=20)
    (array([ 3,  9, 40]), array([6, 2, 1]))
    """
    edges = np.append(edges, sorted_lengths[-1])
    if max_tokens is not None:
        # A text over half the budget must go alone. This edge spares the rest of its bucket from that.
        edges = np.append(edges, max_tokens // 2)
    ends = np.unique(sorted_lengths.searchsorted(edges, side="right"))
    longest = sorted_lengths[ends[ends > 0] - 1]
    rows = np.full(len(longest), batch_size or LARGEST)
    if max_tokens is not None:
        rows = np.clip(max_tokens // np.maximum(longest, 1), 1, rows)
    return longest, rows


class BucketBatches:
    """Batches of indices of texts with similar lengths. Each pass over it is a new epoch.

    `batch_size` limits a batch's rows, and `max_tokens` its rows × its longest text. Give one or both.
    A text longer than `max_tokens` goes alone. Without `edges`, the ten best are used.

    Each of `world_size` processes takes its share of the same batches, so give them all the same `seed`.
    The epoch's first batches are repeated until the shares are equal, and nothing is dropped.
    """

    def __init__(
        self,
        lengths: ArrayLike,
        batch_size: int | None = None,
        max_tokens: int | None = None,
        edges: ArrayLike | None = None,
        shuffle: bool = True,
        seed: int = 0,
        rank: int = 0,
        world_size: int = 1,
    ) -> None:
        if batch_size is None and max_tokens is None:
            raise InputError("Give batch_size, max_tokens or both; got neither.")
        self._lengths = whole_numbers("lengths", lengths).copy()
        self._shuffle = flag("shuffle", shuffle)
        self._seed = whole("seed", seed)
        self._world_size = whole("world_size", world_size, least=1)
        self._rank = whole("rank", rank, most=self._world_size - 1)
        self._epoch = 0

        ascending = np.sort(self._lengths)
        self._edges, self._rows = budget_buckets(
            ascending,
            best_edges(ascending, DEFAULT_BUCKETS) if edges is None else whole_numbers("edges", edges),
            _limit("batch_size", batch_size),
            _limit("max_tokens", max_tokens),
        )
        texts = increments(ascending.searchsorted(self._edges, side="right"))
        self._batches = int((-(-texts // self._rows)).sum())  # rounded up: a bucket's last batch is short

    def __len__(self) -> int:
        """How many batches this process gets, which is the same in every epoch."""
        return -(-self._batches // self._world_size)

    def set_epoch(self, epoch: int) -> None:
        """Make the next pass that epoch, counted from 0, as when you resume from a checkpoint."""
        self._epoch = whole("epoch", epoch)

    @property
    def sampler(self) -> "BucketBatches":
        """Lightning calls `batch_sampler.sampler.set_epoch`, so a new loader or a resumed run goes on."""
        return self

    def __iter__(self) -> Iterator[list[int]]:
        # A generator does nothing until its first batch is asked for. That matters, since a DataLoader
        # with workers makes an iterator that it never uses, which must not use up an epoch.
        rng = np.random.default_rng([self._seed, self._epoch]) if self._shuffle else None
        self._epoch += 1
        batches = bucket_epoch(self._lengths, self._edges, self._rows, rng).batches()
        for step in range(len(self)):
            yield batches[(step * self._world_size + self._rank) % len(batches)].tolist()


def _limit(name: str, value: int | None) -> int | None:
    return None if value is None else min(whole(name, value, least=1), LARGEST)
