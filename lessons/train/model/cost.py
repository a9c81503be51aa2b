"""What a run will cost, estimated before it starts so that a server can refuse it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from looplab.engine.batching.epoch import Epoch
from looplab.engine.batching.sampler import FixedBucketSampler
from looplab.engine.checks import Ints
from looplab.engine.corpus import tokenize
from looplab.engine.training.classifier import CELLS_AT_ONCE
from looplab.engine.training.design import Design
from looplab.engine.training.loop import LARGEST_VOCABULARY

# Rough seconds on one core of a laptop: for a batch's calls into numpy, for a number that Adam or an
# element-wise rule passes over, for a multiply-add of a matrix product, and for one step of a loop over time.
BATCH, NUMBER, MULTIPLY = 5e-4, 5e-9, 5e-11
TIME_STEP = {"lstm": 3e-5, "rnn": 1e-5}


class TextSizes(NamedTuple):
    """All that the estimate needs to know of the texts."""

    lengths: Ints
    vocabulary: int


class RunCost(NamedTuple):
    seconds: float
    bytes: int  # at the peak, which is between a forward pass and its backward pass
    resting_bytes: int  # at any other hook


def sizes_of(texts: Sequence[str]) -> TextSizes:
    tokens = list(map(tokenize, texts))
    return TextSizes(np.fromiter(map(len, tokens), np.int32), len(set().union(*tokens)))


def estimate(
    sizes: TextSizes,
    classes: int,
    design: Design,
    frozen_size: int | None,
    epochs: int,
    sampler: FixedBucketSampler,
) -> RunCost:
    """Time and peak memory, to within a factor of about two. `frozen_size` is None for learned vectors."""
    size, hidden = frozen_size or design.vector_size, design.hidden
    # The encoder's weights, and how many numbers a forward and a backward pass keep for each word.
    if design.model == "lstm":
        weights, kept = 4 * hidden * (size + hidden), 17 * hidden + 7 * size
    elif design.model == "rnn":
        weights, kept = hidden * (size + hidden), 8 * hidden + 7 * size
    elif design.convolves:
        filters = design.filters_by_width
        weights = size * sum(width * count for width, count in filters.items())
        kept = sum(filters.values()) + 2 * max(filters.values()) + size * (2 * max(design.widths) + 7)
    else:
        weights, kept = 0, 5 * size
    table = 0 if frozen_size else min(sizes.vocabulary, LARGEST_VOCABULARY) * size
    parameters = table + weights + design.count_features(size) * classes

    lengths = sizes.lengths.clip(max(design.widths) if design.convolves else 1, None)
    lengths = np.minimum(lengths, design.max_length or lengths)
    batches = sampler.sample(lengths, np.random.default_rng(0))
    epoch = Epoch(np.concatenate(batches), np.fromiter(map(len, batches), np.int64))
    steps = epoch.widths(lengths)
    cells = steps * epoch.sizes
    seconds = len(batches) * (BATCH + parameters * NUMBER) + cells.sum() * (
        kept * NUMBER / 2 + 3 * weights * MULTIPLY
    )
    seconds += steps.sum() * TIME_STEP.get(design.model, 0)
    largest = max(min(sampler.batch_size, len(lengths)) * int(lengths.max()), CELLS_AT_ONCE // 2)
    texts = 10 * int(sizes.lengths.sum()) + 100 * min(sizes.vocabulary, LARGEST_VOCABULARY)
    resting = 4 * 4 * parameters + texts  # the weights, their gradient, m and v
    return RunCost(epochs * float(seconds), resting + 4 * (6 * parameters + largest * kept), resting)
