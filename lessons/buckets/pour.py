"""A few batches as rows of tokens, poured from random batches above into buckets below.

The browser moves each row by CSS from one variable, --t, so playing sends and redraws nothing.
"""

import numpy as np

from engine.checks import Floats, Ints
from engine.studies.bucket_samples import Shelf
from lessons.buckets.plans import COLOURS
from lessons.kit.palette import FAINT, GREY, INK, PAPER
from lessons.kit.scene import Markup, glide

END, FLIGHT = 100, 26  # the whole move and one row's flight, in units of --t
CLOCK = glide(np.array([0, END]))
SHELF, TOPS = 0.355, (0.065, 0.58)  # shares of the figure's height
LEAST_SLOT, GAP = 0.055, 0.012  # shares of its width; the slot leaves room for a label on a phone
MOST_CELLS_ACROSS = 380  # beyond this, single tokens are too narrow to tell apart

# --e eases from 1 to 0. Sideways it counts squared, so a row swings over its batch and then drops in.
_STYLE = f"""<style>
.pour{{font-size:.9rem;user-select:none}}
.pour .fly path{{--e:calc(.5 + cos(clamp(0,(var(--t) - var(--d))/{FLIGHT},1)*180deg)/2);
transform:translate(calc(var(--x)*var(--e)*var(--e)*1px),calc(var(--y)*var(--e)*1px))}}
.pour .saved{{opacity:clamp(0,(var(--t) - {END - 12})/12,1)}}
.pour .rows-to-read .lit{{stroke:{INK};opacity:.55}}
@media(max-width:760px){{.pour{{font-size:.8rem}}.pour .wide{{display:none}}}}
</style>"""


def departures(count: int) -> Ints:
    """When each of `count` rows sets off."""
    return np.linspace(0, END - FLIGHT, count).astype(np.int64)


def share_moved(frames: int) -> Floats:
    """How far the move has come on each frame, from 0 to 1."""
    flown = (np.linspace(0, END, frames)[:, None] - departures(12)) / FLIGHT
    moved: Floats = np.clip(flown, 0, 1).mean(axis=1)
    return moved


def pour(lengths: Ints, colours: Ints, shelves: tuple[Shelf, Shelf], titles: tuple[str, str]) -> Markup:
    """`lengths` and `colours` have an entry a row. Row n lights up with whatever has `data-link=n`."""
    span = max(*(int(shelf.widths.sum()) for shelf in shelves), 24)
    slots = [np.maximum(s.widths + int(GAP * span) + 1, int(LEAST_SLOT * span) + 1) for s in shelves]
    lefts = [np.cumsum(slot) - slot for slot in slots]
    width = max(int(slot.sum()) for slot in slots)
    rows = max(*(int(shelf.row.max()) + 1 for shelf in shelves), 8)
    height = rows / SHELF
    tops = [round(top * height) for top in TOPS]

    (x0, x1), (y0, y1), (wide0, wide1) = zip(
        *(
            (left[shelf.batch], top + shelf.row, shelf.widths[shelf.batch])
            for shelf, left, top in zip(shelves, lefts, tops, strict=True)
        ),
        strict=True,
    )
    turn = np.argsort(np.lexsort((-y1, x1)))  # batch by batch, each filling from the bottom
    padded = ["M{} {}h{}M{} {}h{}".format(*row) for row in np.c_[x0, y0, wide0, x1, y1, wide1].tolist()]
    flights = np.c_[x1, y1, lengths, x0 - x1, y0 - y1, departures(len(turn))[turn]]
    left_behind, flying = "", ""
    for number in np.unique(colours):
        mine = colours == number
        trace = "".join("M{} {}h{}".format(*row) for row in np.c_[x0, y0, lengths][mine].tolist())
        left_behind += f"<path stroke='{COLOURS[number]}' d='{trace}'/>"
        path = "<path d='M{} {}h{}' style='--x:{};--y:{};--d:{}'/>"
        flying += (
            f"<g stroke='{COLOURS[number]}'>{''.join(path.format(*r) for r in flights[mine].tolist())}</g>"
        )
    seams = "".join(f"M-.1 {top + (rows - 1) / 2}h{width}" for top in tops if width <= MOST_CELLS_ACROSS)
    to_read = "".join(f"<path data-link={n} d='{both}'/>" for n, both in enumerate(padded))

    labels = ""
    for shelf, left, top, title in zip(shelves, lefts, tops, titles, strict=True):
        labels += f"<text y='{top / height:.1%}' dy='-.45em'>{title}</text>"
        for x, wide, deep in zip(left, shelf.widths, np.bincount(shelf.batch), strict=True):
            place = f"x='{x / width:.2%}' y='{(top + deep) / height:.1%}' dy='1.15em'"
            labels += f"<text {place} fill='{GREY}' font-size='.85em'>{wide}</text>"
    unused = 1 - slots[1].sum() / width
    if unused > 0.2:
        labels += _saving(unused, tops[1] / height)
    html = f"""{_STYLE}<svg class=pour aria-hidden=true>
<svg viewBox='0 -.5 {width} {height:.2f}' preserveAspectRatio=none stroke-width=.8 fill=none>
<path stroke='{FAINT}' d='{"".join(padded)}'/><g opacity=.6>{left_behind}</g>
<g class=fly data-set='--t:t'>{flying}</g>
<path class=wide stroke='{PAPER}' stroke-width={rows} stroke-dasharray='.2 .8' opacity=.7 d='{seams}'/>
<g class=rows-to-read stroke=transparent stroke-width=1>{to_read}</g></svg>{labels}</svg>"""
    alt = (
        "Batches as blocks with a row for each text: its tokens in the colour of its bucket, then grey "
        "padding. Above, random batches mix all lengths. Below, the same texts lie in batches from buckets."
    )
    return Markup("Rows", alt, html, values={"t": CLOCK}, stretch=True, heading=False, height=320)


def _saving(unused: float, top: float) -> str:
    """An outline of the room that the lower shelf no longer needs."""
    box = f"x='{1 - unused:.1%}' y='{top:.1%}' width='{unused - GAP:.1%}' height='{SHELF - 0.01:.1%}' rx=6"
    middle = f"x='{1 - (unused + GAP) / 2:.1%}' y='{top + SHELF / 2:.1%}' dy=.3em text-anchor=middle"
    return (
        f"<g class=saved data-set='--t:t'><rect {box} fill=none stroke='{GREY}' stroke-dasharray='4 4'/>"
        f"<text {middle} fill='{GREY}'>work saved</text></g>"
    )
