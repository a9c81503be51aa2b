"""The engine's functions behind each view, which the Code tab shows."""

from collections.abc import Callable

from looplab.engine.batching import equations as eq
from looplab.engine.batching import packing
from looplab.engine.tensors.equations import max_pool, mean_pool, pad, padding_mask
from looplab.engine.tensors.masking import masked_softmax, mean_token_loss
from looplab.lessons.buckets.controls import OPERATION, RULE
from looplab.lessons.kit.declare.lesson import Equations
from looplab.lessons.kit.declare.settings import Settings

_OPERATIONS: dict[str, Callable[..., object]] = {
    "mean": mean_pool,
    "max": max_pool,
    "softmax": masked_softmax,
    "loss": mean_token_loss,
}


def equations(view: str, settings: Settings) -> Equations:
    if view == "mask":
        return padding_mask, pad, _OPERATIONS[settings[OPERATION]]
    if view == "packing":
        packed = (
            packing.packed_starts,
            packing.packed_cells,
            packing.is_cut,
            packing.tokens_after_another_text,
        )
        return *packed, eq.share_of_padding
    edges: Equations = (eq.bucket_width, eq.equal_width_edges) if settings[RULE] == "equal_widths" else ()
    return *edges, eq.sort_into_buckets, eq.batch_sizes, eq.batch_widths, eq.share_of_padding
