"""The Train lesson's network in Deeplearning4j, beside the engine started from the same weights."""

import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from looplab.engine import Vectors
from looplab.engine.corpus import tokenize
from looplab.engine.training import encoders
from looplab.engine.training.classifier import untrained
from looplab.engine.training.design import MODELS
from looplab.engine.training.equations import cross_entropy, log_softmax
from looplab.lessons.kit.declare.schedule_controls import SCHEDULE
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import ACTIVATION_NAMES
from looplab.lessons.server.sources import samples
from looplab.lessons.train.controls import CELL, DECAY, EPSILON, OUT, design_of, optimizer_of
from looplab.lessons.train.snippets.frameworks import snippets
from tests.java.programs import Program, as_kernel, as_text, each, java_of, strings
from tests.scenes import number

ROWS, BATCH, EPOCHS = 20, 8, 2
SMALL = {
    "epochs": EPOCHS,
    "hidden": 5,
    "batch_size": BATCH,
    "dropout": 0.0,
    "shuffle": False,
    "epsilon_mode": "hat",
}
TOKENS = [tokenize(text) for text in samples().value.texts[:ROWS]]
LABELS = ["abc"[row % 3] for row in range(ROWS)]
WORDS = sorted({word for text in TOKENS for word in text})
VECTORS = Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 4)).astype(np.float32))
SHORT = {"warm_up": 1, "first_index": 1, "max_updates": 4, "drop_every": 2, "steps_up": 1, "steps_down": 2}
SHORT |= {"cycle": "triangular2"}
CASES = [
    {},
    {"pool": "last", "forget_bias": 2.0, "max_length": 7, "lr": 0.02},
    {"model": "cnn1d", "widths": ("4", "1"), "beta1": 0.5, "beta2": 0.9},
    {"model": "cnn2d", "widths": ("2", "5"), "epsilon": 1e-3},
    {"model": "cnn2d", "along_height": False, "seed": 3},
    {"model": "mean", "beta1": 0.0, "timer_ms": 1, "mode": "ADDITIVE"},
    {"optimizer": "sgd"},
    {"optimizer": "momentum", "momentum": 0.7},
    {"optimizer": "nesterov", "momentum": 0.8, "model": "cnn1d"},
    {"optimizer": "nesterov", "momentum": 0.0, "model": "mean"},
    *({"optimizer": name, "rho": 0.8, "model": "mean", "epsilon": 0.01} for name in ("adagrad", "rmsprop")),
    {"model": "rnn", "cell": "RELU", "clip": "element", "clip_at": 0.02, "optimizer": "sgd"},
    {"model": "rnn", "pool": "last", "mask": False, "warm_up": 2},
    {"model": "mean", "mask": False},
    *({"model": model, "weight_decay": 0.3, "decay": decay} for model in MODELS for decay in DECAY.options),
    {"model": "rnn", "pool": "last", "weight_decay": 2.0, "decay": "decoupled", "schedule": "factor"}
    | {"factor": 0.98, "max_updates": 120},
    {"model": "mean", "clip": "norm", "clip_at": 0.05, "optimizer": "sgd", "weight_decay": 0.1},  # one layer
    {"model": "mean", "optimizer": "adagrad", "epsilon": 0.01, "schedule": "inverse_sqrt"},
    {"model": "mean", "optimizer": "rmsprop", "epsilon": 0.01, "warm_up": 3, "warm_up_from": 0.3},
    *({"model": "mean", "optimizer": "sgd", "schedule": name} | SHORT for name in SCHEDULE.options),
    {"gate": "HARD_SIGMOID"},
    {"cell": "SOFTSIGN", "out": "ELU"},
    *({"cell": name, "out": name, "optimizer": "sgd"} for name in ACTIVATION_NAMES),
]
# The same seed draws the same starting weights again.
AFTER = """var start = new ComputationGraph(model.getConfiguration().clone());
start.init();
start.paramTable().forEach((name, weights) -> Runner.keep(name, Tensors.plain(weights)));
batches.reset();
while (batches.hasNext()) {
    var batch = batches.next();
    Runner.keep("features", Tensors.plain(batch.getFeatures()));
    var masks = new org.nd4j.linalg.api.ndarray.INDArray[] {batch.getFeaturesMaskArray()};
    var inputs = new org.nd4j.linalg.api.ndarray.INDArray[] {batch.getFeatures()};
    Runner.keep("probabilities", Tensors.plain(model.output(false, inputs, masks)[0]));
}"""


def program_of(given):
    before = f"var texts = {strings(map(' '.join, TOKENS))}; var labels = {strings(LABELS)};"
    code = java_of(snippets(Settings(SMALL | given))).code
    return Program("Deeplearning4j", code, before, AFTER, {"vectors.txt": as_text(WORDS, VECTORS.matrix)})


def starting_weights(kept, design):
    """The library's draw under the engine's names, less the biases, which the snippet must set right."""
    weights = {"head": kept["head_W"][0]}
    if design.model == "lstm":
        layer = "lstm" if design.pool == "max" else "features"
        for ours, theirs in {"wx": "W", "wr": "RW"}.items():
            g, f, o, i = np.split(kept[f"{layer}_{theirs}"][0], 4, axis=1)
            weights[ours] = np.hstack([i, f, g, o])
    if design.model == "rnn":
        layer = "rnn" if design.pool == "max" else "features"
        weights |= {"wx": kept[f"{layer}_W"][0], "wr": kept[f"{layer}_RW"][0]}
    for width in design.widths if design.convolves else ():
        words_down = design.sentences_along_height if design.model == "cnn2d" else None
        weights[f"kernel{width}"] = as_kernel(kept[f"maps{width}_W"][0], width, words_down)
    return weights


@pytest.fixture
def overhanging(monkeypatch):
    """Gives the engine the windows of `ConvolutionMode.Same`, as the snippet's note describes them."""
    within_the_text = encoders._branch

    def branch(design, weights, tensor, lengths, width):
        axis = 3 if design.model == "cnn2d" and not design.sentences_along_height else 2
        ends = [((width - 1) // 2, width // 2) if n == axis else (0, 0) for n in range(tensor.ndim)]
        # In 1D there is one window a word. In 2D the mask keeps each window that holds a word.
        windows = np.minimum(lengths + ends[axis][0], lengths.max()) if design.model == "cnn2d" else lengths
        encoded = within_the_text(design, weights, np.pad(tensor, ends), windows + width - 1, width)
        # The vectors are frozen, so their gradient is not used.
        return encoded._replace(backward=lambda d: (np.zeros_like(tensor), encoded.backward(d)[1]))

    monkeypatch.setattr(encoders, "_branch", branch)


def as_the_notes_say(given):
    notes = " ".join(java_of(snippets(Settings(given))).notes)
    if "uses Nesterov's" in notes:
        given = given | {"optimizer": "nesterov"}
    if "loses its schedule" in notes:
        given = given | {"schedule": "fixed", "warm_up": 0}
    return Settings(given | {"out": given["cell"]} if "stands in for" in notes else given)


def engines_probabilities(settings, kept):
    """Before and after training, from the library's starting weights."""
    design, optimizer = design_of(settings), optimizer_of(settings)
    model = untrained(design, "abc", VECTORS, np.random.default_rng(0))
    weights = model.weights | starting_weights(kept, design)
    sizes = np.cumsum([value.size for value in weights.values()])[:-1]

    def flat(arrays):  # Clipping by norm needs all the weights at once.
        return np.concatenate([arrays[name].ravel() for name in weights])

    state = optimizer.init(flat(weights))
    if start := re.search(r"starts v at (\S+)", " ".join(java_of(snippets(settings)).notes)):
        state = state._replace(v=state.v + (settings[EPSILON] if start[1] == "ε" else number(start[1])))
    texts = model.number(TOKENS)
    batches = np.split(np.arange(ROWS), range(BATCH, ROWS, BATCH))

    def probabilities():
        scores = [replace(model, weights=weights).forward(texts, rows).scores for rows in batches]
        return np.exp(log_softmax(np.vstack(scores)))

    before = probabilities()
    for rows in batches * EPOCHS:
        forward = replace(model, weights=weights).forward(texts, rows)
        grads = forward.backward(cross_entropy(forward.scores, rows % 3)[1])
        moved, state = optimizer.step(flat(weights), flat(grads), state)
        for name, part in zip(weights, np.split(moved, sizes), strict=True):
            weights[name] = part.reshape(weights[name].shape)
    return before, probabilities()


@each(program_of, CASES)
@pytest.mark.usefixtures("overhanging")
def test_training_ends_on_the_engines_probabilities(case, kept):
    found, settings = np.vstack(kept["probabilities"]), as_the_notes_say(SMALL | case)
    before, after = engines_probabilities(settings, kept)
    # `RATIONALTANH` only approximates the scaled tanh, as a note says.
    tolerance = 0.02 if case.get("cell") == "SCALED_TANH" else 2e-5
    assert_allclose(found, after, rtol=0, atol=tolerance, equal_nan=False)
    # The tolerance must tell a trained model from an untrained one, and this activation from the default.
    assert np.abs(found - before).max() > tolerance
    if case.get("cell", "TANH") != "TANH":
        _, with_tanh = engines_probabilities(settings.but({CELL: "TANH", OUT: "TANH"}), kept)
        assert np.abs(found - with_tanh).max() > tolerance


def without_a_forget_bias(given):
    program = program_of(given)
    return replace(program, code=program.code.replace(".forgetGateBiasInit(0)", ""))


@each(without_a_forget_bias, [{}])
def test_the_librarys_forget_bias_starts_at_1(case, kept):
    assert kept["lstm_b"][0].reshape(4, -1).tolist() == [[bias] * SMALL["hidden"] for bias in (0, 1, 0, 0)]


@each(program_of, [{"model": model, "dropout": 0.3, "shuffle": True} for model in MODELS])
def test_dropout_zeroes_its_share_and_scales_the_rest(case, kept):
    numbers = np.concatenate([batch[batch != 0] for batch in kept["features"]])
    assert 1 - len(numbers) / (4 * sum(map(len, TOKENS))) == pytest.approx(0.3, abs=0.06)
    whole = VECTORS.matrix / np.linalg.norm(VECTORS.matrix, axis=1, keepdims=True)
    assert np.abs(numbers[:, None] * 0.7 - whole.ravel()).min(axis=1).max() < 1e-6
    assert_allclose(np.vstack(kept["probabilities"]).sum(axis=1), np.ones(ROWS), rtol=1e-5)


def with_a_seed_of_0(given):
    program = program_of(given)
    after = """for (int n = 0; n < 2; n++) {
    Thread.sleep(5); // the clock stands in for the seed
    var again = new ComputationGraph(model.getConfiguration().clone());
    again.init();
    Runner.keep("drawn", Tensors.plain(again.params()));
}"""
    return replace(program, code=program.code.replace(".seed(1)", ".seed(0)"), after=after)


@each(with_a_seed_of_0, [{"seed": 0, "model": "mean"}])
def test_a_seed_of_0_does_not_repeat(case, kept):
    assert not np.allclose(*kept["drawn"])


def with_a_dropout_layer(given):
    program = program_of(given)
    layer = '.addInputs("given").addLayer("words", new DropoutLayer.Builder(0.5).build(), "given")'
    return replace(program, code=program.code.replace('.addInputs("words")', layer))


@each(with_a_dropout_layer, [{}])
def test_a_dropout_layer_throws_on_a_padded_batch(case, thrown):
    assert "Mismatched shapes" in thrown
    assert "DropoutLayer" in thrown
