"""From the settings to the one batch that every view draws, and to the model's runs over it."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain, compress, cycle, islice

import numpy as np

from looplab.engine import Corpus, Format, InputError, Vectors
from looplab.engine.corpus import tokenize
from looplab.engine.tensors.formats import pad_sentences
from looplab.engine.tensors.lookup import UNKNOWN_WORD, look_up_tokens, stand_in_vectors
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.data.tokenizer import WORDS
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted
from looplab.lessons.layouts import controls
from looplab.lessons.layouts.model.convolution import Convolution, MixedUp, without_transpose
from looplab.lessons.layouts.model.layouts import (
    Layout,
    Reshaped,
    counting_vectors,
    layout_of,
    reshape_for_transpose,
)
from looplab.lessons.layouts.model.sentence_batch import LookedUpTexts, SentenceBatch, with_closing_token
from looplab.lessons.layouts.model.text_cnn import Slide, untrained_kernel

MOST_CHARACTERS = 200_000  # in the batch's texts
LONGEST_AXIS = 1024  # words in a sentence, or numbers in a vector
MOST_NUMBERS = 2_500_000  # room for 32 texts of 256 words, 300 wide
MOST_WINDOWS = 2000  # of one filter in the Convolution tab, whose loops are the plain ones
MOST_CLASSES = 1000  # a column with more is taken for names or prose, not labels


def followed_row(batch: SentenceBatch, settings: Settings) -> int:
    """The row that a view of one sentence shows."""
    return min(settings[controls.SENTENCE], len(batch.words) - 1)


def chosen_layout(settings: Settings) -> Layout:
    return layout_of(Format[settings[controls.FORMAT]], settings[controls.ALONG_HEIGHT])


def chosen_filters(settings: Settings) -> dict[int, int]:
    """Each kernel width, from the smallest, with its number of filters."""
    widths, counts = list(map(int, settings[controls.WIDTHS])), controls.each_count(settings)
    if not widths:
        raise InputError("Choose at least one kernel width in the “Network” tab.")
    if len(counts) not in (1, len(widths)):
        raise InputError(
            f"“Filters” has {len(counts)} numbers for {counted(len(widths), 'kernel width')}. "
            "Give one number for each width, or one for all of them."
        )
    return dict(zip(sorted(widths), cycle(counts)))


def chosen_slide(settings: Settings) -> Slide:
    """Along the words."""
    return Slide(settings[controls.STRIDE], settings[controls.PADDING], settings[controls.DILATION])


def typed_labels(settings: Settings) -> list[str]:
    return [label.strip() for label in settings[controls.LABELS].split(",") if label.strip()]


def unknown_tokens(settings: Settings) -> set[str]:
    """Those that get no made-up vector, in lower case. A piece such as "##ing" is listed as it is."""
    listed = settings[controls.UNKNOWN]
    return set(
        tokenize(listed) if controls.TOKENIZER.chosen(settings).key == WORDS else listed.lower().split()
    )


def read_texts(settings: Settings, learned: Vectors | None = None) -> LookedUpTexts:
    """`learned` is a trained network's table, which takes the place of the chosen vectors."""
    lines, labels, classes = _lines(settings)
    if (characters := sum(map(len, lines))) > MOST_CHARACTERS:
        raise InputError(
            f"These texts have {characters:,} characters, and this page takes {MOST_CHARACTERS:,} at most. "
            "Lower the batch size, or start at another text."
        )
    tokenizer = controls.TOKENIZER.chosen(settings)
    tokens = list(map(tokenizer.split, lines))
    loaded = controls.VECTORS.data(controls.VECTORS.heeded(settings))
    table = learned or (loaded.value if isinstance(loaded, Loaded) else None)
    size = table.matrix.shape[1] if table else settings[controls.SIZE]
    cap = settings[controls.MAX_LENGTH] or None
    _check_size(len(lines), max((len(words[:cap]) for words in tokens), default=0), size)
    vectors = table or _stand_ins(tokens, settings)
    replace = settings[controls.UNKNOWN_WORDS] == "replace"
    rules = vectors, settings[controls.UNIT_LENGTH], replace, cap
    found, closing = look_up_tokens(tokens, *rules), ""
    # A closing token that is unknown, and so removed, has no vector to keep.
    if tokenizer.closing and (kept := look_up_tokens([[tokenizer.closing]], *rules).sentences):
        found, closing = with_closing_token(found, kept[0]), tokenizer.closing
    name = loaded.name if isinstance(loaded, Loaded) else None
    return LookedUpTexts(tokens, labels, classes, vectors, name, found, lines, tokenizer.unit, closing)


def make_batch(settings: Settings, learned: Vectors | None = None) -> SentenceBatch:
    """Most controls leave the batch as it is, so a small typed one is remembered. Don't change it."""
    typed = controls.CORPUS.local_now(settings) and controls.VECTORS.local_now(settings)
    typed = typed and settings[controls.TOKENIZER] == WORDS and learned is None
    # Both the rows and their length can grow with the text. This keeps an entry to about a megabyte.
    if typed and len(settings[controls.TEXT]) ** 2 * settings[controls.SIZE] <= 1_000_000:
        return _small_batch(*((each.key, settings[each]) for each in controls.OF_A_TYPED_BATCH))
    return _new_batch(settings, learned)


@lru_cache(maxsize=32)
def _small_batch(*given: tuple[str, Hashable]) -> SentenceBatch:
    return _new_batch(Settings(dict(given)))


def _new_batch(settings: Settings, learned: Vectors | None = None) -> SentenceBatch:
    texts = read_texts(settings, learned)
    found = texts.found
    if learned and found.words and not found.sentences:
        raise InputError("The network has no vector for any of these words. Try more common ones.")
    if not found.sentences:
        raise InputError(
            "Every word is unknown, so the batch is empty. You can replace unknown words under "
            "“Word look-up”, in the “Text to numbers” tab."
            if found.words
            else "There are no words to lay out. Type a sentence."
        )
    padded, lengths = pad_sentences(found.sentences)
    named = (word if known else UNKNOWN_WORD for word, known in zip(found.words, found.known, strict=True))
    used = compress(named, found.used)
    return SentenceBatch(texts, padded, lengths, [list(islice(used, length)) for length in lengths])


def chosen_convolution(settings: Settings) -> Convolution:
    """A typed matrix or else the sentence that is followed, under a typed kernel or else untrained ones."""
    x, kernel = controls.MATRIX.numbers(settings), controls.KERNEL.numbers(settings)
    down, width = chosen_slide(settings), settings[controls.WIDTH]
    if x is None:
        batch = make_batch(settings)
        row = followed_row(batch, settings)
        # In float64, so that no file's vectors can overflow a sum.
        x, length = batch.padded[row].astype(np.float64), int(batch.lengths[row])
        if kernel is None and (missing := down.filled(len(x), width) - len(x)):
            x = np.pad(x, ((0, missing), (0, 0)))
    else:
        length = len(x)
    if kernel is None:
        kernels = untrained_kernel(controls.pattern(settings), settings[controls.FILTERS], x.shape[1], width)
        return _fitting(Convolution(x, length, kernels.mT, settings[controls.BIAS], down, Slide()))
    across = Slide(*(settings[control] for control in controls.ACROSS))
    return _fitting(Convolution(x, length, kernel[None], settings[controls.BIAS], down, across))


def _fitting(convolution: Convolution) -> Convolution:
    rows, columns = convolution.shape
    for noun, size, width, slide in convolution.axes:
        if slide.span(width) > size + 2 * slide.padding:
            spread = f", which dilation {slide.dilation} spreads over {slide.span(width)}"
            padded = f", or {size + 2 * slide.padding} with its padding"
            raise InputError(
                f"The kernel does not fit. It has {counted(width, noun)}"
                f"{spread * (slide.span(width) > width)}, and the input has {counted(size, noun)}"
                f"{padded * bool(slide.padding)}. Use a smaller kernel, or add padding."
            )
    if rows * columns > MOST_WINDOWS:
        raise InputError(
            f"The output would have {rows:,} × {columns:,} values, and this page takes "
            f"{MOST_WINDOWS:,} at most. Use a smaller input, or a larger stride."
        )
    return convolution


def mixed_up(batch: SentenceBatch, settings: Settings) -> MixedUp:
    return without_transpose(batch.padded[followed_row(batch, settings)])


def rearranged(batch: SentenceBatch, settings: Settings) -> Reshaped:
    """The sentence that is followed, without its padding."""
    row = followed_row(batch, settings)
    return reshape_for_transpose(batch.padded[row, : batch.lengths[row]])


def _lines(settings: Settings) -> tuple[list[str], list[str], Sequence[str]]:
    """The batch's texts, their labels, and all the classes in order."""
    loaded = controls.CORPUS.data(controls.CORPUS.heeded(settings))
    if not isinstance(loaded, Loaded):
        # A blank line is not a sentence, so it must not use up a label.
        lines = [line for line in settings[controls.TEXT].splitlines() if line.strip()]
        given = typed_labels(settings)
        return lines, list(islice(cycle(given), len(lines))), sorted(set(given))
    corpus = loaded.value
    count = min(settings[controls.BATCH_SIZE], len(corpus))
    rows = [(settings[controls.FIRST] + row) % len(corpus) for row in range(count)]
    classes = loaded.derived("one-hot classes", lambda: _classes(corpus))
    labels = [corpus.labels[row] for row in rows] if corpus.labels and classes else []
    return [corpus.texts[row] for row in rows], labels, classes


def _classes(corpus: Corpus) -> list[str]:
    names = set(corpus.labels or ())
    return sorted(names) if len(names) <= MOST_CLASSES else []


def _stand_ins(tokens: list[list[str]], settings: Settings) -> Vectors:
    unknown = unknown_tokens(settings)
    known = [word for word in dict.fromkeys(chain.from_iterable(tokens)) if word.lower() not in unknown]
    size = settings[controls.SIZE]
    if len(known) * size > MOST_NUMBERS:
        raise InputError(
            f"Made-up vectors for {len(known):,} different words would pass {MOST_NUMBERS:,} numbers. "
            "Lower the vector size or the batch size."
        )
    return (counting_vectors if settings[controls.STAND_INS] == "counting" else stand_in_vectors)(known, size)


def _check_size(rows: int, steps: int, size: int) -> None:
    if size > LONGEST_AXIS:
        raise InputError(f"These vectors are {size:,} wide, and this page takes {LONGEST_AXIS:,} at most.")
    if steps > LONGEST_AXIS or rows * steps * size > MOST_NUMBERS:
        raise InputError(
            f"A batch of {rows} × {steps:,} words × {size} numbers is too large: this page takes "
            f"{LONGEST_AXIS:,} words a text and {MOST_NUMBERS:,} numbers. Set a maximum length under "
            "More settings."
        )
