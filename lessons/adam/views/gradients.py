"""Your gradients: a typed list for one weight, as an exam gives it, and every term of every step."""

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import BETA1, BETA2, FOLDS, LR, OPTIMIZER, recipe
from looplab.lessons.adam.controls.surface import GROUND, PRECISION
from looplab.lessons.adam.model.gradient_list import MOST_GRADIENTS, listed_run, read_gradients, term_table
from looplab.lessons.adam.model.step_terms import step_terms
from looplab.lessons.adam.views.drawn_run import DrawnRun, csv_cells
from looplab.lessons.adam.views.rule import rule
from looplab.lessons.adam.views.sentences import steps, warning
from looplab.lessons.adam.views.steps_table import steps_table
from looplab.lessons.kit.declare.controls import Number, Text
from looplab.lessons.kit.declare.downloads import TableDownload
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.optimizer_controls import MOMENTUM, OPTIMIZER_NAMES, RHO
from looplab.lessons.kit.declare.scene import Scene, Scrubber
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import format_number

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


def draw(settings: Settings) -> Scene:
    gradients, start = read_gradients(settings[GRADIENTS]), settings[FIRST_WEIGHT]
    run, chosen = listed_run(gradients, recipe(settings), start, settings[PRECISION])
    terms = term_table(run, chosen)
    shown = DrawnRun(OPTIMIZER_NAMES[chosen.optimizer], run, weights=("w", "w"))
    return Scene(
        _summary(shown.name, start, terms),
        [[steps_table(terms)], [rule(chosen, run, step_terms(run, chosen), 0, "w")]],
        scrubber=Scrubber("Step", terms["t"] - chosen.begin_num_update, form=".0f", start=0),
        warning=warning(settings, [shown]),
        downloads=[
            TableDownload("Table CSV", "steps.csv", lambda: {key: csv_cells(terms[key]) for key in terms})
        ],
    )


def _summary(name: str, start: float, terms: dict[str, Floats]) -> str:
    kept = " and ".join(f"{key} = {format_number(terms[key][-1], 4)}" for key in "mv" if key in terms)
    moved = f"moves the weight from {format_number(start, 6)} to {format_number(terms['w'][-1], 4)}"
    return f"In {steps(len(terms['t']))}, {name} {moved}{f', and ends with {kept}' * bool(kept)}."


VIEW = View(
    "gradients",
    "Your gradients",
    draw,
    (OPTIMIZER, GRADIENTS, FIRST_WEIGHT, LR, MOMENTUM, RHO, BETA1, BETA2),
    folds={name: group for name, group in FOLDS.items() if group != GROUND},
)
