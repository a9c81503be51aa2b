"""The inside of a run's steps, as the engine's rule gives it for a finished run, and β seen as memory."""

from dataclasses import dataclass

import numpy as np

from looplab.engine import SGD, Adam
from looplab.engine.checks import Bools, Floats, Ints
from looplab.engine.optimizers.equations import adam_estimates
from looplab.engine.optimizers.optimizer import stored
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.recipes import Recipe


@dataclass(frozen=True)
class StepTerms:
    """Every term of T steps. Arrays are [T, 2] unless marked.

    Every optimizer's step is −rate · m_hat / (root_v_hat + epsilon), so all use Adam's names. For the others
    c₁ and c₂ are 1, and `m_hat` is what they step along: m for momentum, g + βm for Nesterov, or else g.
    SGD, momentum and Nesterov divide by nothing: `root_v_hat` and `divisor` are 1, and `epsilon` is 0.
    """

    t: Ints  # [T], the update's number
    rate: Floats
    g: Floats  # the gradient after rescaling, clipping and coupled decay
    m: Floats  # 0 for an optimizer that has none
    c1: Floats  # [T]
    c2: Floats  # [T]
    m_hat: Floats  # m / c₁
    root_v_hat: Floats  # √(v / c₂)
    epsilon: Floats  # [T], ε as it stands beside √(v / c₂): the "hat" form makes it ε / √c₂
    divisor: Floats  # √(v / c₂) + ε, or √v + ε in the "hat" form
    step: Floats  # what the rule adds to the weights, besides decoupled decay

    @property
    def epsilon_rules(self) -> Bools:
        """Where ε is the larger part of the divisor."""
        return self.epsilon[:, None] > self.root_v_hat


@np.errstate(all="ignore")  # the last step may be the one that broke
def step_terms(run: Trajectory, recipe: Recipe) -> StepTerms:
    """The terms of a run that `recipe` made. Its rule takes all T steps again at once, one in each row."""
    optimizer, t = recipe.make(run.steps), recipe.begin_num_update + 1 + np.arange(run.steps)
    rate = recipe.rates(run.steps)[:, None] * [1, recipe.second_rate]
    g = optimizer.prepare(run.weights[:-1].astype(run.precision), run.grads.astype(run.precision))
    kept = (getattr(run, name) for name in optimizer.State._fields[1:])
    before = (np.vstack([[0, 0], after[:-1]]).astype(run.precision) for after in kept)
    step, _ = optimizer.apply_rule(g, optimizer.State(t[:, None] - 1, *before), rate)
    g, kind, ones = g.astype(np.float64), np.dtype(run.precision), np.ones((run.steps, 1))
    c1 = c2 = ones
    if isinstance(optimizer, Adam):
        c1, c2 = (c * ones for c in optimizer.corrections(t[:, None]))
        m_hat, root_v_hat = adam_estimates(run.m, run.v_used, c1, c2)
        epsilon = optimizer.epsilon_beside_root_v_hat(c2, kind) * ones
    elif isinstance(optimizer, SGD):
        m_hat, root_v_hat, epsilon = optimizer.direction(g, run.m), np.ones_like(g), 0 * ones
    else:
        m_hat, root_v_hat, epsilon = g, np.sqrt(run.v), stored(recipe.epsilon, kind) * ones
    return StepTerms(
        t=t,
        rate=rate,
        g=g,
        # With a momentum of 0 the engine keeps no m, since m is g.
        m=g if recipe.has("momentum") and not recipe.momentum else run.m,
        c1=c1[:, 0],
        c2=c2[:, 0],
        m_hat=m_hat,
        root_v_hat=root_v_hat,
        epsilon=epsilon[:, 0],
        divisor=(root_v_hat + epsilon) * (c2**0.5 if recipe.epsilon_mode == "hat" else 1),
        step=step.astype(np.float64),
    )


def alters_gradient(recipe: Recipe) -> bool:
    """Whether the rule's g can differ from the gradient, by clipping, rescaling or coupled decay."""
    coupled = recipe.weight_decay > 0 and recipe.decay == "coupled"
    return recipe.clip != "off" or recipe.rescale_grad != 1 or coupled


@np.errstate(all="ignore")
def decay_moves(run: Trajectory, recipe: Recipe, terms: StepTerms) -> Floats:
    """What decoupled decay adds to the weights besides the step: −lr · λ · w, [T, 2]."""
    return -terms.rate * recipe.weight_decay * run.weights[:-1]


def angle_between(before: Floats, after: Floats) -> Floats:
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


def noise_left(beta: float, steps: float = np.inf) -> float:
    """The spread of m̂ after so many steps of noise with spread 1: the root of Σ ((1 − β) βᵏ / c₁)²."""
    return float(np.sqrt((1 - beta) / (1 + beta) * (1 + beta**steps) / (1 - beta**steps)))
