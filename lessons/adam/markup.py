"""Tables and buttons on the stage. A button there costs the server nothing until it is pressed."""

from collections.abc import Iterable, Sequence

from looplab.lessons.adam.runs import Runner
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.declare.settings import Changes

_STYLE = """<style>
.adam .buttons { display: flex; flex-wrap: wrap; gap: 0.3rem; padding: 3px }
.adam .buttons > span { flex: 1 }
.stage .adam button { min-height: 1.7rem; border-radius: 1rem; white-space: nowrap }
.stage .adam table button { min-height: 1.5rem; font-size: 0.85rem }
.stage .adam table :is(th, td) { padding-block: 0.12rem }
.adam th[scope=row] { white-space: nowrap }
@media (max-width: 760px) {
  .stage .markup .adam table :is(th, td) { padding: 0.3rem 0.25rem; font-size: 0.82rem }
}
</style>"""
_MARKS = {"circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲", "x": "✖", "star": "★"}
_MARKS |= {"square-open": "□", "diamond-open": "◇", "triangle-up-open": "△", "x-open": "✕"}


class Sheet:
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

    def panel(self, title: str, alt: str, html: str, width: float = 1) -> Markup:
        html = f'{_STYLE}<div class="adam">{html}</div>'
        return Markup(title, alt, html, width=width, heading=False, on_click=self._changes.__getitem__)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Each row's first cell names it."""
    top = "".join(f'<th scope="col">{cell}</th>' if cell else "<td></td>" for cell in header)
    body = "".join(
        f'<tr><th scope="row">{first}</th>{"".join(f"<td>{cell}</td>" for cell in rest)}</tr>'
        for first, *rest in rows
    )
    return f"<table><tr>{top}</tr>{body}</table>"


def coloured(text: str, colour: str) -> str:
    return f'<b style="color:{colour}">{text}</b>'


def badge(runner: Runner) -> str:
    """Its name, with the colour and the marker that it has in the figures."""
    return coloured(f"{_MARKS[runner.symbol]} {runner.name}", runner.colour)
