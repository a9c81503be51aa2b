"""Why a classifier gave its answer for one text: what each word and each window added to it."""

from dataclasses import dataclass, replace

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.engine.corpus import tokenize
from looplab.engine.recurrent.lstm import LSTMTrace
from looplab.engine.training.classifier import Classifier, by_length
from looplab.engine.training.encoders import encode
from looplab.engine.training.equations import log_softmax

MOST_TRACED = 50  # words. The work and the page both grow with the square of their number.


@dataclass(frozen=True, eq=False)
class Reading:
    """How a classifier came to its answer for one text."""

    words: list[str]  # those that it read
    unknown: list[str]
    probabilities: Floats  # [classes]
    without: Floats  # [words]: the answer's probability when that one word is left out of the text
    gates: Floats | None  # an LSTM's i, f and o, each the mean over its units, [3, words]
    # The stretches of words that won a pool, as [start, stop), and how many units or filters each won.
    windows: Ints  # [n, 2]
    wins: Ints  # [n]
    # What each adds to the answer's lead over the runner-up. With the biases' part, they add up to it.
    votes: Floats  # [n]
    reach: Floats | None = None  # for an LSTM or an RNN, what `gradient_sizes` gives


@np.errstate(all="ignore")
def read_text(classifier: Classifier, text: str) -> Reading:
    """Classify a text, and trace the answer back to the words."""
    design, tokens = classifier.design, tokenize(text)
    known = [word for word in tokens if word in classifier.vocabulary]
    words = known[: design.max_length]
    unknown = list(dict.fromkeys(word for word in tokens if word not in classifier.vocabulary))
    numbered = classifier.number([words])
    scores, _, encoded = classifier.forward(numbered, np.zeros(1, np.intp))
    probabilities = np.exp(log_softmax(scores))[0]
    first, second = np.argsort(-probabilities, kind="stable")[:2]
    shortened = [" ".join(known[:index] + known[index + 1 :]) for index in range(len(words))]
    without = classifier.predict(shortened)[:, first] if words else np.zeros(0)
    lead = classifier.weights["head"][:, first] - classifier.weights["head"][:, second]

    if design.model == "mean":
        # The mean is linear, so each word's vote is its own vector's, shared among the words.
        starts, widths = np.arange(len(words)), np.array(1)
        votes = classifier.vectors(numbered.ids) @ lead / max(len(words), 1)
    else:
        starts = np.full(len(lead), max(len(words) - 1, 0)) if encoded.winners is None else encoded.winners[0]
        widths = (
            np.repeat(design.widths, design.filters or design.hidden) if design.convolves else np.array(1)
        )
        votes = encoded.features[0] * lead
    base = len(words) + 1  # a start and a stop as one number, which sorts far faster than a pair
    spans = starts * base + np.minimum(starts + widths, len(words))
    distinct, which, wins = np.unique(spans, return_inverse=True, return_counts=True)
    windows = np.column_stack(np.divmod(distinct, base))

    trace = encoded.trace
    gates = None
    if isinstance(trace, LSTMTrace):
        gates = np.array([trace.i, trace.f, trace.o])[:, : len(words), 0].mean(axis=2)
    summed = np.bincount(which, votes).astype(np.float64)
    reach = None
    if design.recurs and words:
        reach = gradient_sizes(classifier, classifier.vectors(numbered.ids[:MOST_TRACED]), lead)
    return Reading(words, unknown, probabilities, without, gates, windows, wins, summed, reach)


def gradient_sizes(classifier: Classifier, vectors: Floats, lead: Floats) -> Floats:
    """How far the gradient reaches back from each word of a text whose vectors are [T, V].

    Cell [t, s] is the norm of ∂(h · lead)/∂x, for the output h at word t and the vector x of word s.
    `lead` [H] turns an output into the answer's lead over the second most likely label.
    """
    design, lengths = replace(classifier.design, pool="last"), np.arange(1, len(vectors) + 1)
    sizes = np.zeros((len(vectors), len(vectors)))
    for rows in by_length(lengths):  # Row t of the batch is the text up to word t.
        batch = np.broadcast_to(vectors, (len(rows), *vectors.shape))
        encoded = encode(design, classifier.weights, batch, lengths[rows])
        d_vectors, _ = encoded.backward(np.broadcast_to(lead, encoded.features.shape))
        sizes[rows] = np.linalg.norm(d_vectors.astype(np.float64), axis=2)
    return sizes
