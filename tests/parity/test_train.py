"""Whole training steps beside PyTorch's autograd and its Adam, from the same weights and batches."""

from copy import deepcopy

import numpy as np
import pytest
import torch
from torch.nn.utils import clip_grad_norm_, clip_grad_value_, get_total_norm
from torch.optim.lr_scheduler import CosineAnnealingLR, LinearLR, SequentialLR

from benchmarks.torch_classifier import TorchClassifier, padded_ids
from looplab.engine import Activation, Adam, Corpus, FixedBucketSampler
from looplab.engine.training.design import MODELS, Design
from looplab.engine.training.loop import Training
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.train.controls import optimizer_of
from looplab.lessons.train.model.explanation import gradient_sizes


def start(options, seed, optimizer):
    rng = np.random.default_rng(seed)
    texts = [" ".join(f"w{n}" for n in rng.integers(40, size=rng.integers(14))) for _ in range(100)]
    corpus = Corpus(texts, rng.choice(list("abc"), 100).tolist())
    design, sampler = Design(hidden=6, vector_size=5, dropout=0, **options), FixedBucketSampler(8, 2)
    training = Training(corpus, corpus, design, None, 1, seed, optimizer, sampler)
    return training, TorchClassifier(training.run.classifier)


def check_an_epoch(training, network, update):
    """`update` changes PyTorch's weights once they have their gradients."""
    (ids, lengths), labels = padded_ids(training.train_texts, 5), torch.from_numpy(training.train_labels)
    losses, norms = [], []
    for rows in training.sampler.sample(lengths.clamp(min=1).numpy(), deepcopy(training.shuffling)):
        network.zero_grad()
        loss = torch.nn.functional.cross_entropy(network(ids[rows], lengths[rows]), labels[rows])
        loss.backward()
        norms.append(get_total_norm([p.grad for p in network.parameters() if p.requires_grad]).item())
        update()
        losses.append(loss.item())

    list(training.steps())
    assert len(losses) > 10
    np.testing.assert_allclose(training.run.batch_loss, losses, rtol=1e-5)
    np.testing.assert_allclose(training.run.gradient_norm, norms, rtol=1e-4)
    for name, weight in training.run.classifier.weights.items():
        np.testing.assert_allclose(weight, network.weights()[name], atol=2e-5, err_msg=name)
    expected = torch.cat([network(*batch) for batch in zip(ids.split(8), lengths.split(8), strict=True)])
    np.testing.assert_allclose(training.run.test_probabilities, expected.softmax(1).detach(), atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "options",
    [
        {"model": "mean"},
        {"model": "lstm"},
        {"model": "lstm", "pool": "last", "forget_bias": 1.0},
        {"model": "rnn"},
        {"model": "rnn", "pool": "last", "cell": Activation("RELU")},
        {"model": "rnn", "pool": "mean"},
        {"model": "cnn1d", "widths": (3, 4, 5)},
        {"model": "cnn1d", "widths": (4, 2), "filters": (1, 3), "pool": "mean"},
        {"model": "cnn2d", "widths": (1, 4)},
        {"model": "cnn2d", "sentences_along_height": False},
        *({"model": model, "mask": False, "pool": "last"} for model in MODELS),
    ],
    ids=str,
)
def test_an_epoch_follows_pytorch(options, seed):
    training, network = start(options, seed, Adam(0.01, epsilon_mode="paper"))
    check_an_epoch(training, network, torch.optim.Adam(network.parameters(), lr=0.01).step)


@pytest.mark.parametrize("clip", ["norm", "element"])
@pytest.mark.parametrize("model", MODELS)
def test_an_epoch_with_clipping_adamw_and_a_warmed_up_cosine_follows_pytorch(model, clip):
    """The page's own settings make the optimizer. The limit lies among the gradients, so it acts on some."""
    limit = 0.3 if clip == "norm" else 0.15
    link = {"lr": 0.02, "clip": clip, "clip_at": limit, "weight_decay": 0.5, "decay": "decoupled"}
    link |= {"schedule": "cosine", "max_updates": 12, "final": 0.1, "warm_up": 4, "warm_up_from": 0.2}
    training, network = start({"model": model}, 0, optimizer_of(Settings(link)))
    adamw = torch.optim.AdamW(network.parameters(), lr=0.02, weight_decay=0.5)
    parts = [LinearLR(adamw, 0.2, total_iters=4), CosineAnnealingLR(adamw, 12, eta_min=0.002)]
    scheduler = SequentialLR(adamw, parts, milestones=[4])

    def update():
        (clip_grad_norm_ if clip == "norm" else clip_grad_value_)(network.parameters(), limit)
        adamw.step()
        scheduler.step()

    check_an_epoch(training, network, update)
    sizes = training.run.gradient_norm if clip == "norm" else training.run.largest_gradient
    assert min(sizes) < limit < max(sizes)


@pytest.mark.parametrize("model", ["lstm", "rnn"])
def test_the_gradient_at_each_earlier_word_is_autograds(model):
    training, network = start({"model": model}, 0, Adam())
    classifier, lead = training.run.classifier, np.linspace(-1, 2, 6, dtype=np.float32)
    vectors = 10 * classifier.weights["vectors"][:7]
    slopes = torch.autograd.functional.jacobian(
        lambda x: network.recurrent(x)[0] @ torch.from_numpy(lead), torch.from_numpy(vectors)
    )
    np.testing.assert_allclose(gradient_sizes(classifier, vectors, lead), slopes.norm(dim=2), rtol=1e-4)
