"""The first view: the same texts in random batches and in buckets, beside the padding of all the texts."""

import json
from collections.abc import Sequence

import numpy as np

from looplab.engine.buckets import Epoch
from looplab.engine.checks import Floats, Ints
from looplab.lessons.buckets.controls import BATCH, MOST_WORDS, RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.costs import ratio
from looplab.lessons.buckets.model.samples import RowPlaces, readable_batches, regroup, typical_batches
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.buckets.views.batch_bars import batch_bars
from looplab.lessons.buckets.views.batch_rows import batch_rows, share_moved
from looplab.lessons.buckets.views.colours import colour_of
from looplab.lessons.buckets.views.downloads import batches_file
from looplab.lessons.buckets.views.svg import each
from looplab.lessons.buckets.views.word_grid import WordRow, share_box, word_grid
from looplab.lessons.buckets.views.wording import counted, missing_batch, percent
from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, for_html

MOVED = share_moved(frames=300)
MOST_ROWS = 32  # of a batch
READABLE_ROWS = 8  # of all the batches that are drawn with their words
TEXT_BYTES = 24_000  # for all the rows' texts together


def batches(settings: Settings) -> Scene:
    """With their words where the texts are known and the batches are small, and otherwise as blocks."""
    texts, plan = chosen_texts(settings), plan_of(settings)
    lengths = plan.cut(texts.lengths)
    epoch = next(plan.epochs(lengths))
    known = texts.loaded.value.texts if texts.loaded else None
    if known and not settings[BATCH]:
        widths = epoch.widths(lengths)
        picked = readable_batches(epoch, widths, plan.edges, plan.batch_size, READABLE_ROWS, MOST_WORDS)
        if len(picked):
            return _as_words(settings, plan, lengths, epoch, picked, known)
    return _as_blocks(settings, plan, lengths, epoch, known)


def _as_words(
    settings: Settings, plan: BucketPlan, lengths: Ints, epoch: Epoch, picked: Ints, texts: Sequence[str]
) -> Scene:
    drawn, *places = regroup(epoch, lengths, picked, plan.batch_size, np.random.default_rng([plan.seed, 1]))
    colours, tokenizer = colour_of(plan, lengths[drawn]).tolist(), chosen_texts(settings).tokenizer
    rows = [
        WordRow(tokenizer.truncated(texts[text], lengths[text]), colours[k], frame=k)
        for k, text in enumerate(drawn.tolist())
    ]
    titles, grids = ("Random batches", "The same texts in buckets"), []
    for title, placed, share in zip(titles, places, plan.costs().padding, strict=True):
        order = Epoch(np.lexsort((placed.row, placed.batch)), np.bincount(placed.batch))
        total = share_box(
            "total", f"All {counted(len(lengths), 'text')}", share, "on average over all shuffles"
        )
        grids.append(
            [word_grid(title, [[rows[k] for k in batch] for batch in order.batches()], MOST_WORDS, total)]
        )
    followed = [f"text {number} of {len(rows)}" for number in range(1, len(rows) + 1)]
    sample = f"{len(drawn)} of the shorter texts are drawn."
    return Scene(
        _summary(settings, plan, len(drawn), places),
        grids,
        scrubber=Scrubber("Find", [*followed, "each text: press ▶"], seconds=len(rows)),
        caption="<b>Padding</b> fills a batch's shorter rows. A <b>bucket</b> (one colour) holds texts of "
        "similar length. " + ("Every text is drawn." if len(drawn) == len(lengths) else sample),
        table=lambda: batches_file(settings, plan, 1).columns(),
    )


def _as_blocks(
    settings: Settings, plan: BucketPlan, lengths: Ints, epoch: Epoch, texts: Sequence[str] | None
) -> Scene:
    widths, rows = epoch.widths(lengths), min(plan.batch_size, MOST_ROWS)
    picked = typical_batches(epoch, widths, 8 if rows > 16 else 12)
    if 0 < settings[BATCH] <= len(widths):
        picked = np.union1d(picked, [settings[BATCH] - 1])
        picked = picked[np.argsort(widths[picked], kind="stable")]
    drawn, above, below = regroup(epoch, lengths, picked, rows, np.random.default_rng([plan.seed, 1]))

    before, after = plan.costs().cells
    cells = before * (1 - MOVED) + after * MOVED
    padding = ratio(np.maximum(cells - plan.histogram.tokens, 0), cells)
    words = [texts[index] for index in drawn.tolist()] if texts else None
    return Scene(
        _summary(settings, plan, len(drawn), [above, below]),
        [
            [batch_rows(lengths[drawn], colour_of(plan, lengths[drawn]), above, below)],
            [batch_bars(plan, lengths, epoch, widths, picked), _average_share(len(lengths), padding)],
        ],
        scrubber=Scrubber("Padding", padding, form=".0%", seconds=5),
        caption=_row_text(
            _what_is_drawn(len(drawn), len(lengths), plan.batch_size), lengths[drawn], words, plan.unit
        ),
        warning=missing_batch(settings, len(widths)),
        table=lambda: batches_file(settings, plan, 1).columns(),
    )


def _summary(settings: Settings, plan: BucketPlan, drawn: int, places: Sequence[RowPlaces]) -> str:
    """Where every text is drawn, it gives what can be counted, and otherwise the average."""
    if plan.batch_size == 1:
        return "A batch of one text has no padding, so at batch size 1 buckets cannot help."
    if drawn == plan.histogram.texts:
        opening, cells = "In the shuffle drawn here", np.array([placed.cells for placed in places])
        shares = ratio(cells - plan.histogram.tokens, cells)
    else:
        opening, shares = f"Over all {plan.histogram.texts:,} texts", plan.costs().padding
    before, after = map(percent, shares)
    if np.count_nonzero(plan.sizes) == 1 and plan.shuffle:
        change = f"is {after}" if before == after else f"goes from {before} to {after}, by chance alone"
        return f"{opening}, the padding {change}. All texts are in one bucket, so its batches are random."
    if before == after:
        return f"{opening}, {after} of the cells are padding, with or without buckets."
    verb = "reduce" if shares[1] < shares[0] else "increase"
    why = _wide_first_bucket(plan) if settings[RULE] == "equal_widths" else ""
    return f"{opening}, buckets {verb} the padding from {before} of the cells to {after}.{why}"


def _wide_first_bucket(plan: BucketPlan) -> str:
    """Why more buckets gave more padding, which would otherwise look like a fault."""
    if len(plan.edges) < 2 or not plan.shuffle:
        return ""
    first, width = 1 + plan.edges[0] - plan.histogram.lengths[0], plan.edges[1] - plan.edges[0]
    if first < 1.5 * width:
        return ""
    return f" The bucket width is rounded down to {width}, so the first bucket must hold {first} lengths."


def _what_is_drawn(drawn: int, texts: int, batch_size: int) -> str:
    key = "Each row is a text, and grey cells are padding. Each bar is a batch, as tall as its longest text."
    if drawn == texts:
        return f"{key} Every text is drawn."
    rows = f", at most {MOST_ROWS} from each batch" if batch_size > MOST_ROWS else ""
    return f"{key} {drawn:,} of the {texts:,} texts are drawn{rows}."


def _row_text(otherwise: str, lengths: Ints, words: Sequence[str] | None, unit: str) -> str:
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
    hint = f"{otherwise} Point at a row to read it."
    named = f"""style='--unit:" {unit}s: "'"""
    return f"{styles_beside(__file__)}<div class=row-text {named}><span>{hint}</span>{lines}</div>"


def _average_share(texts: int, padding: Floats) -> Markup:
    html = (
        f"{styles_beside(__file__)}<div class=padding-share>{slot('padding', '.0%')} "
        f"<small>padding</small></div>in all {counted(texts, 'text')}, on average over all shuffles"
    )
    alt = "The share of an average epoch's cells that are padding."
    return Markup("All texts", alt, html, values={"padding": padding}, heading=False, width=0.8)
