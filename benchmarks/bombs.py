"""Files that would take far more memory than their size suggests. The tests use them too."""

import gzip
import io
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from looplab.engine import read_corpus, read_vectors
from looplab.engine.reading.limits import MB

SHEET = "xl/worksheets/sheet1.xml"


@dataclass(frozen=True)
class Bomb:
    write: Callable[[Path], object]
    cause: str  # words that the refusal holds
    read: Callable[[Path], object] = read_corpus


def one_line(path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(repeat(b"word" * (MB // 4), 200))


def workbook(path: Path, rows: Iterable[bytes], prologue: bytes = b"") -> None:
    """An xlsx file with this XML for the rows of its sheet."""
    openpyxl.Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in set(old.namelist()) - {SHEET}:
            new.writestr(name, old.read(name))
        with new.open(SHEET, "w") as sheet:
            sheet.write(prologue + old.read(SHEET).partition(b"<sheetData")[0] + b"<sheetData>")
            sheet.writelines([*rows, b"</sheetData></worksheet>"])


def entities(path: Path) -> None:
    """Each entity stands for ten of the one before. The spaces raise the XML parser's own allowance."""
    tenfold = b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(9))
    row = b'<row><c t="inlineStr"><is><t>&e9;</t></is></c></row>'
    workbook(path, [b" " * (3 * MB), row], b'<!DOCTYPE x [<!ENTITY e0 "%s">%s]>' % (b"word" * 50, tenfold))


def archive(path: Path, name: str, blocks: Iterable[bytes], method: int = zipfile.ZIP_DEFLATED) -> None:
    with zipfile.ZipFile(path, "w", method, compresslevel=1) as new, new.open(name, "w") as member:
        member.writelines(blocks)


def understated_archive(path: Path) -> None:
    """Its directory says that 100 MB unpack to 1,000 bytes."""
    archive(path, "data.csv", repeat(b"a b\n" * (MB // 4), 100))
    path.write_bytes(
        path.read_bytes().replace((100 * MB).to_bytes(4, "little"), (1_000).to_bytes(4, "little"))
    )


def parquet(path: Path, column: Any, groups: int = 1, **style: Any) -> None:
    table = pa.table({"text": column})
    with pq.ParquetWriter(path, table.schema, compression="zstd", store_schema=False, **style) as writer:
        for _ in range(groups):
            writer.write_table(table)


def thrift_number(number: int) -> bytes:
    """As a Parquet footer holds it, always in five bytes."""
    groups = [(2 * number >> 7 * index) & 127 for index in range(5)]
    return bytes([*(group | 128 for group in groups[:4]), groups[4]])


def understated_parquet(path: Path, size: int = 210 * MB) -> None:
    """Its footer says that a page of `size` bytes, at least 128 MB, unpacks to 1,000."""
    parquet(path, ["a" * size], use_dictionary=False, write_statistics=False)
    stated = pq.read_metadata(path).row_group(0).column(0).total_uncompressed_size
    path.write_bytes(path.read_bytes().replace(thrift_number(stated), thrift_number(1_000)))
    assert pq.read_metadata(path).row_group(0).column(0).total_uncompressed_size == 1_000


BOMBS = {
    "10 GB of gzip": Bomb(
        lambda path: path.write_bytes(gzip.compress(b"word " * (MB // 5) + b"\n") * 10_000),
        "more than 200 MB",
    ),
    "gzipped empty lines": Bomb(
        lambda path: path.write_bytes(gzip.compress(b"\n" * MB) * 150), "more than 10,000,000 lines"
    ),
    "one 200 MB line": Bomb(one_line, "Line 1 is longer than"),
    "xlsx that unpacks to 250 MB": Bomb(
        lambda path: workbook(path, repeat(b" " * MB, 250)), "more than 200 MB"
    ),
    "xlsx that unpacks to 50 MB": Bomb(
        lambda path: workbook(path, repeat(b"<row/>" * (MB // 6), 50)), "far more than is usual"
    ),
    "xlsx with a row of 900,000 cells": Bomb(
        lambda path: workbook(path, [b"<row>", b"<c/>" * 900_000, b"</row>"]), "far more than is usual"
    ),
    "xlsx with XML entities": Bomb(entities, "damaged"),
    "zip that unpacks to 250 MB": Bomb(
        lambda path: archive(path, "data.csv", repeat(b"a b\n" * (MB // 4), 250)), "more than 200 MB"
    ),
    "zip that understates its size": Bomb(understated_archive, "damaged"),
    "zip packed with bzip2": Bomb(
        lambda path: archive(path, "data.csv", [b"a" * MB], zipfile.ZIP_BZIP2), "packed in an unusual way"
    ),
    "gzipped JSON array of 300 MB": Bomb(
        lambda path: path.write_bytes(
            gzip.compress(b'[{"text": "a"},') + gzip.compress(b"{}, " * (MB // 4)) * 300
        ),
        "more than 200 MB",
    ),
    "JSON array nested a million deep": Bomb(
        lambda path: path.write_bytes(b'[{"text": ' + b"[" * MB), "nested too deeply"
    ),
    "Parquet with 5 million rows": Bomb(
        lambda path: parquet(path, pa.repeat("a", 500_000), groups=10), "more than 1,000,000 rows"
    ),
    "Parquet that unpacks to 250 MB": Bomb(
        lambda path: parquet(path, ["a" * MB], groups=250, use_dictionary=False), "more than 200 MB"
    ),
    "Parquet that understates its size": Bomb(understated_parquet, "more than 200 MB"),
    "JSON splits of 3 million empty records": Bomb(
        lambda path: path.write_bytes(b'{"train": [' + b"{}," * 3_000_000 + b"{}]}"), "more than 200 MB"
    ),
    "Parquet that repeats one text for 50 GB": Bomb(
        lambda path: parquet(path, pa.DictionaryArray.from_arrays([0] * 100_000, ["a" * (MB // 2)])),
        "more than 200 MB",
    ),
    "zipped .bin whose header promises 40 GB": Bomb(
        lambda path: archive(path, "words.bin", [b"999999 10000\nword ", bytes(40_000)]),
        "more than 200 MB",
        read_vectors,
    ),
    "vectors whose header adds words": Bomb(
        lambda path: path.write_bytes(b"999999 10000\nword" + b" 0.5" * 10_000),
        "promises 999,999",
        read_vectors,
    ),
    "vectors whose header adds numbers": Bomb(
        lambda path: path.write_bytes(b"1 4000000000\nword 0.5 1.5\n"), "promises 4,000,000,000", read_vectors
    ),
}
