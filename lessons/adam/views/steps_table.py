"""A table with a row for each step and a column for each term, to check a calculation by hand."""

import re
from collections.abc import Mapping

import numpy as np

from looplab.engine.checks import Floats, Ints
from looplab.lessons.adam.views.drawn_run import GRADIENT, MEAN, SIZE, STEP
from looplab.lessons.adam.views.markup import ButtonPanel, coloured
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.styles import styles_beside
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
    "decay": "decay, −lr λ w",
    "w": "new w",
}


def steps_table(terms: Mapping[str, Floats], digits: Mapping[str, Ints]) -> Markup:
    """A term is [T], or [T, n] for n weights. The row of the scrubbed step is marked.

    `digits` has an array of the same shape for each term that may need more than four.
    """
    digits = {key: np.full(term.shape, 6 if key == "t" else 4) for key, term in terms.items()} | {**digits}
    header = [Cell(_HEADINGS.get(key, key), {"data-part": key}) for key in terms]
    names = [re.sub("<.*?>", "", cell.html) for cell in header]  # a phone shows them above each number
    rows = [
        Row(
            [
                Cell(_numbers(each, digits[key][frame]), {"data-term": name})
                for key, name, each in zip(terms, names, row, strict=True)
            ],
            {"data-frames": frame},
        )
        for frame, row in enumerate(zip(*terms.values(), strict=True))
    ]
    html = styles_beside(__file__) + table(header, rows, {"class": "steps"})
    return ButtonPanel().markup("Table", "Each term of each step.", html)


def _numbers(values: Floats, digits: Ints) -> str:
    written = list(map(format_number, np.ravel(values).tolist(), np.ravel(digits).tolist()))
    return written[0] if len(written) == 1 else f"({', '.join(written)})"
