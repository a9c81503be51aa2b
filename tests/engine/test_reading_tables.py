"""A table as people save it reads as the clean one does, or the reader says why not."""

import csv
import gzip
import unicodedata

import pandas as pd
import pytest

from looplab.engine import InputError
from tests.files import HEADED, ROWS, read, table

CLEAN = table()
TEXTS = [text for text, _ in ROWS]


def columns(names, make):
    return table([names, *(make(n, text, label) for n, (text, label) in enumerate(ROWS))])


def joined(rows, separator):
    """As a script writes it, with no quoting at all."""
    return "".join(separator.join(row) + "\n" for row in rows)


SAME = {
    "clean": CLEAN,
    "semicolons": table(separator=";"),
    "tabs": table(separator="\t"),
    "bars": table(separator="|"),
    "tabs without quoting": joined(HEADED, "\t"),
    "bars without quoting": joined(HEADED, " | "),
    "every field in quotes": table(quoting=csv.QUOTE_ALL),
    "tabs with every field in quotes": table(separator="\t", quoting=csv.QUOTE_ALL),
    "backslashes before quotes": table(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "single quotes": table(quotechar="'", quoting=csv.QUOTE_ALL),
    "tabs that line the labels up": "".join(a + "\t" * (1 + len(a) % 2) + b + "\n" for a, b in HEADED),
    "a numbered class": CLEAN.replace("text,label", "Description,Class Index"),
    "a space after each comma": "".join(f"{table([[text]]).strip()}, {label}\n" for text, label in HEADED),
    "spaces at line ends": table(quoting=csv.QUOTE_ALL, lineterminator="   \n"),
    "spaces around commas": table(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "Windows line ends": table(lineterminator="\r\n"),
    "old Mac line ends": table(lineterminator="\r"),
    "doubled line ends": table(lineterminator="\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "gzip": gzip.compress(CLEAN.encode()),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": table(separator="\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-le"),
    "UTF-32": CLEAN.encode("utf-32"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "NUL padding": CLEAN.replace("tomorrow", "tomorrow\0"),
    "no header": table(ROWS),
    "no header, label first": table([row[::-1] for row in ROWS], ";"),
    "capitals": CLEAN.replace("text,label", " TEXT , Label "),
    "German names": CLEAN.replace("text,label", "Satz,Klasse"),
    "compound names": CLEAN.replace("text,label", "reviewText,sentiment_label"),
    "names that say nothing": columns(["v1", "v2", "", ""], lambda n, text, label: [label, text, "", ""]),
    "pandas's numbered names": CLEAN.replace("text,label", "0,1"),
    "pandas's index": columns(["", "text", "label"], lambda n, *row: [n, *row]),
    "R's row numbers": columns(["text", "label"], lambda n, *row: [n + 1, *row]),
    "a title": "Café reviews, spring\n\n" + CLEAN,
    "a title as wide as the table": "Customer reviews;\n;\n" + table(separator=";"),
    "a title and no header": "Café reviews\n" + table(ROWS, "\t"),
    "export details": "Exported,2024-05-01\nBy,admin\nRows,6\nFilter,none\n\n" + CLEAN,
    "comments": "# collected in May\n# columns: text, label\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + table(separator=";"),
    "two header rows": "Input,Output\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("neg\n", "neg\n\n,\n  \n") + ",\n" * 30,
    "a margin": table([["", "", ""], *(["", *row] for row in HEADED)]),
    "a separator at each line's end": table([[*row, ""] for row in HEADED]),
    "two files joined": table(HEADED[:4]).encode("utf-8-sig")
    + table([HEADED[0], *ROWS[3:]]).encode("utf-8-sig"),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "a Markdown table": "".join(f"| {a} | {b} |\n" for a, b in [HEADED[0], ("---", ":---:"), *ROWS]),
    "other columns": columns(
        ["review_id", "date", "user name", "review", "label_confidence", "sentiment", "url"],
        lambda n, text, label: [n, f"2024-05-0{n + 1}", f"u{n}", text, 0.9, label, f"http://x.test/{n}"],
    ),
    "message and message type": columns(["Message Type", "Message"], lambda n, text, label: [label, text]),
    "ids and no header": table([[f"ID-{n}", label, text] for n, (text, label) in enumerate(ROWS)]),
    "row numbers and no header": table([[n + 1, *row] for n, row in enumerate(ROWS)], "\t"),
    "decimal commas": table([["Text", "Label", "Gewicht"], *([*row, "0,5"] for row in ROWS)], ";"),
    "lists in a tab file": joined([["text", "label", "ids"], *([*row, "1,2,3,4"] for row in ROWS)], "\t"),
}


@pytest.mark.parametrize("name", ["data.csv", "DATA.TXT"])
@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_reads_as_the_clean_file_without_a_doubt(content, name):
    rows, report = read(content, name)
    assert rows == ROWS
    assert report.notices == []


@pytest.mark.parametrize(
    ("encoding", "word", "texts"),
    [
        ("cp1252", "très", ["It wasn’t worth £12 – sorry", "Un très bon café, près de la forêt"]),
        ("cp1251", "Очень", ["Очень вкусный кофе и тихий зал", "Ждали заказ почти целый час"]),
        ("cp1250", "Zażółć", ["Zażółć gęślą jaźń, było świetnie", "Obsługa była bardzo miła i życzliwa"]),
        (
            "cp932",
            "とても静かで居心地の良い店です",
            ["とても静かで居心地の良い店です", "料理が冷めていて残念でした"],
        ),
        (
            "gb18030",
            "等了一个小时还没有上菜",
            ["这家店的咖啡非常好喝，环境也很安静", "等了一个小时还没有上菜"],
        ),
    ],
)
def test_a_guessed_encoding_is_shown_with_a_word_to_check(encoding, word, texts):
    wanted = list(zip(texts, ["pos", "neg"], strict=True))
    rows, report = read(table([HEADED[0], *wanted]).encode(encoding))
    assert rows == wanted
    assert "encoding is a guess" in report.notices[0]
    assert repr(word) in report.notices[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(encoding):
    plain = [(f"Plain row number {n}", "pos") for n in range(12_000)]
    assert read(table([*plain, ROWS[0]]).encode(encoding))[0][-1] == ROWS[0]


def test_the_only_quotes_may_come_late():
    plain = [(f"Plain row number {n}", "pos") for n in range(3_000)]
    for separator in ",\t":
        assert read(table([*plain, *ROWS], separator))[0][-6:] == ROWS


@pytest.mark.parametrize("separator", "\t;|")
@pytest.mark.parametrize(
    "texts",
    [
        ['"Avoid it, he told me', "A gentle story", 'A 12" pizza at last'],
        ['"Fine," she said', "A gentle story", "It goes\x85on\u2028and on"],
        ["'Tis cold", "'ok'", "C:\\new\\table is gone", "so it goes :\\"],
        ["One, two, three, four, five", "Six, seven, eight, nine, ten"],
    ],
)
def test_punctuation_in_unquoted_texts_stays(texts, separator):
    wanted = [(text, str(n % 2)) for n, text in enumerate(texts)]
    assert read(joined(wanted, separator))[0] == wanted


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("joint", [" ", "\n\n", "\n\t"])
def test_long_documents_with_quotes_and_paragraphs(separator, joint):
    wanted = [(joint.join(TEXTS * 200 + TEXTS[:n]), label) for n, (_, label) in enumerate(ROWS)]
    assert read(table(wanted, separator))[0] == wanted


def test_backslash_escapes_stay_and_are_mentioned():
    wanted = [(r"Cold soup.\nNever again", "neg"), (r"Caf\u00e9 food", "pos"), ("So it goes :\\", "neg")]
    rows, report = read(joined([HEADED[0], *wanted], "\t"))
    assert rows == wanted
    assert r"escapes such as \n were kept as typed, in 2 of the 3 texts" in report.notices[0]


def test_where_backslashes_escape_quotes_the_other_backslashes_stay():
    content = "text,label\n" + r'"A \"fresh\" roll\nin C:\data",neg' + "\n" + r'"Good \\ bad",pos' + "\n"
    assert read(content)[0] == [(r'A "fresh" roll\nin C:\data', "neg"), (r"Good \ bad", "pos")]


def test_stray_quotes_that_pair_up_do_not_swallow_rows():
    wanted = [('"Avoid it', "0"), ("A gentle story", "1"), ('It is only 12"', "0")]
    assert read(joined(wanted, "\t"))[0] == wanted


def test_quotes_that_no_writer_of_tab_files_would_add_are_text():
    wanted = [('"Superb"', "1"), ("A gentle story", "1"), ("Dull, dull, dull", "0")]
    assert read(joined(wanted, "\t"))[0] == wanted
    assert read('Superb\t1\nA gentle story\t1\n"Dull, dull, dull"\t0\n')[0][2] == wanted[2]  # Excel would


def test_texts_and_labels_stay_strings():
    wanted = [("NA", "01"), ("None", "2"), ("null", "01"), ("0042", "2"), ("One line,\nand another", "2")]
    assert read(table([("review", "class"), *wanted]))[0] == wanted


@pytest.mark.parametrize(
    "first", [("Review", "pos"), ("Great", "pos"), ("Text me", "neg"), ("Comment", "question")]
)
def test_a_short_first_text_is_no_header(first):
    wanted = [first, *ROWS, ("Is it open on Sundays?", "question")]
    assert read(table(wanted))[0] == wanted


def test_known_words_further_down_are_no_header():
    wanted = [*ROWS, ("Is it open on Sundays?", "topic"), ("Comment", "topic"), *ROWS]
    assert read(table(wanted))[0] == wanted


@pytest.mark.parametrize("name", ["texts.csv", "texts.txt"])
def test_one_column_in_quotes_where_needed(name):
    assert read(table([["Review"], *([text] for text in TEXTS)]), name)[0] == [(t, None) for t in TEXTS]


def test_everything_skipped_is_counted():
    rows, report = read("Reviews\n\n" + CLEAN + ",pos\nNo verdict yet,\ntext,label\n")
    assert rows == ROWS
    assert report.header_line == 3
    assert +report.skipped == {
        "above the table": 1,
        "empty": 1,
        "without a text": 1,
        "without a label": 1,
        "that repeat the header": 1,
    }


def test_a_total_is_no_text():
    wanted = [(text, str(n % 2)) for n, text in enumerate(TEXTS)]
    rows, report = read(table([*wanted, ("Total", 3)]))
    assert (rows, report.skipped["with a total"]) == (wanted, 1)


def test_spellings_of_one_label_are_joined():
    rows, report = read(CLEAN.replace("tomorrow,pos", "tomorrow,POS").replace("order,neg", "order, neg."))
    assert rows == ROWS
    assert "'POS' as 'pos'" in report.notices[0]


@pytest.mark.parametrize(
    "top", ["Tell us about your visit today,How was it overall?\n", "Survey results,2024\nAntwort,Wertung\n"]
)
def test_a_header_of_unknown_words_is_found_above_the_labels(top):
    wanted = [(f"{text} on day {day}", label) for day in range(3) for text, label in ROWS]
    rows, report = read(top + table(wanted))
    assert rows == wanted
    assert "was taken for a header" in report.notices[0]


DOUBTS = {
    "Only the first row has the label": table([HEADED[0], ("(free text)", "(category)"), *ROWS * 2]),
    "all texts end with": table([[line] for line in table(ROWS).splitlines()]),
    "text column is ambiguous": columns(["premise", "hypothesis", "label"], lambda n, a, b: [a, a[::-1], b]),
    "label column is ambiguous": table([[*row, "ab"[n // 3]] for n, row in enumerate(ROWS)]),
    "was taken for a header": CLEAN.replace("text,label", "Meinung,Urteil"),
    "No column looks like labels": columns(["id", "text"], lambda n, text, label: [n, text]),
    "No column looks like texts": table([[n, label] for n, (_, label) in enumerate(ROWS)]),
    "'label' is empty": columns(["text", "label"], lambda n, text, label: [text, ""]),
    "may be cut short": "v1,v2,,\nham,See you soon,,\nspam,Win now, reply today,\nham,On my way,,\n",
    "may stand for a missing value": CLEAN + "Not sure what to think,#N/A\n",
    "Every text has the label 'seen'": columns(["text", "Remarks"], lambda n, text, _: [text, "seen"]),
    "numbers except 'about 4'": table(
        [*((text, n % 2) for n, text in enumerate(TEXTS)), ("Fine", "about 4")]
    ),
    "'text' was taken, but 'Text'": columns(["text", "Text"], lambda n, text, _: [text, text[:9]]),
    "Is the file truncated": CLEAN[:-2],
    "Quotes join lines 8 to 9": table([*HEADED, ("One\tpos\nTwo", "neg")], "\t"),
}


@pytest.mark.parametrize(("doubt", "content"), DOUBTS.items(), ids=DOUBTS)
def test_a_doubt_is_named(doubt, content):
    assert doubt in " ".join(read(content, "data.csv")[1].notices)


REFUSALS = {
    "Each row lies in a single cell": table([[line] for line in CLEAN.splitlines()]),
    "Line 2 .* 2 columns, and has 3. A text holds the separator": joined(HEADED, ","),
    "Line 8 .* 2 columns, and has 1. The row is truncated": CLEAN + "The last row was cu",
    "quote on line 8 is never properly closed": CLEAN + '"The last row, which was cu',
    "quote on line 3 is never properly closed": 'label,text\npos,Good enough\nneg,"It was cu',
    "quote on line 7 is never properly closed": table(separator="\t", quoting=csv.QUOTE_ALL)[:-3],
    "a header but no rows": "text,label\n",
    "'review', is empty": columns(["review", "stars", "sentiment"], lambda n, text, label: ["", n, label]),
    "None of the columns 'id', 'label' holds texts": columns(["id", "label"], lambda n, _, label: [n, label]),
    "Line 2 is not valid in the encoding utf-8": "text,label\nThé très léger, café".encode()[:-1].replace(
        b", ", b" "
    ),
}


@pytest.mark.parametrize(("cause", "content"), REFUSALS.items(), ids=REFUSALS)
def test_a_refusal_names_its_cause(cause, content):
    with pytest.raises(InputError, match=cause):
        read(content, "data.csv")


def test_each_choice_can_be_overruled():
    assert read(CLEAN, text_column="LABEL", label_column=0)[0] == [row[::-1] for row in ROWS]
    assert read(CLEAN, label_column=False)[0] == [(text, None) for text in TEXTS]
    assert read(CLEAN, header_line=0)[0] == HEADED
    assert read(CLEAN, header_line=3)[0] == ROWS[2:]
    assert read(CLEAN, separator="")[0] == [(line, None) for line in CLEAN.splitlines()]
    assert read(joined(ROWS, "@"), separator="@")[0] == ROWS
    assert read('"Yes" and no\tpos\n"Quite"\tneg\n', quoted=False)[0][1] == ('"Quite"', "neg")
    assert read('A 5" pan\tpos\n"Quite"\tneg\n', quoted=True)[0][1] == ("Quite", "neg")
    rows, report = read(CLEAN.encode("mac-roman"), encoding="mac-roman")
    assert (rows, report.notices) == (ROWS, [])
    rows, report = read(CLEAN + "Cheap, and cheerful,pos\n", skip_misfits=True)
    assert (rows, report.skipped["that don't fit"]) == (ROWS, 1)


@pytest.mark.parametrize("index", [(0, 1, 2, 0, 1, 2), (7, 2, 9, 4, 0, 5)], ids=["joined", "sampled"])
@pytest.mark.parametrize("more", [{}, {"id": range(6)}], ids=["alone", "with an id"])
def test_pandas_row_numbers_are_not_labels(index, more):
    rows, report = read(pd.DataFrame({"text": TEXTS, **more}, index).to_csv(), "texts.csv")
    assert rows == [(text, None) for text in TEXTS]
    assert report.header_line == 1
