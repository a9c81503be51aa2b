"""Where the parts of the network's picture are, on a wide screen and on a narrow one."""

from dataclasses import dataclass
from itertools import accumulate

from looplab.lessons.layouts.views.cells import ems
from looplab.lessons.layouts.views.network.drawn import NUMBERS, Drawn


@dataclass(frozen=True)
class Sizes:
    """In the drawing's units."""

    name: str
    font: int
    kernels: int  # the room on the left of the feature maps
    columns: tuple[int, int]  # the least and the most room for all the words
    column: int  # the width of one word
    words: int  # the height of the words
    number: int  # the height of one number of a vector
    value: tuple[int, int]  # the width and the height of a pooled value
    row: int  # from one filter to the next, if there are few
    gap: int  # before the pool, and before the joined vector
    dense: int  # the width of the dense layer's lines
    classes: int  # the width of a class


NARROWEST = 42  # of a column that has its numbers written in it
WIDE = Sizes("wide", 20, 190, (390, 630), 47, 38, 21, (50, 28), 39, 26, 56, 96)
NARROW = Sizes("narrow", 12, 26, (198, 198), 36, 50, 8, (24, 19), 22, 7, 20, 56)


class Geometry:
    def __init__(self, drawn: Drawn, sizes: Sizes) -> None:
        self.sizes, self.is_wide, self.line = sizes, sizes is WIDE, sizes.font + 3
        self.value_width, self.value_height = sizes.value
        self.numbers = min(drawn.vectors.shape[1], NUMBERS)

        # From left to right.
        least, most = sizes.columns
        self.left = sizes.kernels
        most = max(most, NARROWEST * drawn.columns * self.is_wide)
        self.right = self.left + min(max(drawn.columns * sizes.column, least), most)
        self.column = (self.right - self.left) / drawn.columns
        self.pool_x = self.right + sizes.gap
        self.joined_x = self.pool_x + self.value_width + sizes.gap
        self.class_x = self.joined_x + self.value_width + sizes.dense
        self.width = self.class_x + sizes.classes + 2

        # From top to bottom. Each width has a line for its shapes, above its filters.
        self.vectors_end = sizes.words + self.numbers * sizes.number
        self.row = sizes.row if len(drawn.filters) <= 6 else self.value_height + 1
        self.tops = [
            self.vectors_end + 7 + (self.line + 2) * (each.order + 1) + self.row * row
            for row, each in enumerate(drawn.filters)
        ]
        joined = len(drawn.filters) * self.value_height
        rows_end = max(
            self.tops[-1] + self.row, self.vectors_end + max(9 * self.line, joined + 2 * self.line)
        )
        self.height = rows_end + self.line
        self.headings_y = self.height - 6
        middle = (self.vectors_end + self.height) / 2
        self.joined_top = middle - joined / 2
        self.class_height = 2 * self.line + 0.8 * sizes.font
        count = len(drawn.classes)
        step = self.class_height + sizes.font * (1.6 if count == 2 else 0.2)
        first = middle - (step * (count - 1) + self.class_height) / 2
        first = min(first, self.height - self.line - step * count)
        self.class_tops = [first + row * step for row in range(count)]

    def middle_of(self, reads: range) -> float:
        """The x of the middle of some columns."""
        return self.left + (reads[0] + reads[-1] + 1) * self.column / 2

    def along_one_line(self, words: list[str]) -> list[float]:
        """The middle of each word: as near to its column as its neighbours allow."""
        widths = [self.sizes.font * (0.45 + ems(word)) for word in words]
        packed = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
        # How far each word would like to be from where it stands in a packed line. Words overlap unless
        # these shifts rise from left to right, so take the mean of the two nearest lists that do.
        shifts = [self.middle_of(range(at, at + 1)) - x for at, x in enumerate(packed)]
        above, below = accumulate(shifts, max), list(accumulate(shifts[::-1], min))[::-1]
        room = self.width - sum(widths)
        return [x + min(max((a + b) / 2, 12), room) for x, a, b in zip(packed, above, below, strict=True)]

    def letters(self, words: list[str]) -> int:
        """How many letters of each word fit on that line."""

        def fits(most: int) -> bool:
            return sum(0.45 + ems(word[:most]) for word in words) * self.sizes.font <= self.width - 60

        return next(filter(fits, range(20, 2, -1)), 2)
