"""The train page's declaration."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from looplab.lessons.kit.declare.lesson import Controls, Lesson, View
from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.train.card import CARD
from looplab.lessons.train.controls import (
    CORPUS,
    EPOCHS,
    GAP,
    LR,
    MODE,
    MODEL,
    PARTS,
    POOL,
    RACE,
    TEXT,
    TIMER_MS,
    WEIGHT,
    WIDTHS,
)
from looplab.lessons.train.experiments import EXPERIMENTS
from looplab.lessons.train.how_it_works import equations
from looplab.lessons.train.runs.history import refresh
from looplab.lessons.train.runs.unattended import train_to_the_end
from looplab.lessons.train.snippets.frameworks import snippets
from looplab.lessons.train.views import (
    compare,
    curves,
    explosion,
    mistakes,
    one_batch,
    sentence,
    slow_motion,
    word_order,
)

MAIN = (CORPUS, GAP, MODEL, OPTIMIZER, LR, EPOCHS)


def _actions(key: str, settings: Settings) -> None:
    from looplab.lessons.train.runs import buttons  # it imports Streamlit, which a notebook does without

    buttons.actions(key, settings)


def _followed(view: str, settings: Settings) -> object:
    from looplab.lessons.train.runs import buttons

    return buttons.followed(view, settings)


def _view(key: str, label: str, draw: Callable[[Settings], Scene], controls: Controls, tab: str = "") -> View:
    """A view of the visitor's runs, with the buttons that start and stop them."""
    return View(
        key,
        label,
        draw,
        controls,
        tab=tab,
        folds=PARTS,
        side=partial(_actions, key),
        side_follows=partial(_followed, key),
        refresh=refresh,
        prepare=partial(train_to_the_end, key),
        live=False,
    )


def _by_hand(key: str, label: str, draw: Callable[[Settings], Scene]) -> View:
    """One of the guide's views of a single batch."""
    return View(key, label, draw, (WEIGHT,), listed=False)


LESSON = Lesson(
    Path(__file__).parent,
    "How does a model learn to label texts?",
    [
        _view("curves", "Full speed", curves.draw, MAIN, "Learning curves"),
        _view("pacing", "Slow motion", slow_motion.draw, (TIMER_MS, MODE, MODEL, EPOCHS), "Learning curves"),
        _view("mistakes", "Mistakes", mistakes.draw, MAIN, "Its answers"),
        _view("sentence", "Your sentence", sentence.draw, (TEXT, CORPUS, GAP, MODEL), "Its answers"),
        _view("compare", "Compare runs", compare.draw, (CORPUS, GAP, MODEL, OPTIMIZER, RACE)),
        View("order", "Word order", word_order.draw, (MODEL, WIDTHS, POOL), live=False, listed=False),
        View("explosion", "Exploding gradient", explosion.draw, explosion.CONTROLS, live=False, listed=False),
        _by_hand("forward", "Forward pass", one_batch.predictions),
        _by_hand("loss", "Loss", one_batch.losses),
        _by_hand("gradient", "Chain rule", one_batch.chain_rule),
        _by_hand("update", "One update", one_batch.update),
    ],
    card=CARD,
    experiments=EXPERIMENTS,
    snippets=snippets,
    equations=equations,
    opening={CORPUS: "negation"},
)
