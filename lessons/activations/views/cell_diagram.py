"""One LSTM cell, with the values of the scrubbed step on its wires. It is drawn to be read on a phone."""

from functools import lru_cache

import numpy as np

from looplab.engine import Activation
from looplab.engine.checks import Floats
from looplab.lessons.activations.controls import UNIT
from looplab.lessons.activations.model.cells import Setup, Weights
from looplab.lessons.activations.views.catalogue import WIRES, name_of
from looplab.lessons.activations.views.cell_numbers import for_diagram
from looplab.lessons.activations.views.diagram_parts import (
    SmallCurve,
    activation_options,
    arrow_head,
    label,
    node,
    picked,
)
from looplab.lessons.kit.declare.scene import Frames, Markup
from looplab.lessons.kit.stage.palette import GREY, INK, PAPER, RED, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import format_number

MEMORY, OUTPUT = WIRES["c"][0], WIRES["h"][0]
# The middle of each box, and the heights of the memory line, the gates' values, their boxes and the inputs.
COLUMNS, OUT_X, SUM_X = {"f": 66, "i": 152, "g": 238, "o": 324}, 400, 195
LINE_Y, VALUE_Y, BOX_Y, BUS_Y = 50, 160, 180, 306
BOX_WIDTH, CURVE = 80, SmallCurve(width=64, height=30, edge=6)

_STYLE = styles_beside(__file__)


def diagram(setup: Setup, wires: dict[str, Floats], unit: int) -> Markup:
    """`wires` has each of one unit's values, at every step."""
    units, wiring = setup.weights.units, _wiring(bool(setup.weights.peephole), setup.cell_clip)
    which = _unit_menu(unit, units) if units > 1 else ""
    return Markup(
        "The cell",
        "An LSTM cell. The old memory is multiplied by the forget gate, the input gate times the candidate "
        "is added, and the output gate times the activated memory is the output. Each box picks its "
        "activation.",
        f'{_STYLE}<svg class="lstm" viewBox="0 0 442 332">{wiring}'
        f"{_boxes(setup)}{_skipped(setup)}{which}</svg>",
        values=for_diagram(wires) | _shapes(setup, wires),
        stretch=True,
        width=1.45,
        height=300,
        heading=False,
        on_click=picked,
    )


def _shapes(setup: Setup, wires: dict[str, Floats]) -> dict[str, Frames]:
    """What moves in the drawing, in whole pixels."""

    def stacked(*names: str) -> Floats:
        return np.array([wires[name] for name in names])

    thick, boxes = (*"figoch", "old_c", "kept", "added", "out_c"), (*"fiog", "out")
    inputs, outputs = stacked("z_f", "z_i", "z_o", "z_g", "c"), stacked(*"fiog", "out_c")
    spans = np.array([CURVE.span(f) for f in (*[setup.gate] * 3, setup.cell, setup.out)]).T[..., None]
    dot_x, dot_y = CURVE.position(inputs, outputs, *spans)
    gates = outputs[:3]
    parts = {
        "w": (thick, 13.2 - 12 / (1 + abs(stacked(*thick)))),
        "x": (boxes, dot_x),
        "y": (boxes, dot_y),
        # A gate's pill fills as it opens, and is ringed where it is no longer a share.
        "open": ("fio", 66 * gates.clip(0, 1)),
        "odd": ("fio", (gates < 0) | (gates > 1)),
    }
    names = [f"{kind}-{name}" for kind, (each, _) in parts.items() for name in each]
    pixels = np.concatenate([rows for _, rows in parts.values()]).round().astype(int)
    return dict(zip(names, pixels.tolist(), strict=True))


def _unit_menu(unit: int, units: int) -> str:
    options = "".join(
        f'<option value="{UNIT.key}={k + 1}"{" selected" * (k == unit)}>unit {k + 1} of {units}</option>'
        for k in range(units)
    )
    frame = f'x="262" y="{BUS_Y + 2}" width="98" height="24"'
    return (
        f'<rect {frame} rx="8" fill="none" stroke="{GREY}"/>{arrow_head(354, BUS_Y + 17, 90, INK, 0.55)}'
        f'<foreignObject {frame}><select aria-label="{UNIT.label}" data-changes="{UNIT.key}" '
        f'style="--above:0px">{options}</select></foreignObject>'
    )


def _value(name: str, form: str = ".2f") -> str:
    return f'<tspan class="value" data-show="{name}" data-form="{form}"></tspan>'


def _about(name: str) -> str:
    """A result that the rounded numbers before it may not give exactly."""
    return f"≈ {_value(name)}"


def _wire(path: str, name: str, colour: str) -> str:
    """A wire that is as thick as its value is large."""
    return f'<path class="wire" d="{path}" stroke="{colour}" data-set="stroke-width:w-{name}"/>'


@lru_cache(maxsize=8)
def _pill(x: float, y: float, name: str, letter: str, colour: str) -> str:
    shape = f'x="{x - 33}" y="{y - 11}" height="22" rx="6"'
    outline = f'{shape} width="66" fill="none"'
    gate = (
        f'<rect {shape} fill="{tint(colour, 0.25)}" data-set="width:open-{name}"/><rect {outline} '
        f'stroke="{RED}" stroke-width="4" stroke-dasharray="4 2" data-set="opacity:odd-{name}"/>'
    )
    return (
        f'<rect {shape} width="66" fill="{PAPER}" stroke="{colour}" stroke-width="1.2"/>'
        + (gate if name in ("f", "i", "o") else "")
        + label(x, y + 5, f"{letter} {_value(name)}", INK)
    )


@lru_cache(maxsize=16)
def _wiring(peepholes: bool, clip: float | None) -> str:
    f, i, g, o = COLUMNS.values()
    colours = {name: WIRES[name][0] for name in COLUMNS}
    parts = [
        f'<path d="M2 {BUS_Y}H{o}" stroke="{GREY}" stroke-width="2"/>',
        label(2, BUS_Y + 20, f"input x {_value('x', '.4g')}", INK, "start"),
        label(112, BUS_Y + 20, f"old output h {_value('old_h')}", INK, "start"),
        _peepholes() if peepholes else "",
        _wire(f"M0 {LINE_Y}H{f}", "old_c", MEMORY),
        _wire(f"M{f} {LINE_Y}H{SUM_X}", "kept", MEMORY),
        _wire(f"M{SUM_X} {LINE_Y}H431M{OUT_X} {LINE_Y}V66", "c", MEMORY),
        arrow_head(442, LINE_Y, 0, MEMORY, 1.6),
        _wire(f"M{f} {BOX_Y}V{LINE_Y + 20}", "f", colours["f"]),
        arrow_head(f, LINE_Y + 12, -90, colours["f"], 1.3),
        _wire(f"M{i} {BOX_Y}V132q0 -16 16 -16H{SUM_X}", "i", colours["i"]),
        _wire(f"M{g} {BOX_Y}V132q0 -16 -16 -16H{SUM_X}", "g", colours["g"]),
        _wire(f"M{SUM_X} 116V{LINE_Y + 20}", "added", MEMORY),
        arrow_head(SUM_X, LINE_Y + 12, -90, MEMORY, 1.3),
        _wire(f"M{o} {BOX_Y}V{VALUE_Y}H362q12 0 20 8L{OUT_X} 186", "o", colours["o"]),
        _wire(f"M{OUT_X} 124V186", "out_c", MEMORY),
        _wire(f"M{OUT_X} 186V280", "h", OUTPUT),
        arrow_head(OUT_X, 291, 90, OUTPUT, 1.6),
        node(f, LINE_Y, "×", colours["f"]),
        node(SUM_X, 116, "×", colours["i"]),
        node(SUM_X, LINE_Y, "+", MEMORY),
        node(OUT_X, 186, "×", colours["o"]),
        label(208, 93, f"added {_about('added')}", MEMORY, "start"),
        _pill(OUT_X, 142, "out_c", "", MEMORY),
        label(OUT_X, BUS_Y + 2, "output h", OUTPUT) + label(OUT_X, BUS_Y + 20, _about("h"), OUTPUT),
    ]
    for x, words, value in (
        (2, "old memory c", _value("old_c")),
        (116, "kept", _about("kept")),
        (350, "new memory c", _value("c")),
    ):
        parts += [label(x, 17, words, MEMORY, "start"), label(x, 35, value, MEMORY, "start")]
    if clip:
        parts += [
            f'<rect x="216" y="{LINE_Y - 11}" width="62" height="22" rx="6" fill="{PAPER}" '
            f'stroke="{MEMORY}"/>',
            label(247, LINE_Y + 4, f"clip ±{format_number(clip, 2)}", MEMORY),
        ]
    return "".join(parts)


def _peepholes() -> str:
    path = f"M14 {LINE_Y}V200H26M14 132H104q5 0 5 5V200h3M300 {LINE_Y}V130L281 149V200h3"
    return (
        f'<path class="wire" d="{path}" stroke="{MEMORY}" stroke-width="1.3" stroke-dasharray="3 3"/>'
        + label(106, 126, "peepholes", MEMORY)
    )


def _boxes(setup: Setup) -> str:
    parts = []
    printed = _about if any(setup.weights.wr) or setup.weights.peephole else _value  # h and c are rounded
    for name, x in COLUMNS.items():
        colour, title = WIRES[name]
        f, role = (setup.cell, "cell") if name == "g" else (setup.gate, "gate")
        parts += [
            f'<path d="M{x} {BUS_Y + 1}V{BUS_Y - 10}" stroke="{GREY}" stroke-width="2"/>',
            arrow_head(x, BUS_Y - 13, -90, GREY, 0.8),
            _sum(x, BUS_Y - 17, setup.weights, name),
            label(x, BUS_Y - 32, printed(f"z_{name}"), INK),
            _box(x, BOX_Y, name, title, colour, f, role),
            _pill(x, VALUE_Y, name, name, colour),
        ]
    return "".join(parts) + _box(OUT_X, 66, "out", "", MEMORY, setup.out, "out")


def _sum(x: float, y: float, weights: Weights, name: str) -> str:
    """What a box is given, written out where there is one unit."""
    if weights.units > 1:
        return label(x, y, "weighted sum")
    k = "ifgo".index(name)
    peep = weights.peephole["ifo".index(name)] if weights.peephole and name != "g" else 0
    terms = {"x": weights.wx[k], "h": weights.wr[k], "c": peep, "": weights.bias[k]}
    text = " + ".join(
        (format_number(w).removesuffix("1") if abs(w) == 1 and of else format_number(w)) + of
        for of, w in terms.items()
        if w
    )
    text = text.replace("+ −", "− ") or "0"
    text = text if len(text) <= 13 else text.replace(" ", "")
    return label(x, y, text if len(text) <= 13 else "weighted sum")


@lru_cache(maxsize=128)
def _box(x: float, top: float, name: str, title: str, colour: str, f: Activation, role: str) -> str:
    """An activation: its curve with a dot at this step's input. The whole box is its picker."""
    height, left = 76 if title else 58, x - BOX_WIDTH / 2
    purpose = f"Activation of the {title or 'output'}"
    look = f'class="{"long-name" * (len(name_of(f)) >= 11)}" style="--above:{height - 22}px"'
    frame = f'x="{left}" y="{top}" width="{BOX_WIDTH}" height="{height}"'
    return (
        f'<rect {frame} rx="8" fill="{tint(colour, 0.07)}" stroke="{colour}" stroke-width="1.5" '
        f'data-part="{name}"/>'
        + label(x, top + 15, f'<tspan class="title">{title}</tspan>', colour)
        + f'<g transform="translate({x} {top + height - 22})">{CURVE.drawing(f, colour)}'
        + f'<circle r="4" fill="{INK}" stroke="{PAPER}" data-set="cx:x-{name} cy:y-{name}"/></g>'
        + arrow_head(left + BOX_WIDTH - 7, top + height - (8 if len(name_of(f)) < 11 else 19), 90, INK, 0.55)
        + f'<foreignObject {frame}><select aria-label="{purpose}" data-changes="{role}" {look}>'
        f"{activation_options(role, f)}</select></foreignObject>"
    )


def _skipped(setup: Setup) -> str:
    """Covers the gates on the padding steps that the LSTM skips."""
    if not (setup.pads and setup.use_lengths):
        return ""
    return (
        f'<g data-only data-frames="{setup.steps}-{setup.steps + setup.pads}" pointer-events="none">'
        f'<rect y="63" width="442" height="232" fill="{tint(PAPER, 0.9)}"/>'
        + label(221, 140, "Padding, skipped: c and h stay as they were.", INK, "value")
        + "</g>"
    )
