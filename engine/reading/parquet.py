"""The rows of a Parquet file, as data-set hubs ship it."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from looplab.engine.checks import InputError
from looplab.engine.reading.limits import (
    HEAD,
    MB,
    check_cells,
    check_memory,
    check_rows,
    check_size,
    refusing_damage,
)
from looplab.engine.reading.names import LABEL_TIER, TEXT_TIER, fold
from looplab.engine.reading.records import Record, flatten, record_table
from looplab.engine.reading.report import Options, Report, Table, quote

PARQUET = b"PAR1\x15"  # its mark, and the first byte of any page or footer
NUMBER_TYPES = "BOOLEAN", "INT32", "INT64", "FLOAT", "DOUBLE"


def parquet_table(file: BinaryIO, options: Options, report: Report) -> Table:
    report.format = "Parquet"
    return record_table(enumerate(parquet_records(file, options, report), 1), options, report)


def parquet_records(file: BinaryIO, options: Options, report: Report) -> Iterator[Record]:
    import pyarrow.parquet as pq

    with refusing_damage("Parquet"):
        facts = pq.read_metadata(file)
        columns = {place: each.path for place, each in enumerate(facts.schema) if is_readable(each)}
        singles = [each.path for each in facts.schema if each.physical_type == "FLOAT"]
        for name in sorted({each.path.partition(".")[0] for each in facts.schema if not is_readable(each)}):
            if fold(name) in TEXT_TIER or fold(name) in LABEL_TIER:
                report.notices.append(
                    f"The column {quote(name)} was not read: it holds no text or single number."
                )
        groups = map(facts.row_group, range(facts.num_row_groups))
        chunks = [group.column(place) for group in groups for place in columns]
        check_chunks(facts.num_rows, chunks, options)
        # A text that is stored once for many rows stays so, until `text_size` has seen what it comes to.
        delta = [chunk for chunk in chunks if any("BYTE_ARRAY" in name for name in chunk.encodings)]
        shared = set(columns.values()) - {chunk.path_in_schema for chunk in delta}
        longest = max((chunk.total_uncompressed_size for chunk in delta), default=1)
        rows = max(1, min(HEAD, 64 * MB // max(longest, 1)))
        table = pq.ParquetFile(file, metadata=facts, read_dictionary=list(shared), pre_buffer=False)
        classes, size = label_names(table.schema_arrow.metadata or {}, report), 0
        for batch in table.iter_batches(rows, columns=list(columns.values()), use_threads=False):
            size += sum(map(text_size, batch.columns))
            check_size(size, options)
            for record in batch.to_pylist():
                for name, names in classes.items():
                    if isinstance(number := record.get(name), int):  # the hub writes -1 for no label
                        record[name] = names.get(number, "" if number < 0 else number)
                cells = flatten(record)
                for name in cells.keys() & singles:  # as a Python float, float32's 0.1 is 0.10000000149…
                    cells[name] = np.format_float_positional(np.float32(cells[name]), trim="-")
                yield cells


def is_readable(column: Any) -> bool:
    """Texts, lists of words, numbers and truth values, but not pictures, dates or lists of numbers."""
    kind = column.logical_type.type
    plain = kind in ("NONE", "INT") and column.physical_type in NUMBER_TYPES
    return bool(
        (kind == "STRING" and column.max_repetition_level <= 1) or (plain and not column.max_repetition_level)
    )


def check_chunks(rows: int, chunks: list[Any], options: Options) -> None:
    """Refuse what is too large from the file's own account of its columns, before any is unpacked."""
    if not chunks or not rows:
        raise InputError("The Parquet file has no rows, or no column of texts.")
    check_rows(rows)
    check_size(sum(chunk.total_uncompressed_size for chunk in chunks), options)
    values = sum(chunk.num_values for chunk in chunks)
    check_cells(values)
    check_memory(64 * values * min(rows, HEAD) // rows, options)  # a batch, as Python's objects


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
