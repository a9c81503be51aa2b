"""Adam (Kingma and Ba, "Adam: A Method for Stochastic Optimization", 2015), with DJL's options."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from looplab.engine.checks import Floats, flag, one_of
from looplab.engine.optimizers.equations import adam_estimates, adam_moments, adaptive_step, bias_corrections
from looplab.engine.optimizers.optimizer import Optimizer, Rate, stored, widen
from looplab.engine.optimizers.settings import numeric, setting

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

    def remember(self, g: Floats, state: AdamState) -> AdamState:
        m, v = adam_moments(state.m, state.v, g, self.beta1, self.beta2)
        return AdamState(state.t + 1, m, v, np.maximum(state.v_used, v) if self.amsgrad else v)

    def move(self, g: Floats, state: AdamState, lr: Any, kind: DTypeLike) -> Floats:
        c1, c2 = self.corrections(state.t)
        m_hat, root_v_hat = adam_estimates(state.m, state.v_used, c1, c2)
        return adaptive_step(m_hat, root_v_hat, lr, self.epsilon_beside_root_v_hat(c2, kind))

    def corrections(self, t: Any) -> tuple[Any, Any]:
        """c₁ and c₂ at update t."""
        return bias_corrections(t, self.beta1, self.beta2) if self.bias_correction else (1.0, 1.0)

    def epsilon_beside_root_v_hat(self, c2: Any, kind: DTypeLike) -> Any:
        """The "hat" form divides by √v + ε = √c₂ · (√v̂ + ε / √c₂). So it is the paper's with ε / √c₂."""
        epsilon = widen(stored(self.epsilon, kind)) if kind == np.float16 else self.epsilon
        return epsilon / c2**0.5 if self.epsilon_mode == "hat" else epsilon
