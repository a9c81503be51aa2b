"""A few batches as rows of tokens, moved from random batches above into buckets below.

The browser moves each row by CSS from one variable, --clock, so playing sends and rebuilds nothing.
"""

import math
from collections import defaultdict

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.model.samples import RowPlaces
from looplab.lessons.buckets.views.colours import COLOURS, by_colour
from looplab.lessons.buckets.views.svg import each
from looplab.lessons.buckets.views.wording import padding_count
from looplab.lessons.kit.declare.scene import Markup, glide
from looplab.lessons.kit.stage.palette import FAINT, GREY, PAPER
from looplab.lessons.kit.stage.styles import styles_beside

END, FLIGHT = 100, 24  # the whole move and one row's flight, in units of --clock; the CSS has them too
DEPARTURES = np.linspace(0, END - FLIGHT, 39).astype(int)  # rows set off in waves
CLOCK = glide(np.array([0, END]))
# Shares of the height: the room above a band of batches, the band, and the way down to the next.
TOP, BAND, DROP = 0.065, 0.355, 0.515
LEAST_SLOT, GAP = 0.055, 0.012  # shares of the width; the slot leaves room for a label on a phone
MOST_CELLS_ACROSS = 380  # beyond this, single tokens are too narrow to tell apart
TITLES = ("Random batches", "In buckets")


def share_moved(frames: int) -> Floats:
    """How far the move has come on each frame, from 0 to 1."""
    flown = (np.linspace(0, END, frames)[:, None] - DEPARTURES) / FLIGHT
    moved: Floats = np.clip(flown, 0, 1).mean(axis=1)
    return moved


def batch_rows(lengths: Ints, colours: Ints, above: RowPlaces, below: RowPlaces) -> Markup:
    """`lengths` and `colours` have an entry a row. Row n lights up with whatever has `data-link=n`.

    The inner SVG counts tokens across and rows down, and stretches. The labels stay outside it, unstretched.
    """
    span = max(int(above.widths.sum()), int(below.widths.sum()), 24)
    slots = [np.maximum(s.widths + int(GAP * span), int(LEAST_SLOT * span)) + 1 for s in (above, below)]
    lefts = [slot.cumsum() - slot for slot in slots]
    width = max(int(slot.sum()) for slot in slots)
    rows = max(int(above.row.max()) + 1, 8)
    drop = math.ceil(rows * DROP / BAND)
    height = drop / DROP

    x0, y0, x1, y1 = lefts[0][above.batch], above.row, lefts[1][below.batch], below.row + drop
    turn = np.lexsort((-y1, x1))  # batch by batch, each filling from the bottom
    flying = _waves(np.array([x1, y1, lengths, x0 - x1, y0 - y1])[:, turn], colours[turn])
    left_behind = padding = labels = ""
    for number, mine in by_colour(colours):
        trace = each("M%d %dh%d", x0[mine], y0[mine], lengths[mine])
        left_behind += f"<path stroke='{COLOURS[number]}' d='{trace}'/>"
    for placed, left, top, title in zip((above, below), lefts, (0, drop), TITLES, strict=True):
        count = padding_count(int(lengths.sum()), placed.cells)
        name = f"<tspan font-weight=600>{title}:</tspan> {count}"
        labels += f"<text y='{TOP + top / height:.1%}' dy=-.45em>{name}</text>"
        for x, wide, deep in np.array([left, placed.widths, np.bincount(placed.batch)]).T.tolist():
            padding += f"M{x} {top}" + f"h{wide}m-{wide} 1" * deep
            place = f"x='{x / width:.2%}' y='{TOP + (top + deep) / height:.1%}' dy=1.15em"
            labels += f"<text {place} fill='{GREY}' font-size=.85em>{wide}</text>"
    both_places = (x0, y0, above.widths[above.batch], x1, y1, below.widths[below.batch])
    to_point_at = each("<path data-link=%d d='M%d %dh%dM%d %dh%d'/>", np.arange(len(lengths)), *both_places)
    seams = "".join(f"M-.1 {top + (rows - 1) / 2}h{width}" for top in (0, drop) if width <= MOST_CELLS_ACROSS)
    html = f"""{styles_beside(__file__)}<svg class=batch-rows aria-hidden=true>
<svg viewBox='0 {-0.5 - TOP * height:.2f} {width} {height:.2f}' preserveAspectRatio=none stroke-width=.8>
<path stroke='{FAINT}' d='{padding}'/><g opacity=.55>{left_behind}</g>
<g class=moving>{flying}</g>
<path class=seams stroke='{PAPER}' stroke-width={rows} stroke-dasharray='.2 .8' opacity=.7 d='{seams}'/>
<g stroke=transparent stroke-width=1>{to_point_at}</g></svg>
{labels}{_saving(1 - slots[1].sum() / width, rows / height)}</svg>"""
    alt = (
        "Batches as blocks with a row for each text: its tokens in the colour of its bucket, then grey "
        "padding. Above, random batches mix all lengths. Below, the same texts lie in batches from buckets."
    )
    return Markup("Rows", alt, html, values={"t": CLOCK}, stretch=True, heading=False, height=320)


def _waves(flights: Ints, colours: Ints) -> str:
    """The moving rows, in order of departure. `flights` has each one's place, length and way, [5, rows]."""
    paths = each("<path d='M%d %dh%d' style='--x:%d;--y:%d'/>\n", *flights).splitlines()
    departs = DEPARTURES[np.arange(len(paths)) * len(DEPARTURES) // len(paths)]
    waves: dict[tuple[int, int], str] = defaultdict(str)
    for moment, colour, path in zip(departs.tolist(), colours.tolist(), paths, strict=True):
        waves[moment, colour] += path
    return "".join(
        f"<g data-set=--clock:t style=--d:{moment} stroke={COLOURS[colour]}>{wave}</g>"
        for (moment, colour), wave in waves.items()
    )


def _saving(unused: float, tall: float) -> str:
    """An outline of the room that the lower band no longer needs, where its label fits."""
    if unused < 0.2:
        return ""
    box = f"x='{1 - unused:.1%}' y='{TOP + DROP:.1%}' width='{unused - GAP:.1%}' height='{tall:.1%}' rx=6"
    middle = f"x='{1 - (unused + GAP) / 2:.1%}' y='{TOP + DROP + tall / 2:.1%}' dy=.3em text-anchor=middle"
    return (
        f"<g class=saved data-set='--clock:t'><rect {box} fill=none stroke='{GREY}' stroke-dasharray='4 4'/>"
        f"<text {middle} fill='{GREY}'>cells saved</text></g>"
    )
