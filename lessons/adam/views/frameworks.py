"""The same settings under the presets of PyTorch, DJL and Keras. It is one half of the Compare tab."""

from dataclasses import replace
from typing import Any

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import (
    DECAY,
    EPSILON,
    EPSILON_MODE,
    FIRST_INDEX,
    FRAMEWORKS,
    RESCALE,
    recipe,
)
from looplab.lessons.adam.controls.surface import landscape
from looplab.lessons.adam.model.measures import distances
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.views.charts import dot, drawn, line, log_axis, over_steps, step_axis
from looplab.lessons.adam.views.drawn_run import DrawnRun, rival, run_of, runs_columns
from looplab.lessons.adam.views.markup import ButtonPanel, badge
from looplab.lessons.adam.views.path_plot import path_plot
from looplab.lessons.adam.views.sentences import warning
from looplab.lessons.kit.declare.optimizer_controls import WEIGHT_DECAY
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, point, upto
from looplab.lessons.kit.declare.schedule_controls import WARM_UP
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import format_number


def draw(settings: Settings) -> Scene:
    land, adam = landscape(settings), recipe(settings)
    # Each framework keeps its own ε until the page has one.
    own: dict[str, Any] = {"epsilon": adam.epsilon} if EPSILON.key in settings.given else {}
    recipes = [replace(adam.like(key), **own) for key in FRAMEWORKS]
    first, *others = map(run_of, [land] * 3, recipes, FRAMEWORKS.values())
    shown_runs = [first, *(rival(index, other) for index, other in enumerate(others))]
    shared = min(len(shown.run.weights[shown.run.good]) for shown in shown_runs)
    gaps = [distances(shown.run, first.run, shared) for shown in shown_runs[1:]]
    djl, keras = (format_number(gap.max(), 2) for gap in gaps)
    return Scene(
        f"With the same settings, the weights differ from PyTorch's by up to {keras} in Keras, and by up to "
        f"{djl} in DJL.",
        [
            [path_plot(land, shown_runs), _gaps(shown_runs[1:], gaps)],
            [_differences(settings, shown_runs, recipes)],
        ],
        scrubber=over_steps(land),
        caption="DJL is a library for Java. Where the three paths agree, PyTorch's hides the other two.",
        warning=warning(settings, shown_runs),
        footnote=_unused(settings),
        downloads=[shown.download for shown in shown_runs],
        table=lambda: runs_columns(shown_runs),
    )


def _unused(settings: Settings) -> str:
    given = [f"“{each.label}”" for each in (EPSILON_MODE, DECAY, FIRST_INDEX) if each.key in settings.given]
    return f"Each framework makes its own choice here, in place of yours: {', '.join(given)}." * bool(given)


def _gaps(shown_runs: list[DrawnRun], gaps: list[Floats]) -> Plot:
    count, traces = np.arange(len(gaps[0])), []
    for shown, gap in zip(shown_runs, drawn(gaps), strict=True):
        traces += [
            line(shown.name, upto(count), upto(gap), shown.colour, shown.dash),
            dot(point(count), point(gap), shown.colour, shown.symbol, 10),
        ]
    return Plot(
        "Distance",
        "How far the weights of DJL and of Keras are from PyTorch's at each step, on a logarithmic scale.",
        traces,
        {"xaxis": step_axis(len(count) - 1), "yaxis": log_axis("distance from PyTorch", 1e-12, 30)},
        width=1.15,
        heading=False,
    )


def _differences(settings: Settings, shown_runs: list[DrawnRun], recipes: list[Recipe]) -> Markup:
    panel = ButtonPanel()

    def show(label: str, control: Control[Any], value: float) -> str:
        on = settings[control] != control.default
        return panel.button(label, {control: None if on else value}, on)

    epsilons = (
        f"{format_number(each.epsilon)}, {EPSILON_MODE.options[each.epsilon_mode]}" for each in recipes
    )
    rows = [
        ["ε is added", *epsilons, show("tiny gradients", RESCALE, 1e-6)],
        [
            "Weight decay",
            *(DECAY.options[each.decay] for each in recipes),
            show("weight decay", WEIGHT_DECAY, 0.5),
        ],
        [
            "Schedule",
            *(f"counts from {each.first_index}" for each in recipes),
            show("a warm-up", WARM_UP, 10),
        ],
    ]
    html = table(["", *map(badge, shown_runs), "See it with"], rows)
    return panel.markup("Differences", "What the three frameworks choose differently.", html)
