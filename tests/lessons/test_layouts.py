import html
import io
import re

import numpy as np
import pytest

from looplab.engine import InputError
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts import batch
from looplab.lessons.layouts.controls import BIAS, SIZE, TEXT, UNKNOWN, UNKNOWN_WORDS, VECTORS, WEIGHTS
from looplab.lessons.layouts.lesson import LESSON
from looplab.lessons.server import sources
from tests.pages import check_scene, link_of, open_page, stage_of, summary_of

EXPERIMENTS = {experiment.id: experiment for experiment in LESSON.experiments}
COUNTING = {"text": "a b c\nd", "vector_size": 2, "stand_ins": "counting"}
each_view = pytest.mark.parametrize("view", [view.key for view in LESSON.views])


def draw(view, **given):
    return LESSON.view(view).draw(Settings(given))


def words_in(markup):
    return " ".join(html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>", " ", markup)).split())


@pytest.mark.parametrize(
    ("link", "shape", "slices"),
    [
        ({"format": "RNN"}, "[2, 2, 3]", "mask [2, 3]"),
        ({"format": "cnn1d"}, "[2, 2, 3]", "mask [2, 3]"),
        ({}, "[2, 1, 3, 2]", "mask [2, 1, 3, 1]"),
        ({"along_height": "false"}, "[2, 1, 2, 3]", "mask [2, 1, 1, 3]"),
    ],
)
def test_a_link_gives_each_format(link, shape, slices):
    stage = stage_of(open_page("layouts", **COUNTING, **link))
    assert shape in stage["summary"]
    assert "2 of the 6 places" in stage["summary"]
    shown = words_in(stage["rows"][0][1]["html"])
    assert slices in shown
    assert shown.endswith("d 7 8 1 pad 0 0 0 pad 0 0 0")
    assert "stand-ins" in stage["caption"]


def test_the_block_keeps_its_markup_between_formats_so_that_it_can_move():
    tall, rnn = (draw("tensor", format=format).panels[0] for format in ("CNN2D", "RNN"))
    assert tall.html == rnn.html
    assert (tall.values["T"], tall.values["V"]) == (["axis 2: words (6)"], ["axis 3: vector size (4)"])
    assert (rnn.values["T"], rnn.values["V"]) == (["axis 2: words (6)"], ["axis 1: vector size (4)"])


def test_each_card_has_an_index_and_the_other_frameworks_shapes():
    _, wide, rnn, _ = (words_in(card.html) for card in draw("formats").panels)
    assert "long [1, :, 2]" in rnn
    assert "PyTorch LSTM [6, 3, 4] x.permute(2, 0, 1)" in rnn
    assert "long [1, 0, :, 2]" in wide
    assert "Conv2d [3, 1, 4, 6] as it is Keras Conv2D [3, 4, 6, 1] ops.transpose(x, (0, 2, 3, 1))" in wide


def test_rnn_and_cnn1d_differ_in_memory():
    scene = draw("memory", **COUNTING)
    assert "strides are [1, 2, 4] and [6, 3, 1]" in scene.summary
    assert "1 a 7 d 2 a 8 d 3 b 0 pad" in words_in(scene.panels[0].html)
    assert "1 a 3 b 5 c 2 a" in words_in(scene.panels[1].html)
    assert "alike in memory" in draw("memory", text="a b c", vector_size=1).summary


def test_the_look_up_counts_what_it_drops_and_keeps_labels_with_their_rows():
    scene = draw("lookup", text="x a b c\nx\n\nd", unknown="X", max_length=2, labels="9, 8, 8, 10")
    assert scene.summary == (
        "4 sentences in, 2 rows out: 2 unknown words removed, 1 word cut by the cap, "
        "2 empty sentences skipped."
    )
    rows = words_in(scene.panels[1].html)
    assert "10 8 9 row 0 a length 1 b length 1 0 0 1 row 1 d length 1 pad length 0 1 0 0" in rows


def test_a_click_toggles_a_word_even_when_nothing_is_left():
    assert draw("lookup", text="a b", unknown="b").panels[0].on_click("0") == {UNKNOWN: "a b"}
    assert draw("lookup", text="a b", unknown="a b").panels[0].on_click("0") == {UNKNOWN: "b"}


@pytest.mark.parametrize(
    "given", [{}, {"format": "RNN"}, {"labels": ""}, {"corpus": "samples", "batch_size": 64}]
)
def test_the_download_has_its_stated_size(given):
    scene = draw("tensor", **given)
    assert f".npz file {len(scene.downloads[0].make()):,}." in scene.caption


def test_the_download_holds_the_batch_in_its_memory_order():
    file = np.load(io.BytesIO(draw("tensor", **COUNTING, format="RNN", labels="z, y").downloads[0].make()))
    assert file["features"].tolist() == [[[1, 3, 5], [2, 4, 6]], [[7, 0, 0], [8, 0, 0]]]
    assert file["features"].flags.f_contiguous
    assert file["mask"].tolist() == [[1, 1, 1], [1, 0, 0]]
    assert (file["labels"].tolist(), file["classes"].tolist()) == ([[0, 1], [1, 0]], ["y", "z"])


@pytest.mark.parametrize(
    ("given", "warned"),
    [({"text": "a b\nc d"}, True), ({"max_length": 3}, True), ({"max_length": 2}, False), ({}, False)],
)
def test_the_page_warns_where_deeplearning4j_gives_no_mask(given, warned):
    assert ("null" in draw("tensor", **given).footnote) == warned


def test_the_network_counts_its_parameters():
    assert "360,902 parameters" in draw("network", filters=100, vector_size=300).summary


def test_a_corpus_gives_way_to_the_text_in_a_link_until_it_is_chosen_again():
    app = open_page("layouts", corpus="samples", text="just these words")
    assert "1 sentence as [1, 1, 3, 4]" in summary_of(app)
    assert app.selectbox(key="corpus").value == "typed"
    app.selectbox(key="corpus").select("samples").run()
    assert "3 sentences" in summary_of(app)
    assert "text" not in link_of(app)


def test_real_vectors_decide_which_words_are_unknown(tmp_path, monkeypatch):
    (tmp_path / "tiny.vec").write_text("2 3\nfilm 0 3 4\ngood 1 0 0\n")
    monkeypatch.setenv("LOOPLAB_DATA", str(tmp_path))
    monkeypatch.setattr(sources, "PATIENCE", 60)
    (key,) = (key for key in VECTORS.options if key.startswith("class-"))
    scene = draw("lookup", vectors=key)
    assert scene.summary.startswith("3 sentences in, 1 row out: 12 unknown words removed")
    assert "film [0, 3, 4] scaled to length 1 is [0, 0.6, 0.8]" in words_in(scene.caption)
    assert "data-click" not in scene.panels[0].html


@each_view
def test_typed_text_stays_text(view):
    scene = draw(view, text='<img src=x>\n"&" {row}', labels="<img src=y>, </small>")
    assert not any("<img" in markup for markup in [scene.caption, *(panel.html for panel in scene.panels)])
    assert any("&lt;" in markup for markup in [scene.caption, *(panel.html for panel in scene.panels)])


@each_view
def test_a_large_batch_is_drawn_in_part_and_says_so(view):
    scene = draw(view, corpus="samples", batch_size=64, vector_size=300, filters=128, padding=4)
    assert "Drawn: the first" in scene.caption
    assert check_scene(scene) < 100_000


@pytest.mark.parametrize(
    ("given", "cure"),
    [
        ({"text": " \n"}, "Type a sentence"),
        ({"text": "a", "unknown": "a"}, "replace unknown words"),
        ({"text": "!" * 1500}, "Set a length cap"),
        ({"widths": ()}, "at least one kernel width"),
    ],
)
def test_a_refusal_names_its_cure(given, cure):
    with pytest.raises(InputError, match=cure):
        draw("network", **given)


def test_huge_texts_are_refused_before_they_are_tokenized(monkeypatch):
    monkeypatch.setattr(batch, "_lines", lambda settings: (["a " * 200_000], [], []))
    monkeypatch.delattr(batch, "tokenize")
    with pytest.raises(InputError, match="400,000 characters"):
        draw("tensor", corpus="samples")


@pytest.mark.parametrize(
    ("id", "answer", "facts"),
    [
        ("reshape-is-not-transpose", "`[[1, 2, 3], [4, 5, 6]]`", {"transposed": "`[[1, 3, 5], [2, 4, 6]]`"}),
        ("mask-shape", "[2, 1, 3, 1]", {"wide": "[2, 1, 1, 3]", "features": "[2, 1, 3, 4]"}),
        ("vanishing-row", "One row", {"given": 2, "rows": 1, "replaced": 2}),
        (
            "padding-wins-the-pool",
            "0.5, from the padding alone",
            {"x": "1, 2, 1", "weights": "−1, −1", "pads": "2", "alone": "0", "masked": "0"},
        ),
    ],
)
def test_each_experiment_has_the_answer_worked_by_hand(id, answer, facts):
    experiment = EXPERIMENTS[id]
    assert experiment.say(experiment.answer.text) == answer
    assert {name: experiment.numbers[name] for name in facts} == facts


@pytest.mark.parametrize(
    ("id", "shortcut"),
    [
        ("reshape-is-not-transpose", {SIZE: 1}),
        ("reshape-is-not-transpose", {TEXT: ""}),
        ("mask-shape", {TEXT: "a b c d\ne f g h"}),
        ("vanishing-row", {UNKNOWN_WORDS: "replace"}),
        ("vanishing-row", {TEXT: "good\ngood"}),
        ("padding-wins-the-pool", {BIAS: 0.0}),
        ("padding-wins-the-pool", {BIAS: 0.0, WEIGHTS: "contrast"}),
    ],
)
def test_a_shortcut_does_not_meet_the_goal(id, shortcut):
    assert not EXPERIMENTS[id].goal.met(EXPERIMENTS[id].start.but(shortcut))


def test_training_takes_the_model_from_the_format():
    assert LESSON.onward.more(Settings({"format": "RNN", "max_length": 9})) == {
        "model": "lstm",
        "max_length": "9",
    }
    assert LESSON.onward.more(Settings()) == {"model": "cnn2d", "widths": "3,4,5"}


def test_java_strings_are_escaped():
    java = LESSON.snippets(Settings({"text": 'é " \\u', "labels": 'a"b', "unknown_words": "replace"}))[0].code
    assert r'Arrays.asList("\u00e9 \" \\ u");' in java
    assert r'Arrays.asList("a\"b");' in java
    assert "UnknownWordHandling.UseUnknownVector" in java
    assert "new int[] {3, 4}, new int[] {1, 1}, new int[] {0, 0}" in java
