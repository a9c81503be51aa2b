"""The flat buffer behind each format, with its strides."""

from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import make_batch
from looplab.lessons.layouts.controls import ALONG_HEIGHT
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, TALL, WIDE, FlatBuffer, Layout, flat_buffer
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import cells, notes

SHOWN = 72  # numbers: three lines on a laptop


def memory(settings: Settings) -> Scene:
    batch = make_batch(settings)
    layouts = RNN, CNN1D, TALL if settings[ALONG_HEIGHT] else WIDE
    tensors = {layout: batch.laid_out(layout)[0] for layout in layouts}
    buffers = {layout: flat_buffer(features, SHOWN) for layout, features in tensors.items()}
    shown = len(buffers[RNN].numbers)
    summary = f"RNN and CNN1D both have the shape {cells.shape(tensors[RNN].shape)}"
    if (buffers[RNN].indexes == buffers[CNN1D].indexes).all():
        summary += ". At most one axis is longer than 1, so their order in memory is the same too."
    else:
        rnn, cnn1d = (cells.shape(buffers[layout].strides) for layout in (RNN, CNN1D))
        summary += f", but their order in memory differs: their strides are {rnn} and {cnn1d}."
    return Scene(
        summary,
        [[_ribbon(batch, layout, buffer)] for layout, buffer in buffers.items()],
        scrubber=Scrubber("Offset", range(shown), start=min(1, shown - 1), seconds=max(shown / 3, 1)),
        caption="Memory is one long row of numbers, and an offset is a position in it. An axis's stride "
        "says how much the offset grows when the index on that axis grows by 1. "
        f"{notes.left_out([batch.padded.size], [shown], ['numbers'])}{notes.vectors_note(batch.texts)}",
        table=lambda: (
            {"offset": range(shown)}
            | {layout.format.name: buffer.numbers for layout, buffer in buffers.items()}
        ),
    )


def _ribbon(batch: SentenceBatch, layout: Layout, buffer: FlatBuffer) -> Markup:
    rows, steps = (buffer.indexes[:, layout.axes.index(axis)].tolist() for axis in "BT")
    owners = list(zip(rows, steps, strict=True))
    looks = {owner: (cells.marks(batch, *owner), cells.name(batch, *owner, 6)) for owner in set(owners)}
    line = "".join(
        f'<i {looks[owner][0]} data-frames="{offset}">{cells.number(value)}'
        f"<small>{looks[owner][1]}</small></i>"
        for offset, (owner, value) in enumerate(zip(owners, buffer.numbers.tolist(), strict=True))
    )
    indices = [f"<strong>{slot(axis, '.0f')}</strong>" for axis in layout.axes]
    terms = " + ".join(f"{index} × {stride:,}" for index, stride in zip(indices, buffer.strides, strict=True))
    order = (
        "Fortran order: the first index changes fastest"
        if layout is RNN
        else "C order: the last index changes fastest"
    )
    html = (
        f"<p><span><strong>{cells.NAMES[layout]}</strong> &nbsp; {order}</span> "
        f"<span>strides <strong>{cells.shape(buffer.strides)}</strong></span> "
        f"<span>{cells.shape(indices)} is at offset {terms} = {slot('offset', '.0f')}</span></p>"
        f'<div class="line">{line}</div>'
    )
    return cells.panel(
        cells.NAMES[layout],
        f"The numbers of the {cells.NAMES[layout]} tensor in the order of their addresses, each with its "
        "word.",
        html,
        (70, 10.2),
        "memory",
        height=135,
        heading=False,
        values={"offset": range(len(rows)), **dict(zip(layout.axes, buffer.indexes.T.tolist(), strict=True))},
    )
