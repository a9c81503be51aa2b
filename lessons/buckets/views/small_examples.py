"""The guide's first pictures: one batch of four sentences, and two epochs of eight."""

import numpy as np

from looplab.engine import FixedBucketSampler
from looplab.engine.checks import Ints
from looplab.engine.corpus import has_unspaced_script, split_at_spaces
from looplab.lessons.buckets.controls import METHOD, SEED, SENTENCE
from looplab.lessons.buckets.model.typed_sentences import MOST_WORDS
from looplab.lessons.buckets.views.word_grid import WordRow, word_grid, words_and_cells
from looplab.lessons.kit.data.tokenizer import UNSPACED_NOTE
from looplab.lessons.kit.declare.downloads import Columns, stacked
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings

SENTENCES = (
    "Great value.",
    "The soup was cold.",
    "Fast and friendly.",
    SENTENCE.default,
    "Bad idea.",
    "We will come back next year.",
    "The bus was late again this week.",
    "For the price, this guitar is very good.",
)
SAMPLERS = {
    "random": FixedBucketSampler(2, num_buckets=1),
    "sorted": FixedBucketSampler(2, num_buckets=1, shuffle=False),
    "buckets": FixedBucketSampler(2, num_buckets=2),
}


def one_batch(settings: Settings) -> Scene:
    batch = [WordRow(split_at_spaces(text)) for text in (*SENTENCES[:3], settings[SENTENCE])]
    words, cells = words_and_cells([batch])
    return Scene(
        f"The batch has 4 rows × {cells // 4} columns = {cells} cells, and {words} of them hold a word.",
        [[word_grid("One batch", [batch], MOST_WORDS)]],
        caption=UNSPACED_NOTE * has_unspaced_script(settings[SENTENCE]),
        table=lambda: {
            "text": [" ".join(row.words) for row in batch],
            "length": [len(row.words) for row in batch],
        },
    )


def two_epochs(settings: Settings) -> Scene:
    sampler, rng = SAMPLERS[settings[METHOD]], np.random.default_rng(settings[SEED])
    texts = [split_at_spaces(text) for text in SENTENCES]
    lengths = [len(words) for words in texts]
    rows = list(map(WordRow, texts, sampler.edges(lengths).searchsorted(lengths).tolist()))
    first, second = (sampler.sample(lengths, rng) for _ in range(2))
    repeated = len(set(map(frozenset, first)) & set(map(frozenset, second)))
    grids = [
        word_grid(f"Epoch {number}", [[rows[text] for text in batch] for batch in epoch], max(lengths))
        for number, epoch in enumerate((first, second), 1)
    ]
    return Scene(
        f"Epoch 2 repeats {repeated} of the {len(first)} batches of epoch 1.",
        [grids],
        table=lambda: stacked("epoch", {1: _columns(first, lengths), 2: _columns(second, lengths)}),
    )


def _columns(batches: list[Ints], lengths: list[int]) -> Columns:
    tables = [
        {"text": np.take(SENTENCES, batch).tolist(), "length": np.take(lengths, batch)} for batch in batches
    ]
    return stacked("batch", dict(enumerate(tables, 1)))
