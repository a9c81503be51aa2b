"""The optimizer and its settings. The keys of those in `RECIPE` are the fields of `Recipe`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from looplab.lessons.adam.controls.surface import GROUND, LOSS, PRECISION, SURFACE, landscape
from looplab.lessons.adam.model.recipes import PRESETS, Recipe
from looplab.lessons.adam.runs import starting_rate
from looplab.lessons.kit.declare import optimizer_controls, schedule_controls, shared_controls
from looplab.lessons.kit.declare.controls import Choice, Number, Switch, Whole
from looplab.lessons.kit.declare.optimizer_controls import (
    CLIP,
    CLIP_AT,
    MOMENTUM,
    RHO,
    WEIGHT_DECAY,
    optimizer_has,
)
from looplab.lessons.kit.declare.schedule_controls import SCHEDULE, SHAPE, WARM_UP, WARM_UP_SHAPE
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.declare.shared_controls import train_with

FRAMEWORKS = {"pytorch": "PyTorch", "djl": "DJL", "keras": "Keras"}


def unlike_frameworks(settings: Settings) -> str:
    """Why no preset can make this optimizer Keras's or DJL's; nothing if one can. Ours are PyTorch's."""
    optimizer = settings[OPTIMIZER]
    if optimizer in ("adagrad", "rmsprop"):
        return "divides by √(v + ε), and this page by √v + ε, as PyTorch does"
    if optimizer in ("momentum", "nesterov") and (settings[SCHEDULE] != "fixed" or settings[WARM_UP]):
        return "multiplies each gradient by its rate before adding it to m, which matters under a schedule"
    return ""


PRESET = Choice(
    "preset",
    "Set up like",
    "pytorch",
    "Sets ε, its place, the kind of decay and the schedule's first index as that framework does. It is "
    "offered only where that gives the framework's own steps.",
    options=FRAMEWORKS,
    style="buttons",
    when=lambda settings: not unlike_frameworks(settings),
    clears=tuple(PRESETS["pytorch"]),
)


def _preset(key: str) -> Callable[[Settings], Any]:
    return lambda settings: PRESETS[settings[PRESET] if PRESET.applies(settings) else PRESET.default][key]


def _usual_rate(settings: Settings) -> float:
    if settings[OPTIMIZER] == "adam":
        return shared_controls.LR.default
    return starting_rate(landscape(settings), settings[OPTIMIZER])


LR = replace(shared_controls.LR, default_for=_usual_rate)
BETA1 = replace(shared_controls.BETA1, when=optimizer_has("beta1"))
BETA2 = replace(shared_controls.BETA2, when=optimizer_has("beta2"))
EPSILON = replace(shared_controls.EPSILON, default_for=_preset("epsilon"), when=optimizer_has("epsilon"))
OPTIMIZER = replace(optimizer_controls.OPTIMIZER, clears=("lr", "across", "up"))
PROBLEM = (OPTIMIZER, SURFACE, LOSS)  # the first controls of every tab that has a loss
MAIN = (LR, MOMENTUM, RHO, BETA1, BETA2, EPSILON)
EPSILON_MODE = Choice(
    "epsilon_mode",
    "ε is added",
    "paper",
    "The paper and PyTorch add ε after v's bias correction. DJL and Keras add it before: the paper's ε-hat.",
    options={"paper": "after correction", "hat": "before correction"},
    style="buttons",
    default_for=_preset("epsilon_mode"),
    when=optimizer_has("epsilon_mode"),
)
BIAS_CORRECTION = Switch(
    "bias_correction",
    "Bias correction",
    True,
    "Scale m and v up to make up for their start at 0.",
    when=optimizer_has("bias_correction"),
)
AMSGRAD = Switch(
    "amsgrad",
    "AMSGrad",
    False,
    "Divide by the largest v so far, in place of the latest.",
    when=optimizer_has("amsgrad"),
)
BEGIN = Whole(
    "begin_num_update",
    "Updates already made",
    0,
    "As when training resumes without its optimizer state: t counts on from here, while m and v start at 0.",
    least=0,
    most=100_000,
    marks=(0, 1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000),
)
SECOND_RATE = Number(
    "second_rate",
    "Rate factor of the second weight",
    1.0,
    "The second weight's learning rate is the first weight's rate times this factor.",
    least=0.01,
    most=100,
    scale="log",
)
DECAY = replace(optimizer_controls.DECAY, default_for=_preset("decay"))
RESCALE = Number(
    "rescale_grad",
    "Rescale the gradient by",
    1.0,
    "Multiplies the gradient before anything else.",
    least=1e-6,
    most=1e6,
    scale="log",
)
DJL_CLIPPING = (
    "DJL as released would differ: its PyTorch engine clips only from above. Under Adam and RMSProp, "
    "its MXNet engine clips after adding the weight decay."
)
DJL_NESTEROV = (
    "DJL's Nesterov takes the decay that it adds to m from the weights after the step, so its steps differ a "
    "little from the page's."
)
FIRST_INDEX = replace(schedule_controls.FIRST_INDEX, default_for=_preset("first_index"))

FOLDS: dict[str, tuple[Control[Any], ...]] = {
    "Optimizer and learning rate": (OPTIMIZER, *MAIN),
    "Surface and start": GROUND,
    "Schedule": (SCHEDULE, *SHAPE, WARM_UP, *WARM_UP_SHAPE, SECOND_RATE),
    "Clipping and decay": (CLIP, CLIP_AT, RESCALE, WEIGHT_DECAY, DECAY),
    "Variants and frameworks": (
        PRESET,
        EPSILON_MODE,
        FIRST_INDEX,
        BIAS_CORRECTION,
        AMSGRAD,
        PRECISION,
        BEGIN,
    ),
}
RECIPE = tuple(
    control for group in FOLDS.values() for control in group if control.key in Recipe.__dataclass_fields__
)
# Short names, for the settings that a sweep can run over. `sweeps.sweepable` says which ones apply.
SYMBOLS = {
    "lr": "learning rate",
    "beta1": "β₁",
    "beta2": "β₂",
    "momentum": "momentum β",
    "rho": "ρ",
    "epsilon": "ε",
    "weight_decay": "weight decay",
}
SWEPT = {control.key: control for control in (*MAIN, WEIGHT_DECAY)}


def recipe(settings: Settings) -> Recipe:
    return Recipe(**{control.key: settings[control] for control in RECIPE})


def _details_in_use(settings: Settings) -> dict[str, str]:
    """Only these go into the link to the train page, so that it has no keys that do nothing."""
    chosen = recipe(settings)
    in_use: dict[Control[Any], bool] = {
        CLIP_AT: chosen.clip != "off",
        DECAY: chosen.weight_decay > 0,
        FIRST_INDEX: chosen.changes_rate,
    }
    # These defaults suit a run of 120 steps. Train has its own, which suit the length of its runs.
    unchosen = {"max_updates", "drop_every", "factor"} - settings.given.keys()
    in_use |= {control: False for control in SHAPE if control.key in unchosen}
    return {c.key: c.write(settings[c]) for c in _DETAILS if in_use.get(c, c.applies(settings))}


_DETAILS: tuple[Control[Any], ...] = (CLIP_AT, DECAY, FIRST_INDEX, *SHAPE, *WARM_UP_SHAPE)
TO_TRAIN = train_with(
    *(OPTIMIZER, *MAIN, EPSILON_MODE, CLIP, WEIGHT_DECAY, SCHEDULE, WARM_UP),
    more=_details_in_use,
    used=(PRESET, *_DETAILS),
)
