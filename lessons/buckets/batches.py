"""The first view: some batches row by row, every batch as a bar, and the padding share."""

import json
from collections.abc import Sequence

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.controls import BATCH, RULE
from looplab.lessons.buckets.model.costs import Costs, ratio
from looplab.lessons.buckets.model.samples import regroup, typical_batches
from looplab.lessons.buckets.plans import Plan, djl_warning, percent, plan_of
from looplab.lessons.buckets.pour import pour, share_moved
from looplab.lessons.buckets.skyline import skyline
from looplab.lessons.buckets.svg import each
from looplab.lessons.buckets.texts import chosen
from looplab.lessons.kit.declare.scene import Frames, Markup, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import clip, for_html

MOVED = share_moved(frames=300)
MOST_ROWS = 32
TEXT_BYTES = 24_000  # for all the rows' texts together

_READING_STYLE = """<style>
.reading q{quotes:none;overflow-wrap:anywhere}
.reading q:not(.lit),.reading:has(.lit) span{display:none}
.reading b::after{content:" tokens: "}
.reading.lengths q::after{content:"only the length is known. To read rows, choose the sample sentences."}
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
    drawn, above, below = regroup(epoch, lengths, picked, rows, rng)

    cells = costs.cells[0] * (1 - MOVED) + costs.cells[1] * MOVED
    padding = ratio(np.maximum(cells - plan.histogram.tokens, 0), cells)
    words = [texts.loaded.value.texts[index] for index in drawn.tolist()] if texts.loaded else None
    return Scene(
        _summary(plan, costs) + (_wide_first_bucket(plan) if settings[RULE] == "equal_widths" else ""),
        [
            [pour(lengths[drawn], plan.colour(lengths[drawn]), above, below)],
            [skyline(plan, lengths, epoch, widths, picked), _meter(plan, cells, padding)],
        ],
        scrubber=Scrubber("Padding", padding, form=".0%", seconds=5),
        caption=_reading(_what_is_drawn(len(drawn), len(lengths), plan.batch_size), lengths[drawn], words),
        footnote=djl_warning(settings, plan),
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


def _wide_first_bucket(plan: Plan) -> str:
    """Why more buckets gave more padding, which would otherwise look like a fault."""
    if len(plan.edges) < 2 or plan.batch_size == 1 or not plan.shuffle:
        return ""
    first, width = 1 + plan.edges[0] - plan.histogram.lengths[0], plan.edges[1] - plan.edges[0]
    if first < 1.5 * width:
        return ""
    return f" The buckets' width rounds down to {width}, which leaves {first} lengths to the first one."


def _what_is_drawn(drawn: int, texts: int, batch_size: int) -> str:
    key = "A row is a text, and grey is padding. Point at a row to read it."
    if drawn == texts:
        return f"{key} Every text is drawn."
    rows = f", {MOST_ROWS} from a batch" if batch_size > MOST_ROWS else ""
    return f"{key} A sample of {drawn:,} is drawn{rows}; the percentages count all {texts:,}."


def _reading(otherwise: str, lengths: Ints, words: Sequence[str] | None) -> str:
    """A caption that gives way to the text of the row under the pointer."""
    if words is None:
        lines = each("<q data-link=%d><b>%d</b></q>", np.arange(len(lengths)), lengths)
        return f"{_READING_STYLE}<div class='reading lengths'><span>{otherwise}</span>{lines}</div>"
    for longest in (240, 120, 60, 30, 8):
        quotes = [for_html(text if len(text) <= longest else clip(text, longest)) for text in words]
        if len(json.dumps(quotes)) <= TEXT_BYTES:
            break
    rows = enumerate(zip(lengths.tolist(), quotes, strict=True))
    lines = "".join([f"<q data-link={row}><b>{length}</b>{quote}</q>" for row, (length, quote) in rows])
    return f"{_READING_STYLE}<div class=reading><span>{otherwise}</span>{lines}</div>"


def _meter(plan: Plan, cells: Floats, padding: Floats) -> Markup:
    html = (
        f"<div style='font-size:2.5rem;font-weight:650;line-height:1.1'>{slot('padding', '.0%')} "
        "<span style='font-size:1rem;font-weight:600'>padding</span></div>"
        f"= 1 − <span class=fraction><span>{plan.histogram.tokens:,} tokens</span>"
        f"<span>{slot('cells', ',')} cells</span></span>"
    )
    values: dict[str, Frames] = {"padding": padding, "cells": np.rint(cells).astype(np.int64)}
    alt = "The share of an average epoch's cells that are padding."
    return Markup("The share", alt, html, values=values, heading=False, width=0.8)
