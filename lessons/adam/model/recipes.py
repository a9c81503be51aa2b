"""An optimizer's settings as plain, hashable values, and the choices that each framework makes for you."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from looplab.engine import schedules
from looplab.engine.checks import Floats
from looplab.engine.optimizers.optimizer import Optimizer
from looplab.lessons.kit.model.optimizer_names import has_setting, optimizer_named

PRESETS: dict[str, dict[str, Any]] = {
    "pytorch": {"epsilon": 1e-8, "epsilon_mode": "paper", "decay": "coupled", "first_index": 0},
    "djl": {"epsilon": 1e-8, "epsilon_mode": "hat", "decay": "coupled", "first_index": 1},
    "keras": {"epsilon": 1e-7, "epsilon_mode": "hat", "decay": "decoupled", "first_index": 0},
}


@dataclass(frozen=True)
class Recipe:
    """One of the six optimizers. It ignores the settings that only the others have: see `has`.

    The rates of its schedule are multiples of `lr`, so `lr` scales the whole schedule.
    """

    lr: float = 0.1
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    epsilon_mode: str = "paper"
    bias_correction: bool = True
    amsgrad: bool = False
    weight_decay: float = 0.0
    decay: str = "coupled"
    clip: str = "off"  # or "element" or "norm"
    clip_at: float = 1.0
    rescale_grad: float = 1.0
    begin_num_update: int = 0
    second_rate: float = 1.0  # the second weight's rate, as a multiple of the first's
    first_index: int = 0  # what the schedule is asked for at update 1
    schedule: str = "fixed"
    factor: float = 0.98
    drop: float = 0.3
    drop_every: int = 30
    max_updates: int = 120
    final: float = 0.01
    power: float = 2.0
    peak: float = 4.0
    steps_up: int = 20
    steps_down: int = 20
    cycle: str = "triangular"
    gamma: float = 0.98
    warm_up: int = 0
    warm_up_from: float = 0.0
    warm_up_mode: str = "linear"
    optimizer: str = "adam"
    momentum: float = 0.9
    rho: float = 0.9

    def has(self, setting: str) -> bool:
        """Whether this field has any effect on this optimizer."""
        return has_setting(self.optimizer, setting)

    def like(self, framework: str) -> "Recipe":
        """These settings, with one of `PRESETS` making the framework's own choices."""
        return replace(self, **PRESETS[framework])

    def schedule_arguments(self) -> dict[str, Any]:
        """The arguments of the function in `engine.schedules` that `schedule` names."""
        ends = {"final": self.lr * self.final, "max_updates": self.max_updates}
        arguments: dict[str, dict[str, Any]] = {
            "factor": {"factor": self.factor, "max_updates": self.max_updates},
            "multi_factor": {"factor": self.drop, "steps": [self.drop_every * k for k in (1, 2, 3)]},
            "linear": {
                "slope": self.lr * (self.final - 1) / self.max_updates,
                "max_updates": self.max_updates,
            },
            "cosine": ends,
            "polynomial": {**ends, "power": self.power},
            "cyclical": {
                "peak": self.lr * self.peak,
                "steps_up": self.steps_up,
                "steps_down": self.steps_down,
                "mode": self.cycle,
                "gamma": self.gamma,
            },
        }
        return {"base": self.lr, **arguments.get(self.schedule, {})}

    @property
    def numbers_steps(self) -> bool:
        """Whether the schedule needs its steps numbered from 1, whatever index a framework begins with.

        "A drop every 30 steps" and 1/√t speak of the steps themselves, and the others of an index from 0.
        """
        return self.schedule in ("multi_factor", "inverse_sqrt")

    @property
    def first_asked(self) -> int:
        """What update 1 asks for. A warm-up keeps `first_index`, and always starts its schedule at 0."""
        return 1 if self.numbers_steps and not self.warm_up else self.first_index

    def rates(self, steps: int) -> Floats:
        """The first weight's learning rate at each step, [steps]."""
        make = _inverse_sqrt if self.schedule == "inverse_sqrt" else getattr(schedules, self.schedule)
        schedule = main = make(**self.schedule_arguments())
        if self.warm_up:
            schedule = schedules.warm_up(
                lambda t: main(t + self.numbers_steps),
                self.warm_up,
                self.lr * self.warm_up_from,
                self.warm_up_mode,
            )
        rates: Floats = schedule(self.begin_num_update + self.first_asked + np.arange(steps))
        return rates

    def make(self, steps: int, **varied: Floats) -> Optimizer:
        """The optimizer for `steps` steps. `varied` puts arrays in place of the settings that sweeps vary."""
        numbers: dict[str, Any] = {
            name: varied.get(name, getattr(self, name))
            for name in ("beta1", "beta2", "momentum", "rho", "epsilon", "weight_decay")
        }
        rate: Any = varied.get("lr", self.lr)
        if self.second_rate != 1:
            rate = rate * np.array([1, self.second_rate])
        # The whole schedule is worked out in one call, and looked up step by step.
        scheduled = self.schedule != "fixed" or self.warm_up > 0
        shape = replace(self, lr=1.0).rates(steps).tolist() if scheduled else []
        return optimizer_named(
            self.optimizer,
            (lambda t: rate * shape[t - self.begin_num_update - 1]) if scheduled else rate,
            **numbers,
            epsilon_mode=self.epsilon_mode,
            decoupled=self.decay == "decoupled",
            clip_grad=self.clip_at if self.clip == "element" else None,
            clip_norm=self.clip_at if self.clip == "norm" else None,
            rescale_grad=self.rescale_grad,
            begin_num_update=self.begin_num_update,
            bias_correction=self.bias_correction,
            amsgrad=self.amsgrad,
        )


def _inverse_sqrt(base: float) -> Callable[[Any], Any]:
    """base / √t, the schedule of the convergence proofs. DJL has no tracker for it."""
    return lambda t: base / np.sqrt(t)
