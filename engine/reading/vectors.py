"""GloVe and word2vec: each word and its numbers, as text or binary. word2vec adds a line with both counts."""

import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO
from unicodedata import normalize
from zipfile import ZipInfo

import numpy as np

from looplab.engine.checks import Floats, InputError
from looplab.engine.corpus import Vectors
from looplab.engine.reading import limits
from looplab.engine.reading.archive import unzipped
from looplab.engine.reading.files import FileText, check_encoding, gunzipped, opening
from looplab.engine.reading.header import NUMBER, counts_from_zero, usual
from looplab.engine.reading.limits import MAX_ROWS, MB, TooLargeError, misfit
from looplab.engine.reading.report import Options, Report, quote

FIRST_WORDS = "You can choose to read only its first words, which are the commonest."
HEADER = re.compile(r"([0-9]{1,30}) ([0-9]{1,30})")
DECIMAL = re.compile(r"[ \t]*+-?\d++(\.\d++(e[-+]?\d++)?|e[-+]?\d++)[ \t]", re.IGNORECASE)
VALUE = re.compile(NUMBER.pattern + "|[-+]?(nan|inf|infinity)", re.IGNORECASE)
SPACES = re.compile(r"[ \t]+")
VECTOR_LINE = re.compile(
    r"^[^ \t\n]++(?=.*\d\.\d)(?:[ \t]-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?){2,}+[ \r]*$", re.MULTILINE
)
MAX_WIDTH = 10_000  # numbers in a word's vector
LONGEST_WORD = 1_000  # bytes, in a binary file
WORD_SLOTS = 100  # bytes a word for its entries in the lists and in the index

Line = tuple[int, str]
Entries = Iterator[tuple[str, bytes]]  # each word, and its numbers as float32


def holds_vectors(start: str) -> bool:
    """Whether most of a file's first lines are a word and numbers. GloVe files end in .txt, as corpora do."""
    return 2 * len(VECTOR_LINE.findall(start)) > max(start.count("\n"), 1)


def likeliest_vectors(member: ZipInfo) -> tuple[int, ...]:
    """In an archive: the smallest file with a name that vectors have.

    GloVe ships several widths, and its trainer writes the words' counts to a smaller vocab.txt.
    """
    name = member.filename.lower().removesuffix(".gz")
    text = name.endswith(".txt") and not name.endswith("vocab.txt")
    return name.endswith((".vec", ".bin")), text, -member.file_size


def scan_vectors(file: BinaryIO, name: str, options: Options) -> tuple[Vectors, Report]:
    """Read word vectors from an open, seekable file, and say how they were read."""
    report = Report(format="GloVe", separator=" ")
    try:
        with unzipped(file, name, likeliest_vectors, options, report) as (inner, inner_name):
            if inner_name.lower().endswith((".bin", ".bin.gz")) and not holds_vectors(opening(inner)):
                with gunzipped(inner) as stream:
                    return binary_vectors(stream, options, report), report
            return text_vectors(FileText(inner, options, report), options, report), report
    except InputError as error:
        advice = f" {FIRST_WORDS}" * isinstance(error, TooLargeError)
        raise InputError(report.located(f"{error}{advice}")) from error


def check_shape(promised: int | None, width: int, options: Options) -> None:
    if width > MAX_WIDTH:
        raise InputError(f"The vectors have {width:,} numbers each; the limit is {MAX_WIDTH:,}.")
    if promised and min(promised, options.max_words or promised) > MAX_ROWS:
        raise TooLargeError(f"The header promises {promised:,} words; the limit is {MAX_ROWS:,}.")


def collect(entries: Entries, promised: int | None, held: int, options: Options, report: Report) -> Vectors:
    """`promised` is the header's number of words, and `held` the memory that the file already takes."""
    words: dict[str, None] = {}
    numbers, room = bytearray(), sys.maxsize if options.memory is None else options.memory
    for spelling, vector in entries:
        word = normalize("NFC", spelling)
        if not word or word in words:
            report.skipped["that repeat a word" if word else "whose word is a space"] += 1
            continue
        words[word] = None
        numbers += vector
        held += len(vector) + sys.getsizeof(word) + WORD_SLOTS
        if held > room or len(words) > MAX_ROWS:
            limits.check_memory(held, options)
            limits.check_rows(len(words))
    rows = len(words) + report.skipped.total() - report.skipped["empty"]
    if rows == options.max_words:
        report.notices.append(f"Only the first {rows:,} words were read, as you chose.")
    elif promised is not None and promised != rows:
        found = "more" if rows > promised else f"only {rows:,}"
        raise InputError(
            f"The header promises {promised:,} words, but the file has {found}. It is truncated, or its "
            "header is wrong. If a text file was cut on purpose, delete its first line."
        )
    if not words:
        raise InputError("No entry has both a word that can be read and its numbers.")
    if all(len(word) > 2 and word[0] == word[-1] == '"' for word in words):
        raise InputError("Every word is in quotes, so no word of a text would match. Save them without.")
    if spaced := [word for word in words if " " in word]:
        report.notices.append(
            f"Some words hold a space, such as {quote(spaced[0])}; there are {len(spaced):,}. "
            "No word of a text will match them."
        )
    matrix = np.frombuffer(numbers, np.float32).reshape(len(words), -1)
    if len(broken := np.flatnonzero(~np.isfinite(matrix).all(axis=1))):
        raise InputError(f"The vector of {quote(list(words)[broken[0]])} holds a number that is not finite.")
    return Vectors(list(words), matrix)


def binary_vectors(stream: BinaryIO, options: Options, report: Report) -> Vectors:
    report.format, report.separator = "word2vec binary", None
    report.encoding = encoding = check_encoding(options.encoding or "utf-8")
    header = HEADER.fullmatch(stream.readline(100).decode("latin-1").rstrip())
    promised, width = map(int, header.groups()) if header else (0, 0)
    if not (promised and width):
        raise InputError(
            "This .bin file is not word2vec's, which starts with its numbers of words and of dimensions. "
            "If it is a fastText model, use the .vec file that comes with it."
        )
    check_shape(promised, width, options)
    limits.check_size(4 * width * min(promised, options.max_words or promised), options)

    def entries(size: int) -> Entries:
        block, at = b"", 0
        for _ in range(min(promised + 1, options.max_words or sys.maxsize)):  # one more shows a wrong header
            if len(block) - at <= LONGEST_WORD + size:
                block, at = block[at:] + stream.read(MB), 0
            if block[at : at + 2] in (b"", b"\n"):  # the original tool ends a vector with a line break
                return
            space = block.find(b" ", at, at + LONGEST_WORD)
            if space < 0 or space + size >= len(block):
                raise InputError("The .bin file is truncated or damaged: a word has no whole vector.")
            try:
                yield block[at:space].lstrip(b"\n").decode(encoding), block[space + 1 : space + 1 + size]
            except UnicodeError:  # word2vec cuts a long word, even in the middle of a letter
                report.skipped[f"whose word is not valid {encoding}"] += 1
            at = space + 1 + size

    return collect(entries(4 * width), promised, 0, options, report)


def text_vectors(text: FileText, options: Options, report: Report) -> Vectors:
    lines = tidy_lines(text, report)
    head = list(islice(lines, 20))
    header = HEADER.fullmatch(head[0][1]) if head and options.header_line != 0 else None
    if header and len(head) > 1 and count_numbers(head[1][1]) == 1 != int(header[2]):
        header = None  # the word is a number, and the vectors are one wide
    if header:
        report.format, report.header_line = "word2vec", head.pop(0)[0]
    if not head:
        raise InputError("The file has a header but no vectors." if header else "The file is empty.")
    (number, first), width = head[0], usual([count_numbers(line) for _, line in reversed(head)])
    if width == 0 or usual([line.count(" ") for _, line in reversed(head)]) > width:
        raise InputError(
            f"Line {number} ({quote(first)}) is not a word followed by numbers, with spaces between them. "
            "If this is word2vec's binary form, give the file a name that ends in .bin."
        )
    if 4 * sum(bool(DECIMAL.match(line)) for _, line in head) > 3 * len(head):
        raise InputError("The lines hold only numbers. Each must start with its word.")
    promised, stated = map(int, header.groups()) if header else (None, width)
    if stated != width:
        raise InputError(f"The header promises {stated:,} numbers a word, but the lines have {width:,}.")
    check_shape(promised, width, options)
    if width > 2 and not header and counts_from_zero(first.split(" ")[1:]):
        report.notices.append(f"{quote(first)} was read as a vector. If it is a header, delete it.")
    entries = text_entries(islice(chain(head, lines), options.max_words), width, options, report)
    return collect(entries, promised, len(text.data), options, report)


def tidy_lines(text: FileText, report: Report) -> Iterator[Line]:
    """Numbered lines with single spaces. Other white space, such as a no-break space, belongs to words."""
    for number, line in enumerate(text, 1):
        # In a line of a space and numbers, the space is the word. Otherwise it is an indent.
        if line := line.rstrip(" \t\n") if line[:1] == " " and DECIMAL.match(line) else line.strip(" \t\n"):
            yield number, SPACES.sub(" ", line) if "\t" in line or "  " in line else line
        else:
            report.skipped["empty"] += 1


def count_numbers(line: str) -> int:
    """How many numbers end a line, its first field aside."""
    fields = line.split(" ", MAX_WIDTH + 1)[:0:-1]
    if len(fields) > MAX_WIDTH:
        return line.count(" ") if NUMBER.fullmatch(fields[1]) else 0
    return next((count for count, field in enumerate(fields) if not VALUE.fullmatch(field)), len(fields))


def text_entries(lines: Iterator[Line], width: int, options: Options, report: Report) -> Entries:
    """Parses the lines in blocks, since numpy is much faster on many lines at once."""
    while block := list(islice(lines, 50_000 // width)):
        words, rests = [], []
        for number, line in block:
            word, _, rest = line.partition(" ")
            if line.count(" ") != width:  # the largest GloVe files have words with spaces, such as ". . ."
                if (found := count_numbers(line.lstrip(" "))) != width:
                    problem = f"has {found:,} numbers where the others have {width:,}."
                    cut = " The file may be truncated." * (0 < found < width)
                    cause = " If it is a header, delete it." if number == 1 else cut
                    misfit(f"Line {number:,} ({quote(line)}) {problem}{cause}", options, report)
                    continue
                word = line.rsplit(" ", width)[0]
                word, rest = word.lstrip(" "), line[len(word) + 1 :]
            words.append(word)
            rests.append((number, rest))
        if words:
            yield from zip(words, map(np.ndarray.tobytes, parse_block(rests)), strict=True)


def parse_block(block: list[Line]) -> Floats:
    """[lines, width] float32. A refusal names the first value that isn't a finite float32."""
    if (matrix := parse([rest for _, rest in block])) is not None:
        return matrix
    number, rest = next(line for line in block if parse([line[1]]) is None)
    value = next(field for field in rest.split(" ") if parse([field]) is None)
    hint = " Decimals need a point, not a comma." if "," in value else ""
    raise InputError(f"Line {number:,} has {quote(value)} where a finite number should be.{hint}")


def parse(lines: list[str]) -> Floats | None:
    try:
        matrix = np.loadtxt(lines, np.float32, delimiter=" ", comments=None, ndmin=2)
    except ValueError:
        return None
    return matrix if np.isfinite(matrix).all() else None
