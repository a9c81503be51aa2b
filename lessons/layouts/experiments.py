"""The layouts lesson's experiments."""

from collections.abc import Callable
from typing import Any

import numpy as np

from looplab.engine import InputError
from looplab.engine.checks import Floats
from looplab.lessons.kit.declare.experiment import Experiment, Goal, Option
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.layouts.batch import chosen_convolution, make_batch, mixed_up, rearranged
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
from looplab.lessons.layouts.views.rows import rows
from looplab.lessons.layouts.views.setups import known_words, padded_batch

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

    def listed(array: Any) -> str:
        return "`" + str(array.astype(int).tolist()) + "`"

    return {
        "given": listed(result.transposed.T),
        "transposed": listed(result.transposed),
        "reshaped": listed(result.reshaped),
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


def _max_pools(settings: Settings) -> tuple[Floats, Floats]:
    """Every filter's, without the mask and with it."""
    convolution = chosen_convolution(settings)
    scores = np.array([convolution.scores(index) for index in range(len(convolution.kernels))])
    unmasked, masked = convolution.pools(scores, "max")
    return unmasked.values, masked.values


def _pool_facts(settings: Settings) -> dict[str, Any]:
    batch, together = make_batch(settings), chosen_convolution(settings)
    by_itself = settings.but({TEXT: " ".join(batch.words[0])})
    unmasked, masked = _max_pools(settings)
    values = {
        "bias": settings[BIAS],
        "score": chosen_convolution(by_itself).scores(0).max(),
        "half": together.scores(0)[together.own, 0],
        "alone": _max_pools(by_itself)[0][0],
        "unmasked": unmasked[0],
        "masked": masked[0],
        "pads": batch.padded.shape[1] - batch.lengths[0],
    }
    return {name: number(value) for name, value in values.items()} | {
        "x": ", ".join(map(number, batch.padded[0, : batch.lengths[0], 0].tolist())),
        "weights": ", ".join(map(number, together.kernels.ravel().tolist())),
    }


def _wins_without_bias(_: SentenceBatch, settings: Settings) -> bool:
    return settings[BIAS] <= 0 and bool(np.greater(*_max_pools(settings)).any())


def _channel_facts(settings: Settings) -> dict[str, Any]:
    batch = make_batch(settings)
    result = mixed_up(batch, settings)
    assert result.wrong is not None
    return {
        "shape": shape(batch.padded.shape),
        "size": batch.padded.shape[2],
        "right": shape(map(number, result.right)),
        "wrong": shape(map(number, result.wrong)),
    }


def _raises_at_this_size(batch: SentenceBatch, settings: Settings) -> bool:
    return settings[SIZE] == 4 and mixed_up(batch, settings).wrong is None


EXPERIMENTS = (
    Experiment(
        "reshape-is-not-transpose",
        "Reshaping a sentence",
        view="reshape",
        setup={TEXT: "cats chase mice", SIZE: 2, STAND_INS: "counting"},
        controls=(TEXT, SIZE, STAND_INS),
        facts=_reshape_facts,
        picture=rows,
        symptom="“cats chase mice” has a row of numbers for each word: {given}. Your layer needs a column "
        "for each word, so you call `x.reshape({shape})`.",
        question="What does the layer get?",
        options=(
            Option(
                "transposed",
                "{transposed}",
                "That is the transpose, which turns rows into columns. You wanted it, but a reshape does "
                "not know what the axes mean.",
            ),
            Option("reshaped", "{reshaped}"),
            Option(
                "error",
                "Nothing: the reshape raises an error",
                "A reshape checks only that the count of numbers stays the same, and it does.",
            ),
        ),
        happened="A reshape reads the numbers row by row, and cuts them into new rows. The first column "
        "now holds {column}, which come from two different words. {wrong} of the {all} numbers are in the "
        "wrong place. You need a transpose, `x.T`, which turns each row into a column: {transposed}.",
        goal=Goal(
            "A test can miss this bug. Find an input with four or more different numbers where no ✗ appears.",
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
        "The shape of a CNN2D mask",
        view="formats",
        setup={TEXT: "cats chase mice\ndogs sleep", SIZE: 4, STAND_INS: "spelling", FORMAT: "CNN2D"},
        controls=(TEXT, SIZE, MAX_LENGTH),
        facts=_mask_facts,
        picture=padded_batch,
        symptom="A batch has sentences of {long} and {short} words, and vectors of size {size}. In the "
        "CNN2D layout with a row for each word, the features have the shape {features}: sentences, "
        "channel, words, vector size. The mask should have the same axes, and hold just one 1 or 0 for "
        "each word position.",
        question="What shape does the mask have?",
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
                "A whole row is either a word or padding, so one value is enough for all {size} of its "
                "numbers.",
            ),
            Option("tall", "{tall}"),
            Option(
                "wide",
                "{wide}",
                "That is the mask when each word is a column. Here the last axis runs through a vector, "
                "and vectors are never padded.",
            ),
        ),
        happened="The mask has the same axes as the features, but size 1 on the vector's axis. When you "
        "multiply the two, that one value is repeated for the whole vector, which is called broadcasting. "
        "With words as rows the mask is {tall}. With words as columns it is {wide}.",
        goal=Goal(
            "Make a batch with padding whose features have the same shape in both CNN2D layouts.",
            _of_the_batch(_only_the_mask_tells),
            {SIZE: 3},
        ),
        further="For such a batch, you multiply the features by the mask of the other CNN2D layout. What "
        "happens?",
        further_answer="There is no error, because the shapes still fit. In a short sentence, the mask now "
        "sets the last numbers of every word to 0. To catch such bugs, test with a different size on every "
        "axis.",
        reports=(("a question about this mask in Deeplearning4j", f"{DL4J}/3962"),),
    ),
    Experiment(
        "vanishing-row",
        "A review made of unknown words",
        view="lookup",
        setup={TEXT: REVIEWS, LABELS: "positive, negative", UNKNOWN: "décevant très", STAND_INS: "spelling"},
        controls=(UNKNOWN_WORDS, UNKNOWN, MAX_LENGTH),
        facts=_row_facts,
        picture=known_words,
        symptom="You put two reviews in a batch: “great film” and “très décevant” (French for “very "
        "disappointing”). Your table of word vectors is English, so both French words are unknown. The "
        "look-up is set to remove unknown words.",
        question="What is in the batch?",
        options=(
            Option("one", "One sentence"),
            Option(
                "zeros",
                "Two sentences, one all padding",
                "A sentence with no words gives the model nothing to read, so it never enters the batch.",
            ),
            Option(
                "shared",
                "Two sentences, and the second uses a special vector for unknown words",
                "That happens when unknown words are replaced. Here they are removed.",
            ),
            Option(
                "error",
                "Nothing: the look-up raises an error",
                "An error would be easy to notice. This look-up continues without any warning.",
            ),
        ),
        happened="A sentence with no word left is skipped, and so is its label. {given} reviews went in, "
        "but the batch has only {rows} row, and there is no warning. If unknown words are replaced by one "
        "shared vector, the batch has {replaced} rows.",
        goal=Goal(
            "Replacing also loses information. Make these two opposite reviews reach the model as "
            "identical rows.",
            _of_the_batch(_rows_are_twins),
            {UNKNOWN_WORDS: "replace", UNKNOWN: "décevant film great très"},
        ),
        further="Your model classifies a whole file of reviews, and you paste its answers beside them in a "
        "spreadsheet. What goes wrong?",
        further_answer="From the first skipped review on, every answer stands beside the wrong text. The "
        "test accuracy also leaves out the very texts that the model can't read. Count the rows going in and "
        "coming out.",
        reports=(("the crash that came before the skip", f"{DL4J}/3254"),),
    ),
    Experiment(
        "padding-wins-the-pool",
        "Padding and the max-pool",
        view="pool",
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
        picture=padded_batch,
        symptom="“no way no” has one number for each word: {x}. A filter with the weights {weights} and a "
        "bias of {bias} slides over it. The ReLU turns negative results into 0, and the max-pool keeps the "
        "largest result, which is {alone}. Now a longer sentence joins the batch, so yours gets {pads} "
        "zeros of padding. You use no mask.",
        question="What does the max-pool give for your sentence now?",
        options=(
            Option(
                "same",
                "Still {alone}, since zeros add nothing",
                "Zeros make every product 0, but the bias is still added in every window.",
            ),
            Option(
                "half",
                "{half}, where the last word meets the padding",
                "That window does score {half}, but the ReLU makes it 0. There is one more window after it.",
            ),
            Option("bias", "{unmasked}, from the padding alone"),
        ),
        happened="The windows of real words give {score}, which the ReLU turns into {alone}. A window that "
        "holds only padding gives the bias, {unmasked}, and that is now the largest result. So the answer "
        "depends on the other sentences in the batch. With the mask, it is {masked} again.",
        goal=Goal(
            "Removing the bias does not solve this. Make padding change the max-pool with a bias of 0 or "
            "less.",
            _of_the_batch(_wins_without_bias),
            {BIAS: 0.0, WEIGHTS: "contrast", WIDTH: 3},
        ),
        further="You train on padded batches without the mask. Later you use the model on one sentence at "
        "a time. What changes?",
        further_answer="A sentence alone has no padding, so the max-pool gives other numbers than it did "
        "in training. The model may then do worse than in your tests. With the mask, both cases agree.",
        reports=(("the same bug in AllenNLP", "https://github.com/allenai/allennlp/issues/4739"),),
    ),
    Experiment(
        "channels-first",
        "A batch goes straight into Conv1d",
        view="channels",
        setup={TEXT: "cats chase small mice", SIZE: 4, STAND_INS: "spelling"},
        controls=(TEXT, SIZE),
        facts=_channel_facts,
        picture=rows,
        symptom="An embedding layer gives the shape [B, T, V]: sentences, words, vector size. For “cats "
        "chase small mice” that is {shape}. PyTorch's `Conv1d({size}, 1, 2)` expects [B, V, T], with its "
        "{size} channels first. You forget the transpose, and call `conv(x)`.",
        question="What does the layer do?",
        options=(
            Option(
                "error",
                "It raises an error about the shape",
                "The layer checks only that axis 1 has the size {size}. This sentence has {size} words, so "
                "it passes that check.",
            ),
            Option(
                "same",
                "It gives the right result, since the shape is the same",
                "The shape is the same, but the numbers stand in other cells. An array does not know what "
                "its axes mean.",
            ),
            Option("wrong", "It gives a wrong result, with no error"),
        ),
        happened="The layer takes the words for channels, and slides along the numbers of the vectors. It "
        "gives {wrong}, and the right result is {right}. There is no error because T equals V. The cure is "
        "`conv(x.transpose(1, 2))`.",
        goal=Goal(
            "An error is easier to find than a wrong number. Keep the vector size at 4, and make the layer "
            "raise one.",
            _of_the_batch(_raises_at_this_size),
            {TEXT: "cats chase mice"},
        ),
        further="You pad every text to 100 words, and your vectors have 50 numbers. The layer raises this "
        "error, so you change it to `Conv1d(100, …)`, and the error goes away. Is the model now right?",
        further_answer="No. It now takes the 100 word positions for channels, and slides along the vectors. "
        "It trains, but it can't find a phrase at a new position. Transpose the batch, and keep 50 channels.",
    ),
)
