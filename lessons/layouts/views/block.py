"""A panel of blocks: for each layout its shape, the solid, and a line about the word or axis that is lit."""

from collections.abc import Sequence

from looplab.lessons.kit.declare.scene import Markup
from looplab.lessons.kit.text import counted
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, Layout
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import cells, solid

# What the layer takes each of its axes for.
ROLES = {
    RNN: ("the batch", "the inputs of one step", "time"),
    CNN1D: ("the batch", "the channels", "the length"),
}
IMAGE_ROLES = ("the batch", "the channels", "the image's height", "the image's width")


def blocks(title: str, batch: SentenceBatch, layouts: Sequence[Layout], played: bool = False) -> Markup:
    widths = solid.room_for_names(batch)
    figures = []
    for layout in layouts:
        svg, width = solid.drawing(batch, layout, widths, played)
        lines = cells.each_word(batch, f"x{cells.index(layout)}", (len(widths), len(widths[0])), played)
        hint = f"Each {batch.texts.unit} is a {'row' if layout.words_down else 'column'}."
        # Shares in proportion to the widths give all the blocks one scale.
        figures.append(
            f'<figure style="flex-grow:{width}">{_heading(batch, layout)}<div class="drawing">{svg}</div>'
            f"{cells.telling([*lines, *_about_axes(layout)], hint)}</figure>"
        )
    # The keyboard stops at each word once, in the first block.
    figures[0] = figures[0].replace('<g class="end c', '<g tabindex="0" class="end c')
    names = " and as ".join(cells.NAMES[layout] for layout in layouts)
    several = " several" * (len(layouts) > 1)
    return Markup(
        title,
        f"The batch as {names}. Each word is a bar of cells in a block, and padding is grey.",
        f'{cells.styles_of("block")}<div class="lay blocks{several}">{"".join(figures)}</div>',
        height=300,
        heading=False,
        stretch=True,
    )


def drawn(batch: SentenceBatch) -> tuple[int, int]:
    """How many sentences and words a block shows."""
    widths = solid.room_for_names(batch)
    return len(widths), len(widths[0])


def _heading(batch: SentenceBatch, layout: Layout) -> str:
    sizes = cells.sizes(batch)
    numbers = "<b>,</b> ".join(
        f'<span data-link="axis-{axis}" tabindex="0"><b>{sizes[axis]}</b> '
        f"<small>{counted(sizes[axis], cells.AXES[axis]).split()[1]}</small></span>"
        for axis in layout.axes
    )
    return f"<figcaption><strong>{layout.format.name}</strong> <b>[</b>{numbers}<b>]</b></figcaption>"


def _about_axes(layout: Layout) -> list[str]:
    roles = zip(layout.axes, ROLES.get(layout, IMAGE_ROLES), strict=True)
    lines = {"1": f"{layout.format.name} has no such axis."}
    lines |= {axis: f"Axis {number}: {role}" for number, (axis, role) in enumerate(roles)}
    return [f'<div class="told" data-link="axis-{axis}">{line}</div>' for axis, line in lines.items()]
