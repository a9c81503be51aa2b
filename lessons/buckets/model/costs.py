"""What bucketing gains and costs, as exact averages over every possible shuffle. Nothing is simulated.

Every function takes `ends`, [plans, buckets]: for each plan, where its buckets end among the texts sorted
by length (`Histogram.up_to` of its edges). A repeated end is an empty bucket. Results are [plans].
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from looplab.engine.batching.epoch import increments
from looplab.engine.batching.equations import share_of_padding
from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.model.edge_rules import Histogram

AT_ONCE = 100_000  # plans × distinct lengths in one pass, which bounds its memory


@dataclass(frozen=True, eq=False)
class Costs:
    """An average epoch under each plan."""

    cells: Floats  # the sum over texts of T, the length that the text is padded to
    squares: Floats  # the sum of T², which is what attention pays
    padding: Floats  # the share of the cells
    batches: Ints
    short_batches: Ints


def epoch_costs(histogram: Histogram, ends: Ints, batch_size: int, shuffle: bool) -> Costs:
    """The cells and the batches of an epoch, with texts shuffled within their buckets or left sorted."""
    step = AT_ONCE // len(histogram.lengths) + 1
    parts = [
        _padded_sums(histogram, ends[k : k + step], batch_size, shuffle) for k in range(0, len(ends), step)
    ]
    cells, squares = np.concatenate(parts, axis=1)
    full, rest = np.divmod(increments(ends), batch_size)
    short = (rest > 0).sum(axis=1)
    # Where there is no padding, a rounding error could leave slightly fewer cells than tokens.
    padding = share_of_padding(histogram.tokens, np.maximum(cells, histogram.tokens))
    return Costs(cells, squares, padding, full.sum(axis=1) + short, short)


def _padded_sums(histogram: Histogram, ends: Ints, batch_size: int, shuffle: bool) -> Floats:
    """The sums over texts of T and of T², [2, plans]."""
    # Lay the plans end to end, as if they were one corpus, and cut it wherever a length or a bucket ends.
    offsets = histogram.texts * np.arange(len(ends))[:, None]
    bounds = np.concatenate([[0], (ends + offsets).ravel()])
    stops = np.concatenate([(histogram.running[1:] + offsets).ravel(), bounds])
    stops.sort(kind="stable")
    stops = stops[increments(stops) > 0]
    plan, index = np.divmod(stops - 1, histogram.texts)
    length = histogram.lengths[histogram.running[1:].searchsorted(index, side="right")].astype(float)
    bucket = bounds.searchsorted(stops)
    begin = bounds[bucket - 1]
    size, seen = bounds[bucket] - begin, stops - begin

    # How many of the bucket's texts are in a batch drawn wholly from its `seen` shortest?
    if shuffle:
        rest = size % batch_size
        done = (size - rest) * _all_among(np.minimum(batch_size, size), seen, size)
        done += rest * _all_among(rest, seen, size)
    else:
        done = np.where(seen == size, size, seen - seen % batch_size).astype(float)
    cells = increments(begin + done) * length  # of the texts that are padded to each length
    return np.array([np.bincount(plan, cells), np.bincount(plan, cells * length)])


def _all_among(drawn: Ints, some: Ints, total: Ints) -> Floats:
    """The chance that `drawn` texts out of `total` all come from `some`: C(some, drawn) / C(total, drawn)."""
    log = _log_factorials(int(total.max()).bit_length())
    ways = (log[some] - log[np.maximum(some - drawn, 0)]) - (log[total] - log[total - drawn])
    return np.exp(np.where(some >= drawn, ways, -np.inf))


@lru_cache(maxsize=20)
def _log_factorials(bits: int) -> Floats:
    """ln 0!, ln 1!, … for every number of that many bits, so that corpora of like size share a table."""
    return np.concatenate([[0.0], np.cumsum(np.log(np.arange(1, 2**bits)))])


def ratio(part: Floats | Ints, total: Floats | Ints) -> Floats:
    """part / total, and 0 where the total is 0."""
    return np.divide(part, total, out=np.zeros(np.shape(part)), where=total > 0)


def meet_again(ends: Ints, batch_size: int) -> Floats:
    """The chance that two texts which share a batch do so again in the next shuffled epoch."""
    sizes = increments(ends)
    return _among_batch_mates(_batch_mates(sizes, batch_size), sizes, batch_size)


def same_label(labelled: Ints, histogram: Histogram, ends: Ints, batch_size: int) -> Floats:
    """The chance that two texts in a shuffled batch have the same label. `labelled` is a `label_table`."""
    sizes = increments(ends)
    used = sizes > 1
    first, past = np.searchsorted(histogram.running, [(ends - sizes)[used], ends[used]])
    in_bucket = labelled[past] - labelled[first]  # [buckets in use, classes]
    alike = np.zeros_like(sizes)
    alike[used] = (in_bucket * (in_bucket - 1)).sum(axis=1)
    return _among_batch_mates(alike, sizes, batch_size)


def label_table(histogram: Histogram, lengths: Ints, classes: Ints) -> Ints:
    """`Histogram.running` for each class of texts, [distinct + 1, classes]. Classes count from 0."""
    shape = (len(histogram.running), int(classes.max()) + 1)
    cell = (np.searchsorted(histogram.lengths, lengths) + 1) * shape[1] + classes
    return np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape).cumsum(axis=0)


def _batch_mates(sizes: Ints, batch_size: int) -> Ints:
    """The ordered pairs of texts that share a batch, in each bucket."""
    rest = sizes % batch_size
    pairs: Ints = (sizes - rest) * (batch_size - 1) + rest * (rest - 1)
    return pairs


def _among_batch_mates(pairs: Ints, sizes: Ints, batch_size: int) -> Floats:
    """The chance that two texts in a batch, a random pair from their bucket, are among its `pairs`."""
    mates = _batch_mates(sizes, batch_size)
    return ratio((mates * ratio(pairs, sizes * (sizes - 1))).sum(axis=1), mates.sum(axis=1))


def relative_to_first(costs: Floats) -> Floats:
    """Each cost as a share of the first. Texts without tokens cost the same in every way."""
    return costs / costs[0] if costs[0] else np.ones(len(costs))
