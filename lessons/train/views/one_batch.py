"""The guide's first pictures: four texts go through the loop, and one weight is updated."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.arithmetic import MOST_DIGITS, checkable
from looplab.lessons.kit.stage.palette import BLUE, GREY, ORANGE
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.stage.table import Cell, Row, table
from looplab.lessons.kit.text import format_number
from looplab.lessons.train.controls import WEIGHT
from looplab.lessons.train.model.one_weight import CLASSES, LABELS, TEXTS, WORDS, BatchPass, batch_pass

RATE = 2.0
WEIGHTS = np.linspace(WEIGHT.least, WEIGHT.most, 41)
LOSSES = np.array([batch_pass(w).loss for w in WEIGHTS])


def _printed(compute: Callable[..., ArrayLike], *operands: float) -> list[str]:
    """The operands and the result, with enough digits to check on a calculator."""
    return [format_number(each, MOST_DIGITS) for each in checkable(compute, *operands)]


def _sum_of(terms: Sequence[str]) -> str:
    return " + ".join(terms).replace("+ −", "− ")


def _mean_of(values: Sequence[float]) -> str:
    *terms, mean = _printed(lambda *each: sum(each) / len(each), *values)
    return f"({_sum_of(terms)}) / {len(terms)} = <b>{mean}</b>"


def _columns(now: BatchPass) -> Columns:
    return {
        "text": TEXTS,
        "label": LABELS,
        "x": now.x,
        "z": now.z,
        "p": now.p,
        "loss": -np.log(_of_label(now)),
    }


def _by_text(title: str, alt: str, header: list[str], cells: list[list[str]], below: str) -> Markup:
    """A table with a row for each text, over a line of arithmetic."""
    right = {"class": "number"}
    rows = [
        Row([text, CLASSES[label], *(Cell(cell, right) for cell in row)], {"data-part": text.split()[0]})
        for text, label, row in zip(TEXTS, LABELS, cells, strict=True)
    ]
    html = table(["Text", "Label", *(Cell(name, right) for name in header)], rows, {"class": "one-batch"})
    return Markup(title, alt, f'{styles_beside(__file__)}{html}<p class="formula">{below}</p>')


def _of_label(now: BatchPass) -> list[float]:
    """The probability that each text's own label gets."""
    return [p if label else 1 - p for p, label in zip(now.p.tolist(), LABELS, strict=True)]


def predictions(settings: Settings) -> Scene:
    w = settings[WEIGHT]
    now, cells = batch_pass(w), []
    for text, x, z, p, own in zip(TEXTS, now.x, now.z, now.p, _of_label(now), strict=True):
        verdict = "undecided" if z == 0 else "right" if own > 0.5 else "wrong"
        mean = f"({_sum_of([format_number(WORDS[word]) for word in text.split()])}) / 2 = {format_number(x)}"
        cells.append([mean, format_number(z, 6), format_number(p), verdict])
    words = ", ".join(f"{word} = {format_number(number)}" for word, number in WORDS.items())
    panel = _by_text(
        "Forward pass",
        "Each text's mean word number, its score, and its probability of being positive.",
        ["x", "z = w × x", "p", "Answer"],
        cells,
        f"The words' numbers: {words}.<br>The sigmoid: p = 1 / (1 + e<sup>−z</sup>).",
    )
    right = sum(row[-1] == "right" for row in cells)
    return Scene(
        f"With w = {format_number(w, 6)}, the model gets {right} of the 4 texts right.",
        [[panel]],
        table=lambda: _columns(now),
    )


def losses(settings: Settings) -> Scene:
    w = settings[WEIGHT]
    now = batch_pass(w)
    cells = [_printed(lambda own: -np.log(own), own) for own in _of_label(now)]
    panel = _by_text(
        "Loss of each text",
        "The probability that the model gives each text's label, and the loss that follows from it.",
        ["Probability of the label", "Loss = −ln(probability)"],
        cells,
        f"The batch's loss is {_mean_of((-np.log(_of_label(now))).tolist())}",
    )
    summary = f"With w = {format_number(w, 6)}, the batch's loss is {format_number(now.loss)}."
    return Scene(summary, [[panel], [_curve(w, now)]], table=lambda: _columns(now))


def chain_rule(settings: Settings) -> Scene:
    w = settings[WEIGHT]
    now = batch_pass(w)
    slopes = np.array([np.where(LABELS, -1 / now.p, 1 / (1 - now.p)), now.p * (1 - now.p), now.x]).T
    panel = _by_text(
        "Chain rule",
        "For each text, the three slopes between the loss and w, and their product.",
        ["p", "dL/dp", "× dp/dz", "× dz/dw", "= dL/dw"],
        [
            [format_number(p, 6), *_printed(lambda a, b, c: a * b * c, *three)]
            for p, three in zip(now.p, slopes, strict=True)
        ],
        "dL/dp is −1 / p for a positive text, and 1 / (1 − p) for a negative one. dp/dz is p (1 − p), and "
        f"dz/dw is x.<br>The batch's gradient is {_mean_of(slopes.prod(axis=1).tolist())}",
    )
    way = "larger" if now.gradient < 0 else "smaller"
    summary = f"The gradient is {format_number(now.gradient)}, so a slightly {way} w has a lower loss."
    return Scene(summary, [[panel], [_curve(w, now, _tangent(w, now))]], table=lambda: _columns(now))


def update(settings: Settings) -> Scene:
    w = settings[WEIGHT]
    now = batch_pass(w)
    moved = w - RATE * now.gradient
    after = batch_pass(moved).loss
    old, rate, gradient, new = _printed(lambda w, rate, g: w - rate * g, w, RATE, now.gradient)
    rule = f"new w = w − learning rate × gradient = {old} − {rate} × ({gradient}) = <b>{new}</b>"
    panel = Markup("Update", "The update rule with its numbers.", f'<p class="formula">{rule}</p>')
    first, last = format_number(now.loss), format_number(after)
    summary = f"One update takes the loss from {first} to {last}."
    if first == last:
        summary = f"The gradient is close to zero here, so the update leaves the loss at about {last}."
    landed = _dot("after the update", moved, after, ORANGE, "diamond")
    return Scene(
        summary,
        [[panel], [_curve(w, now, _tangent(w, now), landed)]],
        table=lambda: {"step": [0, 1], "w": [w, moved], "loss": [now.loss, after]},
    )


def _dot(name: str, w: float, loss: float, colour: str, symbol: str) -> dict[str, object]:
    marker = {"color": colour, "size": 13, "symbol": symbol}
    return {"name": name, "x": [w], "y": [loss], "mode": "markers", "marker": marker}


def _tangent(w: float, now: BatchPass) -> dict[str, object]:
    reach = np.array([-1.0, 1.0])
    line = {"color": ORANGE, "dash": "dash", "width": 2.5}
    return {
        "name": "slope",
        "x": w + reach,
        "y": now.loss + reach * now.gradient,
        "mode": "lines",
        "line": line,
    }


def _curve(w: float, now: BatchPass, *more: dict[str, object]) -> Plot:
    line = {"name": "loss", "x": WEIGHTS, "y": LOSSES, "mode": "lines", "line": {"color": GREY, "width": 2}}
    return Plot(
        "Loss for each w",
        "The batch's loss against the weight w, with a dot at the present w.",
        [line, *more, _dot("now", w, now.loss, BLUE, "circle")],
        {
            "xaxis": {"title": {"text": "weight w"}, "range": [WEIGHT.least - 0.2, WEIGHT.most + 0.2]},
            "yaxis": {"title": {"text": "loss"}, "range": [0, 1.05 * LOSSES.max()]},
            "showlegend": True,
        },
        heading=False,
    )
