"""Where an activation is steep and where it is flat, and what that does to a spread of inputs."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ..activations import Activation, LSTMActivation
from ..checks import Bools, Floats, number

FLAT = 0.05  # A slope smaller than this passes almost no gradient.

# A bell curve as equally likely points, which gives shares with no sampling noise.
_BELL = np.vectorize(NormalDist().inv_cdf)((np.arange(4000) + 0.5) / 4000)
_TRULY_FLAT = LSTMActivation.RELU, LSTMActivation.THRESHOLD_RELU, LSTMActivation.HARD_SIGMOID


def _landmarks(f: Activation) -> Floats:
    """Each of the eleven takes its extreme values and slopes at one of these, or just beside it."""
    corner = f.alpha or 0.0
    return np.array([-1e300, -1e-300, 0, corner, np.nextafter(corner, np.inf), 1e300])


def value_range(f: Activation) -> tuple[float, float]:
    """The limits of f(x); infinite where it has none."""
    y = f(_landmarks(f))
    y = np.where(abs(y) > 1e100, np.copysign(np.inf, y), y)
    return float(y.min()), float(y.max())


def largest_slope(f: Activation) -> float:
    """The largest size of f′(x)."""
    return float(abs(f.derivative(_landmarks(f))).max())


def flatness(f: Activation, x: Floats) -> tuple[Bools, Bools]:
    """Where f is saturated (a slope below FLAT), and where it is dead (no slope at all)."""
    slope = abs(f.derivative(x))
    # Far out, tanh's slope rounds to 0 without being 0.
    dead = (slope == 0) & (f.kind in _TRULY_FLAT or f.alpha == 0 or largest_slope(f) == 0)
    return (slope < FLAT) & ~dead, dead


def stretches(x: Floats, marked: Bools) -> list[tuple[float, float]]:
    """The first and last x of each unbroken run of marked points."""
    starts, stops = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).T
    return list(zip(x[starts].tolist(), x[stops - 1].tolist(), strict=True))


@dataclass(frozen=True)
class Bell:
    """Equally likely inputs [N], their outputs, and which of them meet almost no slope."""

    x: Floats
    y: Floats
    flat: Bools
    flat_share: float
    dead_share: float
    mean_slope: float


def push_bell(f: Activation, mean: float, spread: float) -> Bell:
    """Send normally distributed inputs through f."""
    x = number("mean", mean) + number("spread", spread, above=0) * _BELL
    saturated, dead = flatness(f, x)
    flat = saturated | dead
    return Bell(x, f(x), flat, float(flat.mean()), float(dead.mean()), float(abs(f.derivative(x)).mean()))


def histogram(values: Floats, marked: Bools, bins: int = 40) -> tuple[Floats, Floats, Floats]:
    """Each bin's middle, and the shares of all values in it that are unmarked and marked."""
    low, high = np.quantile(values, [0.001, 0.999])
    if high - low < 1e-6:
        low, high = low - 0.5, high + 0.5
    width = (high - low) / (bins - 1)
    index = np.rint((values - low) / width).clip(0, bins - 1).astype(int)
    unmarked, rest = (np.bincount(index[part], minlength=bins) / len(values) for part in (~marked, marked))
    return np.linspace(low, high, bins), unmarked, rest
