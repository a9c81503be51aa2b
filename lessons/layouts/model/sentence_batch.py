"""A batch of sentences as padded word vectors, with the texts that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from looplab.engine import Vectors
from looplab.engine.checks import Floats, Ints
from looplab.engine.tensors.formats import lay_out
from looplab.engine.tensors.lookup import Found, one_hot
from looplab.lessons.layouts.model.layouts import Layout


def with_closing_token(found: Found, vector: Floats) -> Found:
    """For texts that all end with one token, such as [SEP]. Where it was cut off, it takes the last place."""
    used = found.used.copy()
    for text in found.kept:
        indices = np.flatnonzero(found.text_of == text)
        used[indices[used[indices]][-1]] = False
        used[indices[-1]] = True
    return replace(found, used=used, sentences=[np.vstack([each[:-1], vector]) for each in found.sentences])


@dataclass(frozen=True)
class LookedUpTexts:
    """The texts on their way into a batch, and what the look-up made of them."""

    tokens: list[list[str]]
    labels: list[str]  # one a text, or none at all
    classes: Sequence[str]
    vectors: Vectors
    vectors_name: str | None  # None for stand-ins
    found: Found
    lines: list[str]  # the texts as they were given
    unit: str  # what one of the tokens is called
    closing: str  # a token that ends every row even under a maximum length, or ""

    @property
    def outputs(self) -> int:
        """How many classes a model has to score. Texts without labels are taken to have two."""
        return max(len(self.classes), 2)

    @property
    def few(self) -> bool:
        """Whether a snippet can spell out the texts, their vectors and their classes."""
        numbers = len(self.found.words) * self.vectors.matrix.shape[1]
        return (
            numbers <= 400
            and len(self.classes) <= 10
            and sum(map(len, [*self.found.words, *self.classes])) < 4000
        )

    @property
    def one_hot(self) -> Floats:
        """[B, classes] The labels of the texts that are left."""
        return one_hot([self.labels[text] for text in self.found.kept], self.classes)[0]


@dataclass(frozen=True)
class SentenceBatch:
    texts: LookedUpTexts
    padded: Floats  # [B, T, V]
    lengths: Ints
    words: list[list[str]]  # the words of each row

    def laid_out(self, layout: Layout) -> tuple[Floats, Floats]:
        return lay_out(self.padded, self.lengths, layout.format, layout.along_height)
