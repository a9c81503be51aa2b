"""A few batches from buckets, and the same texts in random batches, with about the padding of all the texts.

So few texts taken by chance can show the opposite of the whole. We therefore try many, and keep the closest.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from looplab.engine.batching.epoch import Epoch, increments
from looplab.engine.batching.equations import share_of_padding
from looplab.engine.checks import Ints
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.costs import ratio
from looplab.lessons.buckets.model.samples import batch_of_row, spread

MOST_ROWS = 16  # that are drawn of one batch
WHOLE_EPOCH = 8  # an epoch of at most this many batches is drawn whole
TRIES = 48


@dataclass(frozen=True, eq=False)
class Batching:
    """How the drawn texts are divided into batches."""

    batch: Ints  # [texts] the batch that each is in
    row_number: Ints  # [texts] its row, counted through all the batches
    widths: Ints  # [batches] the longest text in each, drawn or not

    @cached_property
    def padded(self) -> Ints:
        """The length to which each text is padded, [texts]."""
        return self.widths[self.batch]

    @property
    def cells(self) -> int:
        return int(self.padded.sum())


@dataclass(frozen=True, eq=False)
class Sample:
    texts: Ints  # [texts] their indices in the corpus
    lengths: Ints  # [texts]
    numbers: Ints  # [batches] each bucketed batch's index in the epoch
    at_random: Batching
    in_buckets: Batching


def typical_sample(
    plan: BucketPlan, lengths: Ints, epoch: Epoch, wanted: int | None = None, most_rows: int = MOST_ROWS
) -> Sample:
    """Real batches of `epoch`, from narrow to wide, with the `wanted` one among them."""
    rng, widths = np.random.default_rng([plan.seed, 1]), epoch.widths(lengths)
    numbers = _pick_batches(plan, lengths, epoch, widths, wanted, most_rows, rng)
    picked = Epoch(np.arange(epoch.sizes[numbers].sum()), epoch.sizes[numbers])
    batch = batch_of_row(picked)
    row = picked.order - picked.starts[batch]
    texts, drawn = epoch.order[epoch.starts[numbers][batch] + row], row < most_rows
    in_buckets = Batching(batch[drawn], np.arange(np.count_nonzero(drawn)), widths[numbers])
    at_random = _deal(plan, lengths[texts[drawn]], lengths[texts[~drawn]], in_buckets, rng)
    return Sample(texts[drawn], lengths[texts[drawn]], numbers, at_random, in_buckets)


def _pick_batches(
    plan: BucketPlan,
    lengths: Ints,
    epoch: Epoch,
    widths: Ints,
    wanted: int | None,
    most_rows: int,
    rng: np.random.Generator,
) -> Ints:
    """Sort the texts by their batch's width, divide them into equal parts, and take a batch from each."""
    by_width = np.argsort(widths, kind="stable")
    if len(widths) <= WHOLE_EPOCH:
        return by_width
    row = np.arange(min(plan.batch_size, most_rows))
    parts, texts = (4 if len(row) in (3, 4) else 5), plan.histogram.texts
    positions = (np.arange(parts) + rng.random((TRIES, parts))) * (texts / parts)
    ranks = epoch.sizes[by_width].cumsum()[:-1].searchsorted(positions, "right")  # [tries, parts]
    if wanted is not None:
        ranks = np.sort(np.column_stack([ranks, np.full(TRIES, np.argmax(by_width == wanted))]))
    is_new = increments(ranks + 1) > 0  # a large batch can lie in two parts
    tries = by_width[ranks]

    sizes = np.minimum(epoch.sizes[tries], most_rows) * is_new  # [tries, parts] the rows that are drawn
    indices = epoch.order.take(epoch.starts[tries][..., None] + row, mode="clip")
    rows = (lengths[indices] * (row < sizes[..., None])).reshape(TRIES, -1)  # [tries, parts × rows]
    tokens, count = rows.sum(axis=1), sizes.sum(axis=1)
    before, after = plan.costs().padding
    in_buckets = share_of_padding(tokens, (sizes * widths[tries]).sum(axis=1))
    # Random batches have the most padding when each gets one of the longest texts.
    longest = np.sort(rows)[:, -parts:].sum(axis=1) / parts
    at_most = share_of_padding(tokens, count * longest)
    mean_length = ratio(tokens * texts, count * plan.histogram.tokens)  # 1 is that of all the texts
    error = abs(in_buckets - after) + np.maximum(before - at_most, 0) + abs(mean_length - 1) / 4
    best = error.argmin()
    numbers: Ints = tries[best, is_new[best]]
    return numbers


def _deal(
    plan: BucketPlan, drawn: Ints, hidden: Ints, in_buckets: Batching, rng: np.random.Generator
) -> Batching:
    """Shuffle texts of these lengths into batches. Those that are not drawn can still widen a batch."""
    if np.count_nonzero(plan.sizes) == 1 and plan.shuffle:
        return in_buckets  # One shuffled bucket already gives random batches.
    total = len(drawn) + len(hidden)
    batch_of_slot = spread(total, len(drawn)) // plan.batch_size  # the drawn rows are evenly spaced
    sizes = np.minimum(total - np.arange(0, total, plan.batch_size), plan.batch_size)
    shown = np.bincount(batch_of_slot, minlength=len(sizes))  # [batches] the drawn rows of each
    orders = _shuffles(np.arange(len(drawn)), rng)
    widths = _longest(drawn[orders], shown)
    if len(hidden):
        widths = np.maximum(widths, _longest(_shuffles(hidden, rng), sizes - shown))

    cells, (before, after) = widths @ shown, plan.costs().padding.tolist()
    direction = np.sign(round(before - after, 9))
    agreement = np.sign(cells - in_buckets.cells) * direction  # 1, 0 for a tie, or −1
    error = abs(share_of_padding(drawn.sum(), cells) - before)
    best = (error - 2 * agreement).argmin()
    if len(drawn) < plan.histogram.texts and (direction == 0 or agreement[best] < 0):
        return in_buckets  # a shuffle can give these batches too
    batch = (shown > 0).cumsum()[batch_of_slot] - 1  # A batch without a drawn row is left out.
    row_number = orders[best].argsort()
    return Batching(batch[row_number], row_number, widths[best, shown > 0])


def _shuffles(values: Ints, rng: np.random.Generator) -> Ints:
    """[tries, values]"""
    copies = values[None].repeat(TRIES, axis=0)
    return rng.permuted(copies, axis=1, out=copies)


def _longest(lengths: Ints, rows: Ints) -> Ints:
    """Each batch's longest text, [tries, batches]. Batch n takes the next `rows[n]` texts, maybe none."""
    longest = np.zeros((TRIES, len(rows)), np.int64)
    longest[:, rows > 0] = np.maximum.reduceat(lengths, (rows.cumsum() - rows)[rows > 0], axis=1)
    return longest
