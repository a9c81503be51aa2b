"""The learning rate's schedule, for the Adam lesson and the train page. The keys are `RateSchedule`'s."""

from collections.abc import Callable
from typing import Any

from looplab.lessons.kit.declare.controls import Choice, Number, Whole
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.model.rate_schedule import RateSchedule

MOST_STEPS = 300  # as many as the longest run of the Adam lesson. The train page allows more.

SCHEDULE = Choice(
    "schedule",
    "Schedule",
    "fixed",
    "How the learning rate changes. A warm-up can come before any of them.",
    options={
        "fixed": "Fixed",
        "factor": "A factor each step",
        "multi_factor": "Three drops (multi-factor)",
        "linear": "Linear",
        "cosine": "Cosine",
        "polynomial": "Polynomial",
        "cyclical": "Cyclical",
        "inverse_sqrt": "1 / √t",
    },
)


def _under(*names: str) -> Callable[[Settings], bool]:
    return lambda settings: settings[SCHEDULE] in names


def _steps(key: str, label: str, help: str, *under: str) -> Whole:
    return Whole(key, label, getattr(RateSchedule, key), help, least=1, most=MOST_STEPS, when=_under(*under))


MAX_UPDATES = _steps(
    "max_updates",
    "Length of the schedule, in steps",
    "After this many steps, the rate stays as it is, while PyTorch's ExponentialLR would go on falling and "
    "its CosineAnnealingLR would rise again. A warm-up comes first, and is not counted.",
    "factor",
    "linear",
    "cosine",
    "polynomial",
)
CYCLE = Choice(
    "cycle",
    "Height of the cycles",
    "triangular",
    "DJL's three cyclical modes.",
    when=_under("cyclical"),
    options={
        "triangular": "Constant (triangular)",
        "triangular2": "Halved each cycle (triangular2)",
        "exp_range": "Times γ each step (exp_range)",
    },
)
SHAPE: tuple[Control[Any], ...] = (
    Number(
        "factor",
        "Factor",
        0.98,
        "Each step multiplies the rate by this.",
        least=0.5,
        most=1,
        step=0.005,
        when=_under("factor"),
    ),
    Number(
        "drop",
        "Factor at each drop",
        0.3,
        "Each drop multiplies the rate by this.",
        least=0.01,
        most=1,
        step=0.01,
        when=_under("multi_factor"),
    ),
    _steps(
        "drop_every",
        "Steps between drops",
        "The rate drops three times, this many steps apart. PyTorch's StepLR would go on dropping.",
        "multi_factor",
    ),
    Number(
        "final",
        "Final rate, × the first",
        0.01,
        "Where the rate ends.",
        least=0,
        most=0.99,
        step=0.01,
        when=_under("linear", "cosine", "polynomial"),
    ),
    Number(
        "power", "Power", 2.0, "1 is a line; more falls sooner.", least=0.1, most=5, when=_under("polynomial")
    ),
    MAX_UPDATES,
    Number(
        "peak",
        "Peak rate, × the lowest",
        4.0,
        "The top of a cycle.",
        least=1,
        most=20,
        step=0.5,
        when=_under("cyclical"),
    ),
    _steps("steps_up", "Steps up", "From the lowest rate to the peak.", "cyclical"),
    _steps("steps_down", "Steps down", "From the peak to the lowest rate.", "cyclical"),
    CYCLE,
    Number(
        "gamma",
        "γ",
        0.98,
        "Each step multiplies the height by this.",
        least=0.5,
        most=1,
        step=0.005,
        when=lambda settings: settings[SCHEDULE] == "cyclical" and settings[CYCLE] == "exp_range",
    ),
)
WARM_UP = Whole(
    "warm_up",
    "Warm-up steps",
    0,
    "Steps at a low rate before the schedule begins. 0 is none.",
    least=0,
    most=MOST_STEPS,
)
WARM_UP_SHAPE: tuple[Control[Any], ...] = (
    Number(
        "warm_up_from",
        "Warm up from, × the rate",
        0.0,
        "The warm-up's rate at index 0.",
        least=0,
        most=1,
        step=0.01,
        when=lambda settings: settings[WARM_UP] > 0,
    ),
    Choice(
        "warm_up_mode",
        "Warm-up",
        "linear",
        "Rise in a line, or stay low and then jump.",
        options={"linear": "linear", "constant": "constant"},
        style="buttons",
        when=lambda settings: settings[WARM_UP] > 0,
    ),
)
FIRST_INDEX = Whole(
    "first_index",
    "Schedule's first index",
    0,
    "What the first step asks the schedule for: 0 in PyTorch and Keras, 1 in DJL. The drops and 1/√t "
    "count the steps themselves, so for them it moves only a warm-up.",
    least=0,
    most=1,
)
