import re

import numpy as np
import pytest

from looplab.lessons.buckets.views import moving_rows
from looplab.lessons.kit.classroom.lecture_format import read_lecture
from looplab.lessons.kit.stage.palette import BLUE, GREEN, ORANGE
from looplab.lessons.teach import checks
from tests.lessons.buckets.by_hand import LENGTHS, TEXTS, batches_drawn, draw, epochs, rows_drawn
from tests.scenes import text_of

pytestmark = pytest.mark.usefixtures("eleven_texts")


def test_each_rows_text():
    scene = draw("batches")
    rows = re.findall(r"<q data-link=(\d+)>(\d+) words: (.*?)</q>", scene.caption)
    assert sorted((int(length), text) for _, length, text in rows) == sorted(zip(LENGTHS, TEXTS, strict=True))
    landed = [row for batch in batches_drawn(scene, 1) for row in batch]
    for (number, length, _), row in zip(rows, landed, strict=True):
        assert int(length) == row.length
        assert re.search(
            rf"data-link={number} d='M0 {10 * row.y[0]:.0f}h\d+M\d+ {10 * row.y[1]:.0f}h",
            scene.panels[0].html,
        )


def test_rows_move_from_random_batches_to_the_samplers():
    scene = draw("batches")
    expected = sorted((LENGTHS[batch].tolist() for batch in epochs(1)[0]), key=max)
    assert [[row.length for row in batch] for batch in batches_drawn(scene, 1)] == expected
    assert [len(batch) for batch in batches_drawn(scene, 0)] == [3, 3, 3, 2]
    widths = []
    for side in (0, 1):
        for batch in batches_drawn(scene, side):
            widths.append(max(row.length for row in batch))
            assert {row.padded[side] for row in batch} == {widths[-1]}
    assert re.findall(r"padded to (\d+)", text_of(scene, 0)) == list(map(str, widths))
    assert re.findall(r"Bucket of (\S+) words", text_of(scene, 0)) == ["2–8"] * 3 + ["9–14", "15–20"]
    for row in rows_drawn(scene):
        assert row.colour == (BLUE if row.length <= 8 else ORANGE if row.length <= 14 else GREEN)
        y = round(10 * row.y[0])
        assert re.search(f"stroke={row.colour} d='[^']*M0 {y}h{row.length}[M']", scene.panels[0].html)
        pads = re.findall(rf"M{row.length} {y}h(\d+)", scene.panels[0].html)
        assert row.length + sum(map(int, pads)) == row.padded[0]


def test_the_count_goes_from_the_random_batches_to_the_buckets_as_the_texts_land():
    scene = draw("batches")
    before, after = np.sum([row.padded for row in rows_drawn(scene)], axis=0)
    assert after == sum(len(batch) * LENGTHS[batch].max() for batch in epochs(1)[0])
    assert f"Moving into buckets… {before - 73} pad cells of {before} (" in text_of(scene, 0, frame=0)
    assert f"in buckets {after - 73} pad cells of {after} ({1 - 73 / after:.0%})" in text_of(scene, 0)
    assert sorted(set(scene.scrubber.values)) == list(range(12))
    assert TEXTS[1] in text_of(scene, 0)
    assert TEXTS[1] not in text_of(scene, 0, frame=0)


def test_the_styles_keep_the_same_clock():
    html = draw("batches").panels[0].html
    assert f"initial-value: {moving_rows.LAST};" in html
    assert f"var(--start))/{moving_rows.FLIGHT}," in html
    assert f"var(--start) + {moving_rows.FLIGHT} -" in html


def test_two_drawn_buckets_do_not_share_a_colour(use):
    use(["word " * (1 + number % 12) for number in range(120)])
    for seed in range(10):
        drawn = batches_drawn(draw("batches", num_buckets=12, seed=seed), 1)
        assert len({batch[0].colour for batch in drawn}) == len({batch[0].length for batch in drawn})


def test_a_truncated_text_shows_only_the_words_that_it_keeps(use):
    use(["one two three", "four"])
    scene = draw("batches", max_length=2, num_buckets=1, shuffle=False)
    assert text_of(scene, 0).endswith("four one two")
    assert "three" not in scene.caption


def test_a_lecture_that_names_the_grids_of_words_gets_the_moving_figure():
    head = "---\nlooplab: 1\ntitle: Old\n---\n## One\n/buckets?corpus=samples&batch_size=4\n"
    for part in ("padding", "count", "total"):
        names = f"show: Random batches, The same texts in buckets\npoint: Random batches > {part}\n"
        (step,) = read_lecture(head + names).steps
        assert (step.show, list(checks.mistakes_in(step, draw("batches")))) == (("Rows",), [])


@pytest.mark.parametrize("view", ["batches", "epochs", "packing"])
def test_a_batch_past_the_end_gets_a_warning(view):
    assert draw(view, batch=6).warning == "There is no batch 6: an epoch has 5 batches."
    assert not draw(view, batch=5).warning
