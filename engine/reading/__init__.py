"""Read corpora and word vectors from files as people save them.

`archive` takes a file out of a zip, and `files` decodes bytes into lines. `formats`, with `delimited` and
`records`, splits lines into rows, which `workbook` and `parquet` give too. `header` and `columns` find the
text and the label, `corpora` collects them, and `labels` looks the result over.
"""

import logging
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, TypeVar

from looplab.engine.checks import InputError, refuse
from looplab.engine.corpus import Corpus, Vectors
from looplab.engine.reading.corpora import scan_corpus
from looplab.engine.reading.report import Options, Report
from looplab.engine.reading.vectors import scan_vectors

__all__ = ["Options", "Report", "Scanner", "read_corpus", "read_vectors", "scan_corpus", "scan_vectors"]

Content = TypeVar("Content")
Scanner = Callable[[BinaryIO, str, Options], tuple[Content, Report]]

log = logging.getLogger(__name__)


def read_corpus(
    path: str | os.PathLike[str],
    text_column: str | int | None = None,
    label_column: str | int | None = None,
    encoding: str | None = None,
    *,
    separator: str | None = None,
    quoted: bool | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    skip_misfits: bool = False,
    member: str | None = None,
    label_first: bool = False,
) -> Corpus:
    """Read CSV, TSV, one text a line, JSON, JSON Lines, fastText, xlsx or Parquet, also out of a zip.

    Whatever is None is worked out from the file; `Options` describes each argument. Doubts and skipped
    rows are logged as warnings.
    """
    options = Options(
        text_column, label_column, encoding, separator, quoted, header_line, sheet, skip_misfits
    )
    return read(path, scan_corpus, replace(options, member=member, label_first=label_first))


def read_vectors(
    path: str | os.PathLike[str],
    encoding: str | None = None,
    *,
    skip_misfits: bool = False,
    member: str | None = None,
    max_words: int | None = None,
) -> Vectors:
    """Read GloVe or word2vec text, or word2vec's .bin, into float32 vectors, also out of a zip or gzip."""
    return read(
        path,
        scan_vectors,
        Options(encoding=encoding, skip_misfits=skip_misfits, member=member, max_words=max_words),
    )


def read(path: str | os.PathLike[str], scan: Scanner[Content], options: Options) -> Content:
    if not isinstance(path, str | os.PathLike):
        refuse("path", path, "the path of a file")
    if not os.path.isfile(path):
        raise InputError(f"path must be the path of a file that exists; got {os.fspath(path)!r}.")
    name = Path(path).name
    try:
        with open(path, "rb") as file:
            content, report = scan(file, name, options)
    except OSError as error:
        raise InputError(f"{name}: The file can't be read ({error.strerror}).") from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    for remark in report.remarks():
        log.warning("%s: %s", name, remark)
    return content
