"""Controls that a lesson shares with the train page. `dataclasses.replace` gives a page its own default."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from looplab.lessons.kit.declare.controls import Choice, Number, Switch, Whole
from looplab.lessons.kit.declare.lesson import Controls, Onward
from looplab.lessons.kit.declare.settings import Control, Settings


def train_with(
    *controls: Control[Any], more: Callable[[Settings], Mapping[str, str]] | None = None, used: Controls = ()
) -> Onward:
    """The button that takes these controls to the train page."""
    return Onward("Train with these settings", "train", controls, more, used)


LR = Number(
    "lr",
    "Learning rate",
    0.1,
    "Scales every step. Under Adam, it is about how far each weight moves in one step.",
    least=1e-6,
    most=10,
    scale="log",
)
BETA1 = Number(
    "beta1",
    "β₁, for the mean gradient m",
    0.9,
    "m is a running average of the gradient. Each step keeps this share of it. At 0 there is no momentum.",
    least=0,
    most=0.9999,
    scale="near_one",
)
BETA2 = Number(
    "beta2",
    "β₂, for the mean square v",
    0.999,
    "v is a running average of the squared gradient. Each step keeps this share of it.",
    least=0,
    most=0.999999,
    scale="near_one",
)
EPSILON = Number(
    "epsilon",
    "ε (epsilon)",
    1e-8,
    "It is added to √v to prevent division by zero. Gradients smaller than ε take shorter steps.",
    least=1e-12,
    most=10,
    scale="log",
    zero="0",
)

# In the order of ND4J's numbers, which a link may give instead.
ACTIVATION_NAMES = {
    "TANH": "tanh",
    "RELU": "ReLU",
    "SIGMOID": "sigmoid",
    "AFFINE": "affine",
    "LEAKY_RELU": "leaky ReLU",
    "THRESHOLD_RELU": "threshold ReLU",
    "SCALED_TANH": "scaled tanh",
    "HARD_SIGMOID": "hard sigmoid",
    "ELU": "ELU",
    "SOFTSIGN": "softsign",
    "SOFTPLUS": "softplus",
}
ACTIVATION_ALIASES = {str(number): name for number, name in enumerate(ACTIVATION_NAMES)} | {
    "THRESHHOLD_RELU": "THRESHOLD_RELU",
    "SCALED_TAHN": "SCALED_TANH",
}
GATE = Choice(
    "gate",
    "Gate activation",
    "SIGMOID",
    "The function that sets how far the input, forget and output gates open.",
    options=ACTIVATION_NAMES,
    aliases=ACTIVATION_ALIASES,
)
CELL = replace(
    GATE,
    key="cell",
    label="Cell activation",
    default="TANH",
    help="The function that gives the candidate, which is the new value offered to the memory.",
)
OUT = replace(
    GATE,
    key="out",
    label="Output activation",
    default="TANH",
    help="The function that is applied to the memory on its way to the output.",
)

BATCH_SIZE = Whole(
    "batch_size",
    "Batch size",
    32,
    "How many texts the model sees at once. Each is padded to the longest among them.",
    least=1,
    most=1024,
    marks=(1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024),
)
NUM_BUCKETS = Whole(
    "num_buckets",
    "Buckets",
    10,
    "How many ranges of length the texts are sorted into. A batch comes from one bucket.",
    least=1,
    most=100,
)
SHUFFLE = Switch(
    "shuffle",
    "Shuffle",
    True,
    "Put each bucket's texts, and the batches, in a new random order in each epoch.",
)

MODE = Choice(
    "mode",
    "Time mode",
    "SIMPLE",
    "SIMPLE sleeps for the whole timer. ADDITIVE subtracts the time since that timer's last sleep ended.",
    options={"SIMPLE": "SIMPLE", "ADDITIVE": "ADDITIVE"},
    style="buttons",
)
TIMER_MS = Whole(
    "timer_ms",
    "Timer after each iteration (ms)",
    500,
    "The listener's timer once a batch has updated the weights. 0 is off.",
    least=0,
    most=10_000,
    marks=(
        0,
        10,
        20,
        35,
        50,
        75,
        100,
        150,
        200,
        250,
        300,
        400,
        500,
        600,
        750,
        1000,
        1500,
        2000,
        5000,
        10_000,
    ),
)
# One timer for each of the engine's hooks. The four others start off.
TIMERS = {
    hook: replace(
        TIMER_MS,
        key=f"{hook}_ms",
        label=f"Timer {moment} (ms)",
        default=0,
        help=f"The listener's timer {moment}. 0 is off.",
    )
    for hook, moment in {
        "epoch_start": "at an epoch's start",
        "forward": "after the forward pass",
        "backward": "after the backward pass",
        "epoch_end": "at an epoch's end",
    }.items()
} | {"iteration": TIMER_MS}
