"""The activations lesson's experiments."""

from typing import Any

from looplab.lessons.activations.controls import (
    C0,
    FORGET_BIAS,
    GATE_WEIGHTS,
    LENGTHS,
    PADS,
    RNN_GAIN,
    SIGNAL,
    STEPS,
    TYPED,
    WEIGHTS,
    setup_of,
)
from looplab.lessons.activations.model.cells import run_cell
from looplab.lessons.activations.model.reach import lstm_reach
from looplab.lessons.activations.views.set_ups import forget_gate, padded_input, relu_for_tanh
from looplab.lessons.activations.views.three_gates import GATES, memories
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.settings import Changes, Control, Settings
from looplab.lessons.kit.declare.shared_controls import CELL, GATE, OUT

BLANK: Changes = {WEIGHTS: "zeros", SIGNAL: "constant", STEPS: 20, C0: 1.0, FORGET_BIAS: 0.0}
RELUS: Changes = {WEIGHTS: "ones", SIGNAL: "constant", STEPS: 150, CELL: "RELU", OUT: "RELU"}
PADDED: dict[Control[Any], Any] = {WEIGHTS: "zeros", SIGNAL: "typed", TYPED: "1, 1", PADS: 4}
PADDED |= dict.fromkeys(GATE_WEIGHTS.values(), "1, 0, 0")
HARD: Changes = {**BLANK, GATE: "HARD_SIGMOID", FORGET_BIAS: 2.5}


def _only(settings: Settings, start: Changes, *free: Control[Any]) -> bool:
    """Whether the LSTM is that of `start`, but for the `free` controls."""
    return setup_of(settings) == setup_of(Settings().but({**start, **{c: settings[c] for c in free}}))


def _surviving(settings: Settings) -> float:
    return float(lstm_reach(run_cell(setup_of(settings)))[0])


def _forget_facts(settings: Settings) -> dict[str, float]:
    opened = settings.but({FORGET_BIAS: 3.0})
    gate, open_gate = (float(run_cell(setup_of(each)).values["f"][0, 0]) for each in (settings, opened))
    return {
        "steps": settings[STEPS],
        "gate": gate,
        "spread_out": gate / settings[STEPS],
        "millionths": 1e6 * _surviving(settings),
        "bias": opened[FORGET_BIAS],
        "open_gate": open_gate,
        "open_share": _surviving(opened),
    }


def _relu_facts(settings: Settings) -> dict[str, object]:
    run = run_cell(setup_of(settings))
    calm = run_cell(setup_of(settings.but({CELL: "TANH", OUT: "TANH"})))
    return {
        "steps": settings[STEPS],
        "first": ", ".join(f"{c:.2f}" for c in run.values["c"][:4, 0]),
        "overflow": run.steps + 1,
        "settled": float(calm.values["c"][-1, 0]),
    }


def _one_relu_is_calm(settings: Settings) -> bool:
    one_left = [settings[CELL], settings[OUT]].count("RELU") == 1
    if not (one_left and settings[STEPS] >= 150 and _only(settings, RELUS, CELL, OUT, STEPS)):
        return False
    return bool(2 < run_cell(setup_of(settings)).values["c"].max() < 20)


def _padding_facts(settings: Settings) -> dict[str, float]:
    values, last = run_cell(setup_of(settings)).values, len(setup_of(settings).x) - 1
    return {
        "pads": settings[PADS],
        "before": float(values["h"][last, 0]),
        "after": float(values["h"][-1, 0]),
        "gate": float(values["f"][-1, 0]),
        "with_lengths": float(run_cell(setup_of(settings.but({LENGTHS: True}))).trace.h_last[0, 0]),
    }


def _outlasts_padding(settings: Settings) -> bool:
    if settings[PADS] < 10 or not _only(settings, PADDED, PADS, FORGET_BIAS):
        return False
    c = run_cell(setup_of(settings)).values["c"][:, 0]
    return bool(c[-1] >= 0.9 * c[-1 - settings[PADS]])


def _hard_facts(settings: Settings) -> dict[str, float]:
    nd4j, keras, true = (float(c[-1] / c[0]) for c in memories(settings).values())
    _, keras_gate, _ = (float(gate(settings[FORGET_BIAS])) for gate, _, _ in GATES.values())
    return {
        "steps": settings[STEPS],
        "input": settings[FORGET_BIAS],
        "nd4j": nd4j,
        "keras": keras,
        "true": true,
        "keras_gate": keras_gate,
    }


def _just_open(settings: Settings) -> bool:
    _, keras, true = (c[-1] for c in memories(settings).values())
    return _only(settings, HARD, FORGET_BIAS) and bool(keras > 0.999 and true < 0.4)


EXPERIMENTS = (
    Experiment(
        "forget-bias",
        "A new LSTM's gradient",
        view="backwards",
        setup={**BLANK, RNN_GAIN: 0.5},
        controls=(FORGET_BIAS, STEPS, RNN_GAIN),
        facts=_forget_facts,
        picture=forget_gate,
        symptom="You have not trained your LSTM yet. Its weights and biases are about 0, so the forget "
        "gate's input is 0, and the sigmoid turns that into {gate:.1f}. You send a gradient back along the "
        "memory, through {steps} steps.",
        question="How much of the gradient reaches the start?",
        options=(
            Option(
                "all",
                "All of it: that is what an LSTM is for",
                "An LSTM *can* keep a gradient, but only while its forget gate is open. This one is half "
                "shut.",
            ),
            Option(
                "half",
                "About {gate:.0%}",
                "That is what one step leaves. The gradient meets the same gate again at every step.",
            ),
            Option(
                "divided",
                "About {spread_out:.1%}",
                "That divides by the number of steps. But each step multiplies the gradient, which leaves "
                "half of a half of a half, and so on.",
            ),
            Option("millionth", "About {millionths:.0f} part in a million"),
        ),
        happened="Each step multiplies the gradient by the forget gate, and {steps} halvings leave "
        "{millionths:.2f} millionths. The forget bias is a number added to the gate's input. A bias of "
        "{bias:g} opens the gate to {open_gate:.2f}, and then {open_share:.1%} arrives.",
        goal=Goal(
            "Go to 100 steps, and find a forget bias that lets 40% to 60% of the gradient arrive.",
            lambda s: s[STEPS] == 100 and _only(s, BLANK, STEPS, FORGET_BIAS) and 0.4 <= _surviving(s) <= 0.6,
            {STEPS: 100, FORGET_BIAS: 5.0},
        ),
        further="Then why not start every forget bias at 20, and lose nothing at all?",
        further_answer="The sigmoid is flat there, so almost no gradient reaches the gate's own weights, and "
        "the cell could never learn *when* to forget. Keras starts this bias at 1, where the gate is more "
        "than half open and the sigmoid still has a good slope.",
    ),
    Experiment(
        "relu-explodes",
        "ReLU in place of tanh",
        view="time",
        setup=RELUS,
        controls=(CELL, OUT, STEPS),
        facts=_relu_facts,
        picture=relu_for_tanh,
        symptom="ReLU never saturates above 0, so you use it in place of tanh, both for the candidate and "
        "for the output. The gates stay sigmoids. Every weight is 1 and every bias is 0, so the candidate is "
        "ReLU(x + h), where h is the last output. The input x is 1 for {steps} steps.",
        question="What does the memory c do?",
        options=(
            Option(
                "settles",
                "It stops growing, since every gate is below 1",
                "A gate only takes a share. A share of a candidate that keeps growing also keeps growing.",
            ),
            Option("doubles", "It roughly doubles at each step"),
            Option(
                "counts",
                "It grows by about 1 a step, to near {steps}",
                "It would, if the candidate were only x. But it is x + h, and h is now as large as the "
                "memory.",
            ),
            Option(
                "dies",
                "It stays at 0, since the ReLU is dead",
                "A ReLU is dead only for inputs below 0. Here every input is positive, so it passes "
                "everything.",
            ),
        ),
        happened="c begins {first}, and passes float32's limit of about 3e38 at step {overflow}. The memory "
        "goes out as h and comes back in the candidate, and nothing limits it. With tanh in both places, c "
        "settles at {settled:.2f}.",
        goal=Goal(
            "Replace only one of the two ReLUs, so that c settles between 2 and 20 over 150 steps.",
            _one_relu_is_calm,
            {OUT: "TANH"},
        ),
        further="An image model stacks a hundred ReLU layers without overflowing. What is different here?",
        further_answer="Each of its layers has weights of its own, usually followed by a normalization, and "
        "its depth is fixed. An LSTM applies the *same* weights at every step, so a factor above 1 is "
        "multiplied in again and again, and one long text is enough for an overflow.",
        reports=[("keras#2194", "https://github.com/keras-team/keras/issues/2194")],
    ),
    Experiment(
        "padding-erases",
        "Padding after a short text",
        view="time",
        setup=PADDED,
        controls=(PADS, LENGTHS, FORGET_BIAS),
        facts=_padding_facts,
        picture=padded_input,
        symptom="A two-word review, x = 1, 1, leaves your LSTM's output h at {before:.3f}. All texts in a "
        "batch must have one length, so {pads} zeros, called padding, are added at its end. Your classifier "
        "reads the last h. The cell's weights on x are 1, and its other weights and biases are 0.",
        question="Which value of h does the classifier read?",
        options=(
            Option(
                "same",
                "{before:.3f}: zeros add nothing",
                "Zeros add nothing to the memory. But the forget gate still acts at every step.",
            ),
            Option(
                "zero",
                "Exactly 0: a zero input shuts the gates",
                "A sigmoid turns 0 into {gate:.1f}. An input of 0 leaves the gates half open, not shut.",
            ),
            Option("faded", "{after:.3f}: most of the review is gone"),
        ),
        happened="At each padding step the forget gate is {gate:.1f}, so the memory halves, and h falls from "
        "{before:.3f} to {after:.3f}. If you pass the true length, the LSTM skips the padding, and h "
        "stays at {with_lengths:.3f}.",
        goal=Goal(
            "Without passing the length, keep 90% of the memory c through ten or more padding steps.",
            _outlasts_padding,
            {PADS: 10, FORGET_BIAS: 5.0},
        ),
        further="Would it be safe to put the padding before the words instead?",
        further_answer="In this cell, yes: with no bias the candidate is 0 on padding, so the memory is "
        "still empty when the words begin. A trained cell has biases, so the padding changes its memory. "
        "Only lengths, or a mask, make the answer independent of the batch.",
        reports=[
            (
                "pytorch-sentiment-analysis#86",
                "https://github.com/bentrevett/pytorch-sentiment-analysis/issues/86",
            )
        ],
    ),
    Experiment(
        "two-hard-sigmoids",
        "Hard sigmoid in two frameworks",
        view="sigmoids",
        setup=HARD,
        facts=_hard_facts,
        picture=forget_gate,
        symptom="A hard sigmoid is a ramp: a straight line from 0 up to 1, flat on both sides. You trained "
        "an LSTM with such gates in the Java library ND4J. In one unit the forget gate's input is always "
        "{input}, and after {steps} steps it still has {nd4j:.0%} of its memory. You copy the "
        "weights exactly into Keras 3, and choose `hard_sigmoid` there too.",
        question="How much of the memory is left after {steps} steps in Keras?",
        options=(
            Option(
                "same",
                "{nd4j:.0%}: same weights, same function",
                "Only the name is the same. ND4J's ramp reaches 1 at 2.5, and that of Keras 3 and PyTorch at "
                "3.",
            ),
            Option(
                "once",
                "About {keras_gate:.0%}: the two differ a little",
                "That is what one step leaves. But the memory passes through the gate {steps} times.",
            ),
            Option("compounded", "About {keras:.0%}: most of it is lost"),
            Option(
                "nothing",
                "0%: a hard gate is either open or shut",
                "A hard sigmoid is not a switch. On its ramp it takes every value from 0 to 1, and in Keras "
                "{input} is still on the ramp.",
            ),
        ),
        happened="ND4J's ramp is 0.2x + 0.5, fully open at {input}. Keras 3 and PyTorch use x/6 + 0.5, which "
        "gives {keras_gate:.3f}, and {steps} steps of that leave {keras:.1%}. Even a true sigmoid keeps "
        "more: {true:.1%}.",
        goal=Goal(
            "Over 20 steps, make Keras keep all of the memory while a true sigmoid keeps under 40%.",
            _just_open,
            {FORGET_BIAS: 3.0},
        ),
        further="Could you change the copied weights so that Keras gives ND4J's results for every input?",
        further_answer="Yes. 0.2x is the same as 1.2x / 6, so multiply the weights and biases of the three "
        "gates by 1.2. Leave the candidate's alone, since it doesn't use the hard sigmoid.",
        reports=[("tensorflow#65381", "https://github.com/tensorflow/tensorflow/issues/65381")],
    ),
)
