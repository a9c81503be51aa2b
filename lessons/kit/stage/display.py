"""Shows a scene, and turns what happens on the stage and its sliders into changes of the link."""

import json
from collections.abc import Sequence
from typing import Any

import streamlit as st

from looplab.lessons.kit.declare.scene import Markup, Plot, Scene
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.declare.visitor import PrivateError
from looplab.lessons.kit.page import files, link, slider, widgets
from looplab.lessons.kit.page.session import this_page
from looplab.lessons.kit.stage.component import component
from looplab.lessons.kit.stage.packing import pack
from looplab.lessons.server import scenes
from looplab.lessons.server.open_pages import fingerprint
from looplab.lessons.server.scene_link import SceneLink

_figure, _picture = component("figure"), component("picture")


def show(shown: SceneLink | None, name: str, sliders: Sequence[slider.Slider], settings: Settings) -> None:
    """Zoom and playback carry on from the last scene for as long as `name` stays the same.

    Every run carries its scene, so a page works even where `api/` is blocked. The Code tab has no scene.
    """
    # Streamlit drops a callback when the next request comes.
    if _take_moves(sliders, st.session_state.get("stage", {}).get("moves")):
        st.rerun()
    about: dict[str, Any] = {"name": name, "fixed": link.fixed_keys(), "heard": _last_move()}
    about |= {"presenting": settings[link.PRESENT], "session": _session()}
    about["sliders"] = [slider.state(control, settings) for control in sliders]
    scene = b""
    if shown:
        scene, access = _scene_and_access(shown)
        about |= {"lesson": shown.lesson.path, "query": dict(shown.query) | access, "live": shown.view.live}
    _figure(
        key="stage",
        data=json.dumps(about).encode() + b"\n" + scene,
        moves=lambda moves: _take_moves(sliders, moves),
        event=lambda event: _take_event(shown, event) if shown else None,
    )


def picture(scene: Scene, name: str) -> None:
    """A scene to look at, on which nothing changes a setting."""
    about = {"name": name, "fixed": ["all"], "presenting": link.read()[0][link.PRESENT]}
    _picture(key="picture", data=json.dumps(about).encode() + b"\n" + pack(scene))


def _scene_and_access(shown: SceneLink) -> tuple[bytes, dict[str, str]]:
    """The packed scene, and the key with which the browser may ask for others like it."""
    try:
        version = shown.version()
        return scenes.shared(shown, version), {"version": version}
    except PrivateError:
        page = this_page()
        return scenes.packed(shown, page.visitor), {"token": page.token}


def _session() -> str:
    """A browser keeps its last moves, which the session after a restart must not take for new ones."""
    return fingerprint(this_page().token)


def _last_move() -> int:
    number: int = st.session_state.get("last move", 0)
    return number


def _take_moves(sliders: Sequence[slider.Slider], moves: object) -> bool:
    """The browser lists each move until it hears that the server has it. Returns whether any was new."""
    by_key, before = {control.key: control for control in sliders}, _last_move()
    for move in moves if isinstance(moves, list) else ():
        match move:
            case [int(number), str(key), str(text), whose] if number > _last_move() and whose == _session():
                if key in by_key:
                    widgets.enter(by_key[key], text)
                st.session_state["last move"] = number
    return _last_move() != before


def _take_event(shown: SceneLink, event: object) -> None:
    visitor = this_page().visitor
    match event:
        case {"file": str(name)}:
            if (content := scenes.file_of(shown, name, visitor)) is not None:
                files.send(name, content)
        case {"frame": _} | {"click": _}:
            changes = _changes(scenes.drawn(shown, visitor), event)
            if locked := [control.label for control in changes if link.fixed(control.key)]:
                link.tell(f"This link has locked: {', '.join(locked)}.")
            else:
                link.change(changes)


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
