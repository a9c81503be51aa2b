"""The first view: accuracy and loss as a run goes, above the five parts that it goes through."""

import math
from dataclasses import replace

import numpy as np

from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, at
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.review import Review, noise
from looplab.lessons.kit.stage.palette import ORANGE, tint
from looplab.lessons.kit.text import percent
from looplab.lessons.train.controls import CELL, EPOCHS, EPSILON, GATE, MODEL, OUT
from looplab.lessons.train.runs.history import on_show
from looplab.lessons.train.runs.plans import TrainingPlan
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.charts import MODEL_NAMES, accuracy, epoch_axis, train_and_held_out
from looplab.lessons.train.views.epoch_table import epoch_columns
from looplab.lessons.train.views.five_parts import five_parts
from looplab.lessons.train.views.run_status import facts_of, progress_of, unfinished

AT_MOST_ONE = ("SIGMOID", "HARD_SIGMOID", "TANH", "SOFTSIGN")  # the activations that never pass 1


def draw(settings: Settings) -> Scene:
    return curves(*on_show(settings))


def curves(run: RunReport | None, plan: TrainingPlan) -> Scene:
    """`plan` is what the controls now say, which may differ from the run on show."""
    review = run.review if run else None
    epochs = (run.plan if run else plan).settings[EPOCHS]
    replay = bool(run and review and review.epochs > 1 and run.status.ended)
    return Scene(
        progress_of(run) or (_outcome(run, review) if run and review else ""),
        [[accuracy(run, epochs, replay), _loss(review, epochs, replay)], [five_parts(plan, run)]],
        scrubber=Scrubber("Epoch", np.arange(1, review.epochs + 1), seconds=4) if review and replay else None,
        caption=facts_of(run, plan),
        warning=_trouble(run) if run else "",
        table=(lambda: epoch_columns([run])) if run else None,
    )


def before_any_run(plan: TrainingPlan, invitation: str) -> Scene:
    """Empty charts, under a sentence that says what another view is going to show."""
    return replace(curves(None, plan), summary=invitation)


def _outcome(run: RunReport, review: Review) -> str:
    held, seen = review.curves["test_accuracy"][-1], review.curves["train_accuracy"][-1]
    baseline = run.baseline
    marks = f"; the baseline gets {percent(baseline)}" if baseline is not None else ""
    gets = f"The {MODEL_NAMES[run.plan.settings[MODEL]]} gets {percent(held)} of held-out texts right"
    if held <= review.chance:
        return f"{gets}, no better than chance{marks}."
    if held - review.chance <= noise(review.chance, review.tested):
        chance = percent(review.chance)
        return f"{gets}, but {review.tested:,} texts are too few to tell that from chance ({chance})."
    if seen - held > max(noise(held, review.tested), 0.05):
        return f"{gets}{marks}. It overfits, as it gets {percent(seen)} of its training texts right."
    return f"{gets}{marks}, and chance is {percent(review.chance)}."


def _trouble(run: RunReport) -> str:
    """The likely cause if the run diverged, after a word on any other seeds that ended early."""
    others = unfinished([run]) if len(run.statuses) > 1 else ""
    diverged = run.review.diverged if run.review else None
    return f"{others} {_cause(run.plan, diverged) if diverged else ''}".strip()


def _cause(plan: TrainingPlan, diverged: str) -> str:
    gate, cell, out = (plan.values.get(role, role.default) for role in (GATE, CELL, OUT))
    if plan.values.get(EPSILON) == 0 and "a weight became NaN" in diverged:
        return "With an ε of 0, the optimizer divides 0 by 0 for a weight with no gradient yet. Raise ε."
    if gate not in AT_MOST_ONE or not {cell, out} & {*AT_MOST_ONE, "SCALED_TANH"}:
        return (
            "A gate above 1, or a cell with no upper bound, lets the LSTM's memory grow at every word. "
            "Go back to sigmoid and tanh, or lower the learning rate."
        )
    return "Most likely the optimizer's steps were too long. Lower the learning rate."


def _loss(review: Review | None, epochs: int, replay: bool) -> Plot:
    traces, top = [], 1.0
    if review:
        when, losses = review.batch_loss
        shown = np.where(when <= np.arange(1, review.epochs + 1)[:, None] + 1e-9, losses, np.nan)
        shown[-1:] = losses  # a run that ended early has batches past its last whole epoch
        batches = {
            "name": "each batch",
            "x": when,
            "y": at(shown) if replay else losses,
            "mode": "lines",
            "line": {"color": tint(ORANGE, 0.35), "width": 1},
            "hoverinfo": "skip",
            "legendrank": 2000,
        }
        traces = [batches, *train_and_held_out(review, "loss", ".3f", replay)]
        top = max(math.log(len(review.classes)), *losses, *review.curves["test_loss"], 0)
    return Plot(
        "Loss",
        "The loss of each batch, and of the training and the held-out texts after each epoch.",
        traces,
        {"xaxis": epoch_axis(epochs), "yaxis": {"range": [0, 1.08 * top]}, "showlegend": True},
        height=240,
    )
