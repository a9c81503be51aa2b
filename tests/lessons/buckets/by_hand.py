"""Eleven texts, and what bucketing does to them, worked out by listing every possible batch."""

import re
from collections import namedtuple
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
Row = namedtuple("Row", "colour length y padded")  # the last two are pairs: before, and after


def draw(view, **given):
    return LESSON.view(view).draw(Settings(GIVEN | given))


MASK_CASES = [
    {},
    {"sentences": "1.5, -2, 0\n-7\ngood film=0.125", "extra_padding": 0, "pad_value": -3},
    {"sentences": "-60, 40", "extra_padding": 6, "pad_value": 9},
]


def mask_results(given):
    """The page's results, as flat as the Code tab's `unmasked` and `masked`."""
    table = draw("mask", **given).columns()
    cells = {"softmax": 1, "loss": len(table["x"])}.get(given["operation"], max(table["position"]))
    return {"unmasked": table["without_mask"][::cells], "masked": table["with_mask"][::cells]}


def grid_of(panel):
    """The cells of each row of each batch in a grid of words, with None for padding."""
    return [
        [
            [word or None for word in re.findall(r"<span[^>]*>(.*?)</span>|<em>", row)]
            for row in batch.split("<div class=text")[1:]
        ]
        for batch in panel.html.split("<div class=batch>")[1:]
    ]


def rows_drawn(scene):
    """Each row of the moving figure, read from its shapes."""
    rows = []
    for way, shapes in re.findall(r"class=flight style=--y:(\S+?)px>(.*?)</g>", scene.panels[0].html):
        colour, y, length = re.search(r"stroke=(\S+) d='M\d+ (\S+?)h(\d+)", shapes).groups()
        pads = dict(re.findall(r"<path (?:class=(\w+) )?d='\S+ \S+?h(\d+)", shapes))
        kept, lost, gained = (int(pads.get(name, 0)) for name in ("", "lost", "gained"))
        start, y, length = (int(y) + int(way)) / 10, int(y) / 10, int(length)  # y is in tenths of a row
        rows.append(Row(colour, length, (start, y), (length + kept + lost, length + kept + gained)))
    return rows


def batches_drawn(scene, side):
    """The rows in each random batch (side 0) or bucketed batch (side 1). A gap divides two batches."""
    found, last = [], -9
    for row in sorted(rows_drawn(scene), key=lambda row: row.y[side]):
        if row.y[side] > last + 1.3:
            found.append([])
        found[-1].append(row)
        last = row.y[side]
    return found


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
