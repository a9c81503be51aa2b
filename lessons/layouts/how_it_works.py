"""The engine's functions behind each view, which the Code tab shows."""

from looplab.engine.tensors import equations as eq
from looplab.engine.tensors.convolution import conv2d
from looplab.engine.training.equations import linear, log_softmax
from looplab.lessons.kit.declare.lesson import Equations
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.controls import POOLING


def equations(view: str, settings: Settings) -> Equations:
    pool = eq.mean_pool if settings[POOLING] == "mean" else eq.max_pool
    if view in ("kernel", "pool"):
        return eq.output_size, eq.window, eq.convolve, pool
    if view == "network":
        return eq.output_size, conv2d, pool, linear, log_softmax
    if view == "parameters":
        return (eq.output_size,)
    return eq.padding_mask, eq.pad, eq.channels_first, eq.as_image
