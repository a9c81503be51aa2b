"""One filter's arithmetic in each window, with enough decimals to be checked on a calculator."""

from dataclasses import dataclass

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.text import format_number
from looplab.lessons.layouts.views import cells

DECIMALS = range(2, 8)  # of a window's numbers: from those of the sentence's cells to all that float32 holds


@dataclass(frozen=True)
class Worked:
    """A filter at work in some windows. Every product and sum is exact for the numbers that are printed."""

    windows: Floats  # [windows, K, V]
    weights: Floats  # [K, V]
    bias: float

    @property
    def products(self) -> Floats:
        return self.windows * self.weights

    @property
    def sums(self) -> Floats:
        return np.asarray(self.products.sum(axis=(1, 2)))


def worked(windows: Floats, weights: Floats, bias: float, scores: Floats) -> Worked:
    """Round each window to the fewest decimals that still give the score which its feature map prints."""
    tenths = weights.astype(np.float64).round(1)

    def rounded(window: Floats, score: float) -> Floats:
        for decimals in DECIMALS:
            printed = window.astype(np.float64).round(decimals)
            if cells.number((printed * tenths).sum() + bias) == cells.number(score):
                break
        return printed

    return Worked(np.array(list(map(rounded, windows, scores))), tenths, bias)


def _exact(value: float) -> str:
    return format_number(round(value, DECIMALS.stop), 12)


def sums(work: Worked) -> str:
    """A sentence for each window, which shows on its frame."""
    subject = "The product is" if work.weights.size == 1 else f"The {work.weights.size:,} products add up to"
    return "".join(
        f'<span data-frames="{frame}" data-only>{subject} {_exact(total)}. Adding the bias of '
        f"{_exact(work.bias)} gives {_exact(total + work.bias)}. The ReLU "
        f"{'turns this into' if round(total + work.bias, DECIMALS.stop) < 0 else 'keeps this as'} "
        f"<strong>{_exact(max(total + work.bias, 0))}</strong>. </span>"
        for frame, total in enumerate(work.sums.tolist())
    )


def products(work: Worked, words: list[list[str]], row: int, followed: int) -> Markup:
    """`words` names the columns of each window, in HTML."""
    _, width, size = work.windows.shape
    more = size > cells.PLACES

    def grid(values: Floats, look: str, frame: int | None = None) -> str:
        only = "" if frame is None else f' data-frames="{frame}" data-only'
        strips = "".join(
            '<div class="word">'
            + "".join(
                f'<i data-link="p{word}-{place}">{_exact(value)}</i>' for place, value in enumerate(vector)
            )
            + f"{'<i>…</i>' * more}</div>"
            for word, vector in enumerate(values[:, : cells.PLACES].tolist())
        )
        return f'<div class="across products {look}"{only}>{strips}</div>'

    headings = "".join(
        f'<div class="columns {cells.colour(row)}" data-frames="{frame}" data-only>'
        f"{''.join(f'<b>{name}</b>' for name in names)}</div>"
        for frame, names in enumerate(words)
    )
    html = (
        f"<p>the numbers in the window</p>{headings}"
        + "".join(grid(window, cells.colour(row), frame) for frame, window in enumerate(work.windows))
        + f"<p>× the weights of filter {followed}</p>{grid(work.weights, 'c3')}<p>= the products</p>"
        + "".join(grid(each, "c5", frame) for frame, each in enumerate(work.products))
    )
    room = max(4.2 * width + 1, 15), 3 * (cells.LINE * (min(size, cells.PLACES) + more) + 2.1) + cells.LINE
    alt = "The window's numbers, the filter's weights, and their products cell by cell."
    return cells.panel("The products", alt, html, room, "kernel")
