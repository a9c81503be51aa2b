"""Eleven texts, and what bucketing does to them, worked out by listing every possible batch."""

import re
from itertools import combinations, pairwise
from statistics import mean

import numpy as np

from looplab.engine import FixedBucketSampler
from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.kit.declare.settings import Settings

LENGTHS = np.array([5, 2, 13, 3, 8, 4, 2, 9, 4, 20, 3])  # 73 tokens
TEXTS = [" ".join([f"w{index}"] * length) for index, length in enumerate(LENGTHS)]
LABELS = list("aabaaacbbba")
EDGES = {"equal_widths": [8, 14, 20], "equal_counts": [3, 8, 20], "best": [4, 9, 20], "own": [5, 20]}
GIVEN = {"batch_size": 3, "num_buckets": 3, "edges": "5", "seed": 4}


def draw(view, **given):
    return LESSON.view(view).draw(Settings(GIVEN | given))


def grid_of(panel):
    """The cells of each row of each batch in a grid of words, with None for padding."""
    return [
        [
            [word or None for word in re.findall(r"<span[^>]*>(.*?)</span>|<em>", row)]
            for row in batch.split("<div class=text")[1:]
        ]
        for batch in panel.html.split("<div class=batch>")[1:]
    ]


def epochs(count):
    sampler, rng = FixedBucketSampler(3, 3), np.random.default_rng(GIVEN["seed"])
    return [sampler.sample(LENGTHS, rng) for _ in range(count)]


def batches(edges, lengths=LENGTHS):
    """For each batch, its size and the texts of its bucket."""
    buckets = [np.flatnonzero((low < lengths) & (lengths <= high)) for low, high in pairwise([-1, *edges])]
    return [(min(3, len(texts) - start), texts) for texts in buckets for start in range(0, len(texts), 3)]


def cells(edges, power=1, lengths=LENGTHS):
    return sum(
        size * mean(int(max(batch)) ** power for batch in combinations(lengths[texts], size))
        for size, texts in batches(edges, lengths)
    )


def padding(edges):
    return 1 - 73 / cells(edges)


def short(edges):
    return sum(size < 3 for size, _ in batches(edges))


def _over_pairs(edges, chance):
    pairs = [(size * (size - 1) // 2, texts) for size, texts in batches(edges) if size > 1]
    return sum(count * chance(texts) for count, texts in pairs) / sum(count for count, _ in pairs)


def again(edges):
    def chance(texts):
        full, rest = divmod(len(texts), 3)
        return (3 * full + (rest == 2)) / len(list(combinations(texts, 2)))

    return _over_pairs(edges, chance)


def alike(edges):
    return _over_pairs(edges, lambda texts: mean(LABELS[a] == LABELS[b] for a, b in combinations(texts, 2)))
