"""A WordPiece tokenizer that is small enough to apply by hand, served in place of BERT's."""

import json
from contextlib import contextmanager
from unittest.mock import patch

from looplab.lessons.server import downloads, sources
from looplab.lessons.server.hub_tokenizers import TOKENIZERS
from looplab.lessons.server.loaded import store

PIECES = ["[UNK]", "[CLS]", "[SEP]", "a", "film", "play", "##s", "##ed", "un", "##play", "!"]
_FLAGS = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
DEFINITION = {
    "version": "1.0",
    "added_tokens": [{"id": n, "content": PIECES[n], "special": True, **_FLAGS} for n in range(3)],
    "normalizer": {"type": "Lowercase"},
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {piece: number for number, piece in enumerate(PIECES)},
    },
}


@contextmanager
def tiny_bert(folder):
    """Loads it as the server would load BERT's, and gives the mock that stands for the download."""
    file, source = folder / "tokenizer.json", TOKENIZERS["bert"]
    file.write_text(json.dumps(DEFINITION))
    sources.retry(source)
    with patch.object(downloads.HubFile, "fetch", return_value=file) as fetch:
        if isinstance(job := sources.request(source), sources.Loading):
            job.done.wait()
            assert not job.error
    try:
        yield fetch
    finally:
        store().drop(source.key)
