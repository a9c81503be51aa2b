"""The Code tab's scripts, run in the real frameworks, against the page's own numbers."""

from dataclasses import replace

import keras
import numpy as np
import pytest

from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.gradient_list import listed_run
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets import python
from looplab.lessons.adam.snippets.listed import listed_snippets
from looplab.lessons.kit.model.optimizer_names import OWN_SETTINGS
from tests.adam_cases import TYPED_LOSSES, varied


@pytest.mark.parametrize("seed", range(56))
@pytest.mark.parametrize(
    ("write", "tolerance"), [(python.pytorch, 1e-5), (python.keras, 2e-5), (python.loop_lab, 1e-9)]
)
def test_a_snippet_ends_where_the_page_does(seed, write, tolerance):
    land, recipe = varied(seed)
    snippet, names = write(land, recipe), {}
    exec(snippet.code, names)
    if write is python.keras and recipe.second_rate != 1:
        assert any("one rate" in note for note in snippet.notes)
        recipe = replace(recipe, second_rate=1.0)
    np.testing.assert_allclose(names["end"], descend(land, recipe.make(20)).weights[-1], atol=tolerance)


@pytest.mark.parametrize("optimizer", OWN_SETTINGS)
def test_the_scripts_for_typed_gradients_end_where_the_table_does(optimizer):
    typed = (3.0, -1.0, 0.5), Recipe(0.2, optimizer=optimizer, clip="norm", clip_at=2.0), 2.0, "float64"
    for snippet in (each for each in listed_snippets(*typed) if each.language == "python"):
        exec(snippet.code, names := {})
        np.testing.assert_allclose(names["end"], listed_run(*typed)[0].weights[-1, :1], atol=2e-5)


@pytest.mark.parametrize("precision", ["float16", "float32"])
@pytest.mark.parametrize("write", [python.pytorch, python.loop_lab])
def test_a_snippet_keeps_the_float_type(precision, write):
    land, recipe, names = Landscape(steps=10, precision=precision), Recipe(), {}
    exec(write(land, recipe).code, names)
    assert np.array(names["end"], precision).tolist() == names["end"]
    expected = descend(land, recipe.make(10)).weights[-1]
    np.testing.assert_allclose(names["end"], expected, atol=5 * np.finfo(precision).eps)


@pytest.mark.parametrize("seed", range(21))
@pytest.mark.parametrize("optimizer", OWN_SETTINGS)
@pytest.mark.parametrize(
    ("write", "tolerance"), [(python.pytorch, 1e-6), (python.keras, 5e-5), (python.loop_lab, 1e-9)]
)
def test_every_optimizers_snippet_on_typed_losses_and_surfaces(seed, optimizer, write, tolerance):
    land, recipe = varied(seed)
    if seed >= 7:
        land = replace(land, name="typed", formula=TYPED_LOSSES[seed % 7])
    # The rate is one at which no run diverges, since that would magnify the last digit.
    recipe = replace(
        recipe, optimizer=optimizer, momentum=0.6, rho=0.8, lr=recipe.lr / (5 if seed >= 7 else 200)
    )
    if write is python.keras:  # its notes name the settings that it cannot follow
        recipe = replace(recipe, second_rate=1.0)
        if recipe.has("momentum"):
            assert any("rate changes" in note for note in write(land, replace(recipe, warm_up=3)).notes)
            recipe = replace(recipe, schedule="fixed", warm_up=0)
        elif optimizer in ("adagrad", "rmsprop"):
            assert any("near ε" in note for note in write(land, recipe).notes)
            recipe = replace(recipe, epsilon=1e-12)
    names = {}
    exec(write(land, recipe).code, names)
    expected, used = descend(land, recipe.make(20)).weights[-1], list(land.axes)
    np.testing.assert_allclose(np.array(names["end"])[used], expected[used], rtol=0, atol=tolerance)


def test_keras_gives_two_rates_through_the_class_that_the_note_names():
    assert "MultiOptimizer" in " ".join(python.keras(Landscape(), Recipe(second_rate=2.0)).notes)
    weights = [keras.Variable(1.0, name=name) for name in ("w1", "w2")]
    own = {"w1": keras.optimizers.SGD(0.1), "w2": keras.optimizers.SGD(0.2)}
    optimizer = keras.optimizers.MultiOptimizer(lambda weight: own[weight.name])
    optimizer.apply([keras.ops.ones(())] * 2, weights)
    np.testing.assert_allclose([weight.numpy() for weight in weights], [0.9, 0.8], rtol=1e-6)
