"""The pieces that every view is built from: a panel that fits its room, and words as strips of cells."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from looplab.lessons.kit.declare.scene import Frames, Markup
from looplab.lessons.kit.declare.settings import Changes
from looplab.lessons.kit.stage.palette import SERIES
from looplab.lessons.kit.stage.styles import styles
from looplab.lessons.kit.text import clip, for_html, format_number
from looplab.lessons.layouts.controls import SENTENCE
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, TALL, WIDE, Layout, in_order
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch

NAMES = {RNN: "RNN", CNN1D: "CNN1D", TALL: "CNN2D along height", WIDE: "CNN2D along width"}
AXES = {"B": "sentence", "1": "channel", "T": "word", "V": "number"}  # what each one counts
CORNER = ROWS, WORDS, NUMBERS = 6, 12, 6  # the part of a large batch that is drawn
LINE = 1.4  # a cell's height in em, as in the style sheet


@cache
def styles_of(sheet: str) -> str:
    """The shared styles and one view's. Each panel has its own, so that it can be saved as a picture."""
    here = Path(__file__).parent
    return styles(here / "cells.css", here / f"{sheet}.css")


def panel(
    title: str,
    alt: str,
    html: str,
    room: tuple[float, float],
    sheet: str,
    *,
    width: float = 1,
    height: int = 300,
    heading: bool = True,
    values: Mapping[str, Frames] | None = None,
    on_click: Callable[[str], Changes] | None = None,
) -> Markup:
    """`room` is the content's width and height in em. Its type is scaled until that fills the panel."""
    fitted = f'<div class="lay fit {sheet}" style="--w:{room[0]:.1f};--h:{room[1]:.1f}">{html}</div>'
    return Markup(
        title,
        alt,
        styles_of(sheet) + fitted,
        width=width,
        height=height,
        heading=heading,
        stretch=True,
        values=values or {},
        on_click=on_click,
    )


def tile(count: int, one: tuple[float, float], aspect: float) -> tuple[int, float, float]:
    """How many tiles abreast come out largest in a box of this aspect, and their width and height in all."""
    choices = [(n, n * one[0], math.ceil(count / n) * one[1]) for n in range(1, count + 1)]
    return min(choices, key=lambda choice: max(choice[1] / aspect, choice[2]))


@lru_cache(maxsize=4096)
def number(given: float | np.floating[Any]) -> str:
    """Short enough for a cell: 0.35, −2, 120."""
    value = float(given)
    if not abs(value) < 100:
        return format_number(value, 2)
    return f"{round(value, 2 if abs(value) < 10 else 1) + 0.0:g}".replace("-", "−")


def numbers(values: Iterable[float], more: bool = False) -> str:
    """A cell for each value. `more` adds one that stands for those left out."""
    return "".join(f"<i>{number(value)}</i>" for value in values) + "<i>…</i>" * more


def word(text: str, longest: int = 9) -> str:
    return for_html(text if len(text) <= longest else clip(text, longest))


def ems(text: str) -> float:
    """Roughly how wide a text is."""
    return sum(
        0.32 if letter in "fijlrt.,'!" else 0.85 if letter in "mw" else 0.55 if letter < "\u2000" else 1
        for letter in text
    )


def colour(index: int) -> str:
    """The class that gives a sentence, word or kernel its colour."""
    return f"c{index % len(SERIES)}"


def marks(batch: SentenceBatch, row: int, step: int, kind: str = "") -> str:
    """The attributes that colour a word's cells by sentence, mark padding, and light them all together."""
    look = colour(row) if step < len(batch.words[row]) else "pad"
    return f'class="{kind} {look}" data-link="w{row}-{step}"'


def name(batch: SentenceBatch, row: int, step: int, longest: int = 9) -> str:
    """The word at a position in the batch."""
    return word(batch.words[row][step], longest) if step < len(batch.words[row]) else "pad"


def shape(entries: Iterable[object]) -> str:
    return "[" + ", ".join(map(str, entries)) + "]"


def index(layout: Layout) -> str:
    """Where a word's vector is, with the fields that `each_word` fills."""
    return shape(in_order(layout.axes, "{row}", "{step}", ":", 0))


def sizes(batch: SentenceBatch) -> dict[str, int]:
    """The size of each axis, under its letter."""
    return dict(zip("BTV1", (*batch.padded.shape, 1), strict=True))


def corner(batch: SentenceBatch, most: Sequence[int] = CORNER) -> tuple[int, int, int]:
    """How many sentences, words and numbers of a vector are drawn."""
    rows, steps, size = map(min, batch.padded.shape, most)
    return rows, steps, size


def each_word(batch: SentenceBatch, form: str, part: Sequence[int], played: bool = False) -> list[str]:
    """A line for `telling` about every word that is drawn: its name, then `form` with its row and step."""
    return [
        f"<div {marks(batch, row, step, 'told')}{f' data-frames={frame}' * played}>"
        f"<b>{name(batch, row, step, 12)}</b> {form.format(row=row, step=step)}</div>"
        for frame, (row, step) in enumerate(product(*map(range, part)))
    ]


def telling(lines: Iterable[str], hint: str) -> str:
    """Each of `lines` has the class "told", and shows while its word is lit. Until then the hint does."""
    return f'<div class="lay"><div class="telling">{"".join(lines)}<div class="hint">{hint}</div></div></div>'


def sentence_menu(batch: SentenceBatch, row: int) -> str:
    """Chooses the sentence to follow. Give its panel `follow` as `on_click`."""
    options = "".join(
        f'<option value="{each}"{" selected" * (each == row)}>{each}: '
        f"{word(' '.join(words[:20]), 34)}</option>"
        for each, words in enumerate(batch.words)
    )
    return f'<label class="menu">Sentence <select>{options}</select></label>'


def follow(row: str) -> Changes:
    return {SENTENCE: row}
