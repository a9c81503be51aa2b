"""The choosers of a corpus and of word vectors, which the buckets, layouts and train pages share."""

from looplab.lessons.kit.data.chooser import Chooser, corpus_chooser, vectors_chooser
from looplab.lessons.server.loaded import Loaded

__all__ = ["Chooser", "Loaded", "corpus_chooser", "vectors_chooser"]
