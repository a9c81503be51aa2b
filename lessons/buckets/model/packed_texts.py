"""What packing saves and costs over all the texts, and the pieces into which it cuts a few of them."""

from dataclasses import dataclass

import numpy as np

from looplab.engine.batching.equations import share_of_padding
from looplab.engine.batching.packing import is_cut, packed_cells, packed_starts, tokens_after_another_text
from looplab.engine.checks import Ints


@dataclass(frozen=True)
class PackingCosts:
    rows: int
    padding: float  # a share of the cells
    cut: float  # a share of the texts
    see_another: float  # a share of the tokens


def packing_costs(lengths: Ints, row_length: int, seed: int) -> PackingCosts:
    """Of one epoch, in which the texts are shuffled and then joined."""
    lengths, tokens = np.random.default_rng(seed).permutation(lengths), int(lengths.sum())
    (_, columns), cells = packed_starts(lengths, row_length), packed_cells(tokens, row_length)
    return PackingCosts(
        cells // row_length,
        share_of_padding(tokens, cells),
        np.count_nonzero(is_cut(lengths, columns, row_length)) / len(lengths),
        int(tokens_after_another_text(lengths, columns, row_length).sum()) / max(tokens, 1),
    )


@dataclass(frozen=True, eq=False)
class PackedPieces:
    """The part of one text that lies in one row. Each field is [pieces], from the first row to the last."""

    text: Ints
    before: Ints  # how many tokens of its text are in earlier rows
    length: Ints
    row: Ints
    column: Ints


def packed_pieces(lengths: Ints, row_length: int, most_rows: int) -> PackedPieces:
    """The pieces in the first `most_rows` rows. A piece ends wherever a text ends or a row ends."""
    ends = np.cumsum(lengths)
    stops = np.union1d(ends, row_length * np.arange(most_rows + 1))
    stops = stops[stops <= min(ends[-1], row_length * most_rows)]
    starts, sizes = stops[:-1], np.diff(stops)
    text = ends.searchsorted(starts, side="right")
    return PackedPieces(text, starts - (ends - lengths)[text], sizes, *packed_starts(sizes, row_length))
