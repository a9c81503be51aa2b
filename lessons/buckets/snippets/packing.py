"""Packing as code for each framework."""

from looplab.lessons.buckets.controls import ROW_LENGTH, SEED
from looplab.lessons.buckets.plans import plan_of
from looplab.lessons.buckets.snippets.mask import UNSTABLE
from looplab.lessons.buckets.snippets.python import capped
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings

_NOTE = (
    "Shuffle the texts before each epoch's packing. A language model also ends each text with a special "
    "token, which the page does not count."
)
_ABOUT = '''"""`sequences` holds a list of token ids for each text. 0 is padding."""'''


def packing_snippets(settings: Settings) -> list[Snippet]:
    plan, size = plan_of(settings), settings[ROW_LENGTH]
    sequences = f"\n    sequences = {capped(settings, plan)}" if plan.cap else ""
    joined = f"""def pack(sequences):
    {_ABOUT}{sequences}
    ids = [token for tokens in sequences for token in tokens]
    owners = [n for n, tokens in enumerate(sequences, 1) for _ in tokens]
    padding = [0] * (-len(ids) % ROW_LENGTH)"""
    about_mask = (
        '''"""[rows, T, T]: True where token i may see token j, at or before it in its own text."""'''
    )

    pytorch = f"""import torch

ROW_LENGTH = {size}


{joined}
    return [torch.tensor(each + padding).view(-1, ROW_LENGTH) for each in (ids, owners)]


def own_text_mask(owners):
    {about_mask}
    return (owners[:, :, None] == owners[:, None, :]).tril()"""

    keras = f"""from keras import ops

ROW_LENGTH = {size}


{joined}
    return [ops.reshape(ops.array(each + padding), (-1, ROW_LENGTH)) for each in (ids, owners)]


def own_text_mask(owners):
    {about_mask}
    return ops.tril(ops.equal(owners[:, :, None], owners[:, None, :]))"""

    lengths = f"np.minimum(lengths, {plan.cap})" if plan.cap else "lengths"
    engine = f'''import numpy as np
from looplab.engine.batching import equations, packing

ROW_LENGTH = {size}


def costs(lengths):
    """The shares of padding, of texts that are cut, and of tokens that see another text."""
    lengths = np.random.default_rng({settings[SEED]}).permutation({lengths})
    tokens = lengths.sum()
    rows, columns = packing.packed_starts(lengths, ROW_LENGTH)
    return (
        equations.share_of_padding(tokens, packing.packed_cells(tokens, ROW_LENGTH)),
        packing.is_cut(lengths, columns, ROW_LENGTH).mean(),
        packing.tokens_after_another_text(lengths, columns, ROW_LENGTH).sum() / tokens,
    )'''

    limit = f".limit({plan.cap})" if plan.cap else ""
    java = f"""import ai.djl.ndarray.*;
import java.util.Arrays;

// `sequences` is a List<long[]>, with the token ids of each text. 0 is padding.
int rowLength = {size};
long[] ids = sequences.stream().flatMapToLong(text -> Arrays.stream(text){limit}).toArray();
int rows = (ids.length + rowLength - 1) / rowLength;

NDManager manager = NDManager.newBaseManager();
NDArray packed = manager.create(Arrays.copyOf(ids, rows * rowLength)).reshape(rows, rowLength);"""

    hides = "To stop a token from seeing another text, give `own_text_mask` of a batch's rows to"
    return [
        Snippet("DJL", java, [_NOTE]),
        Snippet(
            "PyTorch",
            pytorch,
            [
                _NOTE,
                f"{hides} `scaled_dot_product_attention` as `attn_mask`. If it has several heads, "
                "add their axis with `[:, None]`.",
            ],
        ),
        Snippet("Keras", keras, [_NOTE, f"{hides} `MultiHeadAttention` as `attention_mask`."]),
        Snippet("Loop Lab", engine, [UNSTABLE]),
    ]
