"""The first view: Adam's path across a surface, beside its loss curve."""

from collections.abc import Sequence

from looplab.lessons.adam import pins
from looplab.lessons.adam.charts import QUIET, Spec, drawn, loss_curves, over_steps, surface_map, trails
from looplab.lessons.adam.controls.adam import FOLDS, MAIN, recipe
from looplab.lessons.adam.controls.surface import ANGLE, GROUND, SURFACE, landscape
from looplab.lessons.adam.markup import Sheet
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.runs import WEIGHTS, Runner, adam_run, outcome, warning
from looplab.lessons.adam.views.surface_image import TEACHES, terrain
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
    runners = [Runner("Adam", adam_run(land, recipe(settings))), *pins.pinned(settings).values()]
    main = _solid(land, runners) if settings[LOOK] == "3d" else surface_map(land, trails(runners))
    return Scene(
        f"Adam {outcome(land, runners[0].run)}.",
        [[main, loss_curves(land, runners)], [_shelf(settings)]],
        scrubber=over_steps(land),
        caption=TEACHES[land.name],
        warning=warning(settings, runners),
    )


def _shelf(settings: Settings) -> Markup:
    sheet, solid = Sheet(), settings[LOOK] == "3d"
    buttons = [
        sheet.button(label, {SURFACE: key}, key == settings[SURFACE])
        for key, label in SURFACE.options.items()
    ]
    buttons.append("<span></span>")
    if settings[SURFACE] == "ravine":
        turned = settings[ANGLE] == 45
        buttons.append(sheet.button("Rotate 45°", {ANGLE: None if turned else 45.0}, turned))
    buttons.append(sheet.button("3-D", {LOOK: None if solid else "3d"}, solid))
    if pin := pins.pin(settings):
        buttons.append(sheet.button("Pin this run", pin))
    if any(settings[each] for each in pins.PINS):
        buttons.append(sheet.button("Clear pins", dict.fromkeys(pins.PINS)))
    html = f'<div class="buttons">{"".join(buttons)}</div>'
    return sheet.panel("Surfaces", "Choose a surface, see it in 3-D, or pin this run.", html)


def _solid(land: Landscape, runners: Sequence[Runner]) -> Plot:
    ground = terrain(land)
    x, y, loss = ground.grid(65, 49)
    height = ground.height(loss)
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
    for runner in runners:
        run = runner.run
        # Lifted a little, so that the surface's flat facets don't swallow it.
        place = drawn([*run.weights[run.good].T, ground.height(run.loss[run.good]) + top / 40], 1e3)
        base, parts = QUIET | {"type": "scatter3d"}, dict(zip("xyz", place, strict=True))
        look = {"color": runner.colour, "width": 7, "dash": runner.dash}
        traces += [
            base | {"mode": "lines", "line": look} | {name: upto(part) for name, part in parts.items()},
            base
            | {"mode": "markers", "marker": {"color": runner.colour, "size": 6}}
            | {name: point(part) for name, part in parts.items()},
        ]
    scene = {
        "xaxis": {"title": {"text": WEIGHTS[0]}, "range": ground.box[0], "nticks": 5},
        "yaxis": {"title": {"text": WEIGHTS[1]}, "range": ground.box[1], "nticks": 5},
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
