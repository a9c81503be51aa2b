"""The terms of a run on which β₁, β₂ and ε act, and how much each of them matters to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import alters_gradient, step_terms


@dataclass(frozen=True)
class SliderTerms:
    """Arrays are [T, 2] unless marked, over the T steps from before any fault."""

    recipe: Recipe
    axes: tuple[int, ...]  # the weights that the loss depends on
    weight: int  # the one whose first gradient is larger, which no slider changes
    g: Floats
    m: Floats  # after Adam's correction
    root: Floats  # √v, likewise
    epsilon: Floats  # [T], as it stands beside `root`
    step: Floats

    @property
    def is_corrected(self) -> bool:
        return self.recipe.optimizer == "adam" and self.recipe.bias_correction

    @property
    def are_means(self) -> bool:
        """Whether m and v are weighted means of the gradients so far. If not, β also scales them."""
        return self.is_corrected and not self.recipe.begin_num_update

    @property
    def is_epsilon_plain(self) -> bool:
        """Added before the correction, ε counts as ε / √c₂."""
        return not self.is_corrected or self.recipe.epsilon_mode == "paper"

    @property
    def g_name(self) -> str:
        return "gradient, as used" if alters_gradient(self.recipe) else "gradient"

    @property
    def m_name(self) -> str:
        return "m̂" if self.is_corrected else "m"

    @property
    def root_name(self) -> str:
        return "√v̂" if self.is_corrected else "√v"

    @property
    def uphill_steps(self) -> int:
        """How often the weight moved with its gradient, and not against it."""
        return int((np.sign(self.step[:, self.weight]) * np.sign(self.g[:, self.weight]) > 0).sum())

    @cached_property
    def epsilon_shares(self) -> Floats:
        """ε's share of each divisor, which is by how much it shortens that step. A step of 0 has none."""
        divisor, moved = self.root + self.epsilon[:, None], self.step != 0
        shares: Floats = (self.epsilon[:, None] / divisor.clip(1e-300))[moved]
        return shares


def slider_terms(run: Trajectory, recipe: Recipe, axes: tuple[int, ...]) -> SliderTerms | None:
    """None if the run broke in its first step."""
    count = run.steps - bool(run.fault)
    if not count:
        return None
    parts = step_terms(run, recipe)
    m = parts.m_hat if recipe.optimizer == "adam" else parts.m
    weight = max(axes, key=lambda each: abs(run.grads[0, each]))
    # A weight that the loss lacks stays where it is, though its step is 0 / 0 when ε is 0.
    step = np.where([0 in axes, 1 in axes], parts.step, 0.0)
    terms = (parts.g, m, parts.root_v_hat, parts.epsilon, step)
    return SliderTerms(recipe, axes, weight, *(term[:count] for term in terms))
