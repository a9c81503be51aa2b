"""The first view: a typical sample of the texts, in random batches and in buckets."""

import json
from collections.abc import Sequence

import numpy as np

from looplab.lessons.buckets.controls import BATCH, RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.costs import ratio
from looplab.lessons.buckets.model.typical_sample import MOST_ROWS, Sample, typical_sample
from looplab.lessons.buckets.plans import CorpusLengths, chosen_texts, plan_of
from looplab.lessons.buckets.views.batch_rows import batch_rows, texts_moved
from looplab.lessons.buckets.views.downloads import batches_file
from looplab.lessons.buckets.views.wording import missing_batch
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, counted, for_html, percent

MOST_LETTERS = 240  # of one text
TEXT_BYTES = 24_000  # for all the rows' texts together


def batches(settings: Settings) -> Scene:
    corpus, plan = chosen_texts(settings), plan_of(settings)
    lengths = plan.cut(corpus.lengths)
    epoch = next(plan.epochs(lengths))
    wanted = settings[BATCH] - 1 if 0 < settings[BATCH] <= len(epoch.sizes) else None
    sample = typical_sample(plan, lengths, epoch, wanted)
    texts = _texts(corpus, sample)
    key = _what_is_drawn(plan, len(sample.texts), epoch.sizes[sample.numbers].max() > MOST_ROWS)
    return Scene(
        _summary(settings, plan, sample),
        [[batch_rows(plan, sample, texts, wanted)]],
        scrubber=texts_moved(sample),
        caption=_with_row_texts(key, sample, texts, plan.unit) if texts else key,
        warning=missing_batch(settings, len(epoch.sizes)),
        table=lambda: batches_file(settings, plan, 1).columns(),
    )


def _texts(corpus: CorpusLengths, sample: Sample) -> list[str]:
    """What is left of each drawn text after truncation, or nothing if only the lengths are known."""
    if corpus.loaded is None:
        return []
    texts = []
    for index, length in zip(sample.texts.tolist(), sample.lengths.tolist(), strict=True):
        text = corpus.loaded.value.texts[index]
        if length < corpus.lengths[index]:
            text = " ".join(corpus.tokenizer.truncated(text, length))
        texts.append(text if len(text) <= MOST_LETTERS else clip(text, MOST_LETTERS))
    return texts


def _summary(settings: Settings, plan: BucketPlan, sample: Sample) -> str:
    """Where every text is drawn, it gives what can be counted, and otherwise the average."""
    if plan.batch_size == 1:
        return "A batch of one text has no padding, so at batch size 1 buckets cannot help."
    if len(sample.texts) == plan.histogram.texts:
        cells = np.array([sample.at_random.cells, sample.in_buckets.cells])
        opening, shares = "In the shuffle drawn here", ratio(cells - plan.histogram.tokens, cells)
    else:
        opening, shares = f"Over all {plan.histogram.texts:,} texts", plan.costs().padding
    before, after = map(percent, shares)
    if np.count_nonzero(plan.sizes) == 1 and plan.shuffle:
        return f"{opening}, the padding is {after}. All texts are in one bucket, so its batches are random."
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


def _what_is_drawn(plan: BucketPlan, drawn: int, hides_rows: bool) -> str:
    key = f"A row is a text, with a cell for each {plan.unit}. Grey cells are <b>padding</b>."
    if drawn == plan.histogram.texts:
        return f"{key} Every text is drawn."
    rows = ", so some rows of a batch are left out" * bool(hides_rows)
    return f"{key} {drawn} typical texts of the {plan.histogram.texts:,} are drawn{rows}."


def _with_row_texts(key: str, sample: Sample, texts: Sequence[str], unit: str) -> str:
    """A caption that gives way to the text of the row under the pointer."""
    for longest in (MOST_LETTERS, 120, 60, 30, 8):
        quotes = [for_html(text if len(text) <= longest else clip(text, longest)) for text in texts]
        if len(json.dumps(quotes)) <= TEXT_BYTES:
            break
    rows = enumerate(zip(sample.lengths.tolist(), quotes, strict=True))
    lines = "".join(f"<q data-link={row}>{counted(size, unit)}: {quote}</q>" for row, (size, quote) in rows)
    hint = f"<span>{key} Point at a row to read it.</span>"
    return f"{styles_beside(__file__)}<div class=row-text>{lines}{hint}</div>"
