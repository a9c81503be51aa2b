"""The first view: accuracy and loss as a run goes, above the five parts that it goes through."""

import math
from dataclasses import replace

import numpy as np

from looplab.lessons.kit.declare.optimizer_controls import CLIP
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.model.review import Review
from looplab.lessons.kit.stage.palette import ORANGE, tint
from looplab.lessons.kit.text import percent
from looplab.lessons.train.controls import EPOCHS, MASK, MODEL, schedule_of
from looplab.lessons.train.runs.history import on_show
from looplab.lessons.train.runs.plans import TrainingPlan
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.advice import trouble
from looplab.lessons.train.views.charts import (
    LEGEND,
    MODEL_NAMES,
    accuracy,
    by_batch,
    epoch_axis,
    gradient,
    learning_rate,
    train_and_held_out,
)
from looplab.lessons.train.views.epoch_table import epoch_columns
from looplab.lessons.train.views.five_parts import five_parts
from looplab.lessons.train.views.run_status import facts_of, progress_of


def draw(settings: Settings) -> Scene:
    return curves(*on_show(settings))


def curves(run: RunReport | None, plan: TrainingPlan) -> Scene:
    """`plan` is what the controls now say, which may differ from the run on show."""
    review = run.review if run else None
    epochs = (run.plan if run else plan).settings[EPOCHS]
    replay = bool(run and review and review.epochs > 1 and run.status.ended)
    charts = [accuracy(run, epochs, replay), _loss(review, epochs, replay)]
    charts += _updates(review, run.plan.settings, replay) if run and review else []
    rows = [charts]
    if len(charts) == 4:
        low = [replace(chart, height=190, width=1) for chart in charts]
        rows = [low[:2], low[2:]]
    return Scene(
        progress_of(run) or (_outcome(run, review) if run and review else ""),
        [*rows, [five_parts(plan, run)]],
        scrubber=Scrubber("Epoch", np.arange(1, review.epochs + 1), seconds=4) if review and replay else None,
        caption=facts_of(run, plan),
        warning=trouble(run) if run else "",
        table=(lambda: epoch_columns([run])) if run else None,
    )


def _updates(review: Review, settings: Settings, replay: bool) -> list[Plot]:
    """A chart for clipping and one for the schedule, each only if the run has it."""
    wanted = {gradient: settings[CLIP] != "off", learning_rate: schedule_of(settings).changes_rate}
    return [chart(review, settings, replay) for chart, is_on in wanted.items() if is_on]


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
    if not review.beats_chance:
        chance = percent(review.chance)
        return f"{gets}, but {review.tested:,} texts are too few to tell that from chance ({chance})."
    if review.does_worse_held_out:
        if not run.plan.settings[MASK]:  # The cause may be the padding, as the warning says.
            return f"{gets}, but {percent(seen)} of its training texts{marks}."
        return f"{gets}{marks}. It overfits, as it gets {percent(seen)} of its training texts right."
    return f"{gets}{marks}, and chance is {percent(review.chance)}."


def _loss(review: Review | None, epochs: int, replay: bool) -> Plot:
    traces, top = [], 1.0
    if review:
        losses = review.batch_loss[1]
        batches = by_batch("each batch", review, losses, {"color": tint(ORANGE, 0.35), "width": 1}, replay)
        batches |= {"legendrank": 2000}
        traces = [batches, *train_and_held_out(review, "loss", ".3f", replay)]
        top = max(math.log(len(review.classes)), *losses, *review.curves["test_loss"], 0)
    return Plot(
        "Loss",
        "The loss of each batch, and of the training and the held-out texts after each epoch.",
        traces,
        {"xaxis": epoch_axis(epochs), "yaxis": {"range": [0, 1.08 * top]}, **LEGEND},
        height=240,
    )
