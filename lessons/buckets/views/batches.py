"""The first view: some batches row by row, every batch as a bar, and the padding share."""

import json
from collections.abc import Sequence

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.controls import BATCH, RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.costs import Costs, ratio
from looplab.lessons.buckets.model.samples import regroup, typical_batches
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.buckets.views.batch_bars import batch_bars
from looplab.lessons.buckets.views.batch_rows import batch_rows, share_moved
from looplab.lessons.buckets.views.colours import colour_of
from looplab.lessons.buckets.views.svg import each
from looplab.lessons.buckets.views.wording import djl_warning, percent
from looplab.lessons.kit.declare.scene import Frames, Markup, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, for_html

MOVED = share_moved(frames=300)
MOST_ROWS = 32
TEXT_BYTES = 24_000  # for all the rows' texts together


def batches(settings: Settings) -> Scene:
    texts, plan = chosen_texts(settings), plan_of(settings)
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
            [batch_rows(lengths[drawn], colour_of(plan, lengths[drawn]), above, below)],
            [batch_bars(plan, lengths, epoch, widths, picked), _padding_share(plan, cells, padding)],
        ],
        scrubber=Scrubber("Padding", padding, form=".0%", seconds=5),
        caption=_row_text(_what_is_drawn(len(drawn), len(lengths), plan.batch_size), lengths[drawn], words),
        footnote=djl_warning(settings, plan),
    )


def _summary(plan: BucketPlan, costs: Costs) -> str:
    before, after = map(percent, costs.padding)
    if plan.batch_size == 1:
        return "A batch of one text has no padding, so at batch size 1 bucketing is pointless."
    if before == after:
        why = ": one shuffled bucket is just random batches" if len(plan.edges) == 1 and plan.shuffle else ""
        return f"Padding stays at {after}{why}."
    verb = "cut" if costs.padding[1] < costs.padding[0] else "raised"
    return f"Bucketing {verb} padding from {before} to {after}."


def _wide_first_bucket(plan: BucketPlan) -> str:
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


def _row_text(otherwise: str, lengths: Ints, words: Sequence[str] | None) -> str:
    """A caption that gives way to the text of the row under the pointer."""
    if words is None:
        lines = each("<q data-link=%d><b>%d</b></q>", np.arange(len(lengths)), lengths)
        return f"{styles_beside(__file__)}<div class='row-text lengths'><span>{otherwise}</span>{lines}</div>"
    for longest in (240, 120, 60, 30, 8):
        quotes = [for_html(text if len(text) <= longest else clip(text, longest)) for text in words]
        if len(json.dumps(quotes)) <= TEXT_BYTES:
            break
    rows = enumerate(zip(lengths.tolist(), quotes, strict=True))
    lines = "".join([f"<q data-link={row}><b>{length}</b>{quote}</q>" for row, (length, quote) in rows])
    return f"{styles_beside(__file__)}<div class=row-text><span>{otherwise}</span>{lines}</div>"


def _padding_share(plan: BucketPlan, cells: Floats, padding: Floats) -> Markup:
    html = (
        f"{styles_beside(__file__)}<div class=padding-share>{slot('padding', '.0%')} "
        "<small>padding</small></div>"
        f"= 1 − <span class=fraction><span>{plan.histogram.tokens:,} tokens</span>"
        f"<span>{slot('cells', ',')} cells</span></span>"
    )
    values: dict[str, Frames] = {"padding": padding, "cells": np.rint(cells).astype(np.int64)}
    alt = "The share of an average epoch's cells that are padding."
    return Markup("The share", alt, html, values=values, heading=False, width=0.8)
