"""Each Python snippet batches the page's lengths, and must pad as much as the page says."""

import random

import keras
import numpy as np
import pytest

from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.buckets.snippets import snippets
from looplab.lessons.buckets.views.budget import both_ways
from looplab.lessons.kit.declare.settings import Settings

CASES = [
    case | {"shuffle": shuffle}
    for shuffle in (True, False)
    for case in (
        {},
        {"num_buckets": 24, "batch_size": 8, "corpus": "samples"},
        {"rule": "best", "num_buckets": 100, "corpus": "inaugural-lengths", "max_length": 300},
        {"rule": "equal_counts", "num_buckets": 4, "batch_size": 50, "corpus": "banking77-lengths"},
        {"rule": "best", "corpus": "samples", "tokenizer": "characters"},
        {"rule": "own", "edges": "0, 30, 7, 500", "max_length": 40, "seed": 3},
    )
]


def run_snippet(given, framework):
    """The snippet's names, and a sequence of token ids for each text."""
    names, settings = {}, Settings(given)
    code = next(each.code for each in snippets(settings) if each.framework == framework)
    exec(code.replace("from looplab import", "import"), names)
    random.seed(0)
    return names, [[1] * length for length in chosen_texts(settings).lengths]


def check(given, epoch):
    """`epoch()` gives the next epoch's padded batches, each with its texts' indices."""
    plan = plan_of(Settings(given))
    costs, lengths = plan.costs(), plan.cut(chosen_texts(Settings(given)).lengths)
    epochs = [[(np.asarray(rows), np.asarray(indices)) for rows, indices in epoch()] for _ in range(6)]
    for batches in epochs:
        assert len(batches) == costs.batches[1]
        assert sorted(np.concatenate([indices for _, indices in batches])) == list(range(len(lengths)))
        for rows, indices in batches:
            assert np.array_equal(rows, np.arange(lengths[indices].max()) < lengths[indices, None])
            assert len(set(np.searchsorted(plan.edges, lengths[indices]))) == 1
    padding = np.mean([1 - lengths.sum() / sum(rows.size for rows, _ in batches) for batches in epochs])
    assert padding == pytest.approx(costs.padding[1], abs=0.01 if plan.shuffle else 1e-9)
    first, second = ([indices.tolist() for _, indices in batches] for batches in epochs[:2])
    assert (first != second) == plan.shuffle
    return first


def first_on_the_page(given):
    plan = plan_of(Settings(given))
    return [
        batch.tolist()
        for batch in next(plan.epochs(plan.cut(chosen_texts(Settings(given)).lengths))).batches()
    ]


@pytest.mark.parametrize("given", CASES)
def test_pytorch(given):
    names, sequences = run_snippet(given, "PyTorch")
    loader = names["make_loader"](sequences, range(len(sequences)))
    first = check(given, lambda: [(rows.numpy(), labels.numpy()) for rows, labels in loader])
    assert len(loader) == len(first)
    assert first == first_on_the_page(given)


@pytest.mark.parametrize("given", CASES)
def test_keras(given):
    names, sequences = run_snippet(given, "Keras")
    data = names["Buckets"](sequences, range(len(sequences)))

    def epoch():
        data.on_epoch_end()
        return [data[number] for number in range(len(data))]

    first = check(given, epoch)
    assert given["shuffle"] or first == first_on_the_page(given)


def test_keras_fits_on_it_and_reshuffles():
    names, sequences = run_snippet({"corpus": "samples"}, "Keras")
    data = names["Buckets"](sequences, [0.0] * len(sequences))
    before = data.batches
    model = keras.Sequential([keras.layers.Embedding(2, 1), keras.layers.GlobalAveragePooling1D()])
    model.compile("sgd", "mse")
    model.fit(data, shuffle=False, verbose=0)
    assert int(model.optimizer.iterations) == len(before)
    assert data.batches != before


@pytest.mark.parametrize("given", CASES)
def test_loop_lab(given):
    names, sequences = run_snippet(given, "Loop Lab")
    lengths = np.array(list(map(len, sequences)))
    cut = np.minimum(lengths, given.get("max_length", lengths))

    epochs = names["epochs"](lengths)

    def epoch():
        batches, share = next(epochs)
        padded = [(np.arange(cut[batch].max()) < cut[batch, None], batch) for batch in batches]
        assert share == pytest.approx(1 - cut.sum() / sum(rows.size for rows, _ in padded))
        return padded

    assert check(given, epoch) == first_on_the_page(given)


@pytest.mark.parametrize("budget", [60, 700])
def test_each_snippet_keeps_to_a_token_budget_as_the_page_does(budget):
    given = {"corpus": "sms-lengths", "max_tokens": budget, "max_length": 100, "shuffle": False}
    page = both_ways(Settings(given))[1]
    shapes = list(zip(page.rows.tolist(), page.widths.tolist(), strict=True))
    assert all(rows * width <= budget or rows == 1 for rows, width in shapes)

    names, sequences = run_snippet(given, "PyTorch")
    labels = range(len(sequences))
    assert [tuple(rows.shape) for rows, _ in names["make_loader"](sequences, labels)] == shapes
    data = run_snippet(given, "Keras")[0]["Buckets"](sequences, labels)
    assert [data[number][0].shape for number in range(len(data))] == shapes
    batches, _ = next(run_snippet(given, "Loop Lab")[0]["epochs"](list(map(len, sequences))))
    assert list(map(len, batches)) == page.rows.tolist()
