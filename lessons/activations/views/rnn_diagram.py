"""A plain RNN of one unit, unrolled in time. h goes forwards, and its gradient goes back."""

from functools import lru_cache

import numpy as np

from looplab.engine import Activation
from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import RNN_ACTIVATION
from looplab.lessons.activations.model.reach import RNNRun
from looplab.lessons.activations.views.catalogue import name_of
from looplab.lessons.activations.views.diagram_parts import (
    SmallCurve,
    activation_options,
    arrow_head,
    label,
    node,
    picked,
)
from looplab.lessons.activations.views.small_spaces import short
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.palette import BLUE, GREY, INK, ORANGE, PAPER, PURPLE, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import format_number

STEPS = 5
GRADIENT, SLOPE, FORWARDS = PURPLE, ORANGE, BLUE
# Each step has a column. These are its width, and where the first one begins.
COLUMN, LEFT = 100, 56
# The heights of the gradient's band, of the two rows of numbers under it, and of the boxes and the wire of h.
BAND_Y, FACTOR_Y, SLOPE_Y, BOX_Y, H_Y = 66, 116, 146, 166, 204
BOX_WIDTH, BOX_HEIGHT, CURVE = 60, 76, SmallCurve(width=52, height=40, edge=3)
WIDEST_BAND = 58


def rnn_diagram(run: RNNRun, gradients: Floats, x: float, w: float, f: Activation) -> Markup:
    """`gradients` has one for each h, from the start on. Frame 0 shows the last step's multiplication."""
    columns = "".join(
        f'<g transform="translate({LEFT + COLUMN * (t + 0.5):g} 0)" data-part="step-{t + 1}">'
        f"{_highlight(t)}{_backwards(t, gradients, w, run.slopes[t, 0])}{_forwards(t, run, x, w, f)}</g>"
        for t in range(STEPS)
    )
    return Markup(
        "The RNN",
        f"A plain RNN, unrolled over {STEPS} steps. Its output h goes from left to right. The gradient goes "
        "back as a band, which each step multiplies by w and by the activation's slope.",
        f'{styles_beside(__file__)}<svg class="rnn" viewBox="0 -12 578 334">{columns}{_margins()}</svg>',
        stretch=True,
        height=300,
        heading=False,
        on_click=picked,
    )


def _brief(value: float) -> str:
    if abs(value) >= 10:
        return _factor(value)
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def _factor(value: float) -> str:
    """With three digits from 1 on, so that a slope of 1 gives w itself."""
    return format_number(value) if 1 <= abs(value) < 1000 else short(value)


def _highlight(t: int) -> str:
    shape = f'x="-33" y="{FACTOR_Y - 16}" width="66" height="{338 - FACTOR_Y}" rx="9"'
    return f'<rect {shape} fill="{tint(GRADIENT, 0.1)}" data-only data-frames="{STEPS - 1 - t}"/>'


def _half_width(gradient: float) -> float:
    """Half the band's width. It grows with the gradient's size, but more slowly, so that it always fits."""
    return WIDEST_BAND / 2 * abs(gradient) / (abs(gradient) + 1.5) + 0.25 * bool(gradient)


def _backwards(t: int, gradients: Floats, w: float, slope: float) -> str:
    """Step t + 1's part of the band, which shows once the gradient has come this far, and its factor."""
    after, before, edge = _half_width(gradients[t]), _half_width(gradients[t + 1]), COLUMN / 2
    band = (
        f"M{edge} {-before:.1f}H22C0 {-before:.1f} 0 {-after:.1f} -22 {-after:.1f}H{-edge}V{after:.1f}"
        f"H-22C0 {after:.1f} 0 {before:.1f} 22 {before:.1f}H{edge}z"
    )
    return (
        f'<path d="M{-edge} {BAND_Y}H{edge}" stroke="{tint(GREY, 0.5)}" stroke-dasharray="2 4"/>'
        f'<g data-only data-frames="{STEPS - 1 - t}-{STEPS}"><g transform="translate(0 {BAND_Y})">'
        f'<path d="{band}" fill="{GRADIENT}"/></g>'
        + arrow_head(-edge + 2, BAND_Y, 180, PAPER if after > 8 else GRADIENT) * bool(after)
        + label(-edge, 31, format_number(gradients[t], 2), GRADIENT, "gradient")
        + "</g>"
        + f'<path d="M0 {BOX_Y}V{SLOPE_Y}" stroke="{SLOPE}" stroke-width="2"/>'
        + f'<path d="M0 {SLOPE_Y}V{BAND_Y + 18}" stroke="{GRADIENT}" stroke-width="2"/>'
        + arrow_head(0, BAND_Y + 12, -90, GRADIENT)
        + node(0, BAND_Y, "×", GRADIENT)
        + _pill(FACTOR_Y, _factor(w * slope), GRADIENT)
        + _pill(SLOPE_Y, _factor(slope), SLOPE)
    )


def _pill(y: float, text: str, colour: str) -> str:
    shape = f'x="{-BOX_WIDTH / 2}" y="{y - 12}" width="{BOX_WIDTH}" height="24" rx="6"'
    return f'<rect {shape} fill="{PAPER}" stroke="{colour}"/>' + label(0, y + 6, text, colour, "value")


def _forwards(t: int, run: RNNRun, x: float, w: float, f: Activation) -> str:
    """Step t + 1's input, its sum, its box with the curve's tangent, and the h that leaves it."""
    z, h, bottom = run.z[t, 0], run.h[t, 0], BOX_Y + BOX_HEIGHT
    dot_x, dot_y = CURVE.position(z, h, *CURVE.span(f))
    across, up = CURVE.scales(*CURVE.span(f))
    degrees = -np.degrees(np.arctan2(run.slopes[t, 0] * up, across))
    return (
        _box(f) + f'<g transform="translate({dot_x:.1f} {BOX_Y + CURVE.height + 9 + dot_y:.1f}) '
        f'rotate({degrees:.0f})" pointer-events="none"><path d="M-13 0h26" stroke="{SLOPE}" '
        f'stroke-width="2.5"/><circle r="3.5" fill="{INK}" stroke="{PAPER}"/></g>'
        + _h_wire(COLUMN / 2, _brief(h), f"×{format_number(w)}" * (t < STEPS - 1))
        + arrow_head(0, bottom + 1, -90, GREY)
        + label(0, bottom + 26, _brief(z), INK, "value")
        + label(0, bottom + 49, format_number(x), INK)
        + label(0, bottom + 73, f"step {t + 1}")
    )


def _h_wire(x: float, h: str, weight: str) -> str:
    reach = (COLUMN - BOX_WIDTH) / 2
    return (
        f'<path d="M{x - reach} {H_Y}H{x + reach - 8}" stroke="{FORWARDS}" stroke-width="3"/>'
        + arrow_head(x + reach, H_Y, 0, FORWARDS, 1.2)
        + label(x, H_Y - 12, h, FORWARDS, "h")
        + label(x, H_Y + 23, weight, INK, "small")
    )


@lru_cache(maxsize=32)
def _box(f: Activation) -> str:
    """The activation's curve and its name. The whole box is a menu that chooses the activation."""
    frame = f'x="{-BOX_WIDTH / 2}" y="{BOX_Y}" width="{BOX_WIDTH}" height="{BOX_HEIGHT}"'
    words, key = name_of(f).split(), RNN_ACTIVATION.key
    size = "small" if len(words) == 1 else "two-lines"
    name = "".join(
        label(0, BOX_Y + BOX_HEIGHT - 8 + 4 * (len(words) - 1) - 11 * line, word, INK, size)
        for line, word in enumerate(reversed(words))
    )
    return (
        f'<rect {frame} rx="8" fill="{tint(FORWARDS, 0.07)}" stroke="{FORWARDS}" stroke-width="1.5"/>'
        f'<g transform="translate(0 {BOX_Y + CURVE.height + 9})">{CURVE.drawing(f, FORWARDS)}</g>{name}'
        f'<foreignObject {frame}><select aria-label="Activation" data-changes="{key}">'
        f"{activation_options(key, f)}</select></foreignObject>"
    )


@lru_cache(maxsize=1)
def _margins() -> str:
    """The name of each row, the first h, and the gradient of 1 at the last h."""
    right, bottom = LEFT + COLUMN * STEPS, BOX_Y + BOX_HEIGHT
    rows = [
        (FACTOR_Y + 5, "slope × w", GRADIENT),
        (SLOPE_Y + 5, "slope", SLOPE),
        (H_Y + 5, "h", FORWARDS),
        (bottom + 26, "x + w·h", INK),
        (bottom + 49, "input x", INK),
    ]
    return (
        "".join(label(0, y, words, colour, "start") for y, words, colour in rows)
        + _h_wire(LEFT, "0", "")
        + f'<g data-part="gradient">{label(right + 6, 4, "← the gradient goes back", GRADIENT, "end")}'
        f"{label(right, 31, '1', GRADIENT, 'gradient')}</g>"
    )
