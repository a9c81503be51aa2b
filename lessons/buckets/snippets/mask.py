"""The mask view's batch and operation, as code for each framework. It holds numbers, and no typed words."""

from looplab.lessons.buckets.controls import OPERATION
from looplab.lessons.buckets.views.mask import batch_of
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings

# For each operation, the lines that give `unmasked` and `masked`.
_PYTORCH = {
    "mean": """unmasked = x.mean(dim=1)
masked = (x * mask).sum(dim=1) / mask.sum(dim=1)""",
    "max": """unmasked = x.amax(dim=1)
masked = x.masked_fill(~mask, -torch.inf).amax(dim=1)""",
    "softmax": """unmasked = x.softmax(dim=1)
masked = x.masked_fill(~mask, -torch.inf).softmax(dim=1)""",
    "loss": """losses = x.abs()  # stands for each token's loss
unmasked = losses.mean()
masked = losses[mask].mean()""",
}
_KERAS = {
    "mean": """pool = keras.layers.GlobalAveragePooling1D()
unmasked = pool(x[:, :, None])[:, 0]
masked = pool(x[:, :, None], mask=mask)[:, 0]""",
    "max": """unmasked = ops.max(x, axis=1)
masked = ops.max(ops.where(mask, x, -float("inf")), axis=1)""",
    "softmax": """softmax = keras.layers.Softmax(axis=1)
unmasked = softmax(x)
masked = softmax(x, mask=mask)""",
    "loss": """losses = ops.abs(x)  # stands for each token's loss
weights = ops.cast(mask, "float32")
unmasked = ops.mean(losses)
masked = ops.sum(losses * weights) / ops.sum(weights)""",
}
_DJL = {
    "mean": """NDArray unmasked = x.mean(new int[] {1});
NDArray masked = x.mul(mask).sum(new int[] {1}).div(lengths);""",
    "max": """NDArray minusInfinity = manager.full(x.getShape(), Float.NEGATIVE_INFINITY);
NDArray unmasked = x.max(new int[] {1});
NDArray masked = NDArrays.where(mask, x, minusInfinity).max(new int[] {1});""",
    "softmax": """NDArray minusInfinity = manager.full(x.getShape(), Float.NEGATIVE_INFINITY);
NDArray unmasked = x.softmax(1);
NDArray masked = NDArrays.where(mask, x, minusInfinity).softmax(1);""",
    "loss": """NDArray losses = x.abs(); // stands for each token's loss
NDArray unmasked = losses.mean();
NDArray masked = losses.mul(mask).sum().div(lengths.sum());""",
}
# The module, and the call with {} for the mask.
_ENGINE = {
    "mean": ("equations", "mean_pool(x[:, None], {})[:, 0]"),
    "max": ("equations", "max_pool(x[:, None], {})[0][:, 0]"),
    "softmax": ("masking", "masked_softmax(x, {})"),
    "loss": ("masking", "mean_token_loss(np.abs(x), {})"),
}
_PYTORCH_NOTES = {
    "softmax": "In `scaled_dot_product_attention`, True in `attn_mask` means a word, as here. In "
    "`nn.MultiheadAttention`, True in `key_padding_mask` means padding, so pass `~mask` there.",
    "loss": "With real scores, give each pad cell the label −100. `cross_entropy` then computes this masked "
    "mean, because −100 is its default `ignore_index`.",
}
_KERAS_NOTES = {"max": "`GlobalMaxPooling1D` does not use a mask, so this code applies the mask itself."}
UNSTABLE = "These functions are not in `engine.__all__`, so a later release may rename them."


def mask_snippets(settings: Settings) -> list[Snippet]:
    batch, operation = batch_of(settings), settings[OPERATION]
    rows = [", ".join(f"{number:g}" for number in row) for row in batch.x.tolist()]
    matrix = "[\n" + "".join(f"    [{row}],\n" for row in rows) + "]"
    lengths, width = batch.mask.sum(axis=1).tolist(), batch.x.shape[1]
    printing = 'print(unmasked, masked, sep="\\n")'

    pytorch = f"""import torch

x = torch.tensor({matrix}, dtype=torch.float32)
lengths = torch.tensor({lengths})
mask = torch.arange({width}) < lengths[:, None]  # True at a word

{_PYTORCH[operation]}
{printing}"""

    keras = f"""import keras
from keras import ops

x = ops.array({matrix}, dtype="float32")
lengths = ops.array({lengths})
mask = ops.arange({width}) < lengths[:, None]  # True at a word

{_KERAS[operation]}
{printing}"""

    module, call = _ENGINE[operation]
    engine = f"""import numpy as np
from looplab.engine.tensors import {", ".join(sorted({"equations", module}))}

x = np.array({matrix}, dtype=float)
mask = equations.padding_mask(np.array({lengths}), {width})  # True at a word

unmasked = {module}.{call.format("np.ones_like(mask)")}
masked = {module}.{call.format("mask")}
{printing}"""

    floats = "".join(f"    {{{row.replace(',', 'f,')}f}},\n" for row in rows)
    java = f"""import ai.djl.ndarray.*;

NDManager manager = NDManager.newBaseManager();
NDArray x = manager.create(new float[][] {{
{floats}}});
NDArray lengths = manager.create(new float[] {{{", ".join(map(str, lengths))}}});
NDArray mask = manager.arange({width}f).lt(lengths.expandDims(1)); // true at a word

{_DJL[operation]}
System.out.println(unmasked + "\\n" + masked);"""

    def notes(by_operation: dict[str, str]) -> list[str]:
        return [by_operation[operation]] if operation in by_operation else []

    return [
        Snippet("DJL", java),
        Snippet("PyTorch", pytorch, notes(_PYTORCH_NOTES)),
        Snippet("Keras", keras, notes(_KERAS_NOTES)),
        Snippet("Loop Lab", engine, [UNSTABLE]),
    ]
