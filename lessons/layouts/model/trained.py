"""A text CNN that is small enough to draw whole, and the phrases that its filters have learned to find."""

from collections.abc import Mapping
from itertools import chain

import numpy as np

from looplab.engine import Adam, Corpus, Vectors, train
from looplab.engine.corpus import tokenize
from looplab.engine.tensors.convolution import conv1d
from looplab.engine.training.classifier import Classifier
from looplab.engine.training.loop import Run

EPOCHS, RATE = 10, 0.01
SEED = 0  # Choosing it by the held-out accuracy would make the accuracy on the page too high.
MOST_WORDS = 10_000  # of the training texts, in which phrases are looked for
PHRASES = 5  # for each filter

Phrases = list[tuple[str, float]]  # each with the filter's value for it, the largest first


def train_small(
    texts: Corpus, held_out: Corpus, filters: Mapping[int, int], size: int, pooling: str, sizes_only: bool
) -> Run:
    """`filters` has a count for each width. With `sizes_only` it stops before its first step."""
    return train(
        texts,
        held_out,
        "cnn1d",
        epochs=EPOCHS,
        seed=SEED,
        optimizer=Adam(RATE),
        listener=lambda _: sizes_only,
        pool=pooling,
        widths=tuple(filters),
        filters=tuple(filters.values()),
        vector_size=size,
    )


def table_of(classifier: Classifier) -> Vectors:
    """The embedding table."""
    if classifier.frozen is not None:
        return classifier.frozen
    return Vectors(list(classifier.vocabulary), classifier.weights["vectors"])


class PhraseFinder:
    """Runs single filters over the first of the training texts."""

    def __init__(self, classifier: Classifier, texts: Corpus) -> None:
        kept: list[list[str]] = []
        room = MOST_WORDS
        for text in texts.texts:
            known = [word for word in tokenize(text) if word in classifier.vocabulary]
            kept.append(known[: classifier.design.max_length][:room])
            if not (room := room - len(kept[-1])):
                break
        self.texts = len(kept)
        self._words = list(chain.from_iterable(kept))
        self._text_of = np.repeat(np.arange(len(kept)), list(map(len, kept)))
        self._ids = np.array([classifier.vocabulary[word] for word in self._words], np.intp)
        self._classifier = classifier
        self._found: dict[tuple[int, int], Phrases] = {}

    def phrases(self, width: int, index: int) -> Phrases:
        """The different windows that give this filter its largest values above 0."""
        if (width, index) not in self._found:
            self._found[width, index] = self._search(width, index) if len(self._words) >= width else []
        return self._found[width, index]

    def _search(self, width: int, index: int) -> Phrases:
        kernel, bias = (self._classifier.weights[f"{name}{width}"][[index]] for name in ("kernel", "bias"))
        # The texts are read as one, and the windows that hold words of two texts are then set to 0.
        scores = conv1d(self._classifier.vectors(self._ids).T[None], kernel, bias)[0, 0]
        scores[self._text_of[: len(scores)] != self._text_of[width - 1 :]] = 0
        found: dict[str, float] = {}
        for start in np.argsort(-scores, kind="stable"):
            if scores[start] <= 0 or len(found) == PHRASES:
                break
            found.setdefault(" ".join(self._words[start : start + width]), float(scores[start]))
        return list(found.items())
