"""The functions as a table, with their names in each framework."""

from functools import lru_cache
from math import isinf

from looplab.engine.activations.functions import Activation, Function, LSTMActivation, SmoothKind
from looplab.lessons.activations.controls import SHOW, any_function
from looplab.lessons.activations.model.saturation import largest_slope, suits_a_gate, value_range
from looplab.lessons.activations.views.catalogue import FACTS, formula_of, name_of, nd4j_name
from looplab.lessons.activations.views.small_spaces import listed
from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.stage.table import Cell, Row, table
from looplab.lessons.kit.text import for_html, format_number

_COLUMNS = "Formula", "Range", "Largest slope", "PyTorch", "Keras", "ONNX", "ND4J"
_STYLE = styles_beside(__file__)


def function_table(settings: Settings) -> Scene:
    functions = [any_function(settings, kind.name) for kind in (*LSTMActivation, *SmoothKind)]
    rows = [row for f in functions for row in _rows(f, f.kind.name in settings[SHOW])]
    gates = listed([name_of(f) for f in functions if suits_a_gate(f)])
    bounded = sum(not any(map(isinf, value_range(f))) for f in functions)
    return Scene(
        f"Of the {len(functions)} functions, {bounded} are bounded on both sides, and only "
        f"{gates} stay from 0 to 1, as a gate should.",
        [
            [
                Markup(
                    "Functions",
                    "Each function's formula, range and largest slope, and its name in each framework.",
                    _STYLE + table(("Function", *_COLUMNS), rows, {"class": "function-table"}),
                    heading=False,
                )
            ]
        ],
        table=lambda: _numbers(functions),
    )


def _numbers(functions: list[Function]) -> Columns:
    lowest, highest = zip(*map(value_range, functions), strict=True)
    return {
        "function": [name_of(f) for f in functions],
        "formula": [formula_of(f) for f in functions],
        "lowest": lowest,
        "highest": highest,
        "largest_slope": [largest_slope(f) for f in functions],
    }


@lru_cache(maxsize=64)
def _rows(f: Function, chosen: bool) -> tuple[Row, ...]:
    """The function's row, and under it a note if the frameworks differ."""
    facts = FACTS[f.kind.name]
    cells = (
        for_html(formula_of(f)),
        " to ".join(map(format_number, value_range(f))),
        format_number(largest_slope(f)),
        facts.pytorch or "none",
        facts.keras or "none",
        facts.onnx,
        f"{f.kind.value} {nd4j_name(f.kind)}" if isinstance(f, Activation) else "none",
    )
    row = [
        Cell(name_of(f), {"style": f"color:{facts.colour}"}),
        *(Cell(cell, {"data-label": label}) for label, cell in zip(_COLUMNS, cells, strict=True)),
    ]
    shade = "chosen" if chosen else ""
    last = {"class": f"{shade} ends-function"}
    if not facts.difference:
        return (Row(row, last),)
    note = Cell(facts.difference, {"class": "differs", "colspan": len(cells)})
    return Row(row, {"class": shade}), Row(["", note], last)
