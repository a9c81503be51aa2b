"""The `tokenizer` control, which says how a text is cut into the tokens that a model gets."""

import threading
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from looplab.engine.checks import Ints
from looplab.engine.corpus import Corpus
from looplab.engine.reading import scan_corpus
from looplab.lessons.kit.data.chooser import Chooser
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.visitor import Visitor
from looplab.lessons.server.hub_tokenizers import MOST_CHARACTERS, TOKENIZERS
from looplab.lessons.server.loaded import Loaded, store
from looplab.lessons.server.sources import Loading, Source
from looplab.lessons.server.vocabulary import Vocabulary

_COUNTING = threading.Lock()
WORDS = "words"
UNSPACED_NOTE = (
    "Chinese, Japanese, Thai and similar scripts put no spaces between words, so each of their characters "
    "counts as one word here."
)


@dataclass(frozen=True, eq=False)
class Tokenizer:
    key: str  # its link value
    name: str
    unit: str  # what a sentence calls one of its tokens
    split: Callable[[str], list[str]]  # no token holds a space
    count: Callable[[Sequence[str]], Iterable[int]]  # how many tokens `split` gives for each text
    special: Set[str] = frozenset()
    most_characters: int | None = None  # in a corpus

    @property
    def closing(self) -> str:
        """The special token that ends every text, such as BERT's [SEP], or "" if there is none."""
        return "".join(self.split("")[-1:])

    def truncated(self, text: str, most: int) -> list[str]:
        """At most `most` tokens. As in a model's own truncation, the closing token stays."""
        tokens = self.split(text)
        return tokens[:-1][: most - 1] + tokens[-1:] if self.closing else tokens[:most]

    def takes(self, loaded: Loaded[Corpus]) -> bool:
        """Whether it can count this corpus in a few seconds."""
        most = self.most_characters
        return most is None or loaded.derived("characters", lambda: sum(map(len, loaded.value.texts))) <= most

    def lengths(self, loaded: Loaded[Corpus]) -> Ints:
        """Each text's number of tokens: [texts]. It is cached with the corpus, and computed only once."""
        name, texts = f"lengths in {self.key}", loaded.value.texts

        def count() -> Ints:
            lengths = np.fromiter(self.count(texts), np.int64, len(texts))
            lengths.flags.writeable = False
            return lengths

        def in_turn() -> Ints:
            with _COUNTING:
                return loaded.derived(name, count)

        return loaded.derived(name, in_turn)


def _characters(text: str) -> list[str]:
    return ["␣" if character.isspace() else character for character in text]


CHARACTERS = Tokenizer("characters", "Characters", "character", _characters, lambda texts: map(len, texts))


@dataclass(frozen=True, eq=False, kw_only=True)
class TokenizerChooser(Chooser[Any]):
    """The menu of tokenizers.

    As a `Chooser`, it shows a download's progress, or why it failed. Until the download ends, texts are split
    into words.
    """

    words: Tokenizer

    @property
    def sources(self) -> dict[str, Source[Vocabulary]]:
        return dict(self.downloads)

    @property
    def options(self) -> dict[str, str]:
        return {**self.local, **{key: f"{each.name} ({each.hint})" for key, each in self.downloads.items()}}

    @property
    def allowed(self) -> str:
        return self.menu.allowed

    def version(self, settings: Settings) -> str:
        """It also names every tokenizer that has loaded, since the Tokens views compare them all."""
        return " ".join([super().version(settings), *self.ready()])

    def find(self, value: str, visitor: Visitor) -> Loaded[Any] | str | Loading | None:
        """A tokenizer that has loaded is found by its name alone, since there is no file to show."""
        found = super().find(value, visitor)
        return value if isinstance(found, Loaded) else found

    def earlier(self, visitor: Visitor) -> str:
        return WORDS

    def chosen(self, settings: Settings) -> Tokenizer:
        """Starts its download if need be."""
        self.find(settings[self], settings.visitor)
        return self.ready().get(settings[self], self.words)

    def ready(self) -> dict[str, Tokenizer]:
        """Those that need no download now, by their link values."""
        ready = {each.key: each for each in (self.words, CHARACTERS)}
        for key, source in self.downloads.items():
            if loaded := store().get(source.key):
                pieces: Vocabulary = loaded.value
                ready[key] = Tokenizer(
                    key, source.name, "token", pieces.split, pieces.count, pieces.special, MOST_CHARACTERS
                )
        return ready


def tokenizer_chooser(words: Callable[[str], list[str]]) -> TokenizerChooser:
    """`words` is the page's own rule for cutting a text into words."""
    by_words = Tokenizer(WORDS, "Words", "word", words, lambda texts: map(len, map(words, texts)))
    return TokenizerChooser(
        "tokenizer",
        "Tokenizer",
        WORDS,
        "A tokenizer cuts a text into the pieces that a model reads, which are called tokens. BERT and GPT-2 "
        "keep common words whole, and cut rare words into smaller pieces.",
        local={each.key: each.name for each in (by_words, CHARACTERS)},
        scan=scan_corpus,
        downloads=TOKENIZERS,
        words=by_words,
    )
