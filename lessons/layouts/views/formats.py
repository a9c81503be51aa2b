"""All four layouts side by side, each with what PyTorch and Keras expect in its place."""

from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import make_batch
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, TALL, WIDE, Layout, in_order
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import cells, notes
from looplab.lessons.layouts.views.tables import word_rows

ASPECT = 1  # of a card's picture
LAYERS = {RNN: ("LSTM", "LSTM"), CNN1D: ("Conv1d", "Conv1D")}


def formats(settings: Settings) -> Scene:
    batch = make_batch(settings)
    rows, steps, size = batch.padded.shape
    summary = (
        f"All four layouts hold the same {cells.count(batch.padded.size, 'number')}: "
        f"{cells.count(rows, 'sentence')} × {cells.count(steps, batch.texts.unit)} × "
        f"{cells.count(size, 'number')}. Only the axes differ."
    )
    sentences = "".join(
        '<span class="sentence">'
        + " ".join(
            f"<span {cells.marks(batch, row, step, 'chip')} tabindex=0>{cells.word(word, 12)}</span>"
            for step, word in enumerate(words[: cells.WORDS])
        )
        + "</span> "
        for row, words in enumerate(batch.words[: cells.ROWS])
    )
    return Scene(
        summary,
        [[_card(batch, layout) for layout in (TALL, WIDE, RNN, CNN1D)]],
        caption=f'<div class="lay words">Point at a word: {sentences}</div>{notes.batch_note(batch)}',
        table=lambda: word_rows(settings),
    )


def _card(batch: SentenceBatch, layout: Layout) -> Markup:
    sizes = batch.padded.shape
    lines = [
        _picture(batch, layout),
        cells.telling(cells.each_word(batch, cells.index(layout)), "The narrow strips are the mask."),
        f"<p>features <strong>{cells.shape(in_order(layout.axes, *sizes))}</strong></p>",
        f"<small>{', '.join(cells.AXES[axis] for axis in layout.axes)}</small>",
        f"<p>mask <strong>{cells.shape(in_order(layout.mask_axes, *sizes))}</strong></p>",
    ]
    pytorch, keras = LAYERS.get(layout, ("Conv2d", "Conv2D"))
    for layer, axes, call in (
        (f"PyTorch {pytorch}", layout.pytorch, "x.permute{}"),
        (f"Keras {keras}", layout.keras, "ops.transpose(x, {})"),
    ):
        move = "no change needed" if axes == layout.axes else call.format(layout.permutation(axes))
        wanted = cells.shape(in_order(axes, *sizes))
        lines.append(f'<p class="other">{layer} <strong>{wanted}</strong><br><code>{move}</code></p>')
    alt = f"The batch as {cells.NAMES[layout]}, with the shapes that PyTorch and Keras expect."
    return cells.panel(cells.NAMES[layout], alt, "".join(lines), (16.4, 20), "formats")


def _picture(batch: SentenceBatch, layout: Layout) -> str:
    """Every sentence's slice in small, with no numbers. A word is one element, ruled into cells."""
    rows, steps, size = cells.corner(batch)
    one = (size + 2.4, steps + 1.0) if layout.words_down else (steps + 1.0, size + 2.4)
    abreast, wide, tall = cells.tile(rows, one, ASPECT)
    slices = "".join(
        f'<div class="{"rows" if layout.words_down else "columns"}-of-words">'
        + "".join(f"<div {cells.marks(batch, row, step)}></div>" for step in range(steps))
        + "</div>"
        for row in range(rows)
    )
    style = f"--abreast:{abreast};--wide:{wide:.1f};--tall:{tall:.1f};--size:{size}"
    return f'<div class="picture" style="{style}"><div>{slices}</div></div>'
