"""A typed list of gradients for one weight, as an exam gives it, and every term of every step."""

from dataclasses import dataclass, replace
from typing import Any

from looplab.engine.checks import Floats, InputError
from looplab.lessons.adam.model.descent import Trajectory, descend
from looplab.lessons.adam.model.problems import Landscape, Script
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import alters_gradient, decay_moves, step_terms
from looplab.lessons.kit.model.typed_numbers import read_numbers

MOST_GRADIENTS = 50


@dataclass(frozen=True)
class ListedGradients(Landscape):
    """Takes the place of a loss in the Code tab's scripts. It has one weight, which starts at `start_x`."""

    listed: tuple[float, ...] = ()

    @property
    def start(self) -> Any:
        return (self.start_x,)


def read_gradients(text: str) -> tuple[float, ...]:
    """The numbers in "2, -1, 0.5" or "[2 −1 0.5]". It can be a Text control's `check`."""
    gradients = read_numbers(text)
    if not 1 <= len(gradients) <= MOST_GRADIENTS:
        raise InputError(f"The list may have 1 to {MOST_GRADIENTS} gradients, and has {len(gradients)}.")
    if max(map(abs, gradients)) > 1e100:
        raise InputError("A gradient may be at most 1e100 in size.")
    return gradients


def listed_script(gradients: tuple[float, ...], start: float, precision: str) -> Script:
    return Script("listed", listed=gradients, origin=start, precision=precision)


def listed_run(
    gradients: tuple[float, ...], recipe: Recipe, start: float = 0.0, precision: str = "float64"
) -> tuple[Trajectory, Recipe]:
    """The run, in which only the first weight counts, and the recipe that made it."""
    # One weight's norm is its size, whatever the script's other weight does.
    recipe = replace(recipe, clip="element" if recipe.clip == "norm" else recipe.clip, second_rate=1.0)
    script = listed_script(gradients, start, precision)
    return descend(script, recipe.make(script.steps)), recipe


def term_table(run: Trajectory, recipe: Recipe) -> dict[str, Floats]:
    """A column [T] for each term that this optimizer has, in the order in which a step works them out.

    t, rate, gradient, g (only if clipping, rescaling or decay can change it), m, v, v_used (AMSGrad), m_hat,
    v_hat, direction (Nesterov), divisor, step, decay (if it is decoupled), and w after the step.
    An overflow ends the table.
    """
    terms, name = step_terms(run, recipe), recipe.optimizer
    columns = {
        "rate": (terms.rate, True),
        "gradient": (run.grads, True),
        "g": (terms.g, alters_gradient(recipe)),
        "m": (terms.m, name in ("momentum", "nesterov", "adam")),
        "v": (run.v, recipe.has("epsilon")),
        "v_used": (run.v_used, name == "adam" and recipe.amsgrad),
        "m_hat": (terms.m_hat, name == "adam"),
        "v_hat": (run.v_used / terms.c2[:, None], name == "adam"),
        "direction": (terms.m_hat, name == "nesterov"),
        "divisor": (terms.root_v_hat + terms.epsilon[:, None], recipe.has("epsilon")),
        "step": (terms.step, True),
        "decay": (decay_moves(run, recipe, terms), recipe.weight_decay > 0 and recipe.decay == "decoupled"),
        "w": (run.weights[1:], True),
    }
    return {"t": terms.t.astype(float)} | {key: both[:, 0] for key, (both, kept) in columns.items() if kept}
