"""What the probe reads on each curve: as a card under the charts, or on a small chart of its own."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from looplab.engine.activations.functions import Function
from looplab.lessons.activations.controls import EDGE, SHOW
from looplab.lessons.activations.model.saturation import FLAT, stretches
from looplab.lessons.activations.views.as_gate import LAST, SHARES
from looplab.lessons.activations.views.catalogue import FACTS, formula_of
from looplab.lessons.activations.views.probed_curve import FEW, GRID, Probed, curve_of
from looplab.lessons.activations.views.small_spaces import polyline
from looplab.lessons.kit.declare.scene import Markup, slot
from looplab.lessons.kit.stage.palette import GREY, INK, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import for_html

_STYLE = styles_beside(__file__)


@lru_cache(maxsize=64)
def _strip(f: Function) -> str:
    """A strip along x that marks where f is flat, and where the probe is."""
    curve = curve_of(f)
    marks = "".join(
        f'<i class="{state}" '
        f'style="left:{50 + 50 * start / EDGE:.1f}%;width:{50 * (end - start) / EDGE:.1f}%"></i>'
        for state, marked in (("saturated", curve.saturated), ("dead", curve.dead))
        for start, end in stretches(GRID, marked)
    )
    return f'<div class="strip" style="--edge:{EDGE}">{marks}<i class="at" data-set="--x:x"></i></div>'


def _numbers(kind: str, as_gate: bool = False) -> str:
    name, form = ("memory", ".2g") if as_gate else ("slope", ".3f")
    y, second = slot(f"y-{kind}", ".3f"), slot(f"{name}-{kind}", form)
    return f'<div class="read"><small>f(x)</small> {y} <small>{name}</small> {second}</div>'


def _name(curve: Probed) -> str:
    return f'<b style="color:{curve.colour}">{curve.name}</b>'


def _sample(kind: str) -> str:
    """A piece of the curve's line, to tell it from those that it runs along with."""
    style = {"solid": "solid", "dot": "dotted"}.get(FACTS[kind].dash, "dashed")
    line = f"border-top:2px {style} {FACTS[kind].colour}"
    return f'<i class="line-sample" style="{line}"></i>'


def _values(shown: Sequence[Probed]) -> dict[str, list[float]]:
    """The numbers go into slots, so that a drag leaves the rest of the markup as it is."""
    at_probe = {f"{part}-{each.kind}": [getattr(each, part)] for each in shown for part in ("y", "slope")}
    return at_probe | {"x": [shown[0].x]}


def cards(shown: Sequence[Probed], roles: Mapping[str, str]) -> Markup:
    roomy = len(shown) <= FEW

    def card(curve: Probed) -> str:
        role = f' <small class="role">LSTM {roles[curve.kind]}</small>' if curve.kind in roles else ""
        more = f" &nbsp;{for_html(formula_of(curve.f))}{role}" if roomy else _sample(curve.kind)
        numbers = "" if roomy else _numbers(curve.kind)  # a few curves have theirs on the charts
        return f"<div><div class='card-title'>{_name(curve)}{more}</div>{_strip(curve.f)}{numbers}</div>"

    html = f'{_STYLE}<div class="readings{" roomy" * roomy}">{"".join(map(card, shown))}</div>'
    alt = "For each function, where along x it is saturated or dead."
    return Markup("Readings", alt, html, values=_values(shown), heading=False)


@lru_cache(maxsize=64)
def _sketch(f: Function, as_gate: bool) -> str:
    """The curve, with its slope or the memory that it keeps. The units are those of x and y, with y up."""
    curve, kind = curve_of(f), f.kind.name
    colour, x = FACTS[kind].colour, GRID[::2]
    dot = f"x1:x x2:x y1:y-{kind} y2:y-{kind}"
    y, band = curve.y[::2].astype(float), ""
    second = curve.slope[::2].astype(float)
    if as_gate:
        second = np.minimum(y**LAST, 9)  # 9 is far above the chart
        band = f'<path d="M{-EDGE} {SHARES[0]}H{EDGE}V{SHARES[1]}H{-EDGE}z" fill="{tint(GREY, 0.15)}"/>'
    return (
        f'<svg viewBox="{-EDGE} -3 {2 * EDGE} 4.9" preserveAspectRatio="none" aria-hidden="true">'
        f'<g transform="scale(1 -1)">{band}<path d="M{-EDGE} 0H{EDGE}M0 -2V3" stroke="{tint(GREY, 0.4)}"/>'
        + polyline(x, second.round(2), INK, 1.2, 'stroke-dasharray="2 3"')
        + polyline(x, y.round(2), colour, 2.4)
        + f'<line data-set="{dot}" stroke="{colour}" stroke-width="9"/></g></svg>'
    )


def side_by_side(shown: Sequence[Probed], chosen: tuple[str, ...], as_gate: bool) -> Markup:
    tiles = "".join(
        f'<button data-click="{curve.kind}" aria-pressed="{str(curve.kind in chosen).lower()}">'
        f"{_name(curve)}{_sketch(curve.f, as_gate)}{'' if as_gate else _strip(curve.f)}"
        f"{_numbers(curve.kind, as_gate)}</button>"
        for curve in shown
    )
    dotted = f"what a memory of 1 becomes in {LAST} steps" if as_gate else "its slope"
    memories = {f"memory-{each.kind}": [each.y**LAST] for each in shown if as_gate}
    key = (
        f"<small class='chart-key'>The solid line is the output, and the dotted line is {dotted}. All have "
        f"one scale, with x from −{EDGE} to {EDGE}. Click one to choose it.</small>"
    )
    return Markup(
        "Side by side",
        f"Each function on a small chart of its own, with {dotted}.",
        f'{_STYLE}<div class="readings side-by-side">{tiles}{key}</div>',
        values=_values(shown) | memories,
        heading=False,
        on_click=lambda kind: {SHOW: tuple(k for k in FACTS if (k in chosen) != (k == kind))},
    )


def probe_caption(tangents: bool, adjustable: bool) -> str:
    """Why the slope matters, and the key to the strips."""
    swatch = '<i class="flat-key {}"></i>'
    return (
        _STYLE
        + "The short straight lines show the slopes. " * tangents
        + "In training, a gradient is multiplied by the slope.<br>"
        f"{swatch.format('saturated')} <b>Saturated</b>: the slope is within {FLAT} of 0, so little gradient "
        f"gets through. {swatch.format('dead')} <b>Dead</b>: it is 0, so none does."
        + " Set <b>α and β</b> under More settings."
        * adjustable
    )
