"""The layouts lesson's declaration."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from looplab.lessons.kit.declare.lesson import VIEW, Controls, Lesson, View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import train_with
from looplab.lessons.layouts import controls as c
from looplab.lessons.layouts.card import CARD
from looplab.lessons.layouts.exercises import EXERCISES
from looplab.lessons.layouts.experiments import EXPERIMENTS
from looplab.lessons.layouts.how_it_works import equations
from looplab.lessons.layouts.snippets.python import snippets
from looplab.lessons.layouts.views.formats import formats
from looplab.lessons.layouts.views.kernel import kernel
from looplab.lessons.layouts.views.lookup import look_up
from looplab.lessons.layouts.views.memory import memory
from looplab.lessons.layouts.views.network import network
from looplab.lessons.layouts.views.notes import tokens_note
from looplab.lessons.layouts.views.reshape import reshape
from looplab.lessons.layouts.views.rows import rows
from looplab.lessons.layouts.views.tensor import shapes, tensor
from looplab.lessons.layouts.views.tokens import tokens

_TENSOR, _TEXT = "Tensor", "Text to numbers"  # tabs
_BATCH = c.CORPUS, c.TEXT, c.BATCH_SIZE, c.SIZE
_IF_CNN2D = replace(c.ALONG_HEIGHT, when=lambda settings: settings[c.FORMAT] == "CNN2D")
_SIZES = {c.MAX_LENGTH: "max_length", c.SIZE: "vector_size", c.FILTERS: "hidden", c.BATCH_SIZE: "batch_size"}
_KERNEL_FOLDS = {"The kernel": (c.WEIGHTS, c.BIAS), **c.FOLDS}


def _view(key: str, label: str, draw: Callable[[Settings], Scene], main: Controls, **more: Any) -> View:
    return View(key, label, draw, main, note=tokens_note, **{"folds": c.FOLDS, **more})


def _for_training(settings: Settings) -> dict[str, str]:
    """The format picks the model. Sizes go only if they were changed: the defaults suit only a drawing."""
    carried = {"model": settings[c.FORMAT].lower().replace("rnn", "lstm")}
    if settings[c.WIDTHS]:
        carried["widths"] = c.WIDTHS.write(settings[c.WIDTHS])
    for control, key in _SIZES.items():
        if settings[control] != control.default and control.applies(settings):
            carried[key] = control.write(settings[control])
    return carried


LESSON = Lesson(
    Path(__file__).parent,
    "Where does each word go in the tensor?",
    [
        _view("tensor", "One format", tensor, (c.FORMAT, _IF_CNN2D, *_BATCH), tab=_TENSOR),
        _view("shapes", "CNN1D and CNN2D", shapes, (*_BATCH, c.ALONG_HEIGHT), tab=_TENSOR),
        _view("formats", "Four layouts", formats, _BATCH, tab=_TENSOR),
        _view("memory", "Memory", memory, (*_BATCH, c.ALONG_HEIGHT), tab=_TENSOR),
        _view("reshape", "Reshape", reshape, (c.SIZE, c.STAND_INS, c.CORPUS, c.TEXT), tab=_TENSOR),
        _view("tokens", "Tokens", tokens, (c.TOKENIZER, c.CORPUS, c.TEXT, c.BATCH_SIZE), tab=_TEXT),
        _view(
            "lookup",
            "Word look-up",
            look_up,
            (c.UNKNOWN_WORDS, c.MAX_LENGTH, c.UNIT_LENGTH, c.VECTORS, c.TEXT),
            tab=_TEXT,
        ),
        _view(
            "kernel",
            "Convolution",
            kernel,
            (c.WIDTH, c.STRIDE, c.PADDING, c.FILTERS, c.BIAS),
            folds=_KERNEL_FOLDS,
        ),
        _view(
            "network",
            "Whole network",
            network,
            (c.WIDTHS, c.FILTERS, c.STRIDE, c.PADDING, c.FORMAT),
            folds={**_KERNEL_FOLDS, "The kernel": (c.ALONG_HEIGHT, c.WEIGHTS, c.BIAS)},
        ),
        _view("rows", "Words as rows", rows, (c.CORPUS, c.TEXT, c.SIZE), tab=_TENSOR, listed=False),
    ],
    card=CARD,
    opening={VIEW: "shapes"},
    experiments=EXPERIMENTS,
    exercises=EXERCISES,
    snippets=snippets,
    equations=equations,
    onward=train_with(c.ALONG_HEIGHT, more=_for_training, used=(c.FORMAT, c.WIDTHS, *_SIZES)),
    other_controls=(c.SENTENCE, c.FILTER),
)
