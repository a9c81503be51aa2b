"""The activations lesson: its views against values worked by hand, and its experiments."""

import math
import re
from statistics import NormalDist

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.lessons.activations import controls, pairs
from looplab.lessons.activations.catalogue import NAMES
from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.kit.declare.settings import Settings, from_link
from tests.pages import check_scene, link_of, on_frame, open_page, summary_of

EXPERIMENTS = {experiment.id: experiment for experiment in LESSON.experiments}


def settings_of(start=None, **query):
    settings, notices = from_link({key: str(value) for key, value in query.items()}, LESSON.controls)
    assert not notices
    return Settings({**(start.given if start else {}), **settings.given})


def draw(view, **query):
    return LESSON.view(view).draw(settings_of(Settings({"view": view}), **query))


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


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


def test_the_bells_share_is_the_normal_distributions():
    scene = draw("spread", function="RELU", mean=1, spread=2)
    assert scene.summary.startswith(f"{NormalDist(1, 2).cdf(0):.0%} of these inputs")
    assert scene.panels[1].on_click(0.1, 2.2) == {controls.FUNCTION: "TANH"}


def test_the_table_has_nd4js_numbers_and_spellings():
    html = draw("table").panels[0].html
    for text in "5 THRESHHOLD_RELU", "6 SCALED_TAHN", "10 SOFTPLUS", "−1.72 to 1.72", "ThresholdedRelu":
        assert f">{text}<" in html


def test_the_diagram_carries_a_step_worked_by_hand():
    weights = {"w_f": "1, 0, 0", "w_i": "0, 0, -1", "w_g": "0.5, 3, 0", "w_o": "0, 0, 0"}
    peepholes = {"peepholes": True, "w_peephole": "0, 0, 2"}
    scene = draw("cell", signal="typed", x="2", c0=1, forget_bias=1, out="RELU", **weights, **peepholes)
    f, i, g = sigmoid(3), sigmoid(-1), math.tanh(1)
    c = f + i * g
    expected = {"z_f": 3, "f": f, "i": i, "g": g, "kept": f, "added": i * g, "c": c, "h": sigmoid(2 * c) * c}
    assert {name: scene.panels[0].values[name][0] for name in expected} == pytest.approx(expected, rel=1e-5)


def test_a_dead_input_gate_is_named():
    assert "stays at 0: the input gate is shut" in draw("cell", weights="average", gate="RELU").summary


def test_choosing_other_weights_drops_the_edits():
    app = open_page("activations", view="cell", w_f="0, 0, 0")
    app.selectbox(key="weights").set_value("counter").run()
    assert link_of(app) == {"view": "cell", "weights": "counter"}


@pytest.mark.parametrize("text", ["", "1, two", "nan", "1e999", "101", "<b>1</b>", "1 " * 201])
def test_typed_numbers_are_checked(text):
    settings, notices = from_link({"x": text}, LESSON.controls)
    assert len(notices) == 1
    assert not settings.given


def test_random_units_are_heat_maps_whose_rows_pick_the_unit():
    chart = draw("cell", weights="random", units=5).panels[1]
    maps = [trace for trace in chart.data if trace.get("type") == "heatmap"]
    assert [trace["z"].shape for trace in maps] == [(1, 20)] + [(5, 20)] * 6
    assert chart.on_click(1, maps[3]["y0"] + 2 * maps[3]["dy"]) == {controls.UNIT: 3}


@pytest.mark.parametrize(
    ("query", "steps", "cause"),
    [
        (
            {"weights": "zeros", "gate": "RELU", "forget_bias": 2, "c0": 1},
            127,
            "forget gate reach a size of 2",
        ),
        ({"weights": "ones", "cell": "RELU", "out": "RELU"}, 128, "ReLU puts no bound on the candidate"),
    ],
)
def test_an_overflow_is_drawn_up_to_its_step_with_its_cause(query, steps, cause):
    query = query | {"signal": "constant", "steps": 200}
    scene = draw("cell", **query)
    assert len(scene.scrubber.values) == steps
    assert f"at step {steps + 1}" in scene.summary
    for text in scene.summary, draw("backwards", **query).warning, draw("grid", **query).warning:
        assert cause in text


def test_the_gradient_is_drawn_from_the_last_step_backwards():
    scene = draw("backwards", weights="zeros", steps=10, rnn_gain=2)
    lstm, _, rnn, _ = on_frame(scene.panels[0].data, 10, 11)
    assert list(lstm["x"]) == list(range(10, -1, -1))
    assert_allclose([lstm["y"], rnn["y"]], [0.5 ** np.arange(11), 2.0 ** np.arange(11)])
    assert re.search("LSTM's .* vanishes .* RNN's .* explodes", scene.summary)


def test_a_click_on_the_grid_loads_the_pair_from_the_cache(monkeypatch):
    grid = draw("grid").panels[0]
    assert grid.html.count("data-click=") == 121
    loaded = {control.key: value for control, value in grid.on_click("RELU ELU").items()}
    assert loaded == {"gate": "RELU", "cell": "ELU", "weights": "random"}
    monkeypatch.delattr(pairs, "every_pair")
    assert "with ReLU gates and ELU in the cell it explodes" in draw("grid", **loaded).summary


@pytest.mark.parametrize("view", [view.key for view in LESSON.views])
@pytest.mark.parametrize("gate", ["SIGMOID", "AFFINE"])
def test_the_largest_settings_fit_the_budget(view, gate):
    largest = {
        "weights": "random",
        "units": 8,
        "steps": 200,
        "pads": 20,
        "peepholes": True,
        "signal": "noise",
    }
    scene = draw(view, **largest, gate=gate, cell="ELU", out="AFFINE", show=",".join(NAMES), probe=0.123)
    assert check_scene(scene) < 100_000


def test_the_page_warns_where_the_java_class_would_differ():
    assert not draw("cell", cell="RELU", out="RELU").warning
    assert "swaps the cell and output" in draw("cell", cell="RELU").warning
    assert "no α or β" in draw("cell", gate="ELU").warning
    assert "fixes α at 0.2" in draw("cell", gate="HARD_SIGMOID", hard_sigmoid_alpha=0.5).warning


def test_the_java_gives_the_op_its_arguments_in_order():
    query = {"gate": "HARD_SIGMOID", "cell": "SCALED_TANH", "out": "ELU", "scaled_tanh_beta": 0.5}
    code = LESSON.snippets(settings_of(**query, cell_clip=3, pads=2, lengths=True, peepholes=True))[0].code
    assert re.findall(r"LSTMActivations\.(\w+)\.", code) == ["HARD_SIGMOID", "SCALED_TAHN", "ELU"]
    assert ".addInputs(x, wx, wr, bias, lengths, c0, peephole)" in code
    assert ".addFloatingPointArguments(3.0, 1.7159, 0.5, 1.0)" in code
    assert ".addBooleanArguments(true, true, false, true, true, false, true, true)" in code


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("forget-bias", {"millionths": 1e6 * 0.5**20, "open_share": sigmoid(3) ** 20}),
        ("relu-explodes", {"overflow": 129, "settled": 6.16}),
        ("padding-erases", {"before": 0.545, "after": 0.0301, "with_lengths": 0.545}),
        ("two-hard-sigmoids", {"nd4j": 1, "keras": (11 / 12) ** 20, "true": sigmoid(2.5) ** 20}),
    ],
)
def test_each_experiments_numbers(name, expected):
    numbers = EXPERIMENTS[name].numbers
    assert {key: numbers[key] for key in expected} == pytest.approx(expected, rel=1e-3)


def test_the_relu_cells_first_steps():
    assert EXPERIMENTS["relu-explodes"].numbers["first"] == "0.73, 1.86, 4.07, 8.77"


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("forget-bias", {"steps": 100, "forget_bias": 8}),
        ("forget-bias", {"steps": 1}),
        ("relu-explodes", {"cell": "TANH"}),
        ("relu-explodes", {"cell": "TANH", "out": "TANH"}),
        ("relu-explodes", {"cell": "TANH", "cell_clip": 5}),
        ("padding-erases", {"pads": 10, "lengths": True}),
        ("padding-erases", {"pads": 10, "x": "0, 0"}),
        ("two-hard-sigmoids", {"forget_bias": 8}),
        ("two-hard-sigmoids", {"forget_bias": 3.5, "steps": 100}),
    ],
)
def test_no_shortcut_meets_a_goal(name, query):
    experiment = EXPERIMENTS[name]
    assert not experiment.goal.met(settings_of(experiment.start, **query))
