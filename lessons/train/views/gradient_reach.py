"""Pointing at a word colours the earlier words by the size of their gradient."""

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.stage.styles import styles_beside
from looplab.lessons.kit.text import clip, for_html, format_number

STYLE = styles_beside(__file__)


def gradient_reach(words: list[str], sizes: Floats) -> Markup:
    """`sizes` [t, s] is the gradient from word t at word s. It may cover only the first words.

    Each word holds its number for every position, and the style sheet shows those that are lit.
    """
    count = len(sizes)
    largest = np.where(np.isfinite(sizes), sizes, 0).max(axis=1, keepdims=True)
    shares = np.nan_to_num(sizes / np.where(largest > 0, largest, 1), nan=0, posinf=1)
    boxes = []
    for s, word in enumerate(words[:count]):
        numbers = "".join(
            f'<small data-link="at{t}" style="--share:{shares[t, s]:.2f}">'
            f"{format_number(sizes[t, s], 2)}</small>"
            for t in range(s, count)
        )
        boxes.append(f'<span tabindex="0" data-link="at{s}">{for_html(clip(word, 30))}{numbers}</span>')
    note = (
        "Point at a word. Each number is the size of a gradient: how strongly that word's vector affects the "
        "output at the framed word."
    )
    if count < len(words):
        note += f" Only the first {count} words are shown."
    return Markup(
        "Gradient through the words",
        "For the word at which you point, the size of the gradient at each earlier word.",
        f'{STYLE}<div class="reach">{"".join(boxes)}</div><p>{note}</p>',
    )
