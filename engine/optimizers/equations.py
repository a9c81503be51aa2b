"""The optimizers' equations, from gradient descent to Adam.

g is the loss's gradient for the weights w, and lr is the learning rate. m and v are what an optimizer
remembers, and both start at 0. All have the shape of w, and each weight is treated by itself.
A step is what the optimizer adds to w.

>>> w, g = np.array([1.0, 1.0]), np.array([1.0, -40.0])  # Adam's first step, from start to end
>>> m, v = adam_moments(np.zeros(2), np.zeros(2), g, beta1=0.9, beta2=0.999)
>>> c1, c2 = bias_corrections(t=1, beta1=0.9, beta2=0.999)
>>> m_hat, root_v_hat = adam_estimates(m, v, c1, c2)
>>> w + adaptive_step(m_hat, root_v_hat, lr=0.1, epsilon=1e-8)
array([0.9, 1.1])
"""

import numpy as np

from looplab.engine.checks import Floats

Number = float | Floats  # one value for all the weights, or an array that gives each its own


def gradient_step(direction: Floats, lr: Number) -> Floats:
    """A step against `direction`: g for gradient descent, m for momentum, or `nesterov_direction`."""
    return -lr * direction


def momentum_sum(m: Floats, g: Floats, beta: Number) -> Floats:
    """The next m: a sum of all the gradients so far, in which each is multiplied by β at every step."""
    return beta * m + g


def nesterov_direction(m: Floats, g: Floats, beta: Number) -> Floats:
    """What m would be one step later, if the gradient stayed as it is."""
    return g + beta * m


def adagrad_sum(v: Floats, g: Floats) -> Floats:
    """The next v: the sum of all the squared gradients. It only grows, so AdaGrad's steps only shrink."""
    return v + g * g


def rmsprop_mean(v: Floats, g: Floats, rho: Number) -> Floats:
    """The next v: a running mean of the squared gradient, which forgets old gradients."""
    return rho * v + (1 - rho) * g * g


def adam_moments(m: Floats, v: Floats, g: Floats, beta1: Number, beta2: Number) -> tuple[Floats, Floats]:
    """The next m and v: running means of the gradient and of its square."""
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g * g
    return m, v


def bias_corrections(t: int, beta1: Number, beta2: Number) -> tuple[Number, Number]:
    """c₁ and c₂. m and v start at 0, so after t steps they have only these shares of their true size."""
    return 1 - beta1**t, 1 - beta2**t


def adam_estimates(m: Floats, v: Floats, c1: Number, c2: Number) -> tuple[Floats, Floats]:
    """m̂ = m / c₁ estimates the gradient, and √v̂ = √(v / c₂) estimates its typical size."""
    m_hat = m / c1
    root_v_hat = np.sqrt(v) / c2**0.5  # The root comes first, because v / c₂ could overflow.
    return m_hat, root_v_hat


def adaptive_step(direction: Floats, size: Floats, lr: Number, epsilon: Number) -> Floats:
    """Dividing by the gradient's typical size gives each weight a rate of its own. ε prevents 0 / 0.

    Adam divides m̂ by √v̂. AdaGrad and RMSProp divide g by √v.
    """
    return -lr * (direction / (size + epsilon))


def clip_by_value(g: Floats, limit: Number) -> Floats:
    """Each element is cut to ±limit by itself, which can change the gradient's direction."""
    return np.minimum(np.maximum(g, -limit), limit)


def clip_by_norm(g: Floats, limit: Number) -> Floats:
    """A gradient [..., n] that is longer than the limit is shortened to it, and keeps its direction."""
    return g * (limit / np.maximum(norm(g), limit))


def norm(g: Floats) -> Floats:
    """√(Σ g²) over the last axis, [..., 1]. Dividing g by its largest element keeps g² from overflowing."""
    scale = np.abs(g).max(axis=-1, keepdims=True, initial=np.finfo(g.dtype).tiny)
    return scale * np.sqrt(np.sum((g / scale) ** 2, axis=-1, keepdims=True))


def with_l2_penalty(g: Floats, w: Floats, decay: Number) -> Floats:
    """Coupled weight decay: the gradient of the penalty ½ · decay · w² is added to the loss's."""
    return g + decay * w


def decayed(w: Floats, lr: Number, decay: Number) -> Floats:
    """Decoupled weight decay, as in AdamW: the weights shrink by one factor, and g is left alone."""
    return w * (1 - lr * decay)
