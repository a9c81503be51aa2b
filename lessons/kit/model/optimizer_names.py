"""The six optimizers by the names that a link gives them, and the settings that each one has."""

from typing import Any

from looplab.engine.checks import one_of
from looplab.engine.optimizers.adam import Adam
from looplab.engine.optimizers.baselines import SGD, AdaGrad, RMSProp
from looplab.engine.optimizers.optimizer import Optimizer, Rate

# All of them also have a learning rate, and the settings of `optimizer.Shared`.
OWN_SETTINGS = {
    "sgd": (),
    "momentum": ("momentum",),
    "nesterov": ("momentum",),
    "adagrad": ("epsilon",),
    "rmsprop": ("rho", "epsilon"),
    "adam": ("beta1", "beta2", "epsilon", "epsilon_mode", "bias_correction", "amsgrad"),
}
_NOT_SHARED = {setting for own in OWN_SETTINGS.values() for setting in own}


def has_setting(name: str, setting: str) -> bool:
    """Whether this optimizer has the setting, as its own or as one that all of them share."""
    return setting in OWN_SETTINGS[name] or setting not in _NOT_SHARED


def optimizer_named(name: str, learning_rate: Rate, **settings: Any) -> Optimizer:
    """The optimizer with this name. `settings` may hold those of all six: it takes the ones that it has.

    >>> optimizer_named("nesterov", 0.1, beta1=0.5, weight_decay=0.01).momentum
    0.9
    """
    one_of("optimizer", name, OWN_SETTINGS)
    used = {key: value for key, value in settings.items() if has_setting(name, key)}
    if name in ("momentum", "nesterov"):
        used = {"momentum": 0.9, "nesterov": name == "nesterov"} | used
    classes: dict[str, type[Optimizer]] = {"adagrad": AdaGrad, "rmsprop": RMSProp, "adam": Adam}
    return classes.get(name, SGD)(learning_rate, **used)


def clipping_and_decay(clip: str, clip_at: float, decay: str) -> dict[str, Any]:
    """An optimizer's arguments for the link keys of these names."""
    return {
        "decoupled": decay == "decoupled",
        "clip_grad": clip_at if clip == "element" else None,
        "clip_norm": clip_at if clip == "norm" else None,
    }
