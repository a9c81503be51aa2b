"""Shapes for the small picture on a lesson's home card."""

from collections.abc import Iterable

from looplab.engine.checks import Floats
from looplab.lessons.kit.stage.palette import ON_DARK

WIDTH, HEIGHT = 180, 110


def either(colour: str) -> str:
    """A palette colour for outside the stage, where the browser itself must choose the light or dark one."""
    return f"light-dark({colour},{ON_DARK[colour]})"


def box(x: float, y: float, width: float, height: float, colour: str, opacity: float = 1) -> str:
    geometry = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {geometry} rx="2" opacity="{opacity:.2f}" style="fill:{either(colour)}"/>'


def line(x: Floats, y: Floats, colour: str, width: float = 2.5) -> str:
    points = " ".join(f"{across:.1f},{down:.1f}" for across, down in zip(x, y, strict=True))
    style = f"fill:none;stroke:{either(colour)};stroke-width:{width};stroke-linejoin:round"
    return f'<polyline points="{points}" style="{style}"/>'


def sketch(shapes: Iterable[str]) -> str:
    """It is decoration beside words that say the same, so screen readers pass over it."""
    return f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">{"".join(shapes)}</svg>'
