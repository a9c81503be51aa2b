import pytest

from looplab.lessons.kit.classroom.lecture_format import read_lecture
from looplab.lessons.kit.declare.lecture import Pointer
from tests.lessons.layouts.drawn import UNEVEN, draw, elements
from tests.scenes import table_of


def cards():
    return elements(draw("formats", **UNEVEN).panels[0].html, "card")


@pytest.mark.parametrize(
    ("place", "start", "index", "end"),
    [
        (0, "RNN [2,3,4]", "[0, :, 2]", "4 steps, read one at a time mask [2, 4]"),
        (1, "CNN1D [2,3,4]", "[0, :, 2]", "3 channels of length 4 mask [2, 4]"),
        (2, "CNN2D along height [2,1,4,3]", "[0, 0, 2, :]", "2 images, 4 high and 3 wide mask [2, 1, 4, 1]"),
        (3, "CNN2D along width [2,1,3,4]", "[0, 0, :, 2]", "2 images, 3 high and 4 wide mask [2, 1, 1, 4]"),
    ],
)
def test_a_card_has_the_shapes_worked_by_hand(place, start, index, end):
    card = cards()[place]
    assert "".join(card.words).startswith(start.replace(" ", ""))
    assert " ".join(card.words).endswith(end)
    assert " ".join(elements(card, "told")[2].words) == f"c x{index}"
    padding = {word.marks["data-link"] for word in elements(card, "g") if "pad" in word.classes}
    assert padding == {"w1-2", "w1-3"}


def test_no_two_pictures_are_the_same():
    assert len({tuple(sorted(path.marks["d"] for path in elements(card, "front"))) for card in cards()}) == 4


def test_the_frameworks_shapes_are_those_worked_by_hand():
    assert table_of(draw("formats", **UNEVEN), "PyTorch and Keras")[1:] == [
        ["RNN", "LSTM [4, 2, 3] x.permute(2, 0, 1)", "LSTM [2, 4, 3] ops.transpose(x, (0, 2, 1))"],
        ["CNN1D", "Conv1d [2, 3, 4] no change needed", "Conv1D [2, 4, 3] ops.transpose(x, (0, 2, 1))"],
        [
            "CNN2D along height",
            "Conv2d [2, 1, 4, 3] no change needed",
            "Conv2D [2, 4, 3, 1] ops.transpose(x, (0, 2, 3, 1))",
        ],
        [
            "CNN2D along width",
            "Conv2d [2, 1, 3, 4] no change needed",
            "Conv2D [2, 3, 4, 1] ops.transpose(x, (0, 2, 3, 1))",
        ],
    ]


def test_the_summary_counts_the_pieces_and_the_caption_links_each_word():
    scene = draw("formats", **UNEVEN)
    assert scene.summary == (
        "One batch of 24 numbers is 4 time steps for the RNN, 3 channels for CNN1D, and 2 images for CNN2D."
    )
    links = {chip.words[0]: chip.marks["data-link"] for chip in elements(scene.caption, "chip")}
    assert links == {"a": "w0-0", "b": "w0-1", "c": "w0-2", "d": "w0-3", "e": "w1-0", "f": "w1-1"}


def test_a_stored_step_that_names_a_card_gets_the_panel_that_holds_it():
    fields = "show: rnn, CNN1D, caption\npoint: RNN > w0-1 > Here\n"
    steps = "".join(f"## A\n/layouts?view={view}\n{fields}\n" for view in ("formats", "memory"))
    formats, memory = read_lecture(f"---\nlooplab: 1\ntitle: T\n---\n{steps}").steps
    assert formats.pointer == Pointer("Four layouts", "w0-1", "Here")
    assert formats.show == ("Four layouts", "PyTorch and Keras", "caption")
    assert (memory.show, memory.pointer.panel) == (("rnn", "CNN1D", "caption"), "RNN")
