"""Real models' tokenizers, from the model hub. Like the corpora, each loads once a server."""

from dataclasses import dataclass

from looplab.engine.reading import Report
from looplab.lessons.server import downloads
from looplab.lessons.server.sources import Source
from looplab.lessons.server.vocabulary import Vocabulary

MOST_CHARACTERS = 10_000_000  # in a corpus, whose visitor waits while it is counted


@dataclass(frozen=True)
class HubTokenizer:
    model: str
    revision: str

    def __call__(self, progress: downloads.Progress) -> tuple[Vocabulary, Report]:
        file = downloads.HubFile(self.model, self.revision, "tokenizer.json").fetch(progress)
        return Vocabulary(file), Report()


BERT = HubTokenizer("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594")
GPT2 = HubTokenizer("openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e")
TOKENIZERS: dict[str, Source[Vocabulary]] = {
    "bert": Source("bert tokenizer", "BERT's WordPiece", BERT, "0.5 MB download"),
    "gpt2": Source("gpt2 tokenizer", "GPT-2's BPE", GPT2, "1.4 MB download"),
}
