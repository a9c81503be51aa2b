"""Adam, its presets and the baselines, against real PyTorch and Keras."""

from dataclasses import replace

import keras
import numpy as np
import pytest
import torch

from looplab.engine.optimizers.adam import Adam
from looplab.lessons.adam.lesson import LESSON
from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.model.sweeps import RATES
from looplab.lessons.adam.runs import tuned_rate
from looplab.lessons.kit.model.optimizer_names import optimizer_named
from tests.adam_cases import BASELINES, follow

SEEDS = range(16)


def in_pytorch(make, start, grads, scheduler=None):
    weights = torch.tensor(start, requires_grad=True)
    optimizer, path = make([weights]), []
    scheduler = scheduler and scheduler(optimizer)
    for grad in grads:
        weights.grad = torch.tensor(grad, dtype=weights.dtype)
        optimizer.step()
        path.append(weights.detach().numpy().copy())
        if scheduler:
            scheduler.step()
    return np.array(path)


def in_keras(optimizer, start, grads):
    weights, path = keras.Variable(start, dtype="float32"), []
    for grad in grads:
        optimizer.apply([keras.ops.convert_to_tensor(grad, "float32")], [weights])
        path.append(weights.numpy().copy())
    return np.array(path)


def case(seed):
    """A recipe with a cosine schedule, a start, and gradients small enough for ε's place to matter."""
    rng = np.random.default_rng(seed)
    lr, beta1, beta2, decay = rng.uniform(
        [0.01, 0, 0.5, 0], [0.2, 0.99, 0.999, 1e-6 if seed % 4 else 0.3]
    ).tolist()
    recipe = Recipe(
        lr,
        beta1=beta1,
        beta2=beta2,
        weight_decay=decay,
        amsgrad=seed % 2 == 1,
        schedule="cosine",
        max_updates=30,
    )
    return recipe, rng.normal(size=2), rng.normal(size=(25, 2)) * [1, 1e-7]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_pytorch_preset_is_pytorchs_default_adam(seed):
    r, start, grads = case(seed)
    theirs = in_pytorch(
        lambda w: torch.optim.Adam(
            w, r.lr, (r.beta1, r.beta2), weight_decay=r.weight_decay, amsgrad=r.amsgrad
        ),
        start,
        grads,
        lambda optimizer: torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, 30, r.lr * r.final),
    )
    np.testing.assert_allclose(follow(r.like("pytorch").make(25), start, grads), theirs, atol=1e-10)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("preset", ["keras", "djl"])
def test_the_hat_presets_follow_keras(seed, preset):
    r, start, grads = case(seed)
    rate, own = keras.optimizers.schedules.CosineDecay(r.lr, 30, r.final), {"weight_decay": r.weight_decay}
    if preset == "djl":  # Keras can be given DJL's ε and first index, but not its coupled decay
        r, own, from_zero = replace(r, weight_decay=0.0), {"epsilon": 1e-8}, rate

        class FromOne(keras.optimizers.schedules.LearningRateSchedule):
            def __call__(self, step):
                return from_zero(step + 1)

        rate = FromOne()
    theirs = in_keras(keras.optimizers.Adam(rate, r.beta1, r.beta2, amsgrad=r.amsgrad, **own), start, grads)
    np.testing.assert_allclose(follow(r.like(preset).make(25), start, grads), theirs, atol=2e-5)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", BASELINES)
def test_baselines(seed, kind):
    r, start, grads = case(seed)
    lr, beta = r.lr, r.beta2
    make = {
        "sgd": lambda w: torch.optim.SGD(w, lr),
        "momentum": lambda w: torch.optim.SGD(w, lr, beta),
        "nesterov": lambda w: torch.optim.SGD(w, lr, beta, nesterov=True),
        "adagrad": lambda w: torch.optim.Adagrad(w, lr, eps=1e-8),
        "rmsprop": lambda w: torch.optim.RMSprop(w, lr, alpha=beta),
    }[kind]
    np.testing.assert_allclose(
        follow(optimizer_named(kind, lr, momentum=beta, rho=beta), start, grads),
        in_pytorch(make, start, grads),
        atol=1e-10,
    )

    # Keras puts ε under the root in AdaGrad and RMSProp, so the two agree only without it.
    other = {
        "adagrad": keras.optimizers.Adagrad(lr, initial_accumulator_value=0, epsilon=0),
        "rmsprop": keras.optimizers.RMSprop(lr, rho=beta, epsilon=1e-30),
    }.get(kind) or keras.optimizers.SGD(lr, 0.0 if kind == "sgd" else beta, nesterov=kind == "nesterov")
    np.testing.assert_allclose(
        follow(optimizer_named(kind, lr, momentum=beta, rho=beta, epsilon=0), start, grads),
        in_keras(other, start, grads),
        atol=2e-5,
    )


@pytest.mark.parametrize(("kind", "tolerance"), [(np.float16, 4e-3), (np.float32, 1e-6)])
@pytest.mark.parametrize("epsilon", [1e-8, 1e-4])
def test_narrow_floats_break_where_pytorchs_do(kind, tolerance, epsilon):
    sizes = np.array([0, 1e-3, 0.1, 1, 300, 2e4])
    start, grads = np.ones(6, kind), sizes * np.random.default_rng(0).uniform(0.5, 1, (10, 6))
    theirs = in_pytorch(lambda w: torch.optim.Adam(w, 1e-3, eps=epsilon), start, grads)
    np.testing.assert_allclose(
        follow(Adam(epsilon=epsilon, epsilon_mode="paper"), start, grads), theirs, atol=tolerance
    )


def test_adagrad_in_float16_is_pytorchs_to_the_bit_and_so_is_its_best_rate():
    """Several rates arrive in five steps, so the last bits of the final loss choose between them."""
    land, results = Landscape(precision="float16"), []
    for rate in RATES[(RATES > 1) & (RATES < 5)].tolist():  # above 5, v overflows and our run ends
        weights = torch.tensor(land.start, dtype=torch.float16, requires_grad=True)
        optimizer, path = torch.optim.Adagrad([weights], rate, eps=1e-8), [weights.tolist()]
        for _ in range(land.steps):
            weights.grad = torch.from_numpy(np.array(land.surface.slope(*path[-1]), np.float16))
            optimizer.step()
            path.append(weights.tolist())
        np.testing.assert_array_equal(descend(land, optimizer_named("adagrad", rate)).weights, path)
        loss = land.loss(np.array(path))
        results.append((np.flatnonzero(loss > land.goal)[-1], loss[-1], rate))
    assert tuned_rate(land, Recipe(optimizer="adagrad")) == min(results)[-1] == 1.8


def test_the_long_experiments_come_out_the_same_in_pytorch():
    facts = {experiment.id: experiment.numbers for experiment in LESSON.experiments}

    def path(grads, start=0.0, kind=torch.optim.Adam, **settings):
        return in_pytorch(lambda w: kind(w, **settings), np.full(np.shape(grads)[1:], start), grads)

    for name, beta2 in [("recovery", 0.999), ("shorter", 0.99), ("shortest", 0.95)]:
        steps = -np.diff(path([1.0] * 1000 + [1000.0] + [1.0] * 6999, lr=1, betas=(0.9, beta2)), prepend=0)
        assert facts["long-memory"][name] == np.flatnonzero(steps <= 0.5)[-1] + 1 - 1000

    common, rare = path([[1.0, float(t % 100 == 0)] for t in range(1, 1001)])[-1]
    assert facts["rare-feature"]["adam"] == pytest.approx(rare / common)

    for name, kind in [("coupled", torch.optim.Adam), ("decoupled", torch.optim.AdamW)]:
        end = path([0.0] * 100, 1.0, kind, lr=0.01, weight_decay=0.01)[-1]
        assert facts["l2-is-not-adamw"][name] == pytest.approx(end)

    for name in ("adam", "amsgrad"):
        w = torch.zeros((), dtype=torch.float64)
        optimizer = torch.optim.Adam([w], betas=(0.0, 0.1), amsgrad=name == "amsgrad")
        for t, grad in enumerate([3, -1, -1] * 1000, 1):
            w.grad, optimizer.param_groups[0]["lr"] = torch.full_like(w, grad), 0.5 / t**0.5
            optimizer.step()
            w.clamp_(-1, 1)
        assert facts["wrong-way"][name] == pytest.approx(w.item())
