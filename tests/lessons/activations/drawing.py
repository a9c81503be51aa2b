"""Draws the lesson's views from a link's settings."""

import math
import re

import numpy as np

from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.kit.declare.settings import Settings, from_link


def settings_of(start=None, **query):
    settings, notices = from_link({key: str(value) for key, value in query.items()}, LESSON.controls)
    assert not notices
    return Settings({**(start.given if start else {}), **settings.given})


def draw(view, **query):
    return LESSON.view(view).draw(settings_of(Settings({"view": view}), **query))


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


# One unit in which no two weights, inputs or activations are alike, so that any swap shows.
INPUTS = 1.0, -0.5, 2.0, 0.3
WEIGHTS = {"i": (0.7, -0.4, 0.2), "f": (-0.6, 0.9, 1.1), "g": (1.3, 0.5, -0.3), "o": (0.4, -0.8, 0.6)}
UNEVEN = {f"w_{name}": ", ".join(map(str, three)) for name, three in WEIGHTS.items()}
UNEVEN |= {"weights": "zeros", "signal": "typed", "x": ", ".join(map(str, INPUTS))}
UNEVEN |= {"c0": 0.8, "out": "SOFTSIGN"}


def by_hand(gate=sigmoid, cell=math.tanh, pads=0):
    """Every quantity of the `UNEVEN` cell at every step, from the textbook's equations."""
    c, h, steps = 0.8, 0.0, []
    for x in INPUTS + (0,) * pads:
        now = {"x": x, "old_c": c, "old_h": h}
        now |= {f"z_{name}": wx * x + wr * h + bias for name, (wx, wr, bias) in WEIGHTS.items()}
        i, f, g, o = gate(now["z_i"]), gate(now["z_f"]), cell(now["z_g"]), gate(now["z_o"])
        now |= {"i": i, "f": f, "g": g, "o": o, "kept": f * c, "added": i * g}
        c = f * c + i * g
        h = o * c / (1 + abs(c))
        steps.append(now | {"c": c, "out_c": c / (1 + abs(c)), "h": h})
    return {name: np.array([step[name] for step in steps]) for name in steps[0]}


def evaluate(formula, **names):
    """The value of a printed formula, as a student would work it out."""
    spellings = {"−": "-", "×": "*", "old c": "old_c", "e⁻ˣ": "exp(-x)", "eˣ": "exp(x)", "|x|": "abs(x)"}
    for printed, python in (spellings | {"tanh x": "tanh(x)", ", else": " else"}).items():
        formula = formula.replace(printed, python)
    formula = re.sub(r"(?<=\d) ?(?=[xhc(]|tanh)", "*", formula)
    known = {"exp": math.exp, "tanh": math.tanh, "ln": math.log, "clip": np.clip}
    return eval(formula, known | {"softsign": lambda c: c / (1 + abs(c))} | names)
