"""Each view's sentence against what the view draws, over random batches small enough to draw whole."""

from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lessons.layouts.drawn import draw, elements, grids_on, numbers_in
from tests.scenes import number, panel, table_of, text_of

LINES = st.lists(
    st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=5).map(" ".join), min_size=1, max_size=3
)
LINKS = st.fixed_dictionaries(
    {
        "text": LINES.map("\n".join),
        "vector_size": st.integers(1, 4),
        "stand_ins": st.sampled_from(["spelling", "counting"]),
        "max_length": st.sampled_from([0, 0, 2]),
        "format": st.sampled_from(["RNN", "CNN1D", "CNN2D"]),
        "along_height": st.booleans(),
        "sentence": st.integers(0, 2),
        "width": st.integers(1, 5),
        "widths": st.sets(st.sampled_from("12345"), min_size=1).map(tuple),
        "filters": st.integers(1, 3),
        "stride": st.integers(1, 3),
        "padding": st.integers(0, 2),
        "bias": st.sampled_from([-0.7, 0.0, 0.2, 1.234]),
    }
)


def for_any_link(test):
    return settings(max_examples=25)(given(LINKS)(test))


@for_any_link
def test_tensor(link):
    scene = draw("tensor", **link)
    html = scene.panels[1].html
    rows, *shape, padding, positions = numbers_in(scene.summary.split("stores")[1])
    slices = elements(html, "down" if "a row for" in scene.summary else "across")
    words = [strip.words for strip in elements(html, "word") if "ruler" not in strip.classes]
    assert (len(slices), len(words)) == (rows, positions)
    assert [word[-1] for word in words].count("0") == padding
    table = [positions / rows, len(words[0]) - 2]
    assert [shape[0], *shape[-2:]] == [rows, *(table if "a row for" in scene.summary else table[::-1])]


@for_any_link
def test_rows(link):
    scene = draw("rows", **link)
    html = scene.panels[0].html
    tables = [elements(table, "word")[1:] for table in elements(html, "down")]
    words, size = [word for table in tables for word in table], len(elements(tables[0][0], "i"))
    if len(tables) > 1:
        padding = sum(word.words[-1] == "0" for word in words)
        assert numbers_in(scene.summary) == [len(tables), len(tables[0]), padding, len(words)]
    else:
        assert numbers_in(scene.summary) == [len(words)] * (len(words) > 1) + [size]


@for_any_link
def test_formats(link):
    scene = draw("formats", **link)
    total, steps, size, _, rows, _ = numbers_in(scene.summary)  # the others are in CNN1D and CNN2D
    assert total == rows * steps * size
    for card in elements(scene.panels[0].html, "card"):
        assert [face.marks["d"].count("M") for face in elements(card, "front")] == [size] * int(rows * steps)
        assert np.prod(numbers_in(" ".join(elements(card, "shape")[0].words))) == total


@for_any_link
def test_shapes(link):
    scene = draw("shapes", **link)
    flat, image = (numbers_in(part) for part in scene.summary.removeprefix("CNN1D").split("CNN2D"))
    for figure in elements(scene.panels[0].html, "figure"):
        bars = elements(figure, "vector")
        rows, size = len({bar.marks["data-link"][1] for bar in bars}), len(bars[0].words)
        steps = len(bars) / rows
        assert flat == [rows, rows, size, steps, size]
        assert image == [rows, 1, *([steps, size] if link["along_height"] else [size, steps]), rows, 1]


@for_any_link
def test_memory(link):
    scene = draw("memory", **link | {"stand_ins": "counting"})
    rnn, cnn1d = (
        [text_of(scene, title, k).split(" is at")[0].split("[")[-1] for k in scene.scrubber.values]
        for title in ("RNN", "CNN1D")
    )
    assert ("differs" in scene.summary) == (rnn != cnn1d)
    assert np.prod(numbers_in(scene.summary.split("shape")[1])[:3]) == len(rnn)


@for_any_link
def test_reshape(link):
    scene = draw("reshape", **link | {"stand_ins": "counting"})
    reshaped, _, transposed = ([cell.words[0] for cell in elements(each.html, "i")] for each in scene.panels)
    wrong = sum(a != b for a, b in zip(reshaped, transposed, strict=True))
    size, steps, *counts = numbers_in(scene.summary)
    assert size * steps == len(reshaped)
    assert counts == ([wrong, len(reshaped)] if wrong else [])


@settings(max_examples=25)
@given(LINKS, st.sets(st.sampled_from("abcde")), st.sampled_from(["remove", "replace"]))
def test_look_up(link, unknown, policy):
    scene = draw("lookup", **link, unknown=" ".join(sorted(unknown)), unknown_words=policy)
    chips, ends = (elements(scene.panels[0].html, kind) for kind in ("chip", "b"))
    skipped = sum("skipped" in end.words for end in ends)
    events = (
        sum(chip.words[0] in unknown for chip in chips),
        sum("cut" in chip.words for chip in chips),
        skipped,
    )
    assert numbers_in(scene.summary) == [len(ends), len(ends) - skipped, *filter(None, events)]


@for_any_link
def test_kernel(link):
    scene = draw("kernel", **link)
    strips = [strip.words[0] for strip in elements(scene.panels[0].html, "word")]
    maps = [elements(part, "i") for part in elements(scene.panels[0].html, "map")]
    windows = [cell for cell in maps[0] if "pool" not in cell.classes]
    striped = sum("pad" in cell.classes for cell in windows)
    changed = sum(any("fooled" in cell.classes for cell in cells) for cells in maps)
    fill, claim = scene.summary.split("The kernel has")
    assert bool(fill) == (sum(word not in ("pad", "fill") for word in strips) < link["width"])
    assert ("padding changes" in claim) == bool(changed)
    assert numbers_in(claim) == [len(windows), *filter(None, [striped, changed * (len(maps) > 1)])]


@for_any_link
def test_the_kernels_arithmetic_checks_on_a_calculator(link):
    scene = draw("kernel", **link)
    feature_map = elements(elements(scene.panels[0].html, "map")[0], "i")
    for frame in scene.scrubber.values:
        window, weights, products = (as_decimals(grid.ravel()) for grid in grids_on(scene, frame))
        assert products == [x * weight for x, weight in zip(window, weights, strict=True)]
        values = panel(scene, "The products").values
        total, bias, score, result = as_decimals(
            numbers_in(f"{values['sum'][frame]} {values['relu'][frame]}")
        )
        assert (total, float(bias), result) == (sum(products), link["bias"], max(score, 0))
        assert abs(total + bias - score) <= (Decimal("0.005") if "≈" in values["sum"][frame] else 0)
        half_a_digit = 0.005 if result < 10 else 0.05 if result < 100 else 0.5
        assert number(feature_map[frame].words[0]) == pytest.approx(float(result), abs=half_a_digit + 1e-4)


def as_decimals(numbers):
    return [Decimal(str(each)) for each in numbers]


@for_any_link
def test_parameters(link):
    scene = draw("parameters", **link)
    table, *layers, without, whole = (numbers_in(row[2]) for row in table_of(scene, "Layers")[1:] if row[2])
    assert all(np.prod(shape) + biases == total for *shape, biases, total in layers)
    *convolutions, dense = (each[-1] for each in layers)
    assert numbers_in(scene.summary) == [sum(convolutions), dense, table[0] * table[1]]
    assert without + whole == [sum(convolutions) + dense, sum(convolutions) + dense + table[2]]
