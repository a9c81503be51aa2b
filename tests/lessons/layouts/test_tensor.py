import io

import numpy as np
import pytest

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.lesson import LESSON
from tests.lessons.layouts.drawn import COUNTING, PADDED, UNEVEN, WORDS, draw, elements, words_in
from tests.pages import open_page, stage_of
from tests.scenes import panel, text_of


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
    assert "2 of the 6 word positions" in stage["summary"]
    shown = words_in(stage["rows"][0][1]["html"])
    assert slices in shown
    assert shown.endswith("d 7 8 1 pad 0 0 0 pad 0 0 0")
    assert "made up" in stage["caption"]


@pytest.mark.parametrize(
    "given", [{}, {"format": "RNN"}, {"labels": ""}, {"corpus": "samples", "batch_size": 64}]
)
def test_the_download_has_its_stated_size(given):
    scene = draw("tensor", **given)
    assert f" {len(scene.downloads[0].make()):,} bytes" in scene.downloads[0].label
    assert "bytes" not in scene.caption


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
def test_the_java_snippet_warns_where_deeplearning4j_gives_no_mask(given, warned):
    assert any("`null`" in note for note in LESSON.snippets(Settings(given))[0].notes) == warned


@pytest.mark.parametrize(
    ("given", "features", "mask", "word_is"),
    [
        ({"format": "RNN"}, PADDED.swapaxes(1, 2), [2, 4], "column"),
        ({"format": "CNN1D"}, PADDED.swapaxes(1, 2), [2, 4], "column"),
        ({"format": "CNN2D"}, PADDED[:, None], [2, 1, 4, 1], "row"),
        ({"format": "CNN2D", "along_height": False}, PADDED.swapaxes(1, 2)[:, None], [2, 1, 1, 4], "column"),
    ],
)
def test_the_slices_and_the_file_hold_the_batch(given, features, mask, word_is):
    scene, shape = draw("tensor", **UNEVEN, **given), list(features.shape)
    assert scene.summary == (
        f"The {given['format']} format stores 2 sentences as {shape}, with a {word_is} for each word. "
        "Padding fills 2 of the 8 word positions."
    )
    assert text_of(scene, "The numbers and the mask").startswith(f"features {shape} mask {mask}")
    slices = elements(panel(scene, "The numbers and the mask").html, "down" if word_is == "row" else "across")
    assert len(slices) == 2
    for row, drawn in enumerate(slices):
        ruler, *strips = elements(drawn, "word")
        assert ruler.words == [f"[{row}]", "0", "1", "2", "mask"]
        for step, (strip, word) in enumerate(zip(strips, WORDS[row], strict=True)):
            assert strip.words == [word, *map(str, PADDED[row, step]), "0" if word == "pad" else "1"]
            assert strip.classes == {"word", "pad" if word == "pad" else f"c{row}"}
            assert strip.marks["data-link"] == f"w{row}-{step}"
    file = np.load(io.BytesIO(scene.downloads[0].make()))
    assert file["features"].tolist() == features.tolist()
    assert file["mask"].tolist() == np.reshape([1] * 6 + [0] * 2, mask).tolist()


def test_the_caption_counts_what_is_left_out():
    scene = draw("tensor", text="a " * 13 + "\nb" * 6, vector_size=8)
    assert "Drawn: the first 5 of 7 sentences, 9 of 13 words, 6 of 8 numbers." in scene.caption


def test_a_blank_line_uses_up_no_label():
    scene = draw("tensor", text="good\n\n \nbad\nfine", labels="p, n, m")
    file = np.load(io.BytesIO(scene.downloads[0].make()))
    assert file["classes"][file["labels"].argmax(axis=1)].tolist() == ["p", "n", "m"]
    assert "You have" not in scene.caption
    assert "2 labels for 3 sentences, so the list starts again" in draw("tensor", labels="p, n").caption


@pytest.mark.parametrize("view", ["tensor", "shapes"])
def test_labels_that_nobody_gave_do_not_exist(view):
    def arrays(**given):
        return set(np.load(io.BytesIO(draw(view, **given).downloads[0].make())))

    text = "I loved it\nwhat a film\nfar too long"
    assert arrays(text=text) == {"features", "mask"}
    assert arrays() == arrays(text=text, labels="p, p, n") == {"features", "mask", "labels", "classes"}
    assert "These texts have no labels" in text_of(draw("lookup", text=text), "What the model gets")
    assert not any("negative" in snippet.code for snippet in LESSON.snippets(Settings({"text": text})))
