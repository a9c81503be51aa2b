"""The inside of Adam's steps, as the engine's rule gives it for a finished run, and β seen as memory."""

from dataclasses import dataclass

import numpy as np

from looplab.engine.adam import AdamState
from looplab.engine.checks import Bools, Floats, Ints
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.recipes import Recipe


@dataclass(frozen=True)
class StepTerms:
    """Every term of T steps. Arrays are [T, 2] unless marked."""

    t: Ints  # [T], the update's number
    rate: Floats
    g: Floats  # the gradient after rescaling, clipping and coupled decay
    c1: Floats  # [T]
    c2: Floats  # [T]
    m_hat: Floats  # m / c₁
    root_v_hat: Floats  # √(v / c₂)
    epsilon: Floats  # [T], ε as it stands beside √(v / c₂): the "hat" form makes it ε / √c₂
    divisor: Floats  # √(v / c₂) + ε, or √v + ε in the "hat" form; in float16, as it was rounded
    step: Floats  # what the rule adds to the weights, besides decoupled decay

    @property
    def epsilon_rules(self) -> Bools:
        """Where ε is the larger part of the divisor."""
        return self.epsilon[:, None] > self.root_v_hat


@np.errstate(all="ignore")  # the last step may be the one that broke
def step_terms(run: Trajectory, recipe: Recipe) -> StepTerms:
    """The terms of a run that `recipe` made. Adam's rule takes all T steps again at once, one in each row."""
    adam, t = recipe.adam(run.steps), recipe.begin_num_update + 1 + np.arange(run.steps)
    rate = recipe.rates(run.steps)[:, None] * [1, recipe.second_rate]
    g = adam.prepare(run.weights[:-1].astype(run.precision), run.grads.astype(run.precision))
    before = (np.vstack([[0, 0], after[:-1]]).astype(run.precision) for after in (run.m, run.v, run.v_used))
    _, found = adam.apply_rule(g, AdamState(t[:, None] - 1, *before), rate)
    terms = {name: np.full(g.shape, term, np.float64) for name, term in found.items()}
    return StepTerms(
        t=t,
        rate=rate,
        g=g.astype(np.float64),
        c1=terms["c1"][:, 0],
        c2=terms["c2"][:, 0],
        m_hat=terms["m_hat"],
        root_v_hat=terms["root_v_hat"],
        epsilon=terms["epsilon"][:, 0],
        divisor=terms["divisor"] * terms["scale"],
        step=terms["step"],
    )


def turn(before: Floats, after: Floats) -> Floats:
    """The angle in degrees between vectors [..., 2]; 0 if either is zero."""
    cross = before[..., 0] * after[..., 1] - before[..., 1] * after[..., 0]
    angle: Floats = np.degrees(np.abs(np.arctan2(cross, (before * after).sum(axis=-1) + 0.0)))
    return angle


def memory(beta: float, ages: Ints) -> Floats:
    """The weight that a running mean gives to the gradient of `ages` steps ago, if the newest has 1."""
    return np.float64(beta) ** ages


def horizon(beta: float) -> float:
    """About how many steps a running mean remembers."""
    return 1 / (1 - beta)


def noise_left(beta: float) -> float:
    """The spread of a long running mean of noise with spread 1: the root of Σ ((1 − β) βᵏ)²."""
    return float(np.sqrt((1 - beta) / (1 + beta)))
