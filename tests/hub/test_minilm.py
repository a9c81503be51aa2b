"""The one-click vectors, from the real model hub. Needs the network, so `make test` leaves it out."""

import numpy as np
from huggingface_hub import constants

from looplab.engine.corpus import tokenize
from looplab.lessons.server.downloads import MINILM
from looplab.lessons.server.sources import samples


def test_minilm_gives_word_vectors_that_mean_something(tmp_path, monkeypatch):
    monkeypatch.delenv("LOOPLAB_OFFLINE", raising=False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    shares = []
    vectors, _ = MINILM(shares.append)
    assert vectors.matrix.shape == (23_694, 50)
    assert any(0.1 < share < 0.9 for share in shares)

    unit = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    nearest = np.argsort(-unit @ unit[vectors.index["great"]])[1:4]
    assert {vectors.words[row] for row in nearest} == {"wonderful", "excellent", "terrific"}
    tokens = [token for text in samples().value.texts for token in tokenize(text)]
    assert np.mean([token in vectors.index for token in tokens]) > 0.9
