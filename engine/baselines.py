"""The steps that led to Adam, in PyTorch's form. `learning_rate` broadcasts against the weights."""

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, bounded, number, one_of
from looplab.engine.optimizer import Optimizer, State, fit

BASELINES = ("sgd", "momentum", "nesterov", "adagrad", "rmsprop")


class Baseline(Optimizer):
    """One of `BASELINES`. `beta` is the momentum, or RMSProp's decay of v."""

    def __init__(self, kind: str, learning_rate: ArrayLike, beta: float = 0.9, epsilon: float = 1e-8) -> None:
        self.kind = one_of("kind", kind, BASELINES)
        self.learning_rate = bounded("learning_rate", learning_rate, least=0).copy()
        self.beta = number("beta", beta, least=0, below=1)
        self.epsilon = number("epsilon", epsilon, least=0)

    def init(self, weights: ArrayLike) -> State:
        """The state before the first step."""
        state = super().init(weights)
        fit("learning_rate", self.learning_rate, state.m)
        return state

    def update(self, weights: Floats, grad: Floats, state: State) -> tuple[Floats, State]:
        """`step` without its checks."""
        m, v, direction = state.m, state.v, grad
        if self.kind in ("momentum", "nesterov"):
            m = self.beta * m + grad  # a sum, where Adam's m is a mean
            direction = m if self.kind == "momentum" else grad + self.beta * m
        elif self.kind in ("adagrad", "rmsprop"):
            # AdaGrad never forgets, so its steps can only shrink. RMSProp's v fades.
            v = v + grad * grad if self.kind == "adagrad" else self.beta * v + (1 - self.beta) * grad * grad
            direction = grad / (np.sqrt(v) + self.epsilon)
        moved = weights - self.learning_rate * direction
        return moved.astype(weights.dtype, copy=False), State(state.t + 1, m, v, v)
