"""The buckets lesson's declaration."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from looplab.lessons.buckets.card import CARD
from looplab.lessons.buckets.controls import (
    BATCH,
    CORPUS,
    EDGES,
    EPOCH,
    EXAMPLE,
    EXTRA_PADDING,
    MAX_LENGTH,
    MAX_TOKENS,
    METHOD,
    OPERATION,
    ORDER,
    PAD_VALUE,
    RATE,
    ROW,
    ROW_LENGTH,
    RULE,
    SEED,
    SENTENCE,
    SENTENCES,
    TOKENIZER,
)
from looplab.lessons.buckets.exercises import EXERCISES
from looplab.lessons.buckets.experiments import EXPERIMENTS
from looplab.lessons.buckets.how_it_works import equations
from looplab.lessons.buckets.plans import chosen_texts, credit, edges_note, unused_tokenizer
from looplab.lessons.buckets.snippets import snippets
from looplab.lessons.buckets.snippets.mask import mask_snippets
from looplab.lessons.buckets.snippets.packing import packing_snippets
from looplab.lessons.buckets.views.batch_order import batch_order
from looplab.lessons.buckets.views.batches import batches
from looplab.lessons.buckets.views.budget import token_budget
from looplab.lessons.buckets.views.cap import length_cap
from looplab.lessons.buckets.views.edges import edges
from looplab.lessons.buckets.views.epochs import epochs
from looplab.lessons.buckets.views.how_many import how_many
from looplab.lessons.buckets.views.mask import mask
from looplab.lessons.buckets.views.packing import packing
from looplab.lessons.buckets.views.price import price
from looplab.lessons.buckets.views.small_examples import one_batch, two_epochs
from looplab.lessons.buckets.views.tokens import tokens
from looplab.lessons.kit.declare.lesson import Controls, Lesson, View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE, train_with

TRAINS_MAX_LENGTH = 256  # the default on the train page
# A view that shows just one set of edges offers either their number or the edges themselves.
_EITHER = (replace(NUM_BUCKETS, when=lambda settings: settings[RULE] != "own"), EDGES)
_FIRST = (*_EITHER, BATCH_SIZE, replace(RULE, style="list"), CORPUS)
_SAMPLER = (*_EITHER, BATCH_SIZE, SHUFFLE, CORPUS)
_RULES = (RULE, *_EITHER, BATCH_SIZE, CORPUS)
_MASK = (OPERATION, EXTRA_PADDING, PAD_VALUE, SENTENCES)
_PACKING = (ROW_LENGTH, BATCH_SIZE, *_EITHER, CORPUS)
_BUDGET_ELSEWHERE = "Your token budget is used only under “Token budget” and “Code”."


def _view(
    key: str, label: str, draw: Callable[[Settings], Scene], main: Controls, *more: Control[Any]
) -> View:
    def with_warning(settings: Settings) -> Scene:
        scene = draw(settings)
        return replace(scene, warning=f"{unused_tokenizer(settings)} {scene.warning}".strip())

    def note(settings: Settings) -> str:
        unused = settings[MAX_TOKENS] > 0 and MAX_TOKENS not in main
        return " ".join(filter(None, [edges_note(settings), _BUDGET_ELSEWHERE * unused, credit(settings)]))

    folds: dict[str, Controls] = {"Batching": (RULE, SHUFFLE, MAX_LENGTH, TOKENIZER, *more)}
    return View(key, label, with_warning, main, folds=folds, note=note)


def _tab(name: str, *views: View) -> list[View]:
    return [replace(view, tab=name) for view in views]


def _max_length_on_train(settings: Settings) -> dict[str, str]:
    """Train always has a maximum. Where this page has none, it must not cut texts that were whole here."""
    texts = chosen_texts(settings.but({TOKENIZER: None}))
    longest = int(texts.histogram.lengths[-1])
    limit = settings[MAX_LENGTH] or (longest if texts.loaded and longest > TRAINS_MAX_LENGTH else 0)
    return {MAX_LENGTH.key: str(limit)} if limit else {}


LESSON = Lesson(
    Path(__file__).parent,
    "How much of a batch is padding?",
    [
        *_tab(
            "Batches",
            _view("batches", "Padding", batches, _FIRST, BATCH, SEED),
            _view("epochs", "Shuffling", epochs, _SAMPLER, EPOCH, BATCH, SEED),
        ),
        *_tab(
            "Choosing buckets",
            _view("edges", "Bucket edges", edges, (RULE, EDGES, NUM_BUCKETS, BATCH_SIZE, CORPUS), SEED),
            _view("count", "Number of buckets", how_many, _RULES),
            _view("price", "Side effects", price, _RULES),
        ),
        *_tab(
            "Tokens and limits",
            _view("tokens", "Tokens", tokens, (TOKENIZER, EXAMPLE, *_EITHER, BATCH_SIZE, CORPUS)),
            _view("cap", "Maximum length", length_cap, (MAX_LENGTH, *_EITHER, BATCH_SIZE, CORPUS)),
            _view("budget", "Token budget", token_budget, (MAX_TOKENS, BATCH_SIZE, *_EITHER, CORPUS), SEED),
        ),
        *_tab(
            "Mask and packing",
            View("mask", "Mask", mask, _MASK, folds={"Sentence": (ROW,)}, snippets=mask_snippets),
            replace(_view("packing", "Packing", packing, _PACKING, BATCH, SEED), snippets=packing_snippets),
        ),
        View("order", "Batch order", batch_order, (ORDER, RATE), folds={"Shuffling": (SEED,)}, listed=False),
        View("one_batch", "One batch", one_batch, (SENTENCE,), listed=False),
        View("two_epochs", "Two epochs", two_epochs, (METHOD, SEED), listed=False),
    ],
    card=CARD,
    experiments=EXPERIMENTS,
    exercises=EXERCISES,
    snippets=snippets,
    equations=equations,
    onward=train_with(BATCH_SIZE, NUM_BUCKETS, SHUFFLE, SEED, more=_max_length_on_train, used=(MAX_LENGTH,)),
    opening={CORPUS: "samples", BATCH_SIZE: 4, NUM_BUCKETS: 4, RULE: "equal_counts"},
)
