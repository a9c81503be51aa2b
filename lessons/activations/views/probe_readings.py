"""What the probe reads on each curve: as a card under the charts, or on a small chart of its own."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from looplab.engine import Activation
from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import EDGE, SHOW
from looplab.lessons.activations.model.saturation import FLAT, stretches
from looplab.lessons.activations.views.catalogue import FACTS, formula_of
from looplab.lessons.activations.views.probed_curve import GRID, Curve, curve_of
from looplab.lessons.activations.views.small_spaces import polyline
from looplab.lessons.kit.declare.scene import Markup, slot
from looplab.lessons.kit.stage.palette import GREY, INK, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_html

_STYLE = styles_beside(__file__)


@lru_cache(maxsize=64)
def _reading(f: Activation) -> str:
    """A strip along x that marks where f is flat, over its numbers at the probe."""
    curve = curve_of(f)
    marks = "".join(
        f'<i class="{state}" '
        f'style="left:{50 + 50 * start / EDGE:.1f}%;width:{50 * (end - start) / EDGE:.1f}%"></i>'
        for state, marked in (("saturated", curve.saturated), ("dead", curve.dead))
        for start, end in stretches(curve.x, marked)
    )
    y, slope = (slot(f"{part}-{curve.kind}", ".3f") for part in ("y", "slope"))
    return (
        f'<div class="strip" style="--edge:{EDGE}">{marks}<i class="at" data-set="--x:x"></i></div>'
        '<div class="read"><span>'
        f"<small>f(x)</small> {y}</span><span><small>slope</small> {slope}</span></div>"
    )


def _name(curve: Curve) -> str:
    return f'<b style="color:{FACTS[curve.kind].colour}">{curve.name}</b>'


def _sample(kind: str) -> str:
    """A piece of the curve's line, to tell it from those that it runs along with."""
    style = {"solid": "solid", "dot": "dotted"}.get(FACTS[kind].dash, "dashed")
    line = f"border-top:2px {style} {FACTS[kind].colour}"
    return f'<i class="line-sample" style="{line}"></i>'


def cards(
    shown: Sequence[Curve], roles: Mapping[str, str], values: Mapping[str, Floats], roomy: bool
) -> Markup:
    def card(curve: Curve) -> str:
        role = f' <small class="role">LSTM {roles[curve.kind]}</small>' if curve.kind in roles else ""
        more = f" &nbsp;{for_html(formula_of(curve.f))}{role}" if roomy else _sample(curve.kind)
        return f"<div><div class='card-title'>{_name(curve)}{more}</div>{_reading(curve.f)}</div>"

    html = f'{_STYLE}<div class="readings{" roomy" * roomy}">{"".join(map(card, shown))}</div>'
    alt = "Each function's output and slope at the input x, and where along x it is saturated or dead."
    return Markup("Readings", alt, html, values=values, heading=False)


@lru_cache(maxsize=64)
def _sketch(f: Activation) -> str:
    """The curve and its slope. The drawing's units are those of x and y, turned so that y points up."""
    curve = curve_of(f)
    colour, x = FACTS[curve.kind].colour, GRID[::2]
    dot = f"x1:x x2:x y1:y-{curve.kind} y2:y-{curve.kind}"
    return (
        f'<svg viewBox="{-EDGE} -3 {2 * EDGE} 4.9" preserveAspectRatio="none" aria-hidden="true">'
        f'<g transform="scale(1 -1)"><path d="M{-EDGE} 0H{EDGE}M0 -2V3" stroke="{tint(GREY, 0.4)}"/>'
        + polyline(x, curve.slope[::2].astype(float).round(2), INK, 1.2, 'stroke-dasharray="2 3"')
        + polyline(x, curve.y[::2].astype(float).round(2), colour, 2.4)
        + f'<line data-set="{dot}" stroke="{colour}" stroke-width="9"/></g></svg>'
    )


def side_by_side(shown: Sequence[Curve], chosen: tuple[str, ...], values: Mapping[str, Floats]) -> Markup:
    tiles = "".join(
        f'<button data-click="{curve.kind}" aria-pressed="{str(curve.kind in chosen).lower()}">'
        f"{_name(curve)}{_sketch(curve.f)}{_reading(curve.f)}</button>"
        for curve in shown
    )
    key = (
        "<small class='chart-key'>The solid line is the output, and the dotted line its slope. All have "
        f"one scale, with x from −{EDGE} to {EDGE}. Click one to choose it.</small>"
    )
    return Markup(
        "Side by side",
        "Each of the eleven functions with its slope, on a small chart of its own.",
        f'{_STYLE}<div class="readings side-by-side">{tiles}{key}</div>',
        values=values,
        heading=False,
        on_click=lambda kind: {SHOW: tuple(k for k in FACTS if (k in chosen) != (k == kind))},
    )


def probe_caption(shown: Sequence[Curve], adjustable: bool) -> str:
    """The key to the strips. A phone has the cards on another panel, so it gets a few readings here."""
    swatch = '<i class="flat-key {}"></i>'
    readings = "".join(
        f"{_name(curve)} {slot(f'y-{curve.kind}', '.3f')}, slope {slot(f'slope-{curve.kind}', '.3f')}<br>"
        for curve in shown
    )
    key = (
        f"{swatch.format('saturated')} <b>Saturated</b>: the slope is under {FLAT}, so little gradient "
        f"gets through. &nbsp;{swatch.format('dead')} <b>Dead</b>: the slope is 0, so none does."
    )
    hint = " &nbsp;Set <b>α and β</b> under More settings." * adjustable
    if not shown:
        return _STYLE + key + hint
    return (
        f'{_STYLE}<div class="brief-readings">{readings}{hint}</div><div class="brief-key">{key}{hint}</div>'
    )
