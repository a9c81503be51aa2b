"""A question to work by hand: one step of an LSTM with one unit."""

from random import Random

import numpy as np

from looplab.engine.activations.functions import SIGMOID, TANH
from looplab.engine.recurrent.lstm import lstm
from looplab.lessons.kit.declare.exercise import TOLERANCE, Exercise, UsualMistake, Variant, printed, worked

NAMES = {"f": "forget gate", "i": "input gate", "g": "candidate", "o": "output gate"}
WEIGHTS = (-1.5, -1, -0.5, 0.5, 1, 1.5, 2)


def _one_step(random: Random) -> Variant:
    x, old_c = random.choice((-1, 0.5, 1, 2)), random.choice((-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2))
    weight, bias = ({name: random.choice(WEIGHTS) for name in NAMES} for _ in range(2))
    wx, biases = (np.array([each[name] for name in "ifgo"], float) for each in (weight, bias))
    # The lesson's link has no key for the old h, so the case is a first step, where it is 0.
    arguments = np.full((1, 1, 1), x, float), wx[None], np.zeros((1, 4)), biases
    trace = lstm(*arguments, c0=[[old_c]])
    f, i, g, o, c, h = (getattr(trace, name).item() for name in "figoch")

    def gate(name: str) -> str:
        function, activation = ("tanh", TANH) if name == "g" else ("σ", SIGMOID)
        form = f"{name} = {function}({{}} × {{}} + {{}})"
        return worked(form, lambda w, x, b: activation(w * x + b), weight[name], x, bias[name])

    return Variant(
        [
            f"An LSTM with one unit reads x = {printed(x)}. Its memory is c = {printed(old_c)}. Its last "
            "output is 0, so the weights on that output play no part.",
            *(
                f"The {NAMES[name]} {name} has the weight {printed(weight[name])} on x, and the bias "
                f"{printed(bias[name])}."
                for name in NAMES
            ),
            "The gates use the sigmoid, σ(z) = 1 / (1 + exp(−z)), and the candidate uses tanh. Then:",
            "c ← f × c + i × g",
            "h = o × tanh(c)",
            "What is the output h after this step?",
        ],
        h,
        working=[
            *map(gate, NAMES),
            worked("c = {} × {} + {} × {}", lambda f, c, i, g: f * c + i * g, f, old_c, i, g),
            worked("h = {} × tanh({})", lambda o, c: o * TANH(c), o, c),
        ],
        mistakes=[
            UsualMistake(c, "That is the new memory c. The output is o × tanh(c)."),
            UsualMistake(o * c, "You left out the tanh of the memory."),
            UsualMistake(o * float(TANH(old_c)), "You used the old memory for the output. Use the new one."),
            UsualMistake(lstm(*arguments).h.item(), "You left out the old memory, f × c."),
            UsualMistake(
                lstm(*arguments, cell=SIGMOID, c0=[[old_c]]).h.item(),
                "You used the sigmoid for the candidate g, which takes tanh.",
            ),
        ],
        path="activations",
        query={"view": "cell", "signal": "typed", "x": x, "c0": old_c}
        | {f"w_{name}": f"{weight[name]},0,{bias[name]}" for name in NAMES},
        tolerance=TOLERANCE,
    )


EXERCISES = [Exercise("lstm-step", "One step of an LSTM", _one_step)]
