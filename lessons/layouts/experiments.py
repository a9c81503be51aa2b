"""The layouts lesson's experiments."""

from collections.abc import Callable
from typing import Any

import numpy as np

from looplab.engine import InputError
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import make_batch, rearranged, run_kernel
from looplab.lessons.layouts.controls import (
    BIAS,
    FILTERS,
    FORMAT,
    LABELS,
    MAX_LENGTH,
    SENTENCE,
    SIZE,
    STAND_INS,
    TEXT,
    UNKNOWN,
    UNKNOWN_WORDS,
    WEIGHTS,
    WIDTH,
)
from looplab.lessons.layouts.model.layouts import CNN1D, TALL, WIDE
from looplab.lessons.layouts.model.sentence_batch import SentenceBatch
from looplab.lessons.layouts.views.cells import number, shape

REVIEWS = "great film\ntrès décevant"
DL4J = "https://github.com/deeplearning4j/deeplearning4j/issues"


def _of_the_batch(holds: Callable[[SentenceBatch, Settings], Any]) -> Callable[[Settings], bool]:
    """A goal about the batch is unmet while there is no batch."""

    def met(settings: Settings) -> bool:
        try:
            return bool(holds(make_batch(settings), settings))
        except InputError:
            return False

    return met


def _mask_facts(settings: Settings) -> dict[str, Any]:
    batch = make_batch(settings)
    features, mask = batch.laid_out(TALL)
    return {
        "long": batch.lengths[0],
        "short": batch.lengths[1],
        "size": settings[SIZE],
        "features": shape(features.shape),
        "tall": shape(mask.shape),
        "wide": shape(batch.laid_out(WIDE)[1].shape),
        "flat": shape(batch.laid_out(CNN1D)[1].shape),
    }


def _only_the_mask_tells(batch: SentenceBatch, _: Settings) -> bool:
    (tall, mask), (wide, _mask) = batch.laid_out(TALL), batch.laid_out(WIDE)
    return tall.shape == wide.shape and not mask.all()


def _reshape_facts(settings: Settings) -> dict[str, Any]:
    result = rearranged(make_batch(settings), settings)

    def rows(array: Any) -> str:
        return "`" + str(array.astype(int).tolist()) + "`"

    return {
        "given": rows(result.transposed.T),
        "transposed": rows(result.transposed),
        "reshaped": rows(result.reshaped),
        "shape": ", ".join(map(str, result.reshaped.shape)),
        "column": " and ".join(map(number, result.reshaped[:, 0].tolist())),
        "wrong": result.misplaced.sum(),
        "all": result.misplaced.size,
    }


def _reshape_goes_unseen(batch: SentenceBatch, settings: Settings) -> bool:
    result = rearranged(batch, settings)
    return len(np.unique(result.reshaped)) >= 4 and not result.misplaced.any()


def _row_facts(settings: Settings) -> dict[str, Any]:
    batch = make_batch(settings)
    return {
        "given": len(batch.texts.tokens),
        "rows": len(batch.words),
        "replaced": len(make_batch(settings.but({UNKNOWN_WORDS: "replace"})).words),
    }


def _rows_are_twins(batch: SentenceBatch, settings: Settings) -> bool:
    return settings[TEXT] == REVIEWS and len(batch.padded) == 2 and np.array_equal(*batch.padded)


def _pool_facts(settings: Settings) -> dict[str, Any]:
    batch = make_batch(settings)
    together = run_kernel(batch, settings, CNN1D, settings[WIDTH])
    by_itself = settings.but({TEXT: " ".join(batch.words[0])})
    alone = run_kernel(make_batch(by_itself), by_itself, CNN1D, settings[WIDTH])
    values = {
        "bias": settings[BIAS],
        "score": alone.scores.max(),
        "half": together.scores[0, together.own],
        "alone": alone.unmasked[0],
        "unmasked": together.unmasked[0],
        "masked": together.masked[0],
        "pads": batch.padded.shape[1] - batch.lengths[0],
    }
    return {name: number(value) for name, value in values.items()} | {
        "x": ", ".join(map(number, batch.padded[0, : batch.lengths[0], 0].tolist())),
        "weights": ", ".join(map(number, together.kernel.ravel().tolist())),
    }


def _wins_without_bias(batch: SentenceBatch, settings: Settings) -> bool:
    return settings[BIAS] <= 0 and run_kernel(batch, settings, CNN1D, settings[WIDTH]).changed > 0


EXPERIMENTS = (
    Experiment(
        "reshape-is-not-transpose",
        "The shape is right, the model is bad",
        view="reshape",
        setup={TEXT: "cats chase mice", SIZE: 2, STAND_INS: "counting"},
        controls=(TEXT, SIZE, STAND_INS),
        facts=_reshape_facts,
        symptom="“cats chase mice” has a row of numbers for each word: {given}. Your layer complains that it "
        "wants a column for each word, so you call `x.reshape({shape})`.",
        question="What does the layer get?",
        options=(
            Option(
                "transposed",
                "{transposed}",
                "That is the transpose, which is what you wanted. A reshape doesn't know what the axes mean.",
            ),
            Option("reshaped", "{reshaped}"),
            Option(
                "error",
                "Nothing: the reshape raises an error",
                "A reshape checks only that the count of numbers stays the same, and it does.",
            ),
        ),
        happened="A reshape keeps the numbers in reading order and only moves the line breaks. The first "
        "column now holds {column}, pieces of two words, and {wrong} of the {all} numbers are misplaced. "
        "A transpose gives {transposed}.",
        goal=Goal(
            "Find a test case that would miss this bug: four or more different numbers, and no ✗.",
            _of_the_batch(_reshape_goes_unseen),
            {TEXT: "cats chase small mice", SIZE: 1},
        ),
        further="CNN2D needs an extra axis of size 1, for its channel. Is a reshape safe for adding it?",
        further_answer="Yes. A reshape can add or drop an axis of size 1, and split or merge neighbouring "
        "axes, since none of that changes the reading order. Only a transpose can swap two axes.",
        reports=(("the same mix-up of axes in Deeplearning4j", f"{DL4J}/8404"),),
    ),
    Experiment(
        "mask-shape",
        "A mask for a picture of words",
        view="formats",
        setup={TEXT: "cats chase mice\ndogs sleep", SIZE: 4, STAND_INS: "spelling", FORMAT: "CNN2D"},
        controls=(TEXT, SIZE, MAX_LENGTH),
        facts=_mask_facts,
        symptom="You batch sentences of {long} and {short} words, with vectors of {size}, for a 2-D "
        "convolution. Sentences run along the height, so the features are {features}. You write the mask by "
        "hand, and Deeplearning4j rejects it.",
        question="What shape does its own mask have?",
        options=(
            Option(
                "flat",
                "{flat}",
                "That is the mask for RNN and CNN1D. An image has two directions, so its mask must say which "
                "one holds the words.",
            ),
            Option(
                "features",
                "{features}",
                "A word is real or padding as a whole, so one flag serves for all {size} of its numbers.",
            ),
            Option("tall", "{tall}"),
            Option(
                "wide",
                "{wide}",
                "That is the mask along the width. Here the last axis is the vector's, which is never "
                "padded.",
            ),
        ),
        happened="The mask keeps the features' axes, with size 1 wherever one flag serves for all, so it "
        "stretches over them in a product. Along the height it is {tall}. Along the width the words move to "
        "the last axis: {wide}.",
        goal=Goal(
            "Make a padded batch whose features have the same shape in both CNN2D orientations.",
            _of_the_batch(_only_the_mask_tells),
            {SIZE: 3},
        ),
        further="For such a batch, you multiply the features by the other orientation's mask. What happens?",
        further_answer="No error, since the shapes still stretch to fit. The mask zeroes the last numbers of "
        "every word in a short sentence, in place of its padding. Test with a different size on every axis.",
        reports=(("a question about this mask in Deeplearning4j", f"{DL4J}/3962"),),
    ),
    Experiment(
        "vanishing-row",
        "A review in French",
        view="lookup",
        setup={TEXT: REVIEWS, LABELS: "positive, negative", UNKNOWN: "décevant très", STAND_INS: "spelling"},
        controls=(UNKNOWN_WORDS, UNKNOWN, MAX_LENGTH),
        facts=_row_facts,
        symptom="You batch two reviews, “great film” and “très décevant”. Your word vectors are English, and "
        "have neither of the French words. You leave Deeplearning4j's look-up at its defaults.",
        question="What is in the batch?",
        options=(
            Option("one", "One row"),
            Option(
                "zeros",
                "Two rows, the second all padding",
                "A row with no words would leave the max-pool nothing to choose from, so it never gets in.",
            ),
            Option(
                "shared",
                "Two rows, the second made of an unknown-word vector",
                "That is the other setting. By default an unknown word is simply removed.",
            ),
            Option(
                "error",
                "Nothing: the look-up raises an error",
                "Version 0.8 did crash here. The cure was to say nothing at all, which is harder to notice.",
            ),
        ),
        happened="Unknown words are removed, and a sentence with none left is skipped, along with its label. "
        "{given} reviews went in and {rows} row came out, with no warning. Replacing unknown words gives "
        "{replaced} rows.",
        goal=Goal(
            "Replacing has a price too. Make these opposite reviews reach the model as two identical rows.",
            _of_the_batch(_rows_are_twins),
            {UNKNOWN_WORDS: "replace", UNKNOWN: "décevant film great très"},
        ),
        further="You predict a whole file of reviews, and paste the answers beside them in a spreadsheet. "
        "What goes wrong?",
        further_answer="From the first skipped review on, every answer stands beside the wrong text. The "
        "test accuracy also leaves out the very texts that the model can't read. Count the rows going in and "
        "coming out.",
        reports=(("the crash that came before the skip", f"{DL4J}/3254"),),
    ),
    Experiment(
        "padding-wins-the-pool",
        "One sentence, in company",
        view="kernel",
        setup={
            TEXT: "no way no\nwe all had great fun",
            SENTENCE: 0,
            SIZE: 1,
            STAND_INS: "counting",
            WEIGHTS: "negative",
            WIDTH: 2,
            FILTERS: 1,
            BIAS: 0.5,
        },
        controls=(BIAS, WEIGHTS, WIDTH, TEXT),
        facts=_pool_facts,
        symptom="“no way no” has one number a word: {x}. A kernel with weights {weights} and a bias of "
        "{bias} slides over it. A ReLU turns negative results to 0, and a max-pool keeps the largest: "
        "{alone}. Now a longer sentence joins the batch, so yours gets {pads} zeros of padding. You use no "
        "mask.",
        question="What does the max-pool give for your sentence now?",
        options=(
            Option(
                "same",
                "Still {alone}, since zeros add nothing",
                "Zeros cancel the weights, but not the bias, which is added to every window.",
            ),
            Option(
                "half",
                "{half}, where the last word meets the padding",
                "That window does score {half}, but the ReLU makes it 0. There is one more window after it.",
            ),
            Option("bias", "{unmasked}, from the padding alone"),
        ),
        happened="Real windows score {score}, which the ReLU makes {alone}. A window of pure padding scores "
        "the bias, {unmasked}, and wins. So the answer depends on what else is in the batch. With the mask, "
        "it is {masked} again.",
        goal=Goal(
            "Dropping the bias looks like a cure. Show that it isn't: make padding win with a bias of 0 or "
            "less.",
            _of_the_batch(_wins_without_bias),
            {BIAS: 0.0, WEIGHTS: "contrast", WIDTH: 3},
        ),
        further="You train without the mask on padded batches, then serve one sentence at a time. What "
        "changes?",
        further_answer="A sentence alone has no padding, so the model meets features that it seldom saw in "
        "training, and may do worse than it did in your batched tests. Mask the pool, and both agree.",
        reports=(("the same bug in AllenNLP", "https://github.com/allenai/allennlp/issues/4739"),),
    ),
)
