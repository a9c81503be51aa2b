"""A single run takes a faster route than a sweep does, and must give the same numbers."""

import numpy as np
import pytest

from looplab.lessons.adam.model.descent import descend, paths
from looplab.lessons.adam.model.problems import FIXED_SURFACES, Landscape
from looplab.lessons.kit.model.optimizer_names import OWN_SETTINGS, optimizer_named

LANDS = [
    *map(Landscape, ["ravine", "regression", *FIXED_SURFACES]),
    Landscape(noise=0.5),
    Landscape("typed", formula="x^2 + log(y)", start_x=1.0, start_y=0.5),
]


@pytest.mark.parametrize("name", OWN_SETTINGS)
@pytest.mark.parametrize("rate", [0.001, 30.0])
def test_a_run_equals_the_same_run_in_a_sweep(name, rate):
    for land in LANDS:
        optimizer = optimizer_named(name, rate, amsgrad=land.noise > 0)
        run, swept = descend(land, optimizer), paths(land, optimizer, 1)[:, 0]
        # A run that jumps about magnifies the last digit, in which sin and exp of an array may differ.
        steps = 121 if rate < 1 else 4
        own = run.weights[run.good][:steps]
        np.testing.assert_allclose(own, swept[: len(own)], rtol=1e-7)
        assert len(own) > 1 or run.fault
