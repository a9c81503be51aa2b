import re

import numpy as np
import pytest

from looplab.lessons.buckets.controls import BATCH
from looplab.lessons.buckets.views import batch_rows
from looplab.lessons.kit.stage.palette import BLUE, FAINT, GREEN, GREY, ORANGE
from tests.lessons.buckets.by_hand import LENGTHS, TEXTS, draw, epochs, grid_of, padding
from tests.scenes import panel, text_of

pytestmark = pytest.mark.usefixtures("eleven_texts")


def numbers(pattern, html):
    return [tuple(map(int, found)) for found in re.findall(pattern, html)]


def bars(html, colour):
    paths = re.findall(rf"stroke='{colour}' d='([^']*)'", html)
    return dict(numbers(r"M(\d+) 0v(\d+)", "".join(paths)))


@pytest.mark.parametrize(("frame", "edges"), [(0, [20]), (299, [8, 14, 20])])
def test_the_printed_share(frame, edges):
    printed = text_of(draw("batches", batch=1), "All texts", frame)
    assert printed == f"{padding(edges):.0%} padding in all 11 texts, on average over all shuffles"


def test_each_rows_text():
    scene = draw("batches", batch=1)
    rows = re.findall(r"<q data-link=(\d+)><b>(\d+)</b>(.*?)</q>", scene.caption)
    assert sorted((int(length), text) for _, length, text in rows) == sorted(zip(LENGTHS, TEXTS, strict=True))
    assert [int(row[0]) for row in rows] == list(range(11))


def test_rows_move_from_random_batches_to_the_samplers():
    scene = draw("batches", batch=1)
    html = panel(scene, "Rows").html
    places = numbers(r"data-link=\d+ d='M(\d+) (\d+)h(\d+)M(\d+) (\d+)h(\d+)'", html)
    lengths = [int(length) for length in re.findall(r"<b>(\d+)</b>", scene.caption)]
    rows = list(zip(places, lengths, strict=True))
    expected = sorted((LENGTHS[batch].tolist() for batch in epochs(1)[0]), key=max)
    below = [[length for place, length in rows if place[3] == x] for x in sorted({p[3] for p in places})]
    assert below == expected
    for (x0, y0, wide0, x1, y1, wide1), length in rows:
        assert wide0 == max(other for place, other in rows if place[0] == x0)
        assert wide1 == max(other for place, other in rows if place[3] == x1)
        assert y0 < 3 < y1
        colour = BLUE if length <= 8 else ORANGE if length <= 14 else GREEN
        moving = f"<path d='M{x1} {y1}h{length}' style='--x:{x0 - x1};--y:{y0 - y1}'/>"
        assert re.search(f"stroke={colour}>(<path[^>]*>)*{moving}", html)
        assert re.search(f"stroke='{colour}' d='[^']*M{x0} {y0}h{length}[M']", html)
    above = [wide for _, wide in sorted({(place[0], place[2]) for place in places})]
    assert re.findall(r"\.85em>(\d+)<", html) == [str(wide) for wide in above + list(map(max, expected))]
    grey = re.search(f"stroke='{FAINT}' d='([^']*)'", html)[1]
    assert sorted(map(int, re.findall(r"h(\d+)", grey))) == sorted(p[k] for p in places for k in (2, 5))
    assert html.index("Random batches") < html.index("In buckets")


def test_the_styles_keep_the_same_clock():
    rows, every_batch, _ = draw("batches", batch=1).panels
    assert f"initial-value: {batch_rows.END};" in rows.html
    for each in (rows, every_batch):
        assert f"var(--d))/{batch_rows.FLIGHT}," in each.html


def test_bars_are_as_tall_as_the_padding_and_filled_by_the_tokens():
    figure = panel(draw("batches", batch=1), "Every batch")
    at_random, bucketed = figure.html.split("In buckets:")
    epoch = [LENGTHS[batch] for batch in epochs(1)[0]]
    assert bars(bucketed, FAINT) == {k: 5 * batch.max() for k, batch in enumerate(epoch)}
    for colour, low, high in ((BLUE, 0, 8), (ORANGE, 8, 14), (GREEN, 14, 20)):
        mine = {k: round(5 * batch.mean()) for k, batch in enumerate(epoch) if low < batch[0] <= high}
        assert bars(bucketed, colour) == mine
    assert numbers(r"data-click=(\d+) d='M(\d+)", bucketed) == [(k + 1, k) for k in range(5)]
    assert figure.on_click("4") == {BATCH: 4}
    assert "Random:</tspan> 4 batches" in at_random
    assert bucketed.startswith("</tspan> 5 batches")
    assert max(bars(at_random, FAINT).values()) == 100 > max(bars(at_random, GREY).values())


def test_a_mark_stands_under_each_batch_that_is_drawn_as_rows():
    marks = numbers(r"M(\d+) -4v-6", panel(draw("batches", batch=1), "Every batch").html)
    assert sorted(marks) == [(k,) for k in range(5)]


def test_small_batches_are_the_samplers_own_and_show_their_words():
    scene = draw("batches", batch_size=2, rule="own", shuffle=False)
    at_random, bucketed = (
        [[" ".join(filter(None, row)) for row in batch] for batch in grid_of(each)] for each in scene.panels
    )
    # In order of length, the full batches that fit. The lone text of 5 words and those over 10 are left out.
    assert bucketed == [[TEXTS[a], TEXTS[b]] for a, b in ((1, 6), (3, 10), (5, 8), (4, 7))]
    assert at_random != bucketed
    assert sorted(np.ravel(at_random)) == sorted(np.ravel(bucketed))
    assert "8 of the shorter texts" in scene.caption
    followed = [dict(re.findall(r"data-frames=(\d).*?<span>(\w+)", each.html)) for each in scene.panels]
    assert followed[0] == followed[1]
    assert len(followed[0]) == 8
    assert scene.scrubber.values[7:] == ["text 8 of 8", "each text: press ▶"]


def test_a_truncated_text_shows_only_the_words_that_it_keeps(use):
    use(["one two three", "four"])
    assert grid_of(panel(draw("batches", max_length=2, num_buckets=1, shuffle=False), 1)) == [
        [["four", None], ["one", "two"]]
    ]


@pytest.mark.parametrize("view", ["batches", "epochs"])
def test_a_batch_past_the_end_gets_a_warning(view):
    assert draw(view, batch=6).warning == "There is no batch 6: an epoch has 5 batches."
    assert not draw(view, batch=5).warning
