"""What the experiments share: gradients written in advance, so that one effect shows alone, and charts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Ints
from looplab.lessons.adam.controls.optimizer import recipe
from looplab.lessons.adam.model.causes import cure_of_fault
from looplab.lessons.adam.model.descent import Trajectory, descend
from looplab.lessons.adam.model.problems import Script
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.step_terms import StepTerms, step_terms
from looplab.lessons.adam.views.charts import QUIET, Spec, axis, drawn, line, step_axis
from looplab.lessons.adam.views.drawn_run import GRADIENT, DrawnRun
from looplab.lessons.kit.declare.controls import Number
from looplab.lessons.kit.declare.scene import Plot, Scene, Scrubber, upto
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.stage.palette import FAINT
from looplab.lessons.kit.text import format_number

G1 = Number(
    "g1", "Gradient of w₁", 1.0, "The same on every step.", least=1e-9, most=1e4, scale="log", zero="0"
)
G2 = replace(G1, key="g2", label="Gradient of w₂", default=40.0)


@lru_cache(maxsize=32)  # at most 2 MB each
def _scripted(script: Script, adam: Recipe) -> tuple[Trajectory, StepTerms]:
    run = descend(script, adam.make(script.steps))
    return run, step_terms(run, adam)


def scripted(script: Script, settings: Settings) -> tuple[Trajectory, StepTerms]:
    """The page's Adam on a script, and the terms of its steps."""
    return _scripted(script, adam_recipe(settings))


def drawn_script(script: Script, settings: Settings) -> DrawnRun:
    """The same run, with the change that prevents its fault, if it has one."""
    run, _ = scripted(script, settings)
    return DrawnRun("Adam", run, cure=cure_of_fault(script, adam_recipe(settings), run.fault))


def adam_recipe(settings: Settings) -> Recipe:
    """An experiment names its own optimizer, whichever one the lesson's tabs have."""
    return replace(recipe(settings), optimizer="adam")


def always(*controls: Control[Any]) -> list[Control[Any]]:
    """These controls, shown whichever optimizer the lesson's tabs have."""
    return [replace(control, when=None) for control in controls]


def unmoved(settings: Settings, setup: dict[Control[Any], Any], *controls: Control[Any]) -> bool:
    """Whether these controls still stand as the experiment set them up."""
    start = Settings().but(setup)
    return all(settings[control] == start[control] for control in controls)


class ShownSteps:
    """The steps that a long run shows, and the scrubber over them. A still picture is not `moving`."""

    def __init__(self, steps: ArrayLike, moving: bool = True) -> None:
        self.moving = moving
        self.steps: Ints = np.unique(np.rint(steps).astype(int))
        self.scrubber = Scrubber("Step", self.steps, form=".0f")

    def curve(
        self, name: str, values: ArrayLike, colour: str, dash: str = "solid", width: float = 2.5
    ) -> Spec:
        """A growing line through `values`, one for each step from the first. A run that broke has fewer."""
        every = drawn(values)
        x, y = self.steps, every[self.steps[self.steps <= len(every)] - 1]
        return line(name, upto(x) if self.moving else x, upto(y) if self.moving else y, colour, dash, width)


def heights(title: str, traces: Sequence[Spec], *more: float) -> Spec:
    """An axis that holds some of the curves of `ShownSteps`."""
    return axis(title, *(trace["y"].frames for trace in traces), *more)


def chart(
    title: str, alt: str, traces: Sequence[Spec], x: Spec, y: Spec, width: float = 1, **layout: Any
) -> Plot:
    return Plot(title, alt, traces, {"xaxis": x, "yaxis": y, **layout}, width=width)


def bars(name: str, values: dict[str, float], colour: str | Sequence[str], full: float = 1) -> Spec:
    """A group of bars with their numbers written on them. A value of `full` is one unit high."""
    return {
        "type": "bar",
        "x": [[name] * len(values), list(values)] if name else list(values),
        "y": drawn([value / (full or 1) for value in values.values()]),
        "text": [f"<b>{format_number(value)}</b>" for value in values.values()],
        "textposition": "outside",
        "constraintext": "none",
        "marker": {"color": colour, "cornerradius": 4},
        "width": 0.6,
        "cliponaxis": False,
        **QUIET,
    }


def bar_chart(title: str, alt: str, groups: Sequence[Spec], width: float = 1) -> Plot:
    y = axis("", *(group["y"] * 1.12 for group in groups), visible=False, fixedrange=True)
    x = {"fixedrange": True, "tickangle": 0, "dividercolor": FAINT}
    return chart(title, alt, groups, x, y, width, margin={"l": 4, "b": 26}, barmode="overlay")


def gradient_bars(summary: str, gradients: dict[str, float]) -> Scene:
    """A set-up that is only a few gradients."""
    return Scene(summary, [[bar_chart("The gradients", summary, [bars("", gradients, GRADIENT)])]])


def gradient_curves(summary: str, script: Script, titles: dict[int, str], steps: range) -> Scene:
    """A set-up's gradients at some steps, counted from 1, with a panel for each weight that has a title."""
    slopes, count = script.slopes(), np.array(steps)
    grads = drawn([slopes(0, 0, step - 1) for step in steps])
    x = step_axis(steps[-1], steps[0])
    panels = [
        chart(
            title,
            "The gradient at each step.",
            [line("", count, grads[:, at], GRADIENT, width=1.8)],
            x,
            axis("gradient", grads[:, at]),
        )
        for at, title in titles.items()
    ]
    return Scene(summary, [panels])
