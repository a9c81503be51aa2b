"""The first view: some batches row by row, every batch as a bar, and the padding share."""

import json
from collections.abc import Sequence

import numpy as np

from engine.buckets import Epoch, cut_buckets
from engine.checks import Floats, Ints
from engine.studies.bucket_costs import Costs, ratio
from engine.studies.bucket_samples import mean_lengths, regroup, spread, typical_batches
from lessons.buckets.controls import BATCH
from lessons.buckets.plans import COLOURS, Plan, counted, djl_warning, percent, plan_of
from lessons.buckets.pour import CLOCK, END, FLIGHT, pour, share_moved
from lessons.buckets.texts import chosen
from lessons.kit.palette import FAINT, GREY, INK, tint
from lessons.kit.scene import Frames, Markup, Scene, Scrubber, slot
from lessons.kit.settings import Settings
from lessons.kit.text import clip, for_html

FRAMES = 300
MOST_ROWS, MOST_BARS = 32, 120
TEXT_BYTES = 28_000  # for all the rows' texts together

_READING_STYLE = """<style>
.reading p{margin:0}
.reading q{quotes:none;overflow-wrap:anywhere}
.reading q:not(.lit),.reading:has(.lit) p{display:none}
.reading b::after{content:" tokens: "}
.reading.lengths q::after{content:"only the length is known. To read rows, choose the sample sentences."}
</style>"""
_BARS_STYLE = f"""<style>
.bars{{font-size:.9rem}}
.bars .wave{{transform:scaleY(clamp(0,(var(--t) - var(--d))/{FLIGHT},1))}}
.bars [data-click]:hover{{stroke:{tint(INK, 0.3)}}}
@media(max-width:760px){{.bars{{font-size:.8rem}}}}
</style>"""


def batches(settings: Settings) -> Scene:
    texts, plan = chosen(settings), plan_of(settings)
    lengths, costs, rng = plan.cut(texts.lengths), plan.costs(), np.random.default_rng([plan.seed, 1])
    epoch = next(plan.epochs(lengths))
    widths = epoch.widths(lengths)

    rows = min(plan.batch_size, MOST_ROWS)
    picked = typical_batches(epoch, widths, 8 if rows > 16 else 12)
    if 0 < settings[BATCH] <= len(widths):
        picked = np.union1d(picked, [settings[BATCH] - 1])
        picked = picked[np.argsort(widths[picked], kind="stable")]
    drawn, *shelves = regroup(epoch, lengths, picked, rows, rng)
    at_random = cut_buckets(np.arange(len(lengths)), np.array([len(lengths)]), plan.batch_size, rng)

    moved = share_moved(FRAMES)
    cells = costs.cells[0] * (1 - moved) + costs.cells[1] * moved
    padding = ratio(np.maximum(cells - plan.histogram.tokens, 0), cells)
    titles = (
        "<tspan font-weight=600>Random batches</tspan>, each padded to its longest text",
        "<tspan font-weight=600>The same texts in buckets</tspan>, a colour for each bucket",
    )
    words = [texts.loaded.value.texts[index] for index in drawn] if texts.loaded else None
    return Scene(
        _summary(plan, costs),
        [
            [pour(lengths[drawn], plan.colour(lengths[drawn]), (shelves[0], shelves[1]), titles)],
            [_every_batch(plan, lengths, at_random, epoch, picked), _meter(plan, cells, padding)],
        ],
        scrubber=Scrubber("Padding", padding, form=".0%", seconds=5),
        caption=_reading(_what_is_drawn(len(drawn), len(lengths), plan.batch_size), lengths[drawn], words),
        warning=djl_warning(settings, plan),
    )


def _summary(plan: Plan, costs: Costs) -> str:
    before, after = map(percent, costs.padding)
    if plan.batch_size == 1:
        return "A batch of one text has no padding, so at batch size 1 bucketing is pointless."
    if before == after:
        why = ": one shuffled bucket is just random batches" if len(plan.edges) == 1 and plan.shuffle else ""
        return f"Padding stays at {after}{why}."
    verb = "cut" if costs.padding[1] < costs.padding[0] else "raised"
    return f"Bucketing {verb} padding from {before} to {after}."


def _what_is_drawn(drawn: int, texts: int, batch_size: int) -> str:
    key = "A row is a text, and grey is padding. Point at a row to read it."
    if drawn == texts:
        return f"{key} Every text is drawn."
    rows = f", {MOST_ROWS} from a batch" if batch_size > MOST_ROWS else ""
    return f"{key} A sample of {drawn:,} is drawn{rows}; the percentages count all {texts:,}."


def _reading(otherwise: str, lengths: Ints, words: Sequence[str] | None) -> str:
    """A caption that gives way to the text of the row under the pointer."""
    quotes = [""] * len(lengths)
    for longest in (240, 120, 60, 30, 8) if words else ():
        quotes = [for_html(clip(text, longest)) for text in words or ()]
        if len(json.dumps(quotes)) <= TEXT_BYTES:
            break
    lines = "".join(
        f"<q data-link={row}><b>{length}</b>{quote}</q>"
        for row, (length, quote) in enumerate(zip(lengths.tolist(), quotes, strict=True))
    )
    return (
        f"{_READING_STYLE}<div class='reading {'' if words else 'lengths'}'><p>{otherwise}</p>{lines}</div>"
    )


def _every_batch(plan: Plan, lengths: Ints, at_random: Epoch, bucketed: Epoch, picked: Ints) -> Markup:
    """Both epochs in the order of training: a bar is as tall as its batch is padded, and filled by tokens."""
    epochs = (at_random, bucketed)
    widths = [epoch.widths(lengths) for epoch in epochs]
    tallest = max(int(widths[0].max()), 1)
    halves = ""
    for half, (epoch, wide) in enumerate(zip(epochs, widths, strict=True)):
        shown = spread(len(wide), MOST_BARS)
        real = np.round(100 * mean_lengths(epoch, lengths)[shown] / tallest).astype(np.int64)
        bars = f"<path stroke='{FAINT}' d='{_bars(np.arange(len(shown)), 100 * wide[shown] // tallest)}'/>"
        if epoch is at_random:
            bars += f"<path stroke='{GREY}' d='{_bars(np.arange(len(shown)), real)}'/>"
        else:
            bars += _coloured_bars(plan.colour(wide[shown]), real)
            marks = "".join(f"M{x} -4v-6" for x in np.flatnonzero(np.isin(shown, picked)))
            clicks = "".join(
                f"<path data-click={n + 1} d='M{x} 0v100'/>" for x, n in enumerate(shown.tolist())
            )
            bars += f"<path stroke='{INK}' d='{marks}'/><g stroke=transparent stroke-width=1>{clicks}</g>"
        count = counted(len(wide), "batch", "batches")
        title = ("Random", "Bucketed")[half], count if len(shown) == len(wide) else f"{len(shown)} of {count}"
        halves += (
            f"<text x={52 * half}% y=1.1em><tspan font-weight=600>{title[0]}:</tspan> {title[1]}</text>"
            f"<svg x={52 * half}% y=22% width=48% height=78% viewBox='-.5 -100 {max(len(shown), 12)} 112' "
            f"preserveAspectRatio=none><g transform='scale(1 -1)' stroke-width=.8>{bars}</g></svg>"
        )
    return Markup(
        "Every batch",
        "A bar for each batch of an epoch, as tall as the batch is padded and filled as far as it holds "
        "tokens. Marks under the bucketed bars show those drawn as rows, and a click adds another.",
        f"{_BARS_STYLE}<svg class=bars aria-hidden=true data-set='--t:t'>{halves}</svg>",
        values={"t": CLOCK},
        stretch=True,
        heading=False,
        width=3,
        height=90,
        on_click=lambda number: {BATCH: int(number)},
    )


def _bars(places: Ints, heights: Ints) -> str:
    return "".join(f"M{x} 0v{height}" for x, height in zip(places.tolist(), heights.tolist(), strict=True))


def _coloured_bars(colours: Ints, heights: Ints) -> str:
    """Each colour's bars fill as about that share of the texts has moved."""
    bars = ""
    for number in np.unique(colours):
        places = np.flatnonzero(colours == number)
        begin = round((END - FLIGHT) * np.mean(colours < number))
        mine = _bars(places, heights[places])
        bars += f"<path class=wave style='--d:{begin}' stroke='{COLOURS[number]}' d='{mine}'/>"
    return bars


def _meter(plan: Plan, cells: Floats, padding: Floats) -> Markup:
    html = (
        f"<div style='font-size:2.5rem;font-weight:650;line-height:1.1'>{slot('padding', '.0%')} "
        "<span style='font-size:1rem;font-weight:600'>padding</span></div>"
        f"= 1 − <span class=fraction><span>{plan.histogram.tokens:,} tokens</span>"
        f"<span>{slot('cells')} cells</span></span>"
    )
    values: dict[str, Frames] = {"padding": padding, "cells": [f"{count:,.0f}" for count in cells.tolist()]}
    alt = "The share of an average epoch's cells that are padding."
    return Markup("The share", alt, html, values=values, heading=False, width=0.8)
