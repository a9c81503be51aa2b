"""The sizes of a Parquet file's pages. pyarrow unpacks by these, but shows only the footer's sizes."""

from collections.abc import Iterator
from itertools import count
from typing import Any, BinaryIO, NamedTuple

MAX_FIELDS = 1_000_000  # in all headers together, so that a file of tiny pages takes little time
# For each type of page: the field with its details, and the one among those with its encoding.
DATA_PAGES = {0: (5, 2), 3: (8, 4)}
DELTA = 6, 7  # the encodings of texts that pyarrow can't read as a dictionary
TRUE, FALSE, INT32, INT64, BYTES, STRUCT = 1, 2, 5, 6, 8, 12  # Thrift's types


class Page(NamedTuple):
    column: str
    size: int  # once unpacked
    values: int
    delta: bool


def read_pages(file: BinaryIO, chunks: list[Any]) -> Iterator[Page]:
    """Goes through the pages as pyarrow will. The numbers of the fields are from parquet.thrift."""
    fields = count()
    for chunk in chunks:
        file.seek(min(chunk.dictionary_page_offset or chunk.data_page_offset, chunk.data_page_offset))
        left = chunk.num_values
        while left > 0:
            header = read_struct(file, fields)
            details, encoding = DATA_PAGES.get(header[1], (0, 0))
            values = header[details][1] if details else 0
            size, packed, entries = header[2], header[3], header.get(7, {1: 0})[1]
            if min(size, packed, values) < 0 or not 0 <= entries <= 8 * size:
                raise ValueError("a page has an impossible size")
            delta = bool(details) and header[details][encoding] in DELTA
            yield Page(chunk.path_in_schema, max(size, packed, 16 * entries), values, delta)
            file.seek(packed, 1)
            left -= values


def read_struct(file: BinaryIO, fields: Iterator[int]) -> dict[int, Any]:
    """The numbers and structs in a struct of Thrift's compact protocol, by their fields' numbers."""
    found: dict[int, Any] = {}
    field = 0
    while byte := file.read(1)[0]:
        step, kind = divmod(byte, 16)
        field += step
        usual = kind in (TRUE, FALSE, INT32, INT64, BYTES, STRUCT) and step and field < 100
        if not usual or next(fields) > MAX_FIELDS:
            raise ValueError("its pages are too many, or unusual")
        if kind == STRUCT:
            found[field] = read_struct(file, fields)
        elif kind == BYTES:
            file.seek(read_number(file), 1)
        elif kind in (INT32, INT64):
            number = read_number(file)
            found[field] = (number >> 1) ^ -(number & 1)  # the lowest bit is the sign
    return found


def read_number(file: BinaryIO) -> int:
    """Seven bits a byte, the lowest first. A byte's eighth bit says that another follows."""
    number = 0
    for shift in range(0, 70, 7):
        byte = file.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number
