"""What the experiments show before the prediction: the input, and nothing of the result."""

from itertools import islice

from looplab.lessons.kit.declare.scene import Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import make_batch, read_texts
from looplab.lessons.layouts.views import cells
from looplab.lessons.layouts.views.slices import slices


def padded_batch(settings: Settings) -> Scene:
    """Without the mask, whose shape and effect are what the experiments ask about."""
    batch = make_batch(settings)
    lengths = " and ".join(map(str, batch.lengths))
    summary = f"The sentences have {lengths} words. Rows of zeros, marked “pad”, make them equally long."
    return Scene(summary, [[slices(batch, "", masked=False)]])


def known_words(settings: Settings) -> Scene:
    texts = read_texts(settings)
    known = iter(texts.found.known)
    lines = "".join(
        f'<div class="review {cells.colour(row)}"><div>'
        + "".join(
            f'<span class="chip">{cells.word(word, 14)}'
            f"<small>{'has a' if found else 'no'} vector</small></span>"
            for word, found in zip(words, islice(known, len(words)), strict=True)
        )
        + "</div></div>"
        for row, words in enumerate(texts.tokens)
    )
    alt = "The words of each review, each marked with whether it has a vector."
    return Scene(
        f"The table has a vector for {texts.found.known.sum()} of the {len(texts.found.words)} words.",
        [[cells.panel("The reviews", alt, lines, (13, 6), "lookup", height=220)]],
    )
