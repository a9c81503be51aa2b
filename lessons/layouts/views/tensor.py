"""The batch as a block: CNN1D beside CNN2D, or one format beside its numbers and its mask."""

from looplab.lessons.kit.declare.scene import Scene, Scrubber
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import clip, counted
from looplab.lessons.layouts.batch import chosen_layout, make_batch
from looplab.lessons.layouts.controls import ALONG_HEIGHT
from looplab.lessons.layouts.model.layouts import CNN1D, TALL, WIDE, Layout, in_order
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import batch_file, cells, notes
from looplab.lessons.layouts.views.block import blocks, drawn
from looplab.lessons.layouts.views.slices import slices
from looplab.lessons.layouts.views.tables import word_rows

HINT = "Point at a word, or at a number of a shape. "


def shapes(settings: Settings) -> Scene:
    batch, image = make_batch(settings), TALL if settings[ALONG_HEIGHT] else WIDE
    sentences, _, size = batch.padded.shape
    rows, steps = drawn(batch)
    words = [
        f"“{clip(words[step], 12)}”" if step < len(words) else "pad"
        for words in batch.words[:rows]
        for step in range(steps)
    ]
    return Scene(
        f"CNN1D stores {counted(sentences, 'sentence')} as {_shape(batch, CNN1D)}, with "
        f"{counted(size, 'channel')}. CNN2D stores the same numbers as {_shape(batch, image)}: "
        f"{counted(sentences, 'image')} with 1 channel.",
        [[blocks("CNN1D and CNN2D", batch, (CNN1D, image), played=True)]],
        scrubber=Scrubber("Word", words, start=min(1, len(words) - 1), seconds=0.8 * len(words)),
        caption=HINT
        + notes.labels_note(batch.texts, settings)
        + notes.left_out(batch.padded.shape[:2], (rows, steps), ("sentences", "words"))
        + notes.vectors_note(batch.texts),
        downloads=[batch_file.offer(batch, chosen_layout(settings))],
        table=lambda: word_rows(settings),
    )


def tensor(settings: Settings) -> Scene:
    batch, layout = make_batch(settings), chosen_layout(settings)
    sizes, shape = batch.padded.shape, _shape(batch, layout)
    positions = sizes[0] * sizes[1]
    padding = positions - batch.lengths.sum()
    summary = (
        f"The {layout.format.name} format stores {counted(sizes[0], 'sentence')} as {shape}, "
        f"with a {'row' if layout.words_down else 'column'} for each {batch.texts.unit}. "
        f"Padding fills {padding:,} of the {positions:,} {batch.texts.unit} positions."
    )
    mask = cells.shape(in_order(layout.mask_axes, *sizes))
    heading = f"features <strong>{shape}</strong> &ensp; mask <strong>{mask}</strong>"
    rows, steps = drawn(batch)
    return Scene(
        summary,
        [
            [
                blocks("The tensor", batch, [layout]),
                slices(batch, heading, layout.words_down, part=(rows, steps)),
            ]
        ],
        caption=HINT
        + notes.labels_note(batch.texts, settings)
        + notes.batch_note(batch, (rows, steps, cells.NUMBERS)),
        downloads=[batch_file.offer(batch, layout)],
        table=lambda: word_rows(settings),
    )


def _shape(batch: SentenceBatch, layout: Layout) -> str:
    return cells.shape(in_order(layout.axes, *batch.padded.shape))
