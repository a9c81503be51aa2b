"""From settings to the chosen texts' lengths, and to a plan of buckets for them."""

import json
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from looplab.engine import Corpus
from looplab.engine.checks import Ints
from looplab.lessons.buckets.controls import (
    CORPUS,
    EDGES,
    LENGTHS_ONLY,
    MAX_LENGTH,
    RULE,
    SEED,
    TOKENIZER,
    read_edges,
)
from looplab.lessons.buckets.model.bucket_plan import BucketPlan, edges_by_count
from looplab.lessons.buckets.model.costs import label_table
from looplab.lessons.buckets.model.edge_rules import Histogram, tidy_edges
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.data.tokenizer import WORDS, Tokenizer
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE

MOST_LABELS = 200  # the table of labels by length grows with their number


@dataclass(frozen=True, eq=False)
class CorpusLengths:
    """`loaded` is None for a corpus of which only the lengths are known."""

    lengths: Ints
    histogram: Histogram
    loaded: Loaded[Corpus] | None = None
    credit: str = ""
    tokenizer: Tokenizer = TOKENIZER.words

    def labelled(self) -> Ints | None:
        """A `label_table`, or None without labels or with too many."""
        name = f"labels by length in {self.tokenizer.key}"
        return self.loaded.derived(name, self._label_table) if self.loaded else None

    def _label_table(self) -> Ints | None:
        labels = (self.loaded and self.loaded.value.labels) or ()
        names = set(labels)
        if not 0 < len(names) <= MOST_LABELS:
            return None
        numbers = {name: number for number, name in enumerate(names)}
        classes = np.fromiter(map(numbers.__getitem__, labels), np.int64, len(labels))
        return label_table(self.histogram, self.lengths, classes)


@cache
def _public() -> dict[str, CorpusLengths]:
    entries = json.loads(
        Path(__file__).parent.joinpath("model", "length_histograms.json").read_text(encoding="utf-8")
    )
    public = {}
    for key, entry in zip(LENGTHS_ONLY, entries, strict=True):
        lengths = np.repeat(entry["lengths"], entry["counts"])
        credit = f"The {len(lengths):,} lengths of {entry['corpus']}: {entry['credit']}."
        public[key] = CorpusLengths(lengths, Histogram.of(lengths), credit=credit)
    return public


def lengths_in(data: Loaded[Corpus], tokenizer: Tokenizer) -> Ints:
    """A corpus's words were counted when it was read."""
    return data.value.lengths if tokenizer.key == WORDS else tokenizer.lengths(data)


def chosen_texts(settings: Settings) -> CorpusLengths:
    data = CORPUS.data(settings)
    if isinstance(data, str):
        return _public()[data]
    tokenizer = TOKENIZER.chosen(settings)
    tokenizer = tokenizer if tokenizer.takes(data) else TOKENIZER.words
    lengths = lengths_in(data, tokenizer)
    histogram = data.derived(f"histogram in {tokenizer.key}", lambda: Histogram.of(lengths))
    return CorpusLengths(lengths, histogram, data, tokenizer=tokenizer)


def unused_tokenizer(settings: Settings) -> str:
    """A warning, if a tokenizer is chosen for texts that it can't be given."""
    loaded, tokenizer = chosen_texts(settings).loaded, TOKENIZER.chosen(settings)
    if loaded is None and settings[TOKENIZER] != WORDS:
        why = "Only the lengths of these texts are known, so they can't be tokenized again."
    elif loaded and not tokenizer.takes(loaded):
        why = f"{tokenizer.name} is limited to texts of {tokenizer.most_characters:,} characters in all."
    else:
        return ""
    return f"{why} Words are counted."


def edges_note(settings: Settings) -> str:
    """A line about edges, or a number of buckets, that may not have the effect that was meant."""
    if settings[RULE] != "own":
        rule = RULE.options[settings[RULE]]
        return f"Your own edges are not in use, since the rule is “{rule}”." * (EDGES.key in settings.given)
    lines, longest = [], int(plan_of(settings).edges[-1])
    if NUM_BUCKETS.key in settings.given:
        lines.append("The number of buckets is not in use with your own edges.")
    if doubt := re.search(r"(?<![\d,])(\d),(\d{3})(?!,?\d)", settings[EDGES]):
        lines.append(f"“{doubt[0]}” is read as two edges. For one edge, write {doubt[1]}{doubt[2]}.")
    if max(read_edges(settings[EDGES]), default=0) > longest:
        lines.append(f"No text is longer than {longest:,}, so the edges end there.")
    return " ".join(lines)


def credit(settings: Settings) -> str:
    """Names the source of a corpus's lengths. The chooser credits real text itself."""
    return chosen_texts(settings).credit


def plan_of(settings: Settings) -> BucketPlan:
    texts, cap, rule = chosen_texts(settings), settings[MAX_LENGTH], settings[RULE]
    histogram = _capped(texts.histogram, cap)
    if rule == "own":
        edges = read_edges(settings[EDGES])
    else:
        edges = edges_by_count(histogram, rule)[settings[NUM_BUCKETS] - 1].tolist()
    batching = settings[BATCH_SIZE], settings[SHUFFLE], settings[SEED]
    return BucketPlan(histogram, tidy_edges(histogram, edges), cap, *batching, texts.tokenizer.unit)


@lru_cache(maxsize=32)
def _capped(histogram: Histogram, cap: int) -> Histogram:
    return histogram.capped(cap) if cap else histogram
