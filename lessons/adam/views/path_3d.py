"""The loss as a surface that can be turned, with runs on it."""

from collections.abc import Sequence

import numpy as np

from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.views.charts import QUIET, Spec, drawn
from looplab.lessons.adam.views.drawn_run import DrawnRun, weight_names
from looplab.lessons.adam.views.surface_image import visible_region
from looplab.lessons.kit.declare.scene import Plot, point, upto
from looplab.lessons.kit.stage.palette import BLUE, FAINT, PAPER


def path_3d(land: Landscape, shown_runs: Sequence[DrawnRun]) -> Plot:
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
        position = drawn(
            [*run.weights[run.good].T, region.height(run.loss[run.good]) + top / 40],
            max(region.far, 10 * top),
        )
        base, parts = QUIET | {"type": "scatter3d"}, dict(zip("xyz", position, strict=True))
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
            "title": {"text": "loss"},
            "range": [0, top * 1.05],
            "showticklabels": False,
        },
        "aspectratio": {"x": 1.33, "y": 1, "z": 0.55},
        "camera": {"eye": {"x": 0.8, "y": -1.75, "z": 1.45}, "center": {"x": 0, "y": 0, "z": -0.2}},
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
