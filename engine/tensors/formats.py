"""Sentences as one tensor, in the formats of Deeplearning4j's `CnnSentenceDataSetIterator`.

B is the number of sentences, T the longest one's number of words, and V the size of a word's vector.
Every format holds the same numbers as the padded [B, T, V] batch; only the order of the axes differs.
"""

from collections.abc import Sequence
from enum import Enum
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from looplab.engine.checks import Floats, Ints, bounded, flag, floats, member, refuse, whole
from looplab.engine.tensors.equations import as_image, channels_first, pad, padding_mask


class Format(Enum):
    """The kind of layer that a tensor is laid out for."""

    RNN = "RNN"
    CNN1D = "CNN1D"
    CNN2D = "CNN2D"


def sentence_tensor(
    sentences: Sequence[ArrayLike],
    format: Format | str = Format.CNN2D,
    sentences_along_height: bool = True,
    max_length: int | None = None,
) -> tuple[Floats, Floats]:
    """The features and the mask for a list of [length, V] arrays, each cut to `max_length` words.

    format               features      mask          memory order
    RNN                  [B, V, T]     [B, T]        Fortran
    CNN1D                [B, V, T]     [B, T]        C
    CNN2D, along height  [B, 1, T, V]  [B, 1, T, 1]  C
    CNN2D, along width   [B, 1, V, T]  [B, 1, 1, T]  C

    Padding is 0 and comes after the words. The mask is 1 at a word and 0 at padding.
    """
    padded, lengths = pad_sentences(sentences, max_length)
    format = member("format", format, Format)
    return lay_out(padded, lengths, format, flag("sentences_along_height", sentences_along_height))


def pad_sentences(sentences: Sequence[ArrayLike], max_length: int | None = None) -> tuple[Floats, Ints]:
    """A list of [length, V] arrays as one zero-padded [B, T, V] batch, and its lengths [B]."""
    cap = None if max_length is None else whole("max_length", max_length, least=1)
    listed = sentences.ndim > 0 if isinstance(sentences, np.ndarray) else isinstance(sentences, Sequence)
    if not listed or isinstance(sentences, str | bytes) or len(sentences) == 0:
        refuse("sentences", sentences, "a list of at least one [length, V] array")
    arrays = [floats(f"sentences[{row}]", sentence) for row, sentence in enumerate(sentences)]
    for row, array in enumerate(arrays):
        if array.ndim != 2 or array.size == 0:
            refuse(f"the shape of sentences[{row}]", array.shape, "[length, V], each at least 1")
        if array.shape[1] != arrays[0].shape[1]:
            refuse(f"the vector size of sentences[{row}]", array.shape[1], f"{arrays[0].shape[1]}, as before")

    kept = [array[:cap] for array in arrays]
    lengths = np.array([len(array) for array in kept])
    words = bounded("the numbers in sentences", np.concatenate(kept))
    return pad(words, padding_mask(lengths, lengths.max())), lengths


def lay_out(
    padded: Floats, lengths: Ints, format: Format, sentences_along_height: bool = True
) -> tuple[Floats, Floats]:
    """The features and the mask for a [B, T, V] batch that is already padded with zeros."""
    rows, steps, _ = padded.shape
    mask = padding_mask(lengths, steps).astype(padded.dtype)
    if format is not Format.CNN2D:
        # In Fortran order one time step of the whole batch is one stretch of memory, as an RNN reads it.
        order: Literal["C", "F"] = "F" if format is Format.RNN else "C"
        return channels_first(padded).copy(order), mask
    if sentences_along_height:
        return as_image(padded).copy(), mask.reshape(rows, 1, steps, 1)
    return as_image(channels_first(padded)).copy(), mask.reshape(rows, 1, 1, steps)


def as_padded(features: Floats, format: Format, sentences_along_height: bool = True) -> Floats:
    """Undo `lay_out`: a [B, T, V] view of the features, or of a gradient with their shape."""
    if format is not Format.CNN2D:
        return features.transpose(0, 2, 1)
    return features[:, 0] if sentences_along_height else features[:, 0].transpose(0, 2, 1)
