"""Lets a view of another lesson read one of the visitor's finished training runs.

Lessons may not import each other. So the train page offers its runs here, and puts a run's key into the link
to the other page. A view there calls `trained_run(settings.visitor, key)`. Its scene then belongs to that one
visitor, like any scene that reads an upload.
"""

from collections.abc import Callable
from dataclasses import dataclass

from looplab.engine import Corpus, InputError
from looplab.engine.training.classifier import Classifier
from looplab.lessons.kit.declare.visitor import Visitor


@dataclass(frozen=True, eq=False)
class TrainedRun:
    """Keep it for one drawing only, or the server can't free its weights and its texts."""

    name: str  # as the train page calls it, such as "Run B"
    classifier: Classifier  # with its frozen vectors, if it has any
    accuracy: float  # on the held-out texts, after the last epoch
    texts: Corpus  # those that it was trained on


# Gives None for an unknown key. It raises InputError if the run has lost its weights or its texts.
Finder = Callable[[Visitor, str], TrainedRun | None]


@dataclass
class _Offer:
    find: Finder | None = None


def offer_runs(visitor: Visitor, find: Finder) -> None:
    """Say how this visitor's runs are found. The train page calls it before it links to one."""
    visitor.own("offered runs", _Offer).find = find


def trained_run(visitor: Visitor, key: str) -> TrainedRun:
    """The visitor's finished run with this key. Raises InputError, with advice, if it is gone."""
    find = visitor.own("offered runs", _Offer).find
    run = find(visitor, key) if find else None
    if run is None:
        raise InputError(
            "This link names a training run that this browser tab does not have. A tab keeps its latest six "
            "runs until it is reloaded. Train the model on the Train page, and open it from there."
        )
    return run
