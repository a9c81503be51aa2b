"""Every batch of an epoch in the order of training: a bar as tall as it is padded, filled by its tokens."""

from functools import lru_cache

import numpy as np

from looplab.engine.buckets import Epoch, cut_buckets
from looplab.engine.checks import Ints
from looplab.lessons.buckets.controls import BATCH
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.edge_rules import Histogram
from looplab.lessons.buckets.model.samples import mean_lengths, spread
from looplab.lessons.buckets.views.batch_rows import CLOCK, END, FLIGHT
from looplab.lessons.buckets.views.colours import COLOURS, by_colour, colour_of
from looplab.lessons.buckets.views.svg import each
from looplab.lessons.buckets.views.wording import counted
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.palette import FAINT, GREY, INK
from looplab.lessons.kit.stage.styles import styles_beside

MOST_BARS = 200
BAR = "M%d 0v%d"


def batch_bars(plan: BucketPlan, lengths: Ints, epoch: Epoch, widths: Ints, picked: Ints) -> Markup:
    """Random batches on the left, and `epoch` on the right, with marks under the `picked` batches."""
    shown, padded, real = _heights(plan.histogram, lengths, epoch, widths)
    bars, before = padded, 0
    for number, places in by_colour(colour_of(plan, widths[shown])):
        # Each colour fills when about as large a share of the rows above has moved.
        paint = f"style='--d:{(END - FLIGHT) * before // len(shown)}' stroke='{COLOURS[number]}'"
        bars += f"<path class=wave data-set='--clock:t' {paint} d='{each(BAR, places, real[places])}'/>"
        before += len(places)
    marks = each("M%d -4v-6", picked * len(shown) // len(widths))
    clicks = each("<path data-click=%d d='M%d 0v100'/>", shown + 1, np.arange(len(shown)))
    bars += f"<path stroke='{INK}' d='{marks}'/><g stroke=transparent stroke-width=1>{clicks}</g>"
    halves = _random_half(plan.histogram, plan.batch_size, plan.seed)
    halves += _half(52, "In buckets", len(widths), bars)
    return Markup(
        "Every batch",
        "A bar for each batch of an epoch, as tall as the batch is padded and filled as far as it holds "
        "tokens. Marks under the bucketed bars show those drawn as rows, and a click adds another.",
        f"{styles_beside(__file__)}<svg class=batch-bars aria-hidden=true>{halves}</svg>",
        values={"t": CLOCK},
        stretch=True,
        heading=False,
        width=3,
        height=90,
        on_click=lambda number: {BATCH: int(number)},
    )


@lru_cache(maxsize=64)
def _random_half(histogram: Histogram, batch_size: int, seed: int) -> str:
    lengths, everything = np.repeat(histogram.lengths, histogram.counts), np.array([histogram.texts])
    epoch = cut_buckets(np.arange(histogram.texts), everything, batch_size, np.random.default_rng(seed))
    _, padded, real = _heights(histogram, lengths, epoch, epoch.widths(lengths))
    bars = f"{padded}<path stroke='{GREY}' d='{each(BAR, np.arange(len(real)), real)}'/>"
    return _half(0, "Random", len(epoch.sizes), bars)


def _heights(histogram: Histogram, lengths: Ints, epoch: Epoch, widths: Ints) -> tuple[Ints, str, Ints]:
    """The batches to show, their padded bars, and their real heights, where the longest text has 100."""
    shown, longest = spread(len(widths), MOST_BARS), max(int(histogram.lengths[-1]), 1)
    heights = np.array([widths, mean_lengths(epoch, lengths)])[:, shown]
    padded, real = np.rint(heights * 100 / longest).astype(int)
    return shown, f"<path stroke='{FAINT}' d='{each(BAR, np.arange(len(shown)), padded)}'/>", real


def _half(left: int, name: str, batches: int, bars: str) -> str:
    count = (f"{MOST_BARS} of " if batches > MOST_BARS else "") + counted(batches, "batch", "batches")
    box = f"-.5 -100 {min(max(batches, 12), MOST_BARS)} 112"
    return (
        f"<text x={left}% y=1.1em><tspan font-weight=600>{name}:</tspan> {count}</text>"
        f"<svg x={left}% y=22% width=48% height=78% viewBox='{box}' preserveAspectRatio=none>"
        f"<g transform='scale(1 -1)' stroke-width=.8>{bars}</g></svg>"
    )
