"""Each view's sentence says what its figure shows, on any texts and with any settings."""

import re
from collections import Counter

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.kit.declare.settings import Settings
from tests.lessons.buckets.by_hand import GIVEN, draw, grid_of, rows_drawn
from tests.scenes import download_of, number, panel, text_of, trace, traces

LENGTHS = st.lists(st.integers(1, 10), min_size=1, max_size=9) | st.lists(
    st.integers(1, 30), min_size=9, max_size=60
)
SETTINGS = st.fixed_dictionaries(
    {
        "batch_size": st.integers(1, 6),
        "num_buckets": st.integers(1, 12),
        "rule": st.sampled_from(["equal_widths", "equal_counts", "best", "own"]),
        "shuffle": st.booleans(),
        "seed": st.integers(0, 99),
        "epoch": st.integers(1, 4),
        "max_length": st.sampled_from([0, 4, 12]),
    }
)
few = hypothesis.settings(
    max_examples=25, suppress_health_check=[hypothesis.HealthCheck.function_scoped_fixture]
)


def any_texts(test):
    return few(hypothesis.given(lengths=LENGTHS, given=SETTINGS)(test))


@pytest.fixture
def show(use):
    def scene_of(view, lengths, given):
        use(["word " * length for length in lengths])
        return draw(view, **given)

    return scene_of


def shares(text):
    return [number(share) for share in re.findall(r"[\d.]+%", text)]


def about(values):
    return pytest.approx(values, abs=0.00501)


def counted_and_printed(scene):
    """For each grid of words: the padding and all cells as drawn, and the printed count."""
    for each in scene.panels:
        cells = [cell for batch in grid_of(each) for row in batch for cell in row]
        yield cells.count(None), len(cells), text_of(scene, each.title)


@any_texts
def test_batches(show, lengths, given):
    scene = show("batches", lengths, given)
    rows = rows_drawn(scene)
    words, cells = sum(row.length for row in rows), np.sum([row.padded for row in rows], axis=0)
    printed = re.findall(r"(\S+) pad cells of (\S+) \((\S+)\)", text_of(scene, 0))
    for total, numbers in zip(cells, printed, strict=True):
        assert list(map(number, numbers)) == about([total - words, total, 1 - words / total])
    assert "reduce" not in scene.summary or cells[1] <= cells[0]
    assert "increase" not in scene.summary or cells[1] >= cells[0]
    before, after = 1 - words / cells
    if "Every text is drawn" not in scene.caption:
        before, after = plan_of(Settings(GIVEN | given)).costs().padding
    said = shares(scene.summary) or [0]
    assert [said[0], said[-1]] == about([before, after])
    assert "reduce" not in scene.summary or after < before
    assert "increase" not in scene.summary or after > before


def test_six_pasted_texts_can_be_counted(show):
    scene = show("batches", [1, 2, 3, 8, 7, 10], {"batch_size": 2, "num_buckets": 1, "seed": 0})
    assert text_of(scene, 0).count("7 pad cells of 38 (18%)") == 2
    assert "18%" in scene.summary
    assert "30%" not in scene.summary


@any_texts
def test_edges(show, lengths, given):
    scene = show("edges", lengths, given)
    bars = dict(re.findall(r"data-click=(\w+).*?--share:([\d.]+%)", panel(scene, 1).html))
    *histogram, lines = traces(scene, 0)
    buckets = Counter()
    for each in histogram:
        for length, count in zip(each["x"], each["y"], strict=True):
            buckets[min(edge for edge in lines["x"] if edge >= length)] += count
    other = "equal_widths" if given["rule"] == "best" else "best"
    expected = [number(bars[given["rule"]]), max(buckets.values()) / len(lengths), number(bars[other])]
    assert shares(scene.summary) == pytest.approx(expected, abs=0.0056)


@any_texts
def test_number_of_buckets(show, lengths, given):
    scene = show("count", lengths, given)
    marker, said = trace(scene, "Padding", "Yours"), shares(scene.summary)
    assert scene.summary.startswith(f"With {marker['x'][0]} bucket")
    assert said[0] == about(marker["y"][0])
    if len(said) > 1:
        curve = traces(scene, "Padding")[1 + ["equal_widths", "equal_counts", "best"].index(given["rule"])]
        fewer = re.search(r"but with (\d+)", scene.summary)
        assert said[1] == about(curve["y"][int(fewer[1]) - 1 if fewer else marker["x"][0]])
        assert said[1] < said[0] if fewer else said[1] > said[0]
    if division := re.search(r"(\d+) lengths ÷ (\d+) buckets, .*? gives (\d+)", text_of(scene)):
        span, count, width = map(int, division.groups())
        assert width == max(span // count, 1)
        assert set(np.diff(np.unique(traces(scene, 1)[-1]["x"]))) <= {width}


@any_texts
def test_side_effects(show, lengths, given):
    scene = show("price", lengths, given)
    sizes = Counter(row["batch"] for row in download_of(draw("edges", **given), ".csv")).values()
    incomplete = sum(size < given["batch_size"] for size in sizes)
    assert f", {incomplete} of {len(sizes)} batch" in scene.summary
    assert trace(scene, "Incomplete batches", "Yours")["y"][0] == incomplete
    again = trace(scene, "Pairs that share a batch again", "Yours")["y"][0]
    assert ("No two texts" in scene.summary) == (max(sizes) == 1) == (again == 0)
    assert max(sizes) == 1 or shares(scene.summary)[0] == about(again)


@any_texts
def test_shuffling(show, lengths, given):
    scene = show("epochs", lengths, given)
    dots = [group.count("<circle") for group in re.findall(r"<g data-frames.*?</g>", panel(scene, 0).html)]
    if not given["shuffle"]:
        assert "the same batches" in scene.summary
        assert dots == [1, 1, 1, 1]
    elif given["epoch"] > 1:
        count = dots[given["epoch"] - 1]
        assert (f"in {count} different batches" if count > 1 else "in one batch") in scene.summary
    assert ("pairs" in scene.caption) == ("the 1 text " not in scene.summary)


@any_texts
def test_maximum_length(show, lengths, given):
    scene = show("cap", lengths, given)
    cap = int(re.search(r"length of (\d+)", scene.summary)[1])
    removed = sum(max(length - cap, 0) for length in lengths) / sum(lengths)
    curve, work = trace(scene, 0, "words removed"), trace(scene, 1, "T (LSTM, CNN)")["y"]
    assert curve["y"][curve["marker"]["size"] > 0] == pytest.approx([removed])
    assert shares(scene.summary) == about([removed, work[2], work[3]])


@few
@hypothesis.given(
    st.sampled_from(["short_first", "shuffled", "mixed"]), st.floats(0.001, 1), st.integers(1, 160)
)
def test_batch_order(order, rate, frame):
    scene = draw("order", order=order, lr=rate)
    w = trace(scene, 0, "w")["y"]
    assert f"w is {w[-1]:.2f}." in scene.summary
    sum_ = re.search(r"= (\S+) \+ (\S+) × \((\S+) − (\S+)\) = (\S+)$", text_of(scene, frame=frame))
    before, printed_rate, label, again, after = map(number, sum_.groups())
    half_a_digit = 0.50001 * 10 ** (np.floor(np.log10(after or 1)) - 2)
    assert before + printed_rate * (label - again) == pytest.approx(after, abs=half_a_digit)
    assert after == pytest.approx(w[frame], rel=0.006)


@few
@hypothesis.given(st.integers(1, 10))
def test_one_batch(length):
    scene = draw("one_batch", sentence="<b> " * length)
    (rows,) = grid_of(panel(scene, 0))
    words = sum(cell is not None for row in rows for cell in row)
    assert [len(row) for row in rows] == [max(length, 4)] * 4
    assert rows[3][0] == "&lt;b&gt;"
    assert f"4 rows × {len(rows[0])} columns = {sum(map(len, rows))} cells, and {words} of" in scene.summary


@few
@hypothesis.given(st.sampled_from(["random", "sorted", "buckets"]), st.integers(0, 99))
def test_two_epochs(method, seed):
    scene = draw("two_epochs", method=method, seed=seed)
    first, second = ([set(map(tuple, batch)) for batch in grid_of(each)] for each in scene.panels)
    assert f"repeats {sum(batch in first for batch in second)} of the 4" in scene.summary
    for padding, cells, printed in counted_and_printed(scene):
        assert f"{padding} of {cells} cells" in printed
