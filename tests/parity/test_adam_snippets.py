"""The Code tab's scripts, run in the real frameworks, against the page's own numbers."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from looplab import engine
from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets import python
from tests.adam_cases import varied


@pytest.mark.parametrize("seed", range(56))
@pytest.mark.parametrize(
    ("write", "tolerance"), [(python.pytorch, 1e-5), (python.keras, 2e-5), (python.loop_lab, 1e-9)]
)
def test_a_snippet_ends_where_the_page_does(seed, write, tolerance, monkeypatch):
    monkeypatch.setitem(sys.modules, "looplab", SimpleNamespace(engine=engine))
    land, recipe = varied(seed)
    snippet, names = write(land, recipe), {}
    exec(snippet.code, names)
    if write is python.keras and recipe.second_rate != 1:
        assert any("one rate" in note for note in snippet.notes)
        recipe = replace(recipe, second_rate=1.0)
    np.testing.assert_allclose(names["end"], descend(land, recipe.make(20)).weights[-1], atol=tolerance)


@pytest.mark.parametrize("precision", ["float16", "float32"])
@pytest.mark.parametrize("write", [python.pytorch, python.loop_lab])
def test_a_snippet_keeps_the_float_type(precision, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "looplab", SimpleNamespace(engine=engine))
    land, recipe, names = Landscape(steps=10, precision=precision), Recipe(), {}
    exec(write(land, recipe).code, names)
    assert np.array(names["end"], precision).tolist() == names["end"]
    expected = descend(land, recipe.make(10)).weights[-1]
    np.testing.assert_allclose(names["end"], expected, atol=5 * np.finfo(precision).eps)
