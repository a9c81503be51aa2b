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
from looplab.lessons.activations.views.three_gates import GATES, memories
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.settings import Changes, Settings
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
        "A memory that won't learn",
        view="backwards",
        setup={**BLANK, RNN_GAIN: 0.5},
        controls=(FORGET_BIAS, STEPS, RNN_GAIN),
        facts=_forget_facts,
        symptom="Your new LSTM learns nothing from the start of a sentence. Its weights are still tiny and "
        "its biases are 0, so the forget gate's input is 0, and the sigmoid makes that {gate:.1f}. You send "
        "a gradient back along the memory, through {steps} steps.",
        question="How much of it arrives?",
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
                "That shares the gradient out among the steps. But the steps multiply: half of a half of a "
                "half.",
            ),
            Option("millionth", "About {millionths:.0f} part in a million"),
        ),
        happened="Each step multiplies the gradient by the forget gate, and {steps} halvings leave "
        "{millionths:.2f} millionths, no better than a plain RNN. A forget bias of {bias:g} opens the gate "
        "to {open_gate:.2f}, and then {open_share:.1%} arrives.",
        goal=Goal(
            "Go to 100 steps, and find a forget bias that lets 40% to 60% of the gradient arrive.",
            lambda s: s[STEPS] == 100 and _only(s, BLANK, STEPS, FORGET_BIAS) and 0.4 <= _surviving(s) <= 0.6,
            {STEPS: 100, FORGET_BIAS: 5.0},
        ),
        further="Then why not start every forget bias at 20, and lose nothing at all?",
        further_answer="The sigmoid is flat there, so almost no gradient reaches the gate's own weights, and "
        "the cell could never learn *when* to forget. Keras starts this bias at 1: more open than shut, but "
        "still on the slope.",
    ),
    Experiment(
        "relu-explodes",
        "ReLU works everywhere else",
        view="time",
        setup=RELUS,
        controls=(CELL, OUT, STEPS),
        facts=_relu_facts,
        symptom="ReLU cured vanishing gradients in your image model, so you put it in your LSTM in place of "
        "both tanhs. The gates stay sigmoids. To try it out you take one unit, set every weight to 1 and "
        "every bias to 0, and feed it x = 1 for {steps} steps.",
        question="What does the memory c do?",
        options=(
            Option(
                "settles",
                "It levels off, since every gate is below 1",
                "Gates only take a share. They can't hold down a candidate that grows with the memory "
                "itself.",
            ),
            Option("doubles", "It about doubles at each step"),
            Option(
                "counts",
                "It climbs by about 1 a step, to near {steps}",
                "It would, if the candidate were only x. But it is x + h, and h is now as large as the "
                "memory.",
            ),
            Option(
                "dies",
                "It sticks at 0, since the ReLU dies",
                "A ReLU is dead only for inputs below 0. Here every input is positive, so it passes "
                "everything.",
            ),
        ),
        happened="c runs {first}, and is infinite at step {overflow}. It goes out as h and comes back as the "
        "candidate, with nothing to bound it on the way. With tanh in both places it settles at "
        "{settled:.2f}.",
        goal=Goal(
            "Replace only one of the two ReLUs, so that c levels off between 2 and 20 over 150 steps.",
            _one_relu_is_calm,
            {OUT: "TANH"},
        ),
        further="An image model stacks a hundred ReLU layers without overflowing. What is different here?",
        further_answer="Each of its layers has weights of its own, usually followed by a normalization, and "
        "its depth is fixed. An LSTM applies the *same* weights at every step, so any gain above 1 "
        "compounds, and one unusually long text is enough.",
        reports=[("keras#2194", "https://github.com/keras-team/keras/issues/2194")],
    ),
    Experiment(
        "padding-erases",
        "Only zeros",
        view="time",
        setup=PADDED,
        controls=(PADS, LENGTHS, FORGET_BIAS),
        facts=_padding_facts,
        symptom="A two-word review, x = 1, 1, leaves your LSTM's output h at {before:.3f}. In a batch with a "
        "longer review it gets {pads} zeros of padding at its end, and your classifier reads the last h. The "
        "cell's weights on x are 1, and its other weights and biases are 0.",
        question="What does the classifier get?",
        options=(
            Option(
                "same",
                "{before:.3f}: zeros add nothing",
                "They add nothing, but they take away. The forget gate acts on every step, whatever x is.",
            ),
            Option(
                "zero",
                "Exactly 0: a zero input shuts the gates",
                "A sigmoid turns 0 into {gate:.1f}. An input of 0 leaves the gates half open, not shut.",
            ),
            Option("faded", "{after:.3f}: most of the review is gone"),
        ),
        happened="On each pad the forget gate is {gate:.1f}, so the memory halves, and h falls from "
        "{before:.3f} to {after:.3f}. Pass the true length, and the LSTM skips the pads: h stays at "
        "{with_lengths:.3f}.",
        goal=Goal(
            "Without passing the length, carry 90% of the memory c across ten pads or more.",
            _outlasts_padding,
            {PADS: 10, FORGET_BIAS: 5.0},
        ),
        further="Would it be safe to put the padding before the words instead?",
        further_answer="In this cell, yes: with no bias the candidate is 0 on a pad, so the memory is still "
        "empty when the words begin. A trained cell has biases, and fills its memory during the pads. Only "
        "lengths, or a mask, make the answer independent of the batch.",
        reports=[
            (
                "pytorch-sentiment-analysis#86",
                "https://github.com/bentrevett/pytorch-sentiment-analysis/issues/86",
            )
        ],
    ),
    Experiment(
        "two-hard-sigmoids",
        "Same weights, new framework",
        view="sigmoids",
        setup=HARD,
        facts=_hard_facts,
        symptom="You trained an LSTM with hard sigmoid gates in ND4J. One unit holds its forget gate's input "
        "at {input}, and after {steps} steps it still has {nd4j:.0%} of its memory. You copy the weights "
        "exactly into Keras 3, and choose `hard_sigmoid` there too.",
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
                "They do differ by just that, on one step. But the memory passes through the gate {steps} "
                "times.",
            ),
            Option("compounded", "About {keras:.0%}: most of it leaks away"),
            Option(
                "nothing",
                "0%: a hard gate is either open or shut",
                "A hard sigmoid is not a switch. Between its flat ends runs a ramp, and {input} lies on "
                "Keras's.",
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
