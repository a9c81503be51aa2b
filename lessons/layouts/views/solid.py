"""A batch as a solid block, in SVG. Each word is a bar of cells, and its name stands on the end of its bar.

The front is the first sentence, and (0, 0) is its top left corner. Later sentences lie behind it. A column
ends on the top of the block and a row ends on its right side, so no name is hidden or turned.
"""

from dataclasses import dataclass
from itertools import accumulate
from math import log10

from looplab.lessons.kit.text import counted
from looplab.lessons.layouts.model.layouts import RNN, Layout
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views import cells

WIDE, HIGH = 54, 36  # a cell, in the drawing's units. The text has a size of 21.
ROWS, WORDS, LETTERS = 5, 10, 10  # the most that are drawn
# So that the text stays large, there is this much room for the columns of a CNN1D block, and for those
# together with the depth of a CNN2D block beside it.
WIDEST, BOTH = 620, 780
NUMBERED = 4  # a longer vector is drawn as ruled cells, without its numbers
THICKEST = 4.4  # the room for a vector, in cells. It is the same for every size, so a drag keeps its scale.
STEP_GAP = 12  # between the time steps of an RNN

Point = tuple[int, int]


@dataclass(frozen=True)
class Solid:
    """Where the parts of one block are."""

    down: bool  # each word is a row
    size: int  # of a vector
    thick: int  # the length of a bar
    starts: list[int]  # of each word, along the sentence
    lengths: list[int]
    depths: list[Point]  # the corner of each sentence's front, and last that of the block's back

    @property
    def front(self) -> Point:
        long = self.starts[-1] + self.lengths[-1]
        return (self.thick, long) if self.down else (long, self.thick)

    def bar(self, row: int, step: int) -> tuple[int, int, int, int]:
        """The x, y, width and height of a word's cells."""
        (x, y), start, length = self.depths[row], self.starts[step], self.lengths[step]
        return (x, y + start, self.thick, length) if self.down else (x + start, y, length, self.thick)

    def face(self, row: int, step: int, on_top: bool) -> tuple[str, Point]:
        """The outline and the middle of a bar's top, or of its right side."""
        x, y, wide, high = self.bar(row, step)
        (x0, y0), (x1, y1) = self.depths[row : row + 2]
        dx, dy = x1 - x0, y1 - y0
        if on_top:
            return f"M{x} {y}h{wide}l{dx} {dy}h{-wide}z", (x + (wide + dx) // 2, y + dy // 2)
        return f"M{x + wide} {y}v{high}l{dx} {dy}v{-high}z", (x + wide + dx // 2, y + (high + dy) // 2)


def room_for_names(batch: SentenceBatch) -> list[list[int]]:
    """[rows, steps] The width that each word needs. It has only the sentences and words that are drawn."""

    def needs(word: str) -> int:
        return max(WIDE, 10 + sum(11 if letter < "\u2e80" else 21 for letter in word[:LETTERS]))

    steps = min(batch.padded.shape[1], WORDS)
    widths = [[*map(needs, words[:steps]), *[WIDE] * (steps - len(words))] for words in batch.words[:ROWS]]

    def fitting(rows: int) -> list[list[int]]:
        """These sentences, with as many words as there is room for."""
        for count in range(steps, 0, -1):
            part = [row[:count] for row in widths[:rows]]
            columns = sum(map(max, zip(*part, strict=True)))
            if columns <= min(WIDEST, BOTH - sum(map(max, part))):
                break
        return part

    # Sentences after the third give way, until five words fit.
    choices = [fitting(rows) for rows in range(len(widths), min(len(widths), 3) - 1, -1)]
    return next((part for part in choices if len(part[0]) >= min(steps, 5)), choices[-1])


def index(widths: list[list[int]], size: int, layout: Layout) -> Solid:
    down = layout.words_down
    thick = round(
        (WIDE if down else HIGH) * min(size, NUMBERED + log10(max(size / NUMBERED, 1)) / 5, THICKEST)
    )
    lengths = [HIGH if down else max(column) for column in zip(*widths, strict=True)]
    starts = list(accumulate((length + STEP_GAP * (layout is RNN) for length in lengths[:-1]), initial=0))
    if down:
        depths = [(x, -14 * row) for row, x in enumerate(accumulate(map(max, widths), initial=0))]
    else:
        depths = [(16 * row, -HIGH * row) for row in range(len(widths) + 1)]
    return Solid(down, size, thick, starts, lengths, depths)


def drawing(batch: SentenceBatch, layout: Layout, widths: list[list[int]], played: bool) -> tuple[str, int]:
    """The SVG and its width. If it is `played`, each word has a frame, in reading order."""
    solid, rows, steps = index(widths, batch.padded.shape[2], layout), len(widths), len(widths[0])
    values = batch.padded[:rows, :steps, : solid.size * (solid.size <= NUMBERED)].tolist()
    faces, bars = [], []
    for step in range(steps):
        for row in range(rows):
            frame = f' data-frames="{row * steps + step}"' * played
            if layout is RNN or step == (0 if solid.down else steps - 1):
                side = solid.face(row, step, on_top=solid.down)[0]
                faces.append(f'<path {cells.marks(batch, row, step, "side")}{frame} d="{side}"/>')
            outline, (x, y) = solid.face(row, step, on_top=not solid.down)
            faces.append(
                f"<g {cells.marks(batch, row, step, 'end')}{frame}{' data-behind' * bool(row)}>"
                f'<path d="{outline}"/><text x="{x}" y="{y + 7}">'
                f"{cells.name(batch, row, step, LETTERS)}</text></g>"
            )
            marks = cells.marks(batch, row, step, "vector behind" if row else "vector front") + frame
            # A browser skips a hidden <svg>, but still styles all of a hidden <g>.
            tag = "svg" if row else "g"
            bars.append((row, f"<{tag} {marks}>{_vector(solid, row, step, values[row][step])}</{tag}>"))
    # A bar behind the front shows only while it is lit, and must then be drawn over the front.
    parts = "".join(faces) + "".join(bar for _, bar in sorted(bars)) + _axes(batch, layout, solid)
    (wide, high), (deep, rise), has_channel = solid.front, solid.depths[-1], "1" in layout.axes
    if solid.down:
        left, right = -88, round(THICKEST * WIDE) + max(deep, 130) + 4
        top, bottom = min(rise, -48) - 4, high + 42
    else:
        left, right = -104, max(wide + max(deep, 96 * has_channel) + 2, 240)
        top, bottom = min(rise, -56) - 4, round(THICKEST * HIGH) + 42
    width = right - left
    return f'<svg viewBox="{left} {top} {width} {bottom - top}">{parts}</svg>', width


def _vector(solid: Solid, row: int, step: int, values: list[float]) -> str:
    """One wide, dashed line rules the bar into cells, however many there are."""
    x, y, wide, high = solid.bar(row, step)
    pitch = solid.thick / solid.size
    rule = min(pitch / 3, 1.5)
    if solid.down:
        line = f'd="M{x} {y + high // 2}h{wide}" style="stroke-width:{high}"'
        middles = [(x + WIDE * index + WIDE // 2, y + high // 2) for index in range(len(values))]
    else:
        line = f'd="M{x + wide // 2} {y}v{high}" style="stroke-width:{wide}"'
        middles = [(x + wide // 2, y + HIGH * index + HIGH // 2) for index in range(len(values))]
    numbers = "".join(
        f'<text x="{across}" y="{down + 7}">{cells.number(value)}</text>'
        for (across, down), value in zip(middles, values, strict=True)
    )
    return (
        f'<path d="M{x} {y}h{wide}v{high}h{-wide}z"/>'
        f'<path class="rules" {line} stroke-dasharray="{rule:.3f} {pitch - rule:.3f}"/>{numbers}'
    )


def _axes(batch: SentenceBatch, layout: Layout, solid: Solid) -> str:
    """A labelled line along each axis. While it is lit, so is one run of cells along that axis."""
    (wide, high), (deep, rise), (dx, dy) = solid.front, solid.depths[-1], solid.depths[1]
    sizes, on_top = cells.sizes(batch), not solid.down
    runs = {
        "B": "".join(solid.face(row, 0, on_top)[0] for row in range(len(solid.depths) - 1)),
        "T": "".join(solid.face(0, step, on_top)[0] for step in range(len(solid.starts))),
        "V": "M0 0h{}v{}H0z".format(*solid.bar(0, 0)[2:]),
        "1": f"M0 0h{wide}v{high}H0z",
    }

    drawn = sizes | {"B": len(solid.depths) - 1, "T": len(solid.starts)}

    def axis(name: str, line: str, x: int, y: int, at_the_left: bool = False) -> str:
        words = counted(sizes[name], cells.AXES[name]).split()
        if drawn[name] < sizes[name]:
            words.append(f"({drawn[name]} here)")
        if at_the_left:
            top = y + 19 - 23 * len(words) // 2
            label = "".join(
                f'<text class="left" x="{x}" y="{top + 23 * index}">{word}</text>'
                for index, word in enumerate(words)
            )
        else:
            label = f'<text x="{x}" y="{y}">{" ".join(words)}{", one at a time" * (layout is RNN)}</text>'
        return (
            f'<g class="axis" data-link="axis-{name}"><path class="run" d="{runs[name]}"/>'
            f'<path d="{line}"/>{label}</g>'
        )

    upright, level = layout.axes[-2], layout.axes[-1]
    lines = [
        axis(upright, f"M-6 1h-6V{high - 1}h6", -16, high // 2, at_the_left=True),
        axis(level, f"M1 {high + 6}v6H{wide - 2}v-6", wide // 2, high + 36),
    ]
    if solid.down:
        line = f"M{wide + 4} {high + 5}v6l{deep - 5} {rise}v-6"
        lines.append(axis("B", line, wide + max(deep // 2, 60) + 14, high + 40 + rise // 4))
        lines.append(axis("1", f"M0 -6v-6l{dx} {dy}v6", dx // 2 - 14, dy - 18))
    else:
        lines.append(axis("B", f"M-6 -3h-6l{deep} {rise + 3}h6", deep // 2 - 27, rise // 2 - 8, True))
        if "1" in layout.axes:
            lines.append(axis("1", f"M{wide + 6} {high}h6l{dx} {dy}h-6", wide + 50, high + 24))
    return "".join(lines)
