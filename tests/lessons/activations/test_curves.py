"""The curves view, against the engine and values worked by hand."""

import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.lessons.activations import controls
from looplab.lessons.activations.views.catalogue import CURVE_NAMES
from tests.lessons.activations.drawing import draw, sigmoid
from tests.pages import open_page, summary_of
from tests.scenes import panel, text_of, trace, traces


def test_the_probe_reads_each_curve_at_a_typed_x():
    scene = draw("curves", show="SIGMOID,ELU", elu_alpha=2, probe=-1.234)
    at_probe = {name: values[0] for name, values in panel(scene, "Readings").values.items()}
    y = sigmoid(-1.234)
    expected = {"x": -1.234, "y-SIGMOID": y, "slope-SIGMOID": y * (1 - y)}
    expected |= {"y-ELU": 2 * math.expm1(-1.234), "slope-ELU": 2 * math.exp(-1.234)}
    assert at_probe == pytest.approx(expected)


def test_the_summary_tells_saturated_from_dead():
    summary = draw("curves", probe=-3).summary
    assert "0.0452 for sigmoid (saturated)" in summary
    assert "0 for ReLU (dead)" in summary


def test_many_lines_get_labels_that_keep_apart():
    for chart in draw("curves", layout="all").panels[:2]:
        labels, (low, high) = chart.layout["annotations"], chart.layout["yaxis"]["range"]
        assert {label["text"] for label in labels} == set(CURVE_NAMES.values())
        heights = np.sort([label["ay"] for label in labels])
        assert np.diff(heights).min() > (high - low) / 16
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
        dots = next([*zip(each["x"], each["y"], strict=True)] for each in drawn if each["mode"] == "markers")
        ends = {label["text"]: label["y"] for label in panel(scene, title).layout["annotations"]}
        top = panel(scene, title).layout["yaxis"]["range"][1]
        for name, values in lines.items():
            line = trace(scene, title, name)
            assert_allclose([line["x"], line["y"]], [x, values], atol=1e-6)
            assert pytest.approx((-1.5, values[70])) in dots
            assert ends[name] == pytest.approx(min(values[-1], top), abs=0.15)
        assert list(drawn[0]["x"]) == [-1.5, -1.5]
    assert panel(scene, "Slope").on_click(1.26, 3) == {controls.PROBE: 1.25}


def test_the_strip_marks_where_there_is_no_slope():
    scene = draw("curves", show="THRESHOLD_RELU")
    marks = re.findall(r'class="(\w+)" style="left:(.*?)%;width:(.*?)%', panel(scene, "Readings").html)
    assert marks == [("dead", "0.0", "60.0")]


def printed(scene, title):
    return next(each["text"] for each in traces(scene, title) if each["mode"] == "text")


def test_each_number_stands_beside_its_dot():
    scene = draw("curves", show="SIGMOID,TANH", probe=1)
    assert (printed(scene, "Output"), printed(scene, "Slope")) == (["0.731", "0.762"], ["0.197", "0.42"])
    assert text_of(scene, "Readings") == "sigmoid 1 / (1 + e⁻ˣ) LSTM gates tanh tanh x LSTM cell, output"
    assert scene.summary == "At x = 1, the slope is 0.197 for sigmoid and 0.42 for tanh."
    assert "f(x) 0.731 slope 0.197" in text_of(draw("curves", layout="all", probe=1), "Readings")


def test_a_number_whose_dot_is_off_the_chart_stays_on_it():
    scene = draw("curves", show="RELU", probe=5)
    (label,) = (each for each in traces(scene, "Output") if each["mode"] == "text")
    assert label["text"] == ["5 ↑"]
    assert label["y"][0] < panel(scene, "Output").layout["yaxis"]["range"][1] < 5


def test_gelu_and_silu_are_curves_but_no_activations_of_the_lstm():
    scene = draw("curves", show="GELU,SILU", probe=-1)
    # Φ(−1) = 0.1587 and φ(1) = 0.2420 in a table of the normal distribution; sigmoid(−1) = 0.2689.
    assert printed(scene, "Output") == ["−0.159", "−0.269"]
    assert printed(scene, "Slope") == ["−0.0833", "0.0723"]
    assert all("GELU" not in role.options for role in controls.ROLES)


@pytest.mark.parametrize("second_chart", ["slope", "gate"])
def test_one_slider_moves_only_points_and_text(second_chart):
    """Anything else would make the browser draw the whole chart again in a drag."""

    def rest(probe):
        scene = draw("curves", probe=probe, second_chart=second_chart)
        assert scene.scrubber is None
        charts = scene.panels[:2]
        looks = [
            {key: each[key] for key in each.keys() - {"x", "y", "text"}} for c in charts for each in c.data
        ]
        return looks, [chart.layout for chart in charts], [each.html for each in scene.panels[2:]]

    assert rest(-2) == rest(0.5) == rest(5)


def test_the_slider_moves_no_more_traces_for_four_functions_than_for_one():
    def moved(show):
        before, after = (draw("curves", show=show, probe=probe).panels[:2] for probe in (0.5, 1))
        pairs = (
            pair for a, b in zip(before, after, strict=True) for pair in zip(a.data, b.data, strict=True)
        )
        return sum(str(a) != str(b) for a, b in pairs)

    assert moved("TANH") == moved("TANH,RELU,ELU,SIGMOID") == 7


def test_the_summary_of_all_functions_names_the_flat_ones():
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


def test_side_by_side_a_gate_shows_the_memory_after_ten_steps():
    scene = draw("curves", layout="apart", second_chart="gate", probe=2)
    tile = re.search('data-click="SIGMOID".*?</button>', panel(scene, "Side by side").html)[0]
    x, y = np.array([pair.split(",") for pair in re.search('points="(.*?)"', tile)[1].split()], float).T
    assert_allclose(y, (1 + np.exp(-x)) ** -10, atol=0.006)
    assert "sigmoid f(x) 0.881 memory 0.28 " in text_of(scene, "Side by side")
    assert scene.summary.startswith("A gate multiplies")


def test_with_all_gates_the_memory_is_that_of_the_exact_input():
    scene = draw("curves", second_chart="gate", layout="all", probe=1.25)
    assert_allclose(trace(scene, "Memory", "ReLU")["y"], 1.25 ** np.arange(11), rtol=1e-5)


def test_a_gate_multiplies_the_memory_at_every_step():
    scene = draw("curves", second_chart="gate", probe=-1.5, show="SIGMOID,TANH,ELU")
    for name, gate in {"sigmoid": sigmoid(-1.5), "tanh": math.tanh(-1.5), "ELU": math.expm1(-1.5)}.items():
        line = trace(scene, "Memory", name)
        assert_allclose([line["x"], line["y"]], [range(11), gate ** np.arange(11)], rtol=1e-5)
        assert f"{gate:.3g}".replace("-", "−") in printed(scene, "Gate")
        assert f"{gate**10:.2g}".replace("e-0", "e−") in printed(scene, "Memory")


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


def test_a_bare_address_begins_with_the_functions_and_their_slopes():
    said = summary_of(open_page("activations"))
    assert said == "At x = −1, the slope is 0.197 for sigmoid, 0.42 for tanh and 0 for ReLU (dead)."
