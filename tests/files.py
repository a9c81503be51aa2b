"""Small files, made in memory, and what the readers make of them."""

import csv
import io
import struct
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from looplab.engine.reading import Options, scan_corpus, scan_vectors

ROWS = [
    ("The café was warm, bright and quiet", "pos"),
    ('They called it "fresh"; it was not', "neg"),
    ("I'd go back tomorrow", "pos"),
    ("Forty minutes for a cold toastie", "neg"),
    ("Best flat white on the street", "pos"),
    ("Nobody came to take our order", "neg"),
]
HEADED = [("text", "label"), *ROWS]


def table(rows=HEADED, separator=",", **style):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **{"lineterminator": "\n"} | style).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def parquet(columns, metadata=None, **style):
    pq.write_table(pa.table(columns, metadata=metadata), out := io.BytesIO(), **style)
    return out.getvalue()


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def word2vec_bin(words, end=b"\n"):
    """As word2vec's own tool writes it. gensim leaves out the `end` of each vector."""
    width = len(next(iter(words.values())))
    entries = (word.encode() + b" " + struct.pack(f"<{width}f", *row) + end for word, row in words.items())
    return b"%d %d\n" % (len(words), width) + b"".join(entries)


def repacked(archive, name, change):
    """A zip archive in which `change` has rewritten one part."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.namelist():
            new.writestr(zipfile.ZipInfo(part), (change if part == name else bytes)(old.read(part)), 8)
    return out.getvalue()


def opened(content):
    return io.BytesIO(content.encode() if isinstance(content, str) else content)


def read(content, name="data.txt", **options):
    """The (text, label) pairs, and the report."""
    corpus, report = scan_corpus(opened(content), name, Options(**options))
    return list(zip(corpus.texts, corpus.labels or [None] * len(corpus), strict=True)), report


def read_words(content, name="vectors.txt", **options):
    """Each word's numbers, and the report."""
    vectors, report = scan_vectors(opened(content), name, Options(**options))
    return dict(zip(vectors.words, vectors.matrix.tolist(), strict=True)), report
