"""One sentence as each tokenizer cuts it, and what that does to the texts' lengths and padding."""

from looplab.lessons.buckets.controls import CORPUS, EXAMPLE, TOKENIZER
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.kit.data.token_panels import comparison_panel, pieces_caption, pieces_panel
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted, percent

_HEADER = ("Mean length", "Longest", "Padding, random", "Padding, buckets")
_NO_TEXTS = (
    "<p>Only the lengths of these texts are known, in words. To compare tokenizers, the texts themselves are "
    "needed.</p><button data-click=samples data-changes=corpus>Use the sample sentences</button>"
)


def tokens(settings: Settings) -> Scene:
    used, example = TOKENIZER.chosen(settings), settings[EXAMPLE]
    pieces, caption = used.split(example), pieces_caption(example, TOKENIZER, used)
    summary = f"The sentence has {counted(len(pieces), used.unit)}."
    if loaded := chosen_texts(settings).loaded:
        able = [each for each in TOKENIZER.ready().values() if each.takes(loaded)]
        plan = plan_of(settings)
        mean, _, before, after = _facts(plan)
        summary += (
            f" The texts have {mean} {plan.unit}s on average. Padding fills {before} of random batches, and "
            f"{after} of batches from buckets."
        )
        caption += f" In the table, texts are truncated to a length of {plan.cap:,}." * (plan.cap > 0)
        rows = {each: _facts(plan_of(settings.but({TOKENIZER: each.key}))) for each in able}
        below = comparison_panel(f"All {counted(plan.histogram.texts, 'text')}", _HEADER, rows, used)
    else:
        alt = "Why the tokenizers can't be compared on these texts."
        below = Markup("All texts", alt, _NO_TEXTS, height=120, on_click=lambda _: {CORPUS: "samples"})
    above = pieces_panel("One sentence", example, TOKENIZER, used)
    return Scene(
        summary,
        [[above], [below]],
        caption=caption,
        table=lambda: {"position": range(len(pieces)), "token": pieces},
    )


def _facts(plan: BucketPlan) -> list[str]:
    histogram = plan.histogram
    lengths = [f"{histogram.tokens / histogram.texts:,.1f}", f"{histogram.lengths[-1]:,}"]
    return [*lengths, *map(percent, plan.costs().padding)]
