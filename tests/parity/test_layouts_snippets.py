"""The snippets run, and the frameworks' tensors, layers and pools must equal the page's."""

from urllib.parse import parse_qsl

import keras
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from looplab.lessons import show
from looplab.lessons.kit.declare.lesson import VIEW
from looplab.lessons.kit.declare.settings import Settings, from_link
from looplab.lessons.layouts.batch import chosen_convolution, chosen_layout, make_batch, mixed_up
from looplab.lessons.layouts.controls import PADDING, POOLING
from looplab.lessons.layouts.lesson import LESSON
from looplab.lessons.layouts.model.layouts import RNN
from looplab.lessons.layouts.model.text_cnn import forward, untrained_kernel
from looplab.lessons.layouts.network import chosen_network, untrained
from looplab.lessons.layouts.snippets.python import kernel_snippets, network_snippets, snippets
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
    layers = untrained(settings).layers
    for conv, layer in zip(names["convs"], layers, strict=False):
        assert (conv.weight.shape, conv(names["x"]).shape) == (layer.weights, layer.output)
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
    layers = untrained(settings).layers
    counts = [layer.count_params() for layer in [*names["convs"], names["dense"]]]
    assert counts == [layer.parameters for layer in layers if layer.parameters]


def variables_of(written, framework):
    names = {}
    exec(next(each.code for each in written if each.framework == framework), names)
    return names


NETWORKS = [
    "weights=trained",
    "weights=trained&pooling=mean&filters=3,1,2&text=a+dirty+room+zzz%0Athe+staff+were+friendly+and+quick",
    "weights=trained&mask=false&vector_size=16&filters=8&text=not+bad%0Aa+very+good+film",
    "corpus=samples&batch_size=12&vector_size=16",
    "stride=2&padding=3&dilation=2&pooling=mean",
    "dilation=3&mask=false&pooling=mean&bias=-0.4&labels=a,b,c",
    "stride=3&widths=1,2&filters=4,1&text=a",
]


@pytest.mark.parametrize("framework", ["PyTorch", "Keras"])
@pytest.mark.parametrize("layout", ["format=CNN1D", "format=CNN2D", "along_height=false"])
@pytest.mark.parametrize("link", NETWORKS)
def test_the_networks_code_gives_the_drawn_probabilities(link, layout, framework, tmp_path, monkeypatch):
    settings = from_link(dict(parse_qsl(f"{link}&{layout}")), LESSON.controls)[0].but({VIEW: "network"})
    file = batch_file.with_weights(settings)
    (tmp_path / file.name).write_bytes(file.make())
    monkeypatch.chdir(tmp_path)
    network = chosen_network(settings)
    rows = zip(network.batch.padded, network.batch.lengths, strict=True)
    ours = [forward(network.model, *row, chosen_layout(settings)).probabilities for row in rows]
    theirs = variables_of(network_snippets(settings), framework)["probabilities"]
    assert_allclose(keras.ops.convert_to_numpy(theirs), ours, atol=1e-6, rtol=0)


TYPED = "matrix=1,2,0,-1;0,1,3,2;2,-5,1,1;1,1,0,2;4,0,7,1&kernel=1,0.5;2,-1;0,3"
CONVOLUTIONS = [
    "",
    "pooling=mean&dilation=2&padding=1",
    "text=a+b&width=4",
    "kernel=1,-1;0.5,2&padding_across=1",
    "matrix=1,2;3,4;5,-6&width=2",
    TYPED,
    f"{TYPED}&stride=2&stride_across=3&padding=1&padding_across=2&pooling=mean",
    f"{TYPED}&stride=2&dilation=2&dilation_across=3&padding=2",
]


@pytest.mark.parametrize("framework", ["PyTorch", "Keras", "Loop Lab"])
@pytest.mark.parametrize("link", CONVOLUTIONS)
def test_a_convolutions_code_gives_the_pages_output_and_pool(link, framework):
    settings = from_link(dict(parse_qsl(link)), LESSON.controls)[0]
    names, convolution = variables_of(kernel_snippets(settings), framework), chosen_convolution(settings)
    scores = show(f"/layouts?view=kernel&{link}").data.score.to_numpy().reshape(-1, *convolution.shape)
    assert_allclose(keras.ops.convert_to_numpy(names["output"]), scores, atol=1e-6)
    pooled = convolution.pools(scores, settings[POOLING])[1].values
    assert_allclose(keras.ops.convert_to_numpy(names["pooled"]), pooled, atol=1e-6)


@pytest.mark.parametrize("text", ["a b c", "a b c d", "a b c d e"])
def test_pytorch_raises_or_is_silently_wrong_just_as_the_page_says(text):
    settings = Settings({"text": text})
    batch = make_batch(settings)
    ours, x = mixed_up(batch, settings), torch.tensor(batch.padded).double()
    kernel = torch.tensor(untrained_kernel("random", 1, 4, 2))
    assert_allclose(ours.right, torch.conv1d(x.transpose(1, 2), kernel)[0, 0], atol=1e-12)
    if len(text.split()) == 4:
        assert_allclose(ours.wrong, torch.conv1d(x, kernel)[0, 0], atol=1e-12)
        assert not np.allclose(ours.wrong, ours.right)
    else:
        assert ours.wrong is None
        with pytest.raises(RuntimeError, match="to have 4 channels"):
            torch.conv1d(x, kernel)
