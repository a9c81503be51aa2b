"""The typical sample of texts that Padding and Packing both draw, and the caption that quotes them."""

import json
import threading
from collections.abc import Hashable
from dataclasses import dataclass

from cachetools import LRUCache, cached

from looplab.engine.checks import Ints
from looplab.lessons.buckets.controls import BATCH
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.typical_sample import MOST_ROWS, Sample, typical_sample
from looplab.lessons.buckets.plans import CorpusLengths, chosen_texts, plan_of
from looplab.lessons.buckets.views.wording import missing_batch
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, counted, for_html

MOST_LETTERS = 240  # of one text
TEXT_BYTES = 24_000  # for all the rows' texts together
FEW_ROWS = 4  # of each batch
SMALL_CORPUS = 32  # texts, which fit without leaving out more rows


@dataclass(frozen=True, eq=False)
class DrawnTexts:
    plan: BucketPlan
    lengths: Ints  # of all the texts, after truncation
    sample: Sample
    texts: list[str]  # those of the sample, or none if only the lengths are known
    wanted: int | None  # the index of the batch that was asked for
    hides_rows: bool
    warning: str

    @classmethod
    def of(cls, settings: Settings, few: bool = False) -> "DrawnTexts":
        """With `few`, large batches show fewer of their rows, so that each row is thick enough to follow."""
        corpus, plan = chosen_texts(settings), plan_of(settings)
        lengths = plan.cut(corpus.lengths)
        sample, batches, hides_rows = _sample(plan, lengths, settings[BATCH], few)
        wanted, warning = _wanted(settings[BATCH], batches), missing_batch(settings, batches)
        return cls(plan, lengths, sample, _texts(corpus, sample), wanted, hides_rows, warning)

    def caption(self, key: str) -> str:
        """`key` and what is drawn. While the pointer is on a row, that row's text replaces both."""
        drawn, whole = len(self.sample.texts), self.plan.histogram.texts
        if drawn == whole:
            key += " Every text is drawn."
        else:
            rows = ", so some rows of a batch are left out, perhaps its longest" * self.hides_rows
            key += f" {drawn} typical texts of the {whole:,} are drawn{rows}."
        if not self.texts:
            return key
        for longest in (MOST_LETTERS, 120, 60, 30, 8):
            quotes = [for_html(text if len(text) <= longest else clip(text, longest)) for text in self.texts]
            if len(json.dumps(quotes)) <= TEXT_BYTES:
                break
        lengths = self.sample.lengths.tolist()
        sizes = {length: counted(length, self.plan.unit) for length in set(lengths)}
        lines = "".join(
            f"<q data-link={row}>{sizes[lengths[row]]}: {quote}</q>" for row, quote in enumerate(quotes)
        )
        hint = f"<span>{key} Point at a row to read it.</span>"
        return f"{styles_beside(__file__)}<div class=row-text>{lines}{hint}</div>"


def _wanted(batch: int, batches: int) -> int | None:
    return batch - 1 if 0 < batch <= batches else None


def _key(plan: BucketPlan, lengths: Ints, batch: int, few: bool) -> Hashable:
    """Each corpus has its own histogram, which stands for its lengths, so the cache holds no corpus."""
    return plan.histogram, tuple(plan.edges.tolist()), plan.batch_size, plan.shuffle, plan.seed, batch, few


@cached(LRUCache(64), key=_key, lock=threading.Lock())
def _sample(plan: BucketPlan, lengths: Ints, batch: int, few: bool) -> tuple[Sample, int, bool]:
    """The sample, the epoch's number of batches, and whether rows are left out.

    It is kept because a new row length, or a number of buckets that gives the same edges, does not change it.
    """
    epoch = next(plan.epochs(lengths))
    batches, most_rows = len(epoch.sizes), MOST_ROWS
    if few and len(lengths) > SMALL_CORPUS:
        most_rows = max(FEW_ROWS, MOST_ROWS // batches)
    sample = typical_sample(plan, lengths, epoch, _wanted(batch, batches), most_rows)
    return sample, batches, bool(epoch.sizes[sample.numbers].max() > most_rows)


def _texts(corpus: CorpusLengths, sample: Sample) -> list[str]:
    """What is left of each drawn text after truncation."""
    if corpus.loaded is None:
        return []
    texts, is_truncated = [], sample.lengths < corpus.lengths[sample.texts]
    for index, length, truncated in zip(
        sample.texts.tolist(), sample.lengths.tolist(), is_truncated.tolist(), strict=True
    ):
        text = corpus.loaded.value.texts[index]
        if truncated:
            text = " ".join(corpus.tokenizer.truncated(text, length))
        texts.append(text if len(text) <= MOST_LETTERS else clip(text, MOST_LETTERS))
    return texts
