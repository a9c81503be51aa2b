"""A few texts as rows of cells, which travel from random batches on the left to new positions on the right.

The browser moves the rows by CSS from one variable, --clock, so playing sends and rebuilds nothing.
`batch_rows.py` sends them into buckets, and `packed_rows.py` into packed rows.
"""

from dataclasses import dataclass

import numpy as np

from looplab.engine.batching.equations import share_of_padding
from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.model.typical_sample import Batching, Sample
from looplab.lessons.buckets.views.colours import COLOURS
from looplab.lessons.buckets.views.wording import padding_count
from looplab.lessons.kit.declare.scene import Markup, Scrubber, glide, slot
from looplab.lessons.kit.stage.palette import GREY
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import percent

# The rows leave in waves, from the top down. Time is in frames, and the CSS has LAST and FLIGHT too.
LAST, FLIGHT, WAVES, SECONDS = 420, 75, 16, 7
DEPARTURES = np.linspace(0, LAST - FLIGHT, WAVES).astype(int)
FLOWN = (1 - np.cos(np.pi * np.clip((np.arange(LAST + 1)[:, None] - DEPARTURES) / FLIGHT, 0, 1))) / 2
LANDED = np.floor(FLOWN)  # like FLOWN, [frames, waves]
CLOCK = glide(np.array([0, LAST]))

HEADER, LABEL = 0.14, 0.058  # shares of the height: for the counts, and above each batch
LEAST_ACROSS, LEAST_ROWS = 20, 12  # so that a few short texts don't get huge cells
MOST_CELLS = 1500  # across × rows; more are too small to count and slow to paint, so rows are plain bars
READABLE_ROWS = 18  # beyond this, a row is too thin to have words beside it
TENTHS = 10  # The drawing's y counts tenths of a row, since whole numbers are quicker to write.


@dataclass(frozen=True)
class Grid:
    """The figure's size in cells and rows. Its right side begins at `right`."""

    right: int
    width: int
    height: float

    @classmethod
    def around(cls, across: int, rows: int, batches: int) -> "Grid":
        """With room on each side for so many cells across, rows, and labels of batches."""
        across = max(across, LEAST_ACROSS)
        right = round(1.1 * across)
        return cls(right, right + across, max(rows, LEAST_ROWS) / (1 - HEADER - LABEL * batches))

    def middles(self, batching: Batching) -> Floats:
        """The y of each text's row, [texts]."""
        return (HEADER + LABEL * (batching.batch + 1)) * self.height + batching.row_number + 0.5

    def tops(self, batching: Batching) -> list[float]:
        """The y at which each batch begins."""
        tops, y = [], HEADER * self.height
        for rows in np.bincount(batching.batch).tolist():
            tops.append(y + LABEL * self.height)
            y = tops[-1] + rows
        return tops

    def at(self, x: float, y: float) -> str:
        """The position of a label, which stands outside the stretched drawing."""
        return f"x='{x / self.width:.1%}' y='{y / self.height:.1%}'"

    def label(self, x: int, top: float, colour: str, name: str, more: str) -> str:
        """A batch's name. A phone leaves out `more`."""
        rest = f"<tspan class=wide font-weight=400>, {more}</tspan>"
        return f"<text class=labels {self.at(x, top)} dy=-.3em fill={colour}>{name}{rest}</text>"


@dataclass(frozen=True, eq=False)
class Pieces:
    """What travels: whole texts, or the parts of those that are cut. Each field is [pieces]."""

    text: Ints  # its index among the drawn texts
    before: Ints  # how many tokens of its text come before it
    length: Ints
    column: Ints  # where it lands, counted from the left edge of the right side
    y: Floats
    pads: Ints  # the pad cells that follow it there


@dataclass(frozen=True)
class RightSide:
    """Where the texts go. `under` and `over` are shapes in the stretched drawing, and `words` is outside."""

    titles: tuple[str, str]  # while the texts move, and when all have landed
    pieces: Pieces
    cells: Ints  # [texts] how many each takes here, with its padding
    words: str
    under: str = ""
    over: str = ""


def waves(sample: Sample) -> Ints:
    """The wave in which each text leaves, [texts]. The last text leaves in the last."""
    return ((sample.at_random.row_number + 1) * WAVES - 1) // len(sample.texts)


def once_landed(wave: int) -> str:
    """Attributes that hide an element until that wave has arrived."""
    return f"data-only data-frames={DEPARTURES[wave] + FLIGHT}-{LAST}"


def texts_moved(sample: Sample) -> Scrubber:
    landed = (LANDED @ np.bincount(waves(sample), minlength=WAVES)).astype(np.int64)
    return Scrubber("Texts moved", landed, form=".0f", seconds=SECONDS)


def moving_rows(sample: Sample, grid: Grid, colours: Ints, side: RightSide, width: float = 1) -> Markup:
    """`colours` has each text's index in `COLOURS`. Text n lights up with whatever has `data-link=n`."""
    left, tokens = sample.at_random, int(sample.lengths.sum())
    before, after = left.cells, int(side.cells.sum())
    saved = np.bincount(waves(sample), left.padded - side.cells, WAVES)
    cells = before - np.rint(FLOWN @ saved).astype(np.int64)
    percents = np.rint(100 * share_of_padding(tokens, cells)).astype(np.int64)  # one byte each in the scene
    labels = "".join(
        grid.label(0, top, GREY, f"Batch {number}", f"padded to {longest:,}")
        for number, (top, longest) in enumerate(zip(grid.tops(left), left.widths.tolist(), strict=True), 1)
    )
    html = (
        f"{styles_beside(__file__)}<svg class=batch-rows aria-hidden=true>"
        f"{_drawing(sample, grid, colours, side)}"
        f"{_counts(grid, side.titles, tokens, before, after)}{labels}{side.words}</svg>"
    )
    alt = (
        f"A row of cells for each text, filled up with padding. In random batches, on the left, "
        f"{padding_count(tokens, before)}. {side.titles[1]} are on the right, "
        f"where {padding_count(tokens, after)}."
    )
    values = {"pads": cells - tokens, "cells": cells, "percent": percents}
    return Markup(
        "Rows", alt, html, values={"t": CLOCK, **values}, stretch=True, heading=False, height=380, width=width
    )


def _drawing(sample: Sample, grid: Grid, colours: Ints, side: RightSide) -> str:
    """An SVG that counts cells across and rows down, and stretches. A row is a thick, dashed line."""
    pieces, lengths = side.pieces, sample.lengths
    y0, y1 = (np.rint(TENTHS * y).astype(np.int64) for y in (grid.middles(sample.at_random), pieces.y))
    pads = sample.at_random.padded - lengths

    pale_rows, padding = dict.fromkeys(colours.tolist(), ""), ""
    for colour, y, length, missing in _rows_of(colours, y0, lengths, pads):
        pale_rows[colour] += f"M0 {y}h{length}"
        padding += f"M{length} {y}h{missing}" if missing else ""
    left_behind = "".join(
        f"<path stroke={COLOURS[colour]} d='{rows}'/>" for colour, rows in pale_rows.items()
    )

    # A text's padding on the left follows its last piece.
    text, in_wave, to_point_at = pieces.text, [""] * WAVES, ""
    old_pads = pads[text] * (pieces.before + pieces.length == lengths[text])
    starts, ends = (pieces.before, y0[text], old_pads), (grid.right + pieces.column, y1, pieces.pads)
    for number, wave, colour, length, x0, y, old, x, landing, new in _rows_of(
        text, waves(sample)[text], colours[text], pieces.length, *starts, *ends
    ):
        sideways = f";--x:{x0 - x}px" if x0 - x != -grid.right else ""
        shapes = _flight(colour, x, landing, length, old, new)
        in_wave[wave] += f"<g class=flight style=--y:{y - landing}px{sideways}>{shapes}</g>"
        to_point_at += f"<path data-link={number} d='M{x0} {y}h{length + old}M{x} {landing}h{length + new}'/>"
    flights = "".join(
        f"<g class=wave data-set=--clock:t style=--start:{start}>{wave}</g>"
        for start, wave in zip(DEPARTURES.tolist(), in_wave, strict=True)
        if wave
    )

    dashes = " stroke-dasharray='.88 .12'" * ((grid.width - grid.right) * len(lengths) <= MOST_CELLS)
    return (
        f"<svg viewBox='0 0 {grid.width} {TENTHS * grid.height:.1f}' preserveAspectRatio=none>{side.under}"
        f"<g class=cells fill=none stroke-width={0.86 * TENTHS:g}{dashes}>"
        f"<path data-part=\"padding\" d='{padding}'/><g stroke-opacity=.6>{left_behind}</g>"
        f"<g class=moving style=--x:{-grid.right}px>{flights}</g></g>{side.over}"
        f"<g stroke=transparent stroke-width={TENTHS} fill=none>{to_point_at}</g></svg>"
    )


def _rows_of(*columns: Ints) -> list[list[int]]:
    rows: list[list[int]] = np.array(columns).T.tolist()
    return rows


def _flight(colour: int, x: int, y: int, length: int, old: int, new: int) -> str:
    """A piece where it lands, with the pad cells that it keeps, and those that it loses or gains."""
    shapes, kept = f"<path stroke={COLOURS[colour]} d='M{x} {y}h{length}'/>", min(old, new)
    if kept:
        shapes += f"<path d='M{x + length} {y}h{kept}'/>"
    if old != new:
        shapes += (
            f"<path class={'lost' if old > new else 'gained'} d='M{x + length + kept} {y}h{abs(old - new)}'/>"
        )
    return shapes


def _counts(grid: Grid, titles: tuple[str, str], tokens: int, before: int, after: int) -> str:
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
    pads, cells, falling = (slot(name, ",", tag="tspan") for name in ("pads", "cells", "percent"))
    return side(0, "Random batches", f"{before - tokens:,}", f"{before:,}", shares[0]) + side(
        grid.right, by_frame(*titles), pads, cells, by_frame(f"{falling}%", shares[1])
    )
