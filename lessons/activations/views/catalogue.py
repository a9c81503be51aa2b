"""How each activation is drawn and written, and what the frameworks call it."""

import re
from typing import NamedTuple

from looplab.engine.activations.functions import Function, LSTMActivation
from looplab.lessons.kit.declare.shared_controls import ACTIVATION_NAMES
from looplab.lessons.kit.stage.palette import BLUE, GOLD, GREEN, GREY, INK, ORANGE, PURPLE, SKY
from looplab.lessons.kit.text import format_number


class FunctionFacts(NamedTuple):
    """`pytorch` and `keras` are empty where the framework has no such function by name."""

    colour: str
    dash: str
    formula: str
    pytorch: str
    keras: str
    onnx: str
    difference: str = ""


# By family: those from 0 to 1, those bounded on both sides of 0, then the unbounded.
FACTS = {
    "SIGMOID": FunctionFacts(BLUE, "solid", "1 / (1 + e⁻ˣ)", "Sigmoid", "sigmoid", "Sigmoid"),
    "HARD_SIGMOID": FunctionFacts(
        BLUE,
        "dash",
        "clip(αx + β, 0, 1)",
        "Hardsigmoid",
        "hard_sigmoid",
        "HardSigmoid",
        "ND4J fixes α at 0.2, and PyTorch and Keras 3 at 1/6. Only ONNX lets you set α and β.",
    ),
    "TANH": FunctionFacts(ORANGE, "solid", "tanh x", "Tanh", "tanh", "Tanh"),
    "SOFTSIGN": FunctionFacts(GOLD, "dot", "x / (1 + |x|)", "Softsign", "softsign", "Softsign"),
    "SCALED_TANH": FunctionFacts(ORANGE, "dash", "α tanh(βx)", "", "", "ScaledTanh"),
    "RELU": FunctionFacts(GREEN, "solid", "max(0, x)", "ReLU", "relu", "Relu"),
    "GELU": FunctionFacts(
        PURPLE,
        "solid",
        "x Φ(x)",
        "GELU",
        "gelu",
        "Gelu",
        "Φ(x) is the probability that a standard normal number is below x. ND4J's LSTM has no GELU.",
    ),
    "SILU": FunctionFacts(
        GOLD,
        "dash",
        "x / (1 + e⁻ˣ)",
        "SiLU",
        "silu",
        "Swish",
        "It is x times the sigmoid of x, and is also called swish. ND4J's LSTM has no SiLU.",
    ),
    "LEAKY_RELU": FunctionFacts(
        SKY,
        "dash",
        "αx if x < 0, else x",
        "LeakyReLU",
        "leaky_relu",
        "LeakyRelu",
        "α defaults to 0.01 in PyTorch and ONNX, and 0.2 in Keras. The slope at 0 is α in PyTorch, 1 in "
        "ND4J.",
    ),
    "THRESHOLD_RELU": FunctionFacts(
        GREEN,
        "dashdot",
        "x if x > α, else 0",
        "Threshold",
        "threshold",
        "ThresholdedRelu",
        "PyTorch and Keras also ask for the value below the threshold, which is 0 here.",
    ),
    "ELU": FunctionFacts(PURPLE, "dot", "α(eˣ − 1) if x < 0, else x", "ELU", "elu", "Elu"),
    "SOFTPLUS": FunctionFacts(
        INK, "dot", "ln(1 + eˣ)", "Softplus", "softplus", "Softplus", "PyTorch returns x itself above 20."
    ),
    "AFFINE": FunctionFacts(
        GREY,
        "longdash",
        "αx + β",
        "Identity",
        "linear",
        "Affine",
        "PyTorch and Keras have only the case α = 1, β = 0.",
    ),
}
CURVE_NAMES = {kind: (ACTIVATION_NAMES | {"GELU": "GELU", "SILU": "SiLU"})[kind] for kind in FACTS}
NAMES = {kind: name for kind, name in CURVE_NAMES.items() if kind in ACTIVATION_NAMES}  # that an LSTM takes

# The colour and the name of each quantity in the cell.
WIRES = {
    "x": (GREY, "input"),
    "f": (ORANGE, "forget gate"),
    "i": (GREEN, "input gate"),
    "g": (PURPLE, "candidate"),
    "o": (GOLD, "output gate"),
    "c": (BLUE, "memory"),
    "h": (INK, "output"),
}


def name_of(f: Function) -> str:
    return CURVE_NAMES[f.kind.name]


def formula_of(f: Function) -> str:
    """The formula with the numbers of α and β in it, and without a factor of 1 or a term of 0."""
    formula = FACTS[f.kind.name].formula.replace("α", format_number(f.alpha or 0, 5))
    formula = formula.replace("β", format_number(f.beta or 0, 4)).replace("+ −", "− ")
    formula = re.sub(r"(?<![\d.−])1\((.*?)\)", r"\1", formula)
    return re.sub(r"(?<![\d.])1(?=x| tanh) ?| \+ 0(?![\d.])", "", formula)


def nd4j_name(kind: LSTMActivation) -> str:
    """ND4J's spelling, which is the alias where a member has one."""
    return [name for name, member in LSTMActivation.__members__.items() if member is kind][-1]
