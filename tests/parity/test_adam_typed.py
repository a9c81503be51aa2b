"""Every optimizer on typed losses, against torch.optim with autograd on the same losses written by hand."""

import numpy as np
import pytest
import torch

from looplab.lessons.adam.model.curvature import curvatures
from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from tests.adam_cases import TYPED_LOSSES

BY_HAND = (
    lambda x, y: x * x + 10 * y * y,
    lambda x, y: (1 - x) ** 2 + 3 * (y - x * x) ** 2,
    lambda x, y: (x - 0.3).abs() + y.clamp(min=0.1).maximum(x / 3) + (x * y).clamp(max=2) ** 2,
    lambda x, y: (-x - 2 * y).exp().log1p() + (x - y).sigmoid() + x.exp2() / 2**0.5,
    lambda x, y: (
        (np.pi * x / 4).sin()
        - y.cos() * x.tanh()
        + (1 + x * x + y * y).sqrt()
        + (y / 4).sinh().atan()
        + (x / 9).tan()
    ),
    lambda x, y: y**4 / 3 - (-y * y).exp() + (y / 2).cosh() + (y - 5).relu(),
    lambda x, y: (2 + x * x) ** (y / 5) + 1 / (1 + y * y) + (3 + x) ** -1.5,
)
OPTIMIZERS = {
    "sgd": lambda w: torch.optim.SGD(w, 0.02),
    "momentum": lambda w: torch.optim.SGD(w, 0.02, 0.7),
    "nesterov": lambda w: torch.optim.SGD(w, 0.02, 0.7, nesterov=True),
    "adagrad": lambda w: torch.optim.Adagrad(w, 0.02, eps=1e-8),
    "rmsprop": lambda w: torch.optim.RMSprop(w, 0.02, alpha=0.95),
    "adam": lambda w: torch.optim.Adam(w, 0.02),
}
each_loss = pytest.mark.parametrize(
    ("text", "loss"), list(zip(TYPED_LOSSES, BY_HAND, strict=True)), ids=range(7)
)


def with_autograd(loss, make, start, steps):
    w = torch.tensor(start, dtype=torch.float64, requires_grad=True)
    optimizer, path = make([w]), [start]
    for _ in range(steps):
        optimizer.zero_grad()
        loss(*w).backward()
        optimizer.step()
        path.append(w.tolist())
    return np.array(path)


@each_loss
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_every_step_and_its_loss(text, loss, optimizer):
    land = Landscape("typed", formula=text, start_x=-0.7, start_y=1.3)
    run = descend(land, Recipe(0.02, optimizer=optimizer, momentum=0.7, rho=0.95).make(land.steps))
    theirs = with_autograd(loss, OPTIMIZERS[optimizer], land.start, land.steps)
    np.testing.assert_allclose(run.weights, theirs, rtol=0, atol=1e-6)
    np.testing.assert_allclose(run.loss, loss(*torch.tensor(theirs.T)), rtol=0, atol=1e-6)


@each_loss
def test_the_largest_curvature(text, loss):
    at = torch.tensor([-0.7, 1.3], dtype=torch.float64)
    theirs = torch.linalg.eigvalsh(torch.autograd.functional.hessian(lambda w: loss(*w), at))
    assert curvatures(Landscape("typed", formula=text), at.numpy()).most == pytest.approx(
        theirs[-1].item(), abs=1e-6
    )


@pytest.mark.parametrize(("cure", "spikes"), [({}, True), ({"eps": 0.1}, False), ({"amsgrad": True}, False)])
def test_pytorch_has_the_late_spike_and_its_cures(cure, spikes):
    path = with_autograd(
        BY_HAND[0], lambda w: torch.optim.Adam(w, 0.05, (0.9, 0.99), **cure), (1.0, 1.0), 1500
    )
    loss = BY_HAND[0](*path.T)
    assert loss[600] < 1e-15
    assert loss[600:].max() > 1e-4 if spikes else loss[600:].max() < 1e-15
