"""Small word vectors from a transformer's table of input embeddings."""

from collections.abc import Sequence

import numpy as np

from looplab.engine.checks import Floats, whole
from looplab.engine.corpus import Vectors


def reduce_embeddings(vocabulary: Sequence[str], table: Floats, width: int = 50) -> Vectors:
    """The whole words of a WordPiece `vocabulary`, with the first principal components of their rows.

    `table` is [vocabulary, E] and the result [words, width]. Word endings ("##ing") and markers ("[CLS]")
    are left out, since no tokenized text holds them.
    """
    everything = Vectors(vocabulary, table)
    whole("width", width, 1, everything.matrix.shape[1])
    rows = [row for row, word in enumerate(everything.words) if not word.startswith(("##", "["))]
    kept = Vectors([everything.words[row] for row in rows], everything.matrix[rows])
    centred = kept.matrix  # a copy, made by the indexing above
    centred -= centred.mean(axis=0)
    # The eigenvectors of the E×E covariance are the components, at a fraction of an SVD's memory.
    _, directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    components = directions[:, ::-1][:, :width]
    # A component's sign is arbitrary; fix it, so that every machine gives the same vectors.
    components *= np.sign(components[np.abs(components).argmax(axis=0), np.arange(width)])
    return Vectors(kept.words, centred @ components.astype(centred.dtype))
