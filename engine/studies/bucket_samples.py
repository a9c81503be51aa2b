"""A few batches, or a few texts, picked out of real epochs so that they can be drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..buckets import Epoch
from ..checks import Floats, Ints
from .bucket_costs import ratio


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


@dataclass(frozen=True, eq=False)
class Regrouping:
    """The same texts in batches twice: [0] dealt at random, and [1] as the buckets grouped them."""

    texts: Ints  # [rows] the index of each text that is drawn
    batch: Ints  # [2, rows] the batch it is in
    row: Ints  # [2, rows] its row there
    widths: Ints  # [2, batches] the longest text in each batch, drawn or not
    rows: Ints  # [batches] how many of a batch's rows are drawn


def regroup(epoch: Epoch, lengths: Ints, batches: int, rows: int, rng: np.random.Generator) -> Regrouping:
    """At most `batches` typical batches of `epoch`, narrowest first, with at most `rows` rows of each."""
    widths = epoch.widths(lengths)
    picked = np.argsort(widths, kind="stable")
    if len(picked) > batches:  # spaced by texts, so that short batches get only their fair share
        texts_so_far = np.cumsum(epoch.sizes[picked])
        picked = picked[np.unique(np.searchsorted(texts_so_far, spread(len(lengths), batches), "right"))]
    sizes = epoch.sizes[picked]
    places = Epoch(np.arange(sizes.sum()), sizes)
    batch = batch_of_place(places)
    row = places.order - places.starts[batch]
    texts = epoch.order[epoch.starts[picked][batch] + row]

    # Drawn texts change places among themselves, so that each is drawn both times.
    drawn = row < rows
    dealt = places.order.copy()
    dealt[drawn], dealt[~drawn] = rng.permutation(dealt[drawn]), rng.permutation(dealt[~drawn])
    both = np.stack([np.argsort(dealt), places.order])[:, drawn]
    at_random = Epoch(texts[dealt], sizes).widths(lengths)
    return Regrouping(
        texts[drawn], batch[both], row[both], np.stack([at_random, widths[picked]]), np.minimum(sizes, rows)
    )


def follow(epochs: Sequence[Epoch], texts: Ints) -> tuple[Ints, Floats]:
    """The batch of each of `texts` in each epoch, [epochs, texts], and the share of pairs in one batch."""
    batch = np.empty((len(epochs), len(texts)), dtype=np.int64)
    for number, epoch in enumerate(epochs):
        of_text = np.empty_like(epoch.order)
        of_text[epoch.order] = batch_of_place(epoch)
        batch[number] = of_text[texts]
    together = (batch[:, :, None] == batch[:, None, :]).sum(axis=(1, 2)) - len(texts)
    return batch, ratio(together, np.full_like(together, len(texts) * (len(texts) - 1)))
