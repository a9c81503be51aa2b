"""The layouts lesson's controls."""

from dataclasses import dataclass, replace
from typing import Any

from looplab.engine import Corpus, Vectors
from looplab.engine.corpus import tokenize
from looplab.lessons.kit.data import Chooser, corpus_chooser, vectors_chooser
from looplab.lessons.kit.data.tokenizer import tokenizer_chooser
from looplab.lessons.kit.declare import shared_controls
from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Switch, Text, Whole
from looplab.lessons.kit.declare.settings import Control, Settings
from looplab.lessons.server.loaded import Data

MOST_SENTENCES = 64


@dataclass(frozen=True, eq=False, kw_only=True)
class YieldingChooser(Chooser[Data]):
    """A chooser that stands at its default while the link gives one of the keys that it clears.

    Chosen data follows a visitor from page to page, but must not hide a link's or an experiment's own words.
    """

    def heeded(self, settings: Settings) -> Settings:
        return replace(settings, given={}) if any(key in settings.given for key in self.clears) else settings

    def local_now(self, settings: Settings) -> bool:
        return self.heeded(settings)[self] in self.local


CORPUS: YieldingChooser[Corpus] = YieldingChooser(
    **vars(corpus_chooser({"typed": "Typed sentences"}, "typed", clears=("text",), restores=True))
)
VECTORS: YieldingChooser[Vectors] = YieldingChooser(
    **vars(vectors_chooser("Made-up vectors", clears=("stand_ins",), restores=True))
)
TOKENIZER = tokenizer_chooser(tokenize)


def _from_corpus(settings: Settings) -> bool:
    return not CORPUS.local_now(settings)


def _few_lines(text: str) -> None:
    if len(text.strip().splitlines()) > MOST_SENTENCES:
        raise ValueError(text)


TEXT = Text(
    "text",
    "Sentences, one on each line",
    "the film was not very good\nfar too long and dull\ni loved it",
    "Together they make one batch. In words, letters become lower case, and a punctuation mark is one word.",
    longest=2000,
    lines=3,
    check=_few_lines,
    rule=f"up to {MOST_SENTENCES} lines",
    when=CORPUS.local_now,
)
LABELS: Text = Text(
    "labels",
    "Labels",
    "negative, negative, positive",
    "One for each typed sentence, separated by commas. If the list is too short, it is repeated. "
    "Sentences of your own have no labels until you type some.",
    longest=1000,
    rule="labels separated by commas",
    default_for=lambda settings: LABELS.default if settings[TEXT] == TEXT.default else "",
    when=CORPUS.local_now,
)
BATCH_SIZE = replace(
    shared_controls.BATCH_SIZE,
    default=3,
    most=MOST_SENTENCES,
    marks=(1, 2, 3, 4, 6, 8, 16, 32, 64),
    when=_from_corpus,
)
FIRST = Whole(
    "first",
    "Start at text number",
    0,
    "The batch takes the corpus's texts in order from here, counting from 0. After the last comes the first.",
    least=0,
    most=999_999,
    marks=(0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, 100_000),
    when=_from_corpus,
)

FORMAT = Choice(
    "format",
    "Format",
    "CNN2D",
    "The order of the axes, named after the layer that reads the tensor: a recurrent network (RNN), or a "
    "convolutional network (CNN) in one or two dimensions.",
    options={name: name for name in ("RNN", "CNN1D", "CNN2D")},
    style="buttons",
)
ALONG_HEIGHT = Switch(
    "along_height",
    "CNN2D: each word is a row",
    True,
    "CNN2D treats a sentence as an image. When this is on, the sentence runs along the image's height. When "
    "it is off, the sentence runs along the width, and each word is a column.",
)

SIZE = Whole(
    "vector_size",
    "Vector size",
    4,
    "How many numbers stand for one word. Real vectors have 50 to 300.",
    least=1,
    most=300,
    marks=(1, 2, 3, 4, 5, 6, 8, 16, 50, 100, 300),
    when=VECTORS.local_now,
)
STAND_INS = Choice(
    "stand_ins",
    "How the vectors are made up",
    "spelling",
    "The numbers are computed from each word's spelling, or they count 1, 2, 3, … through the words. "
    "Neither kind has a meaning.",
    options={"spelling": "From the spelling", "counting": "1, 2, 3, …"},
    style="buttons",
    when=VECTORS.local_now,
)
UNKNOWN = Text(
    "unknown",
    "Unknown words",
    "",
    "Words that have no vector, separated by spaces. You can also click a word in the figure “Word look-up”.",
    longest=2000,
    rule="words separated by spaces",
    when=VECTORS.local_now,
)
UNKNOWN_WORDS = Choice(
    "unknown_words",
    "An unknown word is",
    "remove",
    "Removed, so that later words move forward, or replaced by one vector that all unknown words share.",
    options={"remove": "Removed", "replace": "Replaced"},
    style="buttons",
)
UNIT_LENGTH = Switch(
    "unit_length",
    "Scale vectors to norm 1",
    True,
    "Divides each vector by its norm, its distance from 0, so only its direction is left. "
    "It starts off for 1, 2, 3, …",
    default_for=lambda settings: settings[STAND_INS] != "counting",
)
MAX_LENGTH = Whole(
    "max_length",
    "Maximum length, in words",
    0,
    "Keep only this many words of each sentence, counted after unknown words are removed. 0 keeps all.",
    least=0,
    most=1000,
    marks=(0, 1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64, 128, 256, 512, 1000),
    zero="none",
)

WIDTH = Whole(
    "width",
    "Kernel width",
    3,
    "How many neighbouring words the kernel reads at once. These words are its window.",
    least=1,
    most=5,
)
WIDTHS = Choices(
    "widths",
    "Kernel widths",
    ("3", "4", "5"),
    "The network has one convolution for each width. A common choice is 3, 4 and 5.",
    options={str(width): str(width) for width in range(1, 6)},
)
FILTERS = Whole(
    "filters",
    "Filters",
    3,
    "How many sets of weights each width has. Each gives one feature map. Real networks have about 100.",
    least=1,
    most=128,
    marks=(1, 2, 3, 4, 8, 16, 32, 64, 100, 128),
)
STRIDE = Whole("stride", "Stride", 1, "How many words the window moves in one step.", least=1, most=4)
PADDING = Whole(
    "padding",
    "Zeros added at each end",
    0,
    "The layer's own padding: vectors of zeros at both ends, marked “edge”. The batch's padding is separate.",
    least=0,
    most=4,
)
BIAS = Number(
    "bias",
    "Bias",
    0.2,
    "Added to each window's sum. Then the ReLU turns a negative result into 0.",
    least=-2,
    most=2,
)
WEIGHTS = Choice(
    "weights",
    "Kernel weights",
    "random",
    "The kernel has not been trained. With the two fixed patterns, every filter is the same.",
    options={
        "random": "Random, from −0.9 to 0.9",
        "negative": "All −1",
        "contrast": "+1 for the first word, then −1",
    },
)

# These two are chosen in the figures.
SENTENCE = Whole(
    "sentence", "Sentence", 1, "The row of the batch to follow, from 0.", least=0, most=MOST_SENTENCES - 1
)
FILTER = Whole("filter", "Filter", 0, "The filter whose products are shown, from 0.", least=0, most=127)

_LOOK_UP = UNKNOWN, UNKNOWN_WORDS, MAX_LENGTH, UNIT_LENGTH
OF_A_TYPED_BATCH: tuple[Control[Any], ...] = (TEXT, LABELS, SIZE, STAND_INS, *_LOOK_UP)
FOLDS: dict[str, tuple[Control[Any], ...]] = {
    "Texts": (CORPUS, TEXT, LABELS, BATCH_SIZE, FIRST, TOKENIZER),
    "Word vectors": (VECTORS, SIZE, STAND_INS),
    "The look-up": _LOOK_UP,
}
