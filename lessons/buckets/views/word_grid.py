"""Batches with a word in each cell, large enough to read and to count."""

from collections.abc import Sequence
from dataclasses import dataclass

from looplab.engine.batching.equations import share_of_padding
from looplab.lessons.buckets.views.colours import COLOURS
from looplab.lessons.buckets.views.wording import padding_count
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, for_html, percent


@dataclass(frozen=True)
class WordRow:
    """One text. `colour` is its index in `COLOURS`."""

    words: Sequence[str]
    colour: int = 0


Batch = Sequence[WordRow]


def _width(batch: Batch) -> int:
    return max(len(row.words) for row in batch)


def words_and_cells(batches: Sequence[Batch]) -> tuple[int, int]:
    words = sum(len(row.words) for batch in batches for row in batch)
    return words, sum(len(batch) * _width(batch) for batch in batches)


def word_grid(title: str, batches: Sequence[Batch], across: int) -> Markup:
    """The batches under one another, with room for `across` cells, above their count."""
    words, cells = words_and_cells(batches)
    name = "This batch" if len(batches) == 1 else f"These {len(batches)} batches"
    share = share_of_padding(words, cells)
    return Markup(
        title,
        f"A row for each text and a cell for each word, or other token. {padding_count(words, cells)}.",
        f"{styles_beside(__file__)}<div class=word-grid><div class=batches style='--across:{across}'>"
        f'{"".join(map(_batch, batches))}</div><div class=share data-part="count">{name} '
        f"<b>{percent(share)}</b> "
        f"<i style='--share:{share:.1%}'></i>{padding_count(words, cells)}</div></div>",
    )


def _cell(word: str) -> str:
    return f"<span{' class=long' * (len(word) > 10)}>{for_html(clip(word, 20))}</span> "


def _batch(batch: Batch) -> str:
    rows = ""
    for row in batch:
        cells = "".join(map(_cell, row.words))
        if missing := _width(batch) - len(row.words):
            cells += f"<div data-part=\"padding\" style='--cells:{missing}'>{'<em>pad</em> ' * missing}</div>"
        rows += f"<div class=text style='--colour:{COLOURS[row.colour]}'>{cells}</div>"
    return f"<div class=batch>{rows}</div>"
