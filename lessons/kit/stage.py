"""Shows a scene, and turns what happens on the stage into changes of the link."""

import mimetypes
from typing import Any

import streamlit as st

from lessons.kit import link
from lessons.kit.component import component
from lessons.kit.pack import pack
from lessons.kit.scene import Markup, Plot, Scene
from lessons.kit.settings import Changes
from lessons.kit.widgets import notice

_mount = component("mount")


def show(scene: Scene, name: str, key: str = "stage") -> None:
    """Zoom and playback carry on from the last scene for as long as `name` stays the same."""

    def happened() -> None:
        changes = _changes(scene, st.session_state[key].get("event"))
        link.change({control: value for control, value in changes.items() if not link.fixed(control.key)})

    st.text(scene.summary, width="stretch")
    _mount(key=key, data=pack(scene, name), on_event_change=happened)
    # What comes and goes stands below the stage: an element above it would move it, and so remount it.
    if scene.warning:
        notice(scene.warning)
    if scene.downloads:
        row = st.container(horizontal=True)
        for file in scene.downloads:
            row.download_button(
                file.label,
                file.make,
                file.name,
                mimetypes.guess_type(file.name)[0],
                key=f"{key}-{file.name}",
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
