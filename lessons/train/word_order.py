"""A model beside the mean of vectors on the negation task, and on two sentences of the same words."""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.encoders import Design
from looplab.engine.training import Training
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY
from looplab.lessons.train.controls import EPOCHS, GAP, MODEL, POOL, ROWS, applies, optimizer_of, widths_of
from looplab.lessons.train.curves import NAMES, accuracy_axis, curve, epoch_axis, growing, level
from looplab.lessons.train.data import task

TWINS = {"the film was not good , it was bad": "negative", "the film was not bad , it was good": "positive"}
_ONE_AT_A_TIME = threading.Lock()


class Outcome(NamedTuple):
    accuracy: Floats  # [epochs], held out
    positive: Floats  # [epochs, twins]: the probability of "positive"


def outcome(settings: Settings) -> Outcome:
    """Only the model's shape can vary, so there are few such runs, all short, and a class shares them."""
    pool = settings[POOL] if applies(POOL, settings) else POOL.default
    with _ONE_AT_A_TIME:
        return _train(Design(settings[MODEL], pool=pool, widths=widths_of(settings)))


@lru_cache(maxsize=80)
def _train(design: Design) -> Outcome:
    split = task("negation", GAP.default, ROWS.default)
    training = Training(
        split.train, split.test, design, epochs=EPOCHS.default, optimizer=optimizer_of(Settings())
    )
    run = training.run
    positive = [run.classifier.predict(list(TWINS))[:, 1] for hook in training.steps() if hook == "epoch_end"]
    return Outcome(np.array(run.test_accuracy), np.array(positive))


def word_order(settings: Settings) -> Scene:
    name = NAMES[settings[MODEL]]
    mine, mean = outcome(settings), outcome(settings.but({MODEL: "mean"}))
    shown = {"mean of vectors": (mean, GREEN, "dashdot", "diamond")}
    summary = f"The mean of vectors gets {mean.accuracy[-1]:.0%} of held-out sentences right"
    if settings[MODEL] != "mean":
        shown[name] = mine, BLUE, "solid", "circle"
        summary += f", and the {name} {mine.accuracy[-1]:.0%}"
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
        f"{summary}.", [[chart, twins]], scrubber=Scrubber("Epoch", np.arange(1, epochs + 1), seconds=4)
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
    style = """<style>
.twins p { margin: .8rem 0 .3rem; font-size: 1.1rem }
.twins div { display: grid; grid-template-columns: 7rem 1fr 6rem; align-items: center; gap: .3rem .6rem;
  font-size: .93rem }
.twins i { height: 1rem; border-radius: .3rem;
  background: linear-gradient(to right, var(--bar) calc(var(--share) * 100%), var(--rule) 0) }
</style>"""
    return Markup(
        "Same words, other order",
        "How likely each model thinks it is that each of two sentences is positive.",
        f'{style}<div class="twins">{"".join(blocks)}</div>',
        values=values,
    )
