"""A real model's tokenizer, read from its file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

CHUNK = 100_000  # characters that are encoded at once, which bounds the memory for their ids
BYTES_A_PIECE = 600  # the library's tables, which Python can't measure: about 30 MB for GPT-2's 50,257


class Vocabulary:
    """The pieces that a model knows, and its rule for cutting a text into them."""

    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._encoder = Tokenizer.from_file(str(file))
        added = self._encoder.get_added_tokens_decoder().values()
        self.special = frozenset(each.content for each in added if each.special)

    def __len__(self) -> int:
        return int(self._encoder.get_vocab_size())

    @property
    def nbytes(self) -> int:
        """An estimate of the memory that it takes."""
        return BYTES_A_PIECE * len(self)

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
