"""The eleven activations of ND4J's LSTM, then GELU and SiLU, each with its slope beside it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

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
    """y = value(x, α, β), dy/dx = slope(x, y, α, β), and the defaults of α and β where it has them.

    A slope is given y because the forward pass has paid for it already.
    """

    value: Callable[[Floats, Any, Any], Any]
    slope: Callable[[Floats, Floats, Any, Any], Any]
    alpha: float | None = None
    beta: float | None = None


def _on_ramp(x: Floats, a: float, b: float) -> Any:
    """Where ax + b lies from 0 to 1. Comparing x itself keeps rounding from moving the corners."""
    left, right = sorted((-b / a, (1 - b) / a)) if a else (0, 0)
    return (x >= left) & (x <= right)


RULES = {
    LSTMActivation.TANH: Rule(
        lambda x, a, b: np.tanh(x),
        lambda x, y, a, b: 1 - y * y,
    ),
    LSTMActivation.RELU: Rule(
        lambda x, a, b: np.maximum(x, 0),
        lambda x, y, a, b: x > 0,
    ),
    LSTMActivation.SIGMOID: Rule(
        # Far to the left e⁻ˣ becomes infinite, and 1/∞ = 0 is the right answer.
        lambda x, a, b: 1 / (1 + np.exp(-x)),
        lambda x, y, a, b: (1 - y) * y,
    ),
    LSTMActivation.AFFINE: Rule(
        lambda x, a, b: a * x + b,
        lambda x, y, a, b: np.full_like(x, a),
        alpha=1.0,
        beta=0.0,
    ),
    LSTMActivation.LEAKY_RELU: Rule(
        lambda x, a, b: np.where(x < 0, a * x, x),
        lambda x, y, a, b: np.where(x < 0, a, 1),
        alpha=0.01,
    ),
    LSTMActivation.THRESHOLD_RELU: Rule(
        lambda x, a, b: np.where(x <= a, 0, x),
        lambda x, y, a, b: x > a,
        alpha=1.0,
    ),
    LSTMActivation.SCALED_TANH: Rule(
        lambda x, a, b: a * np.tanh(b * x),
        lambda x, y, a, b: a * b * (1 - np.tanh(b * x) ** 2),
        alpha=1.7159,
        beta=2 / 3,
    ),
    LSTMActivation.HARD_SIGMOID: Rule(
        lambda x, a, b: np.clip(a * x + b, 0, 1),
        lambda x, y, a, b: a * _on_ramp(x, a, b),
        alpha=0.2,
        beta=0.5,
    ),
    LSTMActivation.ELU: Rule(
        lambda x, a, b: np.where(x < 0, a * np.expm1(x), x),
        lambda x, y, a, b: np.where(x < 0, a * np.exp(x), 1),
        alpha=1.0,
    ),
    LSTMActivation.SOFTSIGN: Rule(
        lambda x, a, b: np.where(np.isinf(x), np.sign(x), x / (1 + abs(x))),
        lambda x, y, a, b: (1 / (1 + abs(x))) ** 2,
    ),
    LSTMActivation.SOFTPLUS: Rule(
        # ln(1 + eˣ), arranged so that the exponent is never positive.
        lambda x, a, b: np.maximum(x, 0) + np.log1p(np.exp(-abs(x))),
        lambda x, y, a, b: 1 / (1 + np.exp(-x)),
    ),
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

    def value(self, x: Floats) -> Floats:
        y: Floats = RULES[self.kind].value(x, self.alpha, self.beta)
        return y

    def slope(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(RULES[self.kind].slope(x, y, self.alpha, self.beta), x.dtype)


def activation(name: str, value: object) -> Activation:
    """Check an argument that must be an `Activation`."""
    if not isinstance(value, Activation):
        refuse(name, value, "an Activation, such as Activation(LSTMActivation.TANH)")
    return value


SIGMOID = Activation(LSTMActivation.SIGMOID)
TANH = Activation(LSTMActivation.TANH)


class SmoothKind(Enum):
    GELU = "GELU"
    SILU = "SILU"


@dataclass(frozen=True)
class SmoothRelu(Function):
    """x · share(x), where the share rises smoothly from 0 to 1. An LSTM does not take these.

    >>> GELU([-1.0, 1.0]).round(4).tolist(), SILU.derivative([0.0]).tolist()
    ([-0.1587, 0.8413], [0.5])
    """

    kind: SmoothKind
    share: Callable[[Floats], Any]
    share_slope: Callable[[Floats], Any]
    alpha = beta = None

    def value(self, x: Floats) -> Floats:
        return _times(x, self.share(x))

    def slope(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(self.share(x) + _times(x, self.share_slope(x)), x.dtype)


def _times(x: Floats, factor: Floats) -> Floats:
    """x · factor. Both factors here fall to 0 faster than x grows, so ∞ · 0 is 0."""
    return np.asarray(np.where(factor == 0, 0, x) * factor, x.dtype)


_erfc = np.vectorize(math.erfc, otypes=[float])  # numpy has none

# The share is Φ(x), the probability that a standard normal number is below x.
GELU = SmoothRelu(
    SmoothKind.GELU,
    lambda x: _erfc(-x / math.sqrt(2)) / 2,
    lambda x: np.exp(-x * x / 2) / math.sqrt(2 * math.pi),
)
SILU = SmoothRelu(SmoothKind.SILU, SIGMOID, SIGMOID.derivative)
