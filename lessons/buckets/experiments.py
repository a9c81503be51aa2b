"""The buckets lesson's experiments."""

from looplab.lessons.buckets.controls import CORPUS, EDGES, MAX_LENGTH, ORDER, RATE, RULE
from looplab.lessons.buckets.model.batch_order import BATCHES_OF_EACH, BEST
from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.buckets.views.batch_order import EPOCHS, labels_and_weights
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE

_SAME_JOB: Changes = {BATCH_SIZE: 32, SHUFFLE: True, MAX_LENGTH: 0}
_SMS: Changes = {**_SAME_JOB, CORPUS: "sms-lengths"}
_REVIEWS: Changes = {**_SAME_JOB, CORPUS: "sentiment-lengths"}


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
    own = settings.but({RULE: "own"})
    return _keeps(own, _SMS) and len(plan_of(own).edges) <= 4 and _padding(own) < ten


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


EXPERIMENTS = (
    Experiment(
        "long-tail",
        "Ten buckets of text messages",
        view="edges",
        setup={**_SMS, NUM_BUCKETS: 10, EDGES: "40, 80, 120"},
        controls=(EDGES, RULE, NUM_BUCKETS),
        facts=_tail_facts,
        symptom="Your spam filter trains on {texts:,} text messages, {mean:.0f} words long on average and "
        "{longest} at most. In random batches of {batch}, {random:.0%} of the cells are padding. So you "
        "split the lengths into {buckets} equal ranges, and make each batch from one range.",
        question="How much padding is left?",
        options=(
            Option(
                "none",
                "About {sorted:.0%}: the rows of a batch now match",
                "That takes a full sort. Within a bucket, a message of 2 words still sits beside one of "
                "{first_edge}.",
            ),
            Option(
                "tenth",
                "About {divided:.0%}: ten buckets, a tenth of the padding",
                "That assumes all ten buckets do their share. Equal ranges of length don't hold equal "
                "numbers of texts.",
            ),
            Option("half", "About {widths:.0%}: half of what it was"),
            Option(
                "same",
                "Still {random:.0%}: the texts are as long as ever",
                "A batch is padded to its own longest text, not the corpus's. Moving the long ones out "
                "narrows the rest.",
            ),
        ),
        happened="A few very long messages stretch the ranges, so {first_two:.0%} of the texts crowd into "
        "two buckets and {widths:.0%} padding remains. The same {buckets} buckets with the best edges "
        "leave {best:.0%}.",
        goal=Goal(
            "With only three edges of your own, leave less padding than the ten equal ranges do.",
            _four_beat_ten,
            {RULE: "own", EDGES: "12, 27, 43"},
        ),
        further="Equal counts give every bucket about a tenth of the texts, yet leave {counts:.0%} "
        "padding. Where is it?",
        further_answer="Mostly in the last bucket, which holds the whole tail: ordinary messages share "
        "batches with the very longest. Good edges go where the texts are many, but also where their "
        "lengths differ most.",
    ),
    Experiment(
        "batch-order",
        "Short texts first",
        view="order",
        setup={ORDER: "short_first", RATE: 0.5},
        controls=(ORDER, RATE),
        facts=_order_facts,
        symptom="Your short texts have label 0, and your long ones label 1. Each epoch goes through {each} "
        "short batches, then {each} long ones. The model is one number, w, and SGD on ½(w − label)² at "
        "rate {rate:g} moves it half way to each batch's label. Over all the data, the best w is {best:g}.",
        question="Where is w after {epochs} epochs?",
        options=(
            Option(
                "average",
                "At {mixed:.2f}: both labels came up equally often",
                "That would hold if every batch counted alike. But each step halves what is left of all "
                "the earlier ones.",
            ),
            Option("last", "At {short_first:.2f}: close to the long texts' label"),
            Option(
                "first",
                "At {long_first:.2f}: what it learned first has stuck",
                "SGD has no loyalty to its first lessons. It remembers the latest batches best.",
            ),
        ),
        happened="w swings across in every epoch, and ends wherever the last batches left it: "
        "{short_first:.2f} with short texts first, {long_first:.2f} with long texts first. Batches that "
        "are half and half settle at {mixed:.2f}.",
        goal=Goal(
            "Keep the short texts first, and still end within 0.03 of the best w.",
            lambda settings: (
                settings[ORDER] == "short_first"
                and abs(float(labels_and_weights(settings)[1][-1]) - BEST) <= 0.03
            ),
            {RATE: 0.02},
        ),
        further="The sampler shuffles the order of its batches. Does that make bucketed batches as good as "
        "mixed ones?",
        further_answer="Only on average. Shuffling removes the lean towards one label, but each batch "
        "still pulls all one way, so w jumps about. A smaller rate, or momentum, averages over more "
        "batches and calms it.",
        reports=[("a sawtooth in the loss, in Lhotse", "https://github.com/lhotse-speech/lhotse/issues/364")],
    ),
    Experiment(
        "too-many-buckets",
        "If ten is good",
        view="count",
        setup={**_REVIEWS, NUM_BUCKETS: 24},
        controls=(NUM_BUCKETS, RULE),
        facts=_count_facts,
        symptom="You have {texts:,} reviews of up to {longest} words, in batches of {batch}. DJL's rule "
        "gives each bucket the same whole number of lengths, counting down from the longest. With {few} "
        "buckets, {few_widths:.0%} of the cells are padding. You want less, and ask for {many}.",
        question="What happens to the padding?",
        options=(
            Option("rises", "It rises, to about {many_widths:.0%}"),
            Option(
                "falls",
                "It falls in proportion, to about {scaled:.0%}",
                "It would if every bucket got narrower. All but one do, and that one holds nearly all the "
                "texts.",
            ),
            Option(
                "levels",
                "It stays near {few_widths:.0%}: {few} were already enough",
                "There is plenty left to gain: {many} well-placed edges leave {many_best:.0%}. The trouble "
                "is where this rule puts them.",
            ),
        ),
        happened="The width rounds down to {width}, so the edges stop short, and the first bucket swallows "
        "{many_first:.0%} of the texts. With best edges, padding does fall, from {few_best:.0%} to "
        "{many_best:.0%}, but short batches go from {few_short} to {many_short}.",
        goal=Goal(
            "Get under 15% padding with at most 9 short batches. Change only the buckets and their edges.",
            _lean_and_full,
            {RULE: "best", NUM_BUCKETS: 8},
        ),
        further="A bucket for every length would leave no padding at all. Why not always do that?",
        further_answer="Nearly every bucket ends in a short batch, whose gradient is noisy but moves the "
        "weights as far as any other. And a small bucket makes the same batch every epoch, so shuffling "
        "stops mixing anything.",
    ),
)
