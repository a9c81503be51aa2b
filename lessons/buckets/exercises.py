"""Questions to work by hand: how much of one batch is padding, and what is a sentence's masked mean?"""

from random import Random

from looplab.engine.batching.sampler import padding_share
from looplab.lessons.buckets.model.masked_batch import PaddedBatch, without_and_with_mask
from looplab.lessons.buckets.model.typed_sentences import read_sentences
from looplab.lessons.kit.declare.exercise import TOLERANCE, Exercise, UsualMistake, Variant, printed, worked

SENTENCES = (
    "great value",
    "fast and friendly",
    "the soup was cold",
    "the seats were too small",
    "we will come back next year",
    "the bus was late again this week",
    "every song on the record is a delight",
    "the room was small but the staff were kind",
    "i would not buy this phone again at any price",
)


def _padding(random: Random) -> Variant:
    batch = random.sample(SENTENCES, random.randint(4, 6))
    lengths = [len(sentence.split()) for sentence in batch]
    rows, longest, words = len(batch), max(lengths), sum(lengths)
    cells = rows * longest
    answer = round(cells * padding_share(lengths, [list(range(rows))]))
    return Variant(
        [
            f"A batch holds {rows} sentences, of {', '.join(map(str, lengths[:-1]))} and {lengths[-1]} "
            "words. It has a row for each sentence and a cell for each word. Padding fills up the shorter "
            "rows, so that all rows are as long as the longest.",
            "How many cells of the batch are padding?",
        ],
        answer,
        working=[
            f"The longest sentence has {longest} words, so every row has {longest} cells.",
            f"cells = {rows} × {longest} = {cells}",
            f"words = {' + '.join(map(str, lengths))} = {words}",
            f"padding = {cells} − {words} = {answer}",
        ],
        mistakes=[
            UsualMistake(cells, "That is all of the cells. Take away those that hold a word."),
            UsualMistake(words, "That is the number of words. The padding is the other cells."),
            UsualMistake(
                longest - min(lengths), "That is the padding of the shortest row. Add up every row's."
            ),
        ],
        # The mask view takes only four sentences, and does not count the batch's padding.
        path="layouts",
        query={"view": "tensor", "text": "\n".join(batch)},
    )


def _masked_mean(random: Random) -> Variant:
    numbers = [random.choice([-4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7, 8]) for _ in range(random.randint(3, 5))]
    pads, pad_value = random.randint(2, 4), random.choice([-2, -1, 1, 2, 3])
    words, total, typed = len(numbers), sum(numbers), ", ".join(map(str, numbers))
    plain, masked = without_and_with_mask(PaddedBatch.of(read_sentences(typed), pads, pad_value), "mean")
    return Variant(
        [
            f"A layer gives one number for each position of a padded sentence: "
            f"{', '.join(map(printed, numbers + [pad_value] * pads))}.",
            f"Its mask is {', '.join('1' * words + '0' * pads)}. A mask is 1 at a word and 0 at padding.",
            "What is the masked mean of the sentence, which is the mean over its words?",
        ],
        masked.result(0),
        tolerance=TOLERANCE,
        working=[
            f"The mask has {words} ones, so we add the first {words} numbers and divide by {words}.",
            worked(f"sum = {' + '.join(['{}'] * words)}", lambda *each: sum(each), *numbers),
            worked("mean = {} / {}", lambda a, b: a / b, total, words),
        ],
        mistakes=[
            UsualMistake(plain.result(0), "That is the mean without the mask. Leave out the padding."),
            UsualMistake(
                total / (words + pads), "You divided by every position. Divide by the sum of the mask."
            ),
            UsualMistake(
                (total + pads * pad_value) / words,
                "You added the padding too. Multiply each number by its mask first.",
            ),
        ],
        path="buckets",
        query={"view": "mask", "sentences": typed, "extra_padding": pads, "pad_value": pad_value},
    )


# The last one is in the homework that the Teach page offers first.
EXERCISES = [
    Exercise("masked-mean", "A masked mean", _masked_mean),
    Exercise("padding", "The padding in a batch", _padding),
]
