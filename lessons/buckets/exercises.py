"""A question to work by hand: how much of one batch is padding?"""

from random import Random

from looplab.engine.batching.sampler import padding_share
from looplab.lessons.kit.declare.exercise import Exercise, UsualMistake, Variant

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
        # This lesson's link can't hold a whole batch of typed sentences, and that one's can.
        path="layouts",
        query={"view": "tensor", "text": "\n".join(batch)},
    )


EXERCISES = [Exercise("padding", "The padding in a batch", _padding)]
