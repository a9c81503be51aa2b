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


def offer(batch: SentenceBatch, layout: Layout) -> Download:
    """The file keeps the layout's memory order."""
    features, mask = batch.laid_out(layout)
    arrays: dict[str, NDArray[Any]] = {"features": features, "mask": mask}
    if batch.texts.labels:
        names = np.array([clip(name, 200) for name in batch.texts.classes])
        arrays |= {"labels": batch.texts.one_hot, "classes": names}
    size = _wrapping(*arrays) + sum(array.nbytes for array in arrays.values())
    return Download(f"The batch as .npz ({layout.format.name}, {size:,} bytes)", NAME, lambda: _saved(arrays))


def _saved(arrays: dict[str, NDArray[Any]]) -> bytes:
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


@cache
def _wrapping(*names: str) -> int:
    """The bytes of headers, which depend only on the arrays' names."""
    return len(_saved({name: np.empty(0) for name in names}))
