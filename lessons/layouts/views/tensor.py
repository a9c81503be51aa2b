"""The first view: the batch as a block, beside its flat slices and its mask."""

from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_layout, make_batch
from looplab.lessons.layouts.model.layouts import LAYOUTS, Layout
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import batch_file, cells, notes
from looplab.lessons.layouts.views.block import block

ASPECT = 1.2  # of the slices' panel, on a laptop and a phone alike


def tensor(settings: Settings) -> Scene:
    batch, layout = make_batch(settings), chosen_layout(settings)
    features, mask = batch.laid_out(layout)
    padding = int((mask == 0).sum())
    given, shape = cells.count(len(features), "sentence"), cells.shape(features.shape)
    summary = (
        f"The {layout.format.name} format stores {given} as {shape}, "
        f"with a {'row' if layout.words_down else 'column'} for each word. "
        f"Padding fills {padding:,} of the {mask.size:,} word positions."
    )
    file, sizes = batch_file.offer(batch, layout)
    return Scene(
        summary,
        [[block(batch, layout), _slices(batch, layout)]],
        caption=_indexes(batch, layout)
        + notes.labels_note(batch.texts, settings)
        + notes.batch_note(batch)
        + sizes,
        downloads=[file],
    )


def _slices(batch: SentenceBatch, layout: Layout) -> Markup:
    rows, steps, size = cells.corner(batch)
    more = size < batch.padded.shape[2]
    drawn = batch.padded[:rows, :steps, :size].tolist()
    ruler = "".join(f"<i>{place}</i>" for place in range(size)) + "<i></i>" * more
    slices = []
    for row in range(rows):
        strips = "".join(
            f"<div {cells.marks(batch, row, step, 'word')}{' tabindex=0' * (step < len(batch.words[row]))}>"
            f"<b>{cells.name(batch, row, step, 7)}</b>{cells.numbers(drawn[row][step], more)}"
            f"<u>{int(step < batch.lengths[row])}</u></div>"
            for step in range(steps)
        )
        head = f'<div class="word ruler {cells.colour(row)}"><b>[{row}]</b>{ruler}<u>mask</u></div>'
        slices.append(f'<div class="{"down" if layout.words_down else "across"}">{head}{strips}</div>')

    if layout.words_down:
        wide, tall = 4.2 + 2.55 * (size + more + 1) + 1, cells.LINE * (steps + 1) + 0.6
    else:
        wide, tall = 3.4 * (steps + 1) + 1, cells.LINE * (size + more + 2) + 0.9
    # Too much for the panel scrolls down rather than sideways.
    abreast, wide, tall = cells.tile(rows, (wide, tall), ASPECT if rows * wide * tall < 1500 else 0.1)
    features, mask = (cells.shape(array.shape) for array in batch.laid_out(layout))
    return cells.panel(
        "The numbers and the mask",
        "One table of numbers for each sentence, with its mask: 1 at a word, and 0 at padding.",
        f"<p>features <strong>{features}</strong> &ensp; mask <strong>{mask}</strong></p>"
        f'<div class="tiles" style="--abreast:{abreast}">{"".join(slices)}</div>',
        (max(wide, 22), tall + 1.8),
        "tensor",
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
