"""Several epochs, one under another, following the texts of one batch as they are dealt again."""

from collections import Counter
from itertools import islice

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.controls import BATCH, EPOCH, EPOCHS
from looplab.lessons.buckets.model.samples import follow, middle_batch, spread
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.buckets.views.colours import COLOURS, by_colour, colour_of
from looplab.lessons.buckets.views.downloads import batches_file
from looplab.lessons.buckets.views.svg import each
from looplab.lessons.buckets.views.wording import missing_batch
from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import GREY, INK, PAPER
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import counted, percent, plural

MOST_BATCHES, MOST_THREADS = 200, 48
EPOCH_HEIGHT, STRIP, CELL = 100, 20, 16  # the height of an epoch, and the height and width of a batch


def epochs(settings: Settings) -> Scene:
    plan = plan_of(settings)
    lengths = plan.cut(chosen_texts(settings).lengths)
    positions: list[Ints] = []
    colours, together = [], []
    for epoch in islice(plan.epochs(lengths), EPOCHS):  # one at a time, since a large one takes much memory
        if not positions:
            total, start = len(epoch.sizes), settings[BATCH] - 1
            if not 0 <= start < total:
                start = middle_batch(epoch, epoch.widths(lengths))
            followed = epoch.order[epoch.starts[start] :][: epoch.sizes[start]]
            shown = spread(total, MOST_BATCHES)
        batch, share = follow(epoch, followed)
        colours.append(colour_of(plan, lengths[epoch.order[epoch.starts[shown]]]))
        positions.append(batch)
        together.append(share)
    now = settings[EPOCH] - 1
    sample = f" {len(shown)} of the {total:,} batches are drawn." if len(shown) < total else ""
    pairs = f"Of the pairs of texts in batch {start + 1}, <b>{slot('together')}</b> share a batch now. "
    pairs *= len(followed) > 1
    return Scene(
        _summary(start + 1, len(followed), now + 1, len(np.unique(positions[now])), plan.shuffle),
        [[_strips(colours, shown, (np.stack(positions) + 0.5) / total)]],
        scrubber=Scrubber("Epoch", range(1, EPOCHS + 1), start=now, seconds=7, control=EPOCH),
        caption=f"Each block is a batch, in the order of training and in the colour of its bucket.{sample} "
        f"{pairs}Click a batch of epoch 1 to follow its texts.",
        warning=missing_batch(settings, total),
        values={"together": [percent(share) for share in together]},
        downloads=[batches_file(settings, plan, now + 1)],
    )


def _summary(batch: int, texts: int, epoch: int, homes: int, shuffle: bool) -> str:
    who = f"the {counted(texts, 'text')} of batch {batch}"
    if not shuffle:
        return f"Without shuffling, every epoch has the same batches in the same order. Lines follow {who}."
    if epoch == 1:
        return f"Go to the next epoch to see where shuffling sends {who}."
    spread_over = f"{homes} different batches" if homes > 1 else "one batch"
    return f"In epoch {epoch}, {who} {plural(texts, 'is', 'are')} in {spread_over} of the same bucket."


def _strips(colours: list[Ints], shown: Ints, positions: Floats) -> Markup:
    """`positions`, [epochs, texts], runs from 0 to 1 along an epoch."""
    width, height = CELL * len(shown), EPOCH_HEIGHT * (EPOCHS - 1) + 2.5 * STRIP
    x = (positions[:, spread(positions.shape[1], MOST_THREADS)] * width).round().astype(int)
    middles = CELL * np.arange(len(shown)) + CELL // 2
    threads = strips = labels = ""
    for number, colour in enumerate(colours):
        top, reached = EPOCH_HEIGHT * number + STRIP, f"data-frames={number}-{EPOCHS}"
        for bucket, mine in by_colour(colour):
            cells = each(f"M%d {top}v{STRIP}", middles[mine])
            strips += f"<path class=strip {reached} stroke='{COLOURS[bucket]}' d='{cells}'/>"
        dots = _dots(x[number] / width, (top + STRIP / 2) / height)
        labels += f"<g {reached} fill='{INK}' stroke='{PAPER}' stroke-width=1.5>{dots}</g>"
        labels += f"<text y='{top / height:.2%}' dy=-.45em>Epoch {number + 1}</text>"
        if number:
            above, old, new = top - EPOCH_HEIGHT + STRIP, x[number - 1], x[number]
            middle = (above + top) // 2
            curves = each(f"M%d {above}C%d {middle} %d {middle} %d {top}", old, old, new, new)
            threads += f"<path class=threads {reached} d='{curves}'/>"
    clicks = each(f"<path data-click=%d d='M%d {STRIP}v{STRIP}'/>", shown + 1, middles)
    html = f"""{styles_beside(__file__)}<svg class=epochs aria-hidden=true>
<svg viewBox='0 0 {width} {height}' preserveAspectRatio=none fill=none>
<g stroke='{GREY}' opacity=.55>{threads}</g>
<g stroke-width={CELL - 2}>{strips}<g stroke=transparent>{clicks}</g></g>
</svg><g pointer-events=none>{labels}</g></svg>"""
    return Markup(
        "Epochs",
        "A strip of batches for each epoch. Lines follow the texts of one batch from epoch to epoch.",
        html,
        stretch=True,
        heading=False,
        height=330,
        on_click=lambda number: {BATCH: int(number)},
    )


def _dots(x: Floats, y: float) -> str:
    """A dot on each batch that holds followed texts, larger for more of them."""
    return "".join(
        f"<circle cx='{position:.2%}' cy='{y:.2%}' r='{min(2.5 + count**0.5, 8):.1f}'/>"
        for position, count in Counter(x.tolist()).items()
    )
