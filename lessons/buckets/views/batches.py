"""The first view: a typical sample of the texts, in random batches and in buckets."""

import numpy as np

from looplab.engine.batching.equations import share_of_padding
from looplab.lessons.buckets.controls import RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.typical_sample import Sample
from looplab.lessons.buckets.views.batch_rows import batch_rows
from looplab.lessons.buckets.views.downloads import batches_file
from looplab.lessons.buckets.views.drawn_texts import DrawnTexts
from looplab.lessons.buckets.views.moving_rows import texts_moved
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import percent


def batches(settings: Settings) -> Scene:
    drawn = DrawnTexts.of(settings)
    plan, sample = drawn.plan, drawn.sample
    return Scene(
        _summary(settings, plan, sample),
        [[batch_rows(plan, sample, drawn.texts, drawn.wanted)]],
        scrubber=texts_moved(sample),
        caption=drawn.caption(
            f"A row is a text, with a cell for each {plan.unit}. Grey cells are <b>padding</b>."
        ),
        warning=drawn.warning,
        table=lambda: batches_file(settings, plan, 1).columns(),
    )


def _summary(settings: Settings, plan: BucketPlan, sample: Sample) -> str:
    """Where every text is drawn, it gives what can be counted, and otherwise the average."""
    if plan.batch_size == 1:
        return "A batch of one text has no padding, so at batch size 1 buckets cannot help."
    if len(sample.texts) == plan.histogram.texts:
        cells = np.array([sample.at_random.cells, sample.in_buckets.cells])
        opening, shares = "In the shuffle drawn here", share_of_padding(plan.histogram.tokens, cells)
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
