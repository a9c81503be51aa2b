"""The page's optimizer, and a typed loss, as Java for DJL."""

from looplab.lessons.adam.controls.optimizer import DJL_CLIPPING, DJL_NESTEROV
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets.typed_loss import djl_loss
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
_LOSS_IMPORTS = """import ai.djl.ndarray.*;
import ai.djl.nn.Activation;
import ai.djl.training.optimizer.*;
import ai.djl.training.tracker.*;
import java.util.function.*;
"""


def _float(value: float) -> str:
    return f"{value:.7g}f"


def _literal(value: float | str | list[int]) -> str:
    if isinstance(value, list):
        return "new int[] {" + ", ".join(map(str, value)) + "}"
    if isinstance(value, str):
        return f"CyclicalTracker.CyclicalMode.{value.upper()}"
    return str(value) if isinstance(value, int) else _float(value)


def _build(variable: str, builder: str, calls: dict[str, str | None]) -> str:
    chain = "".join(f"\n        .{method}({value})" for method, value in calls.items() if value is not None)
    return f"{variable} = {builder}(){chain}\n        .build();"


def _trackers(r: Recipe) -> tuple[list[str], str]:
    """The statements that build the rate, and the name of the last tracker among them."""
    name = "schedule"
    if r.schedule in _TRACKERS:
        kind, methods = _TRACKERS[r.schedule]
        calls = zip(methods.split(), map(_literal, r.schedule_arguments().values()), strict=True)
        lines = [_build("Tracker schedule", f"{kind}.builder", dict(calls))]
    elif r.schedule == "inverse_sqrt":
        lines = [f"Tracker schedule = t -> {_float(r.lr)} / (float) Math.sqrt(t);"]
    else:
        lines = [f"Tracker schedule = Tracker.fixed({_float(r.lr)});"]
    if r.warm_up and r.numbers_steps:
        lines.append("Tracker fromOne = t -> schedule.getNewValue(t + 1); // a warm-up asks for 0 first")
        name = "fromOne"
    if r.warm_up:
        warm: dict[str, str | None] = {
            "setMainTracker": name,
            "optWarmUpSteps": str(r.warm_up),
            "optWarmUpBeginValue": _float(r.lr * r.warm_up_from),
            "optWarmUpMode": f"WarmUpTracker.Mode.{r.warm_up_mode.upper()}",
        }
        lines.append(_build("Tracker warmed", "WarmUpTracker.builder", warm))
        name = "warmed"
    if r.first_asked == 0 and (r.warm_up or r.schedule != "fixed"):
        lines.append(f"Tracker shifted = t -> {name}.getNewValue(t - 1); // DJL asks for 1 first")
        name = "shifted"
    if r.second_rate != 1:
        lines.append(
            f"// w2 is the second weight's Parameter.\nParameterTracker perWeight = (id, t) ->\n"
            f"        {name}.getNewValue(t) * (id.equals(w2.getId()) ? {_float(r.second_rate)} : 1f);"
        )
        name = "perWeight"
    return lines, name


def _optimizer(r: Recipe, tracker: str) -> tuple[str, dict[str, str | None]]:
    """The builder, and the calls that only this optimizer has."""
    if r.has("epsilon"):
        adam = "AdamW" if r.decay == "decoupled" and r.weight_decay else "Adam"
        kind = {"adagrad": "Adagrad", "rmsprop": "RmsProp"}.get(r.optimizer, adam)
        own = {
            f"opt{name.title()}": _float(getattr(r, name))
            for name in ("beta1", "beta2", "rho", "epsilon")
            if r.has(name)
        }
        if r.optimizer != "adam":
            own["optEpsilon"] = _float(r.epsilon**2)
        return f"{kind}.builder", {"optLearningRateTracker": tracker, **own}
    momentum = _float(r.momentum) if r.has("momentum") and r.momentum else None
    if r.optimizer == "nesterov" and momentum:  # DJL's Nag refuses a momentum of 0
        return "Optimizer.nag", {"setLearningRateTracker": tracker, "setMomentum": momentum}
    return "Optimizer.sgd", {"setLearningRateTracker": tracker, "optMomentum": momentum}


def djl(land: Landscape, r: Recipe) -> Snippet:
    (lines, tracker), adam = _trackers(r), r.optimizer == "adam"
    builder, calls = _optimizer(r, tracker)
    decays, nag = r.weight_decay and r.optimizer != "adagrad", builder == "Optimizer.nag"
    divides = r.optimizer in ("adagrad", "rmsprop")
    calls |= {
        "optWeightDecays": _float(r.weight_decay) if decays else None,
        "optClipGrad": _float(r.clip_at) if r.clip == "element" else None,
        "setRescaleGrad": _float(r.rescale_grad) if r.rescale_grad != 1 else None,
        "optBeginNumUpdate": str(r.begin_num_update) if r.begin_num_update else None,
    }
    config = (
        "DefaultTrainingConfig config = new DefaultTrainingConfig(Loss.l2Loss()).optOptimizer(optimizer);"
    )
    lines += [_build("Optimizer optimizer", builder, calls), djl_loss(land.typed) if land.typed else config]
    first, last = (r.epsilon * (1 - r.beta2 ** (r.begin_num_update + t)) ** 0.5 for t in (1, land.steps))
    notes = {
        "This optimizer needs DJL's MXNet engine. Its PyTorch engine throws an exception at the first "
        "step.": nag or divides,
        "DJL divides by √(v + ε), and this run by √v + ε. The code gives DJL ε², so the two differ only "
        "while √v is near ε.": divides,
        "DJL's AdaGrad throws an exception if it has weight decay, so this code has none.": r.weight_decay
        and not decays,
        DJL_NESTEROV: nag and decays,
        "DJL adds ε before v's bias correction, and this run adds it after. No one ε converts it: the "
        f"match is ε · √(1 − β₂ᵗ), which is {first:.2g} on the first step and {last:.2g} on the last. "
        "The code keeps ε as it is.": adam and r.epsilon_mode == "paper" and r.bias_correction,
        "DJL always corrects the bias, so its early steps will differ.": adam and not r.bias_correction,
        "DJL has no AMSGrad, so this is plain Adam.": adam and r.amsgrad,
        "DJL's optimizers can't clip by norm, so this code doesn't clip.": r.clip == "norm",
        "In DJL only AdamW has decoupled decay, so this code adds the decay to the gradient.": not adam
        and r.decay == "decoupled"
        and decays,
        "DJL multiplies each gradient by the learning rate before it adds it to m. While the rate changes, "
        "its steps differ from the page's.": r.has("momentum")
        and r.momentum
        and (r.warm_up or r.schedule != "fixed"),
        DJL_CLIPPING: r.clip == "element",
    }
    code = "\n".join([_LOSS_IMPORTS if land.typed else _IMPORTS, *lines])
    return Snippet("DJL", code, [note for note, applies in notes.items() if applies])
