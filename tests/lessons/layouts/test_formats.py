import pytest

from tests.lessons.layouts.drawn import UNEVEN, draw, elements, words_in
from tests.scenes import panel


def test_each_card_has_an_index_and_the_other_frameworks_shapes():
    _, wide, rnn, _ = (words_in(card.html) for card in draw("formats").panels)
    assert "long [1, :, 2]" in rnn
    assert "PyTorch LSTM [6, 3, 4] x.permute(2, 0, 1)" in rnn
    assert "long [1, 0, :, 2]" in wide
    assert (
        "Conv2d [3, 1, 4, 6] no change needed Keras Conv2D [3, 4, 6, 1] ops.transpose(x, (0, 2, 3, 1))"
        in wide
    )


@pytest.mark.parametrize(
    ("title", "index", "words_are", "text"),
    [
        (
            "RNN",
            "[0, :, 2]",
            "columns",
            "features [2, 3, 4] sentences, vector size, words mask [2, 4] PyTorch LSTM [4, 2, 3] "
            "x.permute(2, 0, 1) Keras LSTM [2, 4, 3] ops.transpose(x, (0, 2, 1))",
        ),
        (
            "CNN1D",
            "[0, :, 2]",
            "columns",
            "features [2, 3, 4] sentences, vector size, words mask [2, 4] PyTorch Conv1d [2, 3, 4] "
            "no change needed Keras Conv1D [2, 4, 3] ops.transpose(x, (0, 2, 1))",
        ),
        (
            "CNN2D along height",
            "[0, 0, 2, :]",
            "rows",
            "features [2, 1, 4, 3] sentences, channel, words, vector size mask [2, 1, 4, 1] PyTorch Conv2d "
            "[2, 1, 4, 3] no change needed Keras Conv2D [2, 4, 3, 1] ops.transpose(x, (0, 2, 3, 1))",
        ),
        (
            "CNN2D along width",
            "[0, 0, :, 2]",
            "columns",
            "features [2, 1, 3, 4] sentences, channel, vector size, words mask [2, 1, 1, 4] PyTorch Conv2d "
            "[2, 1, 3, 4] no change needed Keras Conv2D [2, 3, 4, 1] ops.transpose(x, (0, 2, 3, 1))",
        ),
    ],
)
def test_a_card_has_the_shapes_worked_by_hand(title, index, words_are, text):
    card = panel(draw("formats", **UNEVEN), title).html
    assert words_in(card).endswith(text)
    assert " ".join(elements(card, "told")[2].words) == f"c {index}"
    slices = elements(card, f"{words_are}-of-words")
    assert [[word.classes for word in each.inside] for each in slices] == [
        [{"c0"}] * 4,
        [{"c1"}, {"c1"}, {"pad"}, {"pad"}],
    ]


def test_the_summary_counts_the_numbers_and_the_caption_links_each_word():
    scene = draw("formats", **UNEVEN)
    assert scene.summary.startswith(
        "All four layouts hold the same 24 numbers: 2 sentences × 4 words × 3 numbers."
    )
    links = {chip.words[0]: chip.marks["data-link"] for chip in elements(scene.caption, "chip")}
    assert links == {"a": "w0-0", "b": "w0-1", "c": "w0-2", "d": "w0-3", "e": "w1-0", "f": "w1-1"}
