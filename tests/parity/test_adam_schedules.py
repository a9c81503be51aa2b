"""Each schedule under the PyTorch and Keras presets, against that framework's own class."""

import keras
import numpy as np
import pytest
import torch
from torch.optim import lr_scheduler as theirs

from looplab.lessons.adam.model.descent import descend
from looplab.lessons.adam.model.problems import Landscape
from looplab.lessons.adam.model.recipes import Recipe
from looplab.lessons.adam.snippets.python import pytorch

STEPS, LENGTH = 40, 12
SHAPE = {"factor": 0.9, "drop": 0.5, "drop_every": 3, "max_updates": LENGTH, "steps_up": 3, "steps_down": 5}


def cyclic(mode):
    return lambda o: theirs.CyclicLR(o, 0.1, 0.4, 3, 5, mode, gamma=0.98, cycle_momentum=False)


# Our settings, PyTorch's class, and for how many steps the two agree.
CLASSES = [
    ({"schedule": "factor"}, lambda o: theirs.ExponentialLR(o, 0.9), LENGTH + 1),
    ({"schedule": "multi_factor"}, lambda o: theirs.MultiStepLR(o, [3, 6, 9], 0.5), STEPS),
    ({"schedule": "multi_factor", "drop_every": 1}, lambda o: theirs.MultiStepLR(o, [1, 2, 3], 0.5), STEPS),
    ({"schedule": "multi_factor"}, lambda o: theirs.StepLR(o, 3, 0.5), 4 * 3),
    ({"schedule": "linear"}, lambda o: theirs.LinearLR(o, 1.0, 0.01, LENGTH), STEPS),
    ({"schedule": "cosine"}, lambda o: theirs.CosineAnnealingLR(o, LENGTH, 0.001), LENGTH + 1),
    ({"schedule": "polynomial", "final": 0.0}, lambda o: theirs.PolynomialLR(o, LENGTH, 2.0), STEPS),
    *(
        ({"schedule": "cyclical", "cycle": mode}, cyclic(mode), STEPS)
        for mode in ("triangular", "triangular2", "exp_range")
    ),
]
each_class = pytest.mark.parametrize(("settings", "make", "agree"), CLASSES)


def rates_of(make):
    optimizer, rates = torch.optim.SGD([torch.zeros(1)], 0.1), []
    scheduler = make(optimizer)
    for _ in range(STEPS):
        rates.append(optimizer.param_groups[0]["lr"])
        optimizer.step()
        scheduler.step()
    return np.array(rates)


@each_class
def test_a_schedule_is_pytorchs_class_until_its_end(settings, make, agree):
    same = np.isclose(Recipe(**SHAPE | settings).like("pytorch").rates(STEPS), rates_of(make), 1e-9, 1e-15)
    assert np.logical_and.accumulate(same).sum() == agree


@each_class
@pytest.mark.parametrize("mode", ["linear", "constant"])
def test_a_warm_up_is_sequential_lr(settings, make, agree, mode):
    def warmed(o):
        first = theirs.LinearLR(o, 0.2, 1.0, 4) if mode == "linear" else theirs.ConstantLR(o, 0.2, 4)
        return theirs.SequentialLR(o, [first, make(o)], [4])

    ours = Recipe(**SHAPE | settings, warm_up=4, warm_up_from=0.2, warm_up_mode=mode).rates(STEPS)
    np.testing.assert_allclose(ours[: 4 + agree], rates_of(warmed)[: 4 + agree], atol=1e-15)


@each_class
@pytest.mark.parametrize("second_rate", [1.0, 2.0])
def test_the_code_uses_the_class_and_says_where_it_would_part(settings, make, agree, second_rate):
    land, recipe, names = Landscape(steps=STEPS), Recipe(**SHAPE | settings, second_rate=second_rate), {}
    snippet = pytorch(land, recipe)
    exec(snippet.code, names)
    np.testing.assert_allclose(names["end"], descend(land, recipe.make(STEPS)).weights[-1], atol=1e-9)
    if second_rate == 1:
        assert "LambdaLR" not in snippet.code
        assert any("keeps its last rate" in note for note in snippet.notes) == (agree == LENGTH + 1)


def test_the_drops_are_those_of_keras():
    schedule = keras.optimizers.schedules.ExponentialDecay(0.1, 3, 0.5, staircase=True)
    ours = Recipe(**SHAPE, schedule="multi_factor").like("keras").rates(12)
    np.testing.assert_allclose(ours, [float(schedule(step)) for step in range(12)], rtol=1e-6)
