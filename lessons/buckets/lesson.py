"""The buckets lesson's declaration."""

from pathlib import Path

from lessons.buckets.batches import batches
from lessons.buckets.cap import length_cap
from lessons.buckets.controls import (
    BATCH,
    CORPUS,
    EDGES,
    EPOCH,
    MAX_LENGTH,
    NUM_BUCKETS,
    ORDER,
    RATE,
    RULE,
    SEED,
)
from lessons.buckets.counts import how_many, price
from lessons.buckets.edges import edges
from lessons.buckets.epochs import epochs
from lessons.buckets.experiments import EXPERIMENTS
from lessons.buckets.order import order
from lessons.buckets.snippets import snippets
from lessons.buckets.texts import credit
from lessons.kit.lesson import Lesson, View
from lessons.kit.shared import BATCH_SIZE, SHUFFLE

# A view's main controls are left out of its fold. Only one of NUM_BUCKETS and EDGES shows at a time.
_MORE = {"Batching": (RULE, SHUFFLE, MAX_LENGTH)}
_SAMPLER = (NUM_BUCKETS, EDGES, BATCH_SIZE, SHUFFLE, CORPUS)
_RULES = (NUM_BUCKETS, EDGES, RULE, BATCH_SIZE, CORPUS)

LESSON = Lesson(
    Path(__file__).parent,
    "How much of a batch is padding?",
    [
        View(
            "batches",
            "Batches",
            batches,
            _SAMPLER,
            folds={"Batching": (RULE, MAX_LENGTH, BATCH, SEED)},
            side=credit,
        ),
        View("edges", "Edges", edges, _RULES, folds=_MORE, side=credit),
        View("count", "How many?", how_many, _RULES, folds=_MORE, side=credit),
        View("price", "The price", price, _RULES, folds=_MORE, side=credit),
        View(
            "epochs",
            "Epochs",
            epochs,
            _SAMPLER,
            folds={"Batching": (RULE, MAX_LENGTH, EPOCH, BATCH, SEED)},
            side=credit,
        ),
        View(
            "cap",
            "Length cap",
            length_cap,
            (MAX_LENGTH, NUM_BUCKETS, EDGES, BATCH_SIZE, CORPUS),
            folds=_MORE,
            side=credit,
        ),
        View("order", "Batch order", order, (ORDER, RATE), folds={"Shuffling": (SEED,)}, listed=False),
    ],
    experiments=EXPERIMENTS,
    snippets=snippets,
    train_with=(BATCH_SIZE, NUM_BUCKETS, SHUFFLE),
)
