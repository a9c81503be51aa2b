"""The learning rate over time, and the first step that a warm-up can waste."""

from dataclasses import replace

import numpy as np

from engine.studies.problems import Landscape
from engine.studies.recipes import Recipe
from lessons.adam.charts import axis, dot, drawn, line, over_steps, step_axis, surface_map, trails
from lessons.adam.controls.adam import FOLDS, LR, PRESET, recipe
from lessons.adam.controls.schedule import SCHEDULE, SHAPE, WARM_UP, WARM_UP_SHAPE
from lessons.adam.controls.surface import landscape
from lessons.adam.markup import Sheet, coloured, table
from lessons.adam.runs import ADAM, WEIGHTS, Runner, adam_run, verdict, warning
from lessons.kit.lesson import View
from lessons.kit.palette import BLUE, GREY, RED, tint
from lessons.kit.scene import Markup, Plot, Scene, point
from lessons.kit.settings import Settings
from lessons.kit.text import figure


def draw(settings: Settings) -> Scene:
    land, adam = landscape(settings), recipe(settings)
    runner, rates = Runner("Adam", adam_run(land, adam)), adam.rates(land.steps)
    if rates[0] == 0:
        course = f"The first step is wasted: the schedule is asked for {_first(adam)} and gives a rate of 0"
    elif np.ptp(rates) == 0:
        course = f"The rate stays at {figure(rates[0])}"
    else:
        peak = f", peaks at {figure(rates.max())}" * bool(rates.max() > max(rates[0], rates[-1]))
        course = f"The rate starts at {figure(rates[0])}{peak} and ends at {figure(rates[-1])}"
    return Scene(
        f"{course}; Adam {verdict(land, runner.run)}.",
        [
            [_rates(land, adam), surface_map(land, trails([runner]), width=0.85)],
            [_first_steps(settings, runner)],
        ],
        scrubber=over_steps(land),
        warning=warning(settings, [runner]),
    )


def _first(adam: Recipe) -> int:
    return adam.begin_num_update + adam.first_index


def _rates(land: Landscape, adam: Recipe) -> Plot:
    count, rates = np.arange(1, land.steps + 1), drawn(adam.rates(land.steps))
    others = [key for key in SCHEDULE.options if key != adam.schedule]
    traces = [
        line(
            "the other schedules",
            count,
            drawn(replace(adam, schedule=key).rates(land.steps)),
            tint(GREY, 0.4),
            width=1,
        )
        | {
            "showlegend": key == others[0],
            "legendgroup": "others",
            "hovertemplate": f"{SCHEDULE.options[key]}<extra></extra>",
        }
        for key in others
        if key != "cyclical"  # its peaks would dwarf the rest
    ]
    second = rates * np.float32(adam.second_rate)
    if adam.second_rate != 1:
        traces.append(line(f"rate of {WEIGHTS[1]}", count, second, BLUE, "dash"))
    traces += [
        line(SCHEDULE.options[adam.schedule], count, rates, ADAM, width=3),
        dot(point(np.append(1, count)), point(np.append(rates[0], rates)), ADAM),
    ]
    if rates[0] == 0:
        wasted = {"mode": "markers+text", "text": ["  wasted"], "textposition": "middle right"}
        traces.append(dot([1], [0], RED, "x", 14) | wasted | {"textfont": {"color": RED}})
    return Plot(
        "Rate",
        "The learning rate at each step, with the other schedules faint behind it.",
        traces,
        {
            "xaxis": step_axis(land.steps, 1),
            "yaxis": axis("learning rate", rates, second, adam.lr),
            "legend": {"traceorder": "reversed"},
        },
        heading=False,
    )


def _first_steps(settings: Settings, runner: Runner) -> Markup:
    adam, sheet = recipe(settings), Sheet()
    moves = np.hypot(*runner.run.moves[:5].T)
    numbers = {
        "Schedule is asked for": [f"{_first(adam) + step:,}" for step in range(len(moves))],
        "Rate": [figure(rate) if rate else coloured("0", RED) for rate in adam.rates(len(moves))],
        "Distance moved": [figure(move) if move else coloured("0", RED) for move in moves],
    }
    warm = settings[WARM_UP] > 0
    corner = sheet.button("Warm up from 0", {WARM_UP: None if warm else 20}, warm)
    header = [corner, *(f"Step {step + 1}" for step in range(len(moves)))]
    html = table(header, ([name, *cells] for name, cells in numbers.items()))
    return sheet.panel(
        "First steps", "The schedule's index, the rate and the distance moved on the first steps.", html
    )


VIEW = View(
    "schedule",
    "Schedule",
    draw,
    (SCHEDULE, WARM_UP, LR, PRESET),
    folds={"Shape of the schedule": (*SHAPE, *WARM_UP_SHAPE), **FOLDS},
)
