"""A table with a row for each step and a column for each term, to check a calculation by hand."""

import re
from collections.abc import Mapping

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.adam.views.drawn_run import GRADIENT, MEAN, SIZE, STEP
from looplab.lessons.adam.views.markup import ButtonPanel, coloured
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.table import Cell, Row, table
from looplab.lessons.kit.text import format_number

_HEADINGS = {
    "rate": "lr",
    "gradient": coloured("gradient", GRADIENT),
    "g": coloured("g, as used", GRADIENT),
    "m": coloured("m", MEAN),
    "v": coloured("v", SIZE),
    "v_used": coloured("largest v", SIZE),
    "m_hat": coloured("m / c₁", MEAN),
    "v_hat": coloured("v / c₂", SIZE),
    "direction": coloured("β m + g", MEAN),
    "step": coloured("step", STEP),
    "w": "new w",
}


def steps_table(terms: Mapping[str, Floats]) -> Markup:
    """A term is [T], or [T, n] for n weights. The row of the scrubbed step is marked."""
    header = [Cell(_HEADINGS.get(key, key), {"data-part": key}) for key in terms]
    names = [re.sub("<.*?>", "", cell.html) for cell in header]  # a phone shows them above each number
    rows = [
        Row(
            [
                Cell(_numbers(each, 6 if key == "t" else 4), {"data-term": name})
                for key, name, each in zip(terms, names, row, strict=True)
            ],
            {"data-frames": frame},
        )
        for frame, row in enumerate(zip(*terms.values(), strict=True))
    ]
    return ButtonPanel().markup("Table", "Each term of each step.", table(header, rows, {"class": "steps"}))


def _numbers(values: Floats, digits: int) -> str:
    written = [format_number(value, digits) for value in np.ravel(values).tolist()]
    return written[0] if len(written) == 1 else f"({', '.join(written)})"
