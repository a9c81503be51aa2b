"""The part of a network that there is room to draw, and the name of each value in it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from looplab.engine.checks import Floats
from looplab.lessons.layouts.batch import chosen_layout, followed_row
from looplab.lessons.layouts.model.text_cnn import Branch, Forward, forward
from looplab.lessons.layouts.model.trained import Phrases
from looplab.lessons.layouts.network import Network

WORDS, NUMBERS, FILTERS, CLASSES = 14, 6, 9, 4  # the most that are drawn
CELLS = 90  # in all the feature maps together


@dataclass(frozen=True, eq=False)
class Filter:
    """One row of the picture: a kernel, its feature map, its pool, and its entry of the joined vector."""

    branch: Branch
    order: int  # of its width, among the network's
    index: int  # among the filters of that width
    feature: int  # its index in the joined vector
    windows: int  # that are drawn
    phrases: Phrases

    @property
    def name(self) -> str:
        """With "k", "p" or "j" before it, it names the kernel, the pool or the joined value."""
        return f"{self.order}-{self.index}"

    @property
    def label(self) -> str:
        return f"filter {self.index} of width {self.branch.width}"

    @property
    def map(self) -> list[float]:
        values: list[float] = self.branch.maps[self.index].tolist()
        return values

    @property
    def pooled(self) -> float:
        return float(self.branch.pooled.values[self.index])

    @property
    def winner(self) -> int | None:
        winners = self.branch.pooled.winners
        return None if winners is None else int(winners[self.index])

    def cell(self, window: int) -> str:
        return f"n{self.name}-{window}"


@dataclass(frozen=True)
class Drawn:
    """A column is a word or a vector of zeros. Columns count from the start of the layer's own padding."""

    network: Network

    @cached_property
    def row(self) -> int:
        """The sentence's row in the batch."""
        return followed_row(self.network.batch, self.network.settings)

    @cached_property
    def result(self) -> Forward:
        batch, layout = self.network.batch, chosen_layout(self.network.settings)
        return forward(self.network.model, batch.padded[self.row], int(batch.lengths[self.row]), layout)

    @cached_property
    def words(self) -> list[str]:
        """For every column: its word, or the kind of zeros that it holds."""
        model, words = self.network.model, self.network.batch.words[self.row]
        steps, edge = self.network.batch.padded.shape[1], ["edge"] * model.slide.padding
        missing = model.slide.filled(steps, max(model.filters)) - steps
        return edge + words + ["pad"] * (steps - len(words)) + edge + ["fill"] * missing

    def is_word(self, column: int) -> bool:
        return 0 <= column - self.network.model.slide.padding < len(self.network.batch.words[self.row])

    @cached_property
    def vectors(self) -> Floats:
        """[columns, V]"""
        sentence, before = self.network.batch.padded[self.row], self.network.model.slide.padding
        return np.pad(sentence, ((before, len(self.words) - len(sentence) - before), (0, 0)))

    @cached_property
    def columns(self) -> int:
        """How many are drawn. Twelve words always are, and so is one window of each width."""
        slide = self.network.model.slide
        most = max(WORDS, 12 + 2 * slide.padding, slide.span(max(self.network.model.filters)))
        return min(len(self.words), most)

    @cached_property
    def classes(self) -> list[int]:
        """The likeliest ones, in their own order."""
        return sorted(np.argsort(-self.result.scores, kind="stable")[:CLASSES].tolist())

    @property
    def answer(self) -> int:
        return int(self.result.scores.argmax())

    @cached_property
    def support(self) -> Floats:
        """[all the filters] How much more each adds to the answer's score than to the next best one."""
        second, best = np.argsort(self.result.scores, kind="stable")[-2:]
        head = self.network.model.head
        support: Floats = self.result.joined * (head[:, best] - head[:, second])
        return support

    @cached_property
    def filters(self) -> list[Filter]:
        """The first of each width. Of a trained network, those that matter most for this sentence."""
        slide, learned, branches = self.network.model.slide, self.network.learned, self.result.branches
        windows = [(self.columns - slide.span(each.width)) // slide.stride + 1 for each in branches]
        most = max(min(FILTERS // len(branches), CELLS // sum(windows)), 1)
        cells = sum(len(each.kernel) * count for each, count in zip(branches, windows, strict=True))
        is_whole = len(self.support) <= FILTERS and cells <= CELLS
        filters, first = [], 0
        for order, (branch, count) in enumerate(zip(branches, windows, strict=True)):
            weight = np.abs(self.support[first : first + len(branch.kernel)]) * bool(learned)
            for index in sorted(np.argsort(-weight, kind="stable")[: None if is_whole else most].tolist()):
                phrases = learned.finder.phrases(branch.width, index) if learned else []
                drawn = min(count, branch.maps.shape[1])
                filters.append(Filter(branch, order, index, first + index, drawn, phrases))
            first += len(branch.kernel)
        return filters

    @property
    def first_of_each_width(self) -> list[Filter]:
        return [next(group) for _, group in groupby(self.filters, lambda each: each.order)]

    @property
    def strongest(self) -> Filter:
        """The drawn filter that does most for the answer."""
        return max(self.filters, key=lambda each: self.support[each.feature])

    def reads(self, each: Filter, window: int) -> range:
        """The columns of a window."""
        return self.network.model.slide.reads(window, each.branch.width)

    def phrase(self, each: Filter, window: int) -> str:
        return " ".join(self.words[column] for column in self.reads(each, window))
