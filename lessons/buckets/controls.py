"""The buckets lesson's controls."""

import re
from dataclasses import replace

from looplab.lessons.kit.data import corpus_chooser
from looplab.lessons.kit.declare.controls import Choice, Text, Whole
from looplab.lessons.kit.declare.shared_controls import LR, NUM_BUCKETS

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


def read_edges(text: str) -> list[int]:
    """The numbers in "8, 16, 32", or in "[8, 16, 32]" as a download gives them."""
    edges = [int(word) for word in re.findall(r"[^\s,;\[\]]+", text)]
    if len(edges) > NUM_BUCKETS.most or not all(0 <= edge <= LONGEST for edge in edges):
        raise ValueError(text)
    return edges


RULE = Choice(
    "rule",
    "Where the edges go",
    "equal_widths",
    "An edge is the longest length that a bucket holds. Equal widths give each bucket the same range of "
    "lengths, and equal counts about the same number of texts. Best edges leave the least room under the "
    "edges.",
    options={
        "equal_widths": "Equal widths (DJL's rule)",
        "equal_counts": "Equal counts",
        "best": "Best edges",
        "own": "Your own edges",
    },
)
EDGES = Text(
    "edges",
    "Your own edges",
    "8, 16, 32",
    "The longest length in each bucket. Longer texts get a last bucket of their own.",
    longest=1000,
    check=read_edges,
    rule=f"up to {NUM_BUCKETS.most} whole numbers from 0 to {LONGEST}, separated by commas",
)
MAX_LENGTH = Whole(
    "max_length",
    "Length cap (tokens)",
    0,
    "Longer texts lose their ends before they are put in buckets.",
    least=0,
    most=LONGEST,
    marks=(0, 4, 8, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024, 2048, 4096),
    zero="off",
)
BATCH = Whole(
    "batch",
    "Batch to look at",
    0,
    "A batch of the first epoch, to draw as rows and to follow through the epochs. A click picks one too.",
    least=0,
    most=1_000_000,
    marks=tuple(range(101)),
    zero="typical",
)
EPOCH = Whole("epoch", "Epoch", EPOCHS, "The epoch to show and to download.", least=1, most=EPOCHS)
SEED = Whole("seed", "Seed", 0, "Draws another shuffle.", least=0, most=99)

ORDER = Choice(
    "order",
    "Order of the batches",
    "short_first",
    "The order in which an epoch goes through the batches of the two buckets.",
    options={
        "short_first": "Short texts first",
        "long_first": "Long texts first",
        "shuffled": "Batches shuffled",
        "mixed": "No buckets: half and half",
    },
    style="list",
)
RATE = replace(
    LR, default=0.5, help="The share of the way to a batch's label that w moves.", least=1e-3, most=1
)
