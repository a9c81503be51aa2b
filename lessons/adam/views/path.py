"""The first view: the optimizer's path across a surface, beside its loss curve."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from looplab.lessons.adam.controls import pins
from looplab.lessons.adam.controls.adam import FOLDS, MAIN, PROBLEM, recipe
from looplab.lessons.adam.controls.surface import ANGLE, GROUND, landscape
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.views.charts import QUIET, Spec, drawn, loss_curves, over_steps
from looplab.lessons.adam.views.drawn_run import DrawnRun, run_of, weight_names
from looplab.lessons.adam.views.loss_notes import curvature_note, formula_row
from looplab.lessons.adam.views.markup import ButtonPanel
from looplab.lessons.adam.views.path_plot import path_plot
from looplab.lessons.adam.views.pinned_runs import pinned
from looplab.lessons.adam.views.sentences import outcome, warning
from looplab.lessons.adam.views.surface_image import visible_region
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Frames, Markup, Plot, Scene, point, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, FAINT, PAPER

LOOK = Choice(
    "look",
    "Draw it as",
    "map",
    "As a contour map, seen from above, or as a 3-D surface that you can turn.",
    options={"map": "map", "3d": "3-D"},
    style="buttons",
)


# Each surface's shape, and what it shows about Adam.
_CAPTIONS = {
    "ravine": (
        "A ravine is a valley with steep sides.",
        "Adam gives each weight its own step size. That helps less when the valley runs diagonally.",
    ),
    "rosenbrock": (
        "This narrow valley bends.",
        "The steep start makes v large, so Adam's later steps are short. With β₂ = 0.9, v forgets the start "
        "sooner, and Adam gets much further.",
    ),
    "saddle": (
        "The start is almost exactly on a ridge between two minima.",
        "Adam leaves the ridge at once, because it divides the tiny gradient by its own size. With ε = 0.1, "
        "it first follows the ridge to the saddle point in the middle.",
    ),
    "plateau": (
        "A plateau is almost flat, so its gradient is tiny.",
        "Adam still crosses it at full speed. Raise ε to 0.01, which is more than the gradient, and Adam "
        "hardly moves.",
    ),
    "minima": (
        "Each small hollow is a local minimum.",
        "Adam stays in the first one that it meets. With a learning rate of 0.7, it jumps over them.",
    ),
    "cliff": (
        "At the cliff, the gradient is huge for a moment.",
        "That makes v large, so Adam's later steps are short. The Clipping tab shows how to prevent this.",
    ),
    "regression": (
        "A linear model is fitted on minibatches of 8 rows.",
        "Only 6 rows in 200 have the feature that w₂ multiplies, so w₂ learns more slowly than w₁.",
    ),
}


def draw(settings: Settings) -> Scene:
    land, adam = landscape(settings), recipe(settings)
    own = run_of(land, adam)
    shown_runs = [own, *pinned(settings).values()]
    main = _surface_3d(land, shown_runs) if settings[LOOK] == "3d" else path_plot(land, shown_runs)
    shape, lesson = _CAPTIONS.get(land.name, ("", ""))
    values: dict[str, Frames] = {}
    if land.typed or adam.optimizer != "adam":
        lesson, values = curvature_note(land, adam, own.run.weights[own.run.good])
    return Scene(
        f"{own.name} {outcome(land, own.run)}.",
        [[main, loss_curves(land, shown_runs)], *formula_row(land), [_buttons(settings, land)]],
        scrubber=over_steps(land),
        caption=f"{shape} {lesson}".strip(),
        values=values,
        warning=warning(settings, shown_runs),
        downloads=[own.download],
    )


def _buttons(settings: Settings, land: Landscape) -> Markup:
    panel, in_3d, buttons = ButtonPanel(), settings[LOOK] == "3d", []
    if land.name == "ravine":
        turned = settings[ANGLE] == 45
        buttons.append(panel.button("Rotate 45°", {ANGLE: None if turned else 45.0}, turned))
    if in_3d or len(land.axes) == 2:
        buttons.append(panel.button("3-D", {LOOK: None if in_3d else "3d"}, in_3d))
    if pin := pins.pin(settings):
        buttons.append(panel.button("Pin this run", pin))
    if any(settings[each] for each in pins.PINS):
        buttons.append(panel.button("Clear pins", dict.fromkeys(pins.PINS)))
    html = f'<div class="buttons">{"".join(buttons)}</div>'
    return panel.markup("Tools", "See the surface in 3-D, or pin this run to keep it in the picture.", html)


def _surface_3d(land: Landscape, shown_runs: Sequence[DrawnRun]) -> Plot:
    region = visible_region(land, [shown.run for shown in shown_runs])
    x, y, loss = region.grid(65, 49)
    height = region.height(loss)
    top, names = float(np.nan_to_num(height).max()) or 1, weight_names(land)
    traces: list[Spec] = [
        {
            "type": "surface",
            "x": x,
            "y": y,
            "z": drawn(height),
            "colorscale": [[0, FAINT], [1, BLUE]],
            "opacity": 0.85,
            "showscale": False,
            "hoverinfo": "skip",
            "lighting": {"ambient": 0.9, "diffuse": 0.3, "specular": 0},
            "contours": {"z": {"show": True, "color": PAPER, "start": 0, "end": top, "size": top / 14}},
        }
    ]
    for shown in shown_runs:
        run = shown.run
        # Lifted a little, so that the surface's flat facets don't swallow it.
        place = drawn(
            [*run.weights[run.good].T, region.height(run.loss[run.good]) + top / 40],
            max(region.far, 10 * top),
        )
        base, parts = QUIET | {"type": "scatter3d"}, dict(zip("xyz", place, strict=True))
        look = {"color": shown.colour, "width": 7, "dash": shown.dash}
        traces += [
            base | {"mode": "lines", "line": look} | {name: upto(part) for name, part in parts.items()},
            base
            | {"mode": "markers", "marker": {"color": shown.colour, "size": 6}}
            | {name: point(part) for name, part in parts.items()},
        ]
    scene = {
        "xaxis": {"title": {"text": names[0]}, "range": region.box[0], "nticks": 5},
        "yaxis": {"title": {"text": names[1]}, "range": region.box[1], "nticks": 5},
        "zaxis": {
            "title": {"text": "loss (compressed scale)"},
            "range": [0, top * 1.05],
            "showticklabels": False,
        },
        "aspectratio": {"x": 1.33, "y": 1, "z": 0.55},
        "camera": {"eye": {"x": 0.7, "y": -1.5, "z": 1.3}, "center": {"x": 0, "y": 0, "z": -0.2}},
    }
    return Plot(
        "Path",
        "The loss as a 3-D surface that can be turned, with the path drawn on it.",
        traces,
        {"scene": scene, "margin": dict.fromkeys("lrtb", 0)},
        height=240,
        heading=False,
        zoom_key="3d",
    )


VIEW = View("path", "Path", draw, (*PROBLEM, *MAIN), folds=FOLDS | {"Surface and start": (*GROUND, LOOK)})

# Released links may have `view=drag` and `drag=`. They open Path.
DRAG_VIEW = replace(VIEW, key="drag", listed=False)
DRAG = Choice(
    "drag",
    "Setting to drag",
    "beta1",
    "Accepted in older links, and has no effect: every slider redraws while it is dragged.",
    options={"lr": "learning rate", "beta1": "β₁", "beta2": "β₂", "epsilon": "ε"},
)
