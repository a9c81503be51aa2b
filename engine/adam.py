"""Adam (Kingma and Ba, "Adam: A Method for Stochastic Optimization", 2015), with DJL's options."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, flag, one_of
from looplab.engine.optimizer import Optimizer, Rate, Stored, Terms
from looplab.engine.optimizer_settings import numeric, setting

EPSILON_MODES = ("hat", "paper")


class AdamState(NamedTuple):
    """What Adam remembers. The arrays have the weights' shape and float type."""

    t: Any  # the number of the last update: an int, or an array of them
    m: Floats  # the running mean of the gradient
    v: Floats  # the running mean of its square
    v_used: Floats  # the v that the last step divided by: under AMSGrad, the largest so far


class Adam(Optimizer):
    """Steps along the mean gradient m, divided by the gradient's typical size √v.

    Every numeric setting broadcasts against the weights: settings [K, 1] run K optimizers over
    weights [K, n], and `learning_rate` [n] is a rate per parameter. `learning_rate` may also be a
    schedule, a callable that is asked for t = `begin_num_update` + 1 first.

    `epsilon_mode` says where ε is added: "hat" to √v (DJL, Keras), "paper" to √(v / c₂) (PyTorch).
    `clip_grad` limits each element; `clip_norm` limits the length along the last axis.
    `decoupled` turns `weight_decay` from a term of the gradient into AdamW's shrinking.

    >>> adam = Adam(0.1)
    >>> weights, state = adam.step([1.0, 1.0], [1.0, -40.0], adam.init([1.0, 1.0]))
    >>> weights.round(6)
    array([0.9, 1.1])
    """

    State = AdamState

    beta1 = setting(numeric, least=0, below=1)
    beta2 = setting(numeric, least=0, below=1)
    epsilon = setting(numeric, least=0)
    epsilon_mode = setting(one_of, options=EPSILON_MODES)
    bias_correction = setting(flag)
    amsgrad = setting(flag)

    def __init__(
        self,
        learning_rate: Rate = 0.001,
        beta1: ArrayLike = 0.9,
        beta2: ArrayLike = 0.999,
        epsilon: ArrayLike = 1e-8,
        epsilon_mode: str = "hat",
        weight_decay: ArrayLike = 0.0,
        decoupled: bool = False,
        clip_grad: ArrayLike | None = None,
        rescale_grad: ArrayLike = 1.0,
        begin_num_update: ArrayLike = 0,
        bias_correction: bool = True,
        amsgrad: bool = False,
        clip_norm: ArrayLike | None = None,
    ) -> None:
        super().__init__(
            learning_rate, weight_decay, decoupled, clip_grad, clip_norm, rescale_grad, begin_num_update
        )
        self.beta1, self.beta2, self.epsilon, self.epsilon_mode = beta1, beta2, epsilon, epsilon_mode
        self.bias_correction, self.amsgrad = bias_correction, amsgrad

    def rule(self, g: Floats, state: AdamState, lr: Any, stored: Stored) -> tuple[AdamState, Terms]:
        """The paper's Algorithm 1. `stored` rounds a value in float16, and otherwise does nothing."""
        beta1, beta2, t = self.beta1, self.beta2, state.t + 1
        c1, c2 = self.corrections(t)
        # The "hat" form divides by √v + ε, which is √c₂ · (√v̂ + ε / √c₂). So it is the paper's with ε / √c₂.
        scale = c2**0.5 if self.epsilon_mode == "hat" else 1.0
        epsilon = self.epsilon / scale

        m = stored(beta1 * state.m + (1 - beta1) * g)  # m ← β₁ m + (1 − β₁) g
        v = stored(beta2 * state.v + (1 - beta2) * g * g)  # v ← β₂ v + (1 − β₂) g²
        v_used = np.maximum(state.v_used, v) if self.amsgrad else v
        m_hat = m / c1  # m̂ = m / (1 − β₁ᵗ)
        root_v_hat = np.sqrt(v_used) / c2**0.5  # √v̂, for v̂ = v / (1 − β₂ᵗ), which could itself overflow
        divisor = stored(root_v_hat + epsilon, scale)  # √v̂ + ε
        step = -lr * m_hat / divisor  # w ← w − lr · m̂ / (√v̂ + ε)

        terms = {"c1": c1, "c2": c2, "m_hat": m_hat, "root_v_hat": root_v_hat, "epsilon": epsilon}
        return AdamState(t, m, v, v_used), terms | {"scale": scale, "divisor": divisor, "step": step}

    def corrections(self, t: Any) -> tuple[Any, Any]:
        """c₁ and c₂. m and v start at 0, so after t updates they have only this share of their due size."""
        return (1 - self.beta1**t, 1 - self.beta2**t) if self.bias_correction else (1.0, 1.0)
