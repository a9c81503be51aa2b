"""The first view: the batch as a block, beside its flat slices and its mask."""

from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_layout, make_batch
from looplab.lessons.layouts.model.layouts import LAYOUTS, Layout
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import batch_file, cells, notes
from looplab.lessons.layouts.views.block import block
from looplab.lessons.layouts.views.slices import slices
from looplab.lessons.layouts.views.tables import word_rows


def tensor(settings: Settings) -> Scene:
    batch, layout = make_batch(settings), chosen_layout(settings)
    features, mask = batch.laid_out(layout)
    padding = int((mask == 0).sum())
    given, shape = cells.count(len(features), "sentence"), cells.shape(features.shape)
    summary = (
        f"The {layout.format.name} format stores {given} as {shape}, "
        f"with a {'row' if layout.words_down else 'column'} for each {batch.texts.unit}. "
        f"Padding fills {padding:,} of the {mask.size:,} {batch.texts.unit} positions."
    )
    shapes = f"features <strong>{shape}</strong> &ensp; mask <strong>{cells.shape(mask.shape)}</strong>"
    file, sizes = batch_file.offer(batch, layout)
    return Scene(
        summary,
        [[block(batch, layout), slices(batch, shapes, layout.words_down)]],
        caption=_indexes(batch, layout)
        + notes.labels_note(batch.texts, settings)
        + notes.batch_note(batch)
        + sizes,
        downloads=[file],
        table=lambda: word_rows(settings),
    )


def _indexes(batch: SentenceBatch, chosen: Layout) -> str:
    """A line for each word, which shows while that word is lit."""
    forms = [
        ("<strong>{}</strong>" if layout is chosen else "<span>{}</span>").format(
            f"{cells.NAMES[layout]} {cells.index(layout)}"
        )
        for layout in LAYOUTS
    ]
    lines = cells.each_word(batch, " ".join(forms))
    return cells.telling(
        lines, "Point at a word to see its index in every format. Drag the tensor to turn it."
    )
