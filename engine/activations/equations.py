"""Each activation function y = f(x), and its slope dy/dx. They act on each element by itself.

A slope is also given y, which the forward pass has already computed. At a corner, such as ReLU's at 0,
there is no derivative, and the slope is the one that the Java library ND4J uses.
"""

import math

import numpy as np

from looplab.engine.checks import Floats


def sigmoid(x: Floats) -> Floats:
    """For a very negative x, e⁻ˣ becomes infinite, and 1/∞ = 0 is the right answer."""
    return 1 / (1 + np.exp(-x))


def sigmoid_slope(x: Floats, y: Floats) -> Floats:
    return (1 - y) * y


def tanh(x: Floats) -> Floats:
    return np.tanh(x)


def tanh_slope(x: Floats, y: Floats) -> Floats:
    return 1 - y * y


def relu(x: Floats) -> Floats:
    return np.maximum(x, 0)


def relu_slope(x: Floats, y: Floats) -> Floats:
    return np.where(x > 0, 1.0, 0.0)


def leaky_relu(x: Floats, alpha: float) -> Floats:
    return np.where(x < 0, alpha * x, x)


def leaky_relu_slope(x: Floats, y: Floats, alpha: float) -> Floats:
    return np.where(x < 0, alpha, 1.0)


def threshold_relu(x: Floats, alpha: float) -> Floats:
    return np.where(x <= alpha, 0, x)


def threshold_relu_slope(x: Floats, y: Floats, alpha: float) -> Floats:
    return np.where(x > alpha, 1.0, 0.0)


def elu(x: Floats, alpha: float) -> Floats:
    """`expm1` is eˣ − 1."""
    return np.where(x < 0, alpha * np.expm1(x), x)


def elu_slope(x: Floats, y: Floats, alpha: float) -> Floats:
    return np.where(x < 0, alpha * np.exp(x), 1.0)


def affine(x: Floats, alpha: float, beta: float) -> Floats:
    return alpha * x + beta


def affine_slope(x: Floats, y: Floats, alpha: float, beta: float) -> Floats:
    return np.full_like(x, alpha)


def scaled_tanh(x: Floats, alpha: float, beta: float) -> Floats:
    return alpha * np.tanh(beta * x)


def scaled_tanh_slope(x: Floats, y: Floats, alpha: float, beta: float) -> Floats:
    return alpha * beta * (1 - np.tanh(beta * x) ** 2)


def hard_sigmoid(x: Floats, alpha: float, beta: float) -> Floats:
    return np.clip(alpha * x + beta, 0, 1)


def hard_sigmoid_slope(x: Floats, y: Floats, alpha: float, beta: float) -> Floats:
    # The ramp's two corners. Comparing x itself with them keeps rounding from moving them.
    left, right = sorted((-beta / alpha, (1 - beta) / alpha)) if alpha else (0, 0)
    return np.where((x >= left) & (x <= right), alpha, 0.0)


def softsign(x: Floats) -> Floats:
    return np.where(np.isinf(x), np.sign(x), x / (1 + abs(x)))


def softsign_slope(x: Floats, y: Floats) -> Floats:
    return (1 / (1 + abs(x))) ** 2


def softplus(x: Floats) -> Floats:
    """ln(1 + eˣ), arranged so that the exponent is never positive."""
    return np.maximum(x, 0) + np.log1p(np.exp(-abs(x)))


def softplus_slope(x: Floats, y: Floats) -> Floats:
    return sigmoid(x)


def gelu(x: Floats) -> Floats:
    return x * normal_cdf(x)


def gelu_slope(x: Floats, y: Floats) -> Floats:
    return normal_cdf(x) + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi)


def silu(x: Floats) -> Floats:
    return x * sigmoid(x)


def silu_slope(x: Floats, y: Floats) -> Floats:
    return sigmoid(x) + x * sigmoid_slope(x, sigmoid(x))


def normal_cdf(x: Floats) -> Floats:
    """Φ(x), the probability that a standard normal number is below x."""
    return np.vectorize(math.erfc, otypes=[float])(-x / math.sqrt(2)) / 2
