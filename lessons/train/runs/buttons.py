"""The buttons that start and stop runs."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

import streamlit as st

from looplab.engine import InputError
from looplab.lessons.kit.declare.downloads import as_csv
from looplab.lessons.kit.declare.link_keys import STEP
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.page import files, link, news, widgets
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import plural
from looplab.lessons.server.open_pages import Topic
from looplab.lessons.server.trained_runs import offer_runs
from looplab.lessons.server.training import QUEUE
from looplab.lessons.train.controls import GAP, RACE, ROWS, TIMER_MS, WIDTHS
from looplab.lessons.train.runs.data import ChosenData, as_glove, as_lines, chosen
from looplab.lessons.train.runs.history import (
    LETTERS,
    KeptRun,
    RunHistory,
    find_trained,
    histories_of,
    history_of,
)
from looplab.lessons.train.runs.plans import TrainingPlan, cost_of, plan_of
from looplab.lessons.train.runs.unattended import SEEDS, seeds_at_first
from looplab.lessons.train.views.epoch_table import epoch_columns

SLOW: Changes = {TIMER_MS: 50}
QUICK = 1.5  # estimated seconds; a shared run up to this long starts when the page first opens


@dataclass
class _ButtonState:
    """What the buttons remember of one visitor."""

    step: int | None = None  # of the guide or lecture that they last saw; 0 is the page itself
    refused: bool = False  # a refusal stands under the buttons


def _state_of(settings: Settings) -> _ButtonState:
    return settings.visitor.own("training buttons", _ButtonState)


def _start_if_quick(runs: RunHistory, plan: TrainingPlan, data: ChosenData, seeds: int) -> None:
    """A first visit or a new step starts the link's run, if that is quick and shared."""
    with suppress(InputError):  # pressing Train will give the reason
        if data.shared and not plan.paced and cost_of(plan, data).seconds <= QUICK:
            idle = not len(QUEUE)
            runs.start([plan], data, seeds)
            runs.wait(3 * QUICK if idle else 0)


def actions(view: str, settings: Settings) -> None:
    """Train and Stop, and the one-click runs of this view."""
    data = chosen(settings)
    if settings.given.get("view") == "code":  # the Code tab borrows the first view's side
        _files(data, settings)
        return
    plan = plan_of(settings, data)
    step = settings[STEP]
    histories_of(settings).in_step = bool(step)
    runs, state = history_of(settings), _state_of(settings)
    if step != state.step and (step or not runs.entries) and not settings[RACE]:
        _start_if_quick(runs, plan, data, seeds_at_first(view, settings))
    state.step, state.refused = step, False
    if not step:  # In a guide, the buttons must not move above the step's text.
        st.html(styles_beside(__file__))
    with st.container(key="actions", gap="xsmall"):
        row = st.container(horizontal=True, wrap=False)
        train = row.button(
            "Train",
            "train",
            type="secondary" if view == "compare" and settings[RACE] else "primary",
            icon=":material/play_arrow:",
            width="stretch",
        )
        try:
            _more_actions(view, runs, plan, data)
            if train:
                runs.start([plan], data, again=True)
            elif not isinstance(data.corpus, str):
                data.split(settings)  # so that a file without labels is told at once
        except InputError as error:
            widgets.notice(str(error))
            state.refused = True
        _warn_of_loss("Train", runs, [plan])
        live = runs.live
        row.button("Stop", "stop", on_click=_stop, args=(runs,), icon=":material/stop:", disabled=not live)
        if (cnn := _finished_cnn(runs, plan)) and not step:
            _draw_on_layouts(cnn, settings)
        if live:
            news.rerun("run", Topic(lambda: runs.live), live)


def followed(view: str, settings: Settings) -> object:
    """What `actions` shows of the settings. Any change to the run clears a refusal."""
    plan, runs = plan_of(settings, chosen(settings)), history_of(settings)
    more = {"compare": [_race(plan), _versus(plan)], "pacing": [[plan.but(SLOW)]]}
    return (
        (settings[GAP], settings[ROWS], settings[RACE]),
        _state_of(settings).refused and plan.values,
        [runs.pushed_out(plans) for plans in ([plan], *more.get(view, ()))],
        _finished_cnn(runs, plan),
    )


def _finished_cnn(runs: RunHistory, plan: TrainingPlan) -> KeptRun | None:
    """The run on show, if the Layouts lesson can draw it."""
    kept = runs.showing(plan)
    return kept if kept and kept.finished and WIDTHS in kept.plan.values else None


def _draw_on_layouts(kept: KeptRun, settings: Settings) -> None:
    label = f"Draw the network of run {kept.letter}"
    if widgets.pressed(label, "draw-network", icon=":material/arrow_forward:", width="stretch"):
        offer_runs(settings.visitor, find_trained)
        link.go("layouts", {"view": "network", "weights": "trained", "run": kept.plan.key})


def _race(plan: TrainingPlan) -> list[TrainingPlan]:
    return plan.racers() if plan.settings[RACE] else []


def _versus(plan: TrainingPlan) -> list[TrainingPlan]:
    """The plan with bucketed batches, and with random ones."""
    buckets = plan.settings[NUM_BUCKETS] if plan.settings[NUM_BUCKETS] > 1 else NUM_BUCKETS.default
    return [plan.but({NUM_BUCKETS: count, SHUFFLE: True}) for count in (buckets, 1)]


def _warn_of_loss(press: str, runs: RunHistory, plans: list[TrainingPlan]) -> None:
    if letters := [entry.letter for entry in runs.pushed_out(plans)]:
        which = f"{plural(len(letters), 'run')} {', '.join(letters)}"
        st.caption(f"{len(LETTERS)} runs are kept, so “{press}” would replace {which}.")


def _offer(
    label: str,
    key: str,
    runs: RunHistory,
    plans: list[TrainingPlan],
    data: ChosenData,
    look: Literal["primary", "secondary"] = "secondary",
) -> None:
    """A button that starts several runs."""
    if widgets.pressed(label, key, type=look, width="stretch"):
        runs.start(plans, data)
    _warn_of_loss(label, runs, plans)


def _more_actions(view: str, runs: RunHistory, plan: TrainingPlan, data: ChosenData) -> None:
    if view == "compare":
        if racers := _race(plan):
            _offer("Start the race", "start-race", runs, racers, data, "primary")
        if widgets.pressed("Repeat over three seeds", "seeds", width="stretch"):
            runs.start([plan], data, SEEDS)
        _offer("Bucketed against random batches", "versus", runs, _versus(plan), data)
        files.button(
            "Runs as CSV", "looplab-runs.csv", lambda: as_csv(epoch_columns(runs.reports())), type="tertiary"
        )
    elif view == "pacing":
        label, locked = f"Train slowly, at {SLOW[TIMER_MS]} ms", link.fixed(TIMER_MS.key)
        if st.button(label, "slowly", on_click=link.change, args=(SLOW,), width="stretch", disabled=locked):
            runs.start([plan], data, again=True)
        _warn_of_loss("Train slowly", runs, [plan.but(SLOW)])


def _stop(runs: RunHistory) -> None:
    runs.stop()
    runs.wait(0.5)


def _files(data: ChosenData, settings: Settings) -> None:
    """The files that the code reads."""
    try:
        split = data.split(settings)
    except InputError as error:
        widgets.notice(str(error))
        return
    makers = {"train.jsonl": partial(as_lines, split.train), "test.jsonl": partial(as_lines, split.test)}
    if data.vectors:
        makers["vectors.txt"] = partial(as_glove, data.vectors.value, split)
    st.caption("The code reads these files:")
    row = st.container(horizontal=True)
    for name, make in makers.items():
        files.button(name, name, make, row, type="tertiary")
