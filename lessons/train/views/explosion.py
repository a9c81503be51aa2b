"""A plain RNN on the negation task, with and without clipping: its gradient's norm, and its loss."""

import threading
from dataclasses import replace
from functools import lru_cache

import numpy as np

from looplab.engine.training.loop import Training
from looplab.lessons.kit.declare.lesson import Controls
from looplab.lessons.kit.declare.optimizer_controls import CLIP, OPTIMIZER
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.model.review import Review, review
from looplab.lessons.kit.stage.palette import ORANGE
from looplab.lessons.kit.text import format_number, percent
from looplab.lessons.train import controls
from looplab.lessons.train.controls import (
    CELL,
    CLIP_AT,
    CORPUS,
    EPOCHS,
    GAP,
    MODEL,
    ROWS,
    SEED,
    design_of,
    optimizer_of,
)
from looplab.lessons.train.runs.data import task
from looplab.lessons.train.views.charts import LEGEND, by_batch, epoch_axis, gradient, growing, log_axis

# A ReLU RNN often fails in another way, with all its units stuck at 0. ELU has no such flat part.
FIXED: Changes = {CORPUS: "negation", MODEL: "rnn", CELL: "ELU", OPTIMIZER: "sgd", EPOCHS: 8}
LR = replace(controls.LR, default_for=lambda _: controls.RATES["sgd"])
CONTROLS: Controls = (CLIP, CLIP_AT, LR, SEED)
_ONE_AT_A_TIME = threading.Lock()


def _own(settings: Settings) -> Settings:
    """Only `CONTROLS` count, so every run is short, and a class shares them."""
    return Settings().but(FIXED).but({control: settings[control] for control in CONTROLS})


def outcome(settings: Settings) -> Review:
    own = _own(settings)
    with _ONE_AT_A_TIME:
        return _trained(own[CLIP], own[CLIP_AT] if CLIP_AT.applies(own) else None, own[LR], own[SEED])


@lru_cache(maxsize=128)
def _trained(*values: object) -> Review:
    settings = Settings().but(FIXED).but(dict(zip(CONTROLS, values, strict=True)))
    split = task("negation", GAP.default, ROWS.default)
    design, optimizer = design_of(settings), optimizer_of(settings)
    training = Training(split.train, split.test, design, None, settings[EPOCHS], settings[SEED], optimizer)
    list(training.steps())
    return review(training, split.test)


def draw(settings: Settings) -> Scene:
    return explosion(outcome(settings), _own(settings))


def symptom(settings: Settings) -> Scene:
    """The loss alone, since the gradient would give the answer away."""
    run = outcome(settings)
    return Scene(run.diverged or "The loss of each batch.", [[_loss(run, _own(settings))]])


def explosion(run: Review, settings: Settings) -> Scene:
    usual, peak = (format_number(size, 2) for size in (run.usual_norm, float(run.gradient_norm.max())))
    summary = f"This RNN's gradient norm was usually {usual}, and reached {peak}."
    if settings[CLIP] != "off":
        summary += f" Clipping changed {percent(run.clipped)} of the gradients."
    if run.diverged:
        summary += f" {run.diverged}"
    elif run.accuracy is not None:
        summary += f" The RNN gets {percent(run.accuracy)} of held-out texts right."
    norms = gradient(run, settings, replay=False)
    norms = replace(norms, layout={**norms.layout, "xaxis": _time_axis(settings)}, width=1.6)
    charts = norms, _loss(run, settings)
    return Scene(
        summary,
        [[replace(chart, data=[growing(chart.data[0]), *chart.data[1:]]) for chart in charts]],
        scrubber=Scrubber("Epochs completed", run.batch_loss[0], form=".1f"),
        table=lambda: {
            "epoch": run.batch_loss[0],
            "gradient_norm": run.gradient_norm,
            "loss": run.batch_loss[1],
        },
    )


def _time_axis(settings: Settings) -> dict[str, object]:
    """The sentence says “in epoch 4” of a point that lies between 3 and 4."""
    return epoch_axis(settings[EPOCHS]) | {"title": {"text": "epochs completed"}}


def _loss(run: Review, settings: Settings) -> Plot:
    losses = run.batch_loss[1]
    return Plot(
        "Loss",
        "The loss of the batches as training goes on.",
        [by_batch("loss", run, losses, {"color": ORANGE, "width": 1.5}, replay=False)],
        {
            "xaxis": _time_axis(settings),
            "yaxis": log_axis(np.maximum(losses, 1e-4)),
            **LEGEND,
        },
        height=240,
    )
