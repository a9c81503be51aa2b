"""The moving figure of the first view, in which each text travels into a batch from its bucket."""

from collections.abc import Sequence

import numpy as np

from looplab.engine.checks import Ints
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.typical_sample import Sample
from looplab.lessons.buckets.views.colours import COLOURS, colour_of
from looplab.lessons.buckets.views.moving_rows import (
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
from looplab.lessons.kit.text import clip, counted, for_html

LETTERS_ACROSS = 106  # that fit in the whole figure on a projector


def batch_rows(plan: BucketPlan, sample: Sample, texts: Sequence[str], wanted: int | None) -> Markup:
    """`texts` has the drawn texts, if they are known."""
    after, lengths = sample.in_buckets, sample.lengths
    widths, buckets = after.widths.tolist(), plan.edges.searchsorted(after.widths).tolist()
    grid = Grid.around(max(widths), len(lengths), max(len(widths), len(sample.at_random.widths)))
    colours, edges = _colours(plan, after.widths, buckets), plan.edges.tolist()

    tints = labels = ""
    columns = (buckets, sample.numbers.tolist(), colours.tolist(), np.bincount(after.batch).tolist())
    for top, width, bucket, number, colour, rows in zip(grid.tops(after), widths, *columns, strict=True):
        first, last = edges[bucket - 1] + 1 if bucket else int(plan.histogram.lengths[0]), edges[bucket]
        name = f"Batch {number + 1:,}: " if number == wanted else "Bucket of "
        name += f"{first:,}–" * (first < last) + counted(last, plan.unit)
        labels += grid.label(grid.right, top, COLOURS[colour], name, f"padded to {width:,}")
        size = f"x={grid.right} y={TENTHS * top:.0f} width={width} height={TENTHS * rows}"
        tints += f"<rect fill={COLOURS[colour]} {size} />"

    zeros = np.zeros_like(lengths)
    side = RightSide(
        ("Moving into buckets…", "The same texts in buckets"),
        Pieces(np.arange(len(lengths)), zeros, lengths, zeros, grid.middles(after), after.padded - lengths),
        after.padded,
        labels + _texts_beside(sample, grid, texts),
        under=f"<g fill-opacity=.1>{tints}</g>",
    )
    return moving_rows(sample, grid, colours[after.batch], side)


def _colours(plan: BucketPlan, widths: Ints, buckets: list[int]) -> Ints:
    """Each bucketed batch's colour, [batches]. It is that of the other views, unless two buckets share it."""
    usual, drawn = colour_of(plan, widths), sorted(set(buckets))
    return usual if len(set(usual.tolist())) == len(drawn) else np.searchsorted(drawn, buckets) % len(COLOURS)


def _texts_beside(sample: Sample, grid: Grid, texts: Sequence[str]) -> str:
    """Once a text has landed, its beginning is written in the room that its batch leaves free."""
    if not 0 < len(texts) <= READABLE_ROWS:
        return ""
    lines, columns = (
        "",
        (grid.right + sample.in_buckets.padded, grid.middles(sample.in_buckets), waves(sample)),
    )
    for text, x, y, wave in zip(texts, *(column.tolist() for column in columns), strict=True):
        if (room := int(LETTERS_ACROSS * (1 - x / grid.width))) >= 10:
            marks = f"dx=.5em dy=.3em {once_landed(wave)}"
            lines += f"<text {grid.at(x, y)} {marks}>{for_html(clip(text, room))}</text>"
    return f"<g class='texts wide'>{lines}</g>"
