"""Packs a scene for the browser: JSON, with each array once, as a base-64 typed array."""

import json
from base64 import b64encode
from importlib.metadata import version
from typing import Any

import numpy as np
from numpy.typing import NDArray

from looplab.lessons.kit.declare.scene import Markup, Moving, Plot, Scene
from looplab.lessons.kit.stage.palette import CSS_COLOURS, ON_DARK

PLOTLY_VERSION = version("plotly")  # names the copy of plotly.js that a browser may keep
_WHOLE = (("<u1", 0, 2**8), ("<i2", -(2**15), 2**15), ("<i4", -(2**31), 2**31))


def pack(scene: Scene, refresh: float | None = None) -> bytes:
    """`refresh` is the seconds after which the browser asks for the scene again, while it changes."""
    arrays: list[dict[str, Any]] = []
    indices: dict[int, tuple[int, object]] = {}  # holds each array too, so that its id can't be reused

    def encode(value: object) -> object:
        if isinstance(value, Moving):
            return {"$how": value.how, "frames": value.frames}
        if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "fiub":
            if id(value) not in indices:
                indices[id(value)] = len(arrays), value
                arrays.append(_typed(value))
            return {"$array": indices[id(value)][0]}
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, range):
            return list(value)
        raise TypeError(f"A scene cannot hold {type(value).__name__}.")

    scrubber = scene.scrubber
    body = {
        "refresh": refresh,
        "files": [[file.label, file.name] for file in scene.downloads],
        "summary": scene.summary,
        "warning": scene.warning,
        "footnote": scene.footnote,
        "rows": [[_panel(panel) for panel in row] for row in scene.rows],
        "caption": scene.caption,
        "values": scene.values,
        "scrubber": scrubber and vars(scrubber) | {"control": scrubber.control is not None},
        "plotly": PLOTLY_VERSION,
        "colours": CSS_COLOURS,
        "dark": ON_DARK,
        "arrays": arrays,  # last, so that it is full by the time it is written
    }
    options: dict[str, Any] = {"default": encode, "separators": (",", ":"), "check_circular": False}
    try:
        return json.dumps(body, allow_nan=False, **options).encode()
    except ValueError:  # JSON has no NaN or infinity; outside an array, they become gaps
        loose = json.loads(json.dumps(body, **options), parse_constant=lambda _: None)
        return json.dumps(loose).encode()


def _panel(panel: Plot | Markup) -> dict[str, Any]:
    return vars(panel) | {"on_click": panel.on_click is not None}


def _typed(array: NDArray[Any]) -> dict[str, Any]:
    """The narrowest type that draws the same picture."""
    if array.dtype == "<f4":
        narrow = array
    elif array.dtype.kind == "f":
        try:
            with np.errstate(over="raise", under="raise"):
                narrow = array.astype("<f4")
        except FloatingPointError:
            narrow = array.astype("<f8")
    else:
        low, high = (int(array.min()), int(array.max())) if array.size else (0, 0)
        narrow = array.astype(
            next((kind for kind, least, past in _WHOLE if least <= low and high < past), "<f8")
        )
    return {"kind": narrow.dtype.str[1:], "shape": array.shape, "data": b64encode(narrow.tobytes()).decode()}
