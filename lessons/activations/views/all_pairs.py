"""Every gate activation against every cell activation."""

from dataclasses import replace
from functools import lru_cache
from math import isinf, log10

from looplab.engine import Activation
from looplab.engine.activations.functions import SIGMOID, TANH
from looplab.lessons.activations.controls import MEASURE, function, setup_of
from looplab.lessons.activations.model.cells import Setup, run_cell
from looplab.lessons.activations.model.reach import (
    EXPLODES_ABOVE,
    VANISHES_BELOW,
    every_pair,
    lstm_reach,
    verdict,
)
from looplab.lessons.activations.views.backwards import outcome_in_words, reach_chart
from looplab.lessons.activations.views.catalogue import NAMES
from looplab.lessons.activations.views.cell import overflow_in_words
from looplab.lessons.activations.views.small_spaces import short
from looplab.lessons.activations.views.time_series import time_series
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.scene import Markup, Scene, Scrubber
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.declare.shared_controls import CELL, GATE
from looplab.lessons.kit.stage.palette import BLUE, GREEN, ORANGE, RED, tint
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.stage.table import Cell, table
from looplab.lessons.kit.text import format_number

KINDS = list(NAMES)
# Each class of result has a colour, and a sign that stands in for the number on a phone.
CLASSES = {
    "vanishes": (BLUE, "↓"),
    "holds": (GREEN, "✓"),
    "explodes": (ORANGE, "↑"),
    "under 10": (GREEN, "✓"),
    "10 or more": (ORANGE, "↑"),
    "overflows": (RED, "∞"),
}
_LIMITS = {"vanishes": f" (under {VANISHES_BELOW:g})", "explodes": f" (over {EXPLODES_ABOVE:g})"}
_SAME_COLUMNS = (
    "<br>These weights ignore h, so the cell activation has no effect on the gradient. With random weights "
    "it has one."
)
_STYLE = styles_beside(__file__)


def all_pairs(settings: Settings) -> Scene:
    setup, measure = setup_of(settings), settings[MEASURE]
    choices = tuple(function(settings, kind) for kind in KINDS)
    # The grid is the same whichever pair is loaded, so a click on it finds it in the cache.
    grid = _grid(replace(setup, gate=SIGMOID, cell=TANH), choices)[measure]
    gate, cell = settings[GATE], settings[CELL]
    classes = [kind for kind, _ in grid.values()]
    good = "holds" if measure == "gradient" else "under 10"
    run = run_cell(setup)
    if measure == "gradient":
        reach = lstm_reach(run)
        what, result = "The gradient that reaches the start holds", f"it {outcome_in_words(reach)}"
        chart, scrubber = reach_chart({"LSTM": reach}), Scrubber("Steps back", range(len(reach)))
    else:
        what = "The size of the memory c stays under 10"
        result = f"it reaches {format_number(abs(run.values['c']).max())}"
        chart, scrubber = time_series(run, {"f": 2, "c": 4}), Scrubber("Step", range(1, run.steps + 1))

    alt = "A table with a row for each gate activation and a column for each cell activation."
    return Scene(
        f"{what} for {classes.count(good)} of the {len(grid)} pairs. With {NAMES[gate]} gates and "
        f"{NAMES[cell]} in the cell, {'the LSTM overflows' if run.overflow else result}.",
        [
            [
                Markup(
                    "All pairs", alt, _table(grid, (gate, cell)), width=2.1, heading=False, on_click=_clicked
                ),
                replace(chart, title="The chosen pair", width=1, heading=True),
            ]
        ],
        scrubber=scrubber,
        caption=_key(
            ("vanishes", "holds", "explodes") if measure == "gradient" else ("under 10", "10 or more")
        )
        + _SAME_COLUMNS * (measure == "gradient" and setup.has_one_route),
        warning=overflow_in_words(run),
        table=lambda: _columns(setup, choices),
    )


def _clicked(pair: str) -> Changes:
    gate, cell = pair.split()
    return {GATE: gate, CELL: cell}


# By gate and cell: the result's class, and its square in the table.
Grid = dict[tuple[str, str], tuple[str, Cell]]


@lru_cache(maxsize=32)
def _grid(setup: Setup, choices: tuple[Activation, ...]) -> dict[str, Grid]:
    pairs = every_pair(setup, choices)
    return {
        measure: {
            (gate, cell): _entry(measure, value)
            for gate, row in zip(KINDS, values.tolist(), strict=True)
            for cell, value in zip(KINDS, row, strict=True)
        }
        for measure, values in (("gradient", pairs.gradient), ("memory", pairs.largest_c))
    }


def _columns(setup: Setup, choices: tuple[Activation, ...]) -> Columns:
    pairs = every_pair(setup, choices)
    return {
        "gate": [gate for gate in KINDS for _ in KINDS],
        "cell": [*KINDS] * len(KINDS),
        "gradient": pairs.gradient.ravel(),
        "largest_c": pairs.largest_c.ravel(),
    }


def _entry(measure: str, value: float) -> tuple[str, Cell]:
    kind = verdict(value) if measure == "gradient" else "under 10" if value < 10 else "10 or more"
    kind = "overflows" if isinf(value) else kind
    colour, sign = CLASSES[kind]
    depth = min(abs(log10(value)), 12) / 12 if value else 1
    opacity = 0.38 if colour == GREEN else 0.12 + 0.36 * depth
    shade = {"style": f"background:{tint(colour, round(opacity, 2))}"}
    return kind, Cell(f"<span>{short(value)}</span><i>{sign}</i>", shade)


def _table(grid: Grid, chosen: tuple[str, str]) -> str:
    def square(gate: str, cell: str) -> Cell:
        _, plain = grid[gate, cell]
        current = {"aria-current": "true"} if (gate, cell) == chosen else {}
        return Cell(plain.html, {"data-click": f"{gate} {cell}", **current, **plain.attributes})

    corner = Cell("<b>cell →<br>gates ↓</b>", {"class": "corner"})
    return _STYLE + table(
        [corner, *(f"<span>{name}</span>" for name in NAMES.values())],
        ([NAMES[gate], *(square(gate, cell) for cell in KINDS)] for gate in KINDS),
        {"class": "pairs"},
    )


def _key(classes: tuple[str, ...]) -> str:
    keys = (
        f'<span class="pairs-key"><span style="background:{tint(CLASSES[kind][0], 0.38)}">'
        f"{CLASSES[kind][1]}</span> {kind}{_LIMITS.get(kind, '')}</span>"
        for kind in (*classes, "overflows")
    )
    return _STYLE + " &nbsp; ".join([*keys, "Click a square to choose its pair."])
