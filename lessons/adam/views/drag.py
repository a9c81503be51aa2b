"""Live dragging: every value of one setting is run in advance, so the path follows the hand."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.adam import FOLDS, LR, MAIN, SWEPT, SYMBOLS, recipe
from looplab.lessons.adam.controls.surface import NOISE, SURFACE, landscape
from looplab.lessons.adam.model import sweeps
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.runs import adam_run
from looplab.lessons.adam.views.charts import (
    QUIET,
    dot,
    drawn,
    level,
    line,
    loss_axis,
    on_map,
    setting_axis,
    surface_map,
)
from looplab.lessons.adam.views.drawn_run import ADAM, DrawnRun
from looplab.lessons.adam.views.sentences import outcome, warning
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, at, point, slot
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import GREY, tint
from looplab.lessons.kit.text import format_number

VALUES = 34
POINTS = 121  # of each path: with more, a scene would pass 100 kB

DRAG = Choice(
    "drag",
    "Setting to drag",
    "beta1",
    "The setting that the slider under the figure runs over.",
    options={control.key: SYMBOLS[control.key] for control in MAIN} | {"lr": "rate"},
    style="buttons",
)


@lru_cache(maxsize=32)
def _paths(
    land: Landscape, adam: Recipe, key: str, values: tuple[float, ...]
) -> tuple[Floats, Floats, Floats]:
    """x and y [values, points], and the final loss [values]."""
    paths = sweeps.along(land, adam, key, np.array(values))
    # A longer run keeps all its early steps, where the turns are sharp, and ever fewer of the later ones.
    kept = np.arange(min(land.steps + 1, POINTS))
    kept += np.rint((land.steps - kept[-1]) * (kept / kept[-1]) ** 3).astype(int)
    x, y = on_map(paths[kept])
    return x, y, drawn(land.loss(paths[-1])).clip(1e-30)


def draw(settings: Settings) -> Scene:
    land, adam, key = landscape(settings), recipe(settings), settings[DRAG]
    control, name = SWEPT[key], SYMBOLS[key]
    values = sweeps.sweep_values(key, VALUES).tolist()
    now = round(sweeps.place(key, settings[control]) * (VALUES - 1))
    values[now] = settings[control]
    x, y, loss = _paths(land, replace(adam, **{key: getattr(Recipe, key)}), key, tuple(values))
    shown = DrawnRun("Adam", adam_run(land, adam))
    traces = [
        line("", x[now], y[now], GREY, "dot", 1.5) | QUIET,
        line("", at(x), at(y), ADAM) | QUIET,
        dot(point(x[:, -1]), point(y[:, -1]), ADAM),
    ]
    return Scene(
        f"With {name} = {control.write(settings[control])}, Adam {outcome(land, shown.run)}.",
        [[surface_map(land, traces), _final_loss(land, key, loss)]],
        scrubber=Scrubber(name, [control.write(value) for value in values], start=now, control=control),
        caption=f"<b>Drag the slider above</b> and the path follows; let go to keep the value. {slot('end')}",
        values={
            "end": [
                f"Final loss: {format_number(end)}." if end > 0 else "This run overflows."
                for end in loss.tolist()
            ]
        },
        warning=warning(settings, [shown]),
    )


def _final_loss(land: Landscape, key: str, loss: Floats) -> Plot:
    places, scale = np.linspace(0, 1, VALUES), loss_axis(land, [loss])
    shown = loss.clip(*10 ** np.array(scale["range"], np.float32))  # the marker stays in sight
    curve = line("", places, loss, tint(ADAM, 0.55), width=2) | QUIET
    return Plot(
        "Final loss",
        f"The loss after the last step, for each value of {SYMBOLS[key]}.",
        [
            curve | {"mode": "lines+markers", "marker": {"size": 5}},
            dot(point(places), point(shown), ADAM, size=14) | {"cliponaxis": False},
        ],
        {
            "xaxis": setting_axis(key),
            "yaxis": scale | {"title": {"text": f"loss after step {land.steps}"}},
            **level(land.goal, "arrived", log=True),
        },
        width=0.72,
        heading=False,
        zoom_key=key,
    )


VIEW = View("drag", "Drag", draw, (DRAG, LR, SURFACE, NOISE), folds=FOLDS)
