"""The batch as an .npz file, alone or with the weights of the network that reads it."""

import io
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from looplab.lessons.kit.declare.downloads import Download
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import clip
from looplab.lessons.layouts.batch import chosen_layout
from looplab.lessons.layouts.model.layouts import Layout
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.model.text_cnn import TextCNN
from looplab.lessons.layouts.network import chosen_network

NAME, NETWORK_NAME = "batch.npz", "network.npz"


def offer(batch: SentenceBatch, layout: Layout) -> Download:
    """The file keeps the layout's memory order."""
    features, mask = batch.laid_out(layout)
    arrays: dict[str, NDArray[Any]] = {"features": features, "mask": mask}
    if batch.texts.labels:
        names = np.array([clip(name, 200) for name in batch.texts.classes])
        arrays |= {"labels": batch.texts.one_hot, "classes": names}
    size = _wrapping(*arrays) + sum(array.nbytes for array in arrays.values())
    return Download(f"The batch as .npz ({layout.format.name}, {size:,} bytes)", NAME, lambda: _saved(arrays))


def weights_of(model: TextCNN) -> dict[str, NDArray[Any]]:
    """In float32, and in the shapes of PyTorch's Conv1d and Linear."""
    arrays: dict[str, NDArray[Any]] = {}
    for width, kernel, bias in zip(model.filters, model.kernels, model.biases, strict=True):
        arrays |= {f"kernel{width}": kernel, f"bias{width}": bias}
    arrays |= {"dense": model.head.T, "dense_bias": model.head_bias}
    return {name: array.astype(np.float32) for name, array in arrays.items()}


def with_weights(settings: Settings) -> Download:
    """It starts from the settings, since a scene must not keep a run's weights alive."""

    def make() -> bytes:
        network = chosen_network(settings)
        features, mask = network.batch.laid_out(chosen_layout(settings))
        return _saved({"features": features, "mask": mask, **weights_of(network.model)})

    return Download("The batch and the weights as .npz", NETWORK_NAME, make)


def _saved(arrays: dict[str, NDArray[Any]]) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


@cache
def _wrapping(*names: str) -> int:
    """The bytes of headers, which depend only on the arrays' names."""
    return len(_saved({name: np.empty(0) for name in names}))
