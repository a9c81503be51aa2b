import gzip
import struct

import numpy as np
import pytest

from looplab import engine
from looplab.engine import InputError
from looplab.engine.reading.embeddings import reduce_embeddings
from looplab.engine.reading.limits import MB
from tests.files import read_words, word2vec_bin, zipped

WORDS = {"the": [0.5, -1, 2], "nan": [0, 0.25, 4], '"': [1, 1, 1], "#": [-0.125, 3, 8], "café": [7, 6, 5]}
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in WORDS.items())
SAME = {
    "GloVe": GLOVE,
    "word2vec": "5 3\n" + GLOVE,
    "trailing spaces and Windows line ends": ("5 3\n" + GLOVE).replace("\n", " \r\n"),
    "tabs": GLOVE.replace(" ", "\t"),
    "empty lines": "\n" + GLOVE.replace("\n", "\n\n"),
    "exponents": GLOVE.replace("0.25", "2.5E-01"),
    "gzip": gzip.compress(GLOVE.encode()),
    "byte-order mark": ("5 3\n" + GLOVE).encode("utf-8-sig"),
    "UTF-16": GLOVE.encode("utf-16"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_as_the_clean_file(content):
    assert read_words(content)[0] == WORDS


BIN = word2vec_bin(WORDS)
PACKED = {
    "a.bin": BIN,
    "gensim.bin": word2vec_bin(WORDS, end=b""),
    "a.bin.gz": gzip.compress(BIN),
    "text after all.bin": "5 3\n" + "".join(f"{w} {a:f} {b:f} {c:f} \n" for w, (a, b, c) in WORDS.items()),
    "bin.zip": zipped({"meta.json": "{}", "model.bin": BIN, "README": "Hello"}),
    "trained.zip": zipped({"vocab.txt": "the 9\nnan 4\n", "vectors.txt": GLOVE}),
    "glove.zip": zipped({"glove.4d.txt": GLOVE.replace("\n", " 0.5\n"), "glove.3d.txt": GLOVE}),
}


@pytest.mark.parametrize(("name", "content"), PACKED.items(), ids=PACKED)
def test_binary_and_zipped_vectors_are_read_whole_or_in_part(name, content):
    assert read_words(content, name)[0] == read_words(content, name, max_words=9)[0] == WORDS
    words, report = read_words(content, name, max_words=2)
    assert words == {"the": WORDS["the"], "nan": WORDS["nan"]}
    assert "Only the first 2 words" in report.notices[-1]


@pytest.mark.parametrize("name", ["a.bin", "a.txt", "a.vec", "a.zip"])
def test_the_first_words_of_a_file_past_the_limit_are_offered(name):
    many = {f"é{n}": [n + 0.5] * 100 for n in range(12_000)}
    text = "".join(f"{word}{f' {row[0]}' * 100}\n" for word, row in many.items())
    content = {
        "a.bin": word2vec_bin(many),
        "a.txt": text,
        "a.vec": "12000 100\n" + text,
        "a.zip": zipped({"a.txt": text}),
    }[name]
    with pytest.raises(InputError, match="only its first words"):
        read_words(content, name, memory=4 * MB)
    assert read_words(content, name, memory=4 * MB, max_words=2_000)[0] == dict(list(many.items())[:2_000])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_empty_lines_do_not_count_among_the_first_words(encoding):
    text = "".join(f"w{n}{' 0.5' * 100}\r\n\r\n" for n in range(6_000))
    words, _ = read_words(text.encode(encoding), max_words=3_000)
    assert list(words) == [f"w{n}" for n in range(3_000)]


BAD_BIN = {
    "truncated or damaged": BIN[:-5],
    "promises 6 words, but the file has only 5": b"6" + BIN[1:],
    "promises 4 words, but the file has more": b"4" + BIN[1:],
    "'the' holds a number that is not finite": word2vec_bin({"the": [1, float("inf")]}),
    "fastText model": struct.pack("<2i", 793712314, 12) + bytes(100),
}


@pytest.mark.parametrize(("cause", "content"), BAD_BIN.items(), ids=BAD_BIN)
def test_a_bad_binary_file_is_refused_with_its_cause(cause, content):
    with pytest.raises(InputError, match=cause):
        read_words(content, "a.bin")


def test_odd_words_stay_words():
    words, report = read_words("1990 1 2\nof 3 4\n. . . 5 6\na\u00a0b 7 8\nof 9 9\n")
    assert words == {"1990": [1, 2], "of": [3, 4], ". . .": [5, 6], "a\u00a0b": [7, 8]}
    assert report.skipped["that repeat a word"] == 1
    assert "hold a space, such as '. . .'; there are 1" in report.notices[0]


def test_the_numbers_of_the_columns_are_doubted_as_a_vector():
    assert "If it is a header, delete it" in read_words("word\t0\t1\t2\n" + GLOVE)[1].notices[0]
    assert read_words(GLOVE)[1].notices == []


REFUSALS = {
    "only numbers. Each must start with its word": "0.5\t-1.25\t2.0\n-1e-05\t0.25\t4.5\n",
    "promises 6 words, but the file has only 5": "6 3\n" + GLOVE,
    "promises 4 words, but the file has more": "4 3\n" + GLOVE,
    "promises 300 numbers a word, but the lines have 3": "5 300\n" + GLOVE,
    "promises 9,000,000,000 words; the limit": "9000000000 3\n" + GLOVE,
    "Line 1 .* If it is a header, delete it": "\t0\t1\t2\n" + GLOVE,
    "Every word is in quotes": '"the" 0.5 -1\n"cat" 2 3\n',
    "In 'cut.txt': Line 5": zipped({"cut.txt": GLOVE[:-3]}),
    "a header but no vectors": "5 3\n",
    "Line 5 .* 2 numbers where the others have 3. The file may be truncated": GLOVE[:-3],
    "Line 2 has 'nan' where a finite number": GLOVE.replace("0.25", "nan"),
    "Line 2 has '1e99' where a finite number": GLOVE.replace("0.25", "1e99"),
    "Decimals need a point": GLOVE.replace(".", ","),
    "Line 1 .* is not a word followed by numbers": "A fine film\t1\nNot for me\t0\n",
    "a name that ends in .bin": b"2 3\n"
    + b"the "
    + struct.pack("3f", 0.5, -1, 2)
    + b"\ncat "
    + struct.pack("3f", 0, 0.25, 4),
}


@pytest.mark.parametrize(("cause", "content"), REFUSALS.items(), ids=REFUSALS)
def test_a_refusal_names_its_cause(cause, content):
    with pytest.raises(InputError, match=cause):
        read_words(content)


def test_read_vectors_can_skip_a_broken_line(tmp_path):
    (path := tmp_path / "words.vec").write_text(GLOVE + "cut 0.5", encoding="utf-8")
    vectors = engine.read_vectors(path, skip_misfits=True)
    assert vectors.words == list(WORDS)
    assert (vectors.matrix.shape, vectors.matrix.dtype) == ((5, 3), np.float32)


def test_a_capitalised_word_is_found_in_lower_case():
    assert engine.Vectors(["Paris", "Rose", "rose"], np.eye(3)).index == {
        "Paris": 0,
        "paris": 0,
        "Rose": 1,
        "rose": 2,
    }


def test_embeddings_reduce_to_the_principal_components_of_whole_words():
    table = np.random.default_rng(0).normal(size=(42, 8)) * np.arange(1, 9) + 5
    words = [f"w{n}" for n in range(40)]
    before = table.copy()
    vectors = reduce_embeddings(["[CLS]", "##ing", *words], table, 3)
    left, sizes, _ = np.linalg.svd(table[2:] - table[2:].mean(axis=0), full_matrices=False)
    assert vectors.words == words
    np.testing.assert_allclose(np.abs(vectors.matrix), np.abs(left * sizes)[:, :3], atol=1e-9)
    np.testing.assert_array_equal(table, before)
