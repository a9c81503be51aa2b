"""The buckets lesson's declaration."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from looplab.lessons.buckets.card import CARD
from looplab.lessons.buckets.controls import BATCH, CORPUS, EDGES, EPOCH, MAX_LENGTH, ORDER, RATE, RULE, SEED
from looplab.lessons.buckets.experiments import EXPERIMENTS
from looplab.lessons.buckets.plans import credit
from looplab.lessons.buckets.snippets import snippets
from looplab.lessons.buckets.views.batch_order import batch_order
from looplab.lessons.buckets.views.batches import batches
from looplab.lessons.buckets.views.cap import length_cap
from looplab.lessons.buckets.views.edges import edges
from looplab.lessons.buckets.views.epochs import epochs
from looplab.lessons.buckets.views.how_many import how_many
from looplab.lessons.buckets.views.price import price
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.lesson import Controls, Lesson, View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE, train_with

# A view that shows just one set of edges offers either their number or the edges themselves.
_EITHER = (
    replace(NUM_BUCKETS, when=lambda settings: settings[RULE] != "own"),
    replace(EDGES, when=lambda settings: settings[RULE] == "own"),
)
_SAMPLER = (*_EITHER, BATCH_SIZE, SHUFFLE, CORPUS)
_RULES = (NUM_BUCKETS, RULE, BATCH_SIZE, CORPUS)


def _view(
    key: str, label: str, draw: Callable[[Settings], Scene], main: Controls, *more: Control[Any]
) -> View:
    folds: dict[str, Controls] = {"Batching": (RULE, SHUFFLE, MAX_LENGTH, *more)}
    return View(key, label, draw, main, folds=folds, note=credit)


LESSON = Lesson(
    Path(__file__).parent,
    "How much of a batch is padding?",
    [
        _view("batches", "Batches", batches, _SAMPLER, BATCH, SEED),
        _view("edges", "Edges", edges, (NUM_BUCKETS, RULE, EDGES, BATCH_SIZE, CORPUS), SEED),
        _view("count", "How many?", how_many, _RULES, EDGES),
        _view("price", "The price", price, _RULES, EDGES),
        _view("epochs", "Epochs", epochs, _SAMPLER, EPOCH, BATCH, SEED),
        _view("cap", "Cap", length_cap, (MAX_LENGTH, *_EITHER, BATCH_SIZE, CORPUS)),
        View("order", "Batch order", batch_order, (ORDER, RATE), folds={"Shuffling": (SEED,)}, listed=False),
    ],
    card=CARD,
    experiments=EXPERIMENTS,
    snippets=snippets,
    onward=train_with(BATCH_SIZE, NUM_BUCKETS, SHUFFLE),
)
