"""The scripts for a typed list of gradients, which run one weight."""

from dataclasses import replace

from looplab.lessons.adam.model.gradient_list import ListedGradients
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets.java import djl
from looplab.lessons.adam.snippets.python import keras, loop_lab, pytorch
from looplab.lessons.kit.declare.lesson import Snippet


def listed_snippets(
    gradients: tuple[float, ...], recipe: Recipe, start: float, precision: str
) -> list[Snippet]:
    problem = ListedGradients(listed=gradients, start_x=start, steps=len(gradients), precision=precision)
    return [write(problem, replace(recipe, second_rate=1.0)) for write in (pytorch, keras, djl, loop_lab)]
