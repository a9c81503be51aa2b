"""The latest runs on one chart and in one table, with a warning against reading noise as an effect."""

from dataclasses import replace
from itertools import combinations
from statistics import mean
from typing import Any

from looplab.engine.review import noise
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.optimizer_controls import OPTIMIZER
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.stage.palette import DASHES, GREY, SERIES, SYMBOLS, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import for_html, format_number
from looplab.lessons.train.controls import CORPUS, EPOCHS, GAP, MODEL, RACE, ROWS, RUN_CONTROLS, SEED
from looplab.lessons.train.runs.data import chosen
from looplab.lessons.train.runs.history import LETTERS, history_of
from looplab.lessons.train.runs.plans import TrainingPlan, plan_of
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.charts import (
    accuracy_axis,
    curve,
    epoch_axis,
    level,
)
from looplab.lessons.train.views.curves import curves
from looplab.lessons.train.views.epoch_table import epoch_columns
from looplab.lessons.train.views.race import is_race, race_result
from looplab.lessons.train.views.run_status import progress_of, unfinished

NUMBER = {"class": "number"}
STYLE = styles_beside(__file__)


def draw(settings: Settings) -> Scene:
    return compare(history_of(settings).reports(), plan_of(settings, chosen(settings)))


def compare(runs: list[RunReport], plan: TrainingPlan) -> Scene:
    """`runs` has the oldest first."""
    if not runs:
        empty = curves(None, plan)
        offer = "Press “Start the race” to train this model once with each of the six optimizers."
        return replace(empty, summary=offer) if plan.settings[RACE] else empty
    by_letter = sorted(runs, key=lambda run: run.letter)
    return Scene(
        _summary(runs),
        [[_chart(by_letter)], [_table(by_letter, plan)]],
        warning=unfinished(by_letter),
        table=lambda: epoch_columns(runs),
    )


def _summary(runs: list[RunReport]) -> str:
    """About the run that is under way, or else about the latest two."""
    for run in runs:
        if run.live:
            if not run.status.ended:
                return progress_of(run)
            ended = sum(status.ended for status in run.statuses.values())
            return f"Run {run.letter} has finished {ended} of its {len(run.statuses)} seeds."
    if is_race(runs):
        return race_result(runs)
    last = runs[-1]
    if last.cut_short:
        several = f"Run {last.letter} can't be ranked, because {last.cut_short}."
        return several if len(last.statuses) > 1 else progress_of(last)
    before = next((run for run in runs[-2::-1] if not run.cut_short), None)
    if before and len(before.finished) >= len(last.finished):
        return _verdict(before, last)
    low, high = min(last.accuracies), max(last.accuracies)
    if len(last.finished) == 1:
        return f"Run {last.letter} gets {low:.1%}. Change a setting and press Train to compare."
    if low == high:
        return f"Run {last.letter} gets {low:.1%} with each of its {len(last.finished)} seeds."
    return (
        f"The seed alone moves run {last.letter} from {low:.1%} to {high:.1%}, "
        f"so a gap of {_points(high, low)} points between two runs can be luck."
    )


def _points(high: float, low: float) -> str:
    """The difference of two accuracies as the table prints them, so that it checks on a calculator."""
    return f"{round(100 * high, 1) - round(100 * low, 1):.1f}"


def _verdict(one: RunReport, other: RunReport) -> str:
    """Of two runs that finished all their seeds."""
    behind, ahead = sorted((one, other), key=lambda run: mean(run.accuracies))
    low, high, changed = mean(behind.accuracies), mean(ahead.accuracies), one.plan.differences(other.plan)
    both = f"{one.letter} and {other.letter}"
    if {CORPUS, GAP, ROWS} & set(changed):
        return f"Runs {both} were tested on different texts, so their accuracies can't be compared."
    if min(len(one.finished), len(other.finished)) > 1:
        clear = min(ahead.accuracies) > max(behind.accuracies)
        doubt = "and on every seed" if clear else "but their seeds overlap"
    else:
        luck = noise(mean(one.accuracies + other.accuracies), one.finished[0].tested)
        doubt = "but another seed may change that" if high - low > luck * 2**0.5 else "which could be luck"
    lead = f"Run {ahead.letter} leads run {behind.letter} by {_points(high, low)} points, {doubt}."
    lead = lead if high - low > 1e-9 else f"Runs {both} are equally accurate."
    random, bucketed = sorted((one, other), key=lambda run: run.plan.settings[NUM_BUCKETS])
    if changed != [NUM_BUCKETS] or random.plan.settings[NUM_BUCKETS] > 1:
        return lead
    padding = f"{random.mean('padding_share'):.0%} to {bucketed.mean('padding_share'):.0%}"
    seconds = f"{format_number(random.mean('seconds'), 2)} to {format_number(bucketed.mean('seconds'), 2)} s"
    return f"Bucketing took padding from {padding} and CPU time from {seconds}. {lead}"


def _look(run: RunReport) -> tuple[str, str, str]:
    place = LETTERS.index(run.letter)
    return SERIES[place], DASHES[place], SYMBOLS[place]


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


def _table(runs: list[RunReport], wanted: TrainingPlan) -> Markup:
    differing = _differing([run.plan for run in runs])

    def restore(letter: str) -> Changes:
        plan = {run.letter: run.plan for run in runs}[letter]
        given: Changes = {control: plan.settings.given.get(control.key) for control in RUN_CONTROLS}
        return {**given, SEED: plan.settings[SEED]}  # a link that names no setting shows the latest run

    live = any(run.live for run in runs)
    lines: list[list[str | Cell]] = []
    for run in runs:
        what = " · ".join(_setting(run.plan, control) for control in differing if control in run.plan.values)
        state = "disabled" if live else f'data-click="{run.letter}"'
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
    spread = f" ({min(accuracies):.1%} to {max(accuracies):.1%} over {len(accuracies)} seeds)"
    return [
        f"<b>{mean(accuracies):.1%}</b>"
        + spread * (len(accuracies) > 1)
        + f"; {run.cut_short}" * bool(run.cut_short),
        f"{run.finished[0].parameters:,}",
        f"{run.mean('padding_share'):.0%}",
        f"{format_number(run.mean('seconds'), 2)} s" + ", reused" * run.reused,
    ]
