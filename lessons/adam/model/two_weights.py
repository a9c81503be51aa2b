"""`Adam.update` written out for two weights, in Python's own floats.

A page runs one Adam on two weights at every move of a slider, and with arrays so small nearly all of numpy's
time goes on calling it. This is several times quicker. A test holds it to `Adam` under every option.
"""

from math import hypot, sqrt

import numpy as np

from looplab.engine.adam import Adam
from looplab.engine.checks import Floats
from looplab.lessons.adam.model.problems import Problem


def suits(problem: Problem, adam: Adam) -> bool:
    """Python's floats are float64, and refuse the division by 0 that ε = 0 allows."""
    return problem.precision == "float64" and adam.epsilon > 0


def history(problem: Problem, adam: Adam) -> Floats:
    """The weights, gradient, m, v and the v that was used, after each step: [T, 5, 2]."""
    beta1, beta2, epsilon, decay = adam.beta1, adam.beta2, adam.epsilon, adam.weight_decay
    new1, new2, hat = 1 - beta1, 1 - beta2, adam.epsilon_mode == "hat"
    slopes, wall, (x, y) = problem.slopes(), problem.wall, problem.start
    mx = my = vx = vy = ux = uy = 0.0
    rows: list[float] = []
    for step in range(problem.steps):
        raw_x, raw_y = slopes(x, y, step)
        gx, gy = adam.rescale_grad * float(raw_x), adam.rescale_grad * float(raw_y)
        if (limit := adam.clip_norm) is not None:
            share = limit / max(hypot(gx, gy), limit)
            gx, gy = gx * share, gy * share
        if (limit := adam.clip_grad) is not None:
            gx, gy = min(max(gx, -limit), limit), min(max(gy, -limit), limit)

        t = adam.begin_num_update + step + 1
        rate, (c1, c2) = adam.rate(t), adam.corrections(t)
        rate_x, rate_y = (rate, rate) if isinstance(rate, float) else rate.tolist()
        if decay and adam.decoupled:
            x, y = x * (1 - rate_x * decay), y * (1 - rate_y * decay)
        elif decay:
            gx, gy = gx + decay * x, gy + decay * y

        mx, my = beta1 * mx + new1 * gx, beta1 * my + new1 * gy
        vx, vy = beta2 * vx + new2 * gx * gx, beta2 * vy + new2 * gy * gy
        ux, uy = (max(ux, vx), max(uy, vy)) if adam.amsgrad else (vx, vy)
        above, below = (c2**0.5, 1.0) if hat else (1.0, c2**0.5)
        x -= rate_x * above / c1 * mx / (sqrt(ux) / below + epsilon)
        y -= rate_y * above / c1 * my / (sqrt(uy) / below + epsilon)
        if wall is not None:
            x, y = min(max(x, -wall), wall), min(max(y, -wall), wall)
        rows += x, y, raw_x, raw_y, mx, my, vx, vy, ux, uy
    return np.array(rows, np.float64).reshape(-1, 5, 2)
