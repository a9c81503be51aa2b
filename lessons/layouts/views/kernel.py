"""A kernel slides over a sentence or a typed matrix: its window, the products, the output and the pool."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.downloads import Columns, stacked
from looplab.lessons.kit.declare.scene import Frames, Markup, Scene, Scrubber, slot
from looplab.lessons.kit.declare.settings import Changes, Settings
from looplab.lessons.kit.stage.styles import styles
from looplab.lessons.kit.text import clip, counted
from looplab.lessons.layouts import controls as c
from looplab.lessons.layouts.batch import chosen_convolution, followed_row, make_batch
from looplab.lessons.layouts.model.convolution import Convolution
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.model.text_cnn import Pooled
from looplab.lessons.layouts.views import cells, notes
from looplab.lessons.layouts.views.products import Worked, exact, worked

FILTERS = 4  # that are drawn
CORNER, TYPED_CORNER = (20, cells.NUMBERS), (24, 20)  # the rows and columns that are drawn of an input
EXAMPLE: Changes = {c.MATRIX: "1, 2, 0, 1\n0, 1, 3, 2\n2, 0, 1, 1", c.KERNEL: "2, 1\n0, -1", c.BIAS: 0.0}
# The boxes are emptied and not reset, since a reset in a step of a lecture brings back the step's numbers.
BACK: Changes = {c.MATRIX: "", c.KERNEL: ""} | dict.fromkeys([c.BIAS, *c.ACROSS])


@dataclass(frozen=True)
class Drawn:
    """The part of a convolution that there is room for."""

    settings: Settings
    convolution: Convolution
    batch: SentenceBatch | None  # None for a typed input
    filters: list[int]
    followed: int
    scores: Floats  # [drawn filters, rows, columns] the whole outputs
    unmasked: Pooled
    masked: Pooled
    corner: tuple[int, ...]  # rows and columns of the padded input
    windows: tuple[int, ...]  # rows and columns of an output

    @property
    def changed(self) -> list[bool]:
        """For each drawn filter, whether the batch's padding changes a pool that has no mask."""
        return list(np.abs(self.unmasked.values - self.masked.values) > 1e-12)

    @property
    def row_names(self) -> list[str]:
        """For each drawn row of the padded input: its word, or the kind of zeros that it holds."""
        if self.batch is None:
            return [""] * self.corner[0]
        padding, steps = self.convolution.down.padding, self.batch.padded.shape[1]
        words = self.batch.words[followed_row(self.batch, self.settings)][: self.corner[0]]
        names = ["edge"] * padding + words + ["pad"] * (steps - len(words)) + ["edge"] * padding
        return (names + ["fill"] * self.corner[0])[: self.corner[0]]


def kernel(settings: Settings) -> Scene:
    drawn = _drawn(settings)
    convolution, (rows, columns) = drawn.convolution, drawn.windows
    windows = np.array([convolution.window(row, column) for row, column in np.ndindex(rows, columns)])
    weights = convolution.kernels[drawn.followed]
    work = worked(windows, weights, convolution.bias, weights.shape[1] <= drawn.corner[1])
    # Typed numbers open on the first window, as a slide does, and a sentence on the one that matches best.
    values = np.maximum(drawn.scores[drawn.filters.index(drawn.followed), :rows, :columns], 0)
    start = 0 if settings[c.KERNEL] else int(values.argmax())
    return Scene(
        _summary(drawn),
        [[_slide(drawn), _products(drawn, work)], [_output_size(convolution, bool(settings[c.KERNEL]))]],
        scrubber=Scrubber("Window", range(len(work)), start=start, seconds=min(1.1 * len(work), 30)),
        caption=_caption(drawn),
        table=lambda: _table(chosen_convolution(settings)),
    )


def pool(settings: Settings) -> Scene:
    """For the experiment on pooling, which needs the room of the formula for the output's size."""
    scene = kernel(settings)
    return replace(scene, rows=scene.rows[:1])


def _drawn(settings: Settings) -> Drawn:
    convolution = chosen_convolution(settings)
    count = len(convolution.kernels)
    followed = min(settings[c.FILTER], count - 1)
    filters = sorted({*range(min(count, FILTERS) - (followed >= FILTERS)), followed})
    scores = np.array([convolution.scores(index) for index in filters])
    corner, windows = [], []
    for (_, size, width, slide), most in zip(
        convolution.axes, TYPED_CORNER if c.has_typed_numbers(settings) else CORNER, strict=True
    ):
        # One whole window is drawn, unless it is as wide as a long vector.
        corner.append(min(size + 2 * slide.padding, max(most, slide.span(width) * (slide.dilation > 1))))
        windows.append(max((corner[-1] - slide.span(width)) // slide.stride + 1, 1))
    batch = None if settings[c.MATRIX] else make_batch(settings)
    pools = convolution.pools(scores, settings[c.POOLING])
    return Drawn(
        settings, convolution, batch, filters, followed, scores, *pools, tuple(corner), tuple(windows)
    )


def _table(convolution: Convolution) -> Columns:
    rows, columns = np.indices(convolution.shape).reshape(2, -1)
    down, across = convolution.down, convolution.across
    starts = {"start": rows * down.stride - down.padding}
    if convolution.shape[1] > 1:
        starts["start_across"] = columns * across.stride - across.padding
    outputs = (convolution.scores(index).ravel() for index in range(len(convolution.kernels)))
    return stacked(
        "filter",
        {
            f: starts | {"score": scores, "after_relu": np.maximum(scores, 0)}
            for f, scores in enumerate(outputs)
        },
    )


def _summary(drawn: Drawn) -> str:
    convolution, settings = drawn.convolution, drawn.settings
    (rows, columns), (_, height, width) = convolution.shape, convolution.kernels.shape
    if drawn.batch is None or settings[c.KERNEL]:
        return (
            f"The {height} × {width} kernel fits in {counted(rows * columns, 'position')} of the "
            f"{' × '.join(map(str, convolution.x.shape))} input, so the output is {rows} × {columns}."
        )
    has = notes.zero_fill(drawn.batch, settings, [height]) + f"The kernel has {counted(rows, 'window')}"
    if convolution.own == rows:
        batched = len(drawn.batch.words) > 1
        return f"{has}." + " The batch's padding adds none, so the mask changes nothing." * batched
    changed, filters, pool = sum(drawn.changed), len(drawn.filters), f"the {settings[c.POOLING]}-pool"
    which = f" of {counted(changed, 'filter')}" * (filters > 1)
    outcome = f"padding changes {pool}{which}" if changed else f"{pool} would be the same this time"
    return f"{has}, {rows - convolution.own:,} of them from padding. Without the mask, {outcome}."


def _caption(drawn: Drawn) -> str:
    convolution, settings, batch = drawn.convolution, drawn.settings, drawn.batch
    sizes = (*convolution.padded.shape, len(convolution.kernels))
    caption = "The mask leaves out the striped results. " * (convolution.own < drawn.windows[0])
    caption += "“!” marks a pool that padding changes. " * any(drawn.changed)
    if c.is_trained(settings) and not settings[c.KERNEL]:
        caption += "These weights are random, since only the network is trained. "
    caption += notes.last_instead(settings, c.FILTER, drawn.followed)
    caption += notes.left_out(sizes, (*drawn.corner, FILTERS), ("rows", "columns", "filters"))
    if batch:
        caption += notes.last_instead(settings, c.SENTENCE, followed_row(batch, settings))
        caption += notes.vectors_note(batch.texts)
    return caption


def _output_size(convolution: Convolution, both_axes: bool) -> Markup:
    rule = "⌊(input + 2 × padding − dilation × (kernel − 1) − 1) / stride⌋ + 1"
    lines = "".join(
        f"<span>{noun}s = ⌊({size} + 2 × {slide.padding} − {slide.dilation} × ({width} − 1) − 1) / "
        f"{slide.stride}⌋ + 1 = <strong>{answer}</strong></span> "
        for (noun, size, width, slide), answer in zip(
            convolution.axes, convolution.shape[: 1 + both_axes], strict=False
        )
    )
    html = f'<div class="output-size"><small>output = {rule}, where ⌊ ⌋ rounds down</small>'
    html = f"{styles(Path(__file__).with_name('output_size.css'))}{html}<p>{lines}</p></div>"
    alt = "The formula for the output's size, with the present numbers."
    return Markup("The output's size", alt, html, heading=False, stays=True)


def _cell_width(texts: list[str]) -> float:
    """In em."""
    return max(0.52 * max(map(len, texts)) + 0.6, 2.2)


def _slide(drawn: Drawn) -> Markup:
    convolution, settings, (rows, columns) = drawn.convolution, drawn.settings, drawn.windows
    down, across, (_, height, width) = convolution.down, convolution.across, convolution.kernels.shape
    grid, cell = _input(drawn)
    # Without dilation the window is one frame. With it, each row or column that is read has its own.
    tall, wide = (
        1 if slide.dilation > 1 else min(size, drawn.corner[axis])
        for axis, (_, _, size, slide) in enumerate(convolution.axes)
    )
    frames = "".join(
        f'<s style="--row:{row};--column:{column}"></s>'
        for row in down.reads(0, height)[: height if down.dilation > 1 else 1]
        for column in across.reads(0, width)[: width if across.dilation > 1 else 1]
    )
    outputs, output_width = _outputs(drawn)
    typed = c.has_typed_numbers(settings)
    top = cells.sentence_menu(drawn.batch, followed_row(drawn.batch, settings)) if drawn.batch else ""
    top += (
        f'<button data-click="{"back" if typed else "own"}" data-changes="matrix kernel">'
        f"{'Back to the sentence' if typed else 'Use your own numbers'}</button>"
    )
    has_mask = convolution.own < convolution.shape[0]
    pool = "ReLU, then " * bool(settings[c.KERNEL]) + f"{settings[c.POOLING]}-pool"
    labels = [f"{pool} with no mask", f"{pool} with the mask"] if has_mask else [pool]
    lines = drawn.corner[0] + 1.35 * len(labels)
    sizes = f"--cell:{cell:.1f}em;--lines:{lines:g};--tall:{tall};--wide:{wide};"
    sizes += f"--span:{down.span(height)};--stride:{down.stride}"
    html = (
        f'<div class="top">{top}</div><div class="track{" flat" * (columns == 1)}" '
        f'data-set="--down:down --across:across" style="{sizes};--columns:{columns}">'
        f'<div class="part"><p>input {cells.shape(convolution.x.shape)}</p>'
        f'<div class="down input{" named" * bool(drawn.batch)}">{grid}'
        f'<div class="window">{frames}</div></div>'
        f"{''.join(f'<small>{label}</small>' for label in labels)}</div>"
        f'<div class="part"><p></p><div class="funnel"></div></div>{outputs}</div>'
    )

    def clicked(value: str) -> Changes:
        if value.startswith("filter"):
            return {c.FILTER: value.removeprefix("filter")}
        return {"own": EXAMPLE, "back": BACK}.get(value) or cells.follow(value)

    room = 4.6 * bool(drawn.batch) + cell * drawn.corner[1] + 2.4 + output_width
    return cells.panel(
        "The kernel",
        "The input with the kernel's window on it. Beside it are the feature maps and their pools.",
        html,
        (max(room, 24), 1.4 * lines + 4.4),
        "kernel",
        width=1.55,
        heading=False,
        values={
            "down": [row * down.stride for row in range(rows) for _ in range(columns)],
            "across": [column * across.stride for column in range(columns)] * rows,
        },
        on_click=clicked,
    )


def _input(drawn: Drawn) -> tuple[str, float]:
    """The padded input's rows, and the width of a cell."""
    convolution, batch = drawn.convolution, drawn.batch
    top, left = convolution.down.padding, convolution.across.padding
    numbers = convolution.padded[: drawn.corner[0], : drawn.corner[1]].tolist()
    texts = [[cells.number(x) if batch else exact(round(x, 4)) for x in row] for row in numbers]
    more = "<i>…</i>" * (convolution.padded.shape[1] > drawn.corner[1])
    strips = []
    for step, (name, row) in enumerate(zip(drawn.row_names, texts, strict=True), -top):
        if batch and 0 <= step < batch.padded.shape[1]:
            marks = cells.marks(batch, followed_row(batch, drawn.settings), step, "word")
        else:
            marks = f'class="word {"c0" if 0 <= step < convolution.length else "pad"}"'
        inside = range(left, left + convolution.x.shape[1])
        body = "".join(f"<i{' class=pad' * (at not in inside)}>{text}</i>" for at, text in enumerate(row))
        strips.append(f"<div {marks}>{f'<b>{cells.word(name, 9)}</b>' * bool(batch)}{body}{more}</div>")
    return "".join(strips), _cell_width([text for row in texts for text in row])


def _outputs(drawn: Drawn) -> tuple[str, float]:
    """Each filter's feature map over its pools, and their width in all.

    A typed kernel's map is drawn before the ReLU, since that is what a slide or an exercise gives.
    """
    convolution, (rows, columns) = drawn.convolution, drawn.windows
    is_typed = bool(drawn.settings[c.KERNEL])

    def written(value: float) -> str:
        return exact(value) if is_typed and abs(round(value, 4) - value) < 1e-9 else cells.number(value)

    scores = drawn.scores[:, :rows, :columns].reshape(len(drawn.scores), -1)
    maps = [list(map(written, each)) for each in (scores if is_typed else np.maximum(scores, 0)).tolist()]
    cell = max(_cell_width([text for each in maps for text in each]), 3.5 if columns == 1 else 0)
    parts = []
    for at, (index, texts) in enumerate(zip(drawn.filters, maps, strict=True)):
        looks: dict[int, str] = {}
        pools = ""
        both = (drawn.unmasked, " fooled" * bool(drawn.changed[at])), (drawn.masked, "")
        for pooled, fooled in both if convolution.own < convolution.shape[0] else both[1:]:
            link = ""
            if pooled.winners is not None:  # the pool and the window that won it light up together
                row, column = divmod(int(pooled.winners[at]), convolution.shape[1])
                if column < columns:
                    looks[row * columns + column] = fooled or " won"
                    link = f' data-link="m{index}-{row * columns + column}"'
            pools += f'<i class="pool won{fooled}"{link}>{written(float(pooled.values[at]))}</i>'
        body = " ".join(
            f'<i class="{"pad" * (frame // columns >= convolution.own)}{looks.get(frame, "")}" '
            f'data-link="m{index}-{frame}" data-frames="{frame}">{text}</i>'
            for frame, text in enumerate(texts)
        )
        is_followed = index == drawn.followed
        marks = f'data-click="filter{index}" aria-pressed="{str(is_followed).lower()}"'
        button, label = (
            f"<button {marks}>filter {index}</button>",
            f"<p>output {cells.shape(convolution.shape)}</p>",
        )
        parts.append(
            f'<div class="part map c3{" followed" * is_followed}" style="--cell:{cell:.1f}em">'
            f"{label if is_typed else button}<div>{body}</div>{pools}</div>"
        )
    return "".join(parts), len(parts) * (columns * (cell + 0.1) + 0.4)


def _products(drawn: Drawn, work: list[Worked]) -> Markup:
    """The numbers of every window are sent once, and the player writes them into three grids."""
    height, width = work[0].weights.shape
    shown, names = min(width, drawn.corner[1]), drawn.row_names
    values: dict[str, Frames] = {
        "sum": [each.sum_in_words for each in work],
        "relu": [exact(max(each.score, 0)) for each in work],
    }
    if drawn.batch:
        reads = (drawn.convolution.down.reads(at // drawn.windows[1], height) for at in range(len(work)))
        values["words"] = [f": “{clip(' '.join(names[row] for row in rows), 19)}”" for rows in reads]
    texts: list[str] = []

    def grid(name: str, look: str, numbers: list[Floats]) -> str:
        strips = []
        by_cell = np.array(numbers)[:, :, :shown].transpose(1, 2, 0).tolist()
        for row, across in enumerate(by_cell):
            strip = ""
            for column, by_window in enumerate(across):
                values[f"{name}{row}-{column}"] = printed = list(map(exact, by_window))
                texts.extend(printed)
                strip += f'<i data-link="p{row}-{column}" data-show="{name}{row}-{column}"></i>'
            strips.append(f'<div class="word">{strip}{"<i>…</i>" * (shown < width)}</div>')
        return f'<div class="down products {look}">{"".join(strips)}</div>'

    colour = cells.colour(followed_row(drawn.batch, drawn.settings) if drawn.batch else 0)
    which = "the kernel" if drawn.settings[c.KERNEL] else f"the weights of filter {drawn.followed}"
    grids = (
        f"<p>the window{slot('words') * bool(drawn.batch)}</p>"
        f"{grid('x', colour, [each.window for each in work])}"
        f"<p>× {which}</p>{grid('k', 'c3', [each.weights for each in work])}"
        f"<p>= the products</p>{grid('p', 'c5', [each.products for each in work])}"
    )
    cell = _cell_width(texts)
    html = (
        f'<div class="grids" style="--cell:{cell:.1f}em">{grids}</div>'
        f'<p class="sum">{slot("sum")}<br>The ReLU gives {slot("relu", tag="strong")}.</p>'
    )
    room = (
        max(cell * (shown + (shown < width)), 17 if drawn.batch else 0.5 * max(map(len, values["sum"])) + 1),
        4.2 * height + 8.6,
    )
    alt = "The window's numbers, the filter's weights, their products cell by cell, and the sum."
    return cells.panel("The products", alt, html, room, "kernel", heading=False, values=values)
