"""What the mask does: one padded batch goes through an operation, without its mask and with it."""

import numpy as np

from looplab.lessons.buckets.controls import EXTRA_PADDING, OPERATION, PAD_VALUE, ROW, SENTENCES
from looplab.lessons.buckets.model.masked_batch import Outcome, PaddedBatch, without_and_with_mask
from looplab.lessons.buckets.model.typed_sentences import read_sentences
from looplab.lessons.buckets.views.mask_picture import batch_html, lanes_html, mask_picture
from looplab.lessons.buckets.views.mask_working import WORKINGS, result_text
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted


def batch_of(settings: Settings) -> PaddedBatch:
    return PaddedBatch.of(read_sentences(settings[SENTENCES]), settings[EXTRA_PADDING], settings[PAD_VALUE])


def mask(settings: Settings) -> Scene:
    batch, operation = batch_of(settings), settings[OPERATION]
    rows = len(batch.sentences)
    row, outcomes = min(settings[ROW], rows) - 1, without_and_with_mask(batch, operation)
    summary = _summary(batch, operation, outcomes, row)
    html = batch_html(batch, operation, outcomes, row) + lanes_html(batch, operation, outcomes, row)
    warning = f"There is no sentence {settings[ROW]}: the batch has {counted(rows, 'sentence')}."
    return Scene(
        summary,
        [[mask_picture(batch, f"A padded batch, and bars for one sentence. {summary}", html, operation)]],
        caption=WORKINGS[operation].caption + " Click a sentence to follow it." * (rows > 1),
        warning=warning * (settings[ROW] > rows),
        table=lambda: _columns(batch, operation, outcomes),
    )


def _summary(batch: PaddedBatch, operation: str, outcomes: tuple[Outcome, Outcome], row: int) -> str:
    plain, masked = (result_text(operation, each.result(row)) for each in outcomes)
    whose, cells = (
        ("The batch", batch.mask) if operation == "loss" else (f"Sentence {row + 1}", batch.mask[row])
    )
    if not (pads := int(np.count_nonzero(~cells))):
        return f"{whose} has no padding, so the mask changes nothing. Add some padding."
    opening = f"{whose} has {counted(pads, 'pad cell')}."
    if operation == "softmax" and plain == masked:
        return f"{opening} The words score so high that padding gets almost no weight, even without the mask."
    if operation == "softmax":
        return f"{opening} Padding gets {plain} of the weight without the mask, and {masked} with it."
    name = WORKINGS[operation].result
    if plain != masked:
        return f"{opening} Its {name} is {plain} without the mask, and {masked} with it."
    why = (
        "no pad cell is larger than every word"
        if operation == "max"
        else "the number in a pad cell is close to it"
    )
    return f"{opening} Its {name} is {masked} with or without the mask, because {why}."


def _columns(batch: PaddedBatch, operation: str, outcomes: tuple[Outcome, Outcome]) -> Columns:
    """A row for each cell. A result is repeated in all the cells that it belongs to."""
    rows, positions = np.indices(batch.x.shape).reshape(2, -1)
    words = np.full(batch.x.shape, "", object)
    words[batch.mask] = [word for sentence in batch.sentences for word in sentence.words]
    without, with_mask = (
        each.cells.ravel() if operation == "softmax" else [each.result(row) for row in rows]
        for each in outcomes
    )
    return {
        "sentence": rows + 1,
        "position": positions + 1,
        "word": words.ravel().tolist(),
        "x": batch.x.ravel(),
        "mask": batch.mask.ravel().astype(int),
        "without_mask": without,
        "with_mask": with_mask,
    }
