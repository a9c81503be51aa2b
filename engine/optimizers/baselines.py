"""The optimizers that led to Adam, in PyTorch's form.

As in Adam, numeric settings broadcast against the weights, and the rate may be a schedule. Each also takes,
by keyword only, the settings for weight decay and clipping that `Shared` lists.
"""

from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from looplab.engine.checks import Floats, flag
from looplab.engine.optimizers import equations
from looplab.engine.optimizers.optimizer import Optimizer, Rate, Shared, stored
from looplab.engine.optimizers.settings import differs, numeric, setting


class SGDState(NamedTuple):
    t: Any
    m: Floats  # a fading sum of the gradients, where Adam's m is a mean


class SGD(Optimizer):
    """Steps against the gradient or, with momentum, against a fading sum of the gradients so far."""

    State = SGDState

    momentum = setting(numeric, least=0, below=1)
    nesterov = setting(flag)

    def __init__(
        self, learning_rate: Rate, momentum: ArrayLike = 0.0, nesterov: bool = False, **shared: Unpack[Shared]
    ) -> None:
        super().__init__(learning_rate, **shared)
        self.momentum, self.nesterov = momentum, nesterov

    def remember(self, g: Floats, state: SGDState) -> SGDState:
        m = equations.momentum_sum(state.m, g, self.momentum) if differs(self.momentum, 0) else state.m
        return SGDState(state.t + 1, m)

    def move(self, g: Floats, state: SGDState, lr: Any, kind: DTypeLike) -> Floats:
        return equations.gradient_step(self.direction(g, state.m), lr)

    def direction(self, g: Floats, m: Floats) -> Floats:
        """What it steps against."""
        if not differs(self.momentum, 0):
            return g
        return equations.nesterov_direction(m, g, self.momentum) if self.nesterov else m


class AdaGradState(NamedTuple):
    t: Any
    v: Floats  # the sum of all the squared gradients


class AdaGrad(Optimizer):
    """Divides the gradient by the root of its summed squares. It never forgets, so its rate only shrinks."""

    State = AdaGradState

    epsilon = setting(numeric, least=0)

    def __init__(self, learning_rate: Rate, epsilon: ArrayLike = 1e-8, **shared: Unpack[Shared]) -> None:
        super().__init__(learning_rate, **shared)
        self.epsilon = epsilon

    def remember(self, g: Floats, state: AdaGradState) -> AdaGradState:
        return AdaGradState(state.t + 1, equations.adagrad_sum(state.v, g))

    def move(self, g: Floats, state: AdaGradState, lr: Any, kind: DTypeLike) -> Floats:
        return equations.adaptive_step(g, stored(np.sqrt(state.v), kind), lr, stored(self.epsilon, kind))


class RMSPropState(NamedTuple):
    t: Any
    v: Floats  # the running mean of the squared gradient


class RMSProp(Optimizer):
    """AdaGrad with a v that fades, so that its rate can grow again. PyTorch calls `rho` alpha."""

    State = RMSPropState

    rho = setting(numeric, least=0, below=1)
    epsilon = setting(numeric, least=0)

    def __init__(
        self, learning_rate: Rate, rho: ArrayLike = 0.9, epsilon: ArrayLike = 1e-8, **shared: Unpack[Shared]
    ) -> None:
        super().__init__(learning_rate, **shared)
        self.rho, self.epsilon = rho, epsilon

    def remember(self, g: Floats, state: RMSPropState) -> RMSPropState:
        return RMSPropState(state.t + 1, equations.rmsprop_mean(state.v, g, self.rho))

    def move(self, g: Floats, state: RMSPropState, lr: Any, kind: DTypeLike) -> Floats:
        return equations.adaptive_step(g, stored(np.sqrt(state.v), kind), lr, stored(self.epsilon, kind))
