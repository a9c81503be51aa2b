"""Files that could be read in several ways: the likeliest is taken, and the others are named."""

import bz2
import json
import pickle

import pytest

from looplab import engine
from looplab.engine import InputError
from tests.files import ROWS, read, read_words, table, zipped

TEXTS, LABELS = map(list, zip(*ROWS, strict=True))
REPLIES = ["We are glad", "We are sorry", "See you then", "That is too long", "Thank you", "We will ask why"]


def columns(separator=",", **named):
    return table([list(named), *zip(*named.values(), strict=True)], separator)


def choices(report):
    return [[report.columns[at] for at in each] for each in (report.text_choices, report.label_choices)]


def test_long_credits_that_repeat_are_not_the_texts():
    credit = "Used by kind permission of the town's guide to eating out, guide.test entry {0} (user{0})"
    rows, report = read(table([(text, credit.format(n)) for n, text in enumerate(TEXTS)], "\t"))
    assert rows == [(text, None) for text in TEXTS]
    assert choices(report) == [["column 1", "column 2"], []]


@pytest.mark.parametrize(
    ("rival", "values", "name"),
    [
        ("match_score", [3.5, 1.2, 4.4, 1.9, 4.8, 2.1], "judgement"),
        ("genre", list("aaabbb"), "score"),
        (
            "rater_labels",
            [f"{label} {other}" for label, other in zip(LABELS, "aabbab", strict=True)],
            "gold_label",
        ),
        ("label1", ["pos"] * 5 + ["neg"], "gold_label"),
        ("branch", list("abcabc"), "outcome"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_labels_are_found_and_their_rival_is_named(rival, values, name, order):
    rows, report = read(columns(text=TEXTS, **dict([(rival, values), (name, LABELS)][::order])))
    assert rows == ROWS
    assert report.doubts == [
        f"The label column is ambiguous: {name!r} was taken, but {rival!r} would fit too."
    ]


def test_read_corpus_warns_with_the_rivals_unless_it_is_told_the_columns(tmp_path, caplog):
    content = columns(sentence1=TEXTS, sentence2=REPLIES, label=LABELS, town=list("aaabbb"))
    (path := tmp_path / "pairs.csv").write_text(content, "utf-8")
    engine.read_corpus(path, "sentence2", "town")
    assert caplog.messages == []
    engine.read_corpus(path)
    assert ["'sentence2'" in caplog.messages[0], "'town'" in caplog.messages[1]] == [True, True]
    _, report = read(content, text_column=1, label_column=3)  # the page still offers the way back
    assert choices(report) == [["sentence1", "sentence2"], ["label", "town"]]
    assert report.first_rows[1] == REPLIES[:3]


def test_a_header_may_name_a_column_after_one_of_its_values():
    spam = ["spam", "fine"] * 3
    rows, report = read(columns(message=TEXTS, urgent=["true", "false"] * 3, spam=spam), label_column="spam")
    assert (rows, report.possible_header) == (list(zip(TEXTS, spam, strict=True)), 1)
    rows, report = read(columns(message=TEXTS, spam=spam))  # with only two cells, it is a tie
    assert (len(rows), report.possible_header) == (7, 1)
    assert "If it is a header" in report.doubts[0]
    assert read(columns(text=TEXTS, spam=[0, 1] * 3))[0][0] == (TEXTS[0], "0")


def test_a_doubtful_header_below_a_title_can_be_made_data():
    content = "Our spring survey\n" + columns("\t", Meinung=TEXTS, Urteil=LABELS)
    assert (read(content)[0], read(content)[1].possible_header) == (ROWS, 2)
    rows, report = read(content, header_line=0)
    assert (rows, report.possible_header, report.doubts) == ([("Meinung", "Urteil"), *ROWS], 2, [])


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize("order", [1, -1])
def test_lone_quotes_do_not_swallow_the_rows_between_them(separator, order):
    wanted = list(
        zip(
            ["Ana", "wrote", '"', "come", "home", "now", '"', "to", "Ana", "in", "Lima"],
            "PXXXXXXXPXX",
            strict=True,
        )
    )
    rows, report = read("".join(separator.join(row[::order]) + "\n" for row in wanted))
    assert rows == wanted
    assert "Quotes were kept as text" in report.notices[0]


@pytest.mark.parametrize("separator", "\t,;|")
def test_an_unquoted_file_whose_texts_start_with_quotes_is_read_as_one(separator):
    texts = [
        '" lovely "',
        "not for me",
        '" a "" deal "" they say "',
        '" the " best " in town "',
        "fine",
        '"ok"',
    ]
    wanted = list(zip(texts, LABELS, strict=True))
    assert read("".join(separator.join(row) + "\n" for row in wanted))[0] == wanted


@pytest.mark.parametrize("separator", "\t,;|")
def test_quotes_that_join_rows_far_down_a_file_get_a_notice(separator):
    quoted = table([(f'A "{n}" of{separator} sorts', "pos") for n in range(3_000)], separator)
    rows, report = read(quoted + '"Avoid it,neg\nFine,pos\nOnly 12",neg\n'.replace(",", separator))
    assert len(rows) == 3_001
    assert "Quotes join lines 3,001 to 3,003" in report.notices[0]


def test_a_line_break_in_a_single_column_is_told_by_a_spreadsheets_line_ends():
    texts = ["It rained all week.", "Good beds.\nThin walls.", "We slept well."]
    rows, report = read(table([[text] for text in texts], lineterminator="\r\n").encode("utf-16"))
    assert [text for text, _ in rows] == texts
    assert "Quotes join lines 2 to 3" in report.notices[0]
    rows, report = read(table([[text] for text in texts]))
    assert len(rows) == 4
    assert "Quotes were kept as text" in report.notices[0]


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize(
    "shape", [list, lambda row: {"text": row[0], "label": row[1]}], ids=["rows", "records"]
)
def test_a_json_object_of_splits_is_like_a_zip_of_several_files(shape, indent):
    splits = {"version": 2, "test": list(map(shape, ROWS * 2)), "train": list(map(shape, ROWS))}
    content = json.dumps(splits, indent=indent)
    rows, report = read(content)
    assert (rows, report.members) == (ROWS, ["test", "train"])
    assert report.notices == ["The split 'train' was read, and not 'test'."]
    assert read(content, member="test")[0] == read(zipped({"a.json": content}), sheet="test")[0] == ROWS * 2
    with pytest.raises(InputError, match="member must be one of 'test' or 'train'"):
        read(content, member="dev")


def test_json_lines_with_a_key_like_a_split_are_still_lines():
    lines = (json.dumps({"text": text, "label": label, "test": [[1]]}) for text, label in ROWS)
    assert read("\n".join(lines))[0] == ROWS


@pytest.mark.parametrize(
    "rows", [ROWS[:1], [("tea " * 20_000 + "again", "pos"), *ROWS]], ids=["alone", "long"]
)
def test_the_first_record_of_a_jsonl_file_is_never_an_object_of_splits(rows, tmp_path):
    lines = (json.dumps({"test_list": ["a"], "text": text, "label": label}) for text, label in rows)
    (path := tmp_path / "tasks.jsonl").write_text("\n".join(lines))
    assert list(engine.read_corpus(path).texts) == [text for text, _ in rows]


OTHER_FORMATS = {
    "CoNLL-U": "# text = Go on\n1\tGo\t_\t_\t_\t_\t2\tnsubj\t_\t_\n2\ton\t_\t_\t_\t_\t0\troot\t_\t_\n",
    "CoNLL-2003": "-DOCSTART- -X- -X- O\n\nLima NNP B-NP B-LOC\n",
    "ARFF": "% reviews\n@RELATION tea\n\n@ATTRIBUTE text string\n@DATA\n'Too hot'\n",
    "subtitles": "1\n00:00:01,000 --> 00:00:02,500\nWho is there?\n",
    "XML": '<?xml version="1.0"?>\n<reviews/>\n',
    "XML document": '<reviews lang="en">\n  <review>Too hot</review>\n</reviews>\n',
    "YAML": "- text: Too hot\n  label: neg\n- text: Just right\n  label: pos\n",
    "YAML document": "# tea\nversion: 3\nnlu:\n- intent: order\n  examples: |\n    - One tea\n",
    "LIBSVM": "+1 3:1 11:1 14:0.5\n-1 5:1 7:1e-3\n",
    "PDF": "%PDF-1.4\n1 0 obj\n",
    "pickle": pickle.dumps(ROWS),
    "bzip2": bz2.compress(table().encode()),
    "Word document": zipped({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"}),
    "OpenDocument": zipped({"mimetype": "x", "content.xml": "<a/>", "META-INF/manifest.xml": "<a/>"}),
}


@pytest.mark.parametrize(("name", "content"), OTHER_FORMATS.items(), ids=OTHER_FORMATS)
def test_a_format_that_is_not_read_is_refused_by_its_name(name, content):
    with pytest.raises(InputError, match=name):
        read(content)


@pytest.mark.parametrize(
    "lines",
    [
        ["<b>Strong</b> <i>tea</i>", "<b>Weak</b> tea"],
        ["<s> the tea is hot </s>", "<s> it is cold </s>"],
        ["- Ann: is it hot", "- Bo: not very"],
        ["1 10:30 11:15 tea", "2 12:00 12:45 lunch"],
    ],
)
def test_texts_may_look_a_little_like_another_format(lines):
    assert [text for text, _ in read("\n".join([*lines, *TEXTS]))[0][:2]] == lines


@pytest.mark.parametrize(
    "first", ["BMX bikes are small and strong", "ID3 tags name a song", "MZ made motorbikes"]
)
def test_text_may_start_like_a_binary_format(first):
    assert read("\n".join([first, *TEXTS[2:]]))[0][0] == (first, None)


def test_a_guessed_encoding_is_shown_with_a_letter_and_not_a_dash():
    content = "– 0.5 1.5\n… 1.5 2.5\nniño 2.5 3.5\n".encode("cp1252")
    words, report = read_words(content)
    assert f"If {list(words)[2]!r} looks wrong" in report.notices[0]


def test_a_word_that_is_a_space_is_skipped_and_an_indent_is_not_one():
    words, report = read_words("3 2\n  tea 0.5 1\n  0.25 2\n 1.5 3 4\n")
    assert words == {"tea": [0.5, 1], "1.5": [3, 4]}
    assert report.remarks() == ["Rows skipped: 1 whose word is a space."]


def test_fractions_are_the_labels_if_the_other_column_never_changes():
    rows, _ = read(columns(shop=["north"] * 6, text=TEXTS, mood=[0.5, 1.5] * 3))
    assert [label for _, label in rows] == ["0.5", "1.5"] * 3


def test_names_that_are_partly_known_are_a_header_above_labels_that_never_repeat():
    wanted = list(zip(TEXTS, ["heat", "bread", "return", "wait", "coffee", "staff"], strict=True))
    for header in ("Guest comment", "Main topic"), ("v2", "v1"):
        assert read(table([header, *wanted], "|"))[0] == wanted


def test_a_text_that_starts_with_a_separator_leaves_one_column_whole():
    texts = ["Lovely place", ";) we will be back", "A bit loud"]
    assert [text for text, _ in read("\n".join(["review", *texts]))[0]] == texts
