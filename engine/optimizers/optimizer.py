"""What every optimizer does around its own rule: the schedule, clipping, weight decay and float types."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from looplab.engine.checks import Floats, flag, floats, refuse
from looplab.engine.optimizers import equations
from looplab.engine.optimizers.settings import differs, fit, numeric, setting
from looplab.engine.schedules import update_numbers

Rate = ArrayLike | Callable[[Any], ArrayLike]  # a learning rate, or a schedule that gives one for update t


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

    A subclass gives its `State`, and its rule in two halves: `remember` and `move`. A setting may be assigned
    between steps, and holds from the next one. Only `begin_num_update` waits for the next `init`, since a
    state carries its own count.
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
    def remember(self, g: Floats, state: Any) -> Any:
        """The next state, from the gradient g."""

    @abstractmethod
    def move(self, g: Floats, state: Any, lr: Any, kind: DTypeLike) -> Floats:
        """What to add to the weights, from g and the state that remembers it. `kind` is their float type."""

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
        step, state = self.apply_rule(self.prepare(weights, grad), state, lr)
        if self.decoupled and differs(self.weight_decay, 0):
            weights = equations.decayed(widen(weights), lr, self.weight_decay)
        return (weights + step).astype(kind, copy=False), state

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
            g = self.rescale_grad * widen(g)
        if self.clip_norm is not None:
            g = equations.clip_by_norm(widen(g), self.clip_norm)
        if self.clip_grad is not None:
            g = equations.clip_by_value(g, self.clip_grad)
        if not self.decoupled and differs(self.weight_decay, 0):
            g = equations.with_l2_penalty(g, widen(weights), self.weight_decay)
        return g.astype(weights.dtype, copy=False)

    def apply_rule(self, g: Floats, state: Any, lr: Any) -> tuple[Floats, Any]:
        """What to add to the weights, and the next state in g's float type. g is what `prepare` gives."""
        kind = g.dtype
        if kind == np.float64:
            state = self.remember(g, state)
            return self.move(g, state, lr, kind), state
        # As in PyTorch, float16 is multiplied in float32 and rounded when stored: 0.9999 is not a float16.
        g, wide = widen(g), np.promote_types(kind, np.float32)
        state = self._as(kind, self.remember(g, self._as(wide, state)))
        return self.move(g, self._as(wide, state), lr, kind), state

    def _as(self, kind: DTypeLike, state: Any) -> Any:
        return self.State(state.t, *(array.astype(kind, copy=False) for array in state[1:]))

    def _fit_settings(self, weights: Floats) -> None:
        for name, value in vars(self).items():
            fit(name, value, weights)


def stored(value: Any, kind: DTypeLike) -> Any:
    """What float16 leaves of a value. It has no number between 0 and 6e-8, so an ε of 1e-8 becomes 0."""
    return np.asarray(value, np.float16) if kind == np.float16 else value


def widen(array: Floats) -> Floats:
    """Float16 as float32, and any wider type as it is."""
    return array.astype(np.promote_types(array.dtype, np.float32), copy=False)
