"""The training loop: sample a batch, go forwards, go backwards, update the weights, and tell the listener."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from itertools import chain
from typing import Any

import numpy as np

from looplab.engine.batching.sampler import FixedBucketSampler, padding_share
from looplab.engine.checks import Floats, InputError, Ints, one_of, refuse, whole
from looplab.engine.corpus import Corpus, Vectors, tokenize
from looplab.engine.optimizers.adam import Adam
from looplab.engine.optimizers.equations import norm
from looplab.engine.optimizers.optimizer import Optimizer
from looplab.engine.training.classifier import Classifier, by_length, untrained
from looplab.engine.training.design import Design
from looplab.engine.training.encoders import Weights
from looplab.engine.training.equations import cross_entropy, log_softmax

LARGEST_VOCABULARY = 20_000
# An epoch whose loss is this many times that of guessing has diverged, even if nothing overflowed.
RUNAWAY = 10
DEFAULT_OPTIMIZER = Adam(0.005)
DEFAULT_SAMPLER = FixedBucketSampler(32)


@dataclass(eq=False)
class Run:
    """What training has measured so far. Every list has one value an epoch, unless it says otherwise."""

    classifier: Classifier
    batch_loss: list[float] = field(default_factory=list)  # one value a batch
    gradient_norm: list[float] = field(default_factory=list)  # one a batch: over all weights, before clipping
    largest_gradient: list[float] = field(default_factory=list)  # one a batch, only under `clip_grad`
    train_loss: list[float] = field(default_factory=list)  # over the epoch's batches, so with dropout
    train_accuracy: list[float] = field(default_factory=list)
    test_loss: list[float] = field(default_factory=list)
    test_accuracy: list[float] = field(default_factory=list)
    test_probabilities: Floats | None = None  # [test texts, classes] after the last whole epoch
    padding_share: list[float] = field(default_factory=list)
    batches_per_epoch: int = 0
    seconds: float = 0.0  # of CPU time in the epochs, so without sleep
    diverged: str | None = None  # why training ended early, if it broke

    @property
    def parameters(self) -> int:
        """How many numbers are learned."""
        return sum(weight.size for weight in self.classifier.weights.values())


class Diverged(Exception):
    """Something is no longer a usable number. Training ends, and `Run.diverged` keeps the message."""


class Training:
    """A run that advances only when `steps` is iterated, so that one thread can serve many runs."""

    def __init__(
        self,
        train_corpus: Corpus,
        test_corpus: Corpus,
        design: Design,
        vectors: Vectors | None = None,
        epochs: int = 8,
        seed: int = 0,
        optimizer: Optimizer = DEFAULT_OPTIMIZER,
        sampler: FixedBucketSampler = DEFAULT_SAMPLER,
    ) -> None:
        classes, self.train_labels, self.test_labels = number_labels(train_corpus, test_corpus)
        if not isinstance(vectors, Vectors | None):
            refuse("vectors", vectors, "a Vectors, or None to learn them")
        if not isinstance(optimizer, Optimizer):
            refuse("optimizer", optimizer, "an optimizer, such as Adam(0.005)")
        if not isinstance(sampler, FixedBucketSampler):
            refuse("sampler", sampler, "a FixedBucketSampler")
        self.epochs, self.optimizer, self.sampler = whole("epochs", epochs, least=1), optimizer, sampler
        # Three streams, so that a change of sampler leaves the starting weights as they were.
        start, self.shuffling, self.dropping = np.random.default_rng(whole("seed", seed)).spawn(3)

        tokens = list(map(tokenize, train_corpus.texts))
        words = [word for word, _ in Counter(chain.from_iterable(tokens)).most_common(LARGEST_VOCABULARY)]
        self.run = Run(untrained(design, classes, words if vectors is None else vectors, start))
        self.train_texts = self.run.classifier.number(tokens)
        self.test_texts = self.run.classifier.number(map(tokenize, test_corpus.texts))
        if not self.train_texts.lengths.any():
            if words:
                refuse("vectors", vectors, "vectors for at least one word of the training texts")
            refuse("train_corpus.texts", train_corpus.texts, "texts with at least one word among them")
        # The optimizer sees all the weights as one long vector, so it takes one step a batch, and
        # clipping takes one norm over all of them.
        self.flat = self._flatten(self.run.classifier.weights)
        self.state = optimizer.init(self.flat)

    def steps(self) -> Iterator[str | None]:
        """Train, pausing at each of the five hooks with its name, and with None while testing."""
        work = chain.from_iterable(self._epoch() for _ in range(self.epochs))
        try:
            start = time.thread_time()
            for hook in work:
                self.run.seconds += time.thread_time() - start
                yield hook
                start = time.thread_time()
        except Diverged as error:
            self.run.diverged = f"In epoch {len(self.run.test_accuracy) + 1}, {error}."

    def _epoch(self) -> Iterator[str | None]:
        """One pass over the training texts, then a test. Each `yield` is a hook, where `steps` pauses."""
        run, texts = self.run, self.train_texts
        lengths = np.maximum(texts.lengths, 1)
        batches = self.sampler.sample(lengths, self.shuffling)
        run.batches_per_epoch = len(batches)
        yield "epoch_start"

        total_loss, right = 0.0, 0
        for rows in batches:
            labels = self.train_labels[rows]
            forward = run.classifier.forward(texts, rows, self.dropping)
            scores = forward.scores
            _check("the model's output", scores)
            with np.errstate(all="ignore"):  # An overflow is a result, which the next line reports.
                loss, d_scores = cross_entropy(scores, labels)
            _check("the loss", loss)
            yield "forward"

            grad = self._flatten(forward.backward(d_scores))
            del forward  # It holds every value of the pass, which a sleeping run has no use for.
            _check("the gradient", grad)
            self._measure(grad)
            yield "backward"

            with np.errstate(all="ignore"):
                flat, self.state = self.optimizer.update(self.flat, grad, self.state)
            _check("a weight", flat)
            self.flat = flat
            run.classifier = replace(run.classifier, weights=self._unflatten(flat))
            run.batch_loss.append(loss)
            total_loss += loss * len(rows)
            right += int(np.count_nonzero(scores.argmax(axis=1) == labels))
            yield "iteration"

        train_loss = total_loss / len(lengths)
        guess = math.log(len(run.classifier.classes))  # the loss of calling every class equally likely
        if train_loss > RUNAWAY * guess:
            raise Diverged(f"the loss grew to {train_loss:.3g}, while guessing gives a loss of {guess:.2f}")
        yield from self._test()
        run.train_loss.append(train_loss)
        run.train_accuracy.append(right / len(lengths))
        run.padding_share.append(padding_share(lengths, batches))
        yield "epoch_end"

    def _test(self) -> Iterator[None]:
        run, labels = self.run, self.test_labels
        scores = np.zeros((len(labels), len(run.classifier.classes)), self.flat.dtype)
        for rows in self._test_batches():
            scores[rows] = run.classifier.forward(self.test_texts, rows).scores
            yield
        _check("the model's output for a test text", scores)
        with np.errstate(all="ignore"):
            run.test_probabilities = np.exp(log_softmax(scores))
            run.test_loss.append(cross_entropy(scores, labels)[0])
        run.test_accuracy.append(float(np.mean(scores.argmax(axis=1) == labels)))

    def _test_batches(self) -> list[Ints]:
        """Without the mask, a text's scores depend on its batch, so these are a plain data loader's."""
        count, size = len(self.test_labels), self.sampler.batch_size
        if self.run.classifier.design.mask:
            return by_length(self.test_texts.lengths)
        return np.split(np.arange(count), range(size, count, size))

    @np.errstate(over="ignore")
    def _measure(self, grad: Floats) -> None:
        size = np.linalg.norm(grad)  # far faster than `norm`, but its sum of squares can overflow
        self.run.gradient_norm.append(float(size if np.isfinite(size) else norm(grad)[0]))
        if self.optimizer.clip_grad is not None:
            self.run.largest_gradient.append(float(abs(grad).max()))

    def _flatten(self, arrays: Weights) -> Floats:
        return np.concatenate([arrays[name].ravel() for name in self.run.classifier.weights])

    def _unflatten(self, flat: Floats) -> Weights:
        weights, start = {}, 0
        for name, old in self.run.classifier.weights.items():
            weights[name] = flat[start : start + old.size].reshape(old.shape)
            start += old.size
        return weights


def train(
    train_corpus: Corpus,
    test_corpus: Corpus,
    model: str = "lstm",
    vectors: Vectors | None = None,
    hidden: int = 32,
    epochs: int = 8,
    seed: int = 0,
    optimizer: Optimizer = DEFAULT_OPTIMIZER,
    sampler: FixedBucketSampler = DEFAULT_SAMPLER,
    listener: Callable[[str], bool | None] | None = None,
    **design: Any,
) -> Run:
    """Train a classifier on one corpus, and test it on the other after every epoch.

    `model` is "lstm", "rnn", "cnn1d", "cnn2d" or "mean". Word vectors are learned for the training texts'
    words, unless `vectors` gives frozen ones. `listener` is called with each hook's name, and ends training
    by returning True. Any other keyword is a field of `Design`, such as `dropout`, `pool` or `mask`.
    """
    for name in design:
        one_of("each further keyword", name, [option.name for option in fields(Design)])
    if listener is not None and not callable(listener):
        refuse("listener", listener, "a function of the hook's name, such as a SleepyListener")
    chosen = Design(model, hidden, **design)
    training = Training(train_corpus, test_corpus, chosen, vectors, epochs, seed, optimizer, sampler)
    for hook in training.steps():
        if hook and listener and listener(hook):
            break
    return training.run


def number_labels(train_corpus: Corpus, test_corpus: Corpus) -> tuple[list[str], Ints, Ints]:
    """The sorted classes, and each corpus's labels as indices among them.

    A label that only the test texts have is a class too, which the model never learns to predict.
    """
    labels = []
    for name, corpus in ("train_corpus", train_corpus), ("test_corpus", test_corpus):
        if not isinstance(corpus, Corpus) or corpus.labels is None:
            refuse(name, corpus, "a Corpus with labels")
        labels.append(corpus.labels)
    if len(set(labels[0])) < 2:
        raise InputError(f"train_corpus must have at least two different labels; got {labels[0][0]!r} alone.")
    classes = sorted({*labels[0], *labels[1]})
    number_of = {label: index for index, label in enumerate(classes)}
    train_labels, test_labels = (np.array([number_of[label] for label in given]) for given in labels)
    return classes, train_labels, test_labels


def _check(what: str, value: Floats | float) -> None:
    if not np.isfinite(value).all():
        raise Diverged(f"{what} became {'NaN' if np.isnan(value).any() else 'infinite'}")
