"""The all pairs view, against the engine and values worked by hand."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab import engine
from looplab.lessons.activations.views import all_pairs
from looplab.lessons.activations.views.catalogue import NAMES
from tests.lessons.activations.drawing import UNEVEN, by_hand, draw, sigmoid
from tests.scenes import number, table_of, text_of, trace, traces


def test_a_click_on_the_grid_loads_the_pair_from_the_cache(monkeypatch):
    grid = draw("grid").panels[0]
    assert grid.html.count("data-click=") == 121
    loaded = {control.key: value for control, value in grid.on_click("RELU ELU").items()}
    assert loaded == {"gate": "RELU", "cell": "ELU"}
    monkeypatch.delattr(all_pairs, "every_pair")
    assert re.search("With ReLU gates and ELU in the cell, it .* explodes", draw("grid", **loaded).summary)


def squares(scene):
    (_, *cells), *rows = table_of(scene, "All pairs")
    return {(gate, cell): text for gate, *row in rows for cell, text in zip(cells, row, strict=True)}


def test_rows_are_gates_and_columns_are_cells():
    scene = draw("grid", **UNEVEN, measure="memory", cell="RELU")
    for (gate, cell), text in squares(scene).items():
        kinds = {name: engine.Activation(kind) for kind, name in NAMES.items()}
        largest = abs(by_hand(kinds[gate], kinds[cell])["c"]).max()
        assert number(text[:-1]) == pytest.approx(largest, rel=0.05)
        assert text[-1] == ("✓" if largest < 10 else "↑")
    assert re.findall('data-click="([^"]*)" aria-current', scene.panels[0].html) == ["SIGMOID RELU"]
    expected = by_hand(cell=lambda z: max(z, 0))
    _, forget, _, memory, _ = traces(scene, "The chosen pair")
    assert_allclose([forget["y"], memory["y"]], [expected["f"], expected["c"]], rtol=1e-5)
    assert scene.summary.endswith(f"ReLU in the cell, it reaches {expected['c'].max():.3g}.")


def test_the_gradient_is_the_forget_gate_to_the_power_of_the_steps():
    scene = draw("grid", weights="zeros", forget_bias=3, steps=5, leaky_relu_alpha=0.5, affine_alpha=0.1)
    shown = squares(scene)
    assert [shown[gate, "tanh"] for gate in ("sigmoid", "ReLU", "affine")] == ["0.78✓", "243↑", "2e−3↓"]
    holding = sum(text.endswith("✓") for text in shown.values())
    assert f"reaches the start holds for {holding} of the 121 pairs" in scene.summary
    assert_allclose(trace(scene, "The chosen pair", "LSTM")["y"], sigmoid(3) ** np.arange(6), rtol=1e-5)
    assert "↓ vanishes (under 0.01) ✓ holds ↑ explodes (over 100)" in text_of(scene)


@pytest.mark.parametrize("weights", ["latch", "random"])
def test_the_caption_says_when_the_columns_cannot_differ(weights):
    scene = draw("grid", weights=weights)
    alike = len({text for (gate, _), text in squares(scene).items() if gate == "sigmoid"}) == 1
    assert ("has no effect" in text_of(scene)) == alike == (weights == "latch")
