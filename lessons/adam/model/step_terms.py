"""The inside of Adam's steps, worked out from a finished run, and β seen as memory."""

from dataclasses import dataclass

import numpy as np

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
    divisor: Floats  # what m is divided by, rounded to the run's float type
    step: Floats  # what the rule adds to the weights, besides decoupled decay

    @property
    def epsilon_rules(self) -> Bools:
        """Where ε is the larger part of the divisor."""
        return self.epsilon[:, None] > self.root_v_hat


@np.errstate(all="ignore")  # the last step may be the one that broke
def step_terms(run: Trajectory, recipe: Recipe) -> StepTerms:
    """The terms of a run that `recipe` made."""
    adam, t = recipe.adam(run.steps), recipe.begin_num_update + 1 + np.arange(run.steps)
    c1, c2 = (np.broadcast_to(c, t.shape)[:, None] for c in adam.corrections(t))
    rate = recipe.rates(run.steps)[:, None] * [1, recipe.second_rate]
    m_hat, root_v_hat = run.m / c1, np.sqrt(run.v_used / c2)
    # The "hat" form is the paper's with the top and bottom of its fraction multiplied by √c₂, except for ε.
    scale = np.sqrt(c2) if recipe.epsilon_mode == "hat" else np.ones_like(c2)
    divisor = (root_v_hat * scale + recipe.epsilon).astype(run.precision).astype(np.float64)
    return StepTerms(
        t=t,
        rate=rate,
        g=adam.prepare(run.weights[:-1].astype(run.precision), run.grads).astype(np.float64),
        c1=c1[:, 0],
        c2=c2[:, 0],
        m_hat=m_hat,
        root_v_hat=root_v_hat,
        epsilon=recipe.epsilon / scale[:, 0],
        divisor=divisor,
        step=-rate * m_hat * scale / divisor,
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
