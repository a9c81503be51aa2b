"""What more buckets cost: incomplete batches, and batches that are less random."""

from typing import Any

from looplab.lessons.buckets.controls import CORPUS, RULE
from looplab.lessons.buckets.model.costs import meet_again, same_label
from looplab.lessons.buckets.model.sweeps import CountSweep, sweeps_of
from looplab.lessons.buckets.plans import MOST_LABELS, chosen_texts, plan_of
from looplab.lessons.buckets.views.count_curves import (
    count_scrubber,
    curves_by_rule,
    sweep_columns,
)
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted, percent, plural

_NO_LABELS = (
    "<p>If long texts tend to have one label, a batch from one bucket has mostly that label. To measure "
    f"this, the texts need labels, and at most {MOST_LABELS} different ones.</p>"
    "<button data-click=samples data-changes=corpus>Use the sample sentences</button>"
)


def price(settings: Settings) -> Scene:
    texts, plan, rule = chosen_texts(settings), plan_of(settings), settings[RULE]
    sweeps, (scrubber, now) = sweeps_of(plan, rule), count_scrubber(settings)
    sweep, at_random = sweeps[rule], meet_again(plan.ends[None, -1:], plan.batch_size)[0]
    values: dict[str, Any] = {
        "padding": sweep.costs.padding,
        "short": sweep.costs.short_batches,
        "again": sweep.again,
    }
    caption = (
        f"Padding: <b>{slot('padding', '.0%')}</b>. Incomplete batches, which have fewer texts than the "
        f"batch size: <b>{slot('short')}</b>. Of the pairs of texts in a batch, "
        f"<b>{slot('again', '.1%')}</b> share a batch again in the next epoch"
    )
    labels: Plot | Markup = Markup(
        "Same label",
        "Why labels are not shown.",
        _NO_LABELS,
        height=60,
        on_click=lambda _: {CORPUS: "samples"},
    )
    alike = None
    if (table := texts.labelled()) is not None:
        alike = {
            each: same_label(table, texts.histogram, each.ends, plan.batch_size) for each in sweeps.values()
        }
        values["alike"] = alike[sweep]
        caption += (
            f", and <b>{slot('alike', '.1%')}</b> have the same label{'' if plan.shuffle else ' if shuffled'}"
        )
        caption += f" ({alike[sweeps['best']][0]:.1%} in random batches)"
        alt = "The chance that two texts in a shuffled batch share a label, against the number of buckets."
        labels = curves_by_rule("Pairs with the same label", alt, sweeps, rule, alike.__getitem__)
    short_alt = "How many batches of an epoch have too few texts, against the number of buckets."
    again_alt = "The chance that two texts in a batch share one in the next epoch, by number of buckets."
    short = curves_by_rule(
        "Incomplete batches",
        short_alt,
        sweeps,
        rule,
        lambda each: each.costs.short_batches,
        legend=True,
        height=230,
    )
    again = curves_by_rule("Pairs that share a batch again", again_alt, sweeps, rule, lambda each: each.again)
    return Scene(
        _summary(sweep, now, plan.histogram.texts, at_random),
        [[short, again], [labels]],
        scrubber=scrubber,
        caption=f"{caption}.",
        values=values,
        table=lambda: sweep_columns(sweeps, alike),
    )


def _summary(sweep: CountSweep, now: int, texts: int, at_random: float) -> str:
    short, batches = sweep.costs.short_batches[now], sweep.costs.batches[now]
    opening = (
        f"With {counted(sweep.counts[now], 'bucket')}, {short} of {counted(batches, 'batch', 'batches')} "
        f"{plural(short, 'is', 'are')} incomplete"
    )
    if batches == texts:
        return f"{opening}. No two texts share a batch."
    return (
        f"{opening}. {percent(sweep.again[now])} of the pairs of texts in a batch share one again in the "
        f"next epoch, compared with {percent(at_random)} in random batches."
    )
