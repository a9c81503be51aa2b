"""The learning rate over time, and the first step that a warm-up can waste."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import FOLDS, LR, PROBLEM, recipe
from looplab.lessons.adam.controls.surface import landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.views.charts import axis, dot, drawn, line, over_steps, step_axis
from looplab.lessons.adam.views.drawn_run import ADAM, DrawnRun, run_of
from looplab.lessons.adam.views.markup import ButtonPanel, coloured
from looplab.lessons.adam.views.path_plot import path_plot
from looplab.lessons.adam.views.sentences import verdict, warning
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, point
from looplab.lessons.kit.declare.schedule_controls import SCHEDULE, SHAPE, WARM_UP, WARM_UP_SHAPE
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, GREY, RED, tint
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import format_number


def draw(settings: Settings) -> Scene:
    land, chosen = landscape(settings), recipe(settings)
    shown, rates = run_of(land, chosen), chosen.rates(land.steps)
    return Scene(
        f"{_course(rates)} {shown.name} {verdict(land, shown.run)}.",
        [
            [_rates(chosen, drawn(rates), shown.weights[1]), path_plot(land, [shown], width=0.85)],
            [_first_steps(chosen, shown, rates)],
        ],
        scrubber=over_steps(land),
        caption="A <b>schedule</b> changes the learning rate during a run. A <b>warm-up</b> begins with a "
        "low rate. A step whose rate is 0 is wasted, because the weights do not move.",
        warning=warning(settings, [shown]),
        table=lambda: {"step": np.arange(1, len(rates) + 1), "lr": rates},
    )


def _wasted(rates: Floats) -> int:
    """How many of the first steps have a rate of 0."""
    return int(np.logical_and.accumulate(rates == 0).sum())


def _course(rates: Floats) -> str:
    first, last, wasted = format_number(rates[0]), format_number(rates[-1]), _wasted(rates)
    if np.ptp(rates) == 0 and not wasted:
        return f"The learning rate stays at {first}."
    if wasted == len(rates):
        return "Every step is wasted, because the learning rate stays at 0."
    peak = f", peaks at {format_number(rates.max())}" * bool(rates.max() > max(rates[0], rates[-1]))
    steady_from = int(np.flatnonzero(rates != rates[-1])[-1]) + 2
    end = f"stays at {last} from step {steady_from}" if steady_from < len(rates) else f"ends at {last}"
    lost = "The first step is" if wasted == 1 else f"The first {wasted} steps are"
    return f"The learning rate starts at {first}{peak} and {end}." + f" {lost} wasted." * bool(wasted)


def _first(chosen: Recipe) -> int:
    return chosen.begin_num_update + chosen.first_index


@lru_cache(maxsize=128)
def _shapes(chosen: Recipe, steps: int) -> dict[str, Floats]:
    """The rates under each schedule but the cyclical, whose peaks would dwarf the rest."""
    return {
        key: drawn(replace(chosen, schedule=key).rates(steps))
        for key in SCHEDULE.options
        if key != "cyclical"
    }


def _rates(chosen: Recipe, rates: Floats, second_weight: str) -> Plot:
    count = np.arange(1, len(rates) + 1)
    shapes = _shapes(replace(chosen, lr=1.0, schedule="fixed"), len(rates))
    traces = [
        line("the other schedules", count, chosen.lr * shape, tint(GREY, 0.4), width=1)
        | {"showlegend": key == "fixed", "legendgroup": "others"}
        | {"hovertemplate": f"{SCHEDULE.options[key]}<extra></extra>"}
        for key, shape in shapes.items()
    ]
    second = rates * np.float32(chosen.second_rate)
    if chosen.second_rate != 1:
        traces.append(line(f"rate of {second_weight}", count, second, BLUE, "dash"))
    traces += [
        line("learning rate", count, rates, ADAM, width=3),
        dot(point(np.append(1, count)), point(np.append(rates[0], rates)), ADAM),
    ]
    if wasted := _wasted(rates):
        label = {"mode": "markers+text", "text": ["wasted"], "textposition": "top right"}
        crosses = dot(count[:wasted], rates[:wasted], RED, "x", 14 if wasted < 5 else 9, name="wasted")
        traces.append(crosses | label | {"textfont": {"color": RED}})
    return Plot(
        "Rate",
        "The learning rate at each step, with the other schedules in grey behind it.",
        traces,
        {
            "xaxis": step_axis(len(rates), 1),
            "yaxis": axis("learning rate", rates, second, chosen.lr),
            "legend": {"traceorder": "reversed"},
        },
        heading=False,
    )


def _first_steps(chosen: Recipe, shown: DrawnRun, rates: Floats) -> Markup:
    panel, moves = ButtonPanel(), np.hypot(*shown.run.moves[:5].T)
    numbers = {
        "Position in the schedule": [f"{_first(chosen) + step:,}" for step in range(len(moves))],
        "Learning rate": [
            format_number(rate) if rate else coloured("0", RED) for rate in rates[: len(moves)]
        ],
        "Distance moved": [format_number(move) if move else coloured("0", RED) for move in moves],
    }
    warm = chosen.warm_up > 0
    corner = panel.button("Warm up from 0", {WARM_UP: None if warm else 20}, warm)
    header = [corner, *(f"Step {step + 1}" for step in range(len(moves)))]
    html = table(header, ([name, *cells] for name, cells in numbers.items()))
    return panel.markup("First steps", "The learning rate and the distance moved on the first steps.", html)


VIEW = View(
    "schedule",
    "Schedule",
    draw,
    (SCHEDULE, WARM_UP, LR, *PROBLEM),
    folds={"Shape of the schedule": (*SHAPE, *WARM_UP_SHAPE), **FOLDS},
)
