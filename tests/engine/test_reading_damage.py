"""Seeded properties: what is written is read back, and a damaged file is read or refused, nothing else."""

import csv
import gzip
import json
import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from looplab.engine import InputError
from tests.files import (
    HEADED,
    ROWS,
    parquet,
    read,
    read_words,
    repacked,
    table,
    word2vec_bin,
    workbook,
    zipped,
)
from tests.refusals import may_refuse

BOOK = workbook(Data=HEADED)
VECTORS = b"3 2\nthe 0.5 -1\ncat 2e-1 3\n, 4 5\n"
CORPORA = [
    table().encode(),
    table(ROWS, ";", quoting=csv.QUOTE_ALL).encode("cp1252"),
    table(separator="\t").encode("utf-16"),
    "\n".join(text for text, _ in ROWS).encode(),
    "".join(f"__label__{label} {text}\n" for text, label in ROWS).encode(),
    "".join(json.dumps({"text": text, "label": [label]}) + "\n" for text, label in ROWS).encode(),
    gzip.compress(table().encode(), mtime=0),
    BOOK,
    json.dumps([{"text": text, "label": label} for text, label in ROWS]).encode(),
    parquet({"text": [text for text, _ in ROWS], "label": [0, 1] * 3}),
    json.dumps({"test": ROWS[:2], "train": ROWS}, indent=1).encode(),
    zipped({"a.csv": table(), "b.txt": "A line"}),
]
SYNTAX = [bytes([byte]) for byte in b"\0\t\n\r \"',;|\\{}[]<>-.e9\x85\xc3\xff"]
edits = st.lists(
    st.tuples(
        st.integers(0, 9_999),
        st.sampled_from([0, 1, 7, 60, 9_999]),
        st.sampled_from(SYNTAX) | st.binary(max_size=6),
    ),
    min_size=1,
    max_size=5,
)
# Most of those edits break a file's structure. One changed byte often leaves a file that can be read.
edits |= st.tuples(st.integers(0, 9_999), st.just(1), st.binary(min_size=1, max_size=1)).map(lambda e: [e])
choices = st.fixed_dictionaries(
    {},
    optional={
        "encoding": st.sampled_from(["utf-8", "utf-16", "utf-7", "cp1252", "cp932"]),
        "separator": st.sampled_from(["", ",", "\t", " ", "'", "\\", "@"]),
        "quoted": st.booleans(),
        "header_line": st.integers(0, 8),
        "text_column": st.integers(0, 2),
        "label_column": st.sampled_from([False, 0, 1, "label"]),
        "skip_misfits": st.booleans(),
    },
)


def damaged(content, edits):
    for start, lost, added in edits:
        start %= len(content) + 1
        content = content[:start] + added + content[start + lost :]
    return content


def check_corpus(content, **options):
    rows, _ = read(content, "data.csv", **options)
    assert rows
    assert all(text.encode() and (label is None or label.encode()) for text, label in rows)


@may_refuse(at_most=0.8)
@settings(max_examples=400)
@given(st.sampled_from(CORPORA), edits, st.just({}) | choices)
def test_a_damaged_corpus_is_read_or_refused(content, edits, options):
    check_corpus(damaged(content, edits), **options)


def with_other_value(xml, index, value):
    """Still well-formed XML, so that the reader gets past the parser."""
    values = list(re.finditer(rb'(?<==")[^"]*|(?<=>)[^<>]+', xml))
    start, end = values[index % len(values)].span()
    return xml[:start] + value + xml[end:]


@may_refuse(at_most=0.8)
@given(
    st.sampled_from(["xl/workbook.xml", "xl/styles.xml", "xl/worksheets/sheet1.xml"]),
    edits,
    st.integers(0, 999),
    st.sampled_from([b"", b"0", b"-1", b"1e999", b"99999999999", b"ZZZ9", b"x", b"s", b"#N/A"]),
)
def test_a_workbook_damaged_inside_is_read_or_refused(part, edits, index, value):
    with suppress(InputError):  # broken XML is nearly always refused, and must cause no other error
        check_corpus(repacked(BOOK, part, lambda xml: damaged(xml, edits)))
    check_corpus(repacked(BOOK, part, lambda xml: with_other_value(xml, index, value)))


@may_refuse(at_most=0.8)
@settings(max_examples=200)
@given(edits, st.booleans(), st.booleans())
def test_damaged_vectors_are_read_or_refused(edits, headed, skip):
    words, _ = read_words(damaged(VECTORS if headed else VECTORS[4:], edits), skip_misfits=skip)
    assert all(abs(number) < float("inf") for row in words.values() for number in row)


@may_refuse(at_most=0.9)
@given(edits, st.booleans())
def test_damaged_binary_vectors_are_read_or_refused(edits, in_zip):
    content = word2vec_bin({"the": [0.5, -1], "cat": [2, 3]})
    words, _ = read_words(damaged(zipped({"a.bin": content}) if in_zip else content, edits), "a.bin")
    assert all(abs(number) < float("inf") for row in words.values() for number in row)


pieces = st.sampled_from(["so", "good", "né", "12", " ", ", ", ",", ";", "|", '"', "'", "\\", "\n", "\t"])
texts = st.lists(pieces, max_size=8).map(lambda parts: f"It {''.join(parts)} ends")


@may_refuse(at_most=0.25)
@settings(max_examples=200)
@given(
    st.lists(st.tuples(texts, st.sampled_from(["pos", "neg"])), min_size=1, max_size=8),
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_is_read_back_or_doubted(rows, separator, quoting):
    try:
        found, report = read(table([HEADED[0], *rows], separator, quoting=quoting), "data.csv")
    except InputError:
        # Only a text with both a tab and a line break is in doubt: two stray quotes look the same.
        assert any("\t" in text and "\n" in text for text, _ in rows)
        raise
    # These two notices leave the texts as they are, so they excuse no difference.
    doubts = [each for each in report.notices if not each.startswith(("Backslash", "Every text has"))]
    if found != rows and doubts:
        raise InputError(doubts[0])  # it counts as a refusal
    assert found == rows
