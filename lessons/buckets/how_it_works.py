"""The engine's functions behind each view, which the Code tab shows."""

from looplab.engine.batching import equations as eq
from looplab.lessons.buckets.controls import RULE
from looplab.lessons.kit.declare.lesson import Equations
from looplab.lessons.kit.declare.settings import Settings


def equations(view: str, settings: Settings) -> Equations:
    edges: Equations = (eq.bucket_width, eq.equal_width_edges) if settings[RULE] == "equal_widths" else ()
    return *edges, eq.sort_into_buckets, eq.batch_sizes, eq.batch_widths, eq.share_of_padding
