"""What Adam and its forerunners share: a state, and a pure, checked step."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, floats, refuse


class State(NamedTuple):
    """What an optimizer remembers. The arrays have the weights' shape and float type."""

    t: Any  # the number of the last update: an int, or an array of them
    m: Floats  # past gradients
    v: Floats  # past squared gradients
    v_used: Floats  # the v that the last step divided by: under AMSGrad, the largest so far


class Optimizer(ABC):
    """`state = optimizer.init(weights)`, then `weights, state = optimizer.step(weights, grad, state)`."""

    def init(self, weights: ArrayLike) -> State:
        """The state before the first step."""
        zeros = np.zeros_like(floats("weights", weights))
        return State(0, zeros, zeros, zeros)

    def step(self, weights: ArrayLike, grad: ArrayLike, state: State) -> tuple[Floats, State]:
        """The next weights and state. An overflow is a result: it gives inf or NaN, without a warning."""
        weights, grad = floats("weights", weights), floats("grad", grad)
        if grad.shape != weights.shape:
            refuse("grad's shape", grad.shape, f"that of the weights, {weights.shape}")
        if not isinstance(state, State):
            refuse("state", state, "what init or the last step returned")
        if state.m.shape != weights.shape:
            refuse("state's shape", state.m.shape, f"that of the weights, {weights.shape}")
        with np.errstate(all="ignore"):
            return self.update(weights, grad.astype(weights.dtype, copy=False), state)

    @abstractmethod
    def update(self, weights: Floats, grad: Floats, state: State) -> tuple[Floats, State]:
        """The rule itself, for arrays of one shape and float type."""


def fit(name: str, setting: object, weights: Floats) -> None:
    """Refuse an array of settings that would not broadcast to the weights' shape."""
    if isinstance(setting, np.ndarray):
        pairs = zip(setting.shape[::-1], weights.shape[::-1], strict=False)
        if setting.ndim > weights.ndim or any(ours not in (1, theirs) for ours, theirs in pairs):
            refuse(f"{name}'s shape", setting.shape, f"one that broadcasts to the weights' {weights.shape}")
