"""How far back a gradient reaches: in an LSTM, in a plain RNN, and for every pair of activations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from looplab.engine.activations.functions import Activation
from looplab.engine.checks import Floats, Ints
from looplab.engine.recurrent.backprop import lstm_backward
from looplab.engine.recurrent.lstm import LSTMTrace, lstm
from looplab.engine.recurrent.rnn import rnn_backward, run_rnn
from looplab.lessons.activations.model.cells import CellRun, Numbers, Setup

VANISHES_BELOW, EXPLODES_ABOVE = 0.01, 100.0


def verdict(share: float) -> str:
    """Whether a gradient that started at 1 "vanishes", "holds" or "explodes". NaN comes of overflow."""
    return "vanishes" if share < VANISHES_BELOW else "holds" if share <= EXPLODES_ABOVE else "explodes"


def steps_held(reach: Floats) -> int:
    """For how many steps back from the last a gradient holds, before it first vanishes or explodes."""
    holds = (reach >= VANISHES_BELOW) & (reach <= EXPLODES_ABOVE)
    return int(np.cumprod(holds[-2::-1]).sum())


@np.errstate(all="ignore")
def step_factors(reach: Floats) -> Floats:
    """What steps 1, 2, … each multiply the gradient by; NaN where it has become 0 or has overflowed."""
    factors = reach[:-1] / reach[1:]
    return np.where(np.isfinite(factors), factors, np.nan)


@np.errstate(all="ignore")
def mean_forget_gate(run: CellRun, steps: int) -> Floats:
    """The size of the forget gate on each of the first steps, averaged over the units."""
    means: Floats = abs(run.trace.f[:steps, 0]).mean(axis=1, dtype=float)
    return means


@np.errstate(all="ignore")
def _reach(trace: LSTMTrace) -> Floats:
    """Start a gradient of length 1 at the last c. Its length at each c from c0 on, as [T + 1, B]."""
    units = trace.c_last.shape[1]
    grads = lstm_backward(trace, dc_last=np.full_like(trace.c_last, units**-0.5))
    lengths: Floats = np.linalg.norm(np.concatenate([grads.c0[None], grads.c]).astype(np.float64), axis=2)
    return lengths


@lru_cache(maxsize=32)
def lstm_reach(run: CellRun) -> Floats:
    """The share of the last c's gradient at c0, c1, … A run that overflowed ends at its last finite step."""
    trace, steps = run.trace, min(run.setup.steps, run.steps)
    if run.overflow:
        arguments = run.setup.arguments()
        arguments["lengths"] = [steps]
        trace = lstm(**arguments)
    return _reach(trace)[: steps + 1, 0]


@dataclass(frozen=True, eq=False)
class RNNRun:
    """One sequence of T steps through a plain RNN of H units, and a gradient back through it."""

    z: Floats  # [T, H]: h before its activation
    h: Floats  # [T, H]
    slopes: Floats  # [T, H]
    reach: Floats  # [T + 1]: the share of the last h's gradient at h0, h1, …


@lru_cache(maxsize=64)  # Most of the LSTM's settings leave the RNN as it was.
@np.errstate(all="ignore")
def rnn_run(x: Numbers, cell: Activation, gain: float, wx: Numbers = (1,), bias: Numbers = (0,)) -> RNNRun:
    """Its recurrent weights are `gain` times a rotation, which neither shrinks nor stretches a vector."""
    units, inputs = len(wx), np.array(x, float)[:, None, None]
    wr = gain * rotation(units)
    trace = run_rnn(inputs, np.array([wx], float), wr, np.array(bias, float), np.array([len(x)]), cell)
    grads = rnn_backward(trace, dh_last=np.full((1, units), units**-0.5))
    z, h = trace.z[..., 0], trace.h[:, 0]
    return RNNRun(z, h, cell.slope(z, h), np.linalg.norm(np.concatenate([grads.h0, grads.h[:, 0]]), axis=1))


def rnn_reach(setup: Setup, gain: float, steps: int) -> Floats:
    """The reach of a plain RNN with the LSTM's input and cell activation, and its candidate's wx and bias."""
    weights = setup.weights
    candidate = slice(2 * weights.units, 3 * weights.units)
    wx, bias = weights.wx[candidate], weights.bias[candidate]
    return rnn_run(setup.padded_x[:steps], setup.cell, gain, wx, bias).reach


@lru_cache(maxsize=16)
def rotation(units: int) -> Floats:
    """A fixed orthogonal matrix [H, H]; for one unit, the number 1."""
    q: Floats = np.linalg.qr(np.random.default_rng(0).normal(size=(units, units))).Q
    return q


class _ByRow(Activation):
    """A different activation for each row of a batch, so that many LSTMs run as one."""

    choices: Sequence[Activation]
    rows: Sequence[Ints]

    def __init__(self, choices: Sequence[Activation], rows: Sequence[Ints]) -> None:
        vars(self).update(choices=choices, rows=rows)

    def value(self, x: Floats) -> Floats:
        y = np.empty_like(x)
        for f, rows in zip(self.choices, self.rows, strict=True):
            y[..., rows] = f.value(x[..., rows])
        return y

    def slope(self, x: Floats, y: Floats) -> Floats:
        slopes = np.empty_like(x)
        for f, rows in zip(self.choices, self.rows, strict=True):
            slopes[..., rows] = f.slope(x[..., rows], y[..., rows])
        return slopes


@dataclass(frozen=True)
class PairResults:
    """[gate, cell]: the share of the gradient that reaches c0, and the largest |c|. Overflow is ∞."""

    gradient: Floats
    largest_c: Floats


def every_pair(setup: Setup, choices: Sequence[Activation]) -> PairResults:
    """Run the set-up with each choice as the gate and each as the cell, all in one batch."""
    rows = np.arange(len(choices) ** 2).reshape(len(choices), -1)
    together = replace(setup, gate=_ByRow(choices, list(rows)), cell=_ByRow(choices, list(rows.T)))
    trace = lstm(**together.arguments(copies=rows.size))
    finite = np.isfinite([trace.c, trace.h]).all(axis=(0, 1, 3))
    gradient, largest_c = (
        np.where(finite & np.isfinite(measure), measure, np.inf)[rows]
        for measure in (_reach(trace)[0], abs(trace.c).max(axis=(0, 2)))
    )
    return PairResults(gradient, largest_c)
