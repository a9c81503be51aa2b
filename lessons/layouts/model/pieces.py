"""The look-up for texts that a tokenizer has already cut into pieces."""

from dataclasses import replace
from itertools import chain

from looplab.engine import Vectors
from looplab.engine.lookup import UNKNOWN_WORD, Found, look_up


def look_up_pieces(
    texts: list[list[str]], vectors: Vectors, unit_length: bool, keep_unknown: bool, max_length: int | None
) -> Found:
    """`look_up` would cut a piece such as "##ing" again, so it is given each piece's id, as a model is."""
    pieces = list(chain.from_iterable(texts))
    ids = {piece: str(number) for number, piece in enumerate(dict.fromkeys(pieces))}
    rows = {"no piece": 0}  # a table can't be empty
    for piece, name in [*ids.items(), (UNKNOWN_WORD, UNKNOWN_WORD)]:
        if piece in vectors.index:
            rows[name] = vectors.index[piece]
    table = Vectors(list(rows), vectors.matrix[list(rows.values())])
    lines = [" ".join(map(ids.__getitem__, text)) for text in texts]
    return replace(look_up(lines, table, unit_length, keep_unknown, max_length), words=pieces)
