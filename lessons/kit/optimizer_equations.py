"""The engine's functions that one step of an optimizer calls, in the order in which it calls them."""

from collections.abc import Callable
from typing import Any

from looplab.engine import SGD, AdaGrad, Adam, RMSProp
from looplab.engine.optimizers import equations as eq
from looplab.engine.optimizers.optimizer import Optimizer
from looplab.engine.optimizers.settings import differs
from looplab.lessons.kit.declare.lesson import Equations


def equations_of(optimizer: Optimizer) -> Equations:
    decays = differs(optimizer.weight_decay, 0)
    has_momentum = isinstance(optimizer, SGD) and differs(optimizer.momentum, 0)
    is_called: dict[Callable[..., Any], bool] = {
        eq.clip_by_norm: optimizer.clip_norm is not None,
        eq.norm: optimizer.clip_norm is not None,
        eq.clip_by_value: optimizer.clip_grad is not None,
        eq.with_l2_penalty: decays and not optimizer.decoupled,
        eq.momentum_sum: has_momentum,
        eq.nesterov_direction: isinstance(optimizer, SGD) and has_momentum and optimizer.nesterov,
        eq.gradient_step: isinstance(optimizer, SGD),
        eq.adagrad_sum: isinstance(optimizer, AdaGrad),
        eq.rmsprop_mean: isinstance(optimizer, RMSProp),
        eq.adam_moments: isinstance(optimizer, Adam),
        eq.bias_corrections: isinstance(optimizer, Adam) and optimizer.bias_correction,
        eq.adam_estimates: isinstance(optimizer, Adam),
        eq.adaptive_step: not isinstance(optimizer, SGD),
        eq.decayed: decays and optimizer.decoupled,
    }
    return [function for function, called in is_called.items() if called]
