"""The choice of optimizer, which the Adam lesson shares with the train page.

Show a control only for the optimizers that have it with `replace(BETA1, when=optimizer_has("beta1"))`.
`optimizer_named(settings[OPTIMIZER], rate, momentum=..., rho=..., beta1=..., ...)`
makes the optimizer. A change of optimizer clears `lr`, so give each page's `lr` a `default_for`.
"""

from collections.abc import Callable

from looplab.lessons.kit.declare.controls import Choice, Number
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.optimizer_names import has_setting

OPTIMIZER_NAMES = {
    "sgd": "SGD",
    "momentum": "Momentum",
    "nesterov": "Nesterov",
    "adagrad": "AdaGrad",
    "rmsprop": "RMSProp",
    "adam": "Adam",
}

OPTIMIZER = Choice(
    "optimizer",
    "Optimizer",
    "adam",
    "The rule that turns gradients into steps. Each one starts at a learning rate that suits it.",
    options=OPTIMIZER_NAMES,
    clears=("lr",),
)


def optimizer_has(setting: str) -> Callable[[Settings], bool]:
    """A `when` for a control whose key is a setting of only some optimizers."""
    return lambda settings: has_setting(settings[OPTIMIZER], setting)


MOMENTUM = Number(
    "momentum",
    "Momentum β",
    0.9,
    "The share of m, the sum of earlier gradients, that each step keeps. At 0 this is plain SGD.",
    least=0,
    most=0.9999,
    scale="near_one",
    when=optimizer_has("momentum"),
)
RHO = Number(
    "rho",
    "ρ (rho), for the average of g²",
    0.9,
    "The share of v, the running average of the squared gradient, that each step keeps. "
    "PyTorch calls it alpha.",
    least=0,
    most=0.999999,
    scale="near_one",
    when=optimizer_has("rho"),
)
