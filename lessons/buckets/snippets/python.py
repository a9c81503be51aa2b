"""The buckets as code in Python."""

from textwrap import fill

from looplab.lessons.buckets.controls import RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS

_FOR_THIS_CORPUS = (
    "The edges suit the chosen texts, counted in whitespace tokens. Other texts or tokens need other edges."
)
_OWN_SHUFFLE = "It draws its own shuffle, so an epoch's padding varies a little around the page's average."


def _edges(plan: BucketPlan) -> str:
    return fill(f"EDGES = {plan.edges.tolist()}", 88, subsequent_indent=" " * 9)


def _one_epoch(plan: BucketPlan) -> str:
    """Plain Python, which both frameworks' snippets share."""
    mix = "\n        random.shuffle(bucket)" if plan.shuffle else ""
    mix_batches = "\n    random.shuffle(batches)" if plan.shuffle else ""
    return f'''{_edges(plan)}
BATCH_SIZE = {plan.batch_size}


def one_epoch(sequences):
    """Batches of indices. A text goes to the first edge that holds it."""
    buckets = [[] for _ in range(len(EDGES) + 1)]
    for i in sorted(range(len(sequences)), key=lambda i: len(sequences[i])):
        buckets[bisect_left(EDGES, len(sequences[i]))].append(i)
    batches = []
    for bucket in buckets:{mix}
        batches += [bucket[i : i + BATCH_SIZE] for i in range(0, len(bucket), BATCH_SIZE)]{mix_batches}
    return batches'''


def _parts(plan: BucketPlan) -> tuple[str, str, list[str]]:
    """The imports, the sequences under the cap, and the notes."""
    imports = ("import random\n" if plan.shuffle else "") + "from bisect import bisect_left"
    capped = f"[tokens[:{plan.cap}] for tokens in sequences]" if plan.cap else "sequences"
    return imports, capped, [_FOR_THIS_CORPUS, *[_OWN_SHUFFLE] * plan.shuffle]


def pytorch_snippet(plan: BucketPlan) -> Snippet:
    imports, capped, notes = _parts(plan)
    code = f'''{imports}

import torch
from torch.nn.utils.rnn import pad_sequence

{_one_epoch(plan)}


class Buckets(torch.utils.data.Sampler):
    def __init__(self, sequences):
        self.sequences = sequences

    def __iter__(self):
        return iter(one_epoch(self.sequences))

    def __len__(self):
        return len(one_epoch(self.sequences))


def collate(pairs):
    rows = [torch.tensor(tokens, dtype=torch.long) for tokens, _ in pairs]
    return pad_sequence(rows, batch_first=True), torch.tensor([y for _, y in pairs])


def make_loader(sequences, labels):
    """`sequences` holds a list of token ids for each text. 0 is padding."""
    pairs = list(zip({capped}, labels))
    sampler = Buckets([tokens for tokens, _ in pairs])
    return torch.utils.data.DataLoader(pairs, batch_sampler=sampler, collate_fn=collate)'''
    return Snippet("PyTorch", code, [" ".join(["PyTorch has no bucket sampler, so this is one.", *notes])])


def keras_snippet(plan: BucketPlan) -> Snippet:
    imports, capped, notes = _parts(plan)
    code = f'''{imports}

import keras
import numpy as np

{_one_epoch(plan)}


class Buckets(keras.utils.PyDataset):
    """For model.fit(Buckets(sequences, labels), shuffle=False). Token id 0 is padding."""

    def __init__(self, sequences, labels):
        super().__init__()
        self.sequences, self.labels = {capped}, np.array(labels)
        self.on_epoch_end()

    def on_epoch_end(self):
        self.batches = one_epoch(self.sequences)

    def __len__(self):
        return len(self.batches)

    def __getitem__(self, number):
        batch = self.batches[number]
        rows = [self.sequences[i] for i in batch]
        return keras.utils.pad_sequences(rows, padding="post"), self.labels[batch]'''
    opening = "Keras has no bucket sampler that works on every backend, so this is one."
    return Snippet("Keras", code, [" ".join([opening, *notes])])


def engine_snippet(settings: Settings, plan: BucketPlan) -> Snippet:
    lengths = f"np.minimum(lengths, {plan.cap})" if plan.cap else "np.asarray(lengths)"
    if settings[RULE] == "equal_widths":
        count, edges, notes = str(settings[NUM_BUCKETS]), "", []
        sample = "batches = sampler.sample(lengths, rng)"
    else:
        count, edges = "len(EDGES) + 1", f"{_edges(plan)}\n"
        notes = [
            f"The sampler knows only equal widths, so it gets bucket numbers as lengths. {_FOR_THIS_CORPUS}"
        ]
        sample = """order = np.argsort(lengths, kind="stable")
    buckets = np.searchsorted(EDGES, lengths[order])
    batches = [order[batch] for batch in sampler.sample(buckets, rng)]"""
    code = f'''import numpy as np
from looplab import engine

{edges}sampler = engine.FixedBucketSampler({plan.batch_size}, num_buckets={count}, shuffle={plan.shuffle})
rng = np.random.default_rng({plan.seed})


def one_epoch(lengths):
    """The batches and their padding share, for engine.read_corpus(path).lengths, say."""
    lengths = {lengths}
    {sample}
    return batches, engine.padding_share(lengths, batches)'''
    return Snippet("Loop Lab", code, notes)
