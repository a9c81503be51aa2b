"""The batch as a block that turns.

Its markup is the same in every format, and the format arrives as a few CSS variables. The browser therefore
keeps the block when the format changes, and moves each word to its new place.
"""

from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.layouts.model.layouts import RNN, Layout
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import cells


def block(batch: SentenceBatch, layout: Layout) -> Markup:
    rows, steps, size = cells.corner(batch)
    letters = max(3 * size - 2, 1)  # that fit on a word's bar
    bars = "".join(
        f'<div {cells.marks(batch, row, step, "bar3")} style="--b:{row};--t:{step}">'
        f"<i></i><b><s>{cells.name(batch, row, step, letters) if size > 1 else ''}</s></b></div>"
        for row in range(rows)
        for step in range(steps)
    )
    frames = "".join(f'<div class="channel" style="--b:{row}"></div>' for row in range(rows))
    axes = "".join(
        f'<div class="axis axis-{axis}"><span data-show="{axis}"></span></div>' for axis in cells.AXES
    )
    html = (
        f'<div class="space" data-turn tabindex="0" role="img" aria-label="The tensor. Arrow keys turn it." '
        f'style="--rows:{rows};--steps:{steps};--size:{size}" '
        'data-set="--down:down --by-step:by_step --image:image"><div '
        f'class="solid3">{bars}{frames}{axes}</div></div>'
    )
    sizes = dict(zip("BTV1", (*batch.padded.shape, 1), strict=True))
    labels = {
        axis: [f"axis {layout.axes.index(axis)}: {name} ({sizes[axis]})" if axis in layout.axes else ""]
        for axis, name in cells.AXES.items()
    }
    pose = {"down": layout.words_down, "by_step": layout is RNN, "image": "1" in layout.axes}
    wide, tall = max(1.3 * steps, size), max(1.06 * steps, size)  # room for either way up
    return cells.panel(
        "The tensor",
        "The batch in three dimensions. Each word is a bar of cells, and padding is hollow.",
        html,
        (0.81 * wide + 1.77 * rows + 1.6, 0.94 * tall + 0.2 * size + 0.83 * rows + 1.8),
        "block",
        values=labels | {key: [int(on)] for key, on in pose.items()},
    )
