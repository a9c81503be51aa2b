"""The first view: Adam's path across a surface, beside its loss curve."""

from collections.abc import Sequence

from looplab.lessons.adam.controls import pins
from looplab.lessons.adam.controls.adam import FOLDS, MAIN, recipe
from looplab.lessons.adam.controls.surface import ANGLE, GROUND, SURFACE, landscape
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.runs import adam_run
from looplab.lessons.adam.views.charts import QUIET, Spec, drawn, loss_curves, over_steps, surface_map, trails
from looplab.lessons.adam.views.drawn_run import WEIGHTS, DrawnRun
from looplab.lessons.adam.views.markup import ButtonPanel
from looplab.lessons.adam.views.pinned_runs import pinned
from looplab.lessons.adam.views.sentences import outcome, warning
from looplab.lessons.adam.views.surface_image import SURFACE_CAPTIONS, visible_region
from looplab.lessons.kit.declare.controls import Choice
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene, point, upto
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, FAINT, PAPER

LOOK = Choice(
    "look",
    "Draw it as",
    "map",
    "From above, or as a landscape that turns.",
    options={"map": "map", "3d": "3-D"},
    style="buttons",
)


def draw(settings: Settings) -> Scene:
    land = landscape(settings)
    shown_runs = [DrawnRun("Adam", adam_run(land, recipe(settings))), *pinned(settings).values()]
    main = _surface_3d(land, shown_runs) if settings[LOOK] == "3d" else surface_map(land, trails(shown_runs))
    return Scene(
        f"Adam {outcome(land, shown_runs[0].run)}.",
        [[main, loss_curves(land, shown_runs)], [_buttons(settings)]],
        scrubber=over_steps(land),
        caption=SURFACE_CAPTIONS[land.name],
        warning=warning(settings, shown_runs),
    )


def _buttons(settings: Settings) -> Markup:
    panel, in_3d = ButtonPanel(), settings[LOOK] == "3d"
    buttons = [
        panel.button(label, {SURFACE: key}, key == settings[SURFACE])
        for key, label in SURFACE.options.items()
    ]
    buttons.append('<span class="spacer"></span>')
    if settings[SURFACE] == "ravine":
        turned = settings[ANGLE] == 45
        buttons.append(panel.button("Rotate 45°", {ANGLE: None if turned else 45.0}, turned))
    buttons.append(panel.button("3-D", {LOOK: None if in_3d else "3d"}, in_3d))
    if pin := pins.pin(settings):
        buttons.append(panel.button("Pin this run", pin))
    if any(settings[each] for each in pins.PINS):
        buttons.append(panel.button("Clear pins", dict.fromkeys(pins.PINS)))
    html = f'<div class="buttons">{"".join(buttons)}</div>'
    return panel.markup("Surfaces", "Choose a surface, see it in 3-D, or pin this run.", html)


def _surface_3d(land: Landscape, shown_runs: Sequence[DrawnRun]) -> Plot:
    region = visible_region(land)
    x, y, loss = region.grid(65, 49)
    height = region.height(loss)
    top = float(height.max())
    traces: list[Spec] = [
        {
            "type": "surface",
            "x": x,
            "y": y,
            "z": height,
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
        place = drawn([*run.weights[run.good].T, region.height(run.loss[run.good]) + top / 40], 1e3)
        base, parts = QUIET | {"type": "scatter3d"}, dict(zip("xyz", place, strict=True))
        look = {"color": shown.colour, "width": 7, "dash": shown.dash}
        traces += [
            base | {"mode": "lines", "line": look} | {name: upto(part) for name, part in parts.items()},
            base
            | {"mode": "markers", "marker": {"color": shown.colour, "size": 6}}
            | {name: point(part) for name, part in parts.items()},
        ]
    scene = {
        "xaxis": {"title": {"text": WEIGHTS[0]}, "range": region.box[0], "nticks": 5},
        "yaxis": {"title": {"text": WEIGHTS[1]}, "range": region.box[1], "nticks": 5},
        "zaxis": {"title": {"text": "loss (squeezed)"}, "range": [0, top * 1.05], "showticklabels": False},
        "aspectratio": {"x": 1.33, "y": 1, "z": 0.55},
        "camera": {"eye": {"x": 0.7, "y": -1.5, "z": 1.3}, "center": {"x": 0, "y": 0, "z": -0.2}},
    }
    return Plot(
        "Path",
        "The loss as a landscape that can be turned, with the path drawn on it.",
        traces,
        {"scene": scene, "margin": dict.fromkeys("lrtb", 0)},
        height=240,
        heading=False,
        zoom_key="3d",
    )


VIEW = View("path", "Path", draw, MAIN, folds=FOLDS | {"Surface and start": (*GROUND, LOOK)})
