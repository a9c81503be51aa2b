"""`BucketBatches` beside Transformers' `LengthGroupedSampler`: padding, mixing and time."""

import argparse
import sys
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import torch
from torch.utils.data import BatchSampler
from transformers.trainer_pt_utils import LengthGroupedSampler

from benchmarks.measure import best_times, report
from benchmarks.sampling import ABOUT_LINEAR
from looplab.engine import BucketBatches, padding_share
from looplab.engine.checks import Ints
from looplab.lessons.buckets.controls import CORPUS, LENGTHS_ONLY
from looplab.lessons.buckets.plans import chosen_texts
from looplab.lessons.kit.declare.settings import Settings

BATCH_SIZE, EPOCHS = 32, 20


def grouped(lengths: Ints) -> LengthGroupedSampler:
    generator = torch.Generator().manual_seed(0)
    return LengthGroupedSampler(BATCH_SIZE, lengths=lengths.tolist(), generator=generator)


def meet_again(first: Sequence[list[int]], second: Sequence[list[int]]) -> float:
    """The share of the pairs of texts in a batch of one epoch that are in one batch of the next."""
    batch_of = {text: number for number, batch in enumerate(second) for text in batch}
    groups = np.concatenate([np.bincount([batch_of[text] for text in batch]) for batch in first])
    return float(groups @ (groups - 1)) / sum(len(batch) * (len(batch) - 1) for batch in first)


def quality(name: str, lengths: Ints) -> None:
    samplers: dict[str, Iterable[list[int]]] = {
        "BucketBatches": BucketBatches(lengths, BATCH_SIZE),
        "LengthGrouped": BatchSampler(grouped(lengths), BATCH_SIZE, drop_last=False),
    }
    for kind, sampler in samplers.items():
        epochs = [list(sampler) for _ in range(EPOCHS)]
        padding = np.mean([padding_share(lengths, epoch) for epoch in epochs])
        report(f"{name}, {kind}: padding, %", 100 * float(padding))
        again = np.mean(list(map(meet_again, epochs, epochs[1:])))
        report(f"{name}, {kind}: pairs that meet again, %", 100 * float(again))
        report(f"{name}, {kind}: batches", len(epochs[0]))


def speed(name: str, lengths: Ints, texts: int) -> list[bool]:
    """One epoch on that many texts, drawn from the corpus. Theirs need only give indices, not batches."""
    many = np.random.default_rng(0).choice(lengths, texts)
    samplers: dict[str, Iterable[object]] = {
        "ours": BucketBatches(many, BATCH_SIZE),
        "a tenth": BucketBatches(many[: texts // 10], BATCH_SIZE),
        "theirs": grouped(many),
    }
    jobs: dict[str, Callable[[], object]] = {key: partial(deque, each, 0) for key, each in samplers.items()}
    times = best_times(jobs | {"building": partial(BucketBatches, many, BATCH_SIZE)})
    report(f"{name}, {texts:,} texts: ms for an epoch", 1000 * times["ours"])
    report(f"{name}, {texts:,} texts: ms to build the sampler", 1000 * times["building"])
    return [
        report(f"{name}: an epoch / LengthGrouped's", times["ours"] / times["theirs"], most=0.5),
        report(
            f"{name}: growth for ten times the texts", times["ours"] / times["a tenth"], most=ABOUT_LINEAR
        ),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=1_000_000, help="the targets are for the default")
    texts, met = parser.parse_args().texts, []
    for key in LENGTHS_ONLY:
        name, lengths = key.removesuffix("-lengths"), chosen_texts(Settings().but({CORPUS: key})).lengths
        quality(name, lengths)
        met += speed(name, lengths, texts)
    sys.exit(not all(met))
