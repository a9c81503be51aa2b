"""A typed list of gradients for one weight, as an exam gives it, and every term of every step."""

import re
from dataclasses import replace

from looplab.engine.checks import Floats, InputError
from looplab.lessons.adam.model.descent import Trajectory, descend
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import step_terms

MOST_GRADIENTS = 50


def read_gradients(text: str) -> tuple[float, ...]:
    """The numbers in "2, -1, 0.5" or "[2 −1 0.5]". It can be a Text control's `check`."""
    inside = text.strip().strip("[]()").strip().replace("−", "-")
    # "2,3" is two gradients, as a link gives them. But "0,5 0,7" and "1,500" may be meant otherwise.
    if re.search(r"\d,\d" if re.search(r"[\s;]", inside) else r"\d,0\d|^[-+]?\d,\d{3}$", inside):
        raise InputError("A comma between two digits is unclear here. Write the list as 0.5, 1000, -2.")
    entries = re.split(r"\s*[,;]\s*|\s+", inside)
    if len(entries) > MOST_GRADIENTS:
        raise InputError(f"The list may have at most {MOST_GRADIENTS} gradients, and has {len(entries)}.")
    for place, entry in enumerate(entries, 1):
        plain = re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?", entry, re.ASCII | re.IGNORECASE)
        if not plain or abs(float(entry)) > 1e100:
            raise InputError(f"Gradient {place}, “{entry[:20]}”, is not a number such as 2, -0.5 or 1e-3.")
    return tuple(map(float, entries))


def listed_run(
    gradients: tuple[float, ...], recipe: Recipe, start: float = 0.0, precision: str = "float64"
) -> tuple[Trajectory, Recipe]:
    """The run, in which only the first weight counts, and the recipe that made it."""
    # One weight's norm is its size, whatever the script's other weight does.
    recipe = replace(recipe, clip="element" if recipe.clip == "norm" else recipe.clip, second_rate=1.0)
    script = Script("listed", listed=gradients, origin=start, precision=precision)
    return descend(script, recipe.make(script.steps)), recipe


def term_table(run: Trajectory, recipe: Recipe) -> dict[str, Floats]:
    """A column [T] for each term that this optimizer has, in the order in which a step works them out.

    t, rate, gradient, g (only if clipping, rescaling or decay can change it), m, v, v_used (AMSGrad), m_hat,
    v_hat, direction (Nesterov), divisor, step, and w after the step. An overflow ends the table.
    """
    terms, name = step_terms(run, recipe), recipe.optimizer
    coupled = recipe.weight_decay > 0 and recipe.decay == "coupled"
    columns = {
        "rate": (terms.rate, True),
        "gradient": (run.grads, True),
        "g": (terms.g, recipe.clip != "off" or recipe.rescale_grad != 1 or coupled),
        "m": (terms.m, name in ("momentum", "nesterov", "adam")),
        "v": (run.v, recipe.has("epsilon")),
        "v_used": (run.v_used, name == "adam" and recipe.amsgrad),
        "m_hat": (terms.m_hat, name == "adam"),
        "v_hat": (run.v_used / terms.c2[:, None], name == "adam"),
        "direction": (terms.m_hat, name == "nesterov"),
        "divisor": (terms.root_v_hat + terms.epsilon[:, None], recipe.has("epsilon")),
        "step": (terms.step, True),
        "w": (run.weights[1:], True),
    }
    return {"t": terms.t.astype(float)} | {key: both[:, 0] for key, (both, kept) in columns.items() if kept}
