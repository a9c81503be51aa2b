"""The optimizer, its clipping and its weight decay, which the Adam lesson shares with the train page.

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
CLIP = Choice(
    "clip",
    "Clip the gradient",
    "off",
    "Limit each element of the gradient, or its norm, which is its length over all the weights.",
    options={"off": "off", "element": "by element", "norm": "by norm"},
    style="buttons",
)
CLIP_AT = Number("clip_at", "Clip at", 1.0, "The limit for clipping.", least=0.001, most=1000, scale="log")
WEIGHT_DECAY = Number(
    "weight_decay",
    "Weight decay λ",
    0.0,
    "How hard the weights are pulled towards 0.",
    least=1e-4,
    most=10,
    scale="log",
    zero="off",
)
DECAY = Choice(
    "decay",
    "Kind of decay",
    "coupled",
    "Coupled decay adds λw to the gradient. Decoupled decay multiplies w by 1 − lr·λ.",
    options={"coupled": "coupled (L2)", "decoupled": "decoupled (AdamW)"},
    style="buttons",
)
