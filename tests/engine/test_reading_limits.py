import tracemalloc

import pyarrow.parquet as pq
import pytest

from benchmarks.bombs import BOMBS, understated_parquet
from looplab.engine import InputError
from looplab.engine.reading.limits import MB
from tests.files import ROWS, read, read_words, table, workbook


@pytest.mark.parametrize("bomb", BOMBS.values(), ids=BOMBS)
def test_a_bomb_is_refused_in_little_memory(bomb, tmp_path):
    bomb.write(path := tmp_path / "data")
    read(table())  # loads the libraries
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=bomb.cause):
            bomb.read(path)
        assert tracemalloc.get_traced_memory()[1] < 20 * MB
    finally:
        tracemalloc.stop()
        path.unlink()


def test_a_parquet_page_that_would_not_fit_is_never_unpacked(tmp_path, monkeypatch):
    """tracemalloc doesn't see pyarrow's memory."""
    understated_parquet(path := tmp_path / "data", 130 * MB)
    monkeypatch.setattr(pq.ParquetFile, "iter_batches", lambda *_, **__: pytest.fail("it was unpacked"))
    with pytest.raises(InputError, match="more than the 150 MB of memory"):
        read(path.read_bytes(), memory=150 * MB)


def test_a_million_rows_and_no_more():
    assert len(read("a b\n" * 1_000_000)[0]) == 1_000_000
    with pytest.raises(InputError, match="more than 1,000,000 rows"):
        read("a b\n" * 1_000_001)


def test_a_text_of_1_mb_and_no_more():
    longest = "é, " * (MB // 4 - 1) + "ends"
    assert read(table([*ROWS, (longest, "pos")]))[0][-1] == (longest, "pos")
    with pytest.raises(InputError, match="text on line 7 is longer than 1 MB"):
        read(table([*ROWS, (longest + "!", "pos")]))


def test_a_line_of_separators_is_no_table():
    with pytest.raises(InputError, match="5,001 columns; the limit is 2,000"):
        read("1," * 5_000 + "1\n", "data.csv")


@pytest.mark.parametrize(
    ("reader", "content"),
    [
        (read, table(ROWS * 2_000)),
        (read, workbook(Data=ROWS * 1_000)),
        (read_words, "".join(f"w{n} 1 2 3\n" for n in range(10_000))),
    ],
    ids=["csv", "xlsx", "vectors"],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(reader, content):
    assert len(content) < MB / 2
    assert reader(content, memory=10 * MB)[0]
    with pytest.raises(InputError, match="more than the 1 MB of memory"):
        reader(content, memory=MB)
