"""The same settings under the presets of PyTorch, DJL and Keras. It is one half of the Compare tab."""

from typing import Any

import numpy as np

from looplab.lessons.adam.charts import dot, drawn, line, log_axis, over_steps, step_axis, surface_map, trails
from looplab.lessons.adam.controls.adam import DECAY, EPSILON_MODE, FRAMEWORKS, RESCALE, WEIGHT_DECAY, recipe
from looplab.lessons.adam.controls.schedule import WARM_UP
from looplab.lessons.adam.controls.surface import landscape
from looplab.lessons.adam.markup import Sheet, badge, table
from looplab.lessons.adam.model.recipes import PRESETS
from looplab.lessons.adam.runs import Runner, adam_run, rival, warning
from looplab.lessons.kit.declare.controls import Control
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, point, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import format_number


def draw(settings: Settings) -> Scene:
    land, adam = landscape(settings), recipe(settings)
    first, *others = ((name, adam_run(land, adam.like(key))) for key, name in FRAMEWORKS.items())
    runners = [Runner(*first), *(rival(index, *other) for index, other in enumerate(others))]
    shared = min(len(runner.run.weights[runner.run.good]) for runner in runners)
    gaps = [np.hypot(*(runner.run.weights[:shared] - first[1].weights[:shared]).T) for runner in runners[1:]]
    djl, keras = (format_number(gap.max(), 2) for gap in gaps)
    return Scene(
        f"On the same settings, DJL's weights stray up to {djl} from PyTorch's, and Keras's up to {keras}.",
        [[surface_map(land, trails(runners)), _gaps(runners[1:], gaps)], [_differences(settings, runners)]],
        scrubber=over_steps(land),
        warning=warning(settings, runners),
        downloads=[runner.download for runner in runners],
    )


def _gaps(runners: list[Runner], gaps: list[Any]) -> Plot:
    count, traces = np.arange(len(gaps[0])), []
    for runner, gap in zip(runners, drawn(gaps), strict=True):
        traces += [
            line(runner.name, upto(count), upto(gap), runner.colour, runner.dash),
            dot(point(count), point(gap), runner.colour, runner.symbol, 10),
        ]
    return Plot(
        "Distance",
        "How far the weights of DJL and of Keras are from PyTorch's at each step, on a logarithmic scale.",
        traces,
        {"xaxis": step_axis(len(count) - 1), "yaxis": log_axis("distance from PyTorch", 1e-12, 30)},
        width=1.15,
        heading=False,
    )


def _differences(settings: Settings, runners: list[Runner]) -> Markup:
    sheet, presets = Sheet(), [PRESETS[key] for key in FRAMEWORKS]

    def show(label: str, control: Control[Any], value: float) -> str:
        on = settings[control] != control.default
        return sheet.button(label, {control: None if on else value}, on)

    places = (
        f"{format_number(each['epsilon'])}, {EPSILON_MODE.options[each['epsilon_mode']]}" for each in presets
    )
    rows = [
        ["ε is added", *places, show("tiny gradients", RESCALE, 1e-6)],
        [
            "Decay",
            *(DECAY.options[each["decay"]] for each in presets),
            show("weight decay", WEIGHT_DECAY, 0.5),
        ],
        [
            "Schedule",
            *(f"counts from {each['first_index']}" for each in presets),
            show("a warm-up", WARM_UP, 10),
        ],
    ]
    html = table(["", *map(badge, runners), "See it with"], rows)
    return sheet.panel("Differences", "What the three frameworks choose differently.", html)
