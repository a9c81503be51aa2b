"""Seeded random arguments for `lstm`."""

import numpy as np


def random_arrays(seed, steps=5, batch=3, width=4, units=2):
    rng = np.random.default_rng(seed)
    shapes = {
        "x": (steps, batch, width),
        "wx": (width, 4 * units),
        "wr": (units, 4 * units),
        "bias": (4 * units,),
        "h0": (batch, units),
        "c0": (batch, units),
        "peephole": (3 * units,),
    }
    return {name: rng.normal(0, 1 if name == "x" else 0.4, shape) for name, shape in shapes.items()}
