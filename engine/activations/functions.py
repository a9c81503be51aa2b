"""The eleven activations of ND4J's LSTM, then GELU and SiLU, as objects that know their α and β."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.activations import equations as eq
from looplab.engine.checks import Floats, floats, member, number, refuse


class LSTMActivation(IntEnum):
    """The activations, numbered as in ND4J's `LSTMActivations`."""

    TANH = 0
    RELU = 1
    SIGMOID = 2
    AFFINE = 3
    LEAKY_RELU = 4
    THRESHOLD_RELU = 5
    SCALED_TANH = 6
    HARD_SIGMOID = 7
    ELU = 8
    SOFTSIGN = 9
    SOFTPLUS = 10
    # ND4J's own spellings.
    THRESHHOLD_RELU = 5
    SCALED_TAHN = 6


class Rule(NamedTuple):
    """A function from equations.py, its slope, and the defaults of α and β where it has them."""

    value: Callable[..., Floats]
    slope: Callable[..., Floats]
    alpha: float | None = None
    beta: float | None = None


class SmoothKind(Enum):
    GELU = "GELU"
    SILU = "SILU"


RULES: dict[Enum, Rule] = {
    LSTMActivation.TANH: Rule(eq.tanh, eq.tanh_slope),
    LSTMActivation.RELU: Rule(eq.relu, eq.relu_slope),
    LSTMActivation.SIGMOID: Rule(eq.sigmoid, eq.sigmoid_slope),
    LSTMActivation.AFFINE: Rule(eq.affine, eq.affine_slope, alpha=1.0, beta=0.0),
    LSTMActivation.LEAKY_RELU: Rule(eq.leaky_relu, eq.leaky_relu_slope, alpha=0.01),
    LSTMActivation.THRESHOLD_RELU: Rule(eq.threshold_relu, eq.threshold_relu_slope, alpha=1.0),
    LSTMActivation.SCALED_TANH: Rule(eq.scaled_tanh, eq.scaled_tanh_slope, alpha=1.7159, beta=2 / 3),
    LSTMActivation.HARD_SIGMOID: Rule(eq.hard_sigmoid, eq.hard_sigmoid_slope, alpha=0.2, beta=0.5),
    LSTMActivation.ELU: Rule(eq.elu, eq.elu_slope, alpha=1.0),
    LSTMActivation.SOFTSIGN: Rule(eq.softsign, eq.softsign_slope),
    LSTMActivation.SOFTPLUS: Rule(eq.softplus, eq.softplus_slope),
    SmoothKind.GELU: Rule(eq.gelu, eq.gelu_slope),
    SmoothKind.SILU: Rule(eq.silu, eq.silu_slope),
}


class Function(ABC):
    """A function of one number, with its slope."""

    kind: Enum
    alpha: float | None
    beta: float | None

    @np.errstate(all="ignore")
    def __call__(self, x: ArrayLike) -> Floats:
        """f(x), element by element."""
        return self.value(floats("x", x))[()]

    @np.errstate(all="ignore")
    def derivative(self, x: ArrayLike) -> Floats:
        """f′(x), element by element. At a kink it takes ND4J's side."""
        x = floats("x", x)
        return np.where(np.isnan(x), x, self.slope(x, self.value(x)))[()]

    @abstractmethod
    def value(self, x: Floats) -> Floats:
        """f(x) without checks, for inner loops."""

    @abstractmethod
    def slope(self, x: Floats, y: Floats) -> Floats:
        """f′(x) without checks, given y = f(x)."""


@dataclass(frozen=True, init=False)
class Activation(Function):
    """One activation with its α and β. As in ND4J, a function ignores a parameter it does not have.

    >>> leaky = Activation(LSTMActivation.LEAKY_RELU, alpha=0.1)
    >>> leaky([-2.0, 3.0]).tolist(), leaky.derivative([-2.0, 3.0]).tolist()
    ([-0.2, 3.0], [0.1, 1.0])
    """

    kind: LSTMActivation
    alpha: float | None
    beta: float | None

    def __init__(
        self, kind: LSTMActivation | int | str, alpha: float | None = None, beta: float | None = None
    ) -> None:
        object.__setattr__(self, "kind", member("kind", kind, LSTMActivation))
        rule = RULES[self.kind]
        for name, given, default in ("alpha", alpha, rule.alpha), ("beta", beta, rule.beta):
            chosen = default if given is None else number(name, given)
            object.__setattr__(self, name, None if default is None else chosen)

    @cached_property
    def _parameters(self) -> tuple[float, ...]:
        return tuple(each for each in (self.alpha, self.beta) if each is not None)

    def value(self, x: Floats) -> Floats:
        return RULES[self.kind].value(x, *self._parameters)

    def slope(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(RULES[self.kind].slope(x, y, *self._parameters), x.dtype)


def activation(name: str, value: object) -> Activation:
    """Check an argument that must be an `Activation`."""
    if not isinstance(value, Activation):
        refuse(name, value, "an Activation, such as Activation(LSTMActivation.TANH)")
    return value


SIGMOID = Activation(LSTMActivation.SIGMOID)
TANH = Activation(LSTMActivation.TANH)


@dataclass(frozen=True)
class SmoothRelu(Function):
    """x times a share that rises smoothly from 0 to 1. An LSTM does not take these.

    >>> GELU([-1.0, 1.0]).round(4).tolist(), SILU.derivative([0.0]).tolist()
    ([-0.1587, 0.8413], [0.5])
    """

    kind: SmoothKind
    alpha = beta = None

    # An infinite x would give ∞ · 0. The largest finite x gives the function's limit.
    def value(self, x: Floats) -> Floats:
        return np.asarray(RULES[self.kind].value(np.maximum(x, np.finfo(x.dtype).min)), x.dtype)

    def slope(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(RULES[self.kind].slope(np.nan_to_num(x, nan=np.nan), y), x.dtype)


GELU, SILU = SmoothRelu(SmoothKind.GELU), SmoothRelu(SmoothKind.SILU)
