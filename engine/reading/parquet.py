"""The rows of a Parquet file, as data-set hubs ship it."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from looplab.engine.checks import InputError
from looplab.engine.reading import limits
from looplab.engine.reading.limits import HEAD, MAX_FILE, MB, refusing_damage
from looplab.engine.reading.names import LABEL, TEXT, UNKNOWN, rank
from looplab.engine.reading.parquet_pages import Page, read_pages
from looplab.engine.reading.records import Record, flatten, record_table
from looplab.engine.reading.report import Options, Report, Table, quote

PARQUET = b"PAR1\x15"  # its mark, and the first byte of any page or footer
NUMBER_TYPES = "BOOLEAN", "INT32", "INT64", "FLOAT", "DOUBLE"
MAX_PARTS = 50_000  # row groups or columns. pyarrow makes room for as many as the file says it has.


def parquet_table(file: BinaryIO, options: Options, report: Report) -> Table:
    report.format = "Parquet"
    return record_table(enumerate(parquet_records(file, options, report), 1), options, report)


def parquet_records(file: BinaryIO, options: Options, report: Report) -> Iterator[Record]:
    import pyarrow.parquet as pq

    with refusing_damage("Parquet"):
        facts = pq.ParquetFile(file, thrift_container_size_limit=MAX_PARTS).metadata
        columns = {index: each.path for index, each in enumerate(facts.schema) if is_readable(each)}
        # A null gives no cell, which would move its column or hide it. Lists of records are not columns.
        blank = {
            path.removesuffix(".list.element"): ""
            for index, path in columns.items()
            if path.endswith(".list.element") or not facts.schema.column(index).max_repetition_level
        }
        singles = [each.path for each in facts.schema if each.physical_type == "FLOAT"]
        for name in sorted({each.path.partition(".")[0] for each in facts.schema if not is_readable(each)}):
            if min(rank(name, TEXT), rank(name, LABEL)) != UNKNOWN:
                report.notices.append(
                    f"The column {quote(name)} was not read: it holds no strings, and no single integers "
                    "or floats. Convert it to one of those."
                )
        groups = map(facts.row_group, range(facts.num_row_groups))
        chunks = [group.column(index) for group in groups for index in columns]
        pages = checked_pages(file, facts.num_rows, chunks, options)
        # Parquet may store a repeated text once. It is not expanded until `text_size` has checked the total.
        delta = {page.column for page in pages if page.delta}
        shared = set(columns.values()) - delta
        longest = max((page.size for page in pages if page.column in delta), default=1)
        room = min(64 * MB, (options.memory or MAX_FILE * 2) // 4)
        rows = max(1, min(HEAD, room // max(longest * len(delta), 1)))
        table = pq.ParquetFile(file, metadata=facts, read_dictionary=list(shared), pre_buffer=False)
        classes, size = label_names(table.schema_arrow.metadata or {}, report), 0
        for batch in table.iter_batches(rows, columns=list(columns.values()), use_threads=False):
            size += sum(map(text_size, batch.columns))
            limits.check_size(size, options)
            for record in batch.to_pylist():
                for name, names in classes.items():
                    if isinstance(number := record.get(name), int):  # the hub writes -1 for no label
                        record[name] = names.get(number, "" if number < 0 else number)
                cells = flatten(record)
                for name in cells.keys() & singles:  # as a Python float, float32's 0.1 is 0.10000000149…
                    cells[name] = np.format_float_positional(np.float32(cells[name]), trim="-")
                yield blank | cells


def is_readable(column: Any) -> bool:
    """Texts, lists of words, numbers and truth values, but not pictures, dates or lists of numbers."""
    kind = column.logical_type.type
    plain = kind in ("NONE", "INT") and column.physical_type in NUMBER_TYPES
    return bool(
        (kind == "STRING" and column.max_repetition_level <= 1) or (plain and not column.max_repetition_level)
    )


def checked_pages(file: BinaryIO, rows: int, chunks: list[Any], options: Options) -> list[Page]:
    """Refuse what is too large before any of it is unpacked."""
    if not chunks or not rows:
        raise InputError("The Parquet file has no rows, or no column of texts.")
    limits.check_rows(rows)
    pages = list(read_pages(file, chunks))
    limits.check_size(sum(page.size for page in pages), options)
    limits.check_memory(3 * max([0, *(page.size for page in pages)]), options)  # it is copied twice
    values = sum(page.values for page in pages)
    limits.check_cells(values)
    limits.check_memory(64 * values * min(rows, HEAD) // rows, options)  # a batch, as objects
    return pages


def text_size(array: Any) -> int:
    """The bytes that the texts in a pyarrow array take once each row has its own."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_struct(array.type):
        return sum(map(text_size, array.flatten()))
    if pa.types.is_nested(array.type):
        return text_size(array.values)
    if pa.types.is_dictionary(array.type) and not pa.types.is_primitive(array.type.value_type):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    return int(array.nbytes)


def label_names(metadata: dict[bytes, bytes], report: Report) -> dict[str, dict[int, str]]:
    """For each column of numbered classes, the names that the Hugging Face hub keeps beside the table."""
    if b"huggingface" not in metadata:
        return {}
    try:
        features = json.loads(metadata[b"huggingface"]).get("info", {}).get("features", {})
        return {
            column: dict(enumerate(map(str, feature["names"])))
            for column, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    except (ValueError, AttributeError, KeyError, TypeError):
        report.notices.append("The names of the labels could not be read, so they stay numbers.")
        return {}
