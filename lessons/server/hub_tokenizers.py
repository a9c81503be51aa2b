"""Real models' tokenizers, from the model hub. Like the corpora, each loads once a server."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from looplab.engine.corpus import Corpus
from looplab.engine.reading import Report
from looplab.lessons.server import downloads
from looplab.lessons.server.sources import Source

CHUNK = 100_000  # characters that are encoded at once, which bounds the memory for their ids
MOST_CHARACTERS = 10_000_000  # in a corpus, whose visitor waits while it is counted


class Vocabulary(Corpus):
    """A tokenizer. The store holds it as the corpus of all its pieces."""

    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._encoder = Tokenizer.from_file(str(file))
        super().__init__(list(self._encoder.get_vocab()))
        added = self._encoder.get_added_tokens_decoder().values()
        self.special = frozenset(each.content for each in added if each.special)

    def split(self, text: str) -> list[str]:
        """The pieces that the model gets, with any special tokens that are added around them."""
        return list(self._encoder.encode(_valid(text)).tokens)

    def count(self, texts: Sequence[str]) -> Iterator[int]:
        """How many pieces `split` gives for each text."""
        chunk, size = [], 0
        for text in texts:
            chunk.append(_valid(text))
            size += len(text) + 1
            if size >= CHUNK:
                yield from map(len, self._encoder.encode_batch_fast(chunk))
                chunk, size = [], 0
        yield from map(len, self._encoder.encode_batch_fast(chunk))


def _valid(text: str) -> str:
    """JSON can hold half of an emoji, which the library refuses. That half becomes a question mark."""
    return text if text.isascii() else text.encode(errors="replace").decode()


@dataclass(frozen=True)
class HubTokenizer:
    model: str
    revision: str

    def __call__(self, progress: downloads.Progress) -> tuple[Corpus, Report]:
        file = downloads.HubFile(self.model, self.revision, "tokenizer.json").fetch(progress)
        return Vocabulary(file), Report()


BERT = HubTokenizer("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
GPT2 = HubTokenizer("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e")
TOKENIZERS: dict[str, Source[Corpus]] = {
    "bert": Source("bert tokenizer", "BERT's WordPiece", BERT, "0.5 MB download"),
    "gpt2": Source("gpt2 tokenizer", "GPT-2's BPE", GPT2, "1.4 MB download"),
}
