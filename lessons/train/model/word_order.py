"""Trains on the negation task, and follows two sentences that differ only in the order of their words."""

from typing import NamedTuple

import numpy as np

from looplab.engine import Corpus
from looplab.engine.checks import Floats
from looplab.engine.optimizers.optimizer import Optimizer
from looplab.engine.training.design import Design
from looplab.engine.training.loop import Training

TWINS = {"the film was not good , it was bad": "negative", "the film was not bad , it was good": "positive"}


class WordOrderResult(NamedTuple):
    accuracy: Floats  # [epochs], held out
    positive: Floats  # [epochs, twins]: the probability of "positive"


def learn_negation(
    train: Corpus, test: Corpus, design: Design, epochs: int, optimizer: Optimizer
) -> WordOrderResult:
    training = Training(train, test, design, epochs=epochs, optimizer=optimizer)
    run = training.run
    positive = [run.classifier.predict(list(TWINS))[:, 1] for hook in training.steps() if hook == "epoch_end"]
    return WordOrderResult(np.array(run.test_accuracy), np.array(positive))
