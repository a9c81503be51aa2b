"""The curves view, against the engine and values worked by hand."""

import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.lessons.activations import controls
from looplab.lessons.activations.views.catalogue import NAMES
from tests.lessons.activations.drawing import draw, sigmoid
from tests.pages import open_page, summary_of
from tests.scenes import panel, text_of, trace, traces


def test_the_probe_reads_each_curve_at_a_typed_x():
    scene = draw("curves", show="SIGMOID,ELU", elu_alpha=2, probe=-1.234)
    at_probe = {name: values[scene.scrubber.start] for name, values in scene.values.items()}
    y = sigmoid(-1.234)
    expected = {"x": -1.234, "y-SIGMOID": y, "slope-SIGMOID": y * (1 - y)}
    expected |= {"y-ELU": 2 * math.expm1(-1.234), "slope-ELU": 2 * math.exp(-1.234)}
    assert at_probe == pytest.approx(expected)


def test_the_summary_tells_saturated_from_dead():
    summary = draw("curves", probe=-3).summary
    assert "0.045 through sigmoid (saturated)" in summary
    assert "0 through ReLU (dead)" in summary


def test_eleven_lines_get_labels_that_keep_apart():
    for chart in draw("curves", layout="all").panels[:2]:
        labels, (low, high) = chart.layout["annotations"], chart.layout["yaxis"]["range"]
        assert {label["text"] for label in labels} == set(NAMES.values())
        heights = np.sort([label["ay"] for label in labels])
        assert np.diff(heights).min() > (high - low) / 15
        assert low < heights[0] < heights[-1] < high


def test_a_link_that_names_a_place_shows_on_the_first_screen():
    app = open_page("activations", gate="7", cell="SCALED_TAHN")
    assert "hard sigmoid gates, scaled tanh in the cell" in summary_of(app)
    assert set(app.button_group(key="show").value) == {
        "SIGMOID",
        "TANH",
        "RELU",
        "HARD_SIGMOID",
        "SCALED_TANH",
    }


@pytest.mark.parametrize("layout", ["chosen", "all"])
def test_one_chart_draws_outputs_and_the_other_slopes(layout):
    scene = draw("curves", show="SIGMOID,ELU", elu_alpha=2, probe=-1.5, layout=layout)
    x = np.linspace(-5, 5, 201)
    y = 1 / (1 + np.exp(-x))
    expected = {
        "Output": {"sigmoid": y, "ELU": np.where(x < 0, 2 * np.expm1(x), x)},
        "Slope": {"sigmoid": y * (1 - y), "ELU": np.where(x < -0.01, 2 * np.exp(x), 1)},
    }
    for title, lines in expected.items():
        drawn = traces(scene, title)
        dots = [(each["x"][0], each["y"][0]) for each in drawn if each["mode"] == "markers"]
        ends = {label["text"]: label["y"] for label in panel(scene, title).layout["annotations"]}
        for name, values in lines.items():
            line = trace(scene, title, name)
            assert_allclose([line["x"], line["y"]], [x, values], atol=1e-6)
            assert pytest.approx((-1.5, values[70])) in dots
            assert ends[name] == pytest.approx(values[-1], abs=0.01)
        assert [list(each["x"]) for each in drawn if len(each["x"]) == 2] == [[-1.5, -1.5]]
    assert panel(scene, "Slope").on_click(1.26, 3) == {controls.PROBE: 1.25}


def test_the_halo_and_the_strip_mark_where_there_is_no_slope():
    scene = draw("curves", show="THRESHOLD_RELU")
    halo = traces(scene, "Output")[0]
    assert_allclose(halo["x"][np.isfinite(halo["y"])], np.linspace(-5, 1, 121), atol=1e-9)
    marks = re.findall(r'class="(\w+)" style="left:(.*?)%;width:(.*?)%', panel(scene, "Readings").html)
    assert marks == [("dead", "0.0", "60.0")]


def test_the_cards_and_the_caption_print_output_then_slope():
    scene = draw("curves", show="SIGMOID,TANH", probe=1)
    assert text_of(scene, "Readings") == (
        "sigmoid 1 / (1 + e⁻ˣ) LSTM gates f(x) 0.731slope 0.197 "
        "tanh tanh x LSTM cell, output f(x) 0.762slope 0.420"
    )
    assert text_of(scene).startswith("sigmoid 0.731, slope 0.197 tanh 0.762, slope 0.420")
    assert scene.summary == "At x = 1, a gradient is multiplied by 0.2 through sigmoid and 0.42 through tanh."


def test_the_summary_of_all_eleven_names_the_flat_ones():
    summary = draw("curves", layout="all", probe=2.8).summary
    assert summary == "At x = 2.8, tanh is saturated; hard sigmoid is dead."


def test_side_by_side_the_slope_is_dotted_and_a_click_toggles_a_function():
    tiles = panel(draw("curves", layout="apart", show="TANH,RELU"), "Side by side")
    tile = re.search('data-click="TANH" aria-pressed="true".*?</button>', tiles.html)[0]
    lines = re.findall('<polyline points="(.*?)"(.*?)/>', tile)
    assert ["dasharray" in look for _, look in lines] == [True, False]
    for (points, _), f in zip(lines, [lambda x: np.cosh(x) ** -2, np.tanh], strict=True):
        x, y = np.array([pair.split(",") for pair in points.split()], float).T
        assert_allclose(y, f(x), atol=0.006)
    assert tiles.on_click("TANH") == {controls.SHOW: ("RELU",)}
    assert tiles.on_click("ELU") == {controls.SHOW: ("TANH", "RELU", "ELU")}


def test_with_all_eleven_gates_the_memory_is_that_of_the_exact_input():
    scene = draw("curves", second_chart="gate", layout="all", probe=1.25)
    assert_allclose(trace(scene, "Memory", "ReLU")["y"], 1.25 ** np.arange(11), rtol=1e-5)


def test_a_gate_multiplies_the_memory_at_every_step():
    scene = draw("curves", second_chart="gate", probe=-1.5, show="SIGMOID,TANH,ELU")
    for name, gate in {"sigmoid": sigmoid(-1.5), "tanh": math.tanh(-1.5), "ELU": math.expm1(-1.5)}.items():
        line = trace(scene, "Memory", name)
        assert_allclose([line["x"], line["y"]], [range(11), gate ** np.arange(11)], rtol=1e-5)
        assert f"{gate:.3g} with {name}".replace("-", "−") in text_of(scene)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({}, "here only sigmoid always does."),
        ({"show": "SIGMOID"}, "as sigmoid always does."),
        ({"show": "TANH,RELU"}, "no function always does."),
        ({"layout": "all"}, "only sigmoid and hard sigmoid always do."),
    ],
)
def test_the_sentence_names_the_functions_that_suit_a_gate(query, words):
    assert words in draw("curves", second_chart="gate", **query).summary


def test_a_bare_address_begins_with_why_gates_are_sigmoids():
    assert "0.13 with sigmoid, 0.37 with tanh and 58 with ReLU" in summary_of(open_page("activations"))
