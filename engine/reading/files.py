"""From a file to its bytes, within the limits, and from bytes to lines of text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from looplab.engine.checks import InputError, refuse
from looplab.engine.reading.limits import MAX_LINE, MAX_LINES, MB, check_size
from looplab.engine.reading.report import Options, Report, quote

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
FENCE = re.compile(r"```\w*\s*")  # comes along with a copy from a chat or a README


def starts_with(file: BinaryIO, signature: bytes) -> bool:
    file.seek(0)
    return file.read(len(signature)) == signature


def unpack(file: BinaryIO, options: Options) -> bytes:
    """The file's bytes, gunzipped if need be. A first pass keeps nothing, so a bomb costs no memory."""
    check_size(file.seek(0, io.SEEK_END), options)
    packed = starts_with(file, GZIP)
    file.seek(0)
    stream = gzip.GzipFile(fileobj=file, mode="rb") if packed else file
    size = newlines = returns = open_line = 0
    try:
        while block := stream.read(MB):
            size += len(block)
            newlines += block.count(b"\n")
            returns += block.count(b"\r")
            last_end = max(block.rfind(b"\n"), block.rfind(b"\r"))
            open_line = len(block) - last_end - 1 + (open_line if last_end < 0 else 0)
            check_size(size, options)
            if open_line > MAX_LINE:
                raise InputError(
                    f"Line {max(newlines, returns) + 1:,} is longer than {MAX_LINE // MB} MB. "
                    "A text may take 1 MB, and each row needs a line of its own."
                )
            if max(newlines, returns) > MAX_LINES:
                raise InputError(f"The file has more than {MAX_LINES:,} lines; the limit is a million rows.")
        stream.seek(0)
        data = stream.read(size)
    except EOFError as error:
        raise InputError("The gzip file is truncated: it ends before its data does.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"The gzip file is damaged ({error}).") from error
    if not data:
        raise InputError("The file is empty.")
    return data


class FileText:
    """A file's text. Each pass over it decodes afresh, so the whole never exists as one string."""

    def __init__(self, file: BinaryIO, options: Options, report: Report) -> None:
        self.data = unpack(file, options)
        self.encoding = guess_encoding(self.data) if options.encoding is None else options.encoding
        try:
            "text".encode(self.encoding)
        except (LookupError, ValueError):
            refuse("encoding", self.encoding, "the name of a text encoding, such as 'utf-8' or 'cp1252'")
        report.encoding = self.encoding
        if options.encoding is None and not self.encoding.startswith(("utf", "ascii")):
            line = next((line for line in self if not line.isascii()), "")
            word = next((word for word in line[:10_000].split() if not word.isascii()), line)
            report.notices.append(
                f"The file is not UTF-8, so its encoding is a guess: {self.encoding}. "
                f"If {quote(word)} looks wrong, choose another."
            )

    def __iter__(self) -> Iterator[str]:
        """The lines, each ending in \\n. Unlike `str.splitlines`, this leaves U+0085 and its kin as text."""
        buffer = io.BytesIO(self.data)
        lines = io.TextIOWrapper(buffer, self.encoding)
        try:
            for line in lines:
                # Files joined end to end keep their byte-order marks, and old exports pad with NUL.
                line = line.removeprefix("\ufeff").replace("\0", "")
                yield "\n" if line[:1] == "`" and FENCE.fullmatch(line) else line
        except UnicodeDecodeError as error:
            position = buffer.tell() - len(error.object) + error.start
            line_number = self.data.count(b"\n", 0, position) + 1
            raise InputError(
                f"Line {line_number:,} is not valid in the encoding {self.encoding} ({error.reason}). "
                "The file is truncated or damaged, or needs another encoding."
            ) from error
        except UnicodeError as error:
            raise InputError(f"The file is not in the encoding {self.encoding} ({error}).") from error


def guess_encoding(data: bytes) -> str:
    import chardet

    guess = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data),
        prefer_superset=not data.isascii(),
        compat_names=False,
    )
    encoding = guess["encoding"]
    if encoding is None:
        raise InputError(
            f"This looks like a binary file ({guess['mime_type']}), not text. Save it as CSV, plain text or "
            "xlsx. If it is text after all, choose its encoding."
        )
    return encoding
