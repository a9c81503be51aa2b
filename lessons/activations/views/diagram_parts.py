"""The SVG parts that the diagrams of the LSTM cell and of the plain RNN share."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from looplab.engine import Activation
from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import ROLES, UNIT
from looplab.lessons.activations.views.catalogue import NAMES
from looplab.lessons.activations.views.small_spaces import polyline
from looplab.lessons.kit.declare.settings import Changes
from looplab.lessons.kit.stage.palette import GREY, PAPER, tint


def label(x: float, y: float, text: str, colour: str = GREY, kind: str = "") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" class="{kind}">{text}</text>'


@lru_cache(maxsize=32)
def arrow_head(x: float, y: float, degrees: int, colour: str, size: float = 1) -> str:
    """A head whose tip is at x, y. At 0 degrees it points right."""
    transform = f"translate({x} {y}) rotate({degrees}) scale({size})"
    return f'<path d="M0 0l-8 -6v12z" fill="{colour}" transform="{transform}"/>'


def node(x: float, y: float, sign: str, colour: str) -> str:
    angle = 45 if sign == "×" else 0
    return (
        f'<g transform="translate({x} {y}) rotate({angle})" stroke="{colour}" stroke-width="2">'
        f'<circle r="12" fill="{PAPER}"/><path d="M-6.5 0h13M0 -6.5v13"/></g>'
    )


def activation_options(role: str, chosen: Activation) -> str:
    """The options of a menu that sets the control with the key `role`."""
    return "".join(
        f'<option value="{role}={kind}"{" selected" * (kind == chosen.kind.name)}>{name}</option>'
        for kind, name in NAMES.items()
    )


def picked(value: str) -> Changes:
    """What an option of a diagram's menu changes."""
    key, _, text = value.partition("=")
    return {control: control.parse(text) for control in (*ROLES, UNIT) if control.key == key}


@lru_cache(maxsize=64)
def _samples(f: Activation, edge: float) -> tuple[Floats, Floats, float, float]:
    x = np.linspace(-edge, edge, 49)
    y = f(x)
    return x, y, float(y.min()), float(y.max())


class SmallCurve(NamedTuple):
    """A chart of an activation from −`edge` to `edge`, inside a box. Its origin is its bottom middle."""

    width: float
    height: float
    edge: float

    def span(self, f: Activation) -> tuple[float, float]:
        """The least and the most that the curve reaches."""
        return _samples(f, self.edge)[2:]

    def scales(self, low: Any, high: Any) -> tuple[float, Any]:
        """How many pixels a change of 1 takes, across and up, for a curve with this span."""
        return self.width / 2 / self.edge, self.height / (np.maximum(high, 1) - np.minimum(low, 0))

    def position(self, x: Any, y: Any, low: Any, high: Any) -> tuple[Floats, Floats]:
        """Where points of a curve are drawn. A point beyond the chart is drawn at the curve's end."""
        across, up = self.scales(low, high)
        x, y = np.fmin(np.fmax(x, -self.edge), self.edge), np.fmin(np.fmax(y, low), high)
        return x * across, (np.minimum(low, 0) - y) * up

    def drawing(self, f: Activation, colour: str) -> str:
        x, y, low, high = _samples(f, self.edge)
        _, zero = self.position(0, 0, min(low, 0), max(high, 0))
        axes = f"M{-self.width / 2} {zero:.1f}h{self.width}M0 0v-{self.height}"
        curve = polyline(*self.position(x, y, low, high), colour, 1.8)
        return f'<path d="{axes}" stroke="{tint(GREY, 0.4)}"/>{curve}'
