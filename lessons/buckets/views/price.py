"""What more buckets cost: short batches, and batches that are less random."""

from typing import Any

from looplab.lessons.buckets.controls import CORPUS, RULE
from looplab.lessons.buckets.model.costs import meet_again, same_label
from looplab.lessons.buckets.model.sweeps import sweeps_of
from looplab.lessons.buckets.plans import MOST_LABELS, chosen_texts, plan_of
from looplab.lessons.buckets.views.count_curves import count_scrubber, curves_by_rule, padding_curves
from looplab.lessons.buckets.views.wording import counted, djl_warning, percent
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, slot
from looplab.lessons.kit.declare.settings import Settings

_NO_LABELS = (
    "<p>Where length goes with the label, bucketing sorts the labels too, and batches turn one-sided. "
    f"Measuring that takes texts with labels, and at most {MOST_LABELS} different ones.</p>"
    "<button data-click=samples>Use the sample sentences</button>"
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
        f"Padding <b>{slot('padding', '.0%')}</b>. Short batches <b>{slot('short')}</b>. Of the pairs of "
        f"texts in a batch, <b>{slot('again', '.1%')}</b> meet again next epoch"
    )
    labels: Plot | Markup = Markup(
        "Same label", "Why labels are not shown.", _NO_LABELS, on_click=lambda _: {CORPUS: "samples"}
    )
    if (table := texts.labelled()) is not None:
        alike = {
            each: same_label(table, texts.histogram, each.ends, plan.batch_size) for each in sweeps.values()
        }
        values["alike"] = alike[sweep]
        caption += (
            f", and <b>{slot('alike', '.1%')}</b> share a label{'' if plan.shuffle else ' if shuffled'}"
        )
        caption += f" ({alike[sweeps['best']][0]:.1%} at random)"
        alt = "The chance that two texts in a shuffled batch share a label, against the number of buckets."
        labels = curves_by_rule("Pairs with the same label", alt, sweeps, rule, alike.__getitem__)
    short_alt = "How many batches of an epoch have too few texts, against the number of buckets."
    again_alt = "The chance that two texts in a batch meet again next epoch, against the number of buckets."
    short = curves_by_rule("Short batches", short_alt, sweeps, rule, lambda each: each.costs.short_batches)
    again = curves_by_rule("Pairs that meet again", again_alt, sweeps, rule, lambda each: each.again)
    return Scene(
        f"The price of {counted(sweep.counts[now], 'bucket')}: {sweep.costs.short_batches[now]} of "
        f"{counted(sweep.costs.batches[now], 'batch', 'batches')} short, and {percent(sweep.again[now])} of "
        f"batch-mates meet again, against {percent(at_random)} at random.",
        [[padding_curves(sweeps, rule, legend=True, height=230), short], [again, labels]],
        scrubber=scrubber,
        caption=f"{caption}.",
        values=values,
        footnote=djl_warning(settings, plan, every_count=True),
    )
