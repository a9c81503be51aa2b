"""Texts with their labels, word vectors, and the rule that turns a text into words."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property

import numpy as np

from looplab.engine.checks import Floats, Ints, floats, refuse

# Scripts that put no spaces between words: Thai, Lao, Burmese, Khmer, Japanese kana, and Chinese characters.
UNSPACED = (
    r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\uff66-\uff9f"
    r"\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)
# Python's \w leaves out combining marks, which would cut a decomposed "é" or any Hindi word in pieces.
MARKS = r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
TOKEN = re.compile(rf"(?:[^\W{UNSPACED}]+|[{MARKS}])+|\S")
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")


def has_unspaced_script(text: str) -> bool:
    return not text.isascii() and bool(UNSPACED_CHARACTER.search(text))


def split_at_spaces(text: str) -> list[str]:
    """The tokens that a text's length counts. In a script without spaces, each character is one."""
    return (text if text.isascii() else UNSPACED_CHARACTER.sub(r" \g<0> ", text)).split()


def tokenize(text: str) -> list[str]:
    """The words of a text in lower case, with each punctuation mark as a word of its own.

    So is each character of a script without spaces, such as Chinese, since only a dictionary could do better.

    >>> tokenize("Not bad, really!")
    ['not', 'bad', ',', 'really', '!']
    """
    if not isinstance(text, str):
        refuse("text", text, "a string")
    return TOKEN.findall(text.lower())


def strings(name: str, values: Iterable[str]) -> list[str]:
    """A copy of `values` as a list. A lone string is refused, since it would be read letter by letter."""
    scalar = isinstance(values, np.ndarray) and values.ndim == 0
    if scalar or isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        refuse(name, values, "a sequence of strings")
    copy = list(values)
    if not all(issubclass(kind, str) for kind in set(map(type, copy))):
        row = next(row for row, value in enumerate(copy) if not isinstance(value, str))
        refuse(f"{name}[{row}]", copy[row], "a string")
    return copy


class Corpus:
    """Texts, and either one label for each or None. Labels are strings."""

    def __init__(self, texts: Iterable[str], labels: Iterable[str] | None = None) -> None:
        self.texts: Sequence[str] = strings("texts", texts)
        self.labels: Sequence[str] | None = None if labels is None else strings("labels", labels)
        if not self.texts:
            refuse("texts", self.texts, "a sequence of at least one string")
        if self.labels is not None and len(self.labels) != len(self.texts):
            refuse("labels", self.labels, f"{len(self.texts)} strings, one a text, not {len(self.labels)}")

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        labels = "no" if self.labels is None else len(set(self.labels))
        return f"<Corpus of {len(self)} texts, {labels} labels>"

    @cached_property
    def lengths(self) -> Ints:
        """[texts] How many tokens `split_at_spaces` finds in each. Read-only, since it is shared."""
        lengths = np.fromiter(map(len, map(split_at_spaces, self.texts)), np.int64, len(self))
        lengths.flags.writeable = False
        return lengths


class Vectors:
    """Words and their vectors: row n of `matrix` [words, V] belongs to `words[n]`."""

    def __init__(self, words: Iterable[str], matrix: object) -> None:
        self.words: Sequence[str] = strings("words", words)
        self.matrix: Floats = floats("matrix", matrix)
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words) or self.matrix.size == 0:
            refuse(
                "matrix's shape", self.matrix.shape, f"({len(self.words)}, V), a row a word, and not empty"
            )
        finite = np.isfinite(self.matrix)
        if not finite.all():
            refuse("matrix", self.matrix[~finite][0], "finite")

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Vectors for {len(self)} words, {self.matrix.shape[1]} wide>"

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's row; the first, if it is listed twice.

        `tokenize` gives lower case, so "paris" finds the row of "Paris" unless it has one of its own.
        """
        rows, words = range(len(self) - 1, -1, -1), self.words[::-1]
        index = {word.lower(): row for word, row in zip(words, rows, strict=True) if not word.islower()}
        index.update(zip(words, rows, strict=True))
        return index
