"""Small drawings in SVG."""

import numpy as np

from engine.checks import Floats


def polyline(x: Floats, y: Floats, colour: str, width: float, extra: str = "") -> str:
    points = ("%.4g,%.4g " * len(x)) % tuple(np.stack([x, y], axis=1).ravel().tolist())
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}" {extra}/>'
