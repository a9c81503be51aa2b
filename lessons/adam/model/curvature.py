"""How sharply a loss bends, and the learning rate that this allows."""

from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.surfaces import hessian


class Curvatures(NamedTuple):
    """The eigenvalues of the Hessian at some points [...]. They are NaN at a kink or outside the domain."""

    least: Floats
    most: Floats  # the same as `least` for a formula in one variable
    exact: bool  # the loss is a quadratic, so they are the same everywhere

    @property
    def condition(self) -> Floats:
        """The condition number, most / least. It is NaN unless the loss bends upwards in every direction."""
        return self.most / np.where(self.least > 0, self.least, np.nan)


@np.errstate(all="ignore")
def _hessians(land: Landscape, weights: Floats) -> Floats:
    """[..., 2] → [..., n, n], for the n weights that the loss depends on."""
    slope, axes = land.surface.slope, list(land.axes)
    if land.surface.quadratic:
        found = hessian(slope, np.zeros_like(weights), 1.0)
    else:
        # Across a kink the answer depends on the distance, so two distances disagree.
        found, wider = hessian(slope, weights, np.reshape([1e-6, 2e-6], (2, *[1] * (weights.ndim - 1))))
        smooth = np.abs(found - wider).max(axis=(-1, -2)) <= 0.01 * np.abs(found).max(axis=(-1, -2)) + 1e-6
        found = np.where((smooth & np.isfinite(land.loss(weights)))[..., None, None], found, np.nan)
    return found if len(axes) == 2 else found[..., axes, :][..., axes]


def _eigenvalues(matrices: Floats) -> Floats:
    usable = np.expand_dims(np.isfinite(matrices).all(axis=(-1, -2)), -1)
    return np.where(usable, np.linalg.eigvalsh(np.where(usable[..., None], matrices, 0)), np.nan)


def curvatures(land: Landscape, weights: Floats) -> Curvatures:
    """At one point [2], or at every point of a run: `curvatures(land, run.weights)`."""
    matrices = _hessians(land, np.asarray(weights, np.float64))
    values = _eigenvalues(matrices)
    # Where the weights mix, as in (x + 3y)², rounding leaves a trace of a curvature that is really 0.
    trace = np.abs(values) < 1e-14 * np.abs(matrices[..., 0, -1:]) * (len(land.axes) == 2)
    values = np.where(trace, 0.0, values)
    return Curvatures(values[..., 0], values[..., -1], land.surface.quadratic)


def rate_limit(land: Landscape, recipe: Recipe, weights: Floats, **varied: Floats) -> Floats:
    """The rate above which SGD, momentum or Nesterov diverges, at points [..., 2]. Exact on a quadratic.

    For the largest curvature λ it is 2/λ, 2(1 + β)/λ and 2(1 + β)/((1 + 2β)λ). Rescaling, decay and the
    second weight's rate are allowed for. With clipping, a run above the limit only bounces.
    It is NaN for the adaptive optimizers, and where nothing bends upwards. For a map, pass one point
    and an array for `momentum` or `weight_decay`.
    """
    beta = np.asarray(varied.get("momentum", recipe.momentum))[..., None, None]
    decay = np.asarray(varied.get("weight_decay", recipe.weight_decay))[..., None, None] * np.eye(
        len(land.axes)
    )
    # At the limit the gradient flips its sign at every step. This is what the rule then multiplies it by.
    gains = {"sgd": 1 + 0 * beta, "momentum": 1 / (1 + beta), "nesterov": (1 + 2 * beta) / (1 + beta)}
    gain = gains.get(recipe.optimizer, np.nan * beta)
    pull = gain * recipe.rescale_grad * _hessians(land, np.asarray(weights, np.float64))
    pull = pull + (gain * decay if recipe.decay == "coupled" else decay)
    share = np.sqrt([1, recipe.second_rate])[list(land.axes)]
    largest = _eigenvalues(pull * share * share[:, None])[..., -1]
    return 2 / np.where(largest > 0, largest, np.nan)
