"""The layouts lesson's controls."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from looplab.engine import Corpus, InputError, Vectors
from looplab.engine.checks import Floats
from looplab.engine.corpus import tokenize
from looplab.lessons.kit.data import Chooser, corpus_chooser, vectors_chooser
from looplab.lessons.kit.data.tokenizer import tokenizer_chooser
from looplab.lessons.kit.declare import shared_controls
from looplab.lessons.kit.declare.controls import Choice, Choices, Number, Switch, Text, Whole
from looplab.lessons.kit.declare.settings import Changes, Control, Settings
from looplab.lessons.kit.text import clip
from looplab.lessons.layouts.typed_matrix import read_matrix
from looplab.lessons.server.loaded import Data
from looplab.lessons.server.trained_runs import trained_run

MOST_SENTENCES = 64
MOST_TRAINED_FILTERS, LONGEST_TRAINED_VECTOR = 8, 16  # of a network that this page trains
EXAMPLE = "the room was dirty but the staff were friendly and very helpful"  # for a trained network


def is_trained(settings: Settings) -> bool:
    return settings[WEIGHTS] == "trained"


def is_too_large_to_train(settings: Settings) -> bool:
    return max(each_count(settings)) > MOST_TRAINED_FILTERS or settings[SIZE] > LONGEST_TRAINED_VECTOR


def pattern(settings: Settings) -> str:
    """The weights of an untrained kernel. Only the network has trained ones."""
    return "random" if is_trained(settings) else settings[WEIGHTS]


def shows_trained(settings: Settings) -> bool:
    """Whether a trained network is on the page, or its code is."""
    view = settings.given.get("code_for" if settings.given.get("view") == "code" else "view")
    return view in ("network", "parameters") and is_trained(settings)


def _is_untrained(settings: Settings) -> bool:
    """A trained network brings its vectors, its biases and the rules of its look-up."""
    return not shows_trained(settings)


def _has_made_up_vectors(settings: Settings) -> bool:
    return VECTORS.local_now(settings) and _is_untrained(settings)


def _has_own_sizes(settings: Settings) -> bool:
    """A run of Train has its sizes already."""
    return not (shows_trained(settings) and settings[RUN])


@dataclass(frozen=True, eq=False, kw_only=True)
class YieldingChooser(Chooser[Data]):
    """A chooser that stands at its default while the link gives one of the keys that it clears.

    Chosen data follows a visitor from page to page, but must not hide a link's or an experiment's own words.
    A trained network always reads typed sentences, with its own vectors.
    """

    def heeded(self, settings: Settings) -> Settings:
        yields = shows_trained(settings) or any(key in settings.given for key in self.clears)
        return replace(settings, given={}) if yields else settings

    def local_now(self, settings: Settings) -> bool:
        return self.heeded(settings)[self] in self.local


CORPUS: YieldingChooser[Corpus] = YieldingChooser(
    **vars(
        corpus_chooser(
            {"typed": "Typed sentences"}, "typed", clears=("text",), restores=True, when=_is_untrained
        )
    )
)
VECTORS: YieldingChooser[Vectors] = YieldingChooser(
    **vars(
        vectors_chooser(
            "Made-up vectors",
            clears=("stand_ins",),
            restores=True,
            when=_is_untrained,
        )
    )
)
TOKENIZER = replace(tokenizer_chooser(tokenize), when=_is_untrained)


def _from_corpus(settings: Settings) -> bool:
    return not CORPUS.local_now(settings)


def _example(settings: Settings) -> str:
    """A run of Train may know other words, so its example is one of its own training texts."""
    with suppress(InputError):  # the figure says that the run is gone
        if settings[RUN]:
            texts = trained_run(settings.visitor, settings[RUN]).texts.texts[:200]
            return clip(min(texts, key=lambda text: abs(len(text.split()) - 10)), 200)
    return EXAMPLE


def _was_trained_with_mask(settings: Settings) -> bool:
    """Only a run of Train can have had none."""
    with suppress(InputError):
        if shows_trained(settings) and settings[RUN]:
            return trained_run(settings.visitor, settings[RUN]).classifier.design.mask
    return True


def _few_lines(text: str) -> None:
    if len(text.strip().splitlines()) > MOST_SENTENCES:
        raise ValueError(text)


TEXT: Text = Text(
    "text",
    "Sentences, one on each line",
    "the film was not very good\nfar too long and dull\ni loved it",
    "Together they make one batch. In words, letters become lower case, and a punctuation mark is one word.",
    longest=2000,
    lines=3,
    check=_few_lines,
    rule=f"up to {MOST_SENTENCES} lines",
    default_for=lambda settings: _example(settings) if shows_trained(settings) else TEXT.default,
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
    when=lambda settings: CORPUS.local_now(settings) and _is_untrained(settings),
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

# The sizes of the trained network, until they are changed.
SMALL_SIZE, SMALL_WIDTHS, SMALL_FILTERS = 6, ("2", "3", "4"), 2
SIZE = Whole(
    "vector_size",
    "Vector size",
    4,
    "How many numbers stand for one word. Real vectors have 50 to 300.",
    least=1,
    most=300,
    marks=(1, 2, 3, 4, 5, 6, 8, 16, 50, 100, 300),
    default_for=lambda settings: SMALL_SIZE if shows_trained(settings) else 4,
    when=lambda settings: (
        _has_own_sizes(settings) if shows_trained(settings) else VECTORS.local_now(settings)
    ),
)
STAND_INS = Choice(
    "stand_ins",
    "How the vectors are made up",
    "spelling",
    "The numbers are computed from each word's spelling, or they count 1, 2, 3, … through the words. "
    "Neither kind has a meaning.",
    options={"spelling": "From the spelling", "counting": "1, 2, 3, …"},
    style="buttons",
    when=_has_made_up_vectors,
)
UNKNOWN = Text(
    "unknown",
    "Unknown words",
    "",
    "Words that have no vector, separated by spaces. You can also click a word in the figure “Word look-up”.",
    longest=2000,
    rule="words separated by spaces",
    when=_has_made_up_vectors,
)
UNKNOWN_WORDS = Choice(
    "unknown_words",
    "An unknown word is",
    "remove",
    "Removed, so that later words move forward, or replaced by one vector that all unknown words share.",
    options={"remove": "Removed", "replace": "Replaced"},
    style="buttons",
    when=_is_untrained,
)
UNIT_LENGTH = Switch(
    "unit_length",
    "Scale vectors to norm 1",
    True,
    "Divides each vector by its norm, its distance from 0, so only its direction is left. "
    "It starts off for 1, 2, 3, …",
    default_for=lambda settings: settings[STAND_INS] != "counting",
    when=_is_untrained,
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


@dataclass(frozen=True, eq=False, kw_only=True)
class Matrix(Text):
    """Typed rows of numbers, or nothing."""

    most: tuple[int, int]  # rows and columns

    @property
    def allowed(self) -> str:
        return f"up to {self.most[0]} rows of {self.most[1]} numbers, with `;` or a new line between the rows"

    def parse(self, text: str) -> str:
        if super().parse(text).strip():
            read_matrix(text, *self.most)
        return text.strip()

    def numbers(self, settings: Settings) -> Floats | None:
        return read_matrix(settings[self], *self.most) if settings[self] else None


def has_typed_numbers(settings: Settings) -> bool:
    return bool(settings[MATRIX] or settings[KERNEL])


def moves_along(axis: int, key: str) -> Callable[[Settings], bool]:
    """When to offer the stride, the padding or the dilation of an axis: 0 is down, and 1 is across.

    A 1-D exercise is typed as one row or as one column. It gets only the controls of its own axis, and any
    other that the link has set.
    """

    def applies(settings: Settings) -> bool:
        if not settings[KERNEL]:
            return axis == 0
        typed = MATRIX.numbers(settings), KERNEL.numbers(settings)
        return key in settings.given or any(each is None or each.shape[axis] > 1 for each in typed)

    return applies


def has_no_typed_kernel(settings: Settings) -> bool:
    return not settings[KERNEL]


MATRIX: Matrix = Matrix(
    "matrix",
    "Input",
    "",
    "Type or paste up to 16 rows of 12 numbers, with commas or spaces between the numbers. A row is a word, "
    "or a row of an image. With an empty box, the input is the sentence.",
    most=(16, 12),
    longest=3000,
    lines=3,
    placeholder="1, 2, 0\n0, 1, 3",
    when=has_typed_numbers,
)
KERNEL: Matrix = Matrix(
    "kernel",
    "Kernel",
    "",
    "One filter, with up to 7 rows of 12 numbers. If it has fewer columns than the input, it slides across "
    "too. With an empty box, the weights are made up.",
    most=(7, 12),
    longest=1500,
    lines=2,
    placeholder="1, 0\n0, -1",
    when=has_typed_numbers,
)
WIDTH = Whole(
    "width",
    "Kernel width",
    3,
    "How many neighbouring words the kernel reads at once. These words are its window.",
    least=1,
    most=5,
    when=has_no_typed_kernel,
)
WIDTHS = Choices(
    "widths",
    "Kernel widths",
    ("3", "4", "5"),
    "The network has one convolution for each width. A common choice is 3, 4 and 5.",
    options={str(width): str(width) for width in range(1, 6)},
    default_for=lambda settings: SMALL_WIDTHS if shows_trained(settings) else ("3", "4", "5"),
    when=_has_own_sizes,
)


class PerWidth(int):
    """A count for each kernel width. A slider, or a figure with one width, sees the first of them."""

    each: tuple[int, ...]

    def __new__(cls, first: int, *others: int) -> "PerWidth":
        counts = super().__new__(cls, first)
        counts.each = first, *others
        return counts

    def __str__(self) -> str:
        return ",".join(map(str, self.each))


@dataclass(frozen=True, eq=False, kw_only=True)
class Counts(Whole):
    """A whole number, or a list of them that is typed into the slider's box."""

    @property
    def allowed(self) -> str:
        return f"{super().allowed}, or one for each kernel width, separated by commas"

    def parse(self, text: str) -> int:
        first, *others = (Whole.parse(self, entry) for entry in text.replace(",", " ").split(maxsplit=4))
        return PerWidth(first, *others) if others else first


def each_count(settings: Settings) -> tuple[int, ...]:
    counts = settings[FILTERS]
    return counts.each if isinstance(counts, PerWidth) else (counts,)


FILTERS = Counts(
    "filters",
    "Filters",
    3,
    "How many sets of weights each width has. Each gives one feature map. Real networks have about 100. "
    "For a different number at each width, type a list such as 4,2,1, with the smallest width first. "
    "Convolution and Train take the first of them.",
    least=1,
    most=128,
    marks=(1, 2, 3, 4, 8, 16, 32, 64, 100, 128),
    default_for=lambda settings: SMALL_FILTERS if shows_trained(settings) else 3,
    when=_has_own_sizes,
)
STRIDE = Whole(
    "stride", "Stride", 1, "How many words, or rows, the window moves in one step.", least=1, most=4
)
PADDING = Whole(
    "padding",
    "Padding",
    0,
    "The layer's own padding: this many rows of zeros at both ends, marked “edge”. "
    "The batch's padding is separate.",
    least=0,
    most=4,
)
DILATION = Whole(
    "dilation",
    "Dilation",
    1,
    "The distance between the words, or rows, that the kernel reads. With 2 it reads every second one.",
    least=1,
    most=4,
)
ACROSS = STRIDE_ACROSS, PADDING_ACROSS, DILATION_ACROSS = tuple(
    Whole(
        f"{down.key}_across",
        f"{down.label} across",
        down.default,
        help,
        least=down.least,
        most=down.most,
        when=moves_along(1, f"{down.key}_across"),
    )
    for down, help in (
        (STRIDE, "How many columns a typed kernel moves in one step."),
        (PADDING, "This many columns of zeros on the left and on the right, for a typed kernel."),
        (DILATION, "The distance between the columns that a typed kernel reads."),
    )
)
BIAS = Number(
    "bias",
    "Bias",
    0.2,
    "Added to each window's sum. Then the ReLU turns a negative result into 0.",
    least=-5,
    most=5,
    when=_is_untrained,
)
POOLING = Choice(
    "pooling",
    "Pooling",
    "max",
    "How a feature map becomes one number: its largest value, or the mean of its values.",
    options={"max": "Max", "mean": "Mean"},
    style="buttons",
    when=_has_own_sizes,
)
MASK = Switch(
    "mask",
    "The pool uses the mask",
    True,
    "With the mask, the pool leaves out the windows that only the batch's padding adds. "
    "It matters for a sentence that is shorter than another in its batch.",
    default_for=_was_trained_with_mask,
)
WEIGHTS = Choice(
    "weights",
    "Weights",
    "random",
    "Only the network can be trained: it then learns its vectors and weights from the sample sentences. "
    "With the two fixed patterns, every filter is the same.",
    options={
        "trained": "Trained",
        "random": "Random, from −0.9 to 0.9",
        "negative": "All −1",
        "contrast": "+1 for the first word, then −1",
    },
    clears=("run",),
)
VOCABULARY = Whole(
    "vocabulary",
    "Words in the table",
    0,
    "How many words the embedding table has, for the count of parameters. 0 takes the table that is in use.",
    least=0,
    most=10_000_000,
    marks=(0, 100, 1000, 5000, 10_000, 20_000, 30_000, 50_000, 100_000, 400_000),
    zero="as used",
    when=_is_untrained,
)

# These are chosen in the figures, or by a button on Train.
SENTENCE = Whole(
    "sentence", "Sentence", 1, "The row of the batch to follow, from 0.", least=0, most=MOST_SENTENCES - 1
)
FILTER = Whole("filter", "Filter", 0, "The filter whose products are shown, from 0.", least=0, most=127)
EXPLAIN = Text(
    "explain",
    "Value to explain",
    "",
    "The value of the network whose arithmetic is open. A click on a value sets it.",
    longest=20,
    rule="a value's name, such as n0-1-2",
)
RUN = Text(
    "run",
    "Training run",
    "",
    "With trained weights, the CNN of this run on Train is drawn. It works only in the tab that trained it.",
    longest=64,
    rule="a run's key",
)


def trained_opening(settings: Settings) -> Changes:
    """The Network tab opens on a trained network, unless the link has other weights or is too large."""
    if settings.given.get(WEIGHTS.key, "trained") != "trained" or is_too_large_to_train(settings):
        return {}
    return {WEIGHTS: "trained", WIDTHS: SMALL_WIDTHS, FILTERS: SMALL_FILTERS, SIZE: SMALL_SIZE}


_LOOK_UP = UNKNOWN, UNKNOWN_WORDS, MAX_LENGTH, UNIT_LENGTH
OF_A_TYPED_BATCH: tuple[Control[Any], ...] = (TEXT, LABELS, SIZE, STAND_INS, *_LOOK_UP)
FOLDS: dict[str, tuple[Control[Any], ...]] = {
    "Texts": (CORPUS, TEXT, LABELS, BATCH_SIZE, FIRST, TOKENIZER),
    "Word vectors": (VECTORS, SIZE, STAND_INS),
    "The look-up": _LOOK_UP,
}
