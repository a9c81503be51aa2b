"""The batch, and the layers that read it, as Python. The Java is in `java.py`."""

from itertools import chain

from looplab.engine.tensors.lookup import UNKNOWN_WORD
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_layout, chosen_widths, make_batch
from looplab.lessons.layouts.controls import FILTERS, MAX_LENGTH, PADDING, STRIDE, UNIT_LENGTH, UNKNOWN_WORDS
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, TALL, WIDE, Layout, in_order
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.snippets.java import java
from looplab.lessons.layouts.views import batch_file
from looplab.lessons.layouts.views.cells import shape

UNITS = 32  # of the LSTM that reads an RNN tensor
OWN_WEIGHTS = "The layers draw their own starting weights and biases, so the page's don't carry over."


def snippets(settings: Settings) -> list[Snippet]:
    batch, layout = make_batch(settings), chosen_layout(settings)
    if batch.texts.few:
        data, notes = _written_out(batch, settings), []
    else:
        data = _from_the_file(layout)
        notes = [f"This batch is too large to print. Download `{batch_file.NAME}` from the Tensor tab."]
    return [
        java(batch, settings),
        _pytorch(batch, layout, settings, data, notes),
        _keras(batch, layout, settings, data, notes),
        _engine(batch, layout, settings, data, notes),
    ]


def _written_out(batch: SentenceBatch, settings: Settings) -> str:
    """Code that leaves a [length, V] array for each sentence in `sentences`, by the page's look-up."""
    texts, replace = batch.texts, settings[UNKNOWN_WORDS] == "replace"
    rows = texts.vectors.index
    wanted = dict.fromkeys([*chain.from_iterable(texts.tokens), *[UNKNOWN_WORD] * replace])
    table = "".join(
        f"    {word!r}: {shape(texts.vectors.matrix[rows[word]])},\n" for word in wanted if word in rows
    )
    if replace:
        unknown = f"table[{UNKNOWN_WORD!r}]" if UNKNOWN_WORD in rows else f"[0] * {batch.padded.shape[2]}"
        found = f"[table.get(word, {unknown}) for word in words]"
    else:
        found = "[table[word] for word in words if word in table]"
    lines = [
        "texts = [\n" + "".join(f"    {words!r},\n" for words in texts.tokens) + "]",
        f"table = {{\n{table}}}",
        f"found = [{found} for words in texts]",
    ]
    if cap := settings[MAX_LENGTH]:
        kept = f"vectors[:-1][:{cap - 1}] + vectors[-1:]" if texts.closing else f"vectors[:{cap}]"
        lines.append(
            f"found = [{kept} for vectors in found]" + "  # the last token stays" * bool(texts.closing)
        )
    lines.append("sentences = [np.array(vectors, np.float32) for vectors in found if vectors]")
    if settings[UNIT_LENGTH]:
        lines.append(
            "sentences = [s / np.linalg.norm(s, axis=1, keepdims=True).clip(1e-30) for s in sentences]"
        )
    if texts.labels:
        lines += [
            f"names = [name for name, vectors in zip({texts.labels!r}, found) if vectors]",
            f"labels = np.equal.outer(names, {list(texts.classes)!r}).astype(np.float32)  # one-hot",
        ]
    return "\n".join(lines)


def _from_the_file(layout: Layout) -> str:
    padded = (
        f'batch["features"]{"[:, 0]" * ("1" in layout.axes)}{"" if layout.words_down else ".swapaxes(1, 2)"}'
    )
    return f"""batch = np.load("{batch_file.NAME}")
padded = {padded}
lengths = batch["mask"].reshape(len(padded), -1).sum(axis=1).astype(int)
sentences = [row[:length] for row, length in zip(padded, lengths)]
labels = batch.get("labels")"""


def _numbers(batch: SentenceBatch, settings: Settings) -> tuple[str, int]:
    """The convolutions' settings as code, and how many words the batch needs for the widest to fit."""
    widths, padding = chosen_widths(settings), settings[PADDING]
    code = f"widths, filters, stride, padding = {widths}, {settings[FILTERS]}, {settings[STRIDE]}, {padding}"
    return code, max(batch.padded.shape[1], widths[-1] - 2 * padding)


def _pytorch(
    batch: SentenceBatch, layout: Layout, settings: Settings, data: str, notes: list[str]
) -> Snippet:
    rows, longest, size = batch.padded.shape
    code = f"""import numpy as np
import torch
from torch import nn

{data}

lengths = torch.tensor([len(sentence) for sentence in sentences])
padded = nn.utils.rnn.pad_sequence([torch.tensor(s) for s in sentences], batch_first=True)
"""
    if layout is RNN:
        code += f"""x = padded.transpose(0, 1)  # {shape((longest, rows, size))}: words come first

lstm = nn.LSTM({size}, {UNITS})
_, (last_state, _) = lstm(nn.utils.rnn.pack_padded_sequence(x, lengths, enforce_sorted=False))"""
        return Snippet("PyTorch", code, [*notes, "PyTorch's LSTM takes the lengths in place of a mask."])
    numbers, steps = _numbers(batch, settings)
    if steps > longest:
        code += f"padded = nn.functional.pad(padded, (0, 0, 0, {steps - longest}))  # for the widest kernel\n"
    transpose, layer = {
        CNN1D: (".transpose(1, 2)", f"Conv1d({size}, filters, width, stride, padding)"),
        TALL: (".unsqueeze(1)", f"Conv2d(1, filters, (width, {size}), (stride, 1), (padding, 0))"),
        WIDE: (
            ".transpose(1, 2).unsqueeze(1)",
            f"Conv2d(1, filters, ({size}, width), (1, stride), (0, padding))",
        ),
    }[layout]
    code += f"""x = padded{transpose}  # {shape(in_order(layout.pytorch, rows, steps, size))}

{numbers}
convs = nn.ModuleList(nn.{layer} for width in widths)
dense = nn.Linear(filters * len(widths), {batch.texts.outputs})


def pool(x, lengths):
    pooled = []
    for width, conv in zip(widths, convs):
        maps = conv(x).relu().flatten(2)
        last = (lengths + 2 * padding - width).clamp(min=0) // stride  # each sentence's own last window
        beyond = torch.arange(maps.shape[2]) > last[:, None]
        pooled.append(maps.masked_fill(beyond[:, None], -torch.inf).amax(dim=2))
    return torch.cat(pooled, dim=1)


scores = dense(pool(x, lengths))"""
    return Snippet(
        "PyTorch", code, [*notes, f"PyTorch's pools take no mask, so `pool` applies it. {OWN_WEIGHTS}"]
    )


def _keras(batch: SentenceBatch, layout: Layout, settings: Settings, data: str, notes: list[str]) -> Snippet:
    rows, _, size = batch.padded.shape
    code = f"""import keras
import numpy as np
from keras import layers, ops

{data}

lengths = np.array([len(sentence) for sentence in sentences])
"""
    if layout is RNN:
        code += f"""x = keras.utils.pad_sequences(sentences, padding="post", dtype="float32")
mask = np.arange(x.shape[1]) < lengths[:, None]

lstm = layers.LSTM({UNITS})
last_state = lstm(x, mask=ops.convert_to_tensor(mask))"""
        return Snippet("Keras", code, [*notes, "Keras pads on the left unless it is told otherwise."])
    numbers, steps = _numbers(batch, settings)
    transpose, layer = {
        CNN1D: ("", "Conv1D(filters, width, stride"),
        TALL: ("[..., None]", f"Conv2D(filters, (width, {size}), (stride, 1)"),
        WIDE: (".swapaxes(1, 2)[..., None]", f"Conv2D(filters, ({size}, width), (1, stride)"),
    }[layout]
    sizes = in_order(layout.keras, rows, steps + 2 * settings[PADDING], size)
    code += f"""padded = keras.utils.pad_sequences(sentences, {steps}, padding="post", dtype="float32")

{numbers}
x = np.pad(padded, ((0, 0), (padding, padding), (0, 0))){transpose}  # {shape(sizes)}
convs = [layers.{layer}, activation="relu") for width in widths]
dense = layers.Dense({batch.texts.outputs})


def pool(x, lengths):
    pooled = []
    for width, conv in zip(widths, convs):
        maps = ops.reshape(conv(x), (len(x), -1, filters))
        last = (lengths + 2 * padding - width).clip(0) // stride  # each sentence's own last window
        own = np.arange(maps.shape[1]) <= last[:, None]
        pooled.append(ops.max(ops.where(own[..., None], maps, -np.inf), axis=1))
    return ops.concatenate(pooled, axis=1)


scores = dense(pool(x, lengths))"""
    note = (
        "A Keras convolution takes neither a mask nor an amount of padding, so the code applies both. "
        + OWN_WEIGHTS
    )
    return Snippet("Keras", code, [*notes, note])


def _engine(batch: SentenceBatch, layout: Layout, settings: Settings, data: str, notes: list[str]) -> Snippet:
    features, mask = (shape(array.shape) for array in batch.laid_out(layout))
    orientation = f", sentences_along_height={layout.along_height}" * (layout in (TALL, WIDE))
    code = f"""import numpy as np
from looplab import engine

{data}

# {features} and {mask}
features, mask = engine.sentence_tensor(sentences, engine.Format.{layout.format.name}{orientation})"""
    if layout is not RNN:
        model, widths = layout.format.name.lower(), chosen_widths(settings)
        call = f'model="{model}", widths={widths}, hidden={settings[FILTERS]}'
        notes = [
            *notes,
            f"`engine.train(..., {call})` trains this network. It always has a stride of 1, no padding of "
            f"its own, and its own starting weights.",
        ]
    return Snippet("Loop Lab", code, notes)
