"""Your gradients: a typed list for one weight, as an exam gives it, and every term of every step."""

from dataclasses import replace

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.adam.controls.optimizer import BETA1, BETA2, FOLDS, LR, OPTIMIZER, recipe
from looplab.lessons.adam.controls.surface import GROUND, PRECISION
from looplab.lessons.adam.model.causes import cure_of_fault
from looplab.lessons.adam.model.gradient_list import (
    MOST_GRADIENTS,
    listed_run,
    listed_script,
    read_gradients,
    term_table,
)
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import step_terms
from looplab.lessons.adam.snippets.listed import listed_snippets
from looplab.lessons.adam.views.drawn_run import DrawnRun, csv_cells
from looplab.lessons.adam.views.rule import rule, telling_digits
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.adam.views.steps_table import steps_table
from looplab.lessons.kit.declare.controls import Number, Text
from looplab.lessons.kit.declare.downloads import TableDownload
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.optimizer_controls import MOMENTUM, OPTIMIZER_NAMES, RHO
from looplab.lessons.kit.declare.scene import Scene, Scrubber
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.arithmetic import MOST_DIGITS
from looplab.lessons.kit.text import counted, format_number

GRADIENTS = Text(
    "gradients",
    "Gradients, one for each step",
    "2, -1, 0.5, 3",
    "The gradients of one weight, separated by commas or spaces. They take the place of the loss.",
    longest=600,
    check=read_gradients,
    rule=f"a list of up to {MOST_GRADIENTS} numbers",
)
FIRST_WEIGHT = Number(
    "first_weight", "Starting weight", 1.0, "The weight before step 1.", least=-100, most=100
)
# An exam gives the learning rate, so another optimizer keeps it.
_OPTIMIZER = replace(OPTIMIZER, keeps=(LR,))


def typed_run(settings: Settings) -> tuple[tuple[float, ...], Recipe, float, str]:
    """The gradients, the optimizer, the first weight and the float type."""
    return read_gradients(settings[GRADIENTS]), recipe(settings), settings[FIRST_WEIGHT], settings[PRECISION]


def draw(settings: Settings) -> Scene:
    gradients, given, start, precision = typed_run(settings)
    run, chosen = listed_run(gradients, given, start, precision)
    cure = cure_of_fault(listed_script(gradients, start, precision), chosen, run.fault)
    terms = term_table(run, chosen)
    shown = DrawnRun(OPTIMIZER_NAMES[chosen.optimizer], run, cure=cure, weights=("w", "w"))
    sums = {"w": start} | ({"v": 0.0} if chosen.optimizer == "adagrad" else {})  # with their first values
    digits = {
        key: np.maximum.accumulate(telling_digits(np.append(first, terms[key][:-1]), terms[key]))
        for key, first in sums.items()
    }
    return Scene(
        _summary(shown.name, start, terms, digits),
        [[steps_table(terms, digits)], [rule(chosen, run, step_terms(run, chosen), 0, "w")]],
        scrubber=Scrubber("Step", terms["t"] - chosen.begin_num_update, form=".0f", start=0),
        warning=warning(settings, [shown]),
        downloads=[
            TableDownload("Table CSV", "steps.csv", lambda: {key: csv_cells(terms[key]) for key in terms})
        ],
    )


def _summary(name: str, start: float, terms: dict[str, Floats], digits: dict[str, Ints]) -> str:
    last = {key: format_number(terms[key][-1], digits.get(key, [4])[-1]) for key in "mvw" if key in terms}
    kept = " and ".join(f"{key} = {last[key]}" for key in "mv" if key in last)
    first = format_number(start, MOST_DIGITS)
    moved = f"moves the weight from {first} to {last['w']}"
    if first == last["w"]:
        moved = f"leaves the weight where it began, at {first}"
    return f"In {counted(len(terms['t']), 'step')}, {name} {moved}{f', and ends with {kept}' * bool(kept)}."


VIEW = View(
    "gradients",
    "Your gradients",
    draw,
    (_OPTIMIZER, GRADIENTS, FIRST_WEIGHT, LR, MOMENTUM, RHO, BETA1, BETA2),
    folds={name: group for name, group in FOLDS.items() if group != GROUND},
    snippets=lambda settings: listed_snippets(*typed_run(settings)),
)
