"""A model beside the mean of vectors on the negation task, and on two sentences of the same words."""

import threading
from functools import lru_cache

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.training.design import Design
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import percent
from looplab.lessons.train.controls import EPOCHS, GAP, MODEL, POOL, ROWS, applies, optimizer_of, widths_of
from looplab.lessons.train.model.word_order import TWINS, WordOrderResult, learn_negation
from looplab.lessons.train.runs.data import task
from looplab.lessons.train.views.charts import (
    MODEL_NAMES,
    accuracy_axis,
    curve,
    epoch_axis,
    growing,
    level,
)

_ONE_AT_A_TIME = threading.Lock()


def outcome(settings: Settings) -> WordOrderResult:
    """Only the model's shape can vary, so there are few such runs, all short, and a class shares them."""
    pool = settings[POOL] if applies(POOL, settings) else POOL.default
    design = Design(settings[MODEL], pool=pool, widths=widths_of(settings))
    with _ONE_AT_A_TIME:
        return _learned(design)


@lru_cache(maxsize=80)
def _learned(design: Design) -> WordOrderResult:
    split = task("negation", GAP.default, ROWS.default)
    return learn_negation(split.train, split.test, design, EPOCHS.default, optimizer_of(Settings()))


def examples(_: Settings) -> Scene:
    """The task before any training."""
    split = task("negation", GAP.default, ROWS.default)
    texts = [text.replace(" ,", ",") for text in split.train.texts[:4]]
    rows = list(zip(texts, split.train.labels or (), strict=False))
    html = table(["Review", "Label"], rows, named_rows=False)
    return Scene(
        f"Both models learn from {len(split.train):,} reviews like these, and are then tested on others.",
        [[Markup("Training reviews", "Four of the training reviews, with their labels.", html)]],
    )


def draw(settings: Settings) -> Scene:
    return word_order(settings[MODEL], outcome(settings), outcome(settings.but({MODEL: "mean"})))


def word_order(model: str, mine: WordOrderResult, mean: WordOrderResult) -> Scene:
    name = MODEL_NAMES[model]
    shown = {"mean of vectors": (mean, GREEN, "dashdot", "diamond")}
    summary = f"The mean of vectors gets {percent(mean.accuracy[-1])} of held-out sentences right"
    if model != "mean":
        shown[name] = mine, BLUE, "solid", "circle"
        summary += f", and the {name} {percent(mine.accuracy[-1])}"
    epochs = len(mean.accuracy)
    traces = [
        growing(curve(name, run.accuracy, colour, dash, symbol))
        for name, (run, colour, dash, symbol) in shown.items()
    ]
    chart = Plot(
        "Held-out accuracy",
        "Each model's accuracy on held-out sentences after each epoch, with chance marked.",
        [*traces, level("chance", 0.5, epochs, GREY, "dot")],
        {"xaxis": epoch_axis(epochs), "yaxis": accuracy_axis(0.5)},
    )
    twins = _twins({name: (run.positive, colour) for name, (run, colour, *_) in shown.items()})
    return Scene(
        f"{summary}.",
        [[chart, twins]],
        scrubber=Scrubber("Epoch", np.arange(1, epochs + 1), seconds=4),
        table=lambda: (
            {"epoch": range(1, epochs + 1)} | {name: run.accuracy for name, (run, *_) in shown.items()}
        ),
    )


def _twins(models: dict[str, tuple[Floats, str]]) -> Markup:
    values: dict[str, Floats] = {}
    blocks = []
    for twin, (text, label) in enumerate(TWINS.items()):
        bars = ""
        for model, (name, (positive, colour)) in enumerate(models.items()):
            values[key := f"p{twin}{model}"] = positive[:, twin]
            bar = f'<i data-set="--share:{key}" style="--bar:{colour}"></i>'
            bars += f"<span>{name}</span>{bar}<span>{slot(key, '.0%')} positive</span>"
        words = (
            text.replace(" ,", ",")
            .replace("not good", "<b>not good</b>")
            .replace("not bad", "<b>not bad</b>")
        )
        blocks.append(f"<p>“{words}” <small>is {label}</small></p><div>{bars}</div>")
    return Markup(
        "Same words, different order",
        "How likely each model thinks it is that each of two sentences is positive.",
        f'{styles_beside(__file__)}<div class="twins">{"".join(blocks)}</div>',
        values=values,
    )
