"""The train page's controls, and the engine's objects for them."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from looplab.engine import Activation, FixedBucketSampler, InputError
from looplab.engine.optimizers.optimizer import Optimizer
from looplab.engine.training.design import Design
from looplab.lessons.kit.data import corpus_chooser, vectors_chooser
from looplab.lessons.kit.declare import optimizer_controls, schedule_controls, shared_controls
from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Switch, Text, Whole
from looplab.lessons.kit.declare.optimizer_controls import (
    CLIP,
    MOMENTUM,
    OPTIMIZER,
    RHO,
    WEIGHT_DECAY,
    optimizer_has,
)
from looplab.lessons.kit.declare.schedule_controls import SCHEDULE
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.model.optimizer_names import clipping_and_decay, optimizer_named
from looplab.lessons.kit.model.rate_schedule import RateSchedule

TASKS = {"negation": "Negation (generated)", "memory": "Long memory (generated)"}
CORPUS = corpus_chooser(TASKS)
GAP = Whole(
    "gap",
    "Words between the cue and the end",
    20,
    "The cue is one word, red or blue, which gives the label. This many other words follow it.",
    least=0,
    most=200,
    marks=(0, 2, 5, 10, 15, 20, 30, 40, 60, 80, 100, 150, 200),
    when=lambda settings: settings[CORPUS] == "memory",
)
ROWS = Whole(
    "rows",
    "Texts to use, at most",
    4000,
    "If there are more texts, a random sample is used. A fifth of them are held out for testing.",
    least=20,
    most=20_000,
    marks=(20, 50, 100, 200, 500, 1000, 2000, 4000, 10_000, 20_000),
)
VECTORS = vectors_chooser("Learned while training")
VECTOR_SIZE = Whole(
    "vector_size",
    "Vector size",
    16,
    "How many numbers each learned word vector has.",
    least=1,
    most=128,
    marks=(1, 2, 4, 8, 16, 32, 64, 128),
    when=lambda settings: settings[VECTORS] == "none",
)
MAX_LENGTH = Whole(
    "max_length",
    "Longest text, in words",
    256,
    "A longer text keeps its first words.",
    least=1,
    most=1000,
    marks=(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1000),
)
MASK = Switch(
    "mask",
    "Mask the padding",
    True,
    "Without the mask, the model reads padding as words whose vectors are 0, in training and in testing. "
    "A text's answer then depends on the other texts of its batch.",
)

MODEL = Choice(
    "model",
    "Model",
    "lstm",
    "An LSTM reads one word at a time. So does a plain RNN, which has no gates. A CNN looks at windows of a "
    "few neighbouring words. Mean averages the word vectors.",
    options={"lstm": "LSTM", "rnn": "RNN", "cnn1d": "CNN1D", "cnn2d": "CNN2D", "mean": "Mean"},
)


def _for(*models: str) -> Callable[[Settings], bool]:
    return lambda settings: settings[MODEL] in models


HIDDEN = Whole(
    "hidden",
    "Units or filters",
    32,
    "The model's size: how many numbers an LSTM or an RNN remembers, or how many patterns a CNN looks for.",
    least=1,
    most=256,
    marks=(1, 2, 4, 8, 16, 32, 64, 128, 256),
    when=_for("lstm", "rnn", "cnn1d", "cnn2d"),
)
DROPOUT = Number(
    "dropout",
    "Dropout",
    0.5,
    "Each training step sets this share of the word vectors' numbers to 0, which reduces overfitting.",
    least=0,
    most=0.9,
)
POOL = Choice(
    "pool",
    "The answer is read from",
    "max",
    "Each unit's largest output over the whole text, or its output after the last word.",
    options={"max": "largest output", "last": "last output"},
    style="buttons",
    when=_for("lstm", "rnn"),
    default_for=lambda settings: "last" if settings[CORPUS] == "memory" else "max",
)
GATE, OUT = (replace(each, when=_for("lstm")) for each in (shared_controls.GATE, shared_controls.OUT))
CELL = replace(
    shared_controls.CELL,
    help="In an LSTM, it gives the new value that is offered to the memory. In an RNN, it gives the state h.",
    when=_for("lstm", "rnn"),
)
FORGET_BIAS = Number(
    "forget_bias",
    "Forget gate's starting bias",
    0.0,
    "The higher it starts, the longer the cell remembers before anything has been learned.",
    least=-10,
    most=10,
    step=0.5,
    when=_for("lstm"),
)
WIDTHS = Choices(
    "widths",
    "Window widths, in words",
    ("3",),
    "How many neighbouring words a filter sees. Each width gets its own filters.",
    options={width: width for width in "12345"},
    when=_for("cnn1d", "cnn2d"),
)
ALONG_HEIGHT = Switch(
    "along_height",
    "Sentences along the height",
    True,
    "Which of the image's axes the words run along. It changes the tensor, and not the result.",
    when=_for("cnn2d"),
)

# With these, the LSTM and the CNN learn both the sample sentences and negation. The manual has the figures.
RATES = {"sgd": 1.0, "momentum": 0.1, "nesterov": 0.1, "adagrad": 0.05, "rmsprop": 0.015, "adam": 0.005}
# These have one step size for all weights. The word vectors' gradients are tiny, so they need more epochs.
SLOW_STARTERS = ("sgd", "momentum", "nesterov")
LR = replace(
    shared_controls.LR, default=RATES["adam"], default_for=lambda settings: RATES[settings[OPTIMIZER]]
)
BETA1, BETA2, EPSILON = (
    replace(each, when=optimizer_has(each.key))
    for each in (shared_controls.BETA1, shared_controls.BETA2, shared_controls.EPSILON)
)
RACE = Switch(
    "race", "Race the optimizers", False, "Offers a button that trains this model once with each optimizer."
)
EPSILON_MODE = Choice(
    "epsilon_mode",
    "ε is added",
    "paper",
    "After v's bias correction, as in the Adam paper and PyTorch, or before it, as in Keras.",
    options={"paper": "after correction", "hat": "before correction"},
    style="buttons",
    when=optimizer_has("epsilon_mode"),
)
CLIP_AT = replace(optimizer_controls.CLIP_AT, when=lambda settings: settings[CLIP] != "off")
DECAY = replace(optimizer_controls.DECAY, when=lambda settings: settings[WEIGHT_DECAY] > 0)
_STEPS = (0, 1, 2, 5, 10, 20, 30, 50, 80, 120, 200, 300, 500, 1000, 2000, 5000, 10_000, 30_000)
_AUTO = {"max_updates": "the rest of the run", "drop_every": "a quarter of the run"}


def _for_a_long_run(control: Control[Any]) -> Control[Any]:
    """A step is one batch here, so a run can have far more steps than in the Adam lesson."""
    if control.key == "factor":
        return replace(control, default=0.995)
    if not isinstance(control, Whole):
        return control
    about = f"{control.help} A step is one batch."
    if control.key in _AUTO:
        about += f" “auto”, or 0, is {_AUTO[control.key]}."
        control = replace(control, default=0, least=0, zero="auto")
    return replace(control, most=_STEPS[-1], marks=_STEPS[_STEPS.index(control.least) :], help=about)


WARM_UP = _for_a_long_run(schedule_controls.WARM_UP)
SCHEDULE_SETTINGS: tuple[Control[Any], ...] = (
    SCHEDULE,
    *map(_for_a_long_run, schedule_controls.SHAPE),
    WARM_UP,
    *schedule_controls.WARM_UP_SHAPE,
    replace(schedule_controls.FIRST_INDEX, when=lambda settings: schedule_of(settings).changes_rate),
)
TIMERS = {hook: replace(timer, default=0, zero="off") for hook, timer in shared_controls.TIMERS.items()}
TIMER_MS = TIMERS["iteration"]
MODE = shared_controls.MODE
EPOCHS = Whole(
    "epochs",
    "Epochs",
    8,
    "An epoch is one pass over the training texts. SGD, momentum, Nesterov and a race start with 24.",
    least=1,
    most=50,
    default_for=lambda settings: 24 if settings[RACE] or settings[OPTIMIZER] in SLOW_STARTERS else 8,
)
SEED = Whole(
    "seed",
    "Seed",
    0,
    "Fixes the random choices: the starting weights, the batches and the dropout.",
    least=0,
    most=99,
)

WEIGHT = Number(
    "w", "Weight w", -1.0, "The one weight of the tiny model with which the guide begins.", least=-3, most=5
)

_EXAMPLES = {
    "samples": "The room was small, but the staff were friendly and helpful.",
    "negation": "the film was not bad, it was lovely",
    "memory": "we walked red over hills and trees by a long road",
}
TEXT = Text(
    "text",
    "Your sentence",
    _EXAMPLES["samples"],
    "The trained model classifies it. If it is empty, a held-out text that the model got wrong is shown.",
    default_for=lambda settings: _EXAMPLES.get(settings[CORPUS], ""),
)

OPTIMIZER_SETTINGS: tuple[Control[Any], ...] = (MOMENTUM, RHO, BETA1, BETA2, EPSILON, EPSILON_MODE)
# Everything that a run depends on, by the part that it belongs to.
PARTS: dict[str, tuple[Control[Any], ...]] = {
    "Texts": (CORPUS, GAP, ROWS),
    "Buckets": (BATCH_SIZE, NUM_BUCKETS, SHUFFLE),
    "Tensor": (VECTORS, VECTOR_SIZE, MAX_LENGTH, MASK, ALONG_HEIGHT),
    "Model": (MODEL, HIDDEN, DROPOUT, POOL, GATE, CELL, OUT, FORGET_BIAS, WIDTHS),
    "Optimizer": (OPTIMIZER, LR, *OPTIMIZER_SETTINGS),
    "Clipping and decay": (CLIP, CLIP_AT, WEIGHT_DECAY, DECAY),
    "Schedule": SCHEDULE_SETTINGS,
    "Pacing": (MODE, *TIMERS.values()),
    "Epochs and seed": (EPOCHS, SEED),
}
UPDATE_RULE = (*PARTS["Optimizer"], *PARTS["Clipping and decay"], *SCHEDULE_SETTINGS)  # the Adam lesson's
RUN_CONTROLS = tuple(control for part in PARTS.values() for control in part)


def applies(control: Control[Any], settings: Settings) -> bool:
    """Whether this control makes any difference to a run with these settings."""
    if control is MODE:
        return bool(timers_of(settings))
    return control.when is None or control.when(settings)


def widths_of(settings: Settings) -> tuple[int, ...]:
    if not applies(WIDTHS, settings):
        return tuple(Design.widths)
    if not settings[WIDTHS]:
        raise InputError("A CNN needs at least one window width. Choose one, or reset the settings.")
    return tuple(sorted(map(int, settings[WIDTHS])))


def design_of(settings: Settings) -> Design:
    return Design(
        settings[MODEL],
        settings[HIDDEN],
        settings[VECTOR_SIZE],
        settings[DROPOUT],
        settings[MAX_LENGTH],
        settings[POOL],
        Activation(settings[GATE]),
        Activation(settings[CELL]),
        Activation(settings[OUT]),
        settings[FORGET_BIAS],
        widths_of(settings),
        settings[ALONG_HEIGHT],
        mask=settings[MASK],
    )


def auto_lengths(settings: Settings) -> list[Control[Any]]:
    """The schedule's controls that are in use and set to “auto”, so that the run's length decides them."""
    return [c for c in SCHEDULE_SETTINGS if c.key in _AUTO and c.applies(settings) and settings[c] == 0]


def fitted_to(settings: Settings, steps: int) -> Settings:
    """The settings with a number in place of each “auto”, for a run of this many steps."""
    rest = max(steps - settings[WARM_UP], 1)
    lengths = {"max_updates": rest, "drop_every": math.ceil(rest / 4)}
    return settings.but({control: lengths[control.key] for control in auto_lengths(settings)})


def schedule_of(settings: Settings) -> RateSchedule:
    return RateSchedule(settings[LR], **{control.key: settings[control] for control in SCHEDULE_SETTINGS})


def optimizer_of(settings: Settings) -> Optimizer:
    """The settings must have no “auto” left: see `fitted_to`."""
    schedule = schedule_of(settings)
    return optimizer_named(
        settings[OPTIMIZER],
        schedule.rate_function() if schedule.changes_rate else schedule.lr,
        **{control.key: settings[control] for control in (*OPTIMIZER_SETTINGS, WEIGHT_DECAY)},
        **clipping_and_decay(settings[CLIP], settings[CLIP_AT], settings[DECAY]),
    )


def sampler_of(settings: Settings) -> FixedBucketSampler:
    return FixedBucketSampler(settings[BATCH_SIZE], settings[NUM_BUCKETS], settings[SHUFFLE])


def timers_of(settings: Settings) -> dict[str, int]:
    """The timers that are on, by hook."""
    return {hook: settings[timer] for hook, timer in TIMERS.items() if settings[timer]}
