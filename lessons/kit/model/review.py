"""A summary of a run: its curves, its confusions and its worst mistakes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.engine.corpus import Corpus
from looplab.engine.training.loop import Training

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
    batches_per_epoch: int
    rates: Floats  # [points]: the learning rate of each point's last batch
    mean_rate: float  # over all the batches
    # Each [points], before clipping. A point has the largest value of its batches, so that no peak is lost.
    gradient_norm: Floats
    largest_gradient: Floats | None  # the largest element, where the limit is on each element
    usual_norm: float  # the median over the batches, up to the one with the largest norm
    clipped: float  # the share of the batches whose gradient was above the limit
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

    @property
    def does_worse_held_out(self) -> bool:
        """Whether the last training accuracy leads by more than 5 points, and by more than luck."""
        held, seen = self.curves["test_accuracy"][-1], self.curves["train_accuracy"][-1]
        return bool(seen - held > max(noise(held, self.tested), 0.05))

    @property
    def beats_chance(self) -> bool:
        """Whether the last held-out accuracy is above chance by more than luck."""
        return bool(self.curves["test_accuracy"][-1] - self.chance > noise(self.chance, self.tested))


def review(training: Training, test_corpus: Corpus) -> Review:
    """Sum up a run. Another thread may still be training it."""
    run, labels = training.run, training.test_labels
    classes, padding = list(run.classifier.classes), run.padding_share[:]  # an epoch appends this one last
    names = "train_loss", "train_accuracy", "test_loss", "test_accuracy"
    losses, per_epoch = np.array(run.batch_loss[:]), max(run.batches_per_epoch, 1)
    batches_per_point = -(-per_epoch * training.epochs // POINTS)  # rounded up
    starts = np.arange(0, len(losses), batches_per_point)
    ends = np.append(starts, len(losses))[1:]
    norms, largest = np.array(run.gradient_norm[: len(losses)]), np.array(run.largest_gradient[: len(losses)])
    steps = np.arange(1, max(len(losses), 1) + 1)
    rates = np.broadcast_to(training.optimizer.rate(steps), steps.shape)
    by_norm, by_element = training.optimizer.clip_norm, training.optimizer.clip_grad
    clipped = largest > by_element if by_element else norms > (by_norm or np.inf)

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
        batches_per_epoch=per_epoch,
        rates=rates[ends - 1],
        mean_rate=float(rates.mean()),
        gradient_norm=np.maximum.reduceat(norms, starts),
        largest_gradient=np.maximum.reduceat(largest, starts) if by_element else None,
        usual_norm=float(np.median(norms[: norms.argmax() + 1])) if len(norms) else 0.0,
        clipped=float(clipped.sum() / max(len(losses), 1)),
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
