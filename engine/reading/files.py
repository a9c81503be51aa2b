"""From a file to its bytes, within the limits, and from bytes to lines of text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO, cast
from unicodedata import category

from looplab.engine.checks import InputError, refuse
from looplab.engine.reading.limits import MAX_LINE, MAX_LINES, MB, check_size
from looplab.engine.reading.report import Options, Report, either

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
FENCE = re.compile(r"```\w*+\s*+")  # a Markdown code fence, which is often copied along with the data
LETTERS = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
OTHER_FORMATS = {  # how each starts. chardet names pictures, sounds and most archives.
    rb"\xd0\xcf\x11\xe0": "an old Excel or Word file (.xls or .doc), or one with a password",
    rb"%PDF-\d": "a PDF document",
    rb"\xff{4}...\0\x10\0\0\0": "an Arrow file",
    rb"\x93NUMPY": "a NumPy array",
    rb"\x89HDF": "an HDF5 file",
    rb"\x80[\2-\5]": "a Python pickle",
}


def not_read(kind: str) -> InputError:
    return InputError(f"This is {kind}, a format that is not read here. Save the data as CSV or plain text.")


def starts_with(file: BinaryIO, signature: bytes) -> bool:
    file.seek(0)
    return file.read(len(signature)) == signature


@contextmanager
def gunzipped(file: BinaryIO) -> Iterator[BinaryIO]:
    """The file from its start, through gzip if it is packed so."""
    packed = starts_with(file, GZIP)
    file.seek(0)
    if not packed:
        yield file
        return
    try:
        yield cast(BinaryIO, gzip.GzipFile(fileobj=file, mode="rb"))
    except EOFError as error:
        raise InputError("The gzip file is truncated: it ends before its data does.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"The gzip file is damaged ({error}).") from error


def opening(file: BinaryIO) -> str:
    """Enough of a file's text to tell its format by. A binary file has none."""
    with gunzipped(file) as stream:
        start = stream.read(64_000)
    encoding = detect(start)["encoding"]
    return start.decode(encoding, "replace") if encoding else ""  # the last character may be cut


def unpack(file: BinaryIO, options: Options, long_lines: bool) -> bytes:
    """The file's bytes, gunzipped if need be. A first pass keeps nothing, so a bomb costs no memory."""
    size = newlines = returns = open_line = filled = 0
    with gunzipped(file) as stream:
        while block := stream.read(MB):
            size += len(block)
            newlines += block.count(b"\n")
            returns += block.count(b"\r")
            last_end = max(block.rfind(b"\n"), block.rfind(b"\r"))
            open_line = len(block) - last_end - 1 + (open_line if last_end < 0 else 0)
            check_size(size, options)
            if open_line > MAX_LINE and not long_lines:
                raise InputError(
                    f"Line {max(newlines, returns) + 1:,} is longer than {MAX_LINE // MB} MB. "
                    "A text may take 1 MB, and each row needs a line of its own."
                )
            if max(newlines, returns) > MAX_LINES:
                raise InputError(f"The file has more than {MAX_LINES:,} lines; the limit is a million rows.")
            if options.max_words:
                # An empty line holds no word, and in UTF-16 it has NULs.
                filled += sum(bool(line.strip(b" \t\r\0")) for line in block.split(b"\n")[:-1])
                if filled > options.max_words + 2:  # besides the words, a header and one more line
                    size -= open_line + 1
                    break
        stream.seek(0)
        data = stream.read(size)
    if not data:
        raise InputError("The file is empty.")
    for start, kind in OTHER_FORMATS.items():
        if options.encoding is None and re.match(start, data, re.DOTALL):
            raise not_read(kind)
    return data


class FileText:
    """A file's text. Each pass over it decodes afresh, so the whole never exists as one string."""

    def __init__(self, file: BinaryIO, options: Options, report: Report, long_lines: bool = False) -> None:
        self.data = unpack(file, options, long_lines)
        self.encoding = guess_encoding(self.data) if options.encoding is None else options.encoding
        report.encoding = check_encoding(self.encoding)
        guessed = options.encoding is None and not self.encoding.startswith(("utf", "ascii"))
        if guessed and (words := self.words_in_doubt()):
            report.notices.append(
                f"The file is not UTF-8, so its encoding is a guess: {self.encoding}. "
                f"If {either(words)} looks wrong, choose another."
            )

    def words_in_doubt(self) -> list[str]:
        """Up to three words with characters beyond ASCII, by which a user can check the encoding.

        Words with such letters are preferred, since many encodings agree on dashes and quotes.
        """
        lines = islice((line[:10_000] for line in self if not line.isascii()), 300)
        words = dict.fromkeys(word for line in lines for word in LETTERS.findall(line) if not word.isascii())
        lettered = (word for word in words if any(c > "~" and category(c)[0] in "LM" for c in word[:39]))
        return list(islice(lettered, 3)) or list(words)[:3]

    def mixes_line_ends(self) -> bool:
        """A spreadsheet ends a row with CR LF, and a line inside a cell with LF alone."""
        with self.opened() as stream:
            while stream.read(MB):
                pass
            return isinstance(stream.newlines, tuple)

    def __iter__(self) -> Iterator[str]:
        """The lines, each ending in \\n. Unlike `str.splitlines`, this does not break a line at U+0085."""
        with self.opened() as lines:
            for line in lines:
                # Files joined end to end keep their byte-order marks, and old exports pad with NUL.
                line = line.removeprefix("\ufeff").replace("\0", "")
                yield "\n" if line[:1] == "`" and FENCE.fullmatch(line) else line

    @contextmanager
    def opened(self) -> Iterator[io.TextIOWrapper]:
        buffer = io.BytesIO(self.data)
        text = io.TextIOWrapper(buffer, self.encoding)
        try:
            yield text
        except UnicodeDecodeError as error:
            position = buffer.tell() - len(error.object) + error.start
            line_number = self.data.count(b"\n", 0, position) + 1
            raise InputError(
                f"Line {line_number:,} is not valid in the encoding {self.encoding} ({error.reason}). "
                "The file is truncated or damaged, or needs another encoding."
            ) from error
        except UnicodeError as error:
            raise InputError(f"The file is not in the encoding {self.encoding} ({error}).") from error


def check_encoding(encoding: str) -> str:
    try:
        "text".encode(encoding)
    except (LookupError, ValueError):
        refuse("encoding", encoding, "the name of a text encoding, such as 'utf-8' or 'cp1252'")
    return encoding


def detect(data: bytes) -> Mapping[str, Any]:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, compat_names=False)


def guess_encoding(data: bytes) -> str:
    guess = detect(data)
    if guess["encoding"] is None:
        raise InputError(
            f"This looks like a binary file ({guess['mime_type']}), not text. Save texts as CSV, plain text "
            "or xlsx, and give word2vec's binary vectors a name that ends in .bin."
        )
    return str(guess["encoding"])
