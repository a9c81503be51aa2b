"""The batch, and the layers that read it, as Python. The Java is in `java.py`."""

from itertools import chain

import numpy as np

from looplab.engine.tensors.lookup import UNKNOWN_WORD
from looplab.lessons.kit.declare.lesson import VIEW, Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_layout
from looplab.lessons.layouts.controls import (
    FILTERS,
    FORMAT,
    MAX_LENGTH,
    UNIT_LENGTH,
    UNKNOWN_WORDS,
    WIDTH,
    has_typed_numbers,
)
from looplab.lessons.layouts.model.layouts import CNN1D, RNN, TALL, WIDE, Layout, in_order
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.network import Network, chosen_network, untrained
from looplab.lessons.layouts.snippets import matrix
from looplab.lessons.layouts.snippets.java import java
from looplab.lessons.layouts.views import batch_file
from looplab.lessons.layouts.views.cells import shape

UNITS = 32  # of the LSTM that reads an RNN tensor
MOST_WEIGHTS = 600  # that a snippet spells out
LAST, OWN_LAST = "lengths + 2 * padding - dilation * (width - 1) - 1", "each sentence's own last window"
OWN_WEIGHTS = "The layers draw their own starting weights and biases, so the page's don't carry over."


def snippets(settings: Settings) -> list[Snippet]:
    """For the views of the batch, whose layers draw their own weights."""
    return _snippets(untrained(settings))


def network_snippets(settings: Settings) -> list[Snippet]:
    """With the page's weights, so they give its probabilities."""
    network = chosen_network(_for_a_cnn(settings.but({VIEW: "network"})))
    return _snippets(network, f"Download `{batch_file.NETWORK_NAME}` from the Save menu of the Network tab.")


def kernel_snippets(settings: Settings) -> list[Snippet]:
    """A sentence that is too large to spell out gets the code of a network with this one width."""
    network = (
        None
        if has_typed_numbers(settings)
        else untrained(_for_a_cnn(settings), {settings[WIDTH]: int(settings[FILTERS])})
    )
    if network and network.batch.padded[0].size + network.model.kernels[0].size > matrix.MOST_NUMBERS / 2:
        return _snippets(network)
    return matrix.snippets(settings)


def _for_a_cnn(settings: Settings) -> Settings:
    """An RNN's tensor has the shape that CNN1D's layers take."""
    return settings.but({FORMAT: "CNN1D"}) if chosen_layout(settings) is RNN else settings


def _snippets(network: Network, where_weights_are: str = "") -> list[Snippet]:
    """Only with `where_weights_are` do the layers get the page's weights."""
    batch, layout, notes, weights = network.batch, chosen_layout(network.settings), [], ""
    if batch.texts.few:
        data = _written_out(batch, network.settings)
    else:
        data = _from_the_file(layout, batch_file.NETWORK_NAME if where_weights_are else batch_file.NAME)
        where = where_weights_are or f"Download `{batch_file.NAME}` from the Tensor tab."
        notes.append(f"This batch is too large to print. {where}")
    if where_weights_are:
        arrays = batch_file.weights_of(network.model)
        if sum(array.size for array in arrays.values()) <= MOST_WEIGHTS:
            lines = (f"    {name!r}: {_literal(array)},\n" for name, array in arrays.items())
            weights = f"weights = {{  # a kernel is [filters, vector size, width]\n{''.join(lines)}}}"
        else:
            weights = (
                f'weights = np.load("{batch_file.NETWORK_NAME}")  # a kernel is [filters, vector size, width]'
            )
            notes.append(f"The weights are too many to print. {where_weights_are}")
    return [
        java(network),
        _pytorch(network, layout, data, weights, notes),
        _keras(network, layout, data, weights, notes),
        _engine(network, layout, data, notes),
    ]


def _literal(array: np.ndarray) -> str:
    """With the fewest digits that give the same float32."""
    return shape(map(_literal, array) if array.ndim > 1 else array)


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


def _from_the_file(layout: Layout, name: str) -> str:
    padded = (
        f'batch["features"]{"[:, 0]" * ("1" in layout.axes)}{"" if layout.words_down else ".swapaxes(1, 2)"}'
    )
    return f"""batch = np.load("{name}")
padded = {padded}
lengths = batch["mask"].reshape(len(padded), -1).sum(axis=1).astype(int)
sentences = [row[:length] for row, length in zip(padded, lengths)]
labels = batch.get("labels")"""


def _numbers(network: Network) -> tuple[str, int]:
    """The convolutions' settings as code, and how many words the batch needs for the widest to fit."""
    model = network.model
    code = f"widths, filters = {list(model.filters)}, {list(model.filters.values())}\n"
    code += "stride, padding, dilation = {}, {}, {}".format(*model.slide)
    return code, model.slide.filled(network.batch.padded.shape[1], max(model.filters))


def _pytorch(network: Network, layout: Layout, data: str, weights: str, notes: list[str]) -> Snippet:
    (rows, longest, size), model = network.batch.padded.shape, network.model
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
    numbers, steps = _numbers(network)
    if steps > longest:
        code += f"padded = nn.functional.pad(padded, (0, 0, 0, {steps - longest}))  # for the widest kernel\n"
    transpose, layer, as_weight = {
        CNN1D: (".transpose(1, 2)", f"Conv1d({size}, count, width, stride, padding, dilation)", ""),
        TALL: (
            ".unsqueeze(1)",
            f"Conv2d(1, count, (width, {size}), (stride, 1), (padding, 0), (dilation, 1))",
            ".mT.unsqueeze(1)",
        ),
        WIDE: (
            ".transpose(1, 2).unsqueeze(1)",
            f"Conv2d(1, count, ({size}, width), (1, stride), (0, padding), (1, dilation))",
            ".unsqueeze(1)",
        ),
    }[layout]
    code += f"""x = padded{transpose}  # {shape(in_order(layout.pytorch, rows, steps, size))}

{numbers}
convs = nn.ModuleList(
    nn.{layer}
    for width, count in zip(widths, filters)
)
dense = nn.Linear(sum(filters), {len(model.head_bias)})
"""
    if weights:
        code += f"""
{weights}
for width, conv in zip(widths, convs):
    conv.weight.data = torch.tensor(weights[f"kernel{{width}}"]){as_weight}
    conv.bias.data = torch.tensor(weights[f"bias{{width}}"])
dense.weight.data, dense.bias.data = torch.tensor(weights["dense"]), torch.tensor(weights["dense_bias"])
"""
    if model.masked:
        masked = {
            "max": "maps.masked_fill(~own, -torch.inf).amax(dim=2)",
            "mean": "(maps * own).sum(dim=2) / own.sum(dim=2)",
        }[model.pooling]
        pooled = f"""last = ({LAST}).clamp(min=0) // stride  # {OWN_LAST}
        own = torch.arange(maps.shape[2]) <= last[:, None, None]
        pooled.append({masked})"""
        notes = [*notes, "PyTorch's pools take no mask, so `pool` applies it."]
    else:
        pooled = f"pooled.append(maps.{'amax' if model.pooling == 'max' else 'mean'}(dim=2))"
    code += f"""

def pool(x, lengths):
    pooled = []
    for width, conv in zip(widths, convs):
        maps = conv(x).relu().flatten(2)
        {pooled}
    return torch.cat(pooled, dim=1)


scores = dense(pool(x, lengths))
probabilities = scores.softmax(dim=1)"""
    return Snippet("PyTorch", code, notes if weights else [*notes, OWN_WEIGHTS])


def _keras(network: Network, layout: Layout, data: str, weights: str, notes: list[str]) -> Snippet:
    (rows, _, size), model = network.batch.padded.shape, network.model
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
    numbers, steps = _numbers(network)
    transpose, layer, pair, as_weight = {
        CNN1D: ("", "Conv1D(count, width", "{}", ".T"),
        TALL: ("[..., None]", f"Conv2D(count, (width, {size})", "({}, 1)", ".T[:, :, None]"),
        WIDE: (
            ".swapaxes(1, 2)[..., None]",
            f"Conv2D(count, ({size}, width)",
            "(1, {})",
            ".transpose(1, 2, 0)[:, :, None]",
        ),
    }[layout]
    notes = [
        *notes,
        "A Keras convolution takes neither a mask nor an amount of padding, so the code applies both.",
    ]
    if apart := model.slide.stride > 1 and model.slide.dilation > 1:
        notes.append(
            "A Keras layer takes a stride or a dilation, but not both. So a slice applies the stride."
        )
    layer += f", {pair.format('stride')}" * (not apart) + f", dilation_rate={pair.format('dilation')}"
    sizes = in_order(layout.keras, rows, steps + 2 * model.slide.padding, size)
    code += f"""padded = keras.utils.pad_sequences(sentences, {steps}, padding="post", dtype="float32")

{numbers}
x = np.pad(padded, ((0, 0), (padding, padding), (0, 0))){transpose}  # {shape(sizes)}
convs = [
    layers.{layer}, activation="relu")
    for width, count in zip(widths, filters)
]
dense = layers.Dense({len(model.head_bias)})
"""
    if weights:
        code += f"""
{weights}
for width, conv in zip(widths, convs):
    conv.build(x.shape)
    conv.set_weights([np.array(weights[f"kernel{{width}}"]){as_weight}, np.array(weights[f"bias{{width}}"])])
dense.build((None, sum(filters)))
dense.set_weights([np.array(weights["dense"]).T, np.array(weights["dense_bias"])])
"""
    if model.masked:
        masked = {
            "max": "ops.max(ops.where(own, maps, -np.inf), axis=1)",
            "mean": 'ops.divide(ops.sum(ops.where(own, maps, 0), axis=1), own.sum(axis=1, dtype="float32"))',
        }[model.pooling]
        pooled = f"""last = ({LAST}).clip(0) // stride  # {OWN_LAST}
        own = np.arange(maps.shape[1])[:, None] <= last[:, None, None]
        pooled.append({masked})"""
    else:
        pooled = f"pooled.append(ops.{model.pooling}(maps, axis=1))"
    code += f"""

def pool(x, lengths):
    pooled = []
    for width, conv in zip(widths, convs):
        maps = ops.reshape(conv(x), (len(x), -1, conv.filters)){"[:, ::stride]" * apart}
        {pooled}
    return ops.concatenate(pooled, axis=1)


scores = dense(pool(x, lengths))
probabilities = ops.softmax(scores)"""
    return Snippet("Keras", code, notes if weights else [*notes, OWN_WEIGHTS])


def _engine(network: Network, layout: Layout, data: str, notes: list[str]) -> Snippet:
    batch, model = network.batch, network.model
    features, mask = (shape(array.shape) for array in batch.laid_out(layout))
    orientation = f", sentences_along_height={layout.along_height}" * (layout in (TALL, WIDE))
    code = f"""import numpy as np
from looplab import engine

{data}

# {features} and {mask}
features, mask = engine.sentence_tensor(sentences, engine.Format.{layout.format.name}{orientation})"""
    if layout is not RNN:
        sizes = f"widths={list(model.filters)}, filters={list(model.filters.values())}"
        call = f'model="{layout.format.name.lower()}", {sizes}, pool="{model.pooling}"'
        notes = [
            *notes,
            f"`engine.train(..., {call})` trains this network. It always has a stride of 1, no dilation, no "
            f"padding of its own, and its own starting weights.",
        ]
    return Snippet("Loop Lab", code, notes)
