"""Where an activation is steep and where it is flat, and what that does to a spread of inputs."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from looplab.engine.activations.functions import Function, LSTMActivation, SmoothRelu
from looplab.engine.checks import Bools, Floats, number

FLAT = 0.05  # A slope smaller than this passes almost no gradient.

# A bell curve as equally likely points, which gives shares with no sampling noise.
_NORMAL_POINTS = np.vectorize(NormalDist().inv_cdf)((np.arange(4000) + 0.5) / 4000)
_FINE = np.linspace(-50, 50, 20_001)  # far enough out for any bell that the page can ask for
_TRULY_FLAT = LSTMActivation.RELU, LSTMActivation.THRESHOLD_RELU, LSTMActivation.HARD_SIGMOID


def _landmarks(f: Function) -> Floats:
    """f takes its extreme values and slopes at one of these, or just beside it."""
    if isinstance(f, SmoothRelu):  # it has a dip, and is steepest beyond 0
        return np.append(_FINE, 1e300)
    corner = f.alpha or 0.0
    return np.array([-1e300, -1e-300, 0, corner, np.nextafter(corner, np.inf), 1e300])


@lru_cache(maxsize=64)
def value_range(f: Function) -> tuple[float, float]:
    """The limits of f(x); infinite where it has none."""
    y = f(_landmarks(f))
    y = np.where(abs(y) > 1e100, np.copysign(np.inf, y), y)
    return float(y.min()), float(y.max())


def suits_a_gate(f: Function) -> bool:
    """Whether f(x) is a share, from 0 to 1, for every x."""
    low, high = value_range(f)
    return low >= 0 and high <= 1


@lru_cache(maxsize=64)
def largest_slope(f: Function) -> float:
    """The largest size of f′(x)."""
    return float(abs(f.derivative(_landmarks(f))).max())


def flatness(f: Function, slope: Floats) -> tuple[Bools, Bools]:
    """Which of f's slopes are saturated (below FLAT), and which are dead (no slope at all)."""
    # Far out, tanh's slope rounds to 0 without being 0.
    dead = (slope == 0) & (f.kind in _TRULY_FLAT or f.alpha == 0 or largest_slope(f) == 0)
    return (abs(slope) < FLAT) & ~dead, dead


def stretches(x: Floats, marked: Bools) -> list[tuple[float, float]]:
    """The first and last x of each unbroken run of marked points."""
    starts, stops = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2).T
    return list(zip(x[starts].tolist(), x[stops - 1].tolist(), strict=True))


@lru_cache(maxsize=64)
def flat_stretches(f: Function) -> list[tuple[float, float]]:
    """The ranges of x, to within 0.0025, in which f is saturated or dead."""
    half_step = (_FINE[1] - _FINE[0]) / 2
    middles = _FINE + half_step  # so that a corner at a round number lies between two of them
    return [(a - half_step, b + half_step) for a, b in stretches(middles, abs(f.derivative(middles)) < FLAT)]


def flat_share(f: Function, mean: float, spread: float) -> float:
    """The share of normally distributed inputs that meet almost no slope."""
    below = NormalDist(mean, spread).cdf
    return sum(below(end) - below(start) for start, end in flat_stretches(f))


@dataclass(frozen=True)
class InputDistribution:
    """Equally likely inputs [N], their outputs, and which of them meet almost no slope."""

    x: Floats
    y: Floats
    flat: Bools
    mean_slope: float


@np.errstate(all="ignore")
def send_normal_inputs(f: Function, mean: float, spread: float) -> InputDistribution:
    """Send normally distributed inputs through f."""
    x = number("mean", mean) + number("spread", spread, above=0) * _NORMAL_POINTS
    y = f.value(x)
    slope = abs(f.slope(x, y))
    return InputDistribution(x, y, slope < FLAT, float(slope.mean()))


def histogram(values: Floats, marked: Bools, bins: int = 40) -> tuple[Floats, Floats, Floats]:
    """Each bin's middle, and the shares of all values in it that are unmarked and marked."""
    low, high = float(values.min()), float(values.max())
    if high - low < 1e-6:
        low, high = low - 0.5, high + 0.5
    width = (high - low) / (bins - 1)
    index = ((values - low) / width + 0.5).astype(int)
    unmarked, rest = np.bincount(index + bins * marked, minlength=2 * bins).reshape(2, bins) / len(values)
    return low + width * np.arange(bins), unmarked, rest
