"""A batch's flat slices: a table of numbers for each sentence."""

from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.text import clip
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import cells

ASPECT = 1.2  # of the panel beside the block, on a laptop and a phone alike


def slices(
    batch: SentenceBatch,
    heading: str,
    words_down: bool = True,
    masked: bool = True,
    part: tuple[int, int] = (cells.ROWS, cells.WORDS),
) -> Markup:
    """`part` is the most sentences and words to draw."""
    rows, steps, size = cells.corner(batch, (*part, cells.NUMBERS))
    more = size < batch.padded.shape[2]
    drawn = batch.padded[:rows, :steps, :size].tolist()
    ruler = "".join(f"<i>{index}</i>" for index in range(size)) + "<i></i>" * more + "<u>mask</u>" * masked
    tables = []
    for row in range(rows):
        strips = "".join(
            f"<div {cells.marks(batch, row, step, 'word')}{' tabindex=0' * (step < len(batch.words[row]))}>"
            f"<b>{cells.name(batch, row, step, 7)}</b>{cells.numbers(drawn[row][step], more)}"
            f"{f'<u>{int(step < batch.lengths[row])}</u>' * masked}</div>"
            for step in range(steps)
        )
        label = f"[{row}]" if len(batch.words) > 1 else ""
        head = f'<div class="word ruler {cells.colour(row)}"><b>{label}</b>{ruler}</div>'
        tables.append(f'<div class="{"down" if words_down else "across"}">{head}{strips}</div>')

    names = [clip(word, 7) for words in batch.words[:rows] for word in words[:steps]]
    widest = max(3.9, 0.5 + max(map(cells.ems, names)))
    if words_down:
        wide, tall = widest + 0.3 + 2.55 * (size + more + masked) + 1, cells.LINE * (steps + 1) + 0.6
    else:
        wide, tall = 3.4 * (steps + 1) + 1, cells.LINE * (size + more + masked + 1) + 0.9
    # Too much for the panel scrolls down rather than sideways.
    abreast, wide, tall = cells.tile(rows, (wide, tall), ASPECT if rows * wide * tall < 1500 else 0.1)
    return cells.panel(
        "The numbers and the mask" if masked else "The numbers",
        "One table of numbers for each sentence." + " Its mask is 1 at a word, and 0 at padding." * masked,
        f'<p>{heading}</p><div class="tiles" style="--abreast:{abreast};--name:{widest:.1f}em">'
        f"{''.join(tables)}</div>",
        (max(wide, 22), tall + 1.8),
        "slices",
    )
