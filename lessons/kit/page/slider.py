"""The slider for a number. Streamlit's own reports only when it is let go, so this one is `web/slider.js`."""

from collections.abc import Callable
from typing import Any, cast

import streamlit as st

from looplab.lessons.kit.declare.controls import Control, Number, Whole
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.page import link
from looplab.lessons.kit.stage.component import component

_mount = component("slider")


def draw(control: Number | Whole, settings: Settings, live: bool, then: Callable[[], None]) -> None:
    """With `live`, it reports during a drag. `then` ends its callback, and must send it its `state`."""

    def moved() -> None:
        match st.session_state[control.key].get("move"):
            case {"text": str(text), "final": bool(final), "token": str(token)}:
                st.session_state[f"{control.key}-answer"] = token[:20]
                link.enter(control, text)
                if not final:
                    link.keep_out_of_history()
                then()

    # In a list, since Streamlit would import pandas to look for tables among a dict's values.
    _mount(key=control.key, data=[state(control, settings, live)], on_move_change=moved)


def state(control: Number | Whole, settings: Settings, live: bool) -> dict[str, Any]:
    """All that the browser's slider shows, and the token of the last report that has been answered."""
    value = settings[cast(Control[Any], control)]
    return {
        "key": control.key,
        "label": control.label,
        "help": control.help,
        "live": live,
        "locked": link.fixed(control.key),
        "text": _text(control, value),
        "answer": st.session_state.get(f"{control.key}-answer"),
        **_track(control, value),
    }


def _text(control: Number | Whole, value: Any) -> str:
    return control.zero if value == 0 and control.zero else control.write(value)


def _track(control: Number | Whole, value: Any) -> dict[str, Any]:
    """An even slider runs over the values themselves, and an uneven one over a list of stops."""
    uneven = control.scale != "linear" if isinstance(control, Number) else bool(control.marks)
    if not uneven:
        return {"least": control.least, "most": control.most, "step": control.step, "place": value}
    stops = sorted({*control.marks, value})
    track = {"least": 0, "most": len(stops) - 1, "step": 1, "place": stops.index(value)}
    return track | {"stops": [_text(control, stop) for stop in stops]}
