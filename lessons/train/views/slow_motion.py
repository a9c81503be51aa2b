"""The work and the sleep of a paced run, as its listener measured them."""

from dataclasses import replace

import numpy as np

from looplab.engine.pacing.listener import Call
from looplab.engine.pacing.timers import HOOKS
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.arithmetic import MOST_DIGITS, checkable
from looplab.lessons.kit.stage.palette import BLUE, INK, ORANGE, tint
from looplab.lessons.kit.text import format_number
from looplab.lessons.train.controls import EPOCHS, timers_of
from looplab.lessons.train.model.iteration_pace import mean_iteration
from looplab.lessons.train.runs.history import on_show
from looplab.lessons.train.runs.plans import TrainingPlan
from looplab.lessons.train.runs.report import RunReport
from looplab.lessons.train.views.charts import accuracy
from looplab.lessons.train.views.curves import curves
from looplab.lessons.train.views.run_status import facts_of, progress_of, unfinished

CALLS_SHOWN = 25
MOMENTS = dict(zip(HOOKS, ("epoch start", "forward", "backward", "update", "epoch end"), strict=True))


def draw(settings: Settings) -> Scene:
    return slow_motion(*on_show(settings))


def slow_motion(run: RunReport | None, plan: TrainingPlan) -> Scene:
    if run is None or not run.plan.paced:
        hint = "A timer makes the loop sleep, so that you can watch it. Press “Train slowly” to try one."
        return replace(curves(run, plan), summary=hint, warning=unfinished([run] if run else []))
    settings = run.plan.settings
    calls, timers = list(run.calls)[-CALLS_SHOWN:], timers_of(settings)
    spent = "This run has used up its five minutes of sleep, and the rest goes at full speed."
    pace = _pace(calls, timers)
    progress = progress_of(run)
    return Scene(
        f"In this part of the run, {pace}." if pace else progress or "The run had a single iteration.",
        [
            [_timeline(calls, timers)],
            [replace(accuracy(run, settings[EPOCHS]), height=170)],
        ],
        caption=facts_of(run, plan),
        warning=f"{unfinished([run])} {spent * run.sleep_used_up}".strip(),
        table=lambda: {
            "hook": [call.hook for call in calls],
            "reached_ms": [call.reached for call in calls],
            "sleep_ms": [call.left - call.reached for call in calls],
        },
    )


def _pace(calls: list[Call], timers: dict[str, int]) -> str:
    measured = mean_iteration(calls, timers)
    if measured is None:
        return ""
    period, sleep = measured
    rounded = checkable(np.add, period - sleep, sleep)
    works, sleeps, takes = (format_number(float(each), MOST_DIGITS) for each in rounded)
    return f"an average iteration works for {works} ms and sleeps for {sleeps} ms, so it takes {takes} ms"


def _timeline(calls: list[Call], timers: dict[str, int]) -> Plot:
    """A lane for each hook: the work that led up to it, then its sleep."""
    lanes = np.array([HOOKS.index(call.hook) for call in calls[1:]], dtype=int)
    reached, left = np.array([[call.reached for call in calls], [call.left for call in calls]])
    sleeps = np.array([call.hook in timers for call in calls[1:]], dtype=bool)
    bar = {"type": "bar", "orientation": "h", "width": 0.9, "hovertemplate": "%{customdata:.1f} ms"}
    work, sleep = reached[1:] - left[:-1], (left - reached)[1:][sleeps]
    traces = [
        bar
        | {"name": "work", "base": left[:-1], "x": work, "y": lanes, "customdata": work}
        | {"marker": {"color": ORANGE, "line": {"color": ORANGE, "width": 1}}},
        bar
        | {
            "name": "sleep (ms)",
            "base": reached[1:][sleeps],
            "x": sleep,
            "y": lanes[sleeps],
            "customdata": sleep,
        }
        | {
            "text": [f"{ms:.0f}" for ms in sleep],
            "textposition": "inside",
            "textangle": 0,
            "insidetextanchor": "middle",
        }
        | {
            "textfont": {"color": INK},
            "marker": {"color": tint(BLUE, 0.18), "line": {"color": BLUE, "width": 1}},
        },
    ]
    hooks = {
        "tickvals": list(range(len(HOOKS))),
        "ticktext": list(MOMENTS.values()),
        "range": [len(HOOKS) - 0.5, -0.5],
    }
    return Plot(
        "Measured timeline",
        "The latest part of the run: the work in each phase, and the sleep after it.",
        traces,
        {
            "barmode": "overlay",
            "uniformtext": {"mode": "hide", "minsize": 11},
            "xaxis": {"title": {"text": "ms since Train was pressed"}, "exponentformat": "none"},
            "yaxis": hooks | {"zeroline": False, "fixedrange": True},
            "margin": {"r": 28},  # room for the last tick, or the axis would move with the times
            "legend": {"x": 1, "xanchor": "right"},
        },
        height=200,
        heading=False,
    )
