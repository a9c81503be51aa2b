"""Seeded random settings for the Adam lesson, and a plain loop over an optimizer's public step."""

from dataclasses import replace

import numpy as np

from looplab.engine import schedules
from looplab.lessons.adam.model.problems import FIXED_SURFACES, Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.kit.declare.schedule_controls import SCHEDULE

BASELINES = ("sgd", "momentum", "nesterov", "adagrad", "rmsprop")


def follow(optimizer, weights, grads):
    state, path = optimizer.init(weights), []
    for grad in grads:
        weights, state = optimizer.step(weights, grad, state)
        path.append(weights)
    return np.array(path)


def varied(seed):
    """Every option, on and off, on every surface and under every schedule."""
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    names = ["ravine", "regression", *FIXED_SURFACES]
    land = Landscape(
        names[seed % 7], angle=pick(0, 30), noise=pick(0, 0.5), seed=seed, steps=20, start_y=pick(None, 1.0)
    )
    land = replace(land, batch_size=(8, 3, 200)[seed // 7 % 3], scatter=(0.05, 0.7)[seed // 7 % 2])
    return land, Recipe(
        lr=pick(0.01, 0.05),
        beta1=pick(0.5, 0.9),
        beta2=pick(0.9, 0.99),
        epsilon=pick(1e-8, 0.05),
        epsilon_mode=pick("hat", "paper"),
        bias_correction=pick(True, True, False),
        amsgrad=pick(True, False),
        weight_decay=pick(0.0, 0.2),
        decay=pick("coupled", "decoupled"),
        clip=pick("off", "element", "norm"),
        clip_at=0.7,
        rescale_grad=pick(1.0, 0.25),
        begin_num_update=pick(0, 0, 3),
        second_rate=pick(1.0, 1.0, 2.0),
        first_index=pick(0, 1),
        schedule=list(SCHEDULE.options)[seed % 8],
        drop_every=4,
        max_updates=12,
        steps_up=3,
        steps_down=5,
        cycle=schedules.CYCLICAL_MODES[seed % 3],
        warm_up=pick(0, 5),
        warm_up_from=pick(0.0, 0.2),
        warm_up_mode=pick("linear", "constant"),
    )


# Between them, these use every operation of a typed loss.
TYPED_LOSSES = (
    "x^2 + 10y^2",
    "f(w1, w2) = (1 − w1)² + 3·(w2 − w1²)²",
    "|x - 0.3| + max(y, 0.1, x/3) + min(2, x*y)^2",
    "ln(1 + e^(-x - 2y)) + sigmoid(x - y) + 2^x/sqrt(2)",
    "sin(pi*x/4) - cos(y)*tanh(x) + sqrt(1 + x^2 + y^2) + atan(sinh(y/4)) + tan(x/9)",
    "y^4/3 - exp(-y^2) + cosh(y/2) + relu(y - 5)",
    "(2 + x^2)^(y/5) + 1/(1 + y^2) + (3 + x)^-1.5",
)
