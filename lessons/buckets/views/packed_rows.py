"""The moving figure of the packing view, in which the texts are joined and cut into rows of one length."""

from dataclasses import replace

import numpy as np

from looplab.engine.batching.packing import packed_cells
from looplab.engine.checks import Ints
from looplab.lessons.buckets.model.packed_texts import PackedPieces, packed_pieces
from looplab.lessons.buckets.model.typical_sample import Sample
from looplab.lessons.buckets.views.colours import COLOURS
from looplab.lessons.buckets.views.moving_rows import (
    HEADER,
    LABEL,
    READABLE_ROWS,
    TENTHS,
    Grid,
    Pieces,
    RightSide,
    moving_rows,
    once_landed,
    waves,
)
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.palette import GREY, INK
from looplab.lessons.kit.text import counted

MOST_ROWS = 80  # that are drawn on the right
MOST_PITCH = 1.6  # the distance from one packed row to the next, in rows, where there is room


def drawn_pieces(sample: Sample, row_length: int) -> PackedPieces:
    """The texts are joined in the order in which they stand on the left."""
    order = sample.at_random.row_number.argsort()
    pieces = packed_pieces(sample.lengths[order], row_length, MOST_ROWS)
    return replace(pieces, text=order[pieces.text])


def text_colours(sample: Sample) -> Ints:
    """Each text's index in `COLOURS`, [texts]. The last colour is left out, since it resembles the first."""
    return sample.at_random.row_number % (len(COLOURS) - 1)


def packed_rows(sample: Sample, pieces: PackedPieces, row_length: int, unit: str) -> Markup:
    left, tokens = sample.at_random, int(sample.lengths.sum())
    cells = packed_cells(tokens, row_length)
    rows = min(cells // row_length, MOST_ROWS)
    # A tenth more is left free after the rows, for the word “cut”.
    across = max(int(left.widths.max()), round(1.1 * row_length))
    grid = Grid.around(across, max(len(sample.texts), rows), len(left.widths))
    top = (HEADER + LABEL) * grid.height
    pitch = min(MOST_PITCH, (grid.height - top) / max(rows, 1))
    y = top + 0.5 + pitch * pieces.row

    # Only the last row has padding. It follows the last piece.
    is_last = np.cumsum(pieces.length) == tokens
    taken = sample.lengths + (cells - tokens) * (left.row_number == len(sample.texts) - 1)

    marks = words = ""
    is_cut = pieces.before + pieces.length < sample.lengths[pieces.text]
    columns = (pieces.column, y, is_cut, waves(sample)[pieces.text])
    for column, middle, cut, wave in zip(*(each.tolist() for each in columns), strict=True):
        if column:
            line = f"M{grid.right + column - 0.06:.2f} {TENTHS * (middle - 0.55):.0f}v{1.1 * TENTHS:g}"
            marks += f"<path {once_landed(wave)} d='{line}'/>"
        if cut and max(rows, len(sample.texts)) <= READABLE_ROWS:
            end = grid.at(grid.right + row_length, middle)
            words += f"<text {end} dx=.15em dy=.3em {once_landed(wave)}>cut</text>"
    name = grid.label(
        grid.right, top, GREY, counted(cells // row_length, "row"), f"each of {counted(row_length, unit)}"
    )
    side = RightSide(
        ("Moving into rows…", "The same texts, packed"),
        Pieces(pieces.text, pieces.before, pieces.length, pieces.column, y, (cells - tokens) * is_last),
        taken,
        f"{name}<g class=wide>{words}</g>",
        over=f"<g class=joins stroke={INK} stroke-width=2>{marks}</g>",
    )
    return moving_rows(sample, grid, text_colours(sample), side, width=2.2)
