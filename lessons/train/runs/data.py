"""The chosen texts and vectors, split for training and checked."""

import json
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from looplab.engine import Corpus, InputError, Vectors
from looplab.engine.corpus import tokenize
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.held_out import hold_out
from looplab.lessons.kit.text import clip
from looplab.lessons.train.controls import (
    CORPUS,
    EPOCHS,
    GAP,
    MAX_LENGTH,
    ROWS,
    TASKS,
    VECTORS,
    auto_lengths,
    fitted_to,
    sampler_of,
)
from looplab.lessons.train.model.cost import TextSizes, sizes_of
from looplab.lessons.train.model.tasks import long_memory, negation

FEWEST_TEXTS = 20
MOST_CLASSES = 160
MOST_CHARACTERS = 3_000_000


class Split(NamedTuple):
    train: Corpus
    test: Corpus
    classes: int
    sizes: TextSizes  # of the training texts


@dataclass(frozen=True)
class ChosenData:
    """What the choosers hold. Keep it for one rerun only, or the memory budget can't free it."""

    corpus: Loaded[Corpus] | str  # a string names a generated task
    vectors: Loaded[Vectors] | None

    @property
    def shared(self) -> bool:
        """Whether everyone on this server may see it."""
        return all(each.shared for each in (self.corpus, self.vectors) if isinstance(each, Loaded))

    @property
    def corpus_name(self) -> str:
        return TASKS[self.corpus] if isinstance(self.corpus, str) else self.corpus.name

    def split(self, settings: Settings) -> Split:
        """Raises InputError, with advice, for texts that can't be trained on."""
        corpus, rows = self.corpus, settings[ROWS]
        if isinstance(corpus, str):
            return task(corpus, settings[GAP], rows)
        return corpus.derived(("split", rows), lambda: _split(corpus.value, rows))

    def fit_schedule(self, settings: Settings) -> Settings:
        """The settings with the schedule's “auto” lengths worked out for a run on these texts.

        A model skips the words that it has no vector for, so a run can have a few batches more or fewer.
        """
        if not auto_lengths(settings):
            return settings
        lengths = self.split(settings).sizes.lengths.clip(1, settings[MAX_LENGTH])
        batches = sampler_of(settings).sample(lengths, np.random.default_rng(0))
        return fitted_to(settings, len(batches) * settings[EPOCHS])


def chosen(settings: Settings) -> ChosenData:
    vectors = VECTORS.data(settings)
    return ChosenData(CORPUS.data(settings), None if isinstance(vectors, str) else vectors)


@lru_cache(maxsize=8)
def task(name: str, gap: int, rows: int) -> Split:
    return _split(negation() if name == "negation" else long_memory(gap), rows)


def _split(corpus: Corpus, rows: int) -> Split:
    if corpus.labels is None:
        raise InputError(
            "These texts have no labels, so there is nothing to learn. Choose a label column, or other texts."
        )
    if len(corpus) < FEWEST_TEXTS:
        raise InputError(
            f"Training needs at least {FEWEST_TEXTS} texts, and here there are only {len(corpus)}."
        )
    train, test = hold_out(corpus, rows)
    learned = set(train.labels or ())
    classes = len(learned.union(test.labels or ()))
    if len(learned) < 2:
        raise InputError(
            f"Every training text has the label “{clip(learned.pop(), 40)}”. A classifier needs at least two."
        )
    if classes > MOST_CLASSES:
        raise InputError(
            f"These texts have {classes:,} different labels, and the limit is {MOST_CLASSES}. "
            "Is the right column chosen as the label?"
        )
    if (size := sum(map(len, chain(train.texts, test.texts)))) > MOST_CHARACTERS:
        raise InputError(
            f"These texts have {size:,} characters, and the limit is {MOST_CHARACTERS:,}. "
            f"Reduce “{ROWS.label}”, under More settings."
        )
    return Split(train, test, classes, sizes_of(train.texts))


def as_lines(corpus: Corpus) -> str:
    """JSON Lines, which unlike a spreadsheet's CSV can hold any text exactly."""
    rows = zip(corpus.texts, corpus.labels or (), strict=True)
    return "".join(json.dumps({"text": text, "label": label}) + "\n" for text, label in rows)


def as_glove(vectors: Vectors, split: Split) -> str:
    """The vectors of the words in these texts, in GloVe's text format."""
    words = dict.fromkeys(chain.from_iterable(map(tokenize, [*split.train.texts, *split.test.texts])))
    known = (word for word in words if word in vectors.index)
    return "".join(f"{word} {' '.join(map(str, vectors.matrix[vectors.index[word]]))}\n" for word in known)
