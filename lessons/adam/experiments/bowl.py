"""The loss x² + 10y², on which two experiments run, and the pictures that they share."""

import numpy as np

from looplab.lessons.adam.experiments.scripted_runs import ShownSteps, chart
from looplab.lessons.adam.model.descent import Trajectory
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.views.charts import axis, dot, line, step_axis
from looplab.lessons.kit.declare.scene import Plot, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.palette import BLUE, INK, ORANGE

BOWL = Landscape("typed", formula="x^2 + 10y^2", start_x=1.0, start_y=1.0)


def bowl_picture(settings: Settings) -> Scene:
    points, loss = np.linspace(-1.3, 1.3, 53), BOWL.surface.loss
    traces = [
        line("x²", points, loss(points, 0), BLUE, "dash"),
        line("10y²", points, loss(0, points), ORANGE),
        dot([1, 1], [loss(1, 0), loss(0, 1)], INK)
        | {"mode": "markers+text", "text": ["start"] * 2, "textposition": "top left"},
    ]
    alt = "Two parabolas: a gentle one for x and a steep one for y. Each weight starts at 1."
    x, y = axis("x or y", points), axis("loss", loss(0, points))
    return Scene(
        "The loss is the sum of a gentle parabola in x and a steep one in y.",
        [[chart("The two parts of the loss", alt, traces, x, y)]],
    )


def loss_chart(shown: ShownSteps, run: Trajectory) -> Plot:
    """It draws the loss's logarithm, since the loss itself can be too small for a figure's numbers."""
    with np.errstate(divide="ignore"):
        powers = np.log10(run.loss)
    curve = shown.curve("", powers[1:], INK, width=2)
    curve["hovertemplate"] = "step %{x}: loss 10<sup>%{y:.1f}</sup><extra></extra>"
    y = axis("loss", powers[np.isfinite(powers)], zeroline=False)
    low, high = y["range"]
    every = int(np.ceil((high - low) / 6))
    marks = list(range(int(np.ceil(low / every)) * every, int(np.floor(high)) + 1, every))
    y |= {"tickvals": marks, "ticktext": [f"10<sup>{mark}</sup>".replace("-", "−") for mark in marks]}
    alt = "The loss after each step, on a logarithmic scale."
    return chart("The loss", alt, [curve], step_axis(int(shown.steps[-1])), y)
