"""The batch as an .npz file."""

import io
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from looplab.lessons.kit.declare.downloads import Download
from looplab.lessons.kit.text import clip
from looplab.lessons.layouts.model.layouts import Layout
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch

NAME = "batch.npz"


def offer(batch: SentenceBatch, layout: Layout) -> tuple[Download, str]:
    """The file, which keeps the layout's memory order, and a sentence with its size."""
    features, mask = batch.laid_out(layout)
    arrays: dict[str, NDArray[Any]] = {"features": features, "mask": mask}
    if batch.texts.labels:
        names = np.array([clip(name, 200) for name in batch.texts.classes])
        arrays |= {"labels": batch.texts.one_hot, "classes": names}
    size = _wrapping(*arrays) + sum(array.nbytes for array in arrays.values())
    note = f" The features take {features.nbytes:,} bytes, and the .npz file {size:,}."
    return Download("The batch as .npz", NAME, lambda: _saved(arrays)), note


def _saved(arrays: dict[str, NDArray[Any]]) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


@cache
def _wrapping(*names: str) -> int:
    """The bytes of headers, which depend only on the arrays' names."""
    return len(_saved({name: np.empty(0) for name in names}))
