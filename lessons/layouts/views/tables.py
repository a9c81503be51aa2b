"""The views' numbers for a notebook.

Each table starts from the settings, since a scene must not keep vectors alive that the server has dropped.
"""

import numpy as np

from looplab.lessons.kit.declare.downloads import Columns
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import make_batch, read_texts


def word_rows(settings: Settings) -> Columns:
    """A row for each word position of the batch, with a column for each number of its vector."""
    batch = make_batch(settings)
    sentence, position = np.indices(batch.padded.shape[:2]).reshape(2, -1)
    real = position < batch.lengths[sentence]
    words = [
        batch.words[b][t] if is_real else None for b, t, is_real in zip(sentence, position, real, strict=True)
    ]
    numbers = {f"v{index}": values.ravel() for index, values in enumerate(batch.padded.transpose(2, 0, 1))}
    return {"sentence": sentence, "position": position, "word": words, "mask": real.astype(int), **numbers}


def looked_up(settings: Settings) -> Columns:
    """What became of each word."""
    found = read_texts(settings).found
    return {"sentence": found.text_of, "word": found.words, "known": found.known, "used": found.used}
