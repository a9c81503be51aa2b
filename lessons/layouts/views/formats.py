"""All four layouts side by side, each cut into the pieces that its layer sees, and what frameworks expect."""

from looplab.lessons.kit.declare.scene import Markup, Scene
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.stage.table import table
from looplab.lessons.kit.text import counted
from looplab.lessons.layouts.batch import make_batch
from looplab.lessons.layouts.model.layouts import CNN1D, LAYOUTS, RNN, Layout, in_order
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import cells, notes
from looplab.lessons.layouts.views.tables import word_rows

LAYERS = {RNN: ("LSTM", "LSTM"), CNN1D: ("Conv1d", "Conv1D")}
DRAWN = 4, 8, 6  # the most sentences, words and numbers of a vector
CUBE, DEEP = 20, 7  # a number's edge, and how far its depth goes up and to the right


def formats(settings: Settings) -> Scene:
    batch = make_batch(settings)
    rows, steps, size = batch.padded.shape
    summary = (
        f"One batch of {counted(batch.padded.size, 'number')} is {counted(steps, 'time step')} for "
        f"the RNN, {counted(size, 'channel')} for CNN1D, and {counted(rows, 'image')} for CNN2D."
    )
    sentences = "".join(
        '<span class="sentence">'
        + " ".join(
            f"<span {cells.marks(batch, row, step, 'chip')} tabindex=0>{cells.word(word, 12)}</span>"
            for step, word in enumerate(words[: DRAWN[1]])
        )
        + "</span> "
        for row, words in enumerate(batch.words[: DRAWN[0]])
    )
    pictures = {layout: _picture(batch, layout) for layout in LAYOUTS}
    widest = max(box[2] for _, box in pictures.values())  # one width for all, so that their cubes are alike
    html = "".join(
        _card(batch, layout, f'<svg viewBox="{x - (widest - wide) // 2} {y} {widest} {high}">{cubes}</svg>')
        for layout, (cubes, (x, y, wide, high)) in pictures.items()
    )
    cards = Markup(
        "Four layouts",
        "The batch in four layouts: cut into time steps, into channels, and into images either way up.",
        f'{cells.styles_of("formats")}<div class="lay formats">{html}</div>',
        height=270,
        heading=False,
        stretch=True,
    )
    left_out = notes.left_out(
        batch.padded.shape, cells.corner(batch, DRAWN), ("sentences", "words", "numbers")
    )
    return Scene(
        summary,
        [[cards], [_frameworks(batch)]],
        caption=f'<div class="lay words">Point at a word: {sentences}</div>{left_out}',
        table=lambda: word_rows(settings),
    )


def _card(batch: SentenceBatch, layout: Layout, picture: str) -> str:
    sizes = cells.sizes(batch)
    shape = cells.shape(f'<span data-link="axis-{axis}">{sizes[axis]}</span>' for axis in layout.axes)
    high, wide = (sizes[axis] for axis in layout.axes[-2:])
    pieces = {
        RNN: f"{counted(sizes['T'], 'step')}, read one at a time",
        CNN1D: f"{counted(sizes['V'], 'channel')} of length {sizes['T']}",
    }.get(layout, f"{counted(sizes['B'], 'image')}, {high} high and {wide} wide")
    lines = cells.each_word(batch, f"x{cells.index(layout)}", cells.corner(batch, DRAWN)[:2])
    mask = cells.shape(in_order(layout.mask_axes, *batch.padded.shape))
    return (
        f'<div class="card"><strong>{cells.NAMES[layout]}</strong><p class="shape">{shape}</p>'
        f'<div class="picture">{picture}</div>{cells.telling(lines, pieces)}'
        f'<p class="mask">mask <strong>{mask}</strong></p></div>'
    )


def _picture(batch: SentenceBatch, layout: Layout) -> tuple[str, tuple[int, int, int, int]]:
    """A cube for each number, and their box. Gaps cut the block into the pieces that the layer sees."""
    rows, steps, size = cells.corner(batch, DRAWN)
    along = CUBE + 13 * (layout is RNN)  # from one word to the next
    apart = CUBE + 18 * (layout is CNN1D)  # from one number of a vector to the next
    dx, dy = (27, 24) if "1" in layout.axes else (DEEP, DEEP)  # from one sentence to the next
    down, thin = layout.words_down, 3 if "1" in layout.axes else DEEP
    faces = {
        "top": f"h{CUBE}l{thin} {-thin}h{-CUBE}z",
        "side": f"m{CUBE} 0v{CUBE}l{thin} {-thin}v{-CUBE}z",
        "front": f"h{CUBE}v{CUBE}h{-CUBE}z",
    }
    # An empty group is lit together with any word, so the style sheet can dim all the others.
    links = " ".join(f"w{row}-{step}" for row in range(rows) for step in range(steps))
    words = [f'<g class="any-word" data-link="{links}"></g>']
    # What is drawn later covers what is behind it, below it or to its left.
    for row in reversed(range(rows)):
        for step in reversed(range(steps)) if down else range(steps):
            indices = [(apart * v, along * step) if down else (along * step, apart * v) for v in range(size)]
            corners = [f"M{x + dx * row} {y - dy * row}" for x, y in indices]
            paths = "".join(
                f'<path class="{face}" d="{faces[face].join(corners)}{faces[face]}"/>'
                for face in (("side", "top", "front") if down else faces)
            )
            words.append(f"<g {cells.marks(batch, row, step, 'cubes')}>{paths}</g>")
    long, thick = along * (steps - 1) + CUBE, apart * (size - 1) + CUBE
    wide, high = (thick, long) if down else (long, thick)
    right, top = wide + dx * (rows - 1) + thin, -dy * (rows - 1) - thin
    if layout is RNN:
        arrows = "".join(f"M{along * step + 14} {high + 11}h24m-6 -5l6 5l-6 5" for step in range(steps - 1))
        words.append(f'<path class="arrows" d="{arrows}"/>')
    bottom = high + 18 * (layout is RNN)
    return "".join(words), (-2, top - 2, right + 4, bottom - top + 4)


def _frameworks(batch: SentenceBatch) -> Markup:
    def expects(layout: Layout, layer: str, axes: str, call: str) -> str:
        move = "no change needed" if axes == layout.axes else call.format(layout.permutation(axes))
        return f"{layer} <strong>{cells.shape(in_order(axes, *batch.padded.shape))}</strong> <u>{move}</u>"

    rows = []
    for layout in LAYOUTS:
        pytorch, keras = LAYERS.get(layout, ("Conv2d", "Conv2D"))
        rows.append(
            [
                cells.NAMES[layout],
                expects(layout, pytorch, layout.pytorch, "x.permute{}"),
                expects(layout, keras, layout.keras, "ops.transpose(x, {})"),
            ]
        )
    html = table(["From", "PyTorch expects", "Keras expects"], rows, {"class": "lay frameworks"})
    alt = "For each layout, the shape that PyTorch and Keras expect, and the code that gives it."
    return Markup("PyTorch and Keras", alt, cells.styles_of("formats") + html, heading=False)
