"""The snippets run, and the frameworks' tensors, layers and pools must equal the page's."""

import keras
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_layout, chosen_widths, classifier, make_batch, run_kernel
from looplab.lessons.layouts.controls import BIAS, PADDING, SENTENCE
from looplab.lessons.layouts.model.layouts import RNN
from looplab.lessons.layouts.snippets.python import snippets
from looplab.lessons.layouts.views import batch_file

FORMATS = [{"format": "RNN"}, {"format": "CNN1D"}, {}, {"along_height": False}]
BATCHES = [
    {},
    {"unknown": "was i loved it", "max_length": 4, "stride": 2, "padding": 1, "filters": 2},
    {"unknown": "too", "unknown_words": "replace", "unit_length": False, "widths": ("1", "2"), "bias": -0.4},
    {"text": "it's \"so\\\n\nok", "max_length": 2, "vector_size": 1, "stand_ins": "counting", "labels": "'"},
    {"corpus": "samples", "batch_size": 8, "vector_size": 50, "stride": 3, "padding": 4},
]
each_case = pytest.mark.parametrize("settings", [Settings(a | b) for a in FORMATS for b in BATCHES])


@pytest.fixture
def run(settings, tmp_path, monkeypatch):
    """Runs a framework's snippet beside the page's download, and returns its variables."""
    file = batch_file.offer(make_batch(settings), chosen_layout(settings))
    (tmp_path / file.name).write_bytes(file.make())
    monkeypatch.chdir(tmp_path)

    def variables(framework):
        names = {}
        code = next(each.code for each in snippets(settings) if each.framework == framework)
        exec(code.replace("from looplab import", "import"), names)
        if (texts := make_batch(settings).texts).labels:
            assert_allclose(names["labels"], texts.one_hot)
        else:
            assert names.get("labels") is None
        return names

    return variables


def transposed(settings, axes):
    """The page's features, after the transpose that it prints for a framework."""
    layout = chosen_layout(settings)
    return make_batch(settings).laid_out(layout)[0].transpose(layout.permutation(axes))


def the_pages_network(settings):
    """Each width's kernel [F, V, K], every row's pooled features, and the layers."""
    batch, layout = make_batch(settings), chosen_layout(settings)
    scans = [
        [run_kernel(batch, settings.but({SENTENCE: row}), layout, width) for width in chosen_widths(settings)]
        for row in range(len(batch.words))
    ]
    pooled = [np.concatenate([scan.masked for scan in row]) for row in scans]
    return [scan.kernel for scan in scans[0]], np.array(pooled), classifier(batch, settings)


@each_case
def test_loop_lab(settings, run):
    names = run("Loop Lab")
    features, mask = make_batch(settings).laid_out(chosen_layout(settings))
    assert_allclose(names["features"], features, atol=1e-6, strict=True)
    assert_allclose(names["mask"], mask, strict=True)


@each_case
def test_pytorch(settings, run):
    names, layout = run("PyTorch"), chosen_layout(settings)
    expected = transposed(settings, layout.pytorch)
    assert_allclose(names["x"][tuple(map(slice, expected.shape))], expected, atol=1e-6)
    if layout is RNN:
        _, (alone, _) = names["lstm"](torch.tensor(names["sentences"][-1]))
        assert_allclose(names["last_state"][0, -1].detach(), alone[0].detach(), atol=1e-5)
        return
    kernels, pooled, layers = the_pages_network(settings)
    for conv, kernel, layer in zip(names["convs"], kernels, layers, strict=False):
        assert (conv.weight.shape, conv(names["x"]).shape[:2]) == (layer.weights, layer.output[:2])
        if names["x"].shape == expected.shape:
            assert conv(names["x"]).shape == layer.output
        conv.weight.data = torch.tensor(kernel.mT if layout.words_down else kernel).reshape(conv.weight.shape)
        conv.bias.data.fill_(settings[BIAS])
    assert_allclose(names["pool"](names["x"], names["lengths"]).detach(), pooled, atol=1e-5)
    assert names["scores"].shape == layers[-1].output
    weights = [*names["convs"].parameters(), *names["dense"].parameters()]
    assert sum(each.numel() for each in weights) == sum(layer.parameters for layer in layers)


@each_case
def test_keras(settings, run):
    names, layout = run("Keras"), chosen_layout(settings)
    expected, as_numpy = transposed(settings, layout.keras), keras.ops.convert_to_numpy
    time, edge = layout.keras.index("T"), 0 if layout is RNN else settings[PADDING]
    assert_allclose(names["x"].take(edge + np.arange(expected.shape[time]), time), expected, atol=1e-6)
    if layout is RNN:
        alone = names["lstm"](names["sentences"][-1][None])
        assert_allclose(as_numpy(names["last_state"])[-1], as_numpy(alone)[0], atol=1e-5)
        return
    kernels, pooled, layers = the_pages_network(settings)
    for conv, kernel in zip(names["convs"], kernels, strict=True):
        weights = kernel.T if layout.keras.startswith("BT") else kernel.transpose(1, 2, 0)
        conv.set_weights([weights.reshape(conv.kernel.shape), np.full(len(kernel), settings[BIAS])])
    assert_allclose(as_numpy(names["pool"](names["x"], names["lengths"])), pooled, atol=1e-5)
    counts = [layer.count_params() for layer in [*names["convs"], names["dense"]]]
    assert counts == [layer.parameters for layer in layers if layer.parameters]
