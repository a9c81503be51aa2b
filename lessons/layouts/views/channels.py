"""A batch [B, T, V] in a layer that expects [B, V, T], beside the same batch transposed."""

from collections.abc import Sequence

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted, for_html, plural
from looplab.lessons.layouts.batch import followed_row, make_batch, mixed_up
from looplab.lessons.layouts.views import cells, notes

MOST = 8  # rows or columns that are drawn


def channels(settings: Settings) -> Scene:
    batch = make_batch(settings)
    row, result = followed_row(batch, settings), mixed_up(batch, settings)
    (sentences, steps, size), sentence = batch.padded.shape, batch.padded[row, :MOST, :MOST]
    words = [cells.name(batch, row, step, 7) for step in range(len(sentence))]
    indexes = [f"no. {index}" for index in range(sentence.shape[1])]
    owners = np.indices(sentence.shape)[0]
    frames = min(len(result.right), MOST - result.width + 1)
    if result.wrong is None:
        summary = f"T is {steps:,} and V is {size:,}. They differ, so the layer raises an error."
    else:
        differing = int((np.abs(result.wrong - result.right) > 1e-9).sum())
        summary = (
            f"T and V are both {size}, so the layer runs with no error. Its window slides along the vectors' "
            f"numbers, and {differing} of its {counted(len(result.right), 'result')} "
            f"{plural(differing, 'is', 'are')} wrong."
        )

    def panel(title: str, code: str, grid: str, output: Floats | None) -> Markup:
        if output is None:
            below = f'<p class="error" role="note">Error. {for_html(result.error)}</p>'
        else:
            values = (f'<i data-frames="{at}">{cells.number(x)}</i>' for at, x in enumerate(output[:frames]))
            below = f'<div class="output">{"".join(values)}</div>'
            below += "<p><small>the feature map, before the ReLU</small></p>"
        html = (
            f'<p><code>{code}</code></p><div class="sheet{" stopped" * (output is None)}" data-set="--at:at" '
            f'style="--width:{result.width}">{grid}{below}</div>'
        )
        side = max(sentence.shape)
        alt = "The sentence as the layer reads it, with a row for each channel, and the layer's output."
        room = max(3.4 * side + 6, 21), 1.4 * side + 9.5
        return cells.panel(title, alt, html, room, "channels", values={"at": range(frames)})

    given = _grid(sentence, owners, words, indexes)
    transposed = _grid(sentence.T, owners.T, indexes, words)
    return Scene(
        summary,
        [
            [
                panel(f"As it is, {cells.shape((sentences, steps, size))}", "conv(x)", given, result.wrong),
                panel(
                    f"Transposed, {cells.shape((sentences, size, steps))}",
                    "conv(x.transpose(1, 2))",
                    transposed,
                    result.right,
                ),
            ]
        ],
        scrubber=Scrubber("Window", range(frames), start=0, seconds=1.1 * frames),
        caption=f"The layer takes each row for a channel, and expects {counted(size, 'row')}. "
        "Each word has its own colour. "
        + notes.left_out((steps, size), (MOST, MOST), ("words", "numbers"))
        + notes.vectors_note(batch.texts),
        table=lambda: {"right": result.right} | ({} if result.wrong is None else {"wrong": result.wrong}),
    )


def _grid(values: Floats, owners: Floats, rows: Sequence[str], columns: Sequence[str]) -> str:
    """`owners` has the word that each number belongs to."""
    head = "<b></b>" + "".join(f"<b>{name}</b>" for name in columns)
    body = "".join(
        f"<b>{name}</b>"
        + "".join(
            f'<i class="{cells.colour(owner)}">{cells.number(x)}</i>'
            for x, owner in zip(line, whose, strict=True)
        )
        for name, line, whose in zip(rows, values.tolist(), owners.tolist(), strict=True)
    )
    return f'<div class="grid" style="--columns:{len(columns)}">{head}{body}<s></s></div>'
