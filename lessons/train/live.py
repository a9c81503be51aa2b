"""The buttons that start and stop runs, and the stage that follows them."""

import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from looplab.engine import InputError
from looplab.lessons.kit.declare.downloads import Download
from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS, SHUFFLE
from looplab.lessons.kit.page import link, widgets
from looplab.lessons.kit.stage import display
from looplab.lessons.server.streamlit_internals import connected
from looplab.lessons.server.training import QUEUE
from looplab.lessons.train.compare import as_table
from looplab.lessons.train.controls import CORPUS, GAP, ROWS, TIMER_MS, VECTORS
from looplab.lessons.train.data import Data, as_glove, as_lines, chosen
from looplab.lessons.train.plans import Plan, cost_of, plan_of
from looplab.lessons.train.runs import Runs

SEEDS = 3
SLOW_MS = 50
QUICK = 1.5  # estimated seconds; a shared run up to this long starts when the page first opens
# Seconds between redraws. They grow with the queue, so that all who watch cost about as much as one.
REDRAW, SLOWEST_REDRAW = 0.15, 2.0
# On a phone the buttons come straight after the figure, so that both are in sight.
STYLE = (
    "<style>@media (max-width: 760px) { .st-key-controls > :has(> .st-key-actions) { order: -1 } }</style>"
)

# The buttons read the other settings only when they are pressed.
SIDE_FOLLOWS = (CORPUS, GAP, ROWS, VECTORS)

Draw = Callable[[Runs, Plan], Scene]


@dataclass
class _Tab:
    """Lives as long as the visitor's session, so a weak reference to it tells when that is gone."""

    runs: Runs = field(init=False)
    can_stop: bool = False  # as the page last drew the button


def _my_tab(plan: Plan, data: Data) -> _Tab:
    """On a first visit it starts the link's run, if that is quick and can be shared."""
    if "train-tab" in st.session_state:
        known: _Tab = st.session_state["train-tab"]
        return known
    tab, context = _Tab(), get_script_run_ctx()
    tab.runs = Runs(partial(_present, weakref.ref(tab), context.session_id if context else ""))
    st.session_state["train-tab"] = tab
    with suppress(InputError):  # pressing Train will give the reason
        if data.shared and not plan.paced and cost_of(plan, data).seconds <= QUICK:
            idle = not len(QUEUE)
            tab.runs.start([plan], data)
            tab.runs.wait(3 * QUICK if idle else 0)
    return tab


def _present(tab: weakref.ref[_Tab], session: str) -> bool:
    return tab() is not None and connected(session)


def actions(view: str, settings: Settings) -> None:
    """Train and Stop, and the one-click runs of this view."""
    data = chosen(settings)
    if link.query().get("view", "").strip().lower() == "code":  # the Code tab borrows the first view's side
        _files(data, settings)
        return
    plan = plan_of(settings, data)
    tab = _my_tab(plan, data)
    runs = tab.runs
    st.html(STYLE)
    with st.container(key="actions", gap="xsmall"):
        row = st.container(horizontal=True, wrap=False)
        train = row.button(
            "Train",
            "train",
            type="primary",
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
        tab.can_stop = runs.live
        row.button(
            "Stop", "stop", on_click=_stop, args=(runs,), icon=":material/stop:", disabled=not tab.can_stop
        )


def _more_actions(view: str, runs: Runs, plan: Plan, data: Data) -> None:
    if view == "compare":
        versus = st.button("Bucketed against random batches", "versus", width="stretch")
        seeds = st.button("Repeat over three seeds", "seeds", width="stretch")
        display.offer(lambda: [Download("Runs as CSV", "looplab-runs.csv", partial(as_table, runs))])
        if versus:
            buckets = plan.settings[NUM_BUCKETS] if plan.settings[NUM_BUCKETS] > 1 else NUM_BUCKETS.default
            runs.start([plan.but({NUM_BUCKETS: count, SHUFFLE: True}) for count in (buckets, 1)], data)
        if seeds:
            runs.start([plan], data, SEEDS)
    elif view == "pacing":
        label, slow = f"Train slowly, at {SLOW_MS} ms", {TIMER_MS: SLOW_MS}
        locked = link.fixed(TIMER_MS.key)
        if st.button(label, "slowly", on_click=link.change, args=(slow,), width="stretch", disabled=locked):
            runs.start([plan], data, again=True)


def _stop(runs: Runs) -> None:
    runs.stop()
    runs.wait(0.5)


def _files(data: Data, settings: Settings) -> None:
    """The files that the code reads."""
    try:
        split = data.split(settings)
    except InputError as error:
        widgets.notice(str(error))
        return
    files = {"train.jsonl": partial(as_lines, split.train), "test.jsonl": partial(as_lines, split.test)}
    if data.vectors:
        files["vectors.txt"] = partial(as_glove, data.vectors.value, split)
    st.caption("The code reads these files:")
    display.offer(lambda: [Download(name, name, make) for name, make in files.items()])


def show(draw: Draw, name: str, settings: Settings) -> None:
    """The stage. While a run is under way it alone is redrawn, which costs far less than the page."""
    data = chosen(settings)
    plan = plan_of(settings, data)
    tab = _my_tab(plan, data)
    drawn = False

    def redraw() -> None:
        nonlocal drawn
        if drawn and not tab.runs.live:  # the whole page, to end the redrawing and put Stop away
            link.rerun()
        drawn = True
        try:
            display.show(draw(tab.runs, plan), f"train-{name}")
        except InputError as error:  # the page can't catch what a fragment raises
            widgets.notice(str(error))

    if tab.can_stop:
        st.fragment(redraw, run_every=min(REDRAW * max(len(QUEUE), 2), SLOWEST_REDRAW))()
    else:
        with st.container():  # as a fragment has, so that the stage keeps its place and stays mounted
            redraw()
