"""The activations lesson's declaration."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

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
from lessons.kit.controls import Control
from lessons.kit.lesson import Controls, Lesson, View
from lessons.kit.scene import Scene
from lessons.kit.settings import Settings
from lessons.kit.shared import CELL, GATE, OUT

LSTM_FOLDS: dict[str, Controls] = {
    "Activations": c.PLACES,
    "Input and padding": (c.SIGNAL, c.TYPED, c.STEPS, c.PADS, c.LENGTHS),
    "Weights": (c.WEIGHTS, *c.GATE_WEIGHTS.values(), c.UNITS, c.UNIT, c.SEED, c.FORGET_BIAS),
    "Peepholes, clip and start": (c.PEEPHOLES, c.PEEPHOLE_WEIGHTS, c.CELL_CLIP, c.C0),
}


def _lstm_view(key: str, label: str, draw: Callable[[Settings], Scene], *main: Control[Any]) -> View:
    return View(key, label, draw, (*main, *c.parameters_for(c.placed)), folds=LSTM_FOLDS)


OF_SHOWN = c.parameters_for(lambda settings: settings[c.SHOW])
OF_FUNCTION = c.parameters_for(lambda settings: [settings[c.FUNCTION]])
CELL_VIEW = _lstm_view("cell", "The cell", inside, c.WEIGHTS, c.SIGNAL, c.TYPED, c.FORGET_BIAS, c.STEPS)

LESSON = Lesson(
    Path(__file__).parent,
    "Why sigmoid gates and a tanh cell?",
    [
        View(
            "curves", "Curves", curves, (c.SHOW, c.LAYOUT, c.PROBE, *OF_SHOWN), folds={"The LSTM": c.PLACES}
        ),
        View("spread", "Many inputs", bell_curve, (c.FUNCTION, c.MEAN, c.SPREAD, *OF_FUNCTION)),
        CELL_VIEW,
        _lstm_view("backwards", "Backwards", backwards, c.FORGET_BIAS, GATE, CELL, c.STEPS, c.RNN_GAIN),
        _lstm_view("grid", "All pairs", all_pairs, c.MEASURE, c.FORGET_BIAS, GATE, CELL, OUT),
        View("table", "Table", table, (c.SHOW, *OF_SHOWN)),
        replace(CELL_VIEW, key="time", label="Over time", draw=over_time, listed=False),
        View("sigmoids", "Three gates", three_gates, (c.FORGET_BIAS, c.STEPS, c.C0), listed=False),
    ],
    experiments=EXPERIMENTS,
    snippets=snippets,
    train_with=c.PLACES,
)
