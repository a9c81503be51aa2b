"""Sentences that say what a figure leaves out, fills in or takes in place of a setting."""

from collections.abc import Sequence

from looplab.engine.corpus import has_unspaced_script
from looplab.lessons.kit.data.tokenizer import UNSPACED_NOTE, WORDS
from looplab.lessons.kit.declare.controls import Whole
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import counted
from looplab.lessons.layouts.batch import chosen_slide, followed_row, typed_labels
from looplab.lessons.layouts.controls import CORPUS, TEXT, TOKENIZER, VECTORS, shows_trained
from looplab.lessons.layouts.model.sentence_batch import LookedUpTexts, SentenceBatch
from looplab.lessons.layouts.views.cells import CORNER, corner, word


def left_out(sizes: Sequence[int], drawn: Sequence[int], nouns: Sequence[str]) -> str:
    """A sentence that says what a figure has no room for, if anything."""
    cuts = zip(sizes, drawn, nouns, strict=True)
    parts = [f"{part} of {whole:,} {noun}" for whole, part, noun in cuts if part < whole]
    return f"Drawn: the first {', '.join(parts)}. " if parts else ""


def batch_note(batch: SentenceBatch, most: Sequence[int] = CORNER) -> str:
    nouns = "sentences", "words", "numbers"
    return left_out(batch.padded.shape, corner(batch, most), nouns) + vectors_note(batch.texts)


def vectors_note(texts: LookedUpTexts) -> str:
    if texts.vectors_name is None:
        return "The vectors are made up for this page, and have no meaning."
    return f"Vectors: {word(texts.vectors_name, 60)}."


def tokens_note(settings: Settings) -> str:
    """What the page means by a word, where that is not plain. The chooser says it for a file's texts."""
    tokenizer = TOKENIZER.chosen(settings)
    if tokenizer.key == WORDS or shows_trained(settings):
        return UNSPACED_NOTE * (CORPUS.local_now(settings) and has_unspaced_script(settings[TEXT]))
    lacking = " Word vectors are made for whole words, so many of these may be unknown."
    lacking *= not VECTORS.local_now(settings)
    return f"Each “word” on this page is now one {tokenizer.unit}, as the figure “Tokens” shows.{lacking}"


def last_instead(settings: Settings, control: Whole, shown: int) -> str:
    """For a link that asks for a sentence or a filter beyond the last."""
    if settings.given.get(control.key, shown) == shown:
        return ""
    return f"There is no {control.key} {settings[control]}, so {control.key} {shown} is shown. "


def zero_fill(batch: SentenceBatch, settings: Settings, widths: Sequence[int]) -> str:
    """For kernels that are wider than the sentence, with the layer's own padding at both its ends."""
    length = int(batch.lengths[followed_row(batch, settings)])
    too_wide = [str(width) for width in widths if chosen_slide(settings).filled(length, width) > length]
    if not too_wide:
        return ""
    return (
        f"The sentence has only {counted(length, batch.texts.unit)}, so zeros fill the rest of a window of "
        f"{' or '.join(too_wide)}. "
    )


def labels_note(texts: LookedUpTexts, settings: Settings) -> str:
    """For typed labels that don't pair off with the typed sentences."""
    given, wanted = len(typed_labels(settings)), len(texts.tokens)
    if not CORPUS.local_now(settings) or given in (0, wanted):
        return ""
    outcome = "the list starts again" if given < wanted else "the last of them label nothing"
    return f"You have {counted(given, 'label')} for {counted(wanted, 'sentence')}, so {outcome}. "
