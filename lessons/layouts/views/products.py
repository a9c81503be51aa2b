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
    """A filter at work in some windows. Every product is exact for the numbers that are printed."""

    windows: Floats  # [windows, K, V] rounded for printing
    weights: Floats  # [K, V]
    bias: float
    sums: Floats  # [windows] of the products, without any rounding
    decimals: int  # of a printed sum

    @property
    def products(self) -> Floats:
        return self.windows * self.weights


def worked(windows: Floats, weights: Floats, bias: float) -> Worked:
    """Round each window to the fewest decimals whose products still add up to the sum that is printed."""
    exact, tenths = windows.astype(np.float64), weights.astype(np.float64).round(1)
    sums = (exact * tenths).sum(axis=(1, 2))
    # A sum has as many decimals as the bias, so that adding the two needs no further rounding.
    digits = next((each for each in DECIMALS if round(bias, each) == bias), DECIMALS[-1])
    is_drawn_whole = exact.shape[2] <= cells.NUMBERS  # or else nobody can add the products up

    def rounded(window: Floats, total: float) -> Floats:
        for decimals in DECIMALS:
            printed = window.round(decimals)
            if (
                not is_drawn_whole
                or abs((printed * tenths).sum() - round(total, digits)) < 0.499 / 10**digits
            ):
                break
        return printed

    return Worked(np.array(list(map(rounded, exact, sums))), tenths, bias, sums, digits)


def _exact(value: float) -> str:
    return format_number(round(value, DECIMALS.stop), 12)


def sums(work: Worked) -> str:
    """A sentence for each window, which shows on its frame. Every digit is one of the unrounded result."""
    subject = "The product is" if work.weights.size == 1 else f"The {work.weights.size:,} products add up to"
    sentences = []
    for frame, exact in enumerate(work.sums.tolist()):
        total = round(exact, work.decimals)
        about, score = "about " * (abs(total - exact) > 1e-9), round(total + work.bias, DECIMALS.stop)
        sentences.append(
            f'<span data-frames="{frame}" data-only>{subject} {about}{_exact(total)}. Adding the bias of '
            f"{_exact(work.bias)} gives {_exact(score)}. The ReLU "
            f"{'turns this into' if score < 0 else 'keeps this as'} "
            f"<strong>{_exact(max(score, 0))}</strong>. </span>"
        )
    return "".join(sentences)


def products(work: Worked, words: list[list[str]], row: int, followed: int) -> Markup:
    """`words` names the columns of each window, in HTML."""
    _, width, size = work.windows.shape
    more = size > cells.NUMBERS

    def grid(values: Floats, look: str, frame: int | None = None) -> str:
        only = "" if frame is None else f' data-frames="{frame}" data-only'
        strips = "".join(
            '<div class="word">'
            + "".join(
                f'<i data-link="p{word}-{index}">{_exact(value)}</i>' for index, value in enumerate(vector)
            )
            + f"{'<i>…</i>' * more}</div>"
            for word, vector in enumerate(values[:, : cells.NUMBERS].tolist())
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
    room = max(4.2 * width + 1, 15), 3 * (cells.LINE * (min(size, cells.NUMBERS) + more) + 2.1) + cells.LINE
    alt = "The window's numbers, the filter's weights, and their products cell by cell."
    return cells.panel("The products", alt, html, room, "kernel")
