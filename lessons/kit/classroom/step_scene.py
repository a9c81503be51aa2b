"""Keeps only the panels of a scene that a step names, and points at a part of one."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from looplab.lessons.kit.declare.lecture import Pointer, Step, read_number
from looplab.lessons.kit.declare.scene import Markup, Moving, Plot, Scene, point
from looplab.lessons.kit.stage.palette import INK, PAPER
from looplab.lessons.kit.text import for_plotly

CAPTION = "caption"


def for_step(scene: Scene, step: Step) -> Scene:
    """A panel or a part that the scene lacks is ignored, since the student's settings may remove it."""
    wanted = _wanted_titles(scene, step)
    rows = [
        [_marked(panel, step.pointer) for panel in row if _same(panel.title, *wanted)] for row in scene.rows
    ]
    scrubber = scene.scrubber
    if scrubber and step.frame is not None and scrubber.control is None:
        scrubber = replace(scrubber, start=min(step.frame, len(scrubber.values) - 1))
    caption = scene.caption if not step.show or _same(CAPTION, *step.show) else ""
    return replace(scene, rows=[row for row in rows if row], scrubber=scrubber, caption=caption, downloads=())


def missing(scene: Scene, step: Step) -> list[str]:
    """The panels and parts that the step names and the scene lacks."""
    titles = [panel.title for panel in scene.panels]
    lacking = [title for title in step.show if not _same(title, CAPTION, *titles)]
    if step.pointer and not any(panel.pointed for panel in for_step(scene, step).panels):
        lacking.append(f"{step.pointer.panel} > {step.pointer.part}".removesuffix(" > "))
    return lacking


def _same(title: str, *others: str) -> bool:
    return title.casefold() in map(str.casefold, others)


def _wanted_titles(scene: Scene, step: Step) -> list[str]:
    titles = [panel.title for panel in scene.panels]
    return [title for title in titles if _same(title, *step.show)] or titles


def _marked(panel: Plot | Markup, pointer: Pointer | None) -> Plot | Markup:
    if pointer is None or not _same(panel.title, pointer.panel):
        return panel
    if not pointer.part:
        return replace(panel, pointed={"words": pointer.words, "whole": True})
    if isinstance(panel, Markup):
        found = any(
            pointer.part in names.split() for names in re.findall('data-(?:link|part)="(.*?)"', panel.html)
        )
        return replace(panel, pointed={"words": pointer.words, "part": pointer.part}) if found else panel
    position = _position(panel, pointer.part)
    if position is None:
        return panel
    # The words stand above the plot, where they can't cover a line or be cut off by an axis.
    return replace(
        panel, data=[*panel.data, *_ring(position)], pointed={"words": pointer.words, "ring": True}
    )


def _position(plot: Plot, part: str) -> dict[str, Any] | None:
    """The x and y of a ring, and the axes that they belong to."""
    numbers = [read_number(each) for each in part.split(",")]
    if len(numbers) == 2 and None not in numbers:
        return {"x": numbers[:1], "y": numbers[1:]}
    name, _, index = (each.strip() for each in part.partition("@"))
    for trace in plot.data:
        if _same(str(trace.get("name", "")), name, for_plotly(name)) and {"x", "y"} <= trace.keys():
            at = int(index) if re.fullmatch("[0-9]{1,6}", index) else None
            axes = {key: trace[key] for key in ("xaxis", "yaxis") if key in trace}
            return axes | {key: _one(trace[key], at) for key in ("x", "y")}
    return None


def _one(values: Any, at: int | None) -> Any:
    """One point of a line. It moves with a line that moves, and with the end of one that grows."""
    if isinstance(values, Moving) and values.how in ("at", "glide"):
        return replace(values, frames=np.array([_one(frame, at) or [np.nan] for frame in values.frames]))
    if isinstance(values, Moving):
        if at is None:
            return point(values.frames)
        values = values.frames
    return [values[-1 if at is None else min(at, len(values) - 1)]] if len(values) else []


def _ring(position: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A dark ring on a light one, so that it shows on any background."""
    common = {**position, "mode": "markers", "hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
    return [
        common | {"marker": {"symbol": "circle-open", "size": 30, "color": colour, "line": {"width": width}}}
        for colour, width in ((PAPER, 7), (INK, 3))
    ]
