"""The chosen texts, reduced to what bucketing needs: their lengths, and how labels go with them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import streamlit as st

from looplab.engine import Corpus
from looplab.engine.checks import Ints
from looplab.lessons.buckets.controls import CORPUS, LENGTHS_ONLY
from looplab.lessons.buckets.model.costs import label_table
from looplab.lessons.buckets.model.edge_rules import Histogram
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.declare.settings import Settings

MOST_LABELS = 200  # the table of labels by length grows with their number


@dataclass(frozen=True, eq=False)
class Texts:
    """`loaded` is None for a corpus of which only the lengths are known."""

    lengths: Ints
    histogram: Histogram
    loaded: Loaded[Corpus] | None = None
    credit: str = ""

    def labelled(self) -> Ints | None:
        """A `label_table`, or None without labels or with too many."""
        return self.loaded.derived("labels by length", self._label_table) if self.loaded else None

    def _label_table(self) -> Ints | None:
        labels = (self.loaded and self.loaded.value.labels) or ()
        names = set(labels)
        if not 0 < len(names) <= MOST_LABELS:
            return None
        numbers = {name: number for number, name in enumerate(names)}
        classes = np.fromiter(map(numbers.__getitem__, labels), np.int64, len(labels))
        return label_table(self.histogram, self.lengths, classes)


@cache
def _public() -> dict[str, Texts]:
    entries = json.loads(Path(__file__).with_name("length_histograms.json").read_text(encoding="utf-8"))
    public = {}
    for key, entry in zip(LENGTHS_ONLY, entries, strict=True):
        lengths = np.repeat(entry["lengths"], entry["counts"])
        credit = f"The {len(lengths):,} lengths of {entry['corpus']}: {entry['credit']}."
        public[key] = Texts(lengths, Histogram.of(lengths), credit=credit)
    return public


def chosen(settings: Settings) -> Texts:
    data = CORPUS.data(settings)
    if isinstance(data, str):
        return _public()[data]
    lengths = data.value.lengths
    return Texts(lengths, data.derived("length histogram", lambda: Histogram.of(lengths)), data)


def credit(settings: Settings) -> None:
    """Names the source of a corpus's lengths. The chooser credits real text itself."""
    if line := chosen(settings).credit:
        st.caption(line)
