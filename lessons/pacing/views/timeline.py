"""The two modes' timelines, and the time that each iteration takes."""

from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.engine.pacing.timers import HOOKS
from looplab.lessons.kit.declare.downloads import Columns, stacked
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, at, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import MODE, TIMER_MS
from looplab.lessons.kit.stage.palette import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, tint
from looplab.lessons.pacing.controls import run_both, timers, work
from looplab.lessons.pacing.model.timeline import Timeline, settled_period
from looplab.lessons.pacing.views.sleep_rule import MOMENTS, sleep_rule
from looplab.lessons.pacing.views.summary import summary

FRAMES = 200
MOST_DOTTED_LINES = 30  # more would hide the timelines
LANES = {"SIMPLE": 1, "ADDITIVE": 0}
MEANINGS = {"SIMPLE": "sleep for the whole timer", "ADDITIVE": "sleep for the time that is left"}


def timelines(settings: Settings) -> Scene:
    runs, mode = run_both(settings), settings[MODE]
    clock = np.linspace(0, max(runs["SIMPLE"].left[-1], 1), FRAMES)
    done = {name: run.finished_by(clock) for name, run in runs.items()}
    return Scene(
        summary(runs, mode, settled_period(timers(settings), work(settings))),
        [
            [_lanes(runs, mode, clock, settings[TIMER_MS])],
            [_periods(runs, mode), sleep_rule(runs[mode], mode, timers(settings), clock)],
        ],
        scrubber=Scrubber("Time (ms)", clock, form=".0f", seconds=float(np.clip(clock[-1] / 1000, 2, 20))),
        caption=f"Iterations finished: {slot('SIMPLE')} under SIMPLE, {slot('ADDITIVE')} under ADDITIVE. "
        "The clock is simulated.",
        values=done,
        table=lambda: stacked("mode", {name: _calls(run) for name, run in runs.items()}),
    )


def _blocks(name: str, spans: list[tuple[Floats, Floats]], colour: str, opacity: float) -> dict[str, Any]:
    """Rectangles from and to these times, in each lane. As one outline they draw far faster than bars."""
    x = [np.stack([start, start, end, end, start, start * np.nan], axis=1).ravel() for start, end in spans]
    corners = np.array([-0.25, 0.25, 0.25, -0.25, -0.25, np.nan])
    y = [np.tile(lane + corners, len(start)) for lane, (start, _) in zip(LANES.values(), spans, strict=True)]
    gap = corners * np.nan  # Plotly would drop an empty line, and a drag would then draw everything again
    look = {"mode": "lines", "fill": "toself", "fillcolor": tint(colour, opacity), "hoverinfo": "skip"}
    return look | {
        "name": name,
        "x": np.concatenate([*x, gap]),
        "y": np.concatenate([*y, gap]),
        "line": {"color": colour, "width": 1},
    }


def _sleep_labels(runs: dict[str, Timeline], span: float) -> dict[str, Any]:
    """Each sleep's length, on hover and, where it fits, in its middle."""
    sleeps = [
        (LANES[name], reached + ms / 2, ms, MOMENTS[HOOKS[hook]])
        for name, run in runs.items()
        for hook, reached, ms in zip(run.hook.tolist(), run.reached.tolist(), run.sleep.tolist(), strict=True)
        if ms > 1e-9
    ]
    return {
        "mode": "text",
        "x": [middle for _, middle, _, _ in sleeps],
        "y": [lane for lane, *_ in sleeps],
        "text": [f"{ms:.0f}" if ms > span / 16 else "" for _, _, ms, _ in sleeps],
        "hovertext": [f"{ms:.0f} ms of sleep {moment}" for _, _, ms, moment in sleeps],
        "hoverinfo": "text",
        "showlegend": False,
    }


def _dotted_lines(first: float, timer: int, end: float) -> list[dict[str, Any]]:
    """Lines one timer apart, where iterations should end. They start at the first, which both modes share."""
    if not timer or end > MOST_DOTTED_LINES * timer:
        return []
    times = np.arange(first, end + 1e-6, timer)
    heights = [-0.4, 0.3, np.nan, 0.6, 0.88, np.nan, 1.12, 1.3, np.nan]  # clear of the names and the numbers
    return [
        {
            "name": f"every {timer:,} ms",
            "x": np.repeat(times, len(heights)),
            "y": np.tile(heights, len(times)),
            "mode": "lines",
            "line": {"color": GREY, "dash": "dot", "width": 1.5},
            "hoverinfo": "skip",
        }
    ]


def _calls(run: Timeline) -> Columns:
    hooks = [HOOKS[hook] for hook in run.hook]
    return {"hook": hooks, "began_ms": run.began, "work_ms": run.work, "sleep_ms": run.sleep}


def _lanes(runs: dict[str, Timeline], mode: str, clock: Floats, timer: int) -> Plot:
    working = [(run.began[run.work > 0], run.reached[run.work > 0]) for run in runs.values()]
    sleep = [(run.reached[run.sleep > 1e-9], run.left[run.sleep > 1e-9]) for run in runs.values()]
    traces = [
        _blocks("sleep (ms)", sleep, BLUE, 0.18),
        _blocks("work", working, ORANGE, 1),  # on top, or the sleeps' outlines would hide short work
        _sleep_labels(runs, clock[-1]),
    ]
    now = {"x": at(np.stack([clock, clock], axis=1)), "y": [-0.4, 1.3], "mode": "lines", "hoverinfo": "skip"}
    traces.append(now | {"line": {"color": INK, "width": 2}, "showlegend": False})
    traces.append(
        {
            "mode": "text",
            "text": [f"<b>{name}</b>: {MEANINGS[name]}" + " ◂ chosen" * (name == mode) for name in LANES],
            "textfont": {"color": [INK if name == mode else GREY for name in LANES]},
            "textposition": "top right",
            "x": [0, 0],
            "y": [lane + 0.29 for lane in LANES.values()],
            "hoverinfo": "skip",
            "showlegend": False,
        }
    )
    time = {"title": {"text": "time (ms)"}, "range": [0, clock[-1] * 1.005], "exponentformat": "none"}
    return Plot(
        "Timelines",
        "Work and sleep along a time axis, under SIMPLE above and ADDITIVE below.",
        traces + _dotted_lines(runs["SIMPLE"].finishes[0], timer, clock[-1]),
        {
            "xaxis": time | {"showgrid": False},
            "yaxis": {"visible": False, "range": [-0.4, 1.62], "fixedrange": True},
            "margin": {"l": 8, "r": 16},
            "legend": {"x": 1, "xanchor": "right"},
        },
        phone={"xaxis": {"nticks": 5}},
        height=260,
        heading=False,
    )


def _periods(runs: dict[str, Timeline], mode: str) -> Plot:
    looks = {"SIMPLE": (PURPLE, "square", "dash"), "ADDITIVE": (GREEN, "circle", "solid")}
    traces = [
        {
            "name": name,
            "x": np.arange(2, len(run.periods) + 2),
            "y": run.periods,
            "mode": "lines+markers",
            "line": {"color": looks[name][0], "dash": looks[name][2], "width": 3 if name == mode else 1.5},
            "marker": {"symbol": looks[name][1], "size": 8},
            "hovertemplate": "%{y:.0f} ms",
        }
        for name, run in runs.items()
    ]
    count = len(runs[mode].periods)
    longest = max(float(runs["SIMPLE"].periods.max()), 1)
    return Plot(
        "Time per iteration",
        "How long each iteration takes from the end of the one before, under both modes.",
        traces,
        {
            "xaxis": {"title": {"text": "iteration"}, "dtick": 1 + count // 10, "range": [1.7, count + 1.3]},
            "yaxis": {
                "title": {"text": "ms"},
                "range": [0, 2 ** np.ceil(np.log2(longest * 1.1))],
                "exponentformat": "none",
            },
            "legend": {"x": 1, "xanchor": "right"},
        },
        height=150,
    )
