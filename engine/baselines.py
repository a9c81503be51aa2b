"""The optimizers that led to Adam, in PyTorch's form.

As in Adam, numeric settings broadcast against the weights, and the rate may be a schedule. Each also takes,
by keyword only, the settings for weight decay and clipping that `Shared` lists.
"""

from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, flag
from looplab.engine.optimizer import Optimizer, Rate, Shared, Stored, Terms
from looplab.engine.optimizer_settings import differs, numeric, setting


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

    def rule(self, g: Floats, state: SGDState, lr: Any, stored: Stored) -> tuple[SGDState, Terms]:
        beta, m, direction = self.momentum, state.m, g
        if differs(beta, 0):
            m = stored(beta * m + g)  # m ← β m + g
            direction = stored(g + beta * m) if self.nesterov else m  # Nesterov looks one step ahead
        step = -lr * direction  # w ← w − lr · direction
        return SGDState(state.t + 1, m), {"direction": direction, "step": step}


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

    def rule(self, g: Floats, state: AdaGradState, lr: Any, stored: Stored) -> tuple[AdaGradState, Terms]:
        v = stored(state.v + g * g)  # v ← v + g²
        divisor = stored(np.sqrt(v) + self.epsilon)
        step = -lr * (g / divisor)  # w ← w − lr · g / (√v + ε)
        return AdaGradState(state.t + 1, v), {"divisor": divisor, "step": step}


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

    def rule(self, g: Floats, state: RMSPropState, lr: Any, stored: Stored) -> tuple[RMSPropState, Terms]:
        v = stored(self.rho * state.v + (1 - self.rho) * g * g)  # v ← ρ v + (1 − ρ) g²
        divisor = stored(np.sqrt(v) + self.epsilon)
        step = -lr * (g / divisor)  # w ← w − lr · g / (√v + ε)
        return RMSPropState(state.t + 1, v), {"divisor": divisor, "step": step}
