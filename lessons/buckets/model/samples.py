"""A few batches, or a few texts, picked out of real epochs so that they can be drawn."""

import numpy as np

from looplab.engine.batching.epoch import Epoch
from looplab.engine.checks import Ints


def spread(total: int, most: int) -> Ints:
    """At most `most` evenly spaced numbers below `total`: all of them if they fit."""
    count = min(total, most)
    return (2 * np.arange(count) + 1) * total // (2 * count)


def batch_of_row(epoch: Epoch) -> Ints:
    """The batch that each entry of `epoch.order` is in, [texts]."""
    return np.repeat(np.arange(len(epoch.sizes)), epoch.sizes)


def middle_batch(epoch: Epoch, widths: Ints) -> int:
    """The batch of median width. It is counted by texts, so an incomplete batch gets only its share."""
    by_width = np.argsort(widths, kind="stable")
    return int(by_width[epoch.sizes[by_width].cumsum().searchsorted(len(epoch.order) // 2, "right")])


def follow(epoch: Epoch, texts: Ints) -> tuple[Ints, float]:
    """The batch that each of `texts` is in, and the share of their pairs that are in one batch."""
    of_text = np.empty_like(epoch.order)
    of_text[epoch.order] = batch_of_row(epoch)
    batch = of_text[texts]
    together = np.bincount(batch)
    return batch, float(together @ (together - 1)) / max(len(texts) * (len(texts) - 1), 1)
