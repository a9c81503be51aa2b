"""The cell view, against the engine and values worked by hand."""

import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab import engine
from looplab.lessons.activations import controls
from looplab.lessons.activations.model.cells import signal
from tests.lessons.activations.drawing import UNEVEN, by_hand, draw, evaluate, settings_of, sigmoid
from tests.scenes import number, panel, text_of, traces


def test_the_diagram_carries_a_step_worked_by_hand():
    weights = {"w_f": "1, 0, 0", "w_i": "0, 0, -1", "w_g": "0.5, 3, 0", "w_o": "0, 0, 0"}
    peepholes = {"peepholes": True, "w_peephole": "0, 0, 2"}
    scene = draw("cell", signal="typed", x="2", c0=1, forget_bias=1, out="RELU", **weights, **peepholes)
    f, i, g = sigmoid(3), sigmoid(-1), math.tanh(1)
    c = f + i * g
    expected = {"z_f": 3, "f": f, "i": i, "g": g, "kept": f, "added": i * g, "c": c, "h": sigmoid(2 * c) * c}
    assert {name: scene.panels[0].values[name][0] for name in expected} == pytest.approx(expected, abs=0.0075)


def test_the_diagrams_sum_checks_where_rounding_each_term_would_miss_it():
    # 0.5 × 0.248 + 0.5 × 0.246 = 0.124 + 0.123 = 0.247, and 0.12 + 0.12 is not 0.25.
    scene = draw("cell", weights="zeros", w_g="0, 0, 0.246", cell="AFFINE", c0=0.248, steps=1)
    for words in "kept ≈ 0.13", "added ≈ 0.12", "new memory c 0.25":
        assert words in text_of(scene, "The cell")


def test_a_dead_input_gate_is_named():
    assert "stays at 0: the input gate is shut" in draw("cell", weights="average", gate="RELU").summary


def test_random_units_are_heat_maps_whose_rows_pick_the_unit():
    chart = draw("cell", weights="random", units=5).panels[1]
    maps = [each for each in chart.data if each.get("type") == "heatmap"]
    assert [each["z"].shape for each in maps] == [(1, 20)] + [(5, 20)] * 6
    assert chart.on_click(1, maps[3]["y0"] + 2 * maps[3]["dy"]) == {controls.UNIT: 3}


@pytest.mark.parametrize(
    ("query", "steps", "cause"),
    [
        (
            {"weights": "zeros", "gate": "RELU", "forget_bias": 2, "c0": 1},
            127,
            "lets the forget gate go above 1. The size of f is 2 at step 1",
        ),
        ({"weights": "ones", "cell": "RELU", "out": "RELU"}, 128, "ReLU puts no limit on the candidate"),
    ],
)
def test_an_overflow_is_drawn_up_to_its_step_with_its_cause(query, steps, cause):
    query = query | {"signal": "constant", "steps": 200}
    scene = draw("cell", **query)
    assert len(scene.scrubber.values) == steps
    assert f"At step {steps + 1}" in scene.summary
    for text in scene.summary, draw("backwards", **query).warning, draw("grid", **query).warning:
        assert cause in text


@pytest.mark.parametrize("step", range(4))
def test_the_printed_formulas_check_out_in_letters_and_in_numbers(step):
    now = {name: values[step] for name, values in by_hand().items()}
    c_formula, h_formula = text_of(draw("cell", **UNEVEN), frame=step).removeprefix("c = ").split("h = ")
    for name, formula in ("c", c_formula), ("h", h_formula):
        letters, numbers, result = formula.split(" = ")
        assert evaluate(letters, **now) == pytest.approx(now[name])
        assert [evaluate(numbers), number(result)] == pytest.approx([now[name]] * 2, abs=0.01)
        terms = [evaluate(term, **now) for term in re.split(" [×+] ", letters)]
        assert [*map(number, re.split(" [×+] ", numbers))] == pytest.approx(terms, rel=0.01)


def test_each_label_of_the_diagram_has_its_own_value():
    scene, expected = draw("cell", **UNEVEN), by_hand()
    for name, values in expected.items():
        assert_allclose(scene.columns()[name], values, atol=1e-5)
        assert_allclose(panel(scene, "The cell").values[name], values, atol=0.0075)
    text = text_of(scene, "The cell", 1)
    assert "input x −0.5 " in text
    labels = {"old output h": "old_h", "old memory c": "old_c", "new memory c": "c"}
    labels |= {"output h ≈": "h", "kept ≈": "kept", "added ≈": "added"} | {name: name for name in "figo"}
    for label, name in labels.items():
        assert f" {label} {panel(scene, 'The cell').values[name][1]:.2f} ".replace("-", "−") in f" {text} "


def test_each_box_prints_its_own_sum_and_picks_its_own_place():
    weights = {"w_f": "2, -3, 4", "w_i": "-5, 6, 0", "w_g": "7, 0, -8", "w_o": "0, 9, 2"}
    scene = draw("cell", **weights, signal="typed", x=2, gate="HARD_SIGMOID", cell="ELU", out="RELU")
    text, cell = text_of(scene, "The cell"), panel(scene, "The cell")
    for box in "2x − 3h + 4 ≈ 8.00 forg", "−5x + 6h ≈ −10.00 inp", "7x − 8 ≈ 6.00 cand", "9h + 2 ≈ 2.00 out":
        assert box in text
    chosen = re.findall(r'value="(\S+)" selected', cell.html)
    assert chosen == ["gate=HARD_SIGMOID"] * 2 + ["cell=ELU", "gate=HARD_SIGMOID", "out=RELU"]
    assert cell.on_click("out=ELU") == {controls.OUT: "ELU"}
    assert [cell.values[f"open-{gate}"][0] for gate in "fio"] == [66, 0, 59]
    assert [cell.values[f"{axis}-o"][0] for axis in "xy"] == [11, -27]


@pytest.mark.parametrize("view", ["cell", "time"])
def test_each_line_lies_beside_its_name(view):
    scene, expected = draw(view, **UNEVEN), by_hand()
    layout, (cursor, *drawn) = panel(scene, "Over time").layout, traces(scene, "Over time", 2)
    assert list(cursor["x"]) == [3, 3]
    for name, line, dot in zip("xfigoch", drawn[::2], drawn[1::2], strict=True):
        assert_allclose([line["x"], line["y"]], [[1, 2, 3, 4], expected[name]], atol=1e-5)
        assert_allclose([dot["x"], dot["y"]], [[3], [expected[name][2]]], atol=1e-5)
        low, high = layout["yaxis" + line["yaxis"][1:]]["domain"]
        (label,) = [each["text"] for each in layout["annotations"] if low < each["y"] < high]
        assert label.endswith(f"<b>{name}</b>")


def test_the_heat_maps_and_the_chosen_unit_are_the_engines():
    query = {"weights": "random", "units": 3, "unit": 2, "steps": 5}
    run = engine.lstm(**controls.setup_of(settings_of(**query)).arguments())
    scene = draw("cell", **query)
    for name, heat in zip("figoch", traces(scene, "Over time")[1:7], strict=True):
        values = getattr(run, name)[:, 0]
        assert_allclose(heat["z"] / 127 - 1, values.T / max(abs(values).max(), 1), atol=0.01)
        assert_allclose(panel(scene, "The cell").values[name], values[:, 1], atol=0.0051)


def test_the_summary_reads_the_memory_and_the_padding():
    def numbers(**more):
        return [number(n) for n in re.findall(r"−?\d+(?:\.\d+)?%?", draw("cell", **UNEVEN, **more).summary)]

    c, h, f = (by_hand(pads=2)[name] for name in "chf")
    assert numbers(pads=2) == pytest.approx([2, h[3], h[5], c[3], c[5]], rel=0.01)
    assert numbers(pads=2, lengths=True) == pytest.approx([2, h[3], c[3]], rel=0.01)
    median = sum(sorted(f[:4])[1:3]) / 2
    assert numbers() == pytest.approx([c[:4].max(), c[:4].argmax() + 1, c[3], median], rel=0.005)


def test_the_frame_on_each_heat_map_surrounds_the_chosen_units_row():
    chart = panel(draw("cell", weights="random", units=4, unit=1), "Over time")
    for heat, frame in zip(chart.data[1:7], chart.layout["shapes"], strict=True):
        assert heat["y0"] == pytest.approx((frame["y0"] + frame["y1"]) / 2)
        assert chart.on_click(1, heat["y0"]) == {controls.UNIT: 1}


def test_an_overflow_is_blamed_on_the_forget_gate_that_compounds():
    scene = draw("cell", gate="ELU", signal="noise", steps=100)
    # The latch's forget gate is ELU(5 − 10x), which is 5 − 10x itself where that is positive.
    gate = 5 - 10 * np.array(signal("noise", 100))
    assert [gate[:73].argmax() + 1, gate[12], gate[73]] == pytest.approx([13, 28.25, 11.18])
    assert scene.summary == (
        "At step 74, the memory c overflows (it is too large for float32), because ELU lets the forget gate "
        "go above 1. The size of f is 28.2 at step 13 and 11.2 at step 74."
    )


def test_an_output_gate_that_feeds_itself_is_blamed():
    weights = {"weights": "zeros", "w_o": "1, 50, 0", "w_f": "0, 0, 1.01", "c0": 1}
    scene = draw("cell", **weights, gate="RELU", signal="constant", steps=40)
    assert "lets the output gate go above 1" in scene.summary


def test_the_diagram_offers_only_the_units_that_there_are():
    scene = draw("cell", weights="random", units=4, unit=7)
    cell = panel(scene, "The cell")
    assert re.findall(r'value="unit=(\d)"', cell.html) == list("1234")
    assert "selected>unit 4 of 4" in cell.html
    assert scene.warning == "There is no unit 7, so the diagram shows unit 4."
    assert cell.on_click("unit=2") == {controls.UNIT: 2}
