"""One padded batch through each of four operations. Without a mask, every cell is treated as a word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from looplab.engine.checks import Bools, Floats
from looplab.engine.tensors.equations import max_pool, mean_pool, pad, padding_mask
from looplab.engine.tensors.masking import masked_softmax, mean_token_loss
from looplab.lessons.buckets.model.typed_sentences import Sentence


@dataclass(frozen=True, eq=False)
class PaddedBatch:
    sentences: Sequence[Sentence]
    x: Floats  # [B, T] each cell's number
    mask: Bools  # [B, T]

    @classmethod
    def of(cls, sentences: Sequence[Sentence], extra: int, pad_value: float) -> "PaddedBatch":
        """`extra` columns of padding follow the longest sentence."""
        lengths = np.array([len(sentence.words) for sentence in sentences])
        mask = padding_mask(lengths, lengths.max() + extra)
        numbers = np.array([[number] for sentence in sentences for number in sentence.numbers], float)
        return cls(sentences, np.where(mask, pad(numbers, mask)[..., 0], pad_value), mask)


@dataclass(frozen=True, eq=False)
class Outcome:
    """What one operation makes of the batch."""

    counted: Bools  # [B, T] the cells that take part
    cells: Floats  # [B, T] the numbers, weights or losses of the cells
    of_sentence: Floats  # [B] each sentence's mean, largest number, weight on padding, or sum of losses
    of_batch: float | None = None  # only the loss has one result for the whole batch

    def result(self, row: int) -> float:
        return float(self.of_sentence[row]) if self.of_batch is None else self.of_batch


def _mean(batch: PaddedBatch, counted: Bools) -> Outcome:
    return Outcome(counted, np.where(counted, batch.x, 0), mean_pool(batch.x[:, None], counted)[:, 0])


def _max(batch: PaddedBatch, counted: Bools) -> Outcome:
    return Outcome(counted, np.where(counted, batch.x, -np.inf), max_pool(batch.x[:, None], counted)[0][:, 0])


def _softmax(batch: PaddedBatch, counted: Bools) -> Outcome:
    weights = masked_softmax(batch.x, counted)
    return Outcome(counted, weights, weights.sum(axis=1, where=~batch.mask))


def _loss(batch: PaddedBatch, counted: Bools) -> Outcome:
    """A loss is never negative, so the size of a cell's number stands for its loss."""
    losses = np.abs(batch.x)
    kept = np.where(counted, losses, 0)
    return Outcome(counted, kept, kept.sum(axis=1), mean_token_loss(losses, counted))


OPERATIONS: dict[str, Callable[[PaddedBatch, Bools], Outcome]] = {
    "mean": _mean,
    "max": _max,
    "softmax": _softmax,
    "loss": _loss,
}


def without_and_with_mask(batch: PaddedBatch, operation: str) -> tuple[Outcome, Outcome]:
    compute = OPERATIONS[operation]
    return compute(batch, np.ones_like(batch.mask)), compute(batch, batch.mask)
