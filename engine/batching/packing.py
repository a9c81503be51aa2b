"""Packing: the texts are joined end to end, and the result is cut into rows of one length.

`lengths` [texts] counts each text's tokens, in the order in which the texts are joined.

>>> lengths = np.array([3, 4, 2])  # in rows of 4, these are AAAB, BBBC and C
>>> rows, columns = packed_starts(lengths, 4)
>>> rows, columns, packed_cells(9, 4)
(array([0, 0, 1]), array([0, 3, 3]), 12)
>>> is_cut(lengths, columns, 4), tokens_after_another_text(lengths, columns, 4)
(array([False,  True,  True]), array([0, 1, 1]))
"""

import numpy as np

from looplab.engine.checks import Bools, Ints


def packed_starts(lengths: Ints, row_length: int) -> tuple[Ints, Ints]:
    """The row [texts] and the column [texts] at which each text begins."""
    tokens_before = np.cumsum(lengths) - lengths
    return tokens_before // row_length, tokens_before % row_length


def packed_cells(tokens: int, row_length: int) -> int:
    """Every row is full except the last, so only the last has padding."""
    rows = (tokens + row_length - 1) // row_length
    return rows * row_length


def is_cut(lengths: Ints, columns: Ints, row_length: int) -> Bools:
    """[texts]: whether a text goes on in the next row, where the model cannot see how it began."""
    return columns + lengths > row_length


def tokens_after_another_text(lengths: Ints, columns: Ints, row_length: int) -> Ints:
    """[texts]: how many of a text's tokens have another text before them in their row.

    A language model's token sees all the earlier tokens of its row, so these tokens see that other text.
    """
    in_first_row = np.minimum(lengths, row_length - columns)
    return np.where(columns > 0, in_first_row, 0)
