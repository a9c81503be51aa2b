"""Parquet files and zip archives."""

import datetime
import decimal
import gzip
import json

import pyarrow as pa
import pytest

from looplab import engine
from looplab.engine import InputError
from tests.files import HEADED, ROWS, parquet, read, table, workbook, zipped

TEXTS, LABELS = map(list, zip(*ROWS, strict=True))
NUMBERS = [int(label == "pos") for label in LABELS]
HUB = {
    "huggingface": json.dumps(
        {"info": {"features": {"label": {"_type": "ClassLabel", "names": ["neg", "pos"]}}}}
    )
}
PLAIN = parquet({"text": TEXTS, "label": LABELS})
SAME = {
    "Parquet": PLAIN,
    "with the hub's label names": parquet({"idx": range(6), "sentence": TEXTS, "label": NUMBERS}, HUB),
    "in several row groups": parquet({"b": LABELS, "a": TEXTS}, row_group_size=4, use_dictionary=False),
    "with categories": parquet(
        {"text": pa.array(TEXTS, pa.large_string()), "label": pa.array(LABELS).dictionary_encode()}
    ),
    "with shared prefixes": parquet(
        {"text": TEXTS, "label": LABELS}, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"
    ),
    "in many pages of the second kind": parquet(
        {"text": TEXTS, "label": LABELS},
        data_page_version="2.0",
        data_page_size=1,
        write_batch_size=1,
        write_page_checksum=True,
    ),
    "with tokens": parquet({"tokens": [text.split() for text in TEXTS], "label": LABELS}),
    "beside other kinds of column": parquet(
        {
            "data": [{"text": text, "picture": b"\xff"} for text in TEXTS],
            "day": [datetime.date(2020, 1, 1)] * 6,
            "embedding": [[0.5, 1.5]] * 6,
            "label": LABELS,
        }
    ),
    "a Mac's zip": zipped(
        {"d/": "", "d/a.csv": table(), "d/.DS_Store": "x", "__MACOSX/d/._a.csv": "x", "README.md": "x"}
    ),
    "PowerShell's zip": zipped({"d\\": "", "d\\a.csv": table(), "d\\README.txt": "x"}),
    "a zip of Jupyter's folder": zipped(
        {"d/train.csv": table(), "d/.ipynb_checkpoints/train-checkpoint.csv": table(HEADED + ROWS)}
    ),
    "zipped Parquet": zipped({"a.parquet": PLAIN}),
    "zipped xlsx": zipped({"a.xlsx": workbook(Data=HEADED)}),
    "zipped gzip": zipped({"a.tsv.gz": gzip.compress(table(separator="\t").encode())}),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_as_the_plain_table(content):
    rows, report = read(content)
    assert (rows, report.notices) == (ROWS, [])


def test_numbers_are_labels_and_gaps_are_counted():
    rows, report = read(
        parquet({"text": ["Good", None, "Bad", "Odd"], "label": [1.0, 1.0, 0.0, float("nan")]})
    )
    assert rows == [("Good", "1"), ("Bad", "0")]
    assert report.skipped == {"without a text": 1, "without a label": 1}


@pytest.mark.parametrize("texts", [TEXTS, [text.split() for text in TEXTS]], ids=["texts", "tokens"])
def test_a_null_does_not_move_its_column(texts):
    content = parquet({"text": [None, *texts], "label": ["pos", *LABELS]})
    assert read(content, text_column=0, label_column=1)[0] == ROWS


def test_labels_that_start_late_are_mentioned_and_can_be_chosen():
    content = parquet({"text": ["Not labelled yet"] * 1_000 + TEXTS, "label": [None] * 1_000 + LABELS})
    assert "The column 'label' is empty" in read(content)[1].notices[0]
    assert read(content, label_column="label")[0] == ROWS


def test_capitals_divide_the_words_of_a_name():
    columns = {"reviewerName": ["Al", "Bo"] * 3, "reviewText": TEXTS, "starRating": list("123123")}
    lines = "\n".join(map(json.dumps, pa.table(columns).to_pylist()))
    for content in parquet(columns), lines:
        rows, report = read(content)
        assert (rows, report.columns) == (list(zip(TEXTS, "123123", strict=True)), list(columns))


def test_float32_labels_have_the_digits_that_were_typed():
    scores = pa.array([0.1, 2, 0.1, None], pa.float32())
    for label in scores, pa.StructArray.from_arrays([scores], ["score"]):
        rows, _ = read(parquet({"text": TEXTS[:4], "label": label}))
        assert [label for _, label in rows] == ["0.1", "2", "0.1"]


def test_columns_whose_names_differ_only_in_case_stay_apart():
    lower = [text.lower() for text in TEXTS]
    content = parquet({"Text": TEXTS, "text": lower, "label": LABELS})
    assert "'Text' was taken, but 'text' would fit too" in read(content)[1].notices[0]
    assert read(content, text_column="Text")[0] == ROWS
    assert read(content, text_column="text")[0] == list(zip(lower, LABELS, strict=True))


def test_labels_that_are_hidden_or_cannot_be_read_get_a_notice():
    for content in (
        parquet({"text": TEXTS, "label": [-1] * 6}, HUB),
        parquet({"text": TEXTS, "labels": [[1, 2]] * 6}),
        parquet({"text": TEXTS, "label_value": [decimal.Decimal(1)] * 6}),
    ):
        rows, report = read(content)
        assert rows == [(text, None) for text in TEXTS]
        assert "The column 'label" in report.notices[0]


def test_of_several_tables_the_training_set_is_read_and_another_can_be_chosen(tmp_path):
    files = {"notes.txt": "Some notes\n" * 99, "test.csv": table(HEADED + ROWS[:1]), "train.csv": table()}
    rows, report = read(zipped(files))
    assert (rows, report.members, report.member) == (ROWS, list(files), "train.csv")
    assert "'train.csv' was read, and not 'notes.txt' or 'test.csv'" in report.notices[0]
    (path := tmp_path / "archive.zip").write_bytes(zipped(files))
    assert engine.read_corpus(path, member="test.csv").texts == TEXTS + TEXTS[:1]
    with pytest.raises(InputError, match="member must be one of"):
        engine.read_corpus(path, member="other.csv")


REFUSALS = {
    "Parquet file is truncated": PLAIN[:-20],
    "no column of texts": parquet({"picture": [b"\xff"]}),
    "The column 'text' was not read": parquet({"text": [b"Good", b"Bad"], "label": [1, 0]}),
    "zip or xlsx file is truncated": zipped({"a.csv": table()})[:-30],
    "In 'train.csv': Line 8": zipped({"train.csv": table() + "Cut", "test.csv": table()}),
    "no file with data": zipped({"README.md": "Hello"}),
    "inside another": zipped({"a.zip": zipped({"a.csv": table()})}),
}


@pytest.mark.parametrize(("cause", "content"), REFUSALS.items(), ids=REFUSALS)
def test_a_refusal_names_its_cause(cause, content):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_the_training_set_is_found_by_its_folder():
    archive = zipped({"test/data.csv": table() + "One more text,pos\n", "train/data.csv": table()})
    assert read(archive)[1].member == "train/data.csv"
