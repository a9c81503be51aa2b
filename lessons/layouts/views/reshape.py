"""What a reshape does to a sentence's words where a transpose was meant."""

import numpy as np

from looplab.engine.checks import Bools, Floats, Ints
from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import followed_row, make_batch, rearranged
from looplab.lessons.layouts.controls import SENTENCE
from looplab.lessons.layouts.views import cells, notes

MOST = 8  # rows or columns that are drawn
CORNER = np.s_[:MOST, :MOST]


def reshape(settings: Settings) -> Scene:
    batch = make_batch(settings)
    row, result = followed_row(batch, settings), rearranged(batch, settings)
    size, steps = result.transposed.shape
    wrong = int(result.misplaced.sum())
    outcome = (
        f"but the reshape leaves {wrong:,} of the {size * steps:,} numbers in the wrong place"
        if wrong
        else "and for this sentence the reshape gives the same result as the transpose"
    )
    # One frame for each number that is drawn anywhere, in reading order.
    offsets = np.union1d(result.transposed_from[CORNER], result.reshaped_from[CORNER])
    none_wrong = np.zeros_like(result.misplaced)

    def grid(values: Floats, origins: Ints, misplaced: Bools, placed: bool) -> str:
        frames = np.searchsorted(offsets, origins[CORNER])
        arrays = values[CORNER], origins[CORNER] // size, misplaced[CORNER], frames
        return _grid(batch.words[row], *arrays, placed)

    side = 3.7 * max(min(max(steps, size), MOST), 3)
    room = max(side + 1, 15), 0.72 * side + 7

    def panel(title: str, alt: str, top: str, html: str, verdict: str) -> Markup:
        html = f'<div class="top">{top}</div>{html}<p>{verdict}</p>'
        return cells.panel(title, alt, html, room, "reshape", height=260, on_click=cells.follow)

    panels = [
        panel(
            f"Reshaped, [{size}, {steps}]",
            "The reshape, which keeps the numbers in reading order and so mixes the words.",
            f"<code>x.reshape({size}, {steps})</code>",
            grid(result.reshaped, result.reshaped_from, result.misplaced, placed=True),
            "✗ marks a number in the wrong place." if wrong else "Here, no number is in the wrong place.",
        ),
        panel(
            f"The sentence, [{steps}, {size}]",
            "The sentence with a row for each word.",
            cells.sentence_menu(batch, row),
            grid(result.transposed.T, result.transposed_from.T, none_wrong.T, placed=False),
            "This is x. Each row is one word.",
        ),
        panel(
            f"Transposed, [{size}, {steps}]",
            "The transpose, in which each column holds one word.",
            "<code>x.T</code>",
            grid(result.transposed, result.transposed_from, none_wrong, placed=True),
            "Each column is one word.",
        ),
    ]
    return Scene(
        f"Both give the shape [{size}, {steps}] with no error, {outcome}.",
        [panels],
        scrubber=Scrubber("Numbers placed", offsets + 1, seconds=min(len(offsets) / 2, 12), form=".0f"),
        caption="Press ▶ to place the numbers one by one, in the order in which x stores them. "
        + notes.last_instead(settings, SENTENCE, row)
        + notes.left_out((steps, size), (MOST, MOST), ("words", "numbers"))
        + notes.vectors_note(batch.texts),
        table=lambda: {
            "row": np.arange(size).repeat(steps),
            "column": np.tile(np.arange(steps), size),
            "transposed": result.transposed.ravel(),
            "reshaped": result.reshaped.ravel(),
            "misplaced": result.misplaced.ravel(),
        },
    )


def _grid(
    words: list[str], values: Floats, owners: Ints, misplaced: Bools, frames: Ints, placed: bool
) -> str:
    """Each number keeps its word's colour and name. A `placed` one is there from its frame on."""
    columns = values.shape[1]
    heads = "".join(f"<small>word {column}</small>" for column in range(columns)) * placed
    each = zip(*(array.ravel().tolist() for array in (values, owners, misplaced, frames)), strict=True)
    body = "".join(
        f'<i class="{cells.colour(owner)}{" wrong" * wrong}" data-link="w{owner}" '
        f'data-frames="{frame}{"-999" * placed}">{cells.number(value)}'
        f"<small>{cells.word(words[owner], 7)}</small></i>"
        for value, owner, wrong, frame in each
    )
    kind = "placed" if placed else "given"
    return f'<div class="grid {kind}" style="--columns:{columns}">{heads}{body}</div>'
