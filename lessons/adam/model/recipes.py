"""An optimizer's settings as plain, hashable values, and the choices that each framework makes for you."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.optimizers.optimizer import Optimizer
from looplab.lessons.kit.model.optimizer_names import clipping_and_decay, has_setting, optimizer_named
from looplab.lessons.kit.model.rate_schedule import RateSchedule

PRESETS: dict[str, dict[str, Any]] = {
    "pytorch": {"epsilon": 1e-8, "epsilon_mode": "paper", "decay": "coupled", "first_index": 0},
    "djl": {"epsilon": 1e-8, "epsilon_mode": "hat", "decay": "coupled", "first_index": 1},
    "keras": {"epsilon": 1e-7, "epsilon_mode": "hat", "decay": "decoupled", "first_index": 0},
}


@dataclass(frozen=True, kw_only=True)
class Recipe(RateSchedule):
    """One of the six optimizers. It ignores the settings that only the others have: see `has`."""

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
    second_rate: float = 1.0  # the second weight's rate, as a multiple of the first's
    optimizer: str = "adam"
    momentum: float = 0.9
    rho: float = 0.9

    def has(self, setting: str) -> bool:
        """Whether this field has any effect on this optimizer."""
        return has_setting(self.optimizer, setting)

    def like(self, framework: str) -> "Recipe":
        """These settings, with one of `PRESETS` making the framework's own choices."""
        return replace(self, **PRESETS[framework])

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
        shape = replace(self, lr=1.0).rates(steps).tolist() if self.changes_rate else []
        return optimizer_named(
            self.optimizer,
            (lambda t: rate * shape[t - self.begin_num_update - 1]) if self.changes_rate else rate,
            **numbers,
            epsilon_mode=self.epsilon_mode,
            **clipping_and_decay(self.clip, self.clip_at, self.decay),
            rescale_grad=self.rescale_grad,
            begin_num_update=self.begin_num_update,
            bias_correction=self.bias_correction,
            amsgrad=self.amsgrad,
        )
