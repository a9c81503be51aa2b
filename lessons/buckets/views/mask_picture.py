"""A padded batch, with two lanes under it in which one sentence is computed without and with its mask.

Everything stands in one grid, so a position keeps its column from the word down to its bar.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from looplab.lessons.buckets.controls import EXTRA_PADDING, ROW
from looplab.lessons.buckets.model.masked_batch import Outcome, PaddedBatch
from looplab.lessons.buckets.views.mask_working import WORKINGS, exact, powers, result_text
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, for_html, format_number, percent


def mask_picture(batch: PaddedBatch, alt: str, html: str, operation: str = "") -> Markup:
    """Without an `operation`, `html` is the batch alone.

    There is room for the most padding, so that no cell moves while the slider adds some.
    """
    used, room = batch.x.shape[1], int(batch.mask.sum(axis=1).max()) + EXTRA_PADDING.most
    sizes = f"--used:{used};--room:{room};--rows:{1 + len(batch.x)}"
    kind = "softmax" * (operation == "softmax") if operation else "batch-only"
    return Markup(
        "Mask",
        alt,
        f"{styles_beside(__file__)}<div class='mask-picture {kind}' style={sizes}>{html}</div>",
        stretch=bool(operation),
        heading=False,
        height=440,
        on_click=lambda row: {ROW: int(row)},
    )


def batch_html(batch: PaddedBatch, operation: str, outcomes: Sequence[Outcome], followed: int) -> str:
    """A row for each sentence, which ends with its result in each of `outcomes`."""
    working, numbers = WORKINGS[operation], np.abs(batch.x) if operation == "loss" else batch.x
    html = f"<p class=title><b>The batch</b>, with each cell’s {working.number}</p>"
    if outcomes:
        html += f"<p class=ends><small>{working.column}</small><b>no mask</b> <b>mask</b></p>"
    for row, sentence in enumerate(batch.sentences):
        words = [f"<small>{for_html(clip(word, 20))}</small>" for word in sentence.words]
        cells = [
            f"{words[n] if n < len(words) else '<small>pad</small>'} {exact(x)}"
            for n, x in enumerate(numbers[row].tolist())
        ]
        ends = [each.of_sentence[row] for each in outcomes]
        results = " ".join(
            f"<b>{exact(end) if operation == 'loss' else result_text(operation, end)}</b>" for end in ends
        )
        opening = _choosable(row, row == followed) if outcomes else "<div class='line sentence'><i></i>"
        html += f"{opening} {_cells(cells, batch.mask[row])}<p class=ends>{results}</p></div>"
    return html


def _choosable(row: int, is_followed: bool) -> str:
    """Opens a sentence's row, which takes a click. Its button does the same from the keyboard."""
    return (
        f"<div class='line sentence{' followed' * is_followed}' data-click={row + 1}>"
        f"<button data-changes={ROW.key} aria-pressed={str(is_followed).lower()} "
        f"aria-label='Follow sentence {row + 1}'>{row + 1}</button>"
    )


def lanes_html(batch: PaddedBatch, operation: str, outcomes: tuple[Outcome, Outcome], row: int) -> str:
    plain, masked = outcomes
    # The masked lane's scale depends on the words alone. The other has the same, unless its bars need more.
    scale = [0.0, *masked.cells[row, batch.mask[row]].tolist(), masked.result(row)]
    wider = scale + plain.cells[row].tolist() + [plain.result(row)] * (operation != "softmax")
    return _lane(batch, operation, plain, row, wider, False) + _lane(
        batch, operation, masked, row, scale, True
    )


def _lane(
    batch: PaddedBatch, operation: str, outcome: Outcome, row: int, scale: list[float], is_masked: bool
) -> str:
    working, is_word = WORKINGS[operation], batch.mask[row]
    name, title = ("masked", "With the mask") if is_masked else ("unmasked", "Without the mask")
    lines = _line("mask", map(str, is_word.astype(int)), is_word, "mask") if is_masked else ""
    if operation == "softmax":
        lines += _line("eˣ", map(format_number, powers(batch, outcome, row)), is_word, "powers")
    lines += _bars(outcome, row, is_word, scale, has_level=operation != "softmax")
    texts = map(percent if operation == "softmax" else exact, outcome.cells[row].tolist())
    result = result_text(operation, outcome.result(row))
    lines += _line("x·mask" if is_masked and operation == "mean" else working.bars, texts, is_word, "values")
    return (
        f'<div class="lane {name}" data-part="{name}"><p class=title><b>{title}:</b> '
        f"{working.calculation(batch, outcome, row, is_masked)}</p> "
        f"<p class=result><small>{working.result}</small> <b>{result}</b></p> {lines}</div>"
    )


def _bars(outcome: Outcome, row: int, is_word: Iterable[bool], scale: list[float], has_level: bool) -> str:
    """A bar for each cell that takes part. A dashed line across them is at the height of the result."""
    top, span = max(scale), (max(scale) - min(scale)) or 1

    def depth(value: float) -> str:
        return f"{(top - value) / span:.1%}"

    def bar(value: float) -> str:
        start = f"top:{depth(0)}" if value < 0 or top == 0 else f"bottom:{1 - top / span:.1%}"
        return f"<i style={start};height:{abs(value) / span:.1%}></i>"

    bars = [bar(value) for value in outcome.cells[row, outcome.counted[row]].tolist()]
    level = f"<hr style=--level:{depth(outcome.result(row))};--across:{len(bars)}>" * has_level
    return f"<div class='line bars' style=--zero:{depth(0)}><i></i>{_cells(bars, is_word)}{level}</div>"


def _line(label: str, texts: Iterable[str], is_word: Iterable[bool], part: str) -> str:
    return f'<div class="line {part}" data-part="{part}"><i>{label}</i> {_cells(texts, is_word)}</div>'


def _cells(contents: Iterable[str], is_word: Iterable[bool]) -> str:
    pairs = zip(contents, is_word, strict=False)  # a masked lane has no bars for its padding
    return "".join(f"<span>{html}</span> " if word else f"<em>{html}</em> " for html, word in pairs)
