"""The line that makes the chosen optimizer in each framework, with notes on what differs there."""

from typing import NamedTuple

from looplab.lessons.kit.declare.optimizer_controls import MOMENTUM, OPTIMIZER, RHO
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.train.controls import BETA1, BETA2, EPSILON, EPSILON_MODE, LR
from looplab.lessons.train.snippets.notes import epsilon_note


class OptimizerCode(NamedTuple):
    code: str
    notes: list[str]


def _filled(calls: dict[str, str], settings: Settings, **more: object) -> str:
    numbers = {c.key: float(settings[c]) for c in (LR, MOMENTUM, RHO, BETA1, BETA2, EPSILON)}
    return calls[settings[OPTIMIZER]].format(**numbers, **more)


def for_engine(settings: Settings) -> str:
    calls = {
        "sgd": "SGD({lr})",
        "momentum": "SGD({lr}, momentum={momentum})",
        "nesterov": "SGD({lr}, momentum={momentum}, nesterov=True)",
        "adagrad": "AdaGrad({lr}, epsilon={epsilon})",
        "rmsprop": "RMSProp({lr}, rho={rho}, epsilon={epsilon})",
        "adam": 'Adam({lr}, {beta1}, {beta2}, {epsilon}, epsilon_mode="{mode}")',
    }
    return _filled(calls, settings, mode=settings[EPSILON_MODE])


def for_pytorch(settings: Settings) -> OptimizerCode:
    calls = {
        "sgd": "SGD(model.parameters(), lr={lr})",
        "momentum": "SGD(model.parameters(), lr={lr}, momentum={momentum})",
        "nesterov": "SGD(model.parameters(), lr={lr}, momentum={momentum}, nesterov={ahead})",
        "adagrad": "Adagrad(model.parameters(), lr={lr}, eps={epsilon})",
        "rmsprop": "RMSprop(model.parameters(), lr={lr}, alpha={rho}, eps={epsilon})",
        "adam": "Adam(model.parameters(), lr={lr}, betas=({beta1}, {beta2}), eps={epsilon})",
    }
    # PyTorch refuses Nesterov without momentum, which is plain SGD.
    code = _filled(calls, settings, ahead=settings[MOMENTUM] > 0)
    return OptimizerCode(code, epsilon_note(settings, "PyTorch", "paper"))


def for_keras(settings: Settings) -> OptimizerCode:
    calls = {
        "sgd": "SGD({lr})",
        "momentum": "SGD({lr}, momentum={momentum})",
        "nesterov": "SGD({lr}, momentum={momentum}, nesterov=True)",
        "adagrad": "Adagrad({lr}, initial_accumulator_value=0.0, epsilon={epsilon}**2)",
        "rmsprop": "RMSprop({lr}, rho={rho}, epsilon={epsilon}**2)",
        "adam": "Adam({lr}, beta_1={beta1}, beta_2={beta2}, epsilon={epsilon})",
    }
    notes = epsilon_note(settings, "Keras", "hat")
    if settings[OPTIMIZER] in ("adagrad", "rmsprop"):
        notes.append(
            "Keras adds ε under the square root, so the code gives it ε². "
            "The steps differ only where √v is about as small as ε."
        )
    return OptimizerCode(_filled(calls, settings), notes)


def for_deeplearning4j(settings: Settings) -> OptimizerCode:
    calls = {
        "sgd": "Sgd({lr})",
        "momentum": "Nesterovs({lr}, {momentum})",
        "nesterov": "Nesterovs({lr}, {momentum})",
        "adagrad": "AdaGrad({lr}, {epsilon})",
        "rmsprop": "RmsProp({lr}, {rho}, {epsilon})",
        "adam": "Adam({lr}, {beta1}, {beta2}, {epsilon})",
    }
    notes = epsilon_note(settings, "Deeplearning4j", "hat")
    if settings[OPTIMIZER] == "momentum":
        notes.append("Deeplearning4j has no plain momentum, so the code uses Nesterov's.")
    if settings[OPTIMIZER] in ("adagrad", "rmsprop"):
        start = "1e−6" if settings[OPTIMIZER] == "adagrad" else "ε"
        notes.append(f"Deeplearning4j starts v at {start} and not at 0, so its first steps are shorter.")
    return OptimizerCode(_filled(calls, settings), notes)
