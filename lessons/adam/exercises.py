"""Questions to work by hand: two steps of each optimizer, on a parabola."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, NamedTuple

import numpy as np

from looplab.lessons.kit.declare.exercise import (
    DECIMALS,
    TOLERANCE,
    Exercise,
    UsualMistake,
    Variant,
    printed,
    worked,
)
from looplab.lessons.kit.model.optimizer_names import optimizer_named

_M, _V = "At the start m is 0.", "At the start v is 0. Leave out ε."
# Each optimizer's name, and then the lines of its rule as the question states it.
RULES = {
    "sgd": ("SGD", "w ← w − lr × g"),
    "momentum": ("SGD with momentum", "m ← β × m + g", "w ← w − lr × m", _M),
    "nesterov": ("Nesterov momentum", "m ← β × m + g", "w ← w − lr × (g + β × m)", _M),
    "adagrad": ("AdaGrad", "v ← v + g²", "w ← w − lr × g / √v", _V),
    "rmsprop": ("RMSProp", "v ← ρ × v + (1 − ρ) × g²", "w ← w − lr × g / √v", _V),
    "adam": (
        "Adam",
        "m ← β₁ × m + (1 − β₁) × g",
        "v ← β₂ × v + (1 − β₂) × g²",
        "w ← w − lr × m̂ / √v̂",
        "Here m̂ and v̂ are m and v after bias correction. At the start m and v are 0. Leave out ε.",
    ),
}
SYMBOLS = {"momentum": "β", "rho": "ρ", "beta1": "β₁", "beta2": "β₂"}


class HandStep(NamedTuple):
    w: float  # before the step
    g: float
    before: Any  # the optimizer's state
    after: Any
    new_w: float


@dataclass(frozen=True)
class Case:
    """The loss is `scale` · w²."""

    name: str
    scale: float
    start: float
    lr: float
    settings: dict[str, Any]

    def steps(self, same_gradient: bool = False, forgetful: bool = False) -> Iterator[HandStep]:
        """The engine's two steps. The switches make a student's mistakes."""
        optimizer, w = optimizer_named(self.name, self.lr, **self.settings), np.float64(self.start)
        state = fresh = optimizer.init(w)
        for _ in range(2):
            g = 2 * self.scale * (self.start if same_gradient else float(w))
            new_w, after = optimizer.step(w, g, state)
            yield HandStep(float(w), g, state, after, float(new_w))
            w, state = np.float64(new_w), fresh if forgetful else after

    def end(self, **slips: bool) -> float:
        return list(self.steps(**slips))[-1].new_w


def _case(name: str, random: Random) -> Case:
    settings: dict[str, Any] = {}
    if name in ("momentum", "nesterov"):
        settings = {"momentum": random.choice((0.5, 0.8, 0.9))}
    elif name == "rmsprop":
        settings = {"rho": random.choice((0.5, 0.8, 0.9))}
    elif name == "adam":
        # With a larger β₂, v is so small that a student who keeps three decimals would miss the answer.
        settings = {"beta1": random.choice((0.5, 0.8, 0.9)), "beta2": random.choice((0.8, 0.9, 0.95))}
    rates = {"adagrad": (0.4, 0.5, 0.6, 0.8), "rmsprop": (0.2, 0.3, 0.4), "adam": (0.5, 0.6, 0.8, 1)}
    lr = random.choice(rates.get(name, (0.05, 0.1, 0.15, 0.2)))
    start = random.choice((-1, 1)) * random.randint(11, 30) / 10
    return Case(name, random.choice((0.5, 1.5, 2)), start, lr, settings)


def _working(case: Case, t: int, step: HandStep) -> Iterator[str]:
    w, g, before, after, _ = step
    lr, settings = case.lr, case.settings
    yield f"Step {t} starts at w = {printed(round(w, DECIMALS))}."
    yield worked("g = {} × {}", np.multiply, 2 * case.scale, w)
    if case.name == "sgd":
        yield worked("w = {} − {} × {}", _descend, w, lr, g)
    elif case.name in ("momentum", "nesterov"):
        beta = settings["momentum"]
        yield worked("m = {} × {} + {}", lambda beta, m, g: beta * m + g, beta, before.m, g)
        if case.name == "momentum":
            yield worked("w = {} − {} × {}", _descend, w, lr, after.m)
        else:
            form = "w = {} − {} × ({} + {} × {})"
            yield worked(form, lambda w, lr, g, beta, m: w - lr * (g + beta * m), w, lr, g, beta, after.m)
    elif case.name == "adam":
        beta1, beta2, power = settings["beta1"], settings["beta2"], "²" * (t == 2)
        yield worked("m = {} × {} + {} × {}", lambda a, m, b, g: a * m + b * g, beta1, before.m, 1 - beta1, g)
        yield _mean_square(beta2, before.v, g)
        for name, mean, beta in ("m̂", after.m, beta1), ("v̂", after.v, beta2):
            yield worked(f"{name} = {{}} / (1 − {{}}{power})", lambda x, beta: x / (1 - beta**t), mean, beta)
        yield _scaled_step(w, lr, after.m / (1 - beta1**t), after.v / (1 - beta2**t))
    else:
        if case.name == "adagrad":
            yield worked("v = {} + {}²", lambda v, g: v + g**2, before.v, g)
        else:
            yield _mean_square(settings["rho"], before.v, g)
        yield _scaled_step(w, lr, g, after.v)


def _descend(w: Any, lr: Any, direction: Any) -> Any:
    return w - lr * direction


def _mean_square(keep: float, v: float, g: float) -> str:
    return worked("v = {} × {} + {} × {}²", lambda a, v, b, g: a * v + b * g**2, keep, v, 1 - keep, g)


def _scaled_step(w: float, lr: float, g: float, v: float) -> str:
    return worked("w = {} − {} × {} / √{}", lambda w, lr, g, v: w - lr * g / np.sqrt(v), w, lr, g, v)


def _mistakes(case: Case) -> Iterator[UsualMistake]:
    yield UsualMistake(next(case.steps()).new_w, "That is w after one step. Take a second one.")
    if case.name == "adam":
        uncorrected = replace(case, settings=case.settings | {"bias_correction": False})
        yield UsualMistake(
            uncorrected.end(),
            "You left out bias correction. At step t, divide m by 1 − β₁ᵗ and v by 1 − β₂ᵗ.",
        )
        # Both slips give two steps of exactly lr.
        yield UsualMistake(
            case.end(forgetful=True),
            "Only Adam's first step is exactly lr long. Step 2 needs the new gradient, and step 1's m and v.",
        )
        return
    yield UsualMistake(
        case.end(same_gradient=True), "You used the first gradient twice. Work it out at the new w."
    )
    if case.name == "sgd":
        yield UsualMistake(
            replace(case, scale=case.scale / 2).end(),
            "You left out the 2 in the derivative of w², which is 2w.",
        )
    else:
        memory = "m" if "momentum" in case.settings else "v"
        yield UsualMistake(
            case.end(forgetful=True), f"You started {memory} at 0 again. Step 2 goes on from step 1."
        )
    if case.name == "nesterov":
        yield UsualMistake(
            replace(case, name="momentum").end(), "That is plain momentum. Nesterov steps along g + β × m."
        )
    if case.name == "rmsprop":
        yield UsualMistake(
            replace(case, name="adagrad").end(), "That is AdaGrad. RMSProp weights v by ρ, and g² by 1 − ρ."
        )


def _two_steps(name: str, random: Random) -> Variant:
    case, (title, *rule) = _case(name, random), RULES[name]
    given = "".join(f", {SYMBOLS[key]} = {printed(value)}" for key, value in case.settings.items())
    steps = list(case.steps())
    return Variant(
        [
            f"The loss is L(w) = {printed(case.scale)}w², and w starts at {printed(case.start)}. "
            f"The optimizer is {title}, with the learning rate lr = {printed(case.lr)}{given}.",
            "Each step takes the gradient g at the current w, and then follows this rule:",
            *rule,
            "What is w after two steps?",
        ],
        steps[-1].new_w,
        working=[
            f"The gradient of the loss is g = {printed(2 * case.scale)} × w.",
            *(line for t, step in enumerate(steps, 1) for line in _working(case, t, step)),
        ],
        mistakes=list(_mistakes(case)),
        path="adam",
        query={"view": "inside", "optimizer": name, "loss": f"{case.scale}*w1^2", "start_x": case.start}
        | {"start_y": 0, "lr": case.lr, **case.settings, "steps": 2, "weight": 1},
        tolerance=TOLERANCE,
    )


EXERCISES = [
    Exercise(name, f"Two steps of {title}", partial(_two_steps, name)) for name, (title, *_) in RULES.items()
]
