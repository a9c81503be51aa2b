"""The network in SVG. The words run along the top, and each filter is a row that ends in the joined vector.

It is drawn twice, for a wide and for a narrow screen, and the style sheet shows one of the two.
"""

from collections.abc import Sequence
from textwrap import wrap

import numpy as np

from looplab.lessons.kit.text import clip, counted, for_html, percent
from looplab.lessons.layouts.batch import chosen_layout
from looplab.lessons.layouts.model.layouts import in_order
from looplab.lessons.layouts.views.cells import AXES, number, shape, word
from looplab.lessons.layouts.views.network.drawn import Drawn, Filter
from looplab.lessons.layouts.views.network.geometry import NARROW, WIDE, Geometry
from looplab.lessons.layouts.views.network.shapes import Box, curve, heat, rect, text

COLOURS = "c2", "c3", "c4", "c5", "c6"  # of the widths. Blue and orange are kept for a number's sign.
VECTORS_FRAME, FIRST_WINDOW_FRAME = 1, 2


def stages(drawn: Drawn) -> list[str]:
    """What each frame of the player adds."""
    windows = (f"window {window}" for window in range(max(each.windows for each in drawn.filters)))
    return ["words", "vectors", *windows, "pool", "joined", "classes"]


def picture(drawn: Drawn) -> str:
    return "".join(_Picture(drawn, Geometry(drawn, sizes)).svg() for sizes in (WIDE, NARROW))


def _from_frame(frame: int, svg: str) -> str:
    return f"<g data-frames={frame}-99>{svg}</g>"


def _short(value: float) -> str:
    """With one decimal, for a cell that has no room for two."""
    return number(round(value, 1 if abs(value) < 10 else 0))


def _tint(each: Filter, value: float) -> str:
    """A value of 0 has the tint of its row."""
    return f"fill-opacity=.{8 + 42 * value / each.branch.largest:02.0f}" if value else ""


class _Picture:
    def __init__(self, drawn: Drawn, geometry: Geometry) -> None:
        self.drawn, self.at = drawn, geometry
        self.pool_frame, self.joined_frame, self.classes_frame = range(len(stages(drawn)))[-3:]
        self.tab_stops: set[str] = set()
        self.axes, self.shapes_written = chosen_layout(drawn.network.settings).axes, 0

    def svg(self) -> str:
        at, parts = self.at, [self.words(), self.windows(), self.headings()]
        for row, (each, top) in enumerate(zip(self.drawn.filters, at.tops, strict=True)):
            # Inside a row, y counts from the top of its cells.
            body = self.kernel(each) + self.feature_map(each, top) + self.pool(each) + self.joined(row, each)
            look = f"class={COLOURS[each.order]} fill-opacity=0.08"
            parts.append(f"<g {look} transform='translate(0 {top})'>{body}</g>")
        return (
            f"<svg class={at.sizes.name} viewBox='0 0 {at.width:.0f} {at.height:.0f}' "
            f"font-size={at.sizes.font}>{''.join(parts)}{self.shapes()}{self.dense()}</svg>"
        )

    def value(self, name: str, box: Box, told: str, sources: list[str], look: str = "") -> str:
        """Something to point at. The Tab key stops at the first of each kind."""
        marks = f'data-click data-part="{name}"' + " tabindex=0" * (name[0] not in self.tab_stops)
        marks += f" data-from='{' '.join(sources)}'" * bool(sources)
        self.tab_stops.add(name[0])
        return rect(box, f"{look} {self.marks(name, told, marks)}".strip())

    def marks(self, name: str, told: str, more: str = "") -> str:
        """The stage copies the narrow picture's marks from the wide one, which keeps a scene small."""
        if not self.at.is_wide:
            return f"data-copy={name}"
        return f"data-value={name} aria-label='{for_html(told)}' {more}"

    def written(self, box: Box, value: float) -> str:
        """A value in its cell, if there is room."""
        x, y, width, height = box
        digits = number(value) if self.at.is_wide else _short(value)
        baseline = y + height / 2 + 0.34 * self.at.sizes.font
        return text(x + width / 2, baseline, digits, "" if value else "zero") * (width >= 22)

    def words(self) -> str:
        """Each word above its vector."""
        drawn, at, top = self.drawn, self.at, self.at.sizes.words
        vectors = drawn.vectors[: drawn.columns, : at.numbers]
        largest, more = float(np.abs(vectors).max()), ", …" * (drawn.vectors.shape[1] > at.numbers)
        parts = []
        for column, (name, vector) in enumerate(zip(self.names(), vectors.tolist(), strict=True)):
            box = at.left + column * at.column + 1, top, at.column - 2, at.vectors_end - top
            cells = heat([vector], largest, box)
            for row, value in enumerate(vector if at.is_wide else (), 1):
                cells += text(box[0] + box[2] / 2, top + row * at.sizes.number - 4, _short(value))
            told = f"The vector of “{clip(drawn.words[column], 30)}”: {', '.join(map(number, vector))}{more}."
            told = told if drawn.is_word(column) else "A vector of zeros."
            cells = _from_frame(VECTORS_FRAME, cells + self.value(f"x{column}", box, told, []))
            parts.append(f"<g class=vector data-value=x{column}>{name}{cells}</g>")
        return "".join(parts)

    def names(self) -> list[str]:
        """The words stand in one line, with a short line to each one's column. On a phone they slant."""
        at, words, top = self.at, self.drawn.words[: self.drawn.columns], self.at.sizes.words
        letters = at.letters(words) if at.is_wide else 10
        names = []
        for column, x in enumerate(at.along_one_line([each[:letters] for each in words])):
            name, middle = word(words[column], letters), at.middle_of(range(column, column + 1))
            look = "name" if self.drawn.is_word(column) else "name zeros"
            if at.is_wide:
                tick = f"<path class=tick d='M{x:.0f} {top - 12}L{middle:.0f} {top}'/>"
                names.append(text(x, top - 18, name, look) + tick)
            else:
                slant = f"translate({middle:.0f} {top - 4}) rotate(-50)"
                names.append(f"<text class='{look}' transform='{slant}'>{name}</text>")
        return names

    def windows(self) -> str:
        """While it plays, a window of each width slides along the vectors."""
        at, parts = self.at, []
        for each in self.drawn.first_of_each_width:
            top, high = at.sizes.words - 3 * each.order, at.vectors_end - at.sizes.words + 6 * each.order
            for window in range(each.windows):
                reads = self.drawn.reads(each, window)
                box = at.left + reads[0] * at.column, top, (reads[-1] + 1 - reads[0]) * at.column, high
                frame = f"data-only data-frames={FIRST_WINDOW_FRAME + window}"
                parts.append(rect(box, f"class='window {COLOURS[each.order]}' {frame}"))
        return "".join(parts)

    def shape(self, x: float, y: float, sizes: Sequence[int], nouns: Sequence[str], side: str = "") -> str:
        """Pointing at a shape tells what each of its axes counts."""
        told = f"The shape {shape(sizes)}: {', '.join(map(counted, sizes, nouns))}."
        self.shapes_written += 1
        marks = self.marks(f"s{self.shapes_written}", told)
        return f"<text x={x:.0f} y={y:.0f} class='shape {side}' {marks}>{shape(sizes)}</text>"

    def headings(self) -> str:
        """Those of the rows stand under them, where no funnel passes."""
        at, network, wide, axes = self.at, self.drawn.network, self.at.is_wide, self.axes
        *_, joined, dense = network.layers
        given = in_order(axes, *network.batch.padded.shape)
        x, side = (at.left - 12, "end") if wide else (at.right + 6, "start")
        y = (at.sizes.words + at.vectors_end) / 2 - 4
        maps_x, pool_x = (at.left + at.right) / 2 + 20 * (not wide), at.pool_x + at.value_width / 2
        joined_x, class_x = at.joined_x + at.value_width / 2 + 4, at.class_x + at.sizes.classes / 2
        parts = [
            text(x, y, "vectors", f"title {side}"),
            self.shape(x, y + at.line, given, [AXES[axis] for axis in axes], side),
            text(x * wide, at.headings_y, "kernels", f"title {side}"),
            text(maps_x, at.headings_y, "feature maps" + ", after the ReLU" * wide, "title"),
            text(pool_x, at.headings_y, network.model.pooling + "-pool" * wide, "title"),
            text(joined_x, at.joined_top - 7 - at.line, "joined" if wide else "join", "title"),
            self.shape(joined_x, at.joined_top - 7, joined.output, ("sentence", "pooled value")),
            text(class_x, at.class_tops[0] - 7 - at.line, "classes", "title"),
            self.shape(class_x, at.class_tops[0] - 7, dense.output, ("sentence", "score")),
            text(at.class_x + 14, at.headings_y, "dense layer" if wide else "dense", "title end"),
            self.shape(at.class_x + 19, at.headings_y, dense.weights, ("score", "weight"), "start"),
        ]
        return "".join(parts)

    def shapes(self) -> str:
        """For each width, those of its kernels, its feature maps and its pool."""
        at, parts = self.at, []
        of_a_kernel = [(AXES | {"B": "filter"})[axis] for axis in self.axes]
        of_maps = ["sentence", "filter", *("window" if axis == "T" else "position" for axis in self.axes[2:])]
        name_x, maps_x = (4, 0) if at.is_wide else (0, 40)
        for each, layer in zip(self.drawn.first_of_each_width, self.drawn.network.layers, strict=False):
            y = at.tops[self.drawn.filters.index(each)] - 4 - (at.row - at.value_height) / 2
            parts += [
                text(name_x, y, f"width {each.branch.width}", f"width start {COLOURS[each.order]}"),
                self.shape(name_x + 3.8 * at.sizes.font, y, layer.weights, of_a_kernel, "start"),
                self.shape((at.left + at.right) / 2 + maps_x, y, layer.output, of_maps),
                self.shape(at.pool_x + at.value_width / 2, y, layer.output[:2], of_maps[:2]),
            ]
        return "".join(parts)

    def kernel(self, each: Filter) -> str:
        """Its weights as colours, after the phrase that it responds to most."""
        at, weights = self.at, each.branch.kernel[each.index, : self.at.numbers].T
        wide, gap = (10 * len(weights), 12) if at.is_wide else (4 * len(weights), 3)
        end = at.left + min((len(weights) - 1) * at.column / 2, 70) - gap  # a wider kernel's map starts later
        box = end - wide, (at.value_height - at.row) / 2 + 2, wide, at.row - 4
        quoted = ", ".join(f"“{clip(phrase, 40)}”" for phrase, _ in each.phrases[:3])
        told = f"The weights of {each.label}." + f" It responds most to {quoted}." * bool(quoted)
        svg = heat(weights.tolist(), float(np.abs(weights).max()), box)
        svg += self.value(f"k{each.name}", box, told, [])
        if at.is_wide and each.phrases:
            most = 2 if at.row == at.sizes.row else 1
            lines = wrap(f"“{each.phrases[0][0]}”", int(box[0] / 8.7), max_lines=most, placeholder="…”")
            for line, words in enumerate(lines):
                y = at.value_height / 2 + 6 + 19 * (line - (len(lines) - 1) / 2)
                svg += text(box[0] - 6, y, for_html(words), "phrase end")
        return f"<g class=weights data-value=k{each.name}>{svg}</g>"

    def feature_map(self, each: Filter, top: int) -> str:
        """Each value stands under the middle of its window."""
        drawn, at = self.drawn, self.at
        # A funnel joins a value to its window. It has the same shape all along the row.
        span, wide = drawn.network.model.slide.span(each.branch.width) * at.column, at.column - 2
        funnel = f"{at.sizes.name[0]}{each.feature}"
        outline = f"M{-span / 2:.0f} {at.vectors_end - top}h{span:.0f}L{wide / 2:.0f} 0h-{wide:.0f}z"
        parts = [f"<defs><path id={funnel} d='{outline}'/></defs>"]
        for window, value in enumerate(each.map[: each.windows]):
            reads = drawn.reads(each, window)
            box = at.middle_of(reads) - wide / 2, 0, wide, at.value_height
            told = f"“{clip(drawn.phrase(each, window), 36)}” gives {number(value)}."
            look = "class=out" if window >= each.branch.counted else "class=won" * (window == each.winner)
            sources = [f"k{each.name}", *(f"x{column}" for column in reads)]
            cell = self.value(each.cell(window), box, told, sources, f"{look} {_tint(each, value)}".strip())
            cell += f"{self.written(box, value)}<use href=#{funnel} x={at.middle_of(reads):.0f} />"
            parts.append(_from_frame(FIRST_WINDOW_FRAME + window, cell))
        return "".join(parts)

    def pool(self, each: Filter) -> str:
        at, name, value = self.at, f"p{each.name}", number(each.pooled)
        if each.winner is None:
            sources = [each.cell(window) for window in range(min(each.windows, each.branch.counted))]
            told = f"The mean of the feature map of {each.label} is {value}."
        else:
            sources = [each.cell(each.winner) if each.winner < each.windows else f"k{each.name}"]
            phrase = clip(self.drawn.phrase(each, each.winner), 50)
            told = f"The largest value of {each.label} is {value}, from “{phrase}”."
        end_of_map = at.middle_of(self.drawn.reads(each, each.windows - 1)) + at.column / 2
        box, y = (at.pool_x, 0, at.value_width, at.value_height), at.value_height / 2
        svg = curve((end_of_map, y), (at.pool_x, y), f"class=wire data-value={name}")
        svg += self.value(name, box, told, sources, f"class=won {_tint(each, each.pooled)}")
        return _from_frame(self.pool_frame, svg + self.written(box, each.pooled))

    def joined(self, row: int, each: Filter) -> str:
        at, name, y = self.at, f"j{each.name}", self.at.value_height / 2
        top = at.joined_top + row * at.value_height - at.tops[row]
        box = at.joined_x, top, at.value_width, at.value_height
        told = f"Entry {each.feature} of the joined vector is the pool of {each.label}."
        svg = curve((at.pool_x + at.value_width, y), (at.joined_x, top + y), f"class=wire data-value={name}")
        svg += self.value(name, box, told, [f"p{each.name}"], _tint(each, each.pooled))
        return _from_frame(self.joined_frame, svg + self.written(box, each.pooled))

    def dense(self) -> str:
        """A line's thickness is what its value adds to a class's score. A dashed line takes away."""
        drawn, at, result = self.drawn, self.at, self.drawn.result
        features = [each.feature for each in drawn.filters]
        adds = (result.joined[:, None] * drawn.network.model.head)[np.ix_(features, drawn.classes)]
        thickness = 0.5 + 0.3 * at.sizes.font * np.abs(adds) / (np.abs(adds).max() or 1)
        x, wide, high, bar = at.class_x, at.sizes.classes, at.class_height, 0.4 * at.sizes.font
        parts, sources = [], [f"j{each.name}" for each in drawn.filters]
        for column, (index, top) in enumerate(zip(drawn.classes, at.class_tops, strict=True)):
            for row in range(len(features)):
                start = at.joined_x + at.value_width, at.joined_top + (row + 0.5) * at.value_height
                look = f"class={'takes' if adds[row, column] < 0 else 'adds'} data-value=c{index}"
                look += f" stroke-width={thickness[row, column]:.1f}"
                parts.append(curve(start, (x, top + high / 2), look))
            name, chance = drawn.network.classes[index], float(result.probabilities[index])
            told = f"“{clip(name, 40)}” has the score {number(result.scores[index])}. "
            told += f"The softmax turns the scores into probabilities, and gives it {percent(chance)}."
            look = f"class='class{' answer' * (index == drawn.answer)}'"
            parts += [
                self.value(f"c{index}", (x, top, wide, high), told, sources, look),
                text(x + wide / 2, top + at.line, word(name, 9)),
                text(x + wide / 2, top + 2 * at.line, percent(chance), "title"),
                rect((x, top + high - bar, wide * chance, bar), "class=chance"),
            ]
        return _from_frame(self.classes_frame, "".join(parts))
