"""The checks on the arguments of `lstm`. There is no maths here."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from looplab.engine.activations.functions import Activation, activation
from looplab.engine.checks import Floats, InputError, Ints, bounded, floats, number, refuse, shaped
from looplab.engine.recurrent.tape import Tape, new_tape


@np.errstate(all="ignore")  # A number too large for the float type becomes infinite, and is then refused.
def checked_tape(
    x: ArrayLike,
    wx: ArrayLike,
    wr: ArrayLike,
    bias: ArrayLike,
    gate: Activation,
    cell: Activation,
    out: Activation,
    h0: ArrayLike | None,
    c0: ArrayLike | None,
    lengths: ArrayLike | None,
    peephole: ArrayLike | None,
    cell_clip: float | None,
) -> Tape:
    """Check the arguments of `lstm`, and put them on a tape that is ready for the first step."""
    x, wx, wr = floats("x", x), floats("wx", wx), floats("wr", wr)
    if x.ndim != 3 or x.size == 0:
        raise InputError(f"x must have shape [T, B, I], each at least 1; got shape {list(x.shape)}.")
    if wr.ndim != 2 or wr.size == 0:
        raise InputError(f"wr must have shape [H, 4H], with H at least 1; got shape {list(wr.shape)}.")
    (steps, batch, width), units, dtype = x.shape, len(wr), np.result_type(x, wx, wr)
    wr = _finite("wr", wr, "[H, 4H]", (units, 4 * units), dtype)
    wx = _finite("wx", wx, "[I, 4H]", (width, 4 * units), dtype)
    bias = _finite("bias", bias, "[4H]", (4 * units,), dtype)
    if peephole is not None:
        peephole = _finite("peephole", peephole, "[3H]", (3 * units,), dtype).reshape(3, units, 1).copy()
    if cell_clip is not None:
        cell_clip = number("cell_clip", cell_clip, above=0)
    lengths = _lengths(lengths, steps, batch)
    activations = activation("gate", gate), activation("cell", cell), activation("out", out)

    tape = new_tape(x, wx, wr, bias, lengths, activations, peephole, cell_clip)
    _finite("x", tape.inputs[:-1, units:-1], "", (steps, width, batch), dtype)  # Padding may hold anything.
    for name, given, state in ("h0", h0, tape.h), ("c0", c0, tape.c):
        if given is not None:
            state[0] = _finite(name, given, "[B, H]", (batch, units), dtype).T
    return tape


def _finite(name: str, value: object, axes: str, shape: tuple[int, ...], dtype: DTypeLike) -> Floats:
    array = shaped(name, value, axes, shape, dtype)
    return array if np.isfinite(array).all() else bounded(name, array)


def _lengths(lengths: Any, steps: int, batch: int) -> Ints:
    if lengths is None:
        return np.full(batch, steps)
    counts = shaped("lengths", lengths, "[B]", (batch,), np.float64)
    if (counts != counts.round().clip(0, steps)).any():
        refuse("lengths", lengths, f"whole numbers from 0 to T = {steps}")
    return counts.astype(np.intp)
