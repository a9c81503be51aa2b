"""The buckets lesson's controls."""

from dataclasses import replace

from looplab.engine.corpus import split_at_spaces
from looplab.lessons.buckets.model.typed_sentences import MOST_SENTENCES, MOST_WORDS, read_sentences
from looplab.lessons.kit.data import corpus_chooser
from looplab.lessons.kit.data.tokenizer import tokenizer_chooser
from looplab.lessons.kit.declare.controls import Choice, Text, Whole
from looplab.lessons.kit.declare.shared_controls import LR, NUM_BUCKETS
from looplab.lessons.kit.model.typed_numbers import read_numbers

LONGEST = 1_000_000  # tokens; no text that can be read is longer
EPOCHS = 4

# In the order of length_histograms.json.
LENGTHS_ONLY = {
    "sentiment-lengths": "Sentiment reviews (lengths only)",
    "sms-lengths": "SMS messages (lengths only)",
    "banking77-lengths": "Banking77 questions (lengths only)",
    "inaugural-lengths": "Inaugural paragraphs (lengths only)",
    "10kgnad-lengths": "10kGNAD news (lengths only)",
}
CORPUS = corpus_chooser(LENGTHS_ONLY, "sentiment-lengths", clears=("batch",))
TOKENIZER = tokenizer_chooser(split_at_spaces)
EXAMPLE = Text(
    "example",
    "A sentence to cut",
    "The café's soup was unaffordable!",
    "Type another sentence, and press Enter. Try a name, a number, or another language.",
)


def read_edges(text: str) -> list[int]:
    """The numbers in "8, 16, 32", or in "[8, 16, 32]" as a download gives them."""
    edges = [int(edge) for edge in read_numbers(text, whole=True)]
    if len(edges) > NUM_BUCKETS.most or not all(0 <= edge <= LONGEST for edge in edges):
        raise ValueError(text)
    return edges


RULE = Choice(
    "rule",
    "Rule for the bucket edges",
    "equal_widths",
    "A bucket's edge is the greatest length that it holds. Equal widths give each bucket the same range of "
    "lengths. Equal counts give each about the same number of texts. Best edges are as close as possible to "
    "the lengths of their texts. With your own edges, you type the numbers.",
    options={
        "equal_widths": "Equal widths",
        "equal_counts": "Equal counts",
        "best": "Best edges",
        "own": "Your own edges",
    },
)
EDGES = Text(
    "edges",
    "Your own edges",
    "8, 16, 32",
    "The greatest length that each bucket holds, in words or other tokens. Longer texts get one more bucket.",
    longest=1000,
    check=read_edges,
    rule=f"up to {NUM_BUCKETS.most} whole numbers from 0 to {LONGEST}, separated by commas",
    when=lambda settings: settings[RULE] == "own",
)
MAX_LENGTH = Whole(
    "max_length",
    "Maximum length",
    0,
    "A longer text is truncated: it keeps only its first words, or other tokens. This happens before it goes "
    "into a bucket.",
    least=0,
    most=LONGEST,
    marks=(0, 4, 8, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024, 2048, 4096),
    zero="off",
)
MAX_TOKENS = Whole(
    "max_tokens",
    "Token budget",
    0,
    "The most cells that a batch may have: its rows × its longest text. A batch of short texts then gets "
    "many rows, and a batch of long texts gets few.",
    least=0,
    most=100_000_000,
    marks=(0, 32, 64, 128, 200, 300, 400, 500, 600, 700, 800, 1000, 1500, 2048, 4096, 8192, 16_384, 65_536),
    zero="off",
)
BATCH = Whole(
    "batch",
    "Batch to look at",
    0,
    "The number of a batch in the first epoch. Padding and Packing draw it, and Shuffling follows its texts.",
    least=0,
    most=1_000_000,
    marks=tuple(range(101)),
    zero="typical",
)
EPOCH = Whole(
    "epoch",
    "Epoch",
    EPOCHS,
    "An epoch is one pass over all the texts. This one is shown and downloaded.",
    least=1,
    most=EPOCHS,
)
SEED = Whole("seed", "Seed", 0, "Each seed gives a different random shuffle.", least=0, most=99)


def _check_sentence(text: str) -> None:
    if not 1 <= len(split_at_spaces(text)) <= MOST_WORDS:
        raise ValueError(text)


SENTENCE = Text(
    "sentence",
    "The last sentence",
    "Every song on the record is a delight.",
    "The fourth row of the batch. Type another sentence, and press Enter.",
    check=_check_sentence,
    rule=f"1 to {MOST_WORDS} words",
)
METHOD = Choice(
    "method",
    "How the batches are made",
    "random",
    "Three ways to divide eight sentences into batches of two.",
    options={"random": "At random", "sorted": "Sorted", "buckets": "Two buckets"},
    style="buttons",
)

ORDER = Choice(
    "order",
    "Order of the batches",
    "short_first",
    "The order in which an epoch goes through the batches of the two buckets.",
    options={
        "short_first": "Short texts first",
        "long_first": "Long texts first",
        "shuffled": "Batches shuffled",
        "mixed": "No buckets: half short, half long",
    },
    style="list",
)
RATE = replace(
    LR,
    default=0.5,
    help="Each step moves w this fraction of the way to the batch's label.",
    least=1e-3,
    most=1,
)

SENTENCES = Text(
    "sentences",
    "Sentences, one on each line",
    "no fun\nthe food was very good\ni like this song",
    "Together they make one batch. Each word gets a number from its spelling. To choose it yourself, write "
    "good=2. A line can also be a list of numbers, such as 2, -1, 0.5.",
    longest=600,
    lines=3,
    check=read_sentences,
    rule=f"1 to {MOST_SENTENCES} lines of 1 to {MOST_WORDS} words or numbers",
    clears=("row",),
)
OPERATION = Choice(
    "operation",
    "Operation",
    "mean",
    "A mean or a max-pool reduces each sentence to one number. A softmax gives each position a weight, as "
    "attention does. The mean loss is one number for all the tokens of the batch.",
    options={"mean": "Mean", "max": "Max-pool", "softmax": "Softmax (attention)", "loss": "Mean loss"},
    style="list",
)
EXTRA_PADDING = Whole(
    "extra_padding",
    "Extra padding",
    2,
    "Adds columns of padding, as a longer sentence in the batch would. A correct result does not change.",
    least=0,
    most=6,
)
PAD_VALUE = Whole(
    "pad_value",
    "Number in a pad cell",
    0,
    "Padding starts as 0. But a layer adds its bias to every cell, so later the padding holds other numbers.",
    least=-9,
    most=9,
)
ROW = Whole(
    "row",
    "Sentence to follow",
    1,
    "The sentence whose calculation is drawn. A click on a sentence also chooses it.",
    least=1,
    most=MOST_SENTENCES,
)
ROW_LENGTH = Whole(
    "row_length",
    "Row length",
    32,
    "The words, or other tokens, in each packed row. For a language model, this is its context length.",
    least=2,
    most=LONGEST,
    marks=(4, 8, 12, 16, 20, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 2048, 4096, 8192),
)
