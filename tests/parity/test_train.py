"""Whole training steps beside PyTorch's autograd and its Adam, from the same weights and batches."""

from copy import deepcopy

import numpy as np
import pytest
import torch

from benchmarks.torch_classifier import TorchClassifier, padded_ids
from looplab.engine import Adam, Corpus, FixedBucketSampler
from looplab.engine.training.design import Design
from looplab.engine.training.loop import Training


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {"model": "mean"},
        {"model": "lstm"},
        {"model": "lstm", "pool": "last", "forget_bias": 1.0},
        {"model": "cnn1d", "widths": (3, 4, 5)},
        {"model": "cnn2d", "widths": (1, 4)},
        {"model": "cnn2d", "sentences_along_height": False},
    ],
    ids=str,
)
def test_an_epoch_follows_pytorch(options, seed):
    rng = np.random.default_rng(seed)
    texts = [" ".join(f"w{n}" for n in rng.integers(40, size=rng.integers(14))) for _ in range(100)]
    corpus = Corpus(texts, rng.choice(list("abc"), 100).tolist())
    design, sampler = Design(hidden=6, vector_size=5, dropout=0, **options), FixedBucketSampler(8, 2)
    training = Training(corpus, corpus, design, None, 1, seed, Adam(0.01, epsilon_mode="paper"), sampler)

    network = TorchClassifier(training.run.classifier)
    adam = torch.optim.Adam(network.parameters(), lr=0.01)
    (ids, lengths), labels = padded_ids(training.train_texts, 5), torch.from_numpy(training.train_labels)
    losses = []
    for rows in sampler.sample(lengths.clamp(min=1).numpy(), deepcopy(training.shuffling)):
        adam.zero_grad()
        loss = torch.nn.functional.cross_entropy(network(ids[rows], lengths[rows]), labels[rows])
        loss.backward()
        adam.step()
        losses.append(loss.item())

    list(training.steps())
    assert len(losses) > 10
    np.testing.assert_allclose(training.run.batch_loss, losses, rtol=1e-5)
    for name, weight in training.run.classifier.weights.items():
        np.testing.assert_allclose(weight, network.weights()[name], atol=2e-5, err_msg=name)
    expected = network(ids, lengths).softmax(1).detach().numpy()
    np.testing.assert_allclose(training.run.test_probabilities, expected, atol=1e-5)
