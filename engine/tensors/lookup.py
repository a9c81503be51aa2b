"""From texts to word vectors and from labels to rows, with Deeplearning4j's choices and defaults."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np

from looplab.engine.checks import Bools, Floats, Ints, flag, refuse, whole
from looplab.engine.corpus import Vectors, strings, tokenize

UNKNOWN_WORD = "UNK"  # the name under which a table of vectors lists its unknown-word vector
_TENTHS = (np.r_[-9:0, 1:10] / 10).astype(np.float32)


@dataclass(frozen=True)
class Found:
    """What became of every word. The first four fields run over all the texts' words, end to end."""

    words: list[str]
    text_of: Ints  # which text each word is from
    known: Bools  # whether it has a vector of its own
    used: Bools  # whether it reaches the tensor: it was neither removed nor cut
    kept: Ints  # [B] the texts that still have a word
    sentences: list[Floats]  # their [length, V] arrays, ready for `sentence_tensor`


def look_up(
    texts: Iterable[str],
    vectors: Vectors,
    unit_length: bool = True,
    keep_unknown: bool = False,
    max_length: int | None = None,
) -> Found:
    """Each text's word vectors. A text that is left with no words is skipped.

    An unknown word is removed, before `max_length` counts. With `keep_unknown` it gets the vector of "UNK"
    instead, or zeros if there is none. A vector of zeros has no direction, so `unit_length` leaves it alone.
    """
    if not isinstance(vectors, Vectors):
        refuse("vectors", vectors, "a Vectors")
    tokens = list(map(tokenize, strings("texts", texts)))
    return look_up_tokens(tokens, vectors, unit_length, keep_unknown, max_length)


def look_up_tokens(
    tokens: list[list[str]], vectors: Vectors, unit_length: bool, keep_unknown: bool, max_length: int | None
) -> Found:
    """`look_up` for texts that are already cut. A piece such as "##ing" is looked up as it is."""
    words = list(chain.from_iterable(tokens))
    counts = np.fromiter(map(len, tokens), np.intp)
    text_of = np.repeat(np.arange(len(tokens)), counts)
    rows = np.fromiter(map(vectors.index.get, words, repeat(-1)), np.intp)
    known = rows >= 0

    used = known | flag("keep_unknown", keep_unknown)
    if max_length is not None:
        owners = text_of[used]
        position = np.arange(len(owners)) - np.searchsorted(owners, owners)
        used[used.copy()] = position < whole("max_length", max_length, least=1)

    rows = np.where(known, rows, vectors.index.get(UNKNOWN_WORD, -1))[used]
    matrix = np.where(rows[:, None] >= 0, vectors.matrix[rows], 0)
    if flag("unit_length", unit_length):
        norms = vector_lengths(matrix)[:, None]
        matrix = (matrix / np.where(norms > 0, norms, 1)).astype(matrix.dtype)
    kept, starts = np.unique(text_of[used], return_index=True)
    return Found(words, text_of, known, used, kept, np.split(matrix, starts)[1:])


def vector_lengths(vectors: Floats) -> Floats:
    """The length of each vector along the last axis. Unlike a sum of squares, `hypot` can't overflow."""
    lengths: Floats = np.hypot.reduce(vectors, axis=-1, initial=0, dtype=np.float64)
    return lengths


def stand_in_vectors(words: Iterable[str], size: int) -> Vectors:
    """Meaningless float32 vectors for these words and for "UNK", the same on every machine.

    They come from a hash of the spelling. Every number is a tenth from -0.9 to 0.9, so that it is easy to
    read, and is never 0, so that it can't be taken for padding.
    """
    size = whole("size", size, least=1)
    distinct = list(dict.fromkeys([*strings("words", words), UNKNOWN_WORD]))
    hashes = b"".join(hashlib.shake_128(word.encode(errors="replace")).digest(size) for word in distinct)
    return Vectors(distinct, _TENTHS[np.frombuffer(hashes, np.uint8) % len(_TENTHS)].reshape(-1, size))


def one_hot(labels: Iterable[str], classes: Iterable[str] | None = None) -> tuple[Floats, list[str]]:
    """A float32 row for each label, and the columns' names: `classes`, or else the labels met, sorted."""
    given = strings("labels", labels)
    names = sorted(set(given if classes is None else strings("classes", classes)))
    column = {name: index for index, name in enumerate(names)}
    if strangers := set(given) - set(names):
        refuse("labels", min(strangers), "among the classes")
    rows = np.zeros((len(given), len(names)), np.float32)
    rows[np.arange(len(given)), [column[label] for label in given]] = 1
    return rows, names
