"""The train page's Python snippets, run beside the page's own training."""

from copy import deepcopy

import numpy as np
import pytest
import torch

from looplab.engine import Vectors
from looplab.engine.reading import Report
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import ACTIVATION_NAMES
from looplab.lessons.server.sources import samples
from looplab.lessons.train.runs.data import ChosenData, as_glove, as_lines
from looplab.lessons.train.runs.plans import job_for, plan_of
from looplab.lessons.train.snippets.frameworks import snippets

SMALL = {"rows": 60, "epochs": 2, "hidden": 5, "vector_size": 4, "batch_size": 12, "dropout": 0.0}
CASES = [
    {},
    {"pool": "last", "forget_bias": 2.0, "max_length": 7, "num_buckets": 3, "lr": 0.02},
    {"model": "cnn1d", "widths": ("4", "1"), "shuffle": False, "beta1": 0.5, "beta2": 0.9},
    {"model": "cnn2d", "widths": ("2", "5"), "num_buckets": 100, "epsilon": 1e-3},
    {"model": "cnn2d", "along_height": False, "num_buckets": 1, "vectors": "own", "seed": 3},
    {"model": "mean", "vectors": "own", "beta1": 0.0},
    {"optimizer": "sgd"},
    {"optimizer": "momentum", "momentum": 0.7},
    {"optimizer": "nesterov", "momentum": 0.8, "model": "cnn1d"},
    {"optimizer": "nesterov", "momentum": 0.0, "model": "mean"},
    # Keras puts ε elsewhere, which a tiny one hides.
    {"optimizer": "adagrad", "epsilon": 1e-12, "model": "mean"},
    {"optimizer": "rmsprop", "rho": 0.8, "epsilon": 1e-12, "model": "mean"},
    {"model": "rnn", "clip": "norm", "clip_at": 0.1, "optimizer": "sgd"},
    {"model": "rnn", "cell": "RELU", "pool": "last", "mask": False, "clip": "element", "clip_at": 0.01},
    {"weight_decay": 0.5, "decay": "decoupled", "schedule": "cosine", "max_updates": 6, "warm_up": 3},
    {"model": "cnn1d", "mask": False, "weight_decay": 0.01, "schedule": "cosine", "max_updates": 6},
    {"model": "mean", "mask": False, "optimizer": "sgd", "weight_decay": 0.1, "decay": "decoupled"}
    | {"schedule": "inverse_sqrt", "vectors": "own"},
    {"model": "mean", "schedule": "multi_factor", "drop_every": 3, "warm_up": 2, "first_index": 1},
]
ACTIVATIONS = [{"cell": name, "out": name, "epochs": 1} for name in ACTIVATION_NAMES]
ACTIVATIONS += [{"gate": "HARD_SIGMOID"}, {"model": "rnn", "cell": "ELU"}]


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """Writes the files that the Code tab offers, and gives the page's run and one framework's code."""
    monkeypatch.chdir(tmp_path)

    def make(framework, given):
        settings = Settings(given)
        words = ["the", "The", "a", "was", "and", ".", ",", "not", "i", "it"]
        table = Vectors(words, np.random.default_rng(0).normal(size=(len(words), 3)).astype(np.float32))
        vectors = Loaded(table, "mine", "mine", False, Report()) if "vectors" in given else None
        data = ChosenData(given.get("corpus") or samples(), vectors)
        split = data.split(settings)
        (tmp_path / "train.jsonl").write_text(as_lines(split.train))
        (tmp_path / "test.jsonl").write_text(as_lines(split.test))
        (tmp_path / "vectors.txt").write_text(as_glove(table, split), encoding="utf-8")
        training, _ = job_for(plan_of(settings, data), data, lambda: True).start()
        return training, next(each.code for each in snippets(settings) if each.framework == framework)

    return make


def run(code, name):
    names = {"__name__": name}
    exec(code, names)
    return names


def load_pytorch(model, weights, design):
    twins = {"head": model.head.weight.T, "head_bias": model.head.bias, "vectors": model.vectors.weight}
    if design.recurs:
        layer = getattr(model, design.model)
        twins |= {"wx": layer.weight_ih_l0.T, "wr": layer.weight_hh_l0.T}
    for width, layer in zip(design.widths, getattr(model, "filters", ()), strict=False):
        kernel = layer.weight if design.model == "cnn1d" else layer.weight[:, 0]
        upright = design.model == "cnn2d" and design.sentences_along_height
        twins |= {f"kernel{width}": kernel.mT if upright else kernel, f"bias{width}": layer.bias}
    for name in weights.keys() - {"bias"}:  # the snippet must start the LSTM's bias right by itself
        twins[name].detach().copy_(torch.from_numpy(weights[name]))


def load_keras(model, weights, design):
    model.head.set_weights([weights["head"], weights["head_bias"]])
    if "vectors" in weights:
        model.vectors.set_weights([weights["vectors"]])
    if design.recurs:
        layer = getattr(model, design.model)
        layer.set_weights([weights["wx"], weights["wr"], layer.get_weights()[2]])
    for width, layer in zip(design.widths, getattr(model, "filters", ()), strict=False):
        kernel = weights[f"kernel{width}"].T  # [K, V, F]
        if design.model == "cnn2d":
            kernel = (kernel if design.sentences_along_height else kernel.swapaxes(0, 1))[:, :, None]
        layer.set_weights([kernel, weights[f"bias{width}"]])


@pytest.mark.parametrize(
    ("framework", "given"),
    [("PyTorch", case) for case in CASES] + [("Keras", case) for case in CASES + ACTIVATIONS],
    ids=str,
)
def test_from_the_same_weights_a_script_ends_on_the_pages_probabilities(prepare, framework, given):
    load, mode = (load_pytorch, "paper") if framework == "PyTorch" else (load_keras, "hat")
    training, code = prepare(framework, SMALL | given | {"epsilon_mode": mode})
    script, classifier = run(code, "snippet"), training.run.classifier
    script["score"](script["test"])  # Keras makes its weights on the first call
    load(script["model"], classifier.weights, classifier.design)
    rng = deepcopy(training.shuffling)
    for _ in range(training.epochs):
        for rows in script["batches"](rng):
            script["step"]([script["train"][row] for row in rows], script["train_labels"][rows])
    list(training.steps())
    probabilities = torch.tensor(script["score"](script["test"])).softmax(1)
    np.testing.assert_allclose(probabilities, training.run.test_probabilities, atol=2e-5)


@pytest.mark.parametrize(("framework", "model"), [("PyTorch", "lstm"), ("Keras", "cnn1d")])
def test_a_whole_script_learns_negation(prepare, framework, model):
    _, code = prepare(framework, {"corpus": "negation", "model": model})
    assert run(code, "__main__")["accuracy"] > 0.95


@pytest.mark.parametrize(
    "given", [*CASES, {"gate": "SOFTSIGN", "out": "ELU", "timer_ms": 1, "mode": "ADDITIVE"}], ids=str
)
def test_the_engine_snippet_repeats_the_page_exactly(prepare, given):
    training, code = prepare("Loop Lab", SMALL | given | {"dropout": 0.3})
    list(training.steps())
    repeated = run(code, "__main__")["run"]
    assert repeated.batch_loss == training.run.batch_loss
    assert repeated.test_accuracy == training.run.test_accuracy
