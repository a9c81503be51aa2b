"""The chooser on the real pages."""

import gzip
import json
from collections import Counter
from functools import partial

import pytest

from looplab.engine.corpus import Corpus
from looplab.lessons.kit.data import corpus_chooser, vectors_chooser
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE
from looplab.lessons.server import loaded, sources
from tests.files import ROWS, table, word2vec_bin, zipped
from tests.pages import link_of, move, open_page

CSV = table().encode()


@pytest.fixture(autouse=True)
def _offline(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("LOOPLAB_OFFLINE", "1")
    monkeypatch.setenv("LOOPLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setattr(sources, "PATIENCE", 60)


def upload(app, content=CSV, name="reviews.csv"):
    app.file_uploader[0].upload(name, content).run()
    assert not app.exception
    return app


def said(app):
    return " ".join(each.proto.body for each in app.get("html") if not each.proto.body.startswith("<style"))


def in_use(app):
    """The line that counts the texts."""
    return [each.label.removesuffix(": how it was read") for each in app.expander if each.label[0].isdigit()]


def unfold(app, key, action=lambda: None):
    """AppTest closes a fold again after every run."""
    app.session_state[key] = True
    action()
    return app.run()


def pick(app, name, value):
    """A click on one of the choices under the first rows."""
    assert not app.pills(key=f"corpus-pick-{name}").set_value(value).run().exception


def own(app):
    return corpus_chooser().own_data(app.session_state["page"].visitor)


def test_the_samples_are_many_varied_and_called_model_labelled():
    samples = sources.samples()
    assert len(set(samples.value.texts)) == len(samples.value) >= 600
    assert min(Counter(samples.value.labels).values()) >= 300
    assert len(set(samples.value.lengths)) >= 20
    assert "model-labelled" in samples.credit


def test_an_upload_follows_its_visitor_and_reaches_no_other():
    app = open_page("buckets", corpus="samples")
    upload(app.selectbox(key="corpus").select("own").run())
    assert in_use(app) == ["6 texts, 2 labels"]
    assert "isn't in the page's link" in said(app).replace("&#x27;", "'")
    assert link_of(app) == {"corpus": "own"}
    for path in "layouts", "train":
        app.query_params.clear()
        app.switch_page(f"{path}/page.py").run()
        assert (link_of(app)["corpus"], in_use(app)) == ("own", ["6 texts, 2 labels"])
    other = open_page("buckets", corpus="own")
    assert in_use(other) == []
    assert "made with an upload or pasted text" in said(other)


def paste(text):
    app = open_page("buckets", corpus="own")
    app.text_area(key="corpus-paste").set_value(text)
    return app.button(key="corpus-use").click().run()


def test_pasted_columns_are_read():
    assert own(paste(table(ROWS, "\t"))).loaded.value.texts == [text for text, _ in ROWS]


def test_a_paste_stays_whole_until_its_visitor_says_otherwise_and_can_be_edited():
    app = paste("It costs 1,000\nI paid 3,200")
    corpus = own(app).loaded.value
    assert (corpus.texts, corpus.labels) == (["It costs 1,000", "I paid 3,200"], None)

    menu = unfold(app, "corpus-details").selectbox(key="corpus-read-separator")
    unfold(app, "corpus-details", lambda: menu.set_value(menu.options.index("comma")))
    assert own(app).loaded.value.texts == ["It costs 1", "I paid 3"]

    box = unfold(app, f"corpus-replace-{own(app).key}").text_area(key="corpus-paste")
    assert box.value == "It costs 1,000\nI paid 3,200"
    box.set_value("It costs 1,000\nWe paid 4,200")
    app.button(key="corpus-use").click().run()
    assert own(app).loaded.value.texts == ["It costs 1", "We paid 4"]


def test_a_paste_whose_chosen_header_is_deleted_keeps_its_first_text():
    app = paste("What did you think?\nIt was fine.\nToo long.")
    pick(app, "header_line", "1")
    assert own(app).loaded.value.texts == ["It was fine.", "Too long."]
    own(app).offer_paste("It was fine.\nToo long.")
    assert own(app).loaded.value.texts == ["It was fine.", "Too long."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (bytes(range(256)), "binary"), (gzip.compress(CSV)[:-9], "truncated")],
    ids=["empty", "binary", "truncated"],
)
def test_a_bad_file_is_named_and_the_earlier_data_and_settings_stay(content, cause):
    app = upload(open_page("buckets", corpus="own", batch_size=2))
    fold = f"corpus-replace-{own(app).key}"
    unfold(app, fold)
    unfold(app, fold, lambda: app.file_uploader[0].upload("<b>bad</b>.csv", content))
    assert "&lt;b&gt;bad&lt;/b&gt;.csv was not read" in said(app)
    assert cause in said(app)
    assert "6 texts, 2 labels" in in_use(app)
    assert link_of(app) == {"corpus": "own", "batch_size": "2"}


def test_the_choices_are_shown_and_can_be_overruled():
    app = upload(open_page("buckets", corpus="own"), ("Spring\n" + table(separator=";")).encode("utf-16"))
    assert in_use(app) == ["6 texts, 2 labels, 1 skipped"]
    unfold(app, "corpus-details")
    assert "Read as: table, UTF-16, semicolon between columns, header on line 2." in said(app)
    assert "Best flat white on the street" in said(app)
    menu = app.selectbox(key="corpus-read-text_column")
    assert menu.options == ["automatic (text)", "text", "label"]
    unfold(app, "corpus-details", lambda: menu.set_value(2))
    assert own(app).loaded.value.texts == [label for _, label in ROWS]


def test_another_table_of_a_zip_can_be_chosen_even_after_a_refusal():
    files = {"train.csv": b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "a.csv": CSV, "b.csv": table(ROWS[:4])}
    app = upload(open_page("buckets", corpus="own"), zipped(files), "archive.zip")
    for key, name, count in ("corpus-refused-member", "a.csv", 6), ("corpus-read-member", "b.csv", 4):
        menu = app.selectbox(key=key)
        menu.set_value(menu.options.index(name)).run()
        assert in_use(app) == [f"{count} texts, 2 labels"]


def test_the_first_word_is_offered_as_the_label():
    lines = "".join(f"{label} {text}\n" for text, label in ROWS)
    app = upload(open_page("buckets", corpus="own"), lines.encode(), "train.txt")
    assert in_use(app) == ["6 texts, no labels"]
    app.button(key="corpus-suggest-label_first").click().run()
    assert own(app).loaded.value.labels == [label for _, label in ROWS]
    assert unfold(app, "corpus-details").toggle(key="corpus-read-label_first").value


def test_a_doubtful_first_line_is_offered_as_the_header():
    app = upload(open_page("buckets", corpus="own"), b"Opinion\nToo cold in here\nA very good lunch\n")
    assert in_use(app) == ["3 texts, no labels"]
    pick(app, "header_line", "1")
    assert own(app).loaded.value.texts == ["Too cold in here", "A very good lunch"]


def test_rival_columns_are_shown_with_the_choice_marked_and_one_click_changes_it():
    rows = [(text, f"<i>{text.upper()}", label, "ab"[n // 3]) for n, (text, label) in enumerate(ROWS)]
    content = table([("review", "reply", "label", "shop"), *rows]).encode()
    app = upload(open_page("buckets", corpus="own"), content)
    for part in "<b>Texts</b> review", "<b>Labels</b> label", ">reply<", "&lt;i&gt;THE CAFÉ":
        assert part in said(app)
    pick(app, "text_column", "1")
    pick(app, "label_column", "3")
    corpus = own(app).loaded.value
    assert (corpus.texts[2], corpus.labels) == ("<i>I'D GO BACK TOMORROW", list("aaabbb"))
    assert "<b>Texts</b> reply" in said(app)
    pick(app, "label_column", "False")
    pick(app, "text_column", "0")
    assert (own(app).loaded.value.texts[2], own(app).loaded.value.labels) == ("I'd go back tomorrow", None)


def test_a_plain_table_asks_nothing():
    assert "first-rows" not in said(upload(open_page("buckets", corpus="own")))


def test_another_split_of_a_json_object_can_be_chosen():
    content = json.dumps({"dev": ROWS[:4], "train": ROWS}).encode()
    app = upload(open_page("buckets", corpus="own"), content, "splits.json")
    assert in_use(app) == ["6 texts, 2 labels"]
    menu = app.selectbox(key="corpus-read-member")
    assert in_use(menu.set_value(menu.options.index("dev")).run()) == ["4 texts, 2 labels"]


def test_no_labels_stays_chosen_when_the_text_column_is_automatic_again():
    app = upload(open_page("buckets", corpus="own"))
    for name, index in ("label_column", 1), ("text_column", 1), ("text_column", 0):
        menu = unfold(app, "corpus-details").selectbox(key=f"corpus-read-{name}")
        unfold(app, "corpus-details", partial(menu.set_value, index))
    assert in_use(app) == ["6 texts, no labels"]


def test_the_first_words_of_large_vectors_are_offered():
    start = word2vec_bin({f"w{n}": [n, 1] for n in range(20_001)}).partition(b"\n")[2]
    app = upload(open_page("layouts", view="lookup", vectors="own"), b"3000000 2\n" + start, "news.bin")
    app.button(key="vectors-refused-suggest-max_words").click().run()
    assert in_use(app) == ["20,000 words × 2 numbers"]


@pytest.mark.parametrize("path", ["buckets", "train"])
def test_the_page_says_when_it_counts_characters(path):
    app = upload(open_page(path, corpus="own"), table([("房间很小", "0"), ("非常干净", "1")] * 5).encode())
    assert "each of their characters counts as one token" in said(app)


def test_own_vectors_are_read_and_shown():
    app = upload(open_page("layouts", view="lookup", vectors="own"), b"2 2\nfilm 0.5 -1\ngood 2 3\n", "w.vec")
    assert in_use(app) == ["2 words × 2 numbers"]
    assert ">0.5 -1<" in said(unfold(app, "vectors-details"))


def test_a_control_change_reads_and_counts_nothing_again(monkeypatch):
    app = upload(open_page("buckets", corpus="own"))
    monkeypatch.setattr(loaded.File, "read", pytest.fail)
    monkeypatch.setattr(Corpus.lengths, "func", pytest.fail)
    move(app, BATCH_SIZE.key, 2)
    assert not app.exception
    assert link_of(app)["batch_size"] == "2"


def test_offline_a_download_says_so_and_the_page_goes_on():
    app = open_page("buckets", corpus="samples")
    app.selectbox(key="corpus").select("banking77").run()
    assert "Banking77: It could not be downloaded" in said(app)
    assert "In use meanwhile: Sample sentences" in said(app)


def test_a_class_folder_is_offered_by_name_and_no_link_holds_a_path(tmp_path, monkeypatch):
    glove = b"a 0.5 1\nb 2 0.25\n"
    files = {"week 1.csv": CSV, "glove.txt": glove, "glove.zip": zipped({"a.txt": glove}), ".hidden": CSV}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.setenv("LOOPLAB_DATA", str(tmp_path))
    offered = [
        {label: key for key, label in chooser.options.items() if key.startswith("class-")}
        for chooser in (corpus_chooser(), vectors_chooser("None"))
    ]
    assert [list(each) for each in offered] == [
        ["week 1.csv (class file)"],
        ["glove.txt (class file)", "glove.zip (class file)"],
    ]
    assert in_use(open_page("buckets", corpus=offered[0]["week 1.csv (class file)"])) == ["6 texts, 2 labels"]
    for value in "week 1.csv", tmp_path / "week 1.csv", "../.hidden", "http://127.0.0.1/a.csv":
        with pytest.raises(ValueError):  # noqa: PT011
            corpus_chooser().parse(str(value))
