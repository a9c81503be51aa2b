"""The engine's functions behind each view, which the Code tab shows."""

from looplab.engine.tensors import equations as eq
from looplab.lessons.kit.declare.lesson import Equations
from looplab.lessons.kit.declare.settings import Settings


def equations(view: str, settings: Settings) -> Equations:
    if view in ("kernel", "network"):
        return eq.output_size, eq.max_pool
    return eq.padding_mask, eq.pad, eq.channels_first, eq.as_image
