"""What a view hands to the stage: plain data, made by a pure function of engine results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from looplab.lessons.kit.declare.downloads import Columns, Download, TableDownload
from looplab.lessons.kit.declare.settings import Changes, Control

# One entry a frame, along the first axis.
Frames = NDArray[Any] | Sequence[Any]


@dataclass(frozen=True, eq=False)
class Moving:
    """Stands for any value in a figure that follows the scrubber. The browser does the slicing."""

    how: Literal["at", "point", "upto", "glide"]
    frames: Frames

    def on(self, frame: int, count: int) -> Any:
        """The value on one of `count` frames, as the stage would slice it (for `glide`, the nearest key)."""
        last = len(self.frames) - 1
        if self.how == "glide":
            return self.frames[round(last * frame / max(count - 1, 1))]
        frame = min(frame, last)
        start = 0 if self.how == "upto" else frame
        return self.frames[frame] if self.how == "at" else self.frames[start : frame + 1]


def on_frame(value: Any, frame: int, count: int) -> Any:
    """A figure, or any part of one, as it stands on one of `count` frames."""
    if isinstance(value, Moving):
        value = value.on(frame, count)
    if isinstance(value, Mapping):
        return {key: on_frame(item, frame, count) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [on_frame(item, frame, count) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def at(frames: Frames) -> Moving:
    """`frames[k]` on frame k. Here and below, a short array holds its last entry."""
    return Moving("at", frames)


def point(frames: Frames) -> Moving:
    """`[frames[k]]`: the x or y of one moving marker."""
    return Moving("point", frames)


def upto(frames: Frames) -> Moving:
    """`frames[:k + 1]`: a line that grows."""
    return Moving("upto", frames)


def glide(keys: NDArray[Any]) -> Moving:
    """Moves evenly through a few key positions, [keys] or [keys, n], over the whole scrubber."""
    return Moving("glide", np.asarray(keys, dtype=float))


@dataclass(frozen=True)
class Panel:
    """One cell of the stage. The first that does not stay is the main one.

    A phone shows one at a time, on a button that carries `title`. So does a projector, if they are crowded.
    """

    title: str
    alt: str
    _: KW_ONLY
    width: float = 1  # its share of the row
    height: int = 200  # the least, in px; rows that stretch share the screen in proportion to it
    heading: bool = True  # print the title above it
    stays: bool = False  # a strip of buttons or the like, which shows under whichever panel is chosen
    for_control: str = ""  # a slider's key. Of such panels, only that of the slider last in hand shows.
    pointed: Mapping[str, Any] | None = None  # set by a guide's step that points at it


@dataclass(frozen=True)
class Plot(Panel):
    """A Plotly figure as plain dicts, holding numpy arrays and `Moving` values anywhere."""

    data: Sequence[Mapping[str, Any]]
    layout: Mapping[str, Any]
    _: KW_ONLY
    phone: Mapping[str, Any] = field(default_factory=dict)  # layout that differs on a narrow screen
    zoom_key: str = ""  # zoom and camera are kept until this changes
    trails: Sequence[int] = ()  # these traces of the scene before a change stay, drawn faintly
    on_click: Callable[[Any, Any], Changes] | None = None  # takes the x and y of a click anywhere on the axes


@dataclass(frozen=True)
class Markup(Panel):
    """Our own HTML or SVG: a diagram, formula or table. Users' text enters only through `for_html`.

    Attributes that the stage acts on:
    - `data-show="name"` (see `slot`) prints `values[name][k]` as text on frame k.
    - `data-set="fill:name opacity:other"` sets attributes in the same way; `--x:name` sets a CSS variable.
    - `data-frames="3 7-9"` gives it the class `now` on those frames; with `data-only`, it shows only then.
    - `data-link="a b"` gives the class `lit` to all that share a name with it, on hover or focus.
    - `data-value="c" data-from="a b"` says that c was computed from a and b. With an `aria-label`, it can
      be pointed at: then c gets the class `target`, all that it came from `source`, and the panel `tracing`.
      `data-tells="hint"` prints that label, and `data-at-rest="c"` names the target while there is no other.
      `web/sources.js` has two short forms of these marks.
    - `data-part="a b"` gives it names at which a guide's step can point. So does `data-link`.
    - The CSS variable `--frame` is k.
    - `data-click="value"` passes the value to `on_click`. So does a `<select>`, with its option's value.
    - `data-changes="key other"` disables a button or menu if the link hides or locks any of those controls.

    No text may be smaller than the CSS variable `--least`, which is 16px on a projector and 0 elsewhere.
    """

    html: str
    _: KW_ONLY
    values: Mapping[str, Frames | Moving] = field(default_factory=dict)
    stretch: bool = False  # fill the row's height, as a plot does; for an SVG with a viewBox
    on_click: Callable[[str], Changes] | None = None


def slot(name: str, form: str = ".3g", colour: str = "", tag: str = "span") -> str:
    """A number that follows the scrubber. `form` is ".3g", ".2f", ".0%" or ",". SVG needs a "tspan"."""
    style = f' style="color:{colour};fill:{colour}"' if colour else ""
    return f'<{tag} data-show="{name}" data-form="{form}"{style}></{tag}>'


@dataclass(frozen=True)
class Scrubber:
    """Runs over time or over a setting, with one frame for each of `values`."""

    label: str
    values: Frames  # numbers or text, shown beside the label
    _: KW_ONLY
    start: int = -1  # a page opens on the finished picture
    seconds: float = 6  # to play through once
    form: str = ".4g"
    control: Control[Any] | None = None  # takes the value at which the scrubber is let go


@dataclass(frozen=True)
class Scene:
    """`summary` says what happened, in one sentence. It and the warnings are plain text."""

    summary: str
    rows: Sequence[Sequence[Plot | Markup]]
    _: KW_ONLY
    scrubber: Scrubber | None = None
    caption: str = ""  # HTML under the player, which may hold slots for `values`
    values: Mapping[str, Frames | Moving] = field(default_factory=dict)
    warning: str = ""  # what broke
    footnote: str = ""  # a quieter warning: what the released Java library would do otherwise
    downloads: Sequence[Download | TableDownload] = ()
    table: Callable[[], Columns] | None = None  # its numbers for a notebook, if they aren't its first CSV's

    def columns(self) -> Columns | None:
        files = (file.columns for file in self.downloads if isinstance(file, TableDownload))
        table = self.table or next(files, None)
        return table() if table else None

    @property
    def panels(self) -> list[Plot | Markup]:
        return [panel for row in self.rows for panel in row]
