"""Batches with a word in each cell, large enough to read and to count."""

from collections.abc import Sequence
from dataclasses import dataclass

from looplab.lessons.buckets.views.colours import COLOURS
from looplab.lessons.buckets.views.wording import padding_count, percent
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, for_html


@dataclass(frozen=True)
class WordRow:
    """One text. `colour` is its place in `COLOURS`, and on `frame` the row is outlined."""

    words: Sequence[str]
    colour: int = 0
    frame: int | None = None


Batch = Sequence[WordRow]


def _width(batch: Batch) -> int:
    return max(len(row.words) for row in batch)


def words_and_cells(batches: Sequence[Batch]) -> tuple[int, int]:
    words = sum(len(row.words) for batch in batches for row in batch)
    return words, sum(len(batch) * _width(batch) for batch in batches)


def word_grid(title: str, batches: Sequence[Batch], across: int, beside: str = "") -> Markup:
    """The batches under one another, with room for `across` cells, and their count.

    `beside` is more HTML to stand beside them. Without it they are drawn larger, above the count.
    """
    words, cells = words_and_cells(batches)
    name = "This batch" if len(batches) == 1 else f"These {len(batches)} batches"
    count = share_box("count", name, 1 - words / cells if cells else 0, padding_count(words, cells))
    kind = "word-grid" if beside else "word-grid large"
    return Markup(
        title,
        f"A row for each text and a cell for each word, or other token. {padding_count(words, cells)}.",
        f"{styles_beside(__file__)}<div class='{kind}'><div class=batches style='--across:{across}'>"
        f"{''.join(map(_batch, batches))}</div><div class=shares>{count}{beside}</div></div>",
    )


def share_box(part: str, name: str, share: float, note: str) -> str:
    return (
        f"<div data-part=\"{part}\">{name} <b>{percent(share)}</b> <i style='--share:{share:.1%}'></i>"
        f"<small>{note}</small></div>"
    )


def _cell(word: str) -> str:
    return f"<span{' class=long' * (len(word) > 10)}>{for_html(clip(word, 20))}</span> "


def _batch(batch: Batch) -> str:
    rows = ""
    for row in batch:
        cells = "".join(map(_cell, row.words))
        if missing := _width(batch) - len(row.words):
            cells += f"<div data-part=\"padding\" style='--cells:{missing}'>{'<em>pad</em> ' * missing}</div>"
        marks = "" if row.frame is None else f" data-frames={row.frame} data-link=text{row.frame}"
        rows += f"<div class=text{marks} style='--colour:{COLOURS[row.colour]}'>{cells}</div>"
    return f"<div class=batch>{rows}</div>"
