"""One text a line, JSON Lines, fastText, xlsx, and `read_corpus` itself."""

import datetime
import gzip
import json
import re

import pytest

from looplab import engine
from looplab.engine import InputError
from looplab.engine.corpus import tokenize
from tests.files import HEADED, ROWS, read, repacked, table, workbook, zipped

SHEET = "xl/worksheets/sheet1.xml"
PROSE = {
    "some commas": ["Oh, that was early.", "Nothing to report", "Red, green, blue, and grey", "Goodbye"],
    "one line": ["Well, why not"],
    "numbers": ["About 1,200 people came", "It cost 2,500.", "We walked 10,000 steps"],
    "verse": ["The kettle sings,", "the window steams,", "the cat is on the mat,", "and dreams."],
    "quotes": ['"Come in," she said.', '"No."', 'The 12" one, please'],
    "indents": ["\tThe first paragraph.", "\tThe second one, indented too.", "\tAnd a third."],
    "winks": ["see you there ;)", "nice one ;) really", "sure ;)"],
    "brackets": ["[music] and then silence", "{curly} is a word here", "<b>bold</b> move"],
    "a quotation in brackets": ['["Yes"] was all that she wrote', "And then she left"],
    "one word each": ["apple", "review", "pear"],
    "a long text": ["word, " * 5_000 + "end", "A short one"],
}


@pytest.mark.parametrize("lines", PROSE.values(), ids=PROSE)
def test_punctuation_is_no_separator(lines):
    rows, report = read("\n\n".join(lines))
    assert rows == [(line.strip(), None) for line in lines]
    assert (report.format, report.notices) == ("one text a line", [])


@pytest.mark.parametrize(
    "lines",
    [
        ["It costs 1,000", "I paid 3,200"],
        ["Review, please", "Yes, later"],
        ["good;1", "bad;0", "fine;1"],
        ['"Well, no"', "Yes"],
    ],
)
def test_a_paste_is_one_text_a_line(lines):
    assert read("\n".join(lines), pasted=True)[0] == [(line, None) for line in lines]


def test_tabs_a_header_or_a_choice_make_a_paste_a_table():
    assert read("It costs 1,000\tneg\nI paid 3,200\tpos", pasted=True)[0][1] == ("I paid 3,200", "pos")
    assert read(table(), pasted=True)[0] == ROWS
    assert read(table(ROWS), pasted=True, separator=",")[0] == ROWS


TEXTS = [text for text, _ in ROWS]


def column(rows, name):
    rows = [[row] if row else [] for row in rows]
    return workbook(Data=rows) if name.endswith("xlsx") else table(rows)


@pytest.mark.parametrize("name", ["data.txt", "data.csv", "data.xlsx"])
@pytest.mark.parametrize("top", [["Sentence"], ["tweet_text"], ["Column1"], ["Spring survey", "", "Review"]])
def test_a_known_name_above_one_column_is_its_header(top, name):
    rows, report = read(column([*top, *TEXTS[2:]], name), name)
    assert (rows, report.header_line, report.notices) == ([(text, None) for text in TEXTS[2:]], len(top), [])


@pytest.mark.parametrize("name", ["data.txt", "data.csv", "data.xlsx"])
@pytest.mark.parametrize("texts", [TEXTS, TEXTS[2:]], ids=["with quotes", "without"])
@pytest.mark.parametrize(
    "top",
    [
        ["Opinion"],
        ["Customer opinion"],
        ["0"],
        ["How was your visit to us today?"],
        ["Spring survey", "", "Opinion"],
        ["# Exported in May", "Opinion"],
    ],
    ids=str,
)
def test_an_unknown_name_above_one_column_is_offered_as_its_header(top, texts, name):
    content = column([*top, *texts], name)
    rows, report = read(content, name)
    assert rows[0] == (top[0], None)
    assert report.possible_header == len(top)
    assert f"Line {len(top)} ({top[-1]!r}) was read as data" in report.notices[0]
    assert read(content, name, header_line=len(top))[0] == [(text, None) for text in texts]
    assert read(content, name, header_line=0)[1].notices == []


def test_the_first_of_numbered_lines_is_no_header():
    lines = ["Question 1", "Question 2", "Question 3"]
    assert read("\n".join(lines))[0] == [(line, None) for line in lines]


def test_only_in_a_spreadsheet_may_any_phrase_be_a_header():
    content = "\n".join(["What our guests wrote in the book", *TEXTS[2:]])
    assert [read(content, name)[1].possible_header for name in ("data.csv", "data.txt")] == [1, 0]


@pytest.mark.parametrize(
    ("lines", "doubt"),
    [
        (["很好吃,下次再来", "太慢了", "味道一般,价格贵,不推荐", "还行,吧"], "choose the separator"),
        (["Yes, I think so", "No, not today", "Well, perhaps later"], "choose the separator"),
        ([f"{n % 2} {text}" for n, (text, _) in enumerate(ROWS)], "all texts start with one of a few words"),
        ([f"{text}@{label}" for text, label in ROWS], "all texts end with one of a few words"),
        ([f"{text.replace('Best', 'Yes, best')}, {label}" for text, label in ROWS], "all texts end with"),
    ],
)
def test_lines_that_may_hold_labels_are_mentioned(lines, doubt):
    rows, report = read("\n".join(lines))
    assert rows == [(line, None) for line in lines]
    assert doubt in report.notices[0]


def records(make, end="\n", **style):
    return "".join(json.dumps(make(*row), **style) + end for row in ROWS)


PLAIN = records(lambda text, label: {"text": text, "label": label})
ARRAY = json.dumps([{"text": text, "label": label} for text, label in ROWS])
SAME = {
    "a JSON array": ARRAY,
    "a JSON array from a chat": f"```json\n// reviews\n{ARRAY[:-1]},\n]\n```\n",
    "a JSON array, indented, in UTF-16": json.dumps(json.loads(ARRAY), indent=2).encode("utf-16"),
    "a JSON array, gzipped, with a byte-order mark": gzip.compress(ARRAY.encode("utf-8-sig")),
    "a JSON array of rows": json.dumps(ROWS),
    "a JSON array of rows, with a header": json.dumps(HEADED, indent=1),
    "JSON Lines": PLAIN,
    "gzipped, with empty lines": gzip.compress(PLAIN.replace("\n", "\r\n\r\n").encode()),
    "from PowerShell": records(lambda t, c: {"Label": c, "Text": t}, ensure_ascii=False).encode("utf-16"),
    "commas between records": PLAIN.replace("}\n", "},\n"),
    "nested": records(lambda t, c: {"id": len(t), "data": {"text": t}, "label": [c], "spans": [[0, 3]]}),
    "tokens": records(lambda t, c: {"tokens": t.split(), "class": c}),
    "unknown keys": records(lambda t, c: {"b": c, "a": t}),
    "fastText": "".join(f"__label__{label} {text}\n" for text, label in ROWS),
    "fastText with tabs": "".join(f"__label__{label}\t{text}\r\n" for text, label in ROWS),
    "fastText with the label last": "".join(f"{text} __label__{label}\n" for text, label in ROWS),
    "xlsx": workbook(Data=HEADED),
    "xlsx without a header": workbook(Data=ROWS),
    "xlsx with a title and a margin": workbook(Data=[["Reviews"], [], *([None, *row] for row in HEADED)]),
    "xlsx that misstates its size": repacked(
        workbook(Data=HEADED), SHEET, lambda xml: re.sub(rb'ref="A1:B7"', b'ref="A1:A1"', xml)
    ),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_the_content_tells_the_format(content):
    rows, report = read(content, "data.train")
    assert (rows, report.notices) == (ROWS, [])


def test_a_json_array_may_be_one_line_longer_than_any_row_may_be():
    wanted = [(f"{n} " + "é, [x] " * 9_000 + "end", str(n % 2)) for n in range(100)]
    content = json.dumps([{"text": text, "label": int(label)} for text, label in wanted])
    assert len(content) > 8 * 2**20
    assert read(content, encoding="utf-8")[0] == wanted


@pytest.mark.parametrize("content", ['["A \\"fine\\" day"]', '```json\n[\n  "A \\"fine\\" day",\n]\n```\n'])
def test_a_json_array_may_hold_one_string(content):
    assert read(content)[0] == read(content, pasted=True)[0] == [('A "fine" day', None)]


def test_keys_that_differ_in_case_are_one_column_unless_a_record_has_both():
    assert read('{"Text": "Good"}\n{"text": "Bad"}')[0] == [("Good", None), ("Bad", None)]
    both = '{"Text": "Good", "text": "good"}\n'
    assert read(both + '{"Text": "Bad"}', text_column="text", label_column=False)[0] == [("good", None)]
    with pytest.raises(InputError, match="Record 1,001 has two keys that differ only in letter case"):
        read('{"text": "Fine"}\n' * 1_000 + both)


def test_the_first_word_can_be_the_label():
    lines = "".join(f"{n % 2} {text}\n" for n, (text, _) in enumerate(ROWS))
    assert read(lines)[1].may_start_with_labels
    assert read(lines, label_first=True)[0] == [(text, str(n % 2)) for n, (text, _) in enumerate(ROWS)]
    assert not read("\n".join(text for text, _ in ROWS))[1].may_start_with_labels


def test_one_column_loses_the_quotes_that_a_spreadsheet_added():
    texts = ["Small, dark and damp", 'A "view" of the bins', "Quiet", "Two\nlines"]
    content = table([[text] for text in texts]).encode("utf-16")
    assert read(content)[0] == [(text, None) for text in texts]
    assert read(content, quoted=False)[0][1][0] == '"A ""view"" of the bins"'
    rows, report = read('"Small, dark and damp"\nQuiet\nClean enough\n')
    assert rows[0][0] == "Small, dark and damp"
    assert "quotes around some texts were removed" in report.notices[0]
    assert read('"Superb"\nQuiet\nClean, if small\n')[0][0][0] == '"Superb"'


@pytest.mark.parametrize("before", [0, 3_000])
def test_single_quotes_may_wrap_only_the_texts_that_need_them(before):
    wanted = [(f"Es kostet {n},50 Euro, sagt sie, oder 2,10.", "Geld") for n in range(before + 3)]
    wanted += [("Kalt, nass; kein Tag, um 9,30 Uhr zu gehen.", "Wetter"), ("Wie geht's, fragt er.", "Wetter")]
    assert read(table([row[::-1] for row in wanted], ";", quotechar="'"), "data.csv")[0] == wanted


@pytest.mark.parametrize(
    ("text", "length", "words"),
    [
        ("房间很小，但是干净", 9, list("房间很小，但是干净")),
        ("とても良いホテル", 8, list("とても良いホテル")),
        ("ห้องดี มาก", 9, list("ห้องดีมาก")),
        ("WiFi很快 ok", 4, ["wifi", "很", "快", "ok"]),
        ("방이 깨끗해요", 2, ["방이", "깨끗해요"]),
    ],
)
def test_characters_are_counted_where_a_script_has_no_spaces(text, length, words):
    assert engine.Corpus([text]).lengths.tolist() == [length]
    assert tokenize(text) == words
    notices = " ".join(read(f"text\n{text}\nA plain line\n")[1].notices)
    assert ("That applies to 1 of the 2 texts" in notices) == (length > 2)


def test_json_values_become_strings_as_written():
    lines = ['{"text": "a b", "label": 1}', '{"text": 12.50, "label": true}', '{"text": null, "label": 0}']
    rows, report = read("\n".join([*lines, '{"text": "half \\ud83d", "label": 0}']))
    assert rows == [("a b", "1"), ("12.50", "true"), ("half \ufffd", "0")]
    assert report.skipped["without a text"] == 1


def test_the_first_fasttext_label_counts():
    rows, report = read("__label__rice __label__pan why does it stick ?\n__label__egg how long to boil ?\n")
    assert rows == [("why does it stick ?", "rice"), ("how long to boil ?", "egg")]
    assert "several labels" in report.notices[0]


def test_cells_read_as_a_spreadsheet_shows_them():
    rows, _ = read(
        workbook(Data=[("text", "label"), ("Two_x000D_\nlines", 1.0), (2024, True), ("Fine", 0.1)])
    )
    assert rows == [("Two\nlines", "1"), ("2024", "TRUE"), ("Fine", "0.1")]


def test_a_day_has_no_time_and_a_control_character_no_escape():
    day, noon = datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 12)
    rows, _ = read(workbook(Data=[HEADED[0], ("Two_x000D_lines", day), ("Two_x000B_more", noon)]))
    assert rows == [("Two\nlines", "2020-01-02"), ("Two\vmore", "2020-01-02 12:00:00")]


def test_a_formula_that_failed_is_no_text_and_no_label():
    rows, report = read(workbook(Data=[*HEADED, ("#NAME?", "pos"), ("Not looked up", "#N/A")]))
    assert (rows, report.remarks()) == (ROWS, ["Rows skipped: 1 without a text, 1 without a label."])


def test_the_sheet_with_the_table_is_read_and_another_can_be_chosen():
    book = workbook(Notes=[["Collected in May"], ["Ask at the desk"]], Data=HEADED, Empty=[])
    rows, report = read(book)
    assert rows == ROWS
    assert report.notices == ["The sheet 'Data' was read, and not 'Notes'."]
    assert read(book, sheet="Notes")[0] == [("Collected in May", None), ("Ask at the desk", None)]


def strict(xml):
    usual = rb"schemas.openxmlformats.org/(\w+)/2006"
    return re.sub(usual, rb"purl.oclc.org/ooxml/\1", xml)


REFUSALS = [
    ("empty", b""),
    ("empty", b"\xef\xbb\xbf \r\n\n"),
    ("empty", gzip.compress(b"")),
    ("empty", workbook(Data=[])),
    ("binary", b"\x89PNG\r\n\x1a\n" + bytes(range(256))),
    ("binary", bytes(range(256)) * 20),
    ("empty JSON array", "[]\n"),
    ("old Excel or Word", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)),
    ("binary Excel workbook", zipped({"xl/workbook.bin": "x", "xl/theme/theme1.xml": "<theme/>"})),
    ("Strict Open XML", repacked(workbook(Data=HEADED), "xl/workbook.xml", strict)),
    ("gzip file is truncated", gzip.compress(table().encode())[:-12]),
    ("gzip file is damaged", gzip.compress(table().encode())[:-8] + bytes(8)),
    ("xlsx file is truncated", workbook(Data=HEADED)[:-100]),
    ("xlsx file is truncated or damaged", repacked(workbook(Data=HEADED), SHEET, lambda xml: xml[:-200])),
    ("Line 6 is not valid JSON", PLAIN[:-9]),
    ("Record 6 of the JSON array", ARRAY[:-9]),
    ("Record 7 of the JSON array", ARRAY[:-1]),
    ("Record 7 of the JSON array", ARRAY + ARRAY),
    ("Record 2 is not an object", '[{"text": "Good"}, [1, 2]]'),
    ("one JSON document", json.dumps({"text": {"0": "Good", "1": "Bad"}, "label": {"0": 1, "1": 0}})),
    ("one JSON document", json.dumps({"name": "reviews", "rows": [{"text": "Good"}, {"text": "Bad"}]})),
    ("No record holds a text", records(lambda text, _: {"messages": [{"content": text}, {"content": "Ok"}]})),
    ("web page", "<!DOCTYPE html>\n<html><body>Sign in to download</body></html>"),
    ("Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"),
    ("word vectors, not texts", "the 0.1 -0.2 0.3\ncat 0.4 0.5 0.6\n"),
]


@pytest.mark.parametrize(("cause", "content"), REFUSALS, ids=[cause for cause, _ in REFUSALS])
def test_a_refusal_names_its_cause(cause, content):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_python_records_in_a_json_file_are_not_read_as_one_text():
    with pytest.raises(InputError, match="not valid JSON"):
        read(str([{"text": "Good"}, {"text": "Bad"}]), "data.json")


def test_read_corpus_logs_what_it_skipped(tmp_path, caplog):
    (path := tmp_path / "отзывы (1).csv").write_text(table() + "No verdict,\n", encoding="utf-8")
    corpus = engine.read_corpus(str(path))
    assert list(zip(corpus.texts, corpus.labels, strict=True)) == ROWS
    assert corpus.lengths.tolist() == [7, 7, 4, 6, 6, 6]
    assert caplog.messages == ["отзывы (1).csv: Rows skipped: 1 without a label."]


@pytest.mark.parametrize(
    "argument",
    [
        {"path": 3},
        {"path": "nowhere.csv"},
        {"text_column": "body"},
        {"text_column": 2},
        {"text_column": -1},
        {"label_column": 1.5},
        {"label_column": "text", "text_column": 0},
        {"encoding": "klingon"},
        {"encoding": "zip"},
        {"separator": "ab"},
        {"quoted": "no"},
        {"header_line": 99},
    ],
    ids=str,
)
def test_a_bad_argument_is_named(tmp_path, argument):
    (path := tmp_path / "data.csv").write_text(table(), encoding="utf-8")
    with pytest.raises(InputError, match=f"{next(iter(argument))} must be"):
        engine.read_corpus(**{"path": path} | argument)


def test_a_row_of_numbers_above_texts_is_offered_as_their_header():
    content = b"2019,2020\nthe film was good,pos\nit was far too long,neg\nloved it,pos\nhated it,neg\n"
    assert read(content, "years.csv")[1].possible_header == 1
    assert read(content, "years.csv", header_line=1)[0][0] == ("the film was good", "pos")
