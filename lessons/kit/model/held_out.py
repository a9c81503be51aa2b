"""The split of a corpus into training texts and held-out texts."""

import numpy as np

from looplab.engine.checks import refuse, whole
from looplab.engine.corpus import Corpus


def hold_out(corpus: Corpus, most: int | None = None) -> tuple[Corpus, Corpus]:
    """Four fifths of the texts to train on and a fifth to test on, each label in proportion.

    A corpus with more than `most` texts is sampled first. The split is the same every time, so that runs
    can be compared.
    """
    if not isinstance(corpus, Corpus) or corpus.labels is None or len(corpus) < 5:
        refuse("corpus", corpus, "a Corpus of at least 5 texts with labels")
    size = len(corpus) if most is None else min(whole("most", most, least=5), len(corpus))
    sample = np.random.default_rng(0).choice(len(corpus), size, replace=False).tolist()
    held_out = set(sorted(sample, key=corpus.labels.__getitem__)[4::5])
    # Both parts keep the sample's random order, or without shuffling the labels would come one by one.
    kept = [(corpus.texts[row], corpus.labels[row]) for row in sample if row not in held_out]
    held = [(corpus.texts[row], corpus.labels[row]) for row in sample if row in held_out]
    return Corpus(*zip(*kept, strict=True)), Corpus(*zip(*held, strict=True))
