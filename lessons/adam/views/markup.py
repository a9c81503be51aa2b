"""Buttons and coloured names on the stage. A button there costs the server nothing until it is pressed."""

from typing import Any

from looplab.lessons.adam.views.drawn_run import DrawnRun
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.declare.settings import Changes
from looplab.lessons.kit.stage.styles import styles_beside

_MARKS = {"circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲", "x": "✖", "star": "★"}
_MARKS |= {"square-open": "□", "diamond-open": "◇", "triangle-up-open": "△", "x-open": "✕", "star-open": "☆"}


class ButtonPanel:
    """Gathers the buttons of one panel, and what each of them changes."""

    def __init__(self) -> None:
        self._changes: dict[str, Changes] = {}

    def button(self, label: str, changes: Changes, pressed: bool | None = None, says: str = "") -> str:
        """`says` is its name for a screen reader, where the label alone would not tell it from others."""
        key = says or label
        self._changes[key] = changes
        state = "" if pressed is None else f' aria-pressed="{str(pressed).lower()}"'
        sets = " ".join(control.key for control in changes)
        return f'<button data-click="{key}" data-changes="{sets}" aria-label="{key}"{state}>{label}</button>'

    def markup(self, title: str, alt: str, html: str, styled_by: str = __file__, **more: Any) -> Markup:
        """`styled_by` is the module whose CSS it needs, and `more` has further fields of the panel."""
        html = f'{styles_beside(styled_by)}<div class="adam-panel">{html}</div>'
        return Markup(title, alt, html, heading=False, on_click=self._changes.__getitem__, **more)

    def strip(self, title: str, alt: str, html: str, **more: Any) -> Markup:
        """A low panel, which stays under whichever figure is chosen."""
        return self.markup(title, alt, html, stays=True, height=40, **more)


def coloured(text: str, colour: str) -> str:
    return f'<b style="color:{colour}">{text}</b>'


def badge(shown: DrawnRun) -> str:
    """Its name, with the colour and the marker that it has in the figures."""
    return coloured(f"{_MARKS[shown.symbol]} {shown.name}", shown.colour)
