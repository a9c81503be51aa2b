"""Accuracy on Sentiment, an epoch's time beside PyTorch's, and what bucketing saves.

python -m benchmarks.training [FOLDER] [--vectors FILE] [--minilm]

Without a folder it uses the built-in sample sentences, on which accuracy has no target.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import torch
from threadpoolctl import threadpool_limits

from benchmarks.measure import best_times, report
from benchmarks.torch_classifier import TorchClassifier, padded_ids
from looplab.engine import Corpus, FixedBucketSampler, Vectors, read_corpus, read_vectors
from looplab.engine.training.classifier import by_length
from looplab.engine.training.design import MODELS, Design
from looplab.engine.training.loop import Training, train
from looplab.lessons.kit.model.held_out import hold_out
from looplab.lessons.server.downloads import MINILM
from looplab.lessons.server.sources import samples
from looplab.lessons.train.model.tasks import negation

FILES = ("amazon_cells_labelled.txt", "imdb_labelled.txt", "yelp_labelled.txt")
MOST_TIME = {"lstm": 1.25, "rnn": 1.25, "cnn1d": 0.6, "cnn2d": 0.6}
ROUNDS = 16

Split = tuple[Corpus, Corpus]


def five_splits(parts: list[Corpus]) -> list[Split]:
    """Split k holds out the rows whose index leaves k when divided by 5."""
    rows = [row for part in parts for row in zip(part.texts, part.labels or (), strict=True)]
    kept = [[row for index, row in enumerate(rows) if index % 5 != k] for k in range(5)]
    return [(Corpus(*zip(*kept[k], strict=True)), Corpus(*zip(*rows[k::5], strict=True))) for k in range(5)]


def engine_epoch(split: Split, model: str, num_buckets: int = 10) -> Callable[[], object]:
    """A function that trains for one more epoch, and tests, each time it is called."""
    sampler = FixedBucketSampler(32, num_buckets)
    steps = Training(*split, Design(model), epochs=ROUNDS, sampler=sampler).steps()
    return lambda: next(hook for hook in steps if hook == "epoch_end")


def torch_epoch(split: Split, model: str) -> Callable[[], object]:
    """The same work in PyTorch: the same starting weights, batches, dropout rate and test."""
    given = Training(*split, Design(model))
    network = TorchClassifier(given.run.classifier)
    adam = torch.optim.Adam(network.parameters(), lr=0.005)
    (ids, lengths), (test_ids, test_lengths) = (
        padded_ids(given.train_texts, 3),
        padded_ids(given.test_texts, 3),
    )
    labels = torch.from_numpy(given.train_labels)

    def epoch() -> object:
        network.train()
        for rows in map(torch.from_numpy, given.sampler.sample(given.train_texts.lengths, given.shuffling)):
            adam.zero_grad()
            loss = torch.nn.functional.cross_entropy(network(ids[rows], lengths[rows]), labels[rows])
            torch.autograd.backward(loss)
            adam.step()
        network.eval()
        with torch.no_grad():
            return [
                network(test_ids[rows], test_lengths[rows]) for rows in by_length(given.test_texts.lengths)
            ]

    return epoch


def speed(split: Split) -> list[bool]:
    met = []
    for model, most in MOST_TIME.items():
        jobs = {
            "engine": engine_epoch(split, model),
            "torch": torch_epoch(split, model),
            "random": engine_epoch(split, model, num_buckets=1),
        }
        times = best_times(jobs, ROUNDS)
        report(f"{model}: an epoch, ms", 1000 * times["engine"])
        met.append(report(f"{model}: an epoch, × PyTorch's", times["engine"] / times["torch"], most=most))
        report(f"{model}: time that bucketing saves, %", 100 * (1 - times["engine"] / times["random"]))
    return met


def accuracy(
    splits: list[Split], vectors: Vectors | None, name: str, target: float | None = None
) -> list[bool]:
    met = []
    for model in MODELS:
        score = mean(train(*split, model, vectors).test_accuracy[-1] for split in splits)
        least = None if model in ("mean", "rnn") else target
        met.append(report(f"{model}, {name}: accuracy over five splits, %", 100 * score, least=least))
    return met


def word_order() -> list[bool]:
    split = hold_out(negation())
    lstm, baseline = (100 * train(*split, model).test_accuracy[-1] for model in ("lstm", "mean"))
    return [
        report("negation: lstm, %", lstm, least=95),
        report("negation: mean of vectors, %", baseline, least=42, most=58),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="holds Sentiment: " + ", ".join(FILES))
    parser.add_argument("--vectors", type=Path, help="also train on these frozen vectors")
    parser.add_argument("--minilm", action="store_true", help="and on the app's own, a 91 MB download")
    arguments = parser.parse_args()
    folder = arguments.folder
    splits = five_splits([read_corpus(folder / name) for name in FILES] if folder else [samples().value])
    print("On Sentiment:" if folder else "On the sample sentences, so Sentiment's 80% is not checked:")
    torch.set_num_threads(1)
    with threadpool_limits(1):
        met = (
            speed(splits[4])
            + word_order()
            + accuracy(splits, None, "learned vectors", 80 if folder else None)
        )
        if arguments.vectors:
            accuracy(splits, read_vectors(arguments.vectors), arguments.vectors.name)
        if arguments.minilm:
            accuracy(splits, MINILM(lambda share: None)[0], "MiniLM vectors")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
