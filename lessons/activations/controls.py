"""The activations lesson's controls, and the functions and the LSTM that they describe."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import lru_cache

from looplab.engine import Activation
from looplab.engine.activations.functions import GELU, SILU, Function
from looplab.lessons.activations.model.cells import (
    NAMED,
    SIGNALS,
    Numbers,
    Setup,
    Weights,
    random_weights,
    signal,
)
from looplab.lessons.activations.views.catalogue import CURVE_NAMES, NAMES, WIRES
from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Switch, Text, Whole, short_number
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import ACTIVATION_ALIASES, CELL, GATE, OUT
from looplab.lessons.kit.model.typed_numbers import read_numbers

ROLES = GATE, CELL, OUT
EDGE = 5  # curves are drawn from −EDGE to EDGE
MOST_STEPS, LARGEST_TYPED = 200, 100


def in_the_lstm(settings: Settings) -> tuple[str, ...]:
    """The functions in the LSTM's three roles."""
    return tuple(settings[role] for role in ROLES)


SHOW = Choices(
    "show",
    "Functions",
    ("SIGMOID", "TANH", "RELU"),
    "The activation functions to draw. If you choose none, all are drawn. Six have a parameter, α (alpha) or "
    "β (beta), which you can set under More settings.",
    default_for=lambda settings: tuple(dict.fromkeys(("SIGMOID", "TANH", "RELU", *in_the_lstm(settings)))),
    options=CURVE_NAMES,
    aliases=ACTIVATION_ALIASES,
)
LAYOUT = Choice(
    "layout",
    "Draw",
    "chosen",
    "Only the chosen functions, all of them on one chart, or all of them on a small chart each.",
    options={"chosen": "Chosen", "all": "All", "apart": "Side by side"},
    style="buttons",
)
SECOND_CHART = Choice(
    "second_chart",
    "Second chart",
    "slope",
    "Each function's slope, or what happens to a memory when the function is used as a gate.",
    options={"slope": "Slope", "gate": "Used as a gate"},
    style="buttons",
)
PROBE = Number(
    "probe",
    "Input x",
    2.5,
    "The input at which each curve is read. You can also click a chart.",
    least=-EDGE,
    most=EDGE,
    step=0.05,
)


def drawn(settings: Settings) -> tuple[str, ...]:
    """The functions whose curves are drawn."""
    return settings[SHOW] if settings[SHOW] and settings[LAYOUT] == "chosen" else tuple(CURVE_NAMES)


def _parameter(kind: str, name: str, help: str, least: float, most: float) -> Number:
    label = f"{'α' if name == 'alpha' else 'β'} of {NAMES[kind]}"
    default = getattr(Activation(kind), name)
    return Number(f"{kind.lower()}_{name}", label, default, help, least=least, most=most, step=0.01)


# α, then β. They belong to the function, so they hold wherever on the page it is used.
PARAMETERS = {
    "HARD_SIGMOID": (
        _parameter("HARD_SIGMOID", "alpha", "The slope in the middle. PyTorch and Keras 3 use 1/6.", 0.05, 1),
        _parameter("HARD_SIGMOID", "beta", "The output at x = 0.", 0, 1),
    ),
    "SCALED_TANH": (
        _parameter("SCALED_TANH", "alpha", "The largest output that it approaches.", 0.1, 3),
        _parameter("SCALED_TANH", "beta", "A larger β makes the curve steeper.", 0.1, 3),
    ),
    "LEAKY_RELU": (_parameter("LEAKY_RELU", "alpha", "The slope below 0.", 0, 1),),
    "THRESHOLD_RELU": (_parameter("THRESHOLD_RELU", "alpha", "Inputs up to this give 0.", -3, 3),),
    "ELU": (_parameter("ELU", "alpha", "For very negative x, the output approaches −α.", 0, 3),),
    "AFFINE": (
        _parameter("AFFINE", "alpha", "The line's slope.", -3, 3),
        _parameter("AFFINE", "beta", "The output at x = 0.", -3, 3),
    ),
}


def parameters_for(in_use: Callable[[Settings], Collection[str]]) -> list[Number]:
    """Every α and β, each shown only while its function is among those `in_use`."""

    def uses(kind: str) -> Callable[[Settings], bool]:
        return lambda settings: kind in in_use(settings)

    return [
        replace(control, when=uses(kind)) for kind, controls in PARAMETERS.items() for control in controls
    ]


_activation = lru_cache(maxsize=256)(Activation)


def function(settings: Settings, kind: str) -> Activation:
    """One of the eleven, with its α and β."""
    return _activation(kind, *(settings[control] for control in PARAMETERS.get(kind, ())))


def any_function(settings: Settings, kind: str) -> Function:
    """One of the eleven, or one of the two that are only drawn."""
    return {"GELU": GELU, "SILU": SILU}.get(kind) or function(settings, kind)


FUNCTION = Choice(
    "function",
    "Function",
    "TANH",
    "The function that the inputs go through.",
    options=CURVE_NAMES,
    aliases=ACTIVATION_ALIASES,
)
MEAN = Number(
    "mean",
    "Mean of the inputs",
    0.5,
    "The inputs follow a normal distribution with this mean.",
    least=-6,
    most=6,
)
SPREAD = Number(
    "spread",
    "Standard deviation of the inputs",
    2,
    "How widely the inputs are spread. In a network, larger weights spread them more.",
    least=0.1,
    most=6,
)


def _numbers(text: str, counts: range) -> Numbers:
    numbers = read_numbers(text)
    if len(numbers) not in counts or not all(abs(number) <= LARGEST_TYPED for number in numbers):
        raise ValueError(text)
    return numbers


def _three(text: str) -> Numbers:
    return _numbers(text, range(3, 4))


def _sequence(text: str) -> Numbers:
    return _numbers(text, range(1, MOST_STEPS + 1))


def _is_random(settings: Settings) -> bool:
    return settings[WEIGHTS] == "random"


_EACH = f"from −{LARGEST_TYPED} to {LARGEST_TYPED}, separated by commas, with a point for decimals (0.5)"


def _gate_weights(letter: str) -> Text:
    def of_named_cell(settings: Settings) -> str:
        cell, k = NAMED.get(settings[WEIGHTS], NAMED["zeros"]), "ifgo".index(letter)
        return ", ".join(short_number(part[k]) for part in (cell.wx, cell.wr, cell.bias))

    return Text(
        f"w_{letter}",
        f"{WIRES[letter][1].capitalize()}: on x, on h, bias",
        of_named_cell(Settings()),
        f"Before its activation, {letter} is the first number times x, plus the second times the old h, plus "
        "the third.",
        when=lambda settings: not _is_random(settings),
        default_for=of_named_cell,
        check=_three,
        rule=f"three numbers {_EACH}",
    )


def _weights_of_link(settings: Settings) -> str:
    """The weights of a link that names none. A change of tab writes them into the link, so they stay.

    The named cells ignore h, so in them the cell activation could make no difference to a gradient.
    """
    edited = any(key in settings.given for key in WEIGHTS.clears)
    return "random" if settings.given.get("view") in ("backwards", "grid") and not edited else "latch"


WEIGHTS: Choice = Choice(
    "weights",
    "Weights",
    "latch",
    "A latch stores a value when x is 1, and holds it while x is 0. A counter adds 1 whenever x is 1. A "
    "running average follows x slowly. You can edit their weights under More settings.",
    default_for=_weights_of_link,
    clears=("w_i", "w_f", "w_g", "w_o"),
    options={
        "latch": "A latch: stores, then holds",
        "counter": "A counter: adds up the 1s",
        "average": "A running average of x",
        "random": "Random, several units",
        "ones": "All 1, no bias",
        "zeros": "All 0",
    },
)
GATE_WEIGHTS = {letter: _gate_weights(letter) for letter in "figo"}
UNITS = Whole(
    "units",
    "Units",
    4,
    "A unit is one memory with its own gates. A layer has several.",
    least=1,
    most=8,
    when=_is_random,
)
UNIT = Whole(
    "unit",
    "Unit in the diagram",
    1,
    "The unit whose values the diagram shows. Choose it in the diagram, or click a row of a heat map.",
    least=1,
    most=UNITS.most,
    when=_is_random,
)
SEED = Whole(
    "seed", "Seed", 0, "Each seed gives different random weights and different noise.", least=0, most=99
)
FORGET_BIAS = Number(
    "forget_bias",
    "Forget bias",
    0,
    "Added to the forget gate's input, besides its own bias. With more, the gate keeps more of the memory.",
    default_for=lambda settings: 2 if _is_random(settings) else 0,
    least=-6,
    most=8,
)

SIGNAL = Choice(
    "signal",
    "Input",
    "pulse",
    "One number x at each step. A pulse is 1 for steps 3 to 5, and a step is 1 from step 3 on.",
    default_for=lambda settings: "sine" if _is_random(settings) else "pulse",
    options={name: name.capitalize() for name in SIGNALS} | {"typed": "Typed numbers"},
)
TYPED = Text(
    "x",
    "Numbers, one a step",
    "1, 0, 0, 1, 1, 0, 0, 0",
    "The input, in order.",
    when=lambda settings: settings[SIGNAL] == "typed",
    longest=2000,
    check=_sequence,
    rule=f"1 to {MOST_STEPS} numbers {_EACH}",
)
STEPS = Whole(
    "steps",
    "Steps",
    20,
    "How many numbers the LSTM reads, one at each step.",
    when=lambda settings: settings[SIGNAL] != "typed",
    least=1,
    most=MOST_STEPS,
    marks=(1, 2, 5, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200),
)
PADS = Whole(
    "pads",
    "Padding steps",
    0,
    "Zeros added after the input, as a short text gets in a batch.",
    least=0,
    most=20,
)
LENGTHS = Switch(
    "lengths",
    "Pass the true length",
    False,
    "Tells the LSTM where the input ends, so that it skips the padding.",
)

C0 = Number("c0", "Memory at the start", 0, "The value of c before the first step.", least=-3, most=3)
PEEPHOLES = Switch(
    "peepholes", "Peepholes", False, "Peepholes add the memory c, times a weight, to the input of each gate."
)
PEEPHOLE_WEIGHTS = Text(
    "w_peephole",
    "Peephole weights: i, f, o",
    "1, 1, 1",
    "Each gate's weight on c. All units share them.",
    when=lambda settings: settings[PEEPHOLES],
    check=_three,
    rule=f"three numbers {_EACH}",
)
CELL_CLIP = Number(
    "cell_clip",
    "Limit on the memory (cell clip)",
    0,
    "The size of c is cut down to this limit. No gradient passes back through a c that is at the limit.",
    least=0.1,
    most=100,
    scale="log",
    zero="off",
)

RNN_GAIN = Number(
    "rnn_gain",
    "Plain RNN's weight w",
    1,
    "A plain RNN has no gates. At each step it multiplies its old output h by w. With several units it "
    "also rotates h, which keeps the length of h.",
    least=0,
    most=3,
    step=0.05,
)
RNN_INPUT = Number(
    "rnn_input",
    "Input x",
    0.5,
    "The plain RNN reads this same number at every step.",
    least=-2,
    most=2,
    step=0.05,
)
RNN_ACTIVATION = replace(
    CELL, label="Activation", help="The function that gives the new h. The LSTM uses it for its candidate."
)
MEASURE = Choice(
    "measure",
    "Colour by",
    "gradient",
    "The share of the last step's gradient that reaches the start, or the largest size that c takes.",
    options={"gradient": "Gradient", "memory": "Largest memory"},
    style="buttons",
)


def _weights(settings: Settings) -> Weights:
    if _is_random(settings):
        weights = random_weights(settings[UNITS], settings[SEED])
    else:
        wx, wr, bias = zip(*(_three(settings[GATE_WEIGHTS[letter]]) for letter in "ifgo"), strict=True)
        weights = Weights(wx, wr, bias)
    if settings[PEEPHOLES]:
        peephole = tuple(w for w in _three(settings[PEEPHOLE_WEIGHTS]) for _ in range(weights.units))
        weights = replace(weights, peephole=peephole)
    return weights.with_forget_bias(settings[FORGET_BIAS])


def setup_of(settings: Settings) -> Setup:
    """The LSTM and its input."""
    name = settings[SIGNAL]
    x = _sequence(settings[TYPED]) if name == "typed" else signal(name, settings[STEPS], settings[SEED])
    gate, cell, out = (function(settings, kind) for kind in in_the_lstm(settings))
    clip = settings[CELL_CLIP] or None
    return Setup(
        x, _weights(settings), gate, cell, out, settings[C0], clip, settings[PADS], settings[LENGTHS]
    )
