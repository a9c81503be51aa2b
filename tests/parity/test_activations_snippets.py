"""The activations lesson's Python snippets, run and compared with the page's numbers."""

import keras
import numpy as np
import onnx.defs
import pytest
import torch
from numpy.testing import assert_allclose

from looplab.lessons.activations.controls import PARAMETERS, any_function, drawn, function, setup_of
from looplab.lessons.activations.lesson import LESSON
from looplab.lessons.activations.model.cells import run_cell
from looplab.lessons.activations.model.reach import lstm_reach
from looplab.lessons.activations.views.catalogue import FACTS, NAMES
from looplab.lessons.kit.declare.settings import Settings
from tests.lessons.activations.drawing import settings_of
from tests.scenes import panel

KINDS = list(NAMES)
CASES = [
    {},
    {"weights": "random", "units": 3, "signal": "noise", "c0": 0.5},
    {"weights": "average", "pads": 3, "lengths": True},
    {"weights": "counter", "pads": 3, "signal": "typed", "x": "1, -0.5, 1"},
    {"weights": "random", "gate": "HARD_SIGMOID", "cell": "ELU", "out": "ELU", "pads": 2, "lengths": True},
    {"weights": "counter", "cell_clip": 1.5, "show": ()},
    {"weights": "random", "peepholes": True, "w_peephole": "0.3, -0.2, 0.5", "pads": 2, "lengths": True},
    {"show": tuple(KINDS), "probe": -0.7},
    {"show": ("GELU", "SILU"), "probe": -1.3},
    {"show": tuple(KINDS), "probe": 1.3} | {c.key: 0.4 for each in PARAMETERS.values() for c in each},
    *(
        {"weights": "random", "steps": 5, "forget_bias": 0.5, "c0": 0.3, "seed": k}
        | {"gate": KINDS[k], "cell": KINDS[k - 4], "out": KINDS[k - 7]}
        for k in range(len(KINDS))
    ),
]


def numbers(value):
    return np.ravel(value.detach().numpy() if isinstance(value, torch.Tensor) else value)


@pytest.mark.parametrize("framework", ["PyTorch", "Keras", "Loop Lab"])
@pytest.mark.parametrize("given", CASES)
def test_a_snippet_prints_the_pages_numbers(framework, given):
    settings, printed = Settings(given), []
    snippet = next(each for each in LESSON.snippets(settings) if each.framework == framework)
    exec(snippet.code, {"print": lambda *parts: printed.append(parts)})

    run = run_cell(setup_of(settings))
    readings = panel(LESSON.view("curves").draw(settings), "Readings").values
    expected = [[run.values["h"][-1], run.values["c"][-1], lstm_reach(run)[0]]]
    for kind in drawn(settings):
        expected.append([readings[f"{part}-{kind}"][0] for part in ("y", "slope")])
    for line, wanted in zip(printed, expected, strict=True):
        # Keras's lines end before the gradient.
        for got, value in zip(line[1::2], wanted[:-1] if framework == "Keras" else wanted, strict=True):
            assert_allclose(numbers(got), numbers(value), rtol=2e-3, atol=1e-6, equal_nan=False)


@pytest.mark.parametrize("kind", KINDS)
def test_the_tables_names_and_differences_are_the_frameworks(kind):
    facts, x = FACTS[kind], torch.linspace(-4, 4, 33)
    assert facts.onnx in onnx.defs.get_schema("LSTM").doc
    if not facts.pytorch:
        return
    arguments = (1, 0) if kind == "THRESHOLD_RELU" else ()
    pytorch = {"hard_sigmoid_alpha": 1 / 6}
    assert_allclose(
        getattr(torch.nn, facts.pytorch)(*arguments)(x), function(Settings(pytorch), kind)(x), 1e-5
    )
    in_keras = function(Settings(pytorch | {"leaky_relu_alpha": 0.2}), kind)
    assert_allclose(getattr(keras.activations, facts.keras)(x, *arguments), in_keras(x), 1e-5)


@pytest.mark.parametrize("kind", ["GELU", "SILU"])
def test_gelu_and_silu_are_the_frameworks(kind):
    facts, ours = FACTS[kind], any_function(Settings(), kind)
    x = torch.linspace(-30, 30, 601, dtype=torch.float64, requires_grad=True)
    y = getattr(torch.nn, facts.pytorch)()(x)
    y.sum().backward()
    assert_allclose([ours(numbers(x)), ours.derivative(numbers(x))], [numbers(y), x.grad], atol=1e-12)
    assert_allclose(numbers(getattr(keras.activations, facts.keras)(x.float())), ours(numbers(x)), atol=1e-5)
    assert onnx.defs.has(facts.onnx)


@pytest.mark.parametrize("cell", ["TANH", "RELU", "SCALED_TANH", "AFFINE", "SOFTPLUS"])
def test_the_plain_rnns_code_gives_the_pictures_numbers(cell):
    view, settings = (
        LESSON.view("rnn"),
        settings_of(cell=cell, rnn_gain=1.3, rnn_input=0.2, affine_alpha=-0.8),
    )
    drawn = view.draw(settings).columns()
    for snippet in view.snippets(settings)[1:]:
        exec(snippet.code, made := {})
        assert made["h"].item() == pytest.approx(drawn["h"][0], rel=1e-5)
        if snippet.framework != "Keras":
            assert made["gradient"].item() == pytest.approx(drawn["gradient"][-1], rel=1e-4)
