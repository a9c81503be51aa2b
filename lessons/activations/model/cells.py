"""Small LSTMs with one input, to watch step by step: signals, weights, and why a run overflowed."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from looplab.engine.activations.functions import SIGMOID, TANH, Activation
from looplab.engine.checks import Floats, one_of, whole
from looplab.engine.recurrent.lstm import CANDIDATE, FORGET, INPUT, OUTPUT, LSTMTrace, lstm

Numbers = tuple[float, ...]

SIGNALS = "pulse", "step", "constant", "sine", "noise"


@dataclass(frozen=True)
class Weights:
    """Flat, so that they can key a cache. Per unit: i, f, g, o, or i, f, o for the peepholes."""

    wx: Numbers
    wr: Numbers
    bias: Numbers
    peephole: Numbers | None = None

    @property
    def units(self) -> int:
        return len(self.bias) // 4

    def with_forget_bias(self, extra: float) -> "Weights":
        bias = (round(b + extra, 9) if k // self.units == 1 else b for k, b in enumerate(self.bias))
        return replace(self, bias=tuple(bias))


NAMED = {
    # A high x opens the input gate and shuts the forget gate; a low x does the opposite.
    "latch": Weights((10, -10, 2, 0), (0, 0, 0, 0), (-5, 5, 0, 5)),
    # The forget gate stays open, and each step with a high x lets in a candidate of about 1.
    "counter": Weights((14, 0, 0, 0), (0, 0, 0, 0), (-7, 7, 3, 5)),
    # The gates stay near 0.2 and 0.8, which add up to 1.
    "average": Weights((0, 0, 1, 0), (0, 0, 0, 0), (-1.4, 1.4, 0, 5)),
    "ones": Weights((1, 1, 1, 1), (1, 1, 1, 1), (0, 0, 0, 0)),
    "zeros": Weights((0, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0)),
}


@lru_cache(maxsize=64)
def random_weights(units: int, seed: int) -> Weights:
    """Weights scaled so that a gate's input has a spread near 1, to three decimals; biases of 0."""
    rng = np.random.default_rng([whole("seed", seed), whole("units", units, 1)])
    wx, wr = rng.normal(size=4 * units), rng.normal(0, units**-0.5, 4 * units**2)
    return Weights(tuple(wx.round(3).tolist()), tuple(wr.round(3).tolist()), (0,) * 4 * units)


@lru_cache(maxsize=64)
def signal(name: str, steps: int, seed: int = 0) -> Numbers:
    """One input a step, to three decimals. A pulse is on for steps 3 to 5; a step stays on."""
    t = np.arange(1, whole("steps", steps, 1) + 1)
    match one_of("name", name, SIGNALS):
        case "pulse":
            x = 1.0 * ((t >= 3) & (t <= 5))
        case "step":
            x = 1.0 * (t >= 3)
        case "constant":
            x = np.ones(steps)
        case "sine":
            x = np.sin(2 * np.pi * t / 12)
        case _:
            x = np.random.default_rng(whole("seed", seed)).normal(size=steps)
    return tuple((x.round(3) + 0.0).tolist())


@dataclass(frozen=True)
class Setup:
    """One sequence through one LSTM, in float32 as the frameworks would run it."""

    x: Numbers
    weights: Weights
    gate: Activation = SIGMOID
    cell: Activation = TANH
    out: Activation = TANH
    c0: float = 0.0
    cell_clip: float | None = None
    pads: int = 0
    use_lengths: bool = False

    @property
    def steps(self) -> int:
        """How many steps change the state."""
        return len(self.x) + (0 if self.use_lengths else self.pads)

    @property
    def padded_x(self) -> Numbers:
        return self.x + (0,) * self.pads

    @property
    def has_one_route(self) -> bool:
        """Whether an old c acts on the next c only by way of f × c, so that f alone scales a gradient."""
        return not (any(self.weights.wr) or self.weights.peephole or self.cell_clip)

    def arguments(self, copies: int = 1) -> dict[str, Any]:
        """The arguments of `lstm`, for a batch that holds this sequence `copies` times."""
        weights, units = self.weights, self.weights.units
        x = np.array(self.padded_x, np.float32)
        return {
            "x": x[:, None, None].repeat(copies, axis=1),
            "wx": np.array([weights.wx], np.float32),
            "wr": np.array(weights.wr, np.float32).reshape(units, -1),
            "bias": np.array(weights.bias, np.float32),
            "gate": self.gate,
            "cell": self.cell,
            "out": self.out,
            "c0": np.full((copies, units), self.c0, np.float32),
            "lengths": [self.steps] * copies if self.use_lengths else None,
            "peephole": weights.peephole,
            "cell_clip": self.cell_clip,
        }


@dataclass(frozen=True)
class Overflow:
    """The first step (from 1) with a value that float32 cannot hold, that value's letter, and the cause.

    The cause is whichever of f, i, o and g had enlarged the numbers most.
    """

    step: int
    quantity: str
    cause: str
    sizes: dict[int, float]  # the cause's, by step: its largest before, then that at the overflow if above 1


@dataclass(frozen=True, eq=False)
class CellRun:
    """A run, which counts up to its last finite step."""

    setup: Setup
    trace: LSTMTrace
    overflow: Overflow | None

    @property
    def steps(self) -> int:
        """How many there are to draw, padding included."""
        return self.overflow.step - 1 if self.overflow else len(self.trace.h)

    @cached_property
    @np.errstate(all="ignore")
    def values(self) -> dict[str, Floats]:
        """Every wire of the cell, each [T, H]. "z_f" is f before its activation, and so on.

        On padding that is skipped, c and h stay as they were and the gates are 0.
        """
        tape, units, real = self.trace.tape, self.setup.weights.units, self.setup.steps
        z, gates, out_c, c, inputs = (
            part[..., 0].copy() for part in (tape.z, tape.gates, tape.out_c, tape.c, tape.inputs)
        )
        h = inputs[:, :units]
        z[real:] = gates[real:] = out_c[real:] = 0
        c[real:], h[real:] = c[real], h[real]
        kept = gates[:, FORGET] * c[:-1]
        kept[real:] = c[real]
        values = {
            "x": inputs[:-1, units, None].repeat(units, axis=1),
            "old_c": c[:-1],
            "old_h": h[:-1],
            "kept": kept,
            "added": gates[:, INPUT] * gates[:, CANDIDATE],
            "c": c[1:],
            "out_c": out_c,
            "h": h[1:],
        }
        for name, index in ("i", INPUT), ("f", FORGET), ("g", CANDIDATE), ("o", OUTPUT):
            values[name], values[f"z_{name}"] = gates[:, index], z[:, index]
        return {name: value[: self.steps] for name, value in values.items()}


@lru_cache(maxsize=32)
def run_cell(setup: Setup) -> CellRun:
    trace = lstm(**setup.arguments())
    # A gate that is not finite spoils c or h on the same step.
    finite = np.isfinite(trace.tape.c).all() and np.isfinite(trace.h).all()
    return CellRun(setup, trace, None if finite else _overflow(trace))


def memory_under(gate: Activation, setup: Setup) -> Floats:
    """The first unit's c, from c0 on, with another activation in the gates."""
    return np.concatenate([[setup.c0], run_cell(replace(setup, gate=gate)).values["c"][:, 0]])


@np.errstate(all="ignore")
def _overflow(trace: LSTMTrace) -> Overflow | None:
    values = {name: getattr(trace, name)[:, 0] for name in "ifgcoh"}  # in the order computed
    broken = ~np.isfinite(list(values.values())).all(axis=2)  # [quantity, T]
    if not broken.any():  # it happened only in skipped padding
        return None
    t, which = np.argwhere(broken.T)[0].tolist()
    sizes = {name: abs(values[name][: max(t, 1)]).astype(float) for name in "fiogc"}
    # The forget gate acts on the same memory again and again, so its steps multiply. The others act once.
    compounded = np.nanmax(np.cumprod(sizes["f"][::-1], axis=0))
    effects = {"f": min(compounded, sizes["c"].max())} | {name: sizes[name].max() for name in "iog"}
    cause = max(effects, key=lambda name: effects[name])
    by_step = abs(values[cause][: t + 1]).max(axis=1)
    peak = int(sizes[cause].max(axis=1).argmax())
    named = [peak, t] if 1 < by_step[t] < np.inf else [peak]
    return Overflow(t + 1, list(values)[which], cause, {k + 1: float(by_step[k]) for k in named})
