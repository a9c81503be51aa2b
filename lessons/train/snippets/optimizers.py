"""The chosen optimizer in each framework, with its clipping, weight decay and schedule."""

import math
from typing import Any, NamedTuple

from looplab.lessons.kit.declare.optimizer_controls import CLIP, MOMENTUM, OPTIMIZER, RHO, WEIGHT_DECAY
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE
from looplab.lessons.kit.model.optimizer_names import clipping_and_decay
from looplab.lessons.kit.model.rate_schedule import RateSchedule
from looplab.lessons.kit.schedule_code import (
    engine_schedule,
    schedule_function,
    torch_schedule,
)
from looplab.lessons.train.controls import (
    BETA1,
    BETA2,
    CLIP_AT,
    DECAY,
    EPOCHS,
    EPSILON,
    EPSILON_MODE,
    LR,
    schedule_of,
)
from looplab.lessons.train.snippets.java_schedule import java_rates
from looplab.lessons.train.snippets.notes import epsilon_note


class OptimizerCode(NamedTuple):
    """Lines of Python, and notes on what differs in this framework."""

    set_up: list[str]  # they follow the model, and make `optimizer`
    update: list[str]  # in each step. PyTorch's follow the backward pass, and Keras's come first.
    notes: list[str]


def _filled(calls: dict[str, str], settings: Settings, **more: object) -> str:
    numbers = {c.key: float(settings[c]) for c in (LR, MOMENTUM, RHO, BETA1, BETA2, EPSILON)}
    return calls[settings[OPTIMIZER]].format(**numbers | more)


def _with(code: str, **arguments: Any) -> str:
    """A call with further arguments. Those that are 0, False or None are left out."""
    return code[:-1] + "".join(f", {name}={value}" for name, value in arguments.items() if value) + ")"


def _decay(settings: Settings, kind: str) -> float:
    """λ if the run has this kind of weight decay, or else 0."""
    return settings[WEIGHT_DECAY] if settings[DECAY] == kind else 0


def for_engine(settings: Settings) -> tuple[list[str], str]:
    """The lines that define the schedule, and the call that makes the optimizer."""
    calls = {
        "sgd": "SGD({lr})",
        "momentum": "SGD({lr}, momentum={momentum})",
        "nesterov": "SGD({lr}, momentum={momentum}, nesterov=True)",
        "adagrad": "AdaGrad({lr}, epsilon={epsilon})",
        "rmsprop": "RMSProp({lr}, rho={rho}, epsilon={epsilon})",
        "adam": 'Adam({lr}, {beta1}, {beta2}, {epsilon}, epsilon_mode="{mode}")',
    }
    lines, rate = engine_schedule(schedule_of(settings))
    shared = clipping_and_decay(settings[CLIP], settings[CLIP_AT], settings[DECAY])
    code = _filled(calls, settings, lr=rate, mode=settings[EPSILON_MODE])
    return lines, _with(code, weight_decay=settings[WEIGHT_DECAY], **shared)


def for_pytorch(settings: Settings) -> OptimizerCode:
    calls = {
        "sgd": "SGD(model.parameters(), lr={lr})",
        "momentum": "SGD(model.parameters(), lr={lr}, momentum={momentum})",
        "nesterov": "SGD(model.parameters(), lr={lr}, momentum={momentum}, nesterov={ahead})",
        "adagrad": "Adagrad(model.parameters(), lr={lr}, eps={epsilon})",
        "rmsprop": "RMSprop(model.parameters(), lr={lr}, alpha={rho}, eps={epsilon})",
        "adam": "{adam}(model.parameters(), lr={lr}, betas=({beta1}, {beta2}), eps={epsilon})",
    }
    decoupled = _decay(settings, "decoupled")
    by_hand = decoupled > 0 and settings[OPTIMIZER] != "adam"
    # PyTorch refuses Nesterov without momentum, which is plain SGD.
    code = _filled(calls, settings, ahead=settings[MOMENTUM] > 0, adam="AdamW" if decoupled else "Adam")
    code = _with(code, weight_decay=0 if by_hand else settings[WEIGHT_DECAY])
    schedule = torch_schedule(schedule_of(settings), math.inf, counter="scheduler.last_epoch")
    update, notes = [], epsilon_note(settings, "PyTorch", "paper")
    if settings[CLIP] != "off":
        kind = "norm" if settings[CLIP] == "norm" else "value"
        update.append(f"nn.utils.clip_grad_{kind}_(model.parameters(), {settings[CLIP_AT]})")
    if by_hand:
        notes.append(
            "This optimizer has no decoupled decay in PyTorch, so `step` shrinks the weights itself."
        )
        update += [
            "for weight in model.parameters():",
            "    if weight.requires_grad:",
            f'        weight.data *= 1 - optimizer.param_groups[0]["lr"] * {decoupled}',
        ]
    return OptimizerCode(
        [f"optimizer = torch.optim.{code}", *schedule.set_up],
        [*update, "optimizer.step()", *schedule.loop],
        notes + schedule.notes,
    )


def for_keras(settings: Settings) -> OptimizerCode:
    calls = {
        "sgd": "SGD({lr})",
        "momentum": "SGD({lr}, momentum={momentum})",
        "nesterov": "SGD({lr}, momentum={momentum}, nesterov=True)",
        "adagrad": "Adagrad({lr}, initial_accumulator_value=0.0, epsilon={epsilon}**2)",
        "rmsprop": "RMSprop({lr}, rho={rho}, epsilon={epsilon}**2)",
        "adam": "Adam({lr}, beta_1={beta1}, beta_2={beta2}, epsilon={epsilon})",
    }
    clips = {"element": "clipvalue", "norm": "global_clipnorm"}
    clip = {clips[settings[CLIP]]: settings[CLIP_AT]} if settings[CLIP] in clips else {}
    code = _with(_filled(calls, settings), weight_decay=_decay(settings, "decoupled"), **clip)
    set_up, update = [f"optimizer = keras.optimizers.{code}"], []
    if coupled := _decay(settings, "coupled"):
        set_up += [
            "model(pad(train[:1]))  # The first call makes the weights.",
            "for weight in model.trainable_weights:",
            f"    weight.regularizer = keras.regularizers.L2({coupled} / 2)  # whose gradient is λw",
        ]
    if multiple := schedule_function(schedule_of(settings)):
        set_up.append(multiple)
        update.append(
            f"optimizer.learning_rate = {settings[LR]} * float(multiple(int(optimizer.iterations)))"
        )
    divides = settings[OPTIMIZER] in ("adagrad", "rmsprop")
    notes = {
        "Keras adds ε under the square root, so the code gives it ε². "
        "The steps differ only where √v is about as small as ε.": divides,
        "Keras adds the L2 penalty to the loss, so it clips the decay together with the gradient. The page "
        "clips the gradient first.": coupled and clip,
        "Keras multiplies each gradient by the learning rate before it adds it to m. While the rate changes, "
        "its steps differ from the page's.": MOMENTUM.applies(settings) and multiple,
    }
    applying = [note for note, applies in notes.items() if applies]
    return OptimizerCode(set_up, update, epsilon_note(settings, "Keras", "hat") + applying)


def for_deeplearning4j(settings: Settings) -> tuple[str, str, list[str]]:
    """The statements that define the schedule, the calls on the configuration's builder, and the notes."""
    calls = {
        "sgd": "Sgd({lr})",
        "momentum": "Nesterovs({lr}, {momentum})",
        "nesterov": "Nesterovs({lr}, {momentum})",
        "adagrad": "AdaGrad({lr}, {epsilon})",
        "rmsprop": "RmsProp.builder().learningRateSchedule({lr}).rmsDecay({rho}).epsilon({epsilon}).build()",
        "adam": "Adam.builder().learningRateSchedule({lr})\n"
        "                .beta1({beta1}).beta2({beta2}).epsilon({epsilon}).build()",
    }
    schedule, notes = schedule_of(settings), epsilon_note(settings, "Deeplearning4j", "hat")
    if schedule.changes_rate and settings[OPTIMIZER] == "adagrad":
        schedule = RateSchedule(schedule.lr)
        notes.append(
            "Deeplearning4j's AdaGrad loses its schedule and gives NaN, so the code has a fixed rate."
        )
    if not schedule.changes_rate:
        calls |= {
            "rmsprop": "RmsProp({lr}, {rho}, {epsilon})",
            "adam": "Adam({lr}, {beta1}, {beta2}, {epsilon})",
        }
    updater = _filled(calls, settings, lr="rates.build()" if schedule.changes_rate else float(schedule.lr))
    builder = [f".updater({'new ' * ('.builder()' not in updater)}{updater})"]
    if settings[CLIP] != "off":
        kind = "ClipL2PerLayer" if settings[CLIP] == "norm" else "ClipElementWiseAbsoluteValue"
        builder += [
            f".gradientNormalization(GradientNormalization.{kind})",
            f".gradientNormalizationThreshold({settings[CLIP_AT]})",
        ]
    if coupled := _decay(settings, "coupled"):
        builder.append(f".l2({coupled}).l2Bias({coupled})")
    if decoupled := _decay(settings, "decoupled"):
        builder.append(f".weightDecay({decoupled} / 2).weightDecayBias({decoupled} / 2)")
        notes.append("Deeplearning4j decays twice as fast as `weightDecay` says, so the code gives it λ / 2.")

    if settings[OPTIMIZER] == "momentum":
        notes.append("Deeplearning4j has no plain momentum, so the code uses Nesterov's.")
    if settings[OPTIMIZER] in ("adagrad", "rmsprop"):
        start = "1e−6" if settings[OPTIMIZER] == "adagrad" else "ε"
        notes.append(f"Deeplearning4j starts v at {start} and not at 0, so its first steps are shorter.")
    if settings[CLIP] == "norm":
        notes.append(
            "Deeplearning4j clips each layer's norm by itself. The page takes one norm over them all."
        )
    if MOMENTUM.applies(settings) and schedule.changes_rate:
        notes.append(
            "Deeplearning4j multiplies each gradient by the learning rate before it adds it to m. While the "
            "rate changes, its steps differ from the page's."
        )
    steps = f"{settings[EPOCHS]} * (texts.size() / {settings[BATCH_SIZE]} + 1)"
    return java_rates(schedule, steps), "\n        ".join(builder), notes
