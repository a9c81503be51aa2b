"""The buckets lesson's experiments."""

from math import exp

from looplab.lessons.buckets.controls import (
    CORPUS,
    EDGES,
    EXTRA_PADDING,
    MAX_LENGTH,
    MAX_TOKENS,
    OPERATION,
    ORDER,
    PAD_VALUE,
    RATE,
    RULE,
    SEED,
    SENTENCES,
)
from looplab.lessons.buckets.model.batch_order import BATCHES_OF_EACH, BEST
from looplab.lessons.buckets.model.masked_batch import without_and_with_mask
from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.buckets.views.batch_order import EPOCHS, labels_and_weights
from looplab.lessons.buckets.views.budget import both_ways
from looplab.lessons.buckets.views.experiment_pictures import (
    cells_picture,
    labels_picture,
    lengths_picture,
    scores_picture,
)
from looplab.lessons.buckets.views.mask import batch_of
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE

_SAME_JOB: Changes = {BATCH_SIZE: 32, SHUFFLE: True, MAX_LENGTH: 0}
_SMS: Changes = {**_SAME_JOB, CORPUS: "sms-lengths"}
_REVIEWS: Changes = {**_SAME_JOB, CORPUS: "sentiment-lengths"}
_SMS_IN_BUCKETS: Changes = {**_SMS, RULE: "best", NUM_BUCKETS: 10, SEED: 0}
_SCORES: Changes = {
    SENTENCES: "good=2 film=1\nthe food was very good today",
    OPERATION: "softmax",
    EXTRA_PADDING: 2,
}


def _keeps(settings: Settings, job: Changes) -> bool:
    """Smaller batches, a cap or a full sort would meet any goal for padding."""
    return all(settings[control] == value for control, value in job.items())


def _padding(settings: Settings) -> float:
    return float(plan_of(settings).costs().padding[1])


def _tail_facts(settings: Settings) -> dict[str, float]:
    plan = plan_of(settings)
    at_random, widths = plan.costs().padding
    return {
        "texts": plan.histogram.texts,
        "mean": plan.histogram.tokens / plan.histogram.texts,
        "longest": plan.edges[-1],
        "batch": plan.batch_size,
        "buckets": len(plan.edges),
        "random": at_random,
        "divided": at_random / len(plan.edges),
        "widths": widths,
        "first_edge": plan.edges[0],
        "first_two": plan.ends[1] / plan.histogram.texts,
        "best": _padding(settings.but({RULE: "best"})),
        "counts": _padding(settings.but({RULE: "equal_counts"})),
        "sorted": _padding(settings.but({NUM_BUCKETS: 1, SHUFFLE: False})),
    }


def _four_beat_ten(settings: Settings) -> bool:
    ten = _padding(Settings().but({**_SMS, NUM_BUCKETS: 10}))
    own = _keeps(settings, {**_SMS, RULE: "own"})
    return own and len(plan_of(settings).edges) <= 4 and _padding(settings) < ten


def _order_facts(settings: Settings) -> dict[str, float]:
    ends = {order: float(labels_and_weights(settings.but({ORDER: order}))[1][-1]) for order in ORDER.options}
    return ends | {"rate": settings[RATE], "each": BATCHES_OF_EACH, "epochs": EPOCHS, "best": BEST}


def _count_facts(settings: Settings) -> dict[str, float]:
    facts: dict[str, float] = {}
    for name, count in {"few": 10, "many": settings[NUM_BUCKETS]}.items():
        widths, best = (
            plan_of(settings.but({NUM_BUCKETS: count, RULE: rule})) for rule in ("equal_widths", "best")
        )
        facts |= {
            name: count,
            f"{name}_widths": widths.costs().padding[1],
            f"{name}_first": widths.ends[0] / widths.histogram.texts,
            f"{name}_best": best.costs().padding[1],
            f"{name}_short": best.costs().short_batches[1],
        }
    return facts | {
        "texts": widths.histogram.texts,
        "longest": widths.edges[-1],
        "batch": widths.batch_size,
        "width": widths.edges[1] - widths.edges[0],
        "scaled": facts["few_widths"] * facts["few"] / facts["many"],
    }


def _lean_and_full(settings: Settings) -> bool:
    costs = plan_of(settings).costs()
    return _keeps(settings, _REVIEWS) and bool(costs.padding[1] < 0.15 and costs.short_batches[1] <= 9)


def _budget_facts(settings: Settings) -> dict[str, float]:
    plan, (fixed, budgeted, budget) = plan_of(settings), both_ways(settings)
    fitting = budget // int(plan.edges[-1])
    return {
        "texts": plan.histogram.texts,
        "longest": plan.edges[-1],
        "batch": plan.batch_size,
        "budget": budget,
        "steps": fixed.steps,
        "largest": fixed.largest,
        "mean": fixed.cells.mean(),
        "fitting": fitting,
        "fitting_steps": both_ways(settings.but({BATCH_SIZE: fitting}))[0].steps,
        "budget_steps": budgeted.steps,
        "most_rows": budgeted.rows.max(),
    }


def _small_and_quick(settings: Settings) -> bool:
    if not (settings[MAX_TOKENS] and _keeps(settings, _SMS_IN_BUCKETS)):
        return False
    fixed, budgeted, _ = both_ways(settings)
    return budgeted.largest <= 700 and budgeted.steps <= fixed.steps


def _attention_on_padding(settings: Settings) -> float:
    return without_and_with_mask(batch_of(settings), "softmax")[0].result(0)


def _attention_facts(settings: Settings) -> dict[str, float]:
    batch = batch_of(settings)
    (first, second), cells = batch.sentences[0].numbers, batch.x.shape[1]
    pads, share = cells - 2, _attention_on_padding(settings)
    return {
        "first": first,
        "second": second,
        "first_power": exp(first),
        "second_power": exp(second),
        "cells": cells,
        "pads": pads,
        "share": share,
        "one": share / pads,
        "even": pads / cells,
    }


EXPERIMENTS = (
    Experiment(
        "long-tail",
        "Ten buckets of text messages",
        view="edges",
        setup={**_SMS, NUM_BUCKETS: 10, EDGES: "40, 80, 120"},
        controls=(RULE, EDGES, NUM_BUCKETS),
        facts=_tail_facts,
        picture=lengths_picture,
        symptom="Your spam filter trains on {texts:,} text messages, {mean:.0f} words long on average and "
        "{longest} at most. In random batches of {batch}, {random:.0%} of the cells are padding. So you "
        "split the lengths into {buckets} equal ranges, and make each batch from one range.",
        question="How much padding is left?",
        options=(
            Option(
                "none",
                "About {sorted:.0%}: almost none",
                "That needs a full sort. In one bucket, a message of 2 words can share a batch with one of "
                "{first_edge}.",
            ),
            Option(
                "tenth",
                "About {divided:.0%}: a tenth of what it was",
                "That assumes that all ten buckets are well used. But equal ranges of length do not hold "
                "equal numbers of texts.",
            ),
            Option("half", "About {widths:.0%}: half of what it was"),
            Option(
                "same",
                "Still {random:.0%}: the texts are the same",
                "A batch is padded only to its own longest text. When the long texts go into their own "
                "batches, the other batches become narrower.",
            ),
        ),
        happened="A few very long messages make every range wide. So {first_two:.0%} of the texts fall into "
        "only two buckets, and {widths:.0%} of the cells are still padding. With the best edges, {buckets} "
        "buckets leave {best:.0%}.",
        goal=Goal(
            "Choose the rule “Your own edges”. With only three edges, get less padding than the ten equal "
            "ranges give.",
            _four_beat_ten,
            {RULE: "own", EDGES: "12, 27, 43"},
        ),
        further="Equal counts give every bucket about a tenth of the texts, but leave {counts:.0%} "
        "padding. Where is it?",
        further_answer="Most of it is in the last bucket, where ordinary messages share batches with the "
        "very longest. Edges are needed where there are many texts, and also where the lengths differ most.",
    ),
    Experiment(
        "batch-order",
        "The order of the batches",
        view="order",
        setup={ORDER: "short_first", RATE: 0.5},
        controls=(ORDER, RATE),
        facts=_order_facts,
        picture=labels_picture,
        symptom="Your short texts have label 0, and your long ones label 1. Each epoch goes through {each} "
        "batches of short texts, then {each} batches of long texts. The model is one number, w, and its loss "
        "is ½(w − label)². Gradient descent with learning rate {rate:g} moves w half of the way to each "
        "batch's label. For all the texts together, the best w is {best:g}.",
        question="Where is w after {epochs} epochs?",
        options=(
            Option(
                "average",
                "At {mixed:.2f}: both labels appeared equally often",
                "That would be true if every batch had the same effect. But each step halves the effect of "
                "all the earlier steps.",
            ),
            Option("last", "At {short_first:.2f}: close to the long texts' label"),
            Option(
                "first",
                "At {long_first:.2f}: close to the label that it learned first",
                "Each step partly undoes the earlier ones, so the latest batches have the most effect.",
            ),
        ),
        happened="In every epoch, w moves almost to one label and then almost to the other. The last batches "
        "decide where it ends: at {short_first:.2f} with short texts first, and at {long_first:.2f} with "
        "long texts first. If each batch is half short and half long, w ends at {mixed:.2f}.",
        goal=Goal(
            "Keep the short texts first, and still end within 0.03 of the best w.",
            lambda settings: (
                settings[ORDER] == "short_first"
                and abs(float(labels_and_weights(settings)[1][-1]) - BEST) <= 0.03
            ),
            {RATE: 0.02},
        ),
        further="Suppose that the order of the batches is shuffled. Are batches from buckets then as good as "
        "mixed ones?",
        further_answer="Only on average. After shuffling, neither label is favoured. But each batch still "
        "has only one label, so w keeps jumping. A smaller learning rate averages over more batches, and "
        "makes the jumps smaller.",
        reports=[
            (
                "a loss that rises and falls in every epoch, in Lhotse",
                "https://github.com/lhotse-speech/lhotse/issues/364",
            )
        ],
    ),
    Experiment(
        "too-many-buckets",
        "From 10 buckets to 24",
        view="count",
        setup={**_REVIEWS, NUM_BUCKETS: 24},
        controls=(NUM_BUCKETS, RULE),
        facts=_count_facts,
        picture=lengths_picture,
        symptom="You have {texts:,} reviews of up to {longest} words, in batches of {batch}. Each bucket "
        "covers the same whole number of lengths, counted down from the longest text. With {few} buckets, "
        "{few_widths:.0%} of the cells are padding. You want less padding, so you ask for {many} buckets.",
        question="What happens to the padding?",
        options=(
            Option("rises", "It rises, to about {many_widths:.0%}"),
            Option(
                "falls",
                "It falls in proportion, to about {scaled:.0%}",
                "It would if every bucket became narrower. But the first bucket becomes wider, and it holds "
                "most of the texts.",
            ),
            Option(
                "levels",
                "It stays near {few_widths:.0%}: {few} were already enough",
                "Much more can be saved: {many} well-placed edges leave {many_best:.0%}. The problem is "
                "where this rule puts the edges.",
            ),
        ),
        happened="The width is rounded down to {width}, so the first bucket takes {many_first:.0%} of the "
        "texts. The best edges leave {many_best:.0%} padding, but incomplete batches rise from {few_short} "
        "to {many_short}.",
        goal=Goal(
            "Get under 15% padding with at most 9 incomplete batches. Change only the number of buckets "
            "and the rule.",
            _lean_and_full,
            {RULE: "best", NUM_BUCKETS: 8},
        ),
        further="A bucket for every length would leave no padding at all. Why not always do that?",
        further_answer="Nearly every bucket ends with an incomplete batch, which has fewer texts than the "
        "batch size. Its gradient is less reliable, but it still gets a full step. Also, a small bucket "
        "gives the same batch in every epoch, so shuffling no longer mixes its texts.",
    ),
    Experiment(
        "token-budget",
        "Out of memory on a few batches",
        view="budget",
        setup={**_SMS_IN_BUCKETS, MAX_TOKENS: 1000},
        controls=(MAX_TOKENS,),
        facts=_budget_facts,
        picture=cells_picture,
        symptom="You train on {texts:,} text messages, in buckets. With batch size {batch}, an epoch takes "
        "{steps} steps. But your memory has room for only {budget:,} cells, and the largest batch has "
        "{largest:,}. So you replace the batch size with a **token budget**: each batch gets as many rows as "
        "fit in {budget:,} cells.",
        question="How many steps does an epoch take now?",
        options=(
            Option(
                "more",
                "About {fitting_steps:,}: the batches must be much smaller",
                "That is the result of batch size {fitting}, at which even the longest message fits. With a "
                "budget, only the batches of long messages become small.",
            ),
            Option(
                "same",
                "Still {steps}: the texts are the same",
                "The number of steps is the number of batches. That changes when the batches get other "
                "numbers of rows.",
            ),
            Option("fewer", "About {budget_steps}: fewer than before"),
        ),
        happened="With batch size {batch}, the average batch has only {mean:.0f} cells, so most steps leave "
        "much of the memory unused. With the budget, a batch of short messages gets up to {most_rows} rows, "
        "and a batch of the longest gets {fitting}. Every batch fits, and an epoch takes {budget_steps} "
        "steps.",
        goal=Goal(
            "Keep every batch within 700 cells, with no more steps than batch size 32 takes. Change only the "
            "budget.",
            _small_and_quick,
            {MAX_TOKENS: 700},
        ),
        further="The batches now have very different numbers of texts. If the loss is the mean over a "
        "batch's texts, does every text count equally?",
        further_answer="No. A text in a batch of {fitting} has a much larger share of its batch's loss than "
        "a text in a batch of {most_rows}, so long texts count for more. To give all texts the same weight, "
        "divide the sum of their losses by a fixed number, such as the average number of rows.",
    ),
    Experiment(
        "padding-gets-attention",
        "Attention without a mask",
        view="mask",
        setup={**_SCORES, PAD_VALUE: 0},
        controls=(PAD_VALUE, EXTRA_PADDING),
        facts=_attention_facts,
        picture=scores_picture,
        symptom="**Attention** gives each position of a sentence a score x. A **softmax** changes the "
        "scores into weights: each weight is eˣ, divided by the sum of all the eˣ. The two words of "
        "“good film” score {first:g} and {second:g}. The sentence is padded to {cells} cells, and each pad "
        "cell scores 0. Your code has no **mask** to mark the padding.",
        question="How much of this sentence's weight do its {pads} pad cells get together?",
        options=(
            Option(
                "none",
                "None: their scores are 0",
                "A softmax uses eˣ, and e⁰ is 1. So a score of 0 does not give a weight of 0.",
            ),
            Option(
                "little",
                "About {one:.0%}: the words have higher scores",
                "That is the weight of one pad cell. There are {pads} of them, and their weights add up.",
            ),
            Option("third", "About {share:.0%}: more than the second word gets"),
            Option(
                "even",
                "{even:.0%}: they are {pads} of the {cells} cells",
                "That would be true if all the scores were equal. A higher score gets more weight.",
            ),
        ),
        happened="Each pad cell has e⁰ = 1, so padding gets {pads} ÷ ({first_power:.2f} + "
        "{second_power:.2f} + {pads}) = {share:.0%}. The result for a sentence then depends on the width of "
        "its batch. With the mask, padding gets 0% at every width.",
        goal=Goal(
            "Without the mask, give the padding less than 1% of the weight. Change only the number in a pad "
            "cell.",
            lambda settings: _keeps(settings, _SCORES) and _attention_on_padding(settings) < 0.01,
            {PAD_VALUE: -5},
        ),
        further="A classmate multiplies the scores by the mask, and then takes the softmax. Does that work?",
        further_answer="No. Multiplying gives each pad cell the score 0, which it already had here. The "
        "score must become −∞, or a very negative number such as −10⁹, so that its eˣ is 0.",
    ),
)
