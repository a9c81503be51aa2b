"""A text classifier: word vectors, dropout, an encoder, and a linear layer with a softmax."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.engine.corpus import Vectors, strings, tokenize
from looplab.engine.tensors.equations import pad, padding_mask
from looplab.engine.training.design import Design
from looplab.engine.training.encoders import Encoded, Weights, encode, init_encoder, uniform
from looplab.engine.training.equations import (
    dropout_mask,
    linear,
    linear_backward,
    log_softmax,
    lookup_backward,
)

# Wider starting vectors are mostly noise, which a word seen only a few times never loses.
VECTOR_SPREAD = 0.1
# Words and padding in a batch that is only predicted. This bounds the memory that a long text can take.
CELLS_AT_ONCE = 2048
UNKNOWN = -1  # the id of a word that has no vector


class Texts(NamedTuple):
    """Texts as rows of the vector table, end to end."""

    ids: Ints  # [words]
    lengths: Ints  # [texts]
    starts: Ints  # [texts] where each begins in `ids`


class Forward(NamedTuple):
    """A forward pass. `backward` turns the gradient for the scores into one for each weight."""

    scores: Floats  # [B, classes], before the softmax
    backward: Callable[[Floats], Weights]
    encoded: Encoded


@dataclass(frozen=True, eq=False)
class Classifier:
    """A design with its weights. Word vectors are `weights["vectors"]`, or else `frozen`."""

    design: Design
    classes: Sequence[str]
    vocabulary: Mapping[str, int]  # each known word's row among the vectors
    weights: Weights
    frozen: Vectors | None = None

    @np.errstate(all="ignore")
    def predict(self, texts: Iterable[str]) -> Floats:
        """The probability of each class for each text, [texts, classes]."""
        numbered = self.number(map(tokenize, strings("texts", texts)))
        scores = np.zeros((len(numbered.lengths), len(self.classes)), self.weights["head"].dtype)
        for rows in by_length(numbered.lengths):
            scores[rows] = self.forward(numbered, rows).scores
        return np.exp(log_softmax(scores))

    def number(self, tokens: Iterable[list[str]]) -> Texts:
        """Look each word up. As in Deeplearning4j, unknown words go before `max_length` counts."""
        texts = list(tokens)
        ids = np.fromiter(map(self.vocabulary.get, chain.from_iterable(texts), repeat(UNKNOWN)), np.intp)
        text_of_word = np.repeat(np.arange(len(texts)), np.fromiter(map(len, texts), np.intp))
        known = ids != UNKNOWN
        counts = np.bincount(text_of_word[known], minlength=len(texts))
        lengths = np.minimum(counts, self.design.max_length or len(ids))
        return Texts(ids[known], lengths, starts=np.cumsum(counts) - counts)

    @np.errstate(all="ignore")
    def forward(self, texts: Texts, rows: Ints, rng: np.random.Generator | None = None) -> Forward:
        """Score these rows of `texts` as one batch. Dropout acts only when there is an `rng`."""
        design, weights = self.design, self.weights
        lengths = texts.lengths[rows]
        widest_kernel = max(design.widths) if design.convolves else 1
        steps = max(lengths.max(), widest_kernel)
        real = padding_mask(lengths, steps)
        ids = texts.ids[(texts.starts[rows, None] + np.arange(steps))[real]]
        words = self.vectors(ids)  # [real words, V]
        # Drawn for real words only, so the draw doesn't depend on the padding.
        keep = dropout_mask(words, design.dropout, rng) if rng and design.dropout else 1.0
        padded = pad(words * keep, real)
        # A text with no known word still needs a prediction, so it is read as one vector of zeros.
        read = np.maximum(lengths, 1) if design.mask else np.full_like(lengths, steps)
        encoded = encode(design, weights, padded, read)
        scores = linear(encoded.features, weights["head"], weights["head_bias"])

        @np.errstate(all="ignore")
        def backward(d_scores: Floats) -> Weights:
            d_features, d_head, d_bias = linear_backward(d_scores, encoded.features, weights["head"])
            d_padded, grads = encoded.backward(d_features)
            grads |= {"head": d_head, "head_bias": d_bias}
            if self.frozen is None:
                d_words = d_padded[real] * keep
                grads["vectors"] = lookup_backward(d_words, ids, weights["vectors"])
            return grads

        return Forward(scores, backward, encoded)

    def vectors(self, ids: Ints) -> Floats:
        """[words, V]. Frozen vectors are scaled to length 1, as in Deeplearning4j."""
        if self.frozen is None:
            return self.weights["vectors"].take(ids, axis=0)
        words = self.frozen.matrix[ids].astype(np.float64)
        norms = np.sqrt(np.vecdot(words, words))[:, None]
        return (words / np.where(norms > 0, norms, 1)).astype(self.weights["head"].dtype)


def untrained(
    design: Design, classes: Sequence[str], words: Sequence[str] | Vectors, rng: np.random.Generator
) -> Classifier:
    """A float32 classifier that will learn vectors for `words`, or use the ones given as they are."""
    if isinstance(words, Vectors):
        frozen, vocabulary, size, weights = words, words.index, words.matrix.shape[1], {}
    else:
        frozen, vocabulary, size = None, {word: row for row, word in enumerate(words)}, design.vector_size
        weights = {"vectors": rng.normal(0, VECTOR_SPREAD, (len(words), size))}
    features = design.count_features(size)
    head = {"head": uniform(rng, features, features, len(classes)), "head_bias": np.zeros(len(classes))}
    every = weights | init_encoder(design, size, rng) | head
    return Classifier(
        design, classes, vocabulary, {k: w.astype(np.float32) for k, w in every.items()}, frozen
    )


def by_length(lengths: Ints) -> list[Ints]:
    """Batches for prediction, where order doesn't matter: the longest texts first, a few at a time."""
    order = np.argsort(-lengths, kind="stable")
    batches: list[Ints] = []
    while len(order):
        count = max(CELLS_AT_ONCE // max(lengths[order[0]], 8), 1)
        batches.append(order[:count])
        order = order[count:]
    return batches
