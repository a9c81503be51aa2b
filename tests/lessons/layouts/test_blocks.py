import re

import numpy as np
import pytest

from tests.lessons.layouts.drawn import PADDED, UNEVEN, WORDS, draw, elements, numbers_in
from tests.pages import link_of, open_page, summary_of


def figures(view="shapes", **given):
    return elements(draw(view, **UNEVEN | given).panels[0].html, "figure")


def by_name(figure, kind):
    return {each.marks["data-link"]: each for each in elements(figure, kind)}


def test_a_bare_address_opens_both_blocks_and_other_links_keep_their_figure():
    app = open_page("layouts")
    assert summary_of(app) == (
        "CNN1D stores 3 sentences as [3, 4, 6], with 4 channels. "
        "CNN2D stores the same numbers as [3, 1, 6, 4]: 3 images with 1 channel."
    )
    assert link_of(app) == {"view": "shapes"}
    assert summary_of(open_page("layouts", vector_size=5)).startswith("The CNN2D format stores")


@pytest.mark.parametrize(
    ("view", "given", "place", "heading", "index", "word_is"),
    [
        ("shapes", {}, 0, "CNN1D [ 2 sentences , 3 numbers , 4 words ]", "x[0, :, 2]", "column"),
        ("shapes", {}, 1, "CNN2D [ 2 sentences , 1 channel , 4 words , 3 numbers ]", "x[0, 0, 2, :]", "row"),
        (
            "shapes",
            {"along_height": False},
            1,
            "CNN2D [ 2 sentences , 1 channel , 3 numbers , 4 words ]",
            "x[0, 0, :, 2]",
            "column",
        ),
        ("tensor", {"format": "RNN"}, 0, "RNN [ 2 sentences , 3 numbers , 4 words ]", "x[0, :, 2]", "column"),
    ],
)
def test_a_block_has_each_word_and_its_numbers_where_its_shape_says(
    view, given, place, heading, index, word_is
):
    figure = figures(view, **given)[place]
    assert " ".join(elements(figure, "figcaption")[0].words) == heading
    assert " ".join(by_name(figure, "told")["w0-2"].words) == f"c {index}"
    ends, bars = by_name(figure, "end"), by_name(figure, "vector")
    for row, step in np.ndindex(2, 4):
        assert ends[f"w{row}-{step}"].words == [WORDS[row][step]]
        assert bars[f"w{row}-{step}"].words == list(map(str, PADDED[row, step]))
    front = [text for step in range(4) for text in elements(bars[f"w0-{step}"], "text")]
    front.sort(key=lambda text: (int(text.marks["y"]), int(text.marks["x"])))
    as_read = PADDED[0] if word_is == "row" else PADDED[0].T
    assert [int(text.words[0]) for text in front] == as_read.ravel().tolist()


def test_each_number_of_a_shape_names_its_axis_in_both_blocks():
    flat, image = figures()
    for figure, count in (flat, 3), (image, 4):
        axes, numbers = by_name(figure, "axis"), by_name(elements(figure, "figcaption")[0], "span")
        assert len(axes) == count
        assert {name: each.words for name, each in axes.items()} == {n: e.words for n, e in numbers.items()}
    told = [
        [" ".join(by_name(each, "told")[f"axis-{axis}"].words) for axis in "V1"] for each in (flat, image)
    ]
    assert told == [
        ["Axis 1: the channels", "CNN1D has no such axis."],
        ["Axis 3: the image's width", "Axis 1: the channels"],
    ]


@pytest.mark.parametrize("size", [1, 4, 5, 16, 300])
def test_a_bar_is_ruled_into_as_many_cells_as_a_vector_has_at_one_scale(size):
    for figure, usual in zip(figures(vector_size=size), figures(), strict=True):
        marks = elements(figure, "rules")[0].marks
        length = int(re.split("[hv]", marks["d"])[1])
        assert length / sum(numbers_in(marks["stroke-dasharray"])) == pytest.approx(size, rel=0.003)
        assert elements(figure, "svg")[0].marks == elements(usual, "svg")[0].marks


def test_the_player_goes_through_the_words_in_reading_order():
    scene = draw("shapes", **UNEVEN)
    assert [word.strip("“”") for word in scene.scrubber.values] == [*WORDS[0], *WORDS[1]]
    for kind in ("end", "vector", "told"):
        frames = {name: each.marks.get("data-frames") for name, each in by_name(figures()[1], kind).items()}
        assert [frames[f"w{row}-{step}"] for row, step in np.ndindex(2, 4)] == list("01234567")


def test_long_words_leave_room_for_fewer_and_the_axis_says_so():
    scene = draw("shapes", text="marvellous " * 9)
    assert "the first 5 of 9 words" in scene.caption
    for figure in elements(scene.panels[0].html, "figure"):
        assert [end.words for end in elements(figure, "end")] == [["marvellous"]] * 5
        assert " ".join(by_name(figure, "axis")["axis-T"].words) == "9 words (5 here)"
