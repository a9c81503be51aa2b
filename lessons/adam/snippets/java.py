"""The page's Adam as Java for DJL."""

from looplab.lessons.adam.controls.adam import DJL_CLIPPING
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.kit.declare.lesson import Snippet

# The builder of each tracker, and its method for each argument of the engine's schedule.
_TRACKERS = {
    "factor": ("FactorTracker", "setBaseValue setFactor optMaxUpdates"),
    "multi_factor": ("MultiFactorTracker", "setBaseValue optFactor setSteps"),
    "linear": ("LinearTracker", "setBaseValue optSlope optMaxUpdates"),
    "cosine": ("CosineTracker", "setBaseValue optFinalValue setMaxUpdates"),
    "polynomial": ("PolynomialDecayTracker", "setBaseValue setEndLearningRate setDecaySteps optPower"),
    "cyclical": (
        "CyclicalTracker",
        "optBaseValue optMaxValue optStepSizeUp optStepSizeDown optMode optGamma",
    ),
}
_IMPORTS = """import ai.djl.training.DefaultTrainingConfig;
import ai.djl.training.loss.Loss;
import ai.djl.training.optimizer.*;
import ai.djl.training.tracker.*;
"""


def _float(value: float) -> str:
    return f"{value:.7g}f"


def _literal(value: float | str | list[int]) -> str:
    if isinstance(value, list):
        return "new int[] {" + ", ".join(map(str, value)) + "}"
    if isinstance(value, str):
        return f"CyclicalTracker.CyclicalMode.{value.upper()}"
    return str(value) if isinstance(value, int) else _float(value)


def _build(variable: str, kind: str, calls: dict[str, str | None]) -> str:
    chain = "".join(f"\n        .{method}({value})" for method, value in calls.items() if value is not None)
    return f"{variable} = {kind}.builder(){chain}\n        .build();"


def _trackers(r: Recipe) -> tuple[list[str], str]:
    """The statements that build the rate, and the name of the last tracker among them."""
    name = "schedule"
    if r.schedule in _TRACKERS:
        kind, methods = _TRACKERS[r.schedule]
        calls = zip(methods.split(), map(_literal, r.schedule_arguments().values()), strict=True)
        lines = [_build("Tracker schedule", kind, dict(calls))]
    elif r.schedule == "inverse_sqrt":
        lines = [f"Tracker schedule = t -> {_float(r.lr)} / (float) Math.sqrt(Math.max(t, 1));"]
    else:
        lines = [f"Tracker schedule = Tracker.fixed({_float(r.lr)});"]
    if r.warm_up:
        warm: dict[str, str | None] = {
            "setMainTracker": name,
            "optWarmUpSteps": str(r.warm_up),
            "optWarmUpBeginValue": _float(r.lr * r.warm_up_from),
            "optWarmUpMode": f"WarmUpTracker.Mode.{r.warm_up_mode.upper()}",
        }
        lines.append(_build("Tracker warmed", "WarmUpTracker", warm))
        name = "warmed"
    if r.first_index == 0 and (r.warm_up or r.schedule != "fixed"):
        lines.append(f"Tracker shifted = t -> {name}.getNewValue(t - 1); // DJL asks for 1 first")
        name = "shifted"
    if r.second_rate != 1:
        lines.append(
            f"// w2 is the second weight's Parameter.\nParameterTracker perWeight = (id, t) ->\n"
            f"        {name}.getNewValue(t) * (id.equals(w2.getId()) ? {_float(r.second_rate)} : 1f);"
        )
        name = "perWeight"
    return lines, name


def djl(land: Landscape, r: Recipe) -> Snippet:
    lines, tracker = _trackers(r)
    calls = {
        "optLearningRateTracker": tracker,
        "optBeta1": _float(r.beta1),
        "optBeta2": _float(r.beta2),
        "optEpsilon": _float(r.epsilon),
        "optWeightDecays": _float(r.weight_decay) if r.weight_decay else None,
        "optClipGrad": _float(r.clip_at) if r.clip == "element" else None,
        "setRescaleGrad": _float(r.rescale_grad) if r.rescale_grad != 1 else None,
        "optBeginNumUpdate": str(r.begin_num_update) if r.begin_num_update else None,
    }
    lines += [
        _build("Optimizer adam", "AdamW" if r.decay == "decoupled" and r.weight_decay else "Adam", calls),
        "DefaultTrainingConfig config = new DefaultTrainingConfig(Loss.l2Loss()).optOptimizer(adam);",
    ]
    first, last = (r.epsilon * (1 - r.beta2 ** (r.begin_num_update + t)) ** 0.5 for t in (1, land.steps))
    notes = {
        "DJL adds ε before v's bias correction, and this run adds it after. No one ε converts it: the "
        f"match is ε · √(1 − β₂ᵗ), which is {first:.2g} on the first step and {last:.2g} on the last. "
        "The code keeps ε as it is.": r.epsilon_mode == "paper" and r.bias_correction,
        "DJL always corrects the bias, so its early steps will differ.": not r.bias_correction,
        "DJL has no AMSGrad, so this is plain Adam.": r.amsgrad,
        "DJL's optimizers can't clip by norm, so this code doesn't clip.": r.clip == "norm",
        DJL_CLIPPING: r.clip == "element",
    }
    return Snippet("DJL", "\n".join([_IMPORTS, *lines]), [note for note, applies in notes.items() if applies])
