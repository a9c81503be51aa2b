import numpy as np
import pytest

from tests.lessons.layouts.drawn import COUNTING, PADDED, UNEVEN, WORDS, draw, elements, words_in
from tests.scenes import panel, text_of


def test_rnn_and_cnn1d_differ_in_memory():
    scene = draw("memory", **COUNTING)
    assert "strides are [1, 2, 4] and [6, 3, 1]" in scene.summary
    assert "1 a 7 d 2 a 8 d 3 b 0 pad" in words_in(scene.panels[0].html)
    assert "1 a 3 b 5 c 2 a" in words_in(scene.panels[1].html)
    assert "in memory is the same" in draw("memory", text="a b c", vector_size=1).summary


@pytest.mark.parametrize(
    ("title", "along_height", "axes", "order", "strides"),
    [
        ("RNN", True, (0, 2, 1), "F", [1, 2, 6]),
        ("CNN1D", True, (0, 2, 1), "C", [12, 4, 1]),
        ("CNN2D along height", True, (0, 3, 1, 2), "C", [12, 12, 3, 1]),
        ("CNN2D along width", False, (0, 3, 2, 1), "C", [12, 12, 4, 1]),
    ],
)
def test_each_offset_has_its_number_and_a_sum_that_adds_up(title, along_height, axes, order, strides):
    scene = draw("memory", **UNEVEN, along_height=along_height)
    shape = (2, 4, 3, 1)[: len(axes)]  # axis 3 is an image's channel
    features = PADDED.reshape(shape).transpose(axes)
    names = np.repeat(WORDS, 3).reshape(shape).transpose(axes)
    drawn = elements(panel(scene, title).html, "i")
    assert list(scene.scrubber.values) == list(range(24))
    assert [cell.marks["data-frames"] for cell in drawn] == list(map(str, range(24)))
    for offset, cell in enumerate(drawn):
        index = tuple(map(int, np.unravel_index(offset, features.shape, order=order)))
        assert cell.words == [str(features[index]), names[index]]
        text = text_of(scene, title, offset)
        terms = " + ".join(f"{place} × {stride}" for place, stride in zip(index, strides, strict=True))
        assert f"strides {strides} {list(index)} is at offset {terms} = {offset} " in text
        assert ("Fortran order: the first" if order == "F" else "C order: the last") in text
