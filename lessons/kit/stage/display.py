"""Shows a scene, and turns what happens on the stage into changes of the link."""

import json
import mimetypes
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from looplab.lessons.kit.declare.downloads import Download, TableDownload
from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Changes
from looplab.lessons.kit.page import link
from looplab.lessons.kit.stage.component import component
from looplab.lessons.kit.stage.packing import pack
from looplab.lessons.server.turns import turn

_mount = component("mount")


def show(scene: Scene, name: str, then: Callable[[], None], sliders: Sequence[object]) -> None:
    """Zoom and playback carry on from the last scene for as long as `name` stays the same.

    `then` is called after something on the stage has changed the link.
    `sliders` holds states, which the stage passes on to the sliders beside it.
    """

    def happened() -> None:
        changes = _changes(scene, st.session_state["stage"].get("event"))
        if locked := [control.label for control in changes if link.fixed(control.key)]:
            link.tell(f"This link has locked: {', '.join(locked)}.")
        else:
            link.change(changes)
        then()

    _mount(
        key="stage", data=_two_lines(sliders, pack(scene, name, link.fixed_keys())), on_event_change=happened
    )


def picture(scene: Scene, name: str) -> None:
    """A scene to look at, on which nothing changes a setting."""
    _mount(key="picture", data=_two_lines([], pack(scene, name, ["all"])), on_event_change=lambda: None)


def _two_lines(sliders: Sequence[object], scene: bytes) -> bytes:
    """They stay apart, so that the stage can tell when the scene is the same as before."""
    return json.dumps(sliders).encode() + b"\n" + scene


def offer(files: Callable[[], Sequence[Download | TableDownload]]) -> None:
    """Buttons for downloads. They outlast a scene, so they ask `files` again when they are pressed."""

    def make(name: str) -> bytes | str:
        with turn("downloads"):
            return next(file for file in files() if file.name == name).make()

    row = st.container(horizontal=True) if files() else st
    for file in files():
        row.download_button(
            file.label,
            partial(make, file.name),
            file.name,
            mimetypes.guess_type(file.name)[0],
            key=f"download-{file.name}",
            on_click="ignore",
            icon=":material/download:",
            type="tertiary",
        )


def _changes(scene: Scene, event: Any) -> Changes:
    """A click on a panel, or the scrubber let go. What no control would accept from a link is ignored."""
    changes: Changes = {}
    try:
        match event:
            case {"frame": int(frame)} if scene.scrubber and scene.scrubber.control:
                changes = {scene.scrubber.control: scene.scrubber.values[frame]}
            case {"panel": int(index), "click": [*where]}:
                panel: Plot | Markup = scene.panels[index]
                changes = panel.on_click(*where) if panel.on_click else {}
        return {c: None if value is None else c.parse(c.write(value)) for c, value in changes.items()}
    except (LookupError, TypeError, ValueError):
        return {}
