"""Clipping by element and by norm: what each does to one gradient, and to a whole run."""

from dataclasses import replace

import numpy as np

from looplab.engine import Adam
from looplab.engine.checks import Floats
from looplab.lessons.adam.controls.optimizer import FOLDS, PROBLEM, recipe
from looplab.lessons.adam.controls.surface import ORDINALS, landscape
from looplab.lessons.adam.model.step_terms import angle_between
from looplab.lessons.adam.views.charts import QUIET, arrow, line, over_steps
from looplab.lessons.adam.views.drawn_run import DrawnRun, rival, run_of, runs_columns
from looplab.lessons.adam.views.markup import ButtonPanel, badge
from looplab.lessons.adam.views.path_plot import path_plot
from looplab.lessons.adam.views.sentences import verdict, warning
from looplab.lessons.kit.declare.controls import Number
from looplab.lessons.kit.declare.lesson import View
from looplab.lessons.kit.declare.optimizer_controls import CLIP, CLIP_AT, OPTIMIZER_NAMES
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import tint
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import format_number

SAMPLE = tuple(
    Number(
        f"sample_{name}",
        f"Sample gradient, {ordinal} weight",
        default,
        "The gradient that the picture clips.",
        least=-50,
        most=50,
        step=0.5,
    )
    for name, ordinal, default in zip("xy", ORDINALS, (3.0, -40.0), strict=True)
)
_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 61))


def draw(settings: Settings) -> Scene:
    land, chosen, limit = landscape(settings), recipe(settings), settings[CLIP_AT]
    sample = np.array([settings[control] for control in SAMPLE])
    optimizers = (Adam(), Adam(clip_grad=limit), Adam(clip_norm=limit))
    clipped = [optimizer.prepare(sample, sample) for optimizer in optimizers]
    # Without clipping the limit plays no part, so that run stays in the cache while the limit moves.
    raw, *others = (
        run_of(land, replace(chosen, clip=kind, clip_at=1 if kind == "off" else limit), name)
        for kind, name in zip(CLIP.options, ("Unclipped", "By element", "By norm"), strict=True)
    )
    shown_runs = [raw, *(rival(index, shown) for index, shown in enumerate(others))]
    panel = ButtonPanel()
    rows = [
        [
            badge(shown),
            _pair(after),
            f"{angle_between(sample, after):.0f}°",
            verdict(land, shown.run),
            panel.button("use", {CLIP: kind}, kind == settings[CLIP], says=f"{shown.name}: use"),
        ]
        for kind, shown, after in zip(CLIP.options, shown_runs, clipped, strict=True)
    ]
    results = table(
        [
            "",
            "The sample becomes",
            "Rotated by",
            f"{OPTIMIZER_NAMES[chosen.optimizer]} on this loss",
            "In the other tabs",
        ],
        rows,
    )
    _, by_element, by_norm = clipped
    return Scene(
        f"The sample gradient is {_pair(sample)}. Clipping by element gives {_pair(by_element)}, "
        f"which rotates it by {angle_between(sample, by_element):.0f}°. Clipping by norm gives "
        f"{_pair(by_norm)}, and keeps its direction.",
        [
            [_picture(shown_runs, clipped, limit), path_plot(land, shown_runs, width=1.1)],
            [
                panel.markup(
                    "Results", "What each kind of clipping does to the sample and to the run.", results
                )
            ],
        ],
        scrubber=over_steps(land),
        caption="<b>Clipping</b> limits the gradient before the optimizer uses it. By element, it limits "
        "each number. By norm, it limits the length of the whole gradient.",
        warning=warning(settings.but({CLIP: "element"}), shown_runs),
        table=lambda: runs_columns(shown_runs),
    )


def _pair(vector: Floats) -> str:
    return f"({format_number(vector[0])}, {format_number(vector[1])})"


def _picture(shown_runs: list[DrawnRun], clipped: list[Floats], limit: float) -> Plot:
    raw, by_element, by_norm = shown_runs
    edge, length = 1.6 * limit, float(np.abs(clipped[0]).max())
    # The sample may be far longer than the picture is wide, so its arrow stops at the edge.
    tips = [clipped[0] * min(1, 0.97 * edge / (length or 1)), *clipped[1:]]
    square, circle = limit * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]), limit * _CIRCLE
    traces = [
        line("", x, y, tint(colour, 0.6), width=1.2)
        | QUIET
        | {"fill": "toself", "fillcolor": tint(colour, 0.07)}
        for (x, y), colour in [(square, by_element.colour), ((circle.real, circle.imag), by_norm.colour)]
    ]
    for shown, (x, y) in zip(shown_runs, tips, strict=True):
        traces.append(arrow(shown.name, [0, x], [0, y], shown.colour, width=2 if shown is raw else 4))
    square_axis = {
        "range": [-edge, edge],
        "constrain": "domain",
        "tickvals": [-limit, 0, limit],
        "showgrid": False,
    }
    return Plot(
        "One gradient",
        "A gradient, clipped to a square by element and to a circle by norm. Only the square rotates it.",
        traces,
        {
            "xaxis": square_axis | {"title": {"text": f"gradient of {raw.weights[0]}"}},
            "yaxis": square_axis | {"title": {"text": f"gradient of {raw.weights[1]}"}, "scaleanchor": "x"},
            "legend": {"x": 0.5, "xanchor": "center"},
        },
        heading=False,
    )


VIEW = View("clipping", "Clipping", draw, (CLIP_AT, *SAMPLE, *PROBLEM), folds=FOLDS)
