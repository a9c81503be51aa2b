"""word2vec's binary form: a line with both counts, and then each word, a space and its float32 numbers."""

import re
import sys
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO
from unicodedata import normalize

import numpy as np

from looplab.engine.checks import InputError
from looplab.engine.corpus import Vectors
from looplab.engine.reading.files import check_encoding
from looplab.engine.reading.limits import MB, WORD_SLOTS, check_memory, check_rows, check_size, check_width
from looplab.engine.reading.report import Options, Report, quote

HEADER = re.compile(rb"([1-9][0-9]{0,30}) ([1-9][0-9]{0,30}) *\r?\n")
LONGEST_WORD = 1_000  # bytes


def binary_vectors(stream: BinaryIO, options: Options, report: Report) -> Vectors:
    report.format, report.separator = "word2vec binary", None
    report.encoding = encoding = check_encoding(options.encoding or "utf-8")
    header = HEADER.fullmatch(stream.readline(100))
    if not header:
        raise InputError(
            "This .bin file is not word2vec's, which starts with its numbers of words and of dimensions. "
            "If it is a fastText model, use the .vec file that comes with it."
        )
    promised, width = map(int, header.groups())
    count = min(promised, options.max_words or promised)
    check_width(width)
    check_rows(count)
    check_size(held := 4 * count * width, options)

    words: dict[str, None] = {}
    numbers, found, every = bytearray(), 0, entries(stream, 4 * width)
    for spelling, vector in islice(every, count):
        found += 1
        try:
            word = normalize("NFC", spelling.decode(encoding))
        except UnicodeError:  # word2vec cuts a long word, even in the middle of a letter
            report.skipped[f"whose word is not valid {encoding}"] += 1
            continue
        if word in words:
            report.skipped["that repeat a word"] += 1
            continue
        words[word] = None
        numbers += vector
        held += sys.getsizeof(word) + WORD_SLOTS
        check_memory(held, options)
    if found < count or (count == promised and next(every, None)):
        has = "fewer" if found < count else "more"
        raise InputError(
            f"The header promises {promised:,} words, but the file has {has}. "
            "It is truncated, or its header is wrong."
        )
    if not words:
        raise InputError(f"No word is valid in the encoding {encoding}. Choose another.")
    matrix = np.frombuffer(numbers, "<f4").reshape(len(words), width)
    if len(broken := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
        raise InputError(f"The vector of {quote(list(words)[broken[0]])} holds a number that is not finite.")
    return Vectors(list(words), matrix)


def entries(stream: BinaryIO, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each word and the `size` bytes of its vector. The original tool ends a vector with a line break."""
    block, at = b"", 0
    while True:
        if len(block) - at <= LONGEST_WORD + size:
            block, at = block[at:] + stream.read(MB), 0
        if block[at : at + 2] in (b"", b"\n"):
            return
        space = block.find(b" ", at, at + LONGEST_WORD)
        if space < 0 or space + size >= len(block):
            raise InputError("The .bin file is truncated or damaged: a word has no whole vector after it.")
        yield block[at:space].lstrip(b"\n"), block[space + 1 : space + 1 + size]
        at = space + 1 + size
