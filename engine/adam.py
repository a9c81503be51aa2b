"""Adam (Kingma and Ba, "Adam: A Method for Stochastic Optimization", 2015), with DJL's options."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, bounded, flag, one_of, refuse
from looplab.engine.optimizer import Optimizer, State, fit
from looplab.engine.schedules import update_numbers

EPSILON_MODES = ("hat", "paper")


class _Constants(NamedTuple):
    """The settings that meet the weights at every step, in the float type of the arithmetic."""

    beta1: Floats
    new1: Floats  # 1 − β₁, subtracted in float64, where no digits are lost
    beta2: Floats
    new2: Floats
    epsilon: Floats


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

    def __init__(
        self,
        learning_rate: ArrayLike | Callable[[Any], ArrayLike] = 0.001,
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
        self.learning_rate = (
            learning_rate if callable(learning_rate) else _setting("learning_rate", learning_rate, least=0)
        )
        self.beta1 = _setting("beta1", beta1, least=0, below=1)
        self.beta2 = _setting("beta2", beta2, least=0, below=1)
        self.epsilon = _setting("epsilon", epsilon, least=0)
        self.epsilon_mode = one_of("epsilon_mode", epsilon_mode, EPSILON_MODES)
        self.weight_decay = _setting("weight_decay", weight_decay, least=0)
        self.decoupled = flag("decoupled", decoupled)
        self.clip_grad = None if clip_grad is None else _setting("clip_grad", clip_grad, above=0)
        self.clip_norm = None if clip_norm is None else _setting("clip_norm", clip_norm, above=0)
        self.rescale_grad = _setting("rescale_grad", rescale_grad)
        begin = update_numbers("begin_num_update", begin_num_update)
        self.begin_num_update: Any = begin.astype(np.int64) if begin.ndim else int(begin)
        self.bias_correction = flag("bias_correction", bias_correction)
        self.amsgrad = flag("amsgrad", amsgrad)

        # Worked out once, since training takes a step on every batch.
        self._rescales = bool(np.any(self.rescale_grad != 1))
        self._decays = bool(np.any(self.weight_decay))
        self._constants: dict[np.dtype[Any], _Constants] = {}

    def init(self, weights: ArrayLike) -> State:
        """The state before the first step: no memory of any gradient."""
        state = super().init(weights)
        for name, value in vars(self).items():
            fit(name, value, state.m)
        return state._replace(t=self.begin_num_update)

    def rate(self, t: Any) -> Any:
        """The learning rate at update t."""
        if not callable(self.learning_rate):
            return self.learning_rate
        rate = self.learning_rate(t)
        return rate if isinstance(rate, float) and math.isfinite(rate) else _setting("learning_rate(t)", rate)

    def corrections(self, t: Any) -> tuple[Any, Any]:
        """c₁ and c₂. m and v start at 0, so after t updates they have only this share of their due size."""
        return (1 - self.beta1**t, 1 - self.beta2**t) if self.bias_correction else (1.0, 1.0)

    def prepare(self, weights: Floats, grad: Floats) -> Floats:
        """The gradient that m and v see: rescaled, then clipped, then with coupled decay added."""
        g = grad
        if self._rescales:
            g = self.rescale_grad * _widen(g)
        if self.clip_norm is not None:
            norm = np.hypot.reduce(_widen(g), axis=-1, keepdims=True, initial=0)  # squares could overflow
            g = g * (self.clip_norm / np.maximum(norm, self.clip_norm))
        if self.clip_grad is not None:
            g = np.minimum(np.maximum(g, -self.clip_grad), self.clip_grad)
        if self._decays and not self.decoupled:
            g = g + self.weight_decay * _widen(weights)
        return g.astype(weights.dtype, copy=False)

    def update(self, weights: Floats, grad: Floats, state: State) -> tuple[Floats, State]:
        """`step` without its checks."""
        kind = weights.dtype
        beta1, new1, beta2, new2, epsilon = self._constants.get(kind) or self._cast(kind)
        t = state.t + 1
        rate = self.rate(t)
        fit("learning_rate", rate, weights)
        g = self.prepare(weights, grad)

        m = (beta1 * state.m + new1 * g).astype(kind, copy=False)
        v = (beta2 * state.v + new2 * g * g).astype(kind, copy=False)
        v_used = np.maximum(state.v_used, v) if self.amsgrad else v

        c1, c2 = self.corrections(t)
        work = beta1.dtype
        if self.epsilon_mode == "hat":  # w −= lr · (√c₂ / c₁) · m / (√v + ε)
            size, root = rate * c2**0.5 / c1, np.sqrt(v_used)
        else:  # w −= lr · (m / c₁) / (√(v / c₂) + ε)
            size, root = rate / c1, np.sqrt(v_used) / np.asarray(c2**0.5, work)
        if self._decays and self.decoupled:
            weights = weights * np.asarray(1 - rate * self.weight_decay, work)
        move = np.asarray(size, work) * m / (root + epsilon).astype(kind, copy=False)
        return (weights - move).astype(kind, copy=False), State(t, m, v, v_used)

    def _cast(self, kind: np.dtype[Any]) -> _Constants:
        # As in PyTorch, float16 is multiplied in float32 and rounded when stored: 0.9999 is not a float16.
        work = np.promote_types(kind, np.float32)
        values = (self.beta1, 1 - self.beta1, self.beta2, 1 - self.beta2, self.epsilon)
        self._constants[kind] = _Constants(*(np.asarray(value, work) for value in values))
        return self._constants[kind]


def _setting(name: str, value: object, **limits: float) -> Any:
    """A checked setting: a float, which is quick to compute with, or a float64 array of its own."""
    array = bounded(name, value, **limits)
    if array.size == 0:
        refuse(name, value, "a number or an array with at least one")
    return array.astype(np.float64) if array.ndim else float(array)


def _widen(array: Floats) -> Floats:
    return array.astype(np.promote_types(array.dtype, np.float32), copy=False)
