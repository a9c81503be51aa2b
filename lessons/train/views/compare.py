"""The latest runs on one chart and in one table."""

from collections.abc import Collection
from itertools import combinations
from statistics import mean
from typing import Any

from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Changes, Control, Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.stage.palette import DASHES, GREY, SERIES, SYMBOLS, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import for_html, format_number, percent
from looplab.lessons.train.controls import CORPUS, EPOCHS, MODEL, RACE, RUN_CONTROLS, SEED
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.runs.history import LETTERS, history_of
from looplab.lessons.train.runs.plans import TrainingPlan, plan_of
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.charts import accuracy_axis, curve, epoch_axis, level
from looplab.lessons.train.views.curves import before_any_run
from looplab.lessons.train.views.epoch_table import epoch_columns
from looplab.lessons.train.views.run_status import unfinished
from looplab.lessons.train.views.verdict import is_race, verdict

NUMBER = {"class": "number"}
STYLE = styles_beside(__file__)


def draw(settings: Settings) -> Scene:
    runs = history_of(settings).reports()
    gone = [run.letter for run in runs if run.plan.has_lost_its_data(settings.visitor)]
    return compare(runs, plan_of(settings, chosen(settings)), gone)


def compare(runs: list[RunReport], plan: TrainingPlan, gone: Collection[str] = ()) -> Scene:
    """`runs` has the oldest first. `gone` has the letters of those whose data has been replaced."""
    if not runs:
        race = "Press “Start the race” to train this model once with each of the six optimizers."
        two_runs = "Press Train, change a setting, and press Train again. This tab then compares the runs."
        return before_any_run(plan, race if plan.settings[RACE] else two_runs)
    by_letter = sorted(runs, key=lambda run: run.letter)
    return Scene(
        verdict(runs),
        [[_chart(by_letter)], [_table(by_letter, plan, gone)]],
        warning=unfinished(by_letter),
        table=lambda: epoch_columns(runs),
    )


def _look(run: RunReport) -> tuple[str, str, str]:
    index = LETTERS.index(run.letter)
    return SERIES[index], DASHES[index], SYMBOLS[index]


def _chart(runs: list[RunReport]) -> Plot:
    epochs = max(run.plan.settings[EPOCHS] for run in runs)
    traces = []
    for run in runs:
        colour, dash, symbol = _look(run)
        name = f"{run.letter}: {run.plan.shown(OPTIMIZER)}" if is_race(runs) else run.letter
        for seed, review in run.reviews.items():
            trace = curve(name, review.curves["test_accuracy"], colour, dash, symbol)
            if seed != run.plan.settings[SEED]:
                faint = {"color": tint(colour, 0.5), "dash": dash, "width": 1.5}
                trace |= {"name": f"{run.letter}, seed {seed}", "line": faint, "showlegend": False}
            traces.append(trace | {"legendgroup": run.letter})
    every = [review for run in runs for review in run.reviews.values()]
    if len(chances := {review.chance for review in every}) == 1:
        traces.append(level("chance", min(chances), epochs, GREY, "dot"))
    lowest = min((review.curves["test_accuracy"].min(initial=review.chance) for review in every), default=0.5)
    return Plot(
        "Held-out accuracy",
        "Each run's accuracy on the held-out texts after each epoch. Fainter lines are further seeds.",
        traces,
        {
            "xaxis": epoch_axis(epochs),
            "yaxis": accuracy_axis(lowest) | {"title": {"text": "held-out accuracy"}},
            "legend": {"orientation": "v", "x": 1.01, "yanchor": "top", "tracegroupgap": 0},
            "showlegend": True,
        },
        phone={"legend": {"orientation": "h", "x": 0, "yanchor": "bottom"}},
        height=190,
        heading=False,
    )


def _differing(plans: list[TrainingPlan]) -> list[Control[Any]]:
    changed = {control for one, other in combinations(plans, 2) for control in one.differences(other)}
    return [control for control in dict.fromkeys((MODEL, *RUN_CONTROLS)) if control in changed] or [MODEL]


def _table(runs: list[RunReport], wanted: TrainingPlan, gone: Collection[str]) -> Markup:
    differing = _differing([run.plan for run in runs])

    def restore(letter: str) -> Changes:
        plan = next(run.plan for run in runs if run.letter == letter)
        return {} if letter in gone else plan.changes_from(wanted.settings)

    live = any(run.live for run in runs)
    lines: list[list[str | Cell]] = []
    for run in runs:
        what = " · ".join(_setting(run.plan, control) for control in differing if control in run.plan.values)
        if run.letter in gone:
            what += " · its data has been replaced, so it cannot be opened again"
        state = "disabled" if live or run.letter in gone else f'data-click="{run.letter}"'
        button = (
            f'<button {state} aria-pressed="{str(run.plan.values == wanted.values).lower()}" '
            f'title="Use these settings" style="color:{_look(run)[0]}">{run.letter}</button>'
        )
        lines.append([button, for_html(what), *(Cell(cell, NUMBER) for cell in _numbers(run))])
    numbers = (Cell(name, NUMBER) for name in ("Accuracy", "Parameters", "Padding", "CPU time"))
    html = STYLE + table(["Run", "What differs", *numbers], lines, {"id": "runs"}, named_rows=False)
    return Markup(
        "Table", "What differed between the runs, and their results.", html, heading=False, on_click=restore
    )


def _setting(plan: TrainingPlan, control: Control[Any]) -> str:
    if control is NUM_BUCKETS and plan.settings[NUM_BUCKETS] == 1 and plan.settings[SHUFFLE]:
        return "Buckets: 1, so random batches"
    return (
        plan.shown(control)
        if control in (MODEL, CORPUS, OPTIMIZER)
        else f"{control.label}: {plan.shown(control)}"
    )


def _numbers(run: RunReport) -> list[str]:
    accuracies = run.accuracies
    if not accuracies:
        return [run.cut_short or run.status.name.lower(), "", "", ""]
    low, high = percent(min(accuracies), 1), percent(max(accuracies), 1)
    spread = f" ({low} to {high} over {len(accuracies)} seeds)"
    return [
        f"<b>{percent(mean(accuracies), 1)}</b>"
        + spread * (len(accuracies) > 1)
        + f"; {run.cut_short}" * bool(run.cut_short),
        f"{run.finished[0].parameters:,}",
        percent(run.mean("padding_share")),
        f"{format_number(run.mean('seconds'), 2)} s" + ", reused" * run.reused,
    ]
