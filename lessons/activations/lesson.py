"""The activations lesson's declaration."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from lessons.activations import controls as c
from lessons.activations.backwards import backwards
from lessons.activations.bell import bell_curve
from lessons.activations.cell import inside, over_time
from lessons.activations.curves import curves
from lessons.activations.experiments import EXPERIMENTS
from lessons.activations.pairs import all_pairs
from lessons.activations.sigmoids import three_gates
from lessons.activations.snippets import snippets
from lessons.activations.table import table
from lessons.kit import widgets
from lessons.kit.lesson import Controls, Lesson, View
from lessons.kit.scene import Scene
from lessons.kit.settings import Settings
from lessons.kit.shared import CELL, GATE, OUT

LSTM_FOLDS: dict[str, Controls] = {
    "Input and padding": (c.SIGNAL, c.TYPED, c.STEPS, c.PADS, c.LENGTHS),
    "Edit the weights": (c.WEIGHTS, *c.GATE_WEIGHTS.values(), c.UNITS, c.SEED, c.FORGET_BIAS),
    "Peepholes, clip and start": (c.PEEPHOLES, c.PEEPHOLE_WEIGHTS, c.CELL_CLIP, c.C0),
}


def _parameters(kinds: Callable[[Settings], Iterable[str]]) -> Callable[[Settings], None]:
    """Sliders for the α and β of the functions in use."""
    return lambda settings: widgets.draw_all(c.parameters_of(kinds(settings)), settings)


def _lstm_view(key: str, label: str, draw: Callable[[Settings], Scene], main: Controls) -> View:
    folds = {"Activations": c.PLACES, **LSTM_FOLDS}
    return View(key, label, draw, main, folds=folds, side=_parameters(c.placed))


CELL_VIEW = _lstm_view("cell", "The cell", inside, (c.WEIGHTS, c.SIGNAL, c.TYPED, c.FORGET_BIAS, c.UNIT))

LESSON = Lesson(
    Path(__file__).parent,
    "Why sigmoid gates and a tanh cell?",
    [
        View(
            "curves",
            "Curves",
            curves,
            (c.SHOW, c.LAYOUT, c.PROBE),
            folds={"In the LSTM": c.PLACES},
            side=_parameters(lambda settings: settings[c.SHOW]),
        ),
        View(
            "spread",
            "Many inputs",
            bell_curve,
            (c.FUNCTION, c.MEAN, c.SPREAD),
            side=_parameters(lambda settings: [settings[c.FUNCTION]]),
        ),
        CELL_VIEW,
        _lstm_view("backwards", "Backwards", backwards, (c.FORGET_BIAS, GATE, CELL, c.WEIGHTS, c.RNN_GAIN)),
        _lstm_view("pairs", "All pairs", all_pairs, (c.MEASURE, c.FORGET_BIAS, GATE, CELL, OUT)),
        View("table", "Table", table, (c.SHOW,), side=_parameters(lambda settings: settings[c.SHOW])),
        replace(CELL_VIEW, key="time", label="Over time", draw=over_time, listed=False),
        View("sigmoids", "Three gates", three_gates, (c.FORGET_BIAS, c.STEPS, c.C0), listed=False),
    ],
    experiments=EXPERIMENTS,
    snippets=snippets,
    train_with=c.PLACES,
    other_controls=c.parameters_of(c.PARAMETERS),
)
