"""What a run came to: its curves, its confusions, its worst mistakes, and how it reads one sentence."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.engine.classifier import Classifier, log_softmax
from looplab.engine.corpus import Corpus, tokenize
from looplab.engine.training import Training

POINTS = 200  # of the batch-loss curve
MISTAKES = 8
LONGEST_TEXT = 200


class Mistake(NamedTuple):
    text: str
    label: str
    predicted: str
    confidence: float

    @property
    def whole(self) -> bool:
        """Whether `text` is all of the text, and not only its start."""
        return len(self.text) <= LONGEST_TEXT


@dataclass(frozen=True, eq=False)
class Review:
    """A run so far, in a few kilobytes. It keeps neither the corpus nor the weights."""

    classes: list[str]
    curves: dict[str, Floats]  # train_loss, train_accuracy, test_loss and test_accuracy, each [epochs]
    batch_loss: Floats  # [2, points]: how many epochs had passed, and the mean loss of the latest batches
    progress: float  # from 0 to 1
    chance: float  # the accuracy of always answering with the commonest training label
    tested: int
    parameters: int
    padding_share: float | None
    seconds: float
    diverged: str | None
    confusion: Ints  # [true class, predicted class]
    mistakes: list[Mistake]

    @property
    def epochs(self) -> int:
        return len(self.curves["test_accuracy"])

    @property
    def accuracy(self) -> float | None:
        """On the held-out texts after the last whole epoch."""
        return float(self.curves["test_accuracy"][-1]) if self.epochs else None


def review(training: Training, test_corpus: Corpus) -> Review:
    """Sum up a run. Another thread may still be training it."""
    run, labels = training.run, training.test_labels
    classes, padding = list(run.classifier.classes), run.padding_share[:]  # an epoch appends this one last
    names = "train_loss", "train_accuracy", "test_loss", "test_accuracy"
    losses, per_epoch = np.array(run.batch_loss[:]), max(run.batches_per_epoch, 1)
    batches_per_point = -(-per_epoch * training.epochs // POINTS)  # rounded up
    starts = np.arange(0, len(losses), batches_per_point)
    ends = np.append(starts, len(losses))[1:]

    confusion, mistakes = np.zeros((len(classes), len(classes)), np.int32), []
    if (probabilities := run.test_probabilities) is not None:
        predicted, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
        np.add.at(confusion, (labels, predicted), 1)
        wrong = np.flatnonzero(predicted != labels)
        for row in wrong[np.argsort(-confidence[wrong], kind="stable")][:MISTAKES]:
            text = test_corpus.texts[row]
            text = text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "…"
            mistakes.append(
                Mistake(text, classes[labels[row]], classes[predicted[row]], float(confidence[row]))
            )
    return Review(
        classes=classes,
        curves={name: np.array(getattr(run, name)[: len(padding)]) for name in names},
        batch_loss=np.array([ends / per_epoch, np.add.reduceat(losses, starts) / (ends - starts)]),
        progress=len(losses) / (per_epoch * training.epochs),
        chance=float(np.mean(labels == np.bincount(training.train_labels).argmax())),
        tested=len(labels),
        parameters=run.parameters,
        padding_share=float(np.mean(padding)) if padding else None,
        seconds=run.seconds,
        diverged=run.diverged,
        confusion=confusion,
        mistakes=mistakes,
    )


def noise(accuracy: float, tested: int) -> float:
    """Two standard errors of an accuracy measured on this many texts: luck alone moves it about so far."""
    return 2 * float(np.sqrt(accuracy * (1 - accuracy) / tested))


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
    shortened = [" ".join(known[:place] + known[place + 1 :]) for place in range(len(words))]
    without = classifier.predict(shortened)[:, first] if words else np.zeros(0)
    lead = classifier.weights["head"][:, first] - classifier.weights["head"][:, second]

    if design.model == "mean":
        # The mean is linear, so each word's vote is its own vector's, shared among the words.
        starts, widths = np.arange(len(words)), np.array(1)
        votes = classifier.vectors(numbered.ids) @ lead / max(len(words), 1)
    else:
        starts = np.full(len(lead), max(len(words) - 1, 0)) if encoded.winners is None else encoded.winners[0]
        widths = np.repeat(design.widths, design.hidden) if design.convolves else np.array(1)
        votes = encoded.features[0] * lead
    base = len(words) + 1  # a start and a stop as one number, which sorts far faster than a pair
    spans = starts * base + np.minimum(starts + widths, len(words))
    distinct, which, wins = np.unique(spans, return_inverse=True, return_counts=True)
    windows = np.column_stack(np.divmod(distinct, base))

    trace = encoded.trace
    gates = None if trace is None else np.array([trace.i, trace.f, trace.o])[:, : len(words), 0].mean(axis=2)
    summed = np.bincount(which, votes).astype(np.float64)
    return Reading(words, unknown, probabilities, without, gates, windows, wins, summed)
