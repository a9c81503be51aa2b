"""The first view: accuracy and loss as a run goes, above the five parts that it goes through."""

import math
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.review import Review, noise
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, at, upto
from looplab.lessons.kit.declare.shared_controls import EPSILON
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY, ORANGE, tint
from looplab.lessons.kit.text import for_html, format_number
from looplab.lessons.server.training import QUEUE, Status
from looplab.lessons.train.controls import CELL, CORPUS, EPOCHS, GATE, MODEL, OUT
from looplab.lessons.train.parts import parts
from looplab.lessons.train.plans import Plan
from looplab.lessons.train.runs import Entry, Runs

Trace = dict[str, Any]
LOOKS = {"train": ("training", ORANGE, "dash", "square"), "test": ("held out", BLUE, "solid", "circle")}
NAMES = {"lstm": "LSTM", "cnn1d": "CNN1D", "cnn2d": "CNN2D", "mean": "mean of vectors"}


def curves(runs: Runs, plan: Plan) -> Scene:
    entry = runs.showing(plan)
    review = entry.job.review() if entry else None
    epochs = (entry.plan if entry else plan).settings[EPOCHS]
    replay = bool(entry and review and review.epochs > 1 and entry.job.ended.is_set())
    return Scene(
        progress_of(entry, review) or (_outcome(entry, review) if entry and review else ""),
        [[accuracy(entry, review, epochs, replay), _loss(review, epochs, replay)], [parts(plan, entry)]],
        scrubber=Scrubber("Epoch", np.arange(1, review.epochs + 1), seconds=4) if review and replay else None,
        caption=facts_of(entry, review, plan),
        warning=trouble_of(entry, review),
    )


def progress_of(entry: Entry | None, review: Review | None) -> str:
    """Where a run stands, or nothing once it has run to its end."""
    if entry is None:
        return "Ready. Press Train, and the curves draw as the model learns."
    job, run, epochs = entry.job, f"Run {entry.letter}", entry.plan.settings[EPOCHS]
    so_far = f", with {review.accuracy:.0%} of held-out texts right" if review and review.epochs else ""
    if job.status is Status.WAITING:
        return f"{run} is waiting for its turn, in place {max(QUEUE.place(job), 1)} of the queue."
    if job.status is Status.RUNNING:
        return (
            f"{run} is training: epoch {min(review.epochs + 1, epochs) if review else 1} of {epochs}{so_far}."
        )
    if job.status is Status.FAILED:
        return f"{run} failed. {job.error}"
    if review and review.diverged:
        return f"{run} diverged. {review.diverged}"
    if job.status is Status.STOPPED:
        return f"{run} was stopped after {review.epochs if review else 0} of {epochs} epochs{so_far}."
    return ""


def _outcome(entry: Entry, review: Review) -> str:
    held, seen = review.curves["test_accuracy"][-1], review.curves["train_accuracy"][-1]
    baseline = entry.baseline_accuracy()
    marks = f"; the baseline gets {baseline:.0%}" if baseline is not None else ""
    name = NAMES[entry.plan.settings[MODEL]]
    if held - review.chance <= noise(review.chance, review.tested):
        return f"The {name} gets {held:.0%} of held-out texts right, no better than chance{marks}."
    if seen - held > max(noise(held, review.tested), 0.05):
        gap = f"{seen:.0%} of its training texts right, but {held:.0%} of held-out ones"
        return f"The {name} overfits: it gets {gap}{marks}."
    return f"The {name} gets {held:.0%} of held-out texts right{marks}, and chance is {review.chance:.0%}."


def facts_of(entry: Entry | None, review: Review | None, wanted: Plan) -> str:
    """HTML for the line under a figure: which run it shows, and what that took."""
    if entry is None:
        return ""
    plan, job = entry.plan, entry.job
    facts = [f"<b>Run {entry.letter}</b>: {plan.shown(MODEL)} on {for_html(plan.shown(CORPUS))}"]
    if review:
        facts += [f"{review.parameters:,} parameters", f"{format_number(review.seconds, 2)} s of work"]
        if review.padding_share is not None:
            facts.insert(2, f"{review.padding_share:.0%} padding")
    if job.reused:
        facts.append("reused from an identical earlier run")
    if plan.values != wanted.values:
        facts[1:] = [
            f'<b style="color:{ORANGE}">The settings have changed since. Press Train to run them.</b>'
        ]
    if not job.ended.is_set():
        done = review.progress if review else 0
        facts.append(
            f'<progress aria-label="Training" value="{done:.3f}" style="accent-color:{BLUE}"></progress>'
        )
    return " · ".join(facts)


def trouble_of(entry: Entry | None, review: Review | None) -> str:
    if entry is None or review is None or not review.diverged:
        return ""
    values = entry.plan.values
    if values[EPSILON] == 0:
        return "With an ε of 0, Adam divides 0 by 0 for any weight that has had no gradient yet. Raise ε."
    if any(values.get(place, place.default) != place.default for place in (GATE, CELL, OUT)):
        return (
            "A gate above 1, or a cell with no upper bound, lets the LSTM's memory grow at every word. "
            "Go back to sigmoid and tanh, or lower the learning rate."
        )
    return "Adam's steps were too long. Lower the learning rate, or keep β₁ below √β₂."


def epoch_axis(epochs: int) -> dict[str, Any]:
    return {
        "title": {"text": "epoch"},
        "range": [0, epochs * 1.03],
        "dtick": 1 + epochs // 11,
        "zeroline": False,
    }


def accuracy_axis(lowest: float) -> dict[str, Any]:
    """From a little under the lowest mark up to 100%."""
    return {"range": [max(math.floor(lowest * 20 - 0.5) / 20 - 0.01, -0.02), 1.02], "tickformat": ".0%"}


def level(name: str, value: float, epochs: int, colour: str, dash: str) -> Trace:
    """A mark across the whole chart."""
    return {
        "name": name,
        "x": [0, epochs * 1.03],
        "y": [value, value],
        "mode": "lines",
        "line": {"color": colour, "dash": dash, "width": 1.5},
        "hovertemplate": "%{y:.3g}",
    }


def curve(name: str, values: Floats, colour: str, dash: str, symbol: str, form: str = ".1%") -> Trace:
    """One value an epoch."""
    return {
        "name": name,
        "x": np.arange(1, len(values) + 1),
        "y": values,
        "mode": "lines+markers",
        "line": {"color": colour, "dash": dash, "width": 2.5},
        "marker": {"symbol": symbol, "size": 7 if len(values) < 20 else 4},
        "hovertemplate": f"epoch %{{x}}: %{{y:{form}}}",
    }


def growing(trace: Trace) -> Trace:
    """The same curve, drawn up to the scrubber."""
    return trace | {"x": upto(trace["x"]), "y": upto(trace["y"])}


def _pair(review: Review, measure: str, form: str, replay: bool) -> list[Trace]:
    traces = [
        curve(name, review.curves[f"{part}_{measure}"], colour, dash, symbol, form)
        for part, (name, colour, dash, symbol) in LOOKS.items()
    ]
    return [growing(trace) if replay else trace for trace in traces]


def accuracy(entry: Entry | None, review: Review | None, epochs: int, replay: bool = False) -> Plot:
    traces, marks = [], [0.5]
    if entry and review:
        traces = _pair(review, "accuracy", ".1%", replay)
        marks = [review.chance, *review.curves["train_accuracy"], *review.curves["test_accuracy"]]
        if (baseline := entry.baseline_accuracy()) is not None:
            traces.append(level("baseline", baseline, epochs, GREEN, "dashdot"))
            marks.append(baseline)
        traces.append(level("chance", review.chance, epochs, GREY, "dot"))
    return Plot(
        "Accuracy",
        "Training and held-out accuracy after each epoch, with chance and the baseline marked.",
        traces,
        {"xaxis": epoch_axis(epochs), "yaxis": accuracy_axis(min(marks)), "showlegend": True},
        phone={"legend": {"font": {"size": 11}, "itemwidth": 30}},
        width=1.15,
        height=240,
    )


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
        traces = [batches, *_pair(review, "loss", ".3f", replay)]
        top = max(math.log(len(review.classes)), *losses, *review.curves["test_loss"], 0)
    return Plot(
        "Loss",
        "The loss of each batch, and of the training and the held-out texts after each epoch.",
        traces,
        {"xaxis": epoch_axis(epochs), "yaxis": {"range": [0, 1.08 * top]}, "showlegend": True},
        height=240,
    )
