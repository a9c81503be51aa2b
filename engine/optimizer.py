"""What every optimizer does around its own rule: the schedule, clipping, weight decay and float types."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, flag, floats, refuse
from looplab.engine.optimizer_settings import differs, fit, numeric, setting
from looplab.engine.schedules import update_numbers

Rate = ArrayLike | Callable[[Any], ArrayLike]  # a learning rate, or a schedule that gives one for update t
Terms = dict[str, Any]  # what a rule worked out on its way, by name; "step" is what it adds to the weights
Stored = Callable[..., Floats]  # marks a value that float16 would round: see `_in_float16`


class Shared(TypedDict, total=False):
    """The settings that every optimizer has, besides its learning rate."""

    weight_decay: ArrayLike
    decoupled: bool  # shrink the weights themselves, as AdamW does, and leave the gradient alone
    clip_grad: ArrayLike | None  # a limit on each element of the gradient
    clip_norm: ArrayLike | None  # a limit on its length along the last axis
    rescale_grad: ArrayLike
    begin_num_update: ArrayLike


def _rate(name: str, value: object) -> Any:
    return value if callable(value) else numeric(name, value, least=0)


def _limit(name: str, value: object) -> Any:
    return None if value is None else numeric(name, value, above=0)


def _count(name: str, value: object) -> Any:
    count = update_numbers(name, value)
    return count.copy() if count.ndim else int(count)


class Optimizer(ABC):
    """`state = optimizer.init(weights)`, then `weights, state = optimizer.step(weights, grad, state)`.

    A subclass gives its `State` and its `rule`. A setting may be assigned between steps, and holds from the
    next one. Only `begin_num_update` waits for the next `init`, since a state carries its own count.
    """

    # A named tuple: t, the number of the last update, then arrays of the weights' shape and float type.
    State: ClassVar[Any]

    learning_rate = setting(_rate)
    weight_decay = setting(numeric, least=0)
    decoupled = setting(flag)
    clip_grad = setting(_limit)
    clip_norm = setting(_limit)
    rescale_grad = setting(numeric)
    begin_num_update = setting(_count)

    def __init__(
        self,
        learning_rate: Rate,
        weight_decay: ArrayLike = 0.0,
        decoupled: bool = False,
        clip_grad: ArrayLike | None = None,
        clip_norm: ArrayLike | None = None,
        rescale_grad: ArrayLike = 1.0,
        begin_num_update: ArrayLike = 0,
    ) -> None:
        self.learning_rate, self.begin_num_update = learning_rate, begin_num_update
        self.weight_decay, self.decoupled = weight_decay, decoupled
        self.clip_grad, self.clip_norm, self.rescale_grad = clip_grad, clip_norm, rescale_grad

    @abstractmethod
    def rule(self, g: Floats, state: Any, lr: Any, stored: Stored) -> tuple[Any, Terms]:
        """The optimizer's own equations: the next state and the step's terms, from the gradient g."""

    def init(self, weights: ArrayLike) -> Any:
        """The state before the first step: no memory of any gradient."""
        zeros = np.zeros_like(floats("weights", weights))
        self._fit_settings(zeros)
        return self.State(self.begin_num_update, *(zeros for _ in self.State._fields[1:]))

    def step(self, weights: ArrayLike, grad: ArrayLike, state: Any) -> tuple[Floats, Any]:
        """The next weights and state. An overflow is a result: it gives inf or NaN, without a warning."""
        weights, grad = floats("weights", weights), floats("grad", grad)
        if grad.shape != weights.shape:
            refuse("grad's shape", grad.shape, f"that of the weights, {weights.shape}")
        if not isinstance(state, self.State):
            refuse("state", state, "what init or the last step returned")
        if state[1].shape != weights.shape:
            refuse("state's shape", state[1].shape, f"that of the weights, {weights.shape}")
        self._fit_settings(weights)
        with np.errstate(all="ignore"):
            return self.update(weights, grad.astype(weights.dtype, copy=False), state)

    def update(self, weights: Floats, grad: Floats, state: Any) -> tuple[Floats, Any]:
        """`step` without its checks, for arrays of one shape and float type."""
        kind, lr = weights.dtype, self.rate(state.t + 1)
        if lr is not self.learning_rate:  # a schedule's answer, which `init` and `step` could not check
            fit("learning_rate", lr, weights)
        state, terms = self.apply_rule(self.prepare(weights, grad), state, lr)
        if self.decoupled and differs(self.weight_decay, 0):
            weights = _widen(weights) * (1 - lr * self.weight_decay)
        return (weights + terms["step"]).astype(kind, copy=False), state

    def rate(self, t: Any) -> Any:
        """The learning rate at update t."""
        if not callable(self.learning_rate):
            return self.learning_rate
        lr = self.learning_rate(t)
        return float(lr) if isinstance(lr, float) and math.isfinite(lr) else numeric("learning_rate(t)", lr)

    def prepare(self, weights: Floats, grad: Floats) -> Floats:
        """The gradient that the rule sees: rescaled, then clipped, then with coupled decay added."""
        g = grad
        if differs(self.rescale_grad, 1):
            g = self.rescale_grad * _widen(g)
        if self.clip_norm is not None:
            norm = np.hypot.reduce(_widen(g), axis=-1, keepdims=True, initial=0)  # squares could overflow
            g = g * (self.clip_norm / np.maximum(norm, self.clip_norm))
        if self.clip_grad is not None:
            g = np.minimum(np.maximum(g, -self.clip_grad), self.clip_grad)
        if not self.decoupled and differs(self.weight_decay, 0):
            g = g + self.weight_decay * _widen(weights)
        return g.astype(weights.dtype, copy=False)

    def apply_rule(self, g: Floats, state: Any, lr: Any) -> tuple[Any, Terms]:
        """The next state, in g's float type, and the terms of the step. g is what `prepare` gives."""
        if g.dtype == np.float64:
            return self.rule(g, state, lr, _as_it_is)
        # As in PyTorch, float16 is multiplied in float32 and rounded when stored: 0.9999 is not a float16.
        wide = self.State(state.t, *map(_widen, state[1:]))
        state, terms = self.rule(_widen(g), wide, lr, _in_float16 if g.dtype == np.float16 else _as_it_is)
        return self.State(state.t, *(array.astype(g.dtype, copy=False) for array in state[1:])), terms

    def _fit_settings(self, weights: Floats) -> None:
        for name, value in vars(self).items():
            fit(name, value, weights)


def _in_float16(value: Floats, scale: Any = 1.0) -> Floats:
    """What is left of `value` once `scale` · `value` has been stored in float16."""
    left: Floats = (value * scale).astype(np.float16).astype(np.float32) / scale
    return left


def _as_it_is(value: Floats, scale: Any = 1.0) -> Floats:
    return value


def _widen(array: Floats) -> Floats:
    return array.astype(np.promote_types(array.dtype, np.float32), copy=False)
