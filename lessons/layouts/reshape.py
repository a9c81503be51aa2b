"""What a reshape does to a sentence's words where a transpose was meant."""

import numpy as np

from engine.checks import Bools, Floats, Ints
from engine.studies.layouts import Reshaped, reshape_for_transpose
from lessons.kit.scene import Markup, Scene, Scrubber
from lessons.kit.settings import Settings
from lessons.layouts import cells
from lessons.layouts.batch import Batch, make_batch

MOST = 10  # rows or columns that are drawn


def rearranged(batch: Batch, settings: Settings) -> Reshaped:
    """The sentence that is followed, without its padding."""
    row = batch.followed(settings)
    return reshape_for_transpose(batch.padded[row, : batch.lengths[row]])


def reshape(settings: Settings) -> Scene:
    batch = make_batch(settings)
    row, result = batch.followed(settings), rearranged(batch, settings)
    size, steps = result.transposed.shape
    wrong = int(result.misplaced.sum())
    outcome = (
        f"but the reshape leaves {wrong:,} of the {size * steps:,} numbers in the wrong place"
        if wrong
        else "and for this sentence the reshape happens to match the transpose"
    )
    first = min(size * steps, MOST * MOST)
    none_wrong = np.zeros_like(result.misplaced)

    def grid(values: Floats, origins: Ints, misplaced: Bools, over: str) -> str:
        return _grid(batch.words[row], size, values, origins, misplaced, over)

    given = grid(result.transposed.T, result.transposed_from.T, none_wrong.T, "")
    transposed = grid(result.transposed, result.transposed_from, none_wrong, "word")
    reshaped = grid(result.reshaped, result.reshaped_from, result.misplaced, "word")
    side = 3.7 * max(min(max(steps, size), MOST), 4)
    room = side + 1, 0.72 * side + 7

    def panel(title: str, alt: str, top: str, html: str, verdict: str) -> Markup:
        html = f'<div class="top">{top}</div>{html}<p>{verdict}</p>'
        return cells.panel(title, alt, html, room, "reshape", height=260, on_click=cells.follow)

    mixed = "Cut into new rows. ✗ marks a wrong number." if wrong else "Cut into new rows, with luck."
    panels = [
        panel(
            f"The sentence, [{steps}, {size}]",
            "The sentence with a row for each word.",
            cells.sentence_menu(batch, row),
            given,
            "Each row is one word.",
        ),
        panel(
            f"Transposed, [{size}, {steps}]",
            "The transpose, in which each column holds one word.",
            "<code>x.T</code>",
            transposed,
            "Each column is one word.",
        ),
        panel(
            f"Reshaped, [{size}, {steps}]",
            "The reshape, which keeps the numbers in reading order and so mixes the words.",
            f"<code>x.reshape({size}, {steps})</code>",
            reshaped,
            mixed,
        ),
    ]
    return Scene(
        f"Both give the shape [{size}, {steps}] with no error, {outcome}.",
        [panels],
        scrubber=Scrubber("Numbers placed", range(1, first + 1), seconds=min(max(first / 2, 1), 12)),
        caption="Play to place the numbers in the order that they lie in memory. "
        + cells.left_out((steps, size), (MOST, MOST), ("words", "numbers"))
        + cells.vectors_note(batch.texts),
    )


def _grid(words: list[str], size: int, values: Floats, origins: Ints, misplaced: Bools, over: str) -> str:
    """Each number keeps its word's colour and name, and appears on the frame that places it."""
    corner = np.s_[:MOST, :MOST]
    columns = values[corner].shape[1]
    heads = "".join(f"<small>{over} {column}</small>" for column in range(columns)) if over else ""
    each = zip(*(array[corner].ravel().tolist() for array in (values, origins, misplaced)), strict=True)
    body = "".join(
        f'<i class="{cells.colour(origin // size)}{" wrong" * wrong}" data-link="w{origin // size}" '
        f'data-frames="{min(origin, MOST * MOST - 1)}{"-999" if over else ""}">{cells.number(value)}'
        f"<small>{cells.word(words[origin // size], 7)}</small></i>"
        for value, origin, wrong in each
    )
    return (
        f'<div class="grid {"placed" if over else "given"}" style="--columns:{columns}">{heads}{body}</div>'
    )
