"""Runs as a table, for the CSV file and for a notebook."""

from typing import Any

from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.settings import Control
from looplab.lessons.train.controls import RUN_CONTROLS, SEED
from looplab.lessons.train.runs.plans import TrainingPlan
from looplab.lessons.train.runs.report import RunReport

MEASURES = ("train_loss", "train_accuracy", "test_loss", "test_accuracy")


def epoch_columns(runs: list[RunReport]) -> Columns:
    """A row for each epoch of each seed of each run, with every setting that made a difference."""
    lines = []
    for run in sorted(runs, key=lambda run: run.letter):
        for seed in run.statuses:
            plan = run.plan.but({SEED: seed})
            values = [_cell(plan, control) for control in RUN_CONTROLS]
            facts: list[object] = ["", "", "", "", run.fate(seed)]
            epochs = [(0, ("",) * len(MEASURES))]
            if review := run.reviews.get(seed):
                facts[:4] = review.parameters, review.padding_share, review.seconds, review.diverged or ""
                measured = zip(*(review.curves[name].tolist() for name in MEASURES), strict=True)
                epochs = list(enumerate(measured, 1)) or epochs
            lines += [[run.letter, epoch, *numbers, *facts, *values] for epoch, numbers in epochs]
    facts_head = ["parameters", "padding_share", "run_seconds", "diverged", "status"]
    header = ["run", "epoch", *MEASURES, *facts_head, *(control.key for control in RUN_CONTROLS)]
    return {name: [line[index] for line in lines] for index, name in enumerate(header)}


def _cell(plan: TrainingPlan, control: Control[Any]) -> object:
    value = plan.values.get(control, "")
    return plan.shown(control) if control in plan.sources or isinstance(value, tuple) else value
