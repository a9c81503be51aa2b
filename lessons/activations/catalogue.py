"""What each activation is called, here and in the frameworks."""

from typing import NamedTuple

from engine.activations import LSTMActivation


class Facts(NamedTuple):
    """`pytorch` and `keras` are code for the function, with {alpha} and {beta} to fill in."""

    name: str
    formula: str
    pytorch: str
    keras: str
    onnx: str
    difference: str = ""


FACTS = {
    LSTMActivation.TANH: Facts("tanh", "tanh x", "nn.Tanh()", '"tanh"', "Tanh"),
    LSTMActivation.RELU: Facts("ReLU", "max(0, x)", "nn.ReLU()", '"relu"', "Relu"),
    LSTMActivation.SIGMOID: Facts("sigmoid", "1 / (1 + e⁻ˣ)", "nn.Sigmoid()", '"sigmoid"', "Sigmoid"),
    LSTMActivation.AFFINE: Facts(
        "affine",
        "αx + β",
        "lambda z: {alpha} * z + {beta}",
        "lambda z: {alpha} * z + {beta}",
        "Affine",
        "PyTorch's Identity and Keras's linear are the case α = 1, β = 0.",
    ),
    LSTMActivation.LEAKY_RELU: Facts(
        "leaky ReLU",
        "αx if x < 0, else x",
        "nn.LeakyReLU({alpha})",
        "lambda z: keras.activations.leaky_relu(z, {alpha})",
        "LeakyRelu",
        "α defaults to 0.01 in PyTorch and 0.2 in Keras. The slope at 0 is α in PyTorch and 1 in ND4J.",
    ),
    LSTMActivation.THRESHOLD_RELU: Facts(
        "threshold ReLU",
        "x if x > α, else 0",
        "nn.Threshold({alpha}, 0)",
        "lambda z: keras.activations.threshold(z, {alpha}, 0)",
        "ThresholdedRelu",
    ),
    LSTMActivation.SCALED_TANH: Facts(
        "scaled tanh",
        "α tanh(βx)",
        "lambda z: {alpha} * torch.tanh({beta} * z)",
        "lambda z: {alpha} * keras.ops.tanh({beta} * z)",
        "ScaledTanh",
        "Neither PyTorch nor Keras has it by name.",
    ),
    LSTMActivation.HARD_SIGMOID: Facts(
        "hard sigmoid",
        "clip(αx + β, 0, 1)",
        "lambda z: ({alpha} * z + {beta}).clamp(0, 1)",
        "lambda z: keras.ops.clip({alpha} * z + {beta}, 0, 1)",
        "HardSigmoid",
        "ND4J fixes α at 0.2. PyTorch's Hardsigmoid and Keras 3's hard_sigmoid fix it at 1/6.",
    ),
    LSTMActivation.ELU: Facts(
        "ELU",
        "α(eˣ − 1) if x < 0, else x",
        "nn.ELU({alpha})",
        "lambda z: keras.activations.elu(z, {alpha})",
        "Elu",
    ),
    LSTMActivation.SOFTSIGN: Facts("softsign", "x / (1 + |x|)", "nn.Softsign()", '"softsign"', "Softsign"),
    LSTMActivation.SOFTPLUS: Facts(
        "softplus",
        "ln(1 + eˣ)",
        "nn.Softplus()",
        '"softplus"',
        "Softplus",
        "PyTorch returns x itself above 20.",
    ),
}


def nd4j_name(kind: LSTMActivation) -> str:
    """ND4J's spelling, which is the alias where a member has one."""
    return [name for name, member in LSTMActivation.__members__.items() if member is kind][-1]
