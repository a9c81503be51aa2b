"""The two real tokenizers at their pinned revisions. Needs the network, so `make test` leaves it out."""

import pytest
from huggingface_hub import constants

from looplab.lessons.server.hub_tokenizers import BERT, GPT2
from looplab.lessons.server.loaded import footprint
from looplab.lessons.server.sources import samples


# The vocabularies' sizes are those in the two models' config.json.
@pytest.mark.parametrize(
    ("source", "size", "pieces", "special"),
    [
        (BERT, 30_522, "[CLS] hello , em ##bed ##ding ##s ! [SEP]", {"[CLS]", "[SEP]", "[UNK]"}),
        (GPT2, 50_257, "Hello , Ġembed d ings !", {"<|endoftext|>"}),
    ],
    ids=["bert", "gpt2"],
)
def test_a_real_tokenizer_loads_and_counts(source, size, pieces, special, tmp_path, monkeypatch):
    monkeypatch.delenv("LOOPLAB_OFFLINE", raising=False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    vocabulary, _ = source(lambda share: None)
    assert len(vocabulary) == size
    assert 15e6 < footprint(vocabulary) < 35e6
    assert vocabulary.split("Hello, embeddings!") == pieces.split()
    assert special <= vocabulary.special
    texts = [*samples().value.texts * 3, "", "好吃 😀", "word " * 600]
    counts = list(vocabulary.count(texts))
    assert counts == [len(vocabulary.split(text)) for text in texts]
    assert counts[-1] > 600  # nothing is cut off at the model's own limit

    monkeypatch.setenv("LOOPLAB_OFFLINE", "1")
    assert len(source(lambda share: None)[0]) == size  # from the cache
