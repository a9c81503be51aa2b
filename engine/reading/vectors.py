"""GloVe and word2vec text: a word and its numbers on each line. word2vec adds a header with both counts."""

import re
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO, NoReturn
from unicodedata import normalize
from zipfile import ZipInfo

import numpy as np

from looplab.engine.checks import Floats, InputError
from looplab.engine.corpus import Vectors
from looplab.engine.reading.archive import unzipped
from looplab.engine.reading.binary_vectors import binary_vectors
from looplab.engine.reading.files import FileText, gunzipped, opening
from looplab.engine.reading.header import NUMBER, counts_from_zero, usual
from looplab.engine.reading.limits import (
    MAX_ROWS,
    MAX_WIDTH,
    MB,
    WORD_SLOTS,
    TooLargeError,
    check_memory,
    check_rows,
    check_width,
    misfit,
)
from looplab.engine.reading.report import Options, Report, quote

FIRST_WORDS = "You can choose to read only its first words, which are the commonest."
HEADER = re.compile(r"([0-9]{1,30}) ([0-9]{1,30})")
DECIMAL = re.compile(r"-?\d+(\.\d+(e[-+]?\d+)?|e[-+]?\d+) ", re.IGNORECASE)
SPACES = re.compile(r"[ \t]+")
VECTOR_LINE = re.compile(
    r"^[^ \t\n]++(?=.*\d\.\d)(?:[ \t]-?\d++(?:\.\d++)?(?:[eE][-+]?\d++)?){2,}+[ \r]*$", re.MULTILINE
)

Line = tuple[int, str]


def holds_vectors(start: str) -> bool:
    """Whether most of a file's first lines are a word and numbers. GloVe files end in .txt, as corpora do."""
    return 2 * len(VECTOR_LINE.findall(start)) > max(start.count("\n"), 1)


def scan_vectors(file: BinaryIO, name: str, options: Options) -> tuple[Vectors, Report]:
    """Read word vectors from an open, seekable file, and say how they were read."""
    report = Report(format="GloVe", separator=" ")
    try:
        with unzipped(file, name, likeliest_vectors, options, report) as (inner, inner_name):
            if is_binary(inner_name) and not holds_vectors(opening(inner)):
                with gunzipped(inner) as stream:
                    vectors = binary_vectors(stream, options, report)
            else:
                vectors = text_vectors(FileText(inner, options, report), options, report)
    except TooLargeError as error:
        raise TooLargeError(f"{error} {FIRST_WORDS}") from error
    if len(vectors) + report.skipped.total() - report.skipped["empty"] == options.max_words:
        report.notices.append(f"Only the first {options.max_words:,} words were read, as you chose.")
    return vectors, report


def is_binary(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(".bin")


def likeliest_vectors(member: ZipInfo) -> tuple[int, ...]:
    """In an archive: the smallest file with a name that vectors have. GloVe ships several widths."""
    name = member.filename.lower().removesuffix(".gz")
    return name.endswith((".vec", ".bin")), name.endswith(".txt"), -member.file_size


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
    width = usual([count_numbers(line) for _, line in reversed(head)])
    if width == 0 or usual([line.count(" ") for _, line in reversed(head)]) > width:
        number, line = head[0]
        raise InputError(
            f"Line {number} ({quote(line)}) is not a word followed by numbers, with spaces between them. "
            "If this is word2vec's binary form, give the file a name that ends in .bin."
        )
    check_width(width)
    check_words([line for _, line in head], width, report)
    if header and int(header[2]) != width:
        raise InputError(
            f"The header promises {int(header[2]):,} numbers a word, but the lines have {width:,}."
        )
    if header and min(int(header[1]), options.max_words or sys.maxsize) > MAX_ROWS:
        raise TooLargeError(f"The header promises {int(header[1]):,} words; the limit is {MAX_ROWS:,}.")

    words: dict[str, None] = {}
    blocks = []
    held = len(text.data)
    for block in batches(
        entries(islice(chain(head, lines), options.max_words), width, words, options, report)
    ):
        blocks.append(numbers(block))
        held += 2 * blocks[-1].nbytes  # joining the blocks copies them
        held += sum(sys.getsizeof(word) + WORD_SLOTS for word in islice(reversed(words), len(block)))
        check_memory(held, options)
        check_rows(len(words))
    rows = len(words) + sum(count for reason, count in report.skipped.items() if reason != "empty")
    if header and int(header[1]) != rows and rows != options.max_words:
        raise InputError(
            f"The header promises {int(header[1]):,} words, but the file has {rows:,}. It is truncated, or "
            "its header is wrong. If it was cut on purpose, delete its first line."
        )
    if not words:
        raise InputError("No line has both a word and its numbers.")
    if spaced := [word for word in words if " " in word]:
        report.notices.append(
            f"Some words hold a space, such as {quote(spaced[0])}; there are {len(spaced):,}. "
            "No word of a text will match them."
        )
    return Vectors(list(words), np.concatenate(blocks))


def check_words(head: list[str], width: int, report: Report) -> None:
    """Tables of vectors are also saved without their words, or with the columns' numbers as a header."""
    if 4 * sum(bool(DECIMAL.match(line)) for line in head) > 3 * len(head):
        raise InputError("The lines hold only numbers. Each must start with its word.")
    if width > 2 and counts_from_zero(head[0].split(" ")[1:]) and not report.header_line:
        report.notices.append(
            f"The first line ({quote(head[0])}) was read as a vector. If it is a header, delete it."
        )


def tidy_lines(text: FileText, report: Report) -> Iterator[Line]:
    """Numbered lines with single spaces. Other white space, such as a no-break space, belongs to words."""
    for number, line in enumerate(text, 1):
        line = line.strip(" \t\n")
        if not line:
            report.skipped["empty"] += 1
        else:
            yield number, SPACES.sub(" ", line) if "\t" in line or "  " in line else line


def count_numbers(line: str) -> int:
    """How many numbers end a line, its first field aside."""
    fields = line.split(" ", MAX_WIDTH + 1)[:0:-1]
    if len(fields) > MAX_WIDTH:
        return line.count(" ") if NUMBER.fullmatch(fields[1]) else 0
    return next((count for count, field in enumerate(fields) if not is_number(field)), len(fields))


def is_number(field: str) -> bool:
    return bool(NUMBER.fullmatch(field)) or field.lower().lstrip("+-") in ("nan", "inf", "infinity")


def entries(
    lines: Iterator[Line], width: int, words: dict[str, None], options: Options, report: Report
) -> Iterator[Line]:
    """The numbers of each new word, still as text. The word is added to `words`."""
    for number, line in lines:
        word, _, rest = line.partition(" ")
        if line.count(" ") != width:
            # The largest GloVe files have words with spaces in them, such as ". . ."
            if (found := count_numbers(line)) != width:
                problem = (
                    f"Line {number:,} ({quote(line)}) has {found:,} numbers where the others have {width:,}."
                )
                misfit(problem + " The file may be truncated." * (0 < found < width), options, report)
                continue
            word = line.rsplit(" ", width)[0]
            rest = line[len(word) + 1 :]
        word = normalize("NFC", word)
        if word in words:
            report.skipped["that repeat a word"] += 1
        else:
            words[word] = None
            yield number, rest


def batches(lines: Iterator[Line]) -> Iterator[list[Line]]:
    """Lines in blocks of about 1 MB: enough for numpy to parse at full speed."""
    block: list[Line] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line[1]) + 100
        if size > MB:
            yield block
            block, size = [], 0
    if block:
        yield block


def numbers(block: list[Line]) -> Floats:
    """[lines, width] float32."""
    try:
        matrix = parse([rest for _, rest in block])
    except ValueError:
        refuse_number(block)
    if not np.isfinite(matrix).all():
        refuse_number(block)
    return matrix


def parse(lines: list[str]) -> Floats:
    return np.loadtxt(lines, np.float32, delimiter=" ", comments=None, ndmin=2)


def refuse_number(block: list[Line]) -> NoReturn:
    """Name the first value of a block that isn't a finite float32."""

    def good(text: str) -> bool:
        try:
            return bool(np.isfinite(parse([text])).all())
        except ValueError:
            return False

    number, rest = next(line for line in block if not good(line[1]))
    value = next(field for field in rest.split(" ") if not good(field))
    hint = " Decimals need a point, not a comma." if "," in value else ""
    raise InputError(f"Line {number:,} has {quote(value)} where a finite number should be.{hint}")
