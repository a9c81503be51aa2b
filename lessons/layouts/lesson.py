"""The layouts lesson's declaration."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from looplab.engine import InputError
from looplab.lessons.kit.declare.lesson import VIEW, Controls, Lesson, View
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import train_with
from looplab.lessons.layouts import controls as c
from looplab.lessons.layouts.batch import chosen_convolution
from looplab.lessons.layouts.card import CARD
from looplab.lessons.layouts.exercises import EXERCISES
from looplab.lessons.layouts.experiments import EXPERIMENTS
from looplab.lessons.layouts.how_it_works import equations
from looplab.lessons.layouts.snippets.python import kernel_snippets, network_snippets, snippets
from looplab.lessons.layouts.views.channels import channels
from looplab.lessons.layouts.views.formats import formats
from looplab.lessons.layouts.views.kernel import kernel, pool
from looplab.lessons.layouts.views.lookup import look_up
from looplab.lessons.layouts.views.memory import memory
from looplab.lessons.layouts.views.network.scenes import network, parameters
from looplab.lessons.layouts.views.notes import tokens_note
from looplab.lessons.layouts.views.reshape import reshape
from looplab.lessons.layouts.views.rows import rows
from looplab.lessons.layouts.views.tensor import shapes, tensor
from looplab.lessons.layouts.views.tokens import tokens

_TENSOR, _TEXT, _CONVOLUTION, _NETWORK = "Tensor", "Text to numbers", "Convolution", "Network"  # tabs
_BATCH = c.CORPUS, c.TEXT, c.BATCH_SIZE, c.SIZE
_IF_CNN2D = replace(c.ALONG_HEIGHT, when=lambda settings: settings[c.FORMAT] == "CNN2D")
_SIZES = {c.MAX_LENGTH: "max_length", c.SIZE: "vector_size", c.FILTERS: "hidden", c.BATCH_SIZE: "batch_size"}
_FILTERS_IF_MADE_UP = replace(c.FILTERS, when=c.has_no_typed_kernel)
_DOWN = [replace(each, when=c.moves_along(0, each.key)) for each in (c.STRIDE, c.PADDING, c.DILATION)]
_KERNEL_CONTROLS: Controls = (
    c.MATRIX,
    c.KERNEL,
    c.WIDTH,
    *chain.from_iterable(zip(_DOWN, c.ACROSS, strict=True)),
    _FILTERS_IF_MADE_UP,
)
_KERNEL_FOLDS = {
    "The kernel and the pool": (
        c.BIAS,
        c.POOLING,
        replace(c.WEIGHTS, when=c.has_no_typed_kernel),
    ),
    **c.FOLDS,
}
_NETWORK_FOLDS = {
    "The layers": (
        c.POOLING,
        c.MASK,
        c.STRIDE,
        c.PADDING,
        c.DILATION,
        c.BIAS,
        c.FORMAT,
        c.ALONG_HEIGHT,
        c.WEIGHTS,
    ),
    **c.FOLDS,
}


def _view(key: str, label: str, draw: Callable[[Settings], Scene], main: Controls, **more: Any) -> View:
    usual: dict[str, Any] = {"folds": c.FOLDS, "note": tokens_note}
    return View(key, label, draw, main, **usual | more)


def _kernel_view(key: str, label: str, draw: Callable[[Settings], Scene]) -> View:
    more = {"tab": _CONVOLUTION, "folds": _KERNEL_FOLDS, "note": _kernel_note, "snippets": kernel_snippets}
    return _view(key, label, draw, _KERNEL_CONTROLS, **more)


def _network_view(key: str, label: str, draw: Callable[[Settings], Scene], main: Controls) -> View:
    """It is not live, since a new size trains a new network."""
    return View(
        key,
        label,
        draw,
        main,
        tab=_NETWORK,
        folds=_NETWORK_FOLDS,
        note=tokens_note,
        snippets=network_snippets,
        opening=c.trained_opening,
        live=False,
    )


def _kernel_note(settings: Settings) -> str:
    """A kernel that does not fit is reported beside its box too."""
    try:
        if settings[c.MATRIX]:
            chosen_convolution(settings)
    except InputError as error:
        return str(error)
    return tokens_note(settings)


def _for_training(settings: Settings) -> dict[str, str]:
    """The format picks the model. Sizes go only if they were changed: the defaults suit only a drawing."""
    carried = {"model": settings[c.FORMAT].lower().replace("rnn", "lstm")}
    if settings[c.WIDTHS]:
        carried["widths"] = c.WIDTHS.write(settings[c.WIDTHS])
    for control, key in _SIZES.items():
        if settings[control] != control.default and control.applies(settings):
            carried[key] = str(int(settings[control]))  # Train has one number of filters for all widths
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
        _kernel_view("kernel", _CONVOLUTION, kernel),
        replace(_kernel_view("pool", "The pool", pool), listed=False),
        _network_view("network", "Picture", network, (c.TEXT, c.WEIGHTS, c.WIDTHS, c.FILTERS, c.FORMAT)),
        _network_view(
            "parameters", "Parameters", parameters, (c.WIDTHS, c.FILTERS, c.SIZE, c.VOCABULARY, c.WEIGHTS)
        ),
        _view("channels", "Channels first", channels, (c.TEXT, c.SIZE), tab=_TENSOR, listed=False),
        _view("rows", "Words as rows", rows, (c.CORPUS, c.TEXT, c.SIZE), tab=_TENSOR, listed=False),
    ],
    card=CARD,
    opening={VIEW: "shapes"},
    experiments=EXPERIMENTS,
    exercises=EXERCISES,
    snippets=snippets,
    equations=equations,
    onward=train_with(
        c.ALONG_HEIGHT, c.MASK, more=_for_training, used=(c.FORMAT, c.WIDTHS, c.EXPLAIN, *_SIZES)
    ),
    other_controls=(c.SENTENCE, c.FILTER, c.EXPLAIN, c.RUN),
)
