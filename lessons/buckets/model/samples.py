"""A few batches, or a few texts, picked out of real epochs so that they can be drawn."""

from dataclasses import dataclass

import numpy as np

from looplab.engine.buckets import Epoch
from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.model.costs import ratio


def spread(total: int, most: int) -> Ints:
    """At most `most` evenly spaced numbers below `total`: all of them if they fit."""
    count = min(total, most)
    return (2 * np.arange(count) + 1) * total // (2 * count)


def batch_of_place(epoch: Epoch) -> Ints:
    """The batch that each entry of `epoch.order` is in, [texts]."""
    return np.repeat(np.arange(len(epoch.sizes)), epoch.sizes)


def mean_lengths(epoch: Epoch, lengths: Ints) -> Floats:
    """The real tokens in an average row of each batch, [batches]."""
    return ratio(np.add.reduceat(lengths[epoch.order], epoch.starts), epoch.sizes)


def typical_batches(epoch: Epoch, widths: Ints, most: int) -> Ints:
    """At most `most` batches, from narrow to wide. Spaced by texts, so short ones get only their share."""
    by_width = np.argsort(widths, kind="stable")
    if len(by_width) <= most:
        return by_width
    texts_so_far = np.cumsum(epoch.sizes[by_width])
    return by_width[np.unique(np.searchsorted(texts_so_far, spread(len(epoch.order), most), "right"))]


def readable_batches(
    epoch: Epoch, widths: Ints, edges: Ints, batch_size: int, rows: int, widest: int
) -> Ints:
    """Batches for a figure of at most `rows` × `widest` cells: the whole epoch, or two to four, or none.

    They are spread over the buckets. Within a bucket the epoch's order decides, and not their padding.
    """
    by_bucket = np.argsort(edges.searchsorted(widths), kind="stable")
    if len(epoch.order) <= rows and widths.max() <= widest:
        return by_bucket
    fitting = by_bucket[((widths <= widest) & (epoch.sizes == batch_size))[by_bucket]]
    count = min(rows // batch_size, len(fitting), 4)
    picked: Ints = fitting[np.linspace(0, len(fitting) - 1, count if count > 1 else 0).astype(int)]
    return picked


@dataclass(frozen=True, eq=False)
class RowPlaces:
    """Where some texts lie in a few batches."""

    batch: Ints  # [texts]
    row: Ints  # [texts]
    widths: Ints  # [batches] the longest text in each, drawn or not

    @property
    def cells(self) -> int:
        """In the rows of these texts."""
        return int(self.widths[self.batch].sum())


def regroup(
    epoch: Epoch, lengths: Ints, picked: Ints, rows: int, rng: np.random.Generator
) -> tuple[Ints, RowPlaces, RowPlaces]:
    """The first `rows` texts of each picked batch; their places when dealt at random; and their own places.

    `rows` is at most the batch size. Dealt at random, only the last batch can be short.
    """
    sizes = epoch.sizes[picked]
    places = Epoch(np.arange(sizes.sum()), sizes)
    batch = batch_of_place(places)
    row = places.order - places.starts[batch]
    texts = epoch.order[epoch.starts[picked][batch] + row]
    drawn = row < rows
    own = RowPlaces(batch[drawn], row[drawn], Epoch(texts, sizes).widths(lengths))

    dealt_batch, dealt_row = np.divmod(rng.permutation(len(own.row)), rows)
    widths = np.zeros(dealt_batch.max() + 1, dtype=np.int64)
    np.maximum.at(widths, dealt_batch, lengths[texts[drawn]])
    # The rows that are not drawn are dealt out too, since they can widen a batch.
    np.maximum.at(widths, rng.permutation(np.count_nonzero(~drawn)) % len(widths), lengths[texts[~drawn]])
    return texts[drawn], RowPlaces(dealt_batch, dealt_row, widths), own


def follow(epoch: Epoch, texts: Ints) -> tuple[Ints, float]:
    """The batch that each of `texts` is in, and the share of their pairs that are in one batch."""
    of_text = np.empty_like(epoch.order)
    of_text[epoch.order] = batch_of_place(epoch)
    batch = of_text[texts]
    together = np.bincount(batch)
    return batch, float(together @ (together - 1)) / max(len(texts) * (len(texts) - 1), 1)
