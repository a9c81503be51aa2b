"""The activations lesson's declaration."""

from dataclasses import replace
from pathlib import Path

from looplab.lessons.activations import controls as c
from looplab.lessons.activations.card import CARD
from looplab.lessons.activations.exercises import EXERCISES
from looplab.lessons.activations.experiments import EXPERIMENTS
from looplab.lessons.activations.how_it_works import equations
from looplab.lessons.activations.snippets.frameworks import snippets
from looplab.lessons.activations.snippets.plain_rnn import rnn_snippets
from looplab.lessons.activations.views.all_pairs import all_pairs
from looplab.lessons.activations.views.backwards import backwards
from looplab.lessons.activations.views.cell import cell_view, over_time
from looplab.lessons.activations.views.curves import curves
from looplab.lessons.activations.views.function_table import function_table
from looplab.lessons.activations.views.input_distribution import input_distribution
from looplab.lessons.activations.views.plain_rnn import plain_rnn
from looplab.lessons.activations.views.three_gates import three_gates
from looplab.lessons.kit.declare.lesson import VIEW, Controls, Lesson, View
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import CELL, GATE, train_with

OF_DRAWN = c.parameters_for(c.drawn)
OF_ALL = c.parameters_for(lambda _: c.PARAMETERS)
OF_THE_LSTM = c.parameters_for(c.in_the_lstm)
FOLDS: dict[str, Controls] = {
    "Activations, α and β": (*c.ROLES, *OF_THE_LSTM),
    "Input, length and padding": (c.SIGNAL, c.TYPED, c.STEPS, c.PADS, c.LENGTHS),
    "Edit the weights": (c.WEIGHTS, *c.GATE_WEIGHTS.values(), c.UNITS, c.SEED, c.FORGET_BIAS),
    "Peepholes, clip and start": (c.PEEPHOLES, c.PEEPHOLE_WEIGHTS, c.CELL_CLIP, c.C0),
}
CURVES = View(
    "curves",
    "Functions and slopes",
    curves,
    (c.PROBE, c.SHOW, c.SECOND_CHART, c.LAYOUT),
    tab="Curves",
    folds={"α, β and the LSTM": (*OF_DRAWN, *c.ROLES)},
)
CELL_VIEW = View(
    "cell",
    "LSTM cell",
    cell_view,
    (c.WEIGHTS, c.SIGNAL, c.TYPED, c.STEPS, c.FORGET_BIAS, c.UNITS, *OF_THE_LSTM),
    folds=FOLDS,
)
VIEWS = [
    CURVES,
    View(
        "spread",
        "Saturation",
        input_distribution,
        (c.FUNCTION, c.MEAN, c.SPREAD),
        tab="Curves",
        folds={"α and β": OF_ALL},
    ),
    View("table", "Formulas", function_table, (c.SHOW,), tab="Curves", folds={"α and β": OF_ALL}),
    CELL_VIEW,
    View(
        "rnn",
        "Plain RNN",
        plain_rnn,
        (c.RNN_GAIN, c.RNN_INPUT, c.RNN_ACTIVATION, *c.parameters_for(lambda settings: [settings[CELL]])),
        tab="Gradient over time",
        snippets=rnn_snippets,
    ),
    View(
        "backwards",
        "LSTM and plain RNN",
        backwards,
        (c.WEIGHTS, c.FORGET_BIAS, GATE, CELL, c.RNN_GAIN),
        tab="Gradient over time",
        folds=FOLDS,
    ),
    View(
        "grid",
        "Activation pairs",
        all_pairs,
        (c.MEASURE, c.WEIGHTS, c.FORGET_BIAS, GATE, CELL),
        tab="Gradient over time",
        folds=FOLDS,
        live=False,
    ),
    replace(CELL_VIEW, key="time", label="Over time", draw=over_time, tab="LSTM cell", listed=False),
    View(
        "sigmoids",
        "Three gates",
        three_gates,
        (c.FORGET_BIAS, c.STEPS, c.C0),
        tab="LSTM cell",
        listed=False,
    ),
]


def _for_train(settings: Settings) -> dict[str, str]:
    """The model that is on show, and its size if one was chosen. The diagram's is too small to learn much."""
    link = {"model": "rnn"} if "rnn" in (settings[VIEW], settings.given.get("code_for")) else {}
    if c.UNITS.key in settings.given and c.UNITS.applies(settings):
        link["hidden"] = str(settings[c.UNITS])
    return link


LESSON = Lesson(
    Path(__file__).parent,
    "Which activation function, and why?",
    [replace(view, carries=(c.WEIGHTS,)) for view in VIEWS],
    card=CARD,
    experiments=EXPERIMENTS,
    exercises=EXERCISES,
    snippets=snippets,
    equations=equations,
    code_view="cell",
    # At −1 the three curves are far apart, and so are their slopes.
    # The counter never shuts its forget gate, so every tab shows a memory and a gradient that last.
    opening={c.PROBE: -1.0, c.WEIGHTS: "counter"},
    other_controls=(c.UNIT,),
    onward=train_with(*c.ROLES, c.FORGET_BIAS, c.SEED, more=_for_train, used=(c.UNITS,)),
)
