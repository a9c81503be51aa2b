"""Small pieces of SVG. Most attributes have no quotes, which keeps a scene small."""

import math
from collections.abc import Sequence

Box = tuple[float, float, float, float]  # x, y, width and height
_STRENGTHS = {1: " opacity=.2", 2: " opacity=.4", 3: " opacity=.6", 4: " opacity=.8", 5: ""}


def text(x: float, y: float, html: str, look: str = "") -> str:
    classes = f" class={repr(look) if ' ' in look else look}" * bool(look)
    return f"<text x={x:.0f} y={y:.0f}{classes}>{html}</text>"


def rect(box: Box, attributes: str) -> str:
    x, y, width, height = box
    return f"<rect x={x:.0f}{f' y={y:.0f}' * bool(y)} width={width:.0f} height={height:.0f} {attributes} />"


def curve(start: tuple[float, float], end: tuple[float, float], attributes: str) -> str:
    """It leaves and arrives level."""
    (x, y), (to_x, to_y), half = start, end, (start[0] + end[0]) / 2
    path = f"M{x:.0f} {y:.0f}C{half:.0f} {y:.0f} {half:.0f} {to_y:.0f} {to_x:.0f} {to_y:.0f}"
    return f"<path {attributes} d='{path}'/>"


def heat(columns: Sequence[Sequence[float]], largest: float, box: Box) -> str:
    """A grid of cells. The colour is a number's sign, and the strength its size, in five steps.

    A cell is a short, thick line, which takes fewer bytes than a rectangle.
    """
    x, y, wide, high = box[0], box[1], box[2] / len(columns), box[3] / len(columns[0])
    paths: dict[tuple[str, int], str] = {}
    for column, numbers in enumerate(columns):
        for row, value in enumerate(numbers):
            if step := math.floor(5 * abs(value) / (largest or 1) + 0.5):
                key, down = (" class=minus" * (value < 0), step), y + (row + 0.5) * high
                paths[key] = paths.get(key, "") + f"M{x + column * wide:.0f} {down:.3g}h{wide:.0f}"
    lines = "".join(f"<path{sign}{_STRENGTHS[step]} d='{d}'/>" for (sign, step), d in paths.items())
    return f"<g class=heat stroke-width={high:.2g}>{lines}</g>"
