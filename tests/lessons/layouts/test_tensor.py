import io
from itertools import product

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


def test_the_block_keeps_its_markup_between_formats_so_that_it_can_move():
    tall, rnn = (draw("tensor", format=format).panels[0] for format in ("CNN2D", "RNN"))
    assert tall.html == rnn.html
    assert (tall.values["T"], tall.values["V"]) == (["axis 2: words (6)"], ["axis 3: vector size (4)"])
    assert (rnn.values["T"], rnn.values["V"]) == (["axis 2: words (6)"], ["axis 1: vector size (4)"])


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
    assert "The features take 96 bytes" in scene.caption


@pytest.mark.parametrize(
    ("given", "pose", "axes"),
    [
        ({"format": "RNN"}, [0, 1, 0], "BVT"),
        ({"format": "CNN1D"}, [0, 0, 0], "BVT"),
        ({}, [1, 0, 1], "B1TV"),
        ({"along_height": False}, [0, 0, 1], "B1VT"),
    ],
)
def test_the_block_has_a_bar_for_each_word_and_names_its_axes(given, pose, axes):
    block = panel(draw("tensor", **UNEVEN, **given), "The tensor")
    names = {"B": "sentences (2)", "1": "channel (1)", "T": "words (4)", "V": "vector size (3)"}
    for axis, name in names.items():
        assert block.values[axis] == [f"axis {axes.index(axis)}: {name}" if axis in axes else ""]
    assert [block.values[key][0] for key in ("down", "by_step", "image")] == pose
    assert elements(block.html, "space")[0].marks["style"] == "--rows:2;--steps:4;--size:3"
    assert [(bar.marks["style"], bar.words) for bar in elements(block.html, "bar3")] == [
        (f"--b:{row};--t:{step}", [WORDS[row][step]]) for row, step in product(range(2), range(4))
    ]


def test_a_word_gives_its_index_in_every_format():
    line = elements(draw("tensor", **UNEVEN, format="CNN1D").caption, "told")[2]
    assert " ".join(line.words) == (
        "c RNN [0, :, 2] CNN1D [0, :, 2] CNN2D along height [0, 0, 2, :] CNN2D along width [0, 0, :, 2]"
    )
    assert [each.words[0] for each in elements(line, "strong")] == ["CNN1D"]


def test_the_caption_counts_what_is_left_out():
    scene = draw("tensor", text="a " * 13 + "\nb" * 6, vector_size=8)
    assert "Drawn: the first 6 of 7 sentences, 12 of 13 words, 6 of 8 numbers." in scene.caption


def test_a_blank_line_uses_up_no_label():
    scene = draw("tensor", text="good\n\n \nbad\nfine", labels="p, n, m")
    file = np.load(io.BytesIO(scene.downloads[0].make()))
    assert file["classes"][file["labels"].argmax(axis=1)].tolist() == ["p", "n", "m"]
    assert "You have" not in scene.caption
    assert "2 labels for 3 sentences, so the list starts again" in draw("tensor", labels="p, n").caption
