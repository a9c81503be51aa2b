"""A learning rate with its schedule and its warm-up, as the plain values that a link gives."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from looplab.engine import schedules
from looplab.engine.checks import Floats


@dataclass(frozen=True)
class RateSchedule:
    """Every rate of the schedule is a multiple of `lr`, so `lr` scales the whole schedule."""

    lr: float = 0.1
    _: KW_ONLY
    begin_num_update: int = 0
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

    @property
    def changes_rate(self) -> bool:
        return self.schedule != "fixed" or self.warm_up > 0

    def schedule_arguments(self) -> dict[str, Any]:
        """The arguments of the function in `engine.schedules` that `schedule` names."""
        if self.schedule == "linear":
            slope = self.lr * (self.final - 1) / self.max_updates
            return {"base": self.lr, "slope": slope, "max_updates": self.max_updates}
        ends = {"final": self.lr * self.final, "max_updates": self.max_updates}
        arguments: dict[str, dict[str, Any]] = {
            "factor": {"factor": self.factor, "max_updates": self.max_updates},
            "multi_factor": {"factor": self.drop, "steps": [self.drop_every * k for k in (1, 2, 3)]},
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

    def rate_function(self) -> Callable[[Any], Any]:
        """The rate at update t, as an optimizer asks for it. The first update has t = 1."""
        make = _inverse_sqrt if self.schedule == "inverse_sqrt" else getattr(schedules, self.schedule)
        schedule = main = make(**self.schedule_arguments())
        if self.warm_up:
            schedule = schedules.warm_up(
                lambda t: main(t + self.numbers_steps),
                self.warm_up,
                self.lr * self.warm_up_from,
                self.warm_up_mode,
            )
        return lambda t: schedule(t - 1 + self.first_asked)

    def rates(self, steps: int) -> Floats:
        """The learning rate at each step, [steps]."""
        rates: Floats = self.rate_function()(self.begin_num_update + 1 + np.arange(steps))
        return rates


def _inverse_sqrt(base: float) -> Callable[[Any], Any]:
    """base / √t, the schedule of the convergence proofs. DJL has no tracker for it."""
    return lambda t: base / np.sqrt(t)
