"""A few texts as rows of cells, which travel from random batches on the left into buckets on the right.

The browser moves the rows by CSS from one variable, --clock, so playing sends and rebuilds nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from looplab.engine.batching.equations import share_of_padding
from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.costs import ratio
from looplab.lessons.buckets.model.typical_sample import Batching, Sample
from looplab.lessons.buckets.views.colours import COLOURS, by_colour, colour_of
from looplab.lessons.buckets.views.svg import each
from looplab.lessons.buckets.views.wording import padding_count
from looplab.lessons.kit.declare.scene import Markup, Scrubber, glide, slot
from looplab.lessons.kit.stage.palette import GREY
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, counted, for_html, percent

# The rows leave in waves, from the top down. Time is in frames, and the CSS has LAST and FLIGHT too.
LAST, FLIGHT, WAVES, SECONDS = 420, 75, 16, 7
DEPARTURES = np.linspace(0, LAST - FLIGHT, WAVES).astype(int)
FLOWN = (1 - np.cos(np.pi * np.clip((np.arange(LAST + 1)[:, None] - DEPARTURES) / FLIGHT, 0, 1))) / 2
LANDED = np.floor(FLOWN)  # like FLOWN, [frames, waves]
CLOCK = glide(np.array([0, LAST]))

HEADER, LABEL = 0.14, 0.058  # shares of the height: for the counts, and above each batch
LEAST_ACROSS, LEAST_ROWS = 20, 12  # so that a few short texts don't get huge cells
MOST_CELLS = 1500  # across × rows; more are too small to count and slow to paint, so rows are plain bars
READABLE_ROWS = 18  # beyond this, a row is too thin to have its text beside it
LETTERS_ACROSS = 106  # that fit in the whole figure on a projector
ROW = "M%d %.1fh%d"


@dataclass(frozen=True)
class _Grid:
    """The figure's size in cells and rows. The buckets begin at `right`."""

    right: int
    width: int
    height: float

    @classmethod
    def around(cls, sample: Sample) -> "_Grid":
        across = max(int(sample.in_buckets.widths.max()), LEAST_ACROSS)
        right, batches = round(1.1 * across), max(len(sample.in_buckets.widths), len(sample.at_random.widths))
        rows = max(len(sample.texts), LEAST_ROWS)
        return cls(right, right + across, rows / (1 - HEADER - LABEL * batches))

    def middles(self, batching: Batching) -> Floats:
        """The y of each text's row, [texts]."""
        return (HEADER + LABEL * (batching.batch + 1)) * self.height + batching.row_number + 0.5

    def tops(self, batching: Batching) -> Floats:
        """The y at which each batch begins, [batches]."""
        rows = np.bincount(batching.batch)
        tops: Floats = (HEADER + LABEL * np.arange(1, len(rows) + 1)) * self.height + rows.cumsum() - rows
        return tops

    def at(self, x: float, y: float) -> str:
        """A place for a label, which stands outside the stretched drawing."""
        return f"x='{x / self.width:.1%}' y='{y / self.height:.1%}'"


def _waves(sample: Sample) -> Ints:
    """The wave in which each text leaves, [texts]. The last text leaves in the last."""
    return ((sample.at_random.row_number + 1) * WAVES - 1) // len(sample.texts)


def _colours(plan: BucketPlan, sample: Sample) -> Ints:
    """Each bucketed batch's colour, [batches]. It is that of the other views, unless two buckets share it."""
    widths = sample.in_buckets.widths
    usual, buckets = colour_of(plan, widths), plan.edges.searchsorted(widths)
    bucket_number = (np.diff(buckets, prepend=-1) > 0).cumsum()
    return usual if len(set(usual.tolist())) == bucket_number[-1] else (bucket_number - 1) % len(COLOURS)


def texts_moved(sample: Sample) -> Scrubber:
    landed = (LANDED @ np.bincount(_waves(sample), minlength=WAVES)).astype(np.int64)
    return Scrubber("Texts moved", landed, form=".0f", seconds=SECONDS)


def batch_rows(plan: BucketPlan, sample: Sample, texts: Sequence[str], wanted: int | None) -> Markup:
    """`texts` has the drawn texts, if they are known. Row n lights up with whatever has `data-link=n`."""
    grid, before, after = _Grid.around(sample), sample.at_random, sample.in_buckets
    tokens, colours = int(sample.lengths.sum()), _colours(plan, sample)
    saved = np.bincount(_waves(sample), before.padded - after.padded, WAVES)
    cells = before.cells - np.rint(FLOWN @ saved).astype(np.int64)
    values = {"pads": cells - tokens, "cells": cells, "share": ratio(cells - tokens, cells)}
    html = (
        f"{styles_beside(__file__)}<svg class=batch-rows aria-hidden=true>{_cells(sample, grid, colours)}"
        f"{_counts(grid, tokens, before.cells, after.cells)}"
        f"{_batch_labels(plan, sample, grid, colours, wanted)}{_texts_beside(sample, grid, texts)}</svg>"
    )
    alt = (
        f"A row of cells for each text, filled up with padding. In random batches, on the left, "
        f"{padding_count(tokens, before.cells)}. With the same texts in buckets, on the right, "
        f"{padding_count(tokens, after.cells)}."
    )
    return Markup("Rows", alt, html, values={"t": CLOCK, **values}, stretch=True, heading=False, height=380)


def _cells(sample: Sample, grid: _Grid, colours: Ints) -> str:
    """An SVG that counts cells across and rows down, and stretches. A row is a thick, dashed line."""
    before, after, lengths = sample.at_random, sample.in_buckets, sample.lengths
    y0, y1 = grid.middles(before), grid.middles(after)
    left, right = np.zeros_like(lengths), np.full_like(lengths, grid.right)
    left_behind = "".join(
        f"<path stroke={COLOURS[number]} d='{each(ROW, left[mine], y0[mine], lengths[mine])}'/>"
        for number, mine in by_colour(colours[after.batch])
    )
    blocks = colours, grid.tops(after), after.widths, np.bincount(after.batch)
    buckets = "".join(
        f"<rect fill={COLOURS[colour]} x={grid.right} y={top:.1f} width={width} height={rows} />"
        for colour, top, width, rows in zip(*(column.tolist() for column in blocks), strict=True)
    )
    both_positions = (np.arange(len(lengths)), left, y0, before.padded, right, y1, after.padded)
    to_point_at = each(f"<path data-link=%d d='{ROW}{ROW}'/>", *both_positions)
    dashes = " stroke-dasharray='.88 .12'" * ((grid.width - grid.right) * len(lengths) <= MOST_CELLS)
    return (
        f"<svg viewBox='0 0 {grid.width} {grid.height:.2f}' preserveAspectRatio=none>"
        f"<g fill-opacity=.1>{buckets}</g><g class=cells fill=none stroke-width=.86{dashes}>"
        f"<path data-part=\"padding\" d='{each(ROW, lengths, y0, before.padded - lengths)}'/>"
        f"<g stroke-opacity=.6>{left_behind}</g>"
        f"<g class=moving style=--x:{-grid.right}px>{_flights(sample, grid, colours)}</g></g>"
        f"<g stroke=transparent fill=none>{to_point_at}</g></svg>"
    )


def _flights(sample: Sample, grid: _Grid, colours: Ints) -> str:
    """Each row where it lands, with the pad cells that it keeps, and those that it loses or gains."""
    before, after, x = sample.at_random, sample.in_buckets, grid.right
    landing, waves = grid.middles(after), [""] * WAVES
    columns = (_waves(sample), colours[after.batch], sample.lengths, before.padded, after.padded, landing)
    rows = zip(*(column.tolist() for column in (*columns, grid.middles(before) - landing)), strict=True)
    for wave, colour, length, old, new, y, way in rows:
        row, kept = f"<path stroke={COLOURS[colour]} d='M{x} {y:.1f}h{length}'/>", min(old, new)
        if kept > length:
            row += f"<path d='M{x + length} {y:.1f}h{kept - length}'/>"
        if old != new:
            change = "lost" if old > new else "gained"
            row += f"<path class={change} d='M{x + kept} {y:.1f}h{abs(old - new)}'/>"
        waves[wave] += f"<g class=flight style=--y:{round(y + way, 1) - round(y, 1):.1f}px>{row}</g>"
    return "".join(
        f"<g class=wave data-set=--clock:t style=--start:{start}>{wave}</g>"
        for start, wave in zip(DEPARTURES.tolist(), waves, strict=True)
        if wave
    )


def _counts(grid: _Grid, tokens: int, before: int, after: int) -> str:
    """The count on the right is of all the drawn texts, wherever they are, so it falls as they travel."""

    def side(x: int, title: str, pads: str, cells: str, share: str) -> str:
        return (
            f"<text class=title {grid.at(x, 0.015 * grid.height)} dy=.95em>{title}</text>"
            f'<text class=count data-part="count total" {grid.at(x, HEADER * grid.height)} dy=-.2em>'
            f"<tspan class=big>{pads}</tspan> pad cells<tspan class=wide> of {cells}</tspan> ({share})</text>"
        )

    def by_frame(moving: str, landed: str) -> str:
        return (
            f"<tspan data-only data-frames=0-{LAST - 1}>{moving}</tspan>"
            f"<tspan data-only data-frames={LAST}>{landed}</tspan>"
        )

    shares = [percent(share_of_padding(tokens, cells)) for cells in (before, after)]
    pads, cells = (slot(name, ",", tag="tspan") for name in ("pads", "cells"))
    title = by_frame("Moving into buckets…", "The same texts in buckets")
    return side(0, "Random batches", f"{before - tokens:,}", f"{before:,}", shares[0]) + side(
        grid.right, title, pads, cells, by_frame(slot("share", ".0%", tag="tspan"), shares[1])
    )


def _batch_labels(plan: BucketPlan, sample: Sample, grid: _Grid, colours: Ints, wanted: int | None) -> str:
    def label(x: int, top: float, colour: str, name: str, width: int) -> str:
        more = f"<tspan class=wide font-weight=400>, padded to {width:,}</tspan>"
        return f"<text {grid.at(x, top)} dy=-.3em fill={colour}>{name}{more}</text>"

    before, after, labels = sample.at_random, sample.in_buckets, ""
    for number, (top, width) in enumerate(zip(grid.tops(before), before.widths, strict=True), 1):
        labels += label(0, top, GREY, f"Batch {number}", width)
    firsts = np.append(plan.histogram.lengths[0], plan.edges[:-1] + 1)
    buckets = plan.edges.searchsorted(after.widths)
    columns = (grid.tops(after), after.widths, firsts[buckets], plan.edges[buckets], sample.numbers, colours)
    for top, width, first, last, number, colour in zip(*(column.tolist() for column in columns), strict=True):
        span = f"{first:,}–" * (first < last) + counted(last, plan.unit)
        name = f"Batch {number + 1:,}:" if number == wanted else "Bucket of"
        labels += label(grid.right, top, COLOURS[colour], f"{name} {span}", width)
    return f"<g class=labels>{labels}</g>"


def _texts_beside(sample: Sample, grid: _Grid, texts: Sequence[str]) -> str:
    """Once a text has landed, its beginning is written in the room that its batch leaves free."""
    if not 0 < len(texts) <= READABLE_ROWS:
        return ""
    ends, lines = grid.right + sample.in_buckets.padded, ""
    columns = (ends, grid.middles(sample.in_buckets), DEPARTURES[_waves(sample)] + FLIGHT)
    for text, x, y, landed in zip(texts, *(column.tolist() for column in columns), strict=True):
        if (room := int(LETTERS_ACROSS * (1 - x / grid.width))) >= 10:
            marks = f"dx=.5em dy=.3em data-only data-frames={landed}-{LAST}"
            lines += f"<text {grid.at(x, y)} {marks}>{for_html(clip(text, room))}</text>"
    return f"<g class='texts wide'>{lines}</g>"
