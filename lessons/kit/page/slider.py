"""The slider for a number. Streamlit's own does nothing until it is let go, so this one is `web/slider.js`.

During a drag the browser fetches scenes by itself. It reports the last value through the stage.
"""

from typing import Any, cast

from looplab.lessons.kit.declare.controls import Number, Whole
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.kit.page import link
from looplab.lessons.kit.stage.component import component

Slider = Number | Whole
_mount = component("slider")


def draw(control: Slider, settings: Settings) -> None:
    # In a list, since Streamlit would import pandas to look for tables among a dict's values.
    _mount(key=control.key, data=[state(control, settings)])


def state(control: Slider, settings: Settings) -> dict[str, Any]:
    """All that the browser's slider shows."""
    value = settings[cast(Control[Any], control)]
    return {
        "key": control.key,
        "label": control.label,
        "help": control.help,
        "locked": link.fixed(control.key),
        "text": _text(control, value),
        **_track(control, value),
    }


def _text(control: Slider, value: Any) -> str:
    return control.zero if value == 0 and control.zero else control.write(value)


def _track(control: Slider, value: Any) -> dict[str, Any]:
    """An even slider runs over the values themselves, and an uneven one over a list of stops."""
    uneven = control.scale != "linear" if isinstance(control, Number) else bool(control.marks)
    if not uneven:
        return {"least": control.least, "most": control.most, "step": control.step, "position": value}
    stops = sorted({*control.marks, value})
    track = {"least": 0, "most": len(stops) - 1, "step": 1, "position": stops.index(value)}
    return track | {"stops": [_text(control, stop) for stop in stops]}
