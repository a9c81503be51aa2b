"""The train page's declaration."""

from functools import partial
from pathlib import Path

from looplab.lessons.kit.declare.lesson import Controls, Lesson, View
from looplab.lessons.kit.stage import display
from looplab.lessons.train import live
from looplab.lessons.train.card import CARD
from looplab.lessons.train.compare import compare
from looplab.lessons.train.controls import (
    CORPUS,
    EPOCHS,
    GAP,
    LR,
    MODE,
    MODEL,
    PARTS,
    POOL,
    TEXT,
    TIMER_MS,
    WIDTHS,
)
from looplab.lessons.train.curves import curves
from looplab.lessons.train.experiments import EXPERIMENTS
from looplab.lessons.train.mistakes import mistakes
from looplab.lessons.train.sentence import sentence
from looplab.lessons.train.snippets import snippets
from looplab.lessons.train.timeline import timeline
from looplab.lessons.train.word_order import word_order

MAIN = (CORPUS, GAP, MODEL, LR, EPOCHS)


def _view(key: str, label: str, draw: live.Draw, controls: Controls) -> View:
    """These draw the visitor's runs and not just the settings, so each is a `body`."""
    side, body = partial(live.actions, key), partial(live.show, draw, key)
    return View(key, label, None, controls, folds=PARTS, side=side, side_follows=live.SIDE_FOLLOWS, body=body)


LESSON = Lesson(
    Path(__file__).parent,
    "What do these choices do to a real model?",
    [
        _view("curves", "Curves", curves, MAIN),
        _view("mistakes", "Mistakes", mistakes, MAIN),
        _view("sentence", "Your sentence", sentence, (TEXT, CORPUS, GAP, MODEL)),
        _view("compare", "Compare", compare, (CORPUS, GAP, MODEL, LR)),
        _view("pacing", "Slow motion", timeline, (TIMER_MS, MODE, MODEL, EPOCHS)),
        View(
            "order",
            "Word order",
            None,
            (MODEL, WIDTHS, POOL),
            body=lambda settings: display.show(word_order(settings), "train-order"),
            listed=False,
        ),
    ],
    card=CARD,
    experiments=EXPERIMENTS,
    snippets=snippets,
)
