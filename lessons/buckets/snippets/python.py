"""The buckets as code in Python."""

from textwrap import fill

from looplab.engine.batching.batch_sampler import budget_buckets
from looplab.engine.checks import Ints
from looplab.lessons.buckets.controls import MAX_TOKENS, RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.plans import chosen_texts
from looplab.lessons.kit.declare.lesson import Snippet
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS

_OWN_SHUFFLE = "It draws its own shuffle, so an epoch's padding varies a little around the page's average."


def _about_the_settings(settings: Settings) -> str:
    tokenizer = chosen_texts(settings).tokenizer
    units = f"the tokens of {tokenizer.name}" if tokenizer.unit == "token" else f"{tokenizer.unit}s"
    budget = "Your token budget is used in place of the batch size. " * (settings[MAX_TOKENS] > 0)
    return f"{budget}The edges suit the chosen texts, counted in {units}. Other texts or tokens need others."


def _edges(edges: Ints) -> str:
    return fill(f"EDGES = {edges.tolist()}", 88, subsequent_indent=" " * 9)


def capped(settings: Settings, plan: BucketPlan) -> str:
    """As `Tokenizer.truncated` does it."""
    closed = chosen_texts(settings).tokenizer.closing
    kept = f"tokens[:-1][:{plan.cap - 1}] + tokens[-1:]" if closed else f"tokens[:{plan.cap}]"
    return f"[{kept} for tokens in sequences]" if plan.cap else "sequences"


def _sampler(settings: Settings, plan: BucketPlan) -> str:
    budget = settings[MAX_TOKENS]
    limit = f"max_tokens={budget}" if budget else f"batch_size={plan.batch_size}"
    return f"engine.BucketBatches(lengths, {limit}, edges=EDGES, shuffle={plan.shuffle}, seed={plan.seed})"


def pytorch_snippet(settings: Settings, plan: BucketPlan) -> Snippet:
    code = f'''import torch
from torch.nn.utils.rnn import pad_sequence
from looplab import engine

{_edges(plan.edges)}


def collate(pairs):
    rows = [torch.tensor(tokens, dtype=torch.long) for tokens, _ in pairs]
    return pad_sequence(rows, batch_first=True), torch.tensor([y for _, y in pairs])


def make_loader(sequences, labels):
    """`sequences` holds a list of token ids for each text. 0 is padding."""
    pairs = list(zip({capped(settings, plan)}, labels))
    lengths = [len(tokens) for tokens, _ in pairs]
    batches = {_sampler(settings, plan)}
    return torch.utils.data.DataLoader(pairs, batch_sampler=batches, collate_fn=collate)'''
    opening = "PyTorch has no bucket sampler, so this uses Loop Lab's. Its first epoch is the page's."
    return Snippet("PyTorch", code, [f"{opening} {_about_the_settings(settings)}"])


def _one_epoch(plan: BucketPlan, budget: int) -> str:
    """The sampler in plain Python."""
    mix = "\n        random.shuffle(bucket)" if plan.shuffle else ""
    mix_batches = "\n    random.shuffle(batches)" if plan.shuffle else ""
    edges, limit, size, rows = plan.edges, f"BATCH_SIZE = {plan.batch_size}", "BATCH_SIZE", ""
    if budget:
        edges = budget_buckets(plan.histogram.lengths, plan.edges, None, budget)[0]
        limit, size = f"MAX_TOKENS = {budget}", "rows"
        rows = """
        longest = max([1, *(len(sequences[i]) for i in bucket)])
        rows = max(MAX_TOKENS // longest, 1)"""
    return f'''{_edges(edges)}
{limit}


def one_epoch(sequences):
    """Batches of indices. A text goes to the first edge that holds it."""
    buckets = [[] for _ in range(len(EDGES) + 1)]
    for i in sorted(range(len(sequences)), key=lambda i: len(sequences[i])):
        buckets[bisect_left(EDGES, len(sequences[i]))].append(i)
    batches = []
    for bucket in buckets:{mix}{rows}
        batches += [bucket[i : i + {size}] for i in range(0, len(bucket), {size})]{mix_batches}
    return batches'''


def keras_snippet(settings: Settings, plan: BucketPlan) -> Snippet:
    imports = ("import random\n" if plan.shuffle else "") + "from bisect import bisect_left"
    notes = [_about_the_settings(settings), *[_OWN_SHUFFLE] * plan.shuffle]
    code = f'''{imports}

import keras
import numpy as np

{_one_epoch(plan, settings[MAX_TOKENS])}


class Buckets(keras.utils.PyDataset):
    """For model.fit(Buckets(sequences, labels), shuffle=False). Token id 0 is padding."""

    def __init__(self, sequences, labels):
        super().__init__()
        self.sequences, self.labels = {capped(settings, plan)}, np.array(labels)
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
    if settings[RULE] == "equal_widths" and not settings[MAX_TOKENS]:
        arguments = f"{plan.batch_size}, num_buckets={settings[NUM_BUCKETS]}, shuffle={plan.shuffle}"
        edges, notes, sample = "", [], "sampler.sample(lengths, rng)"
        sampler = f"engine.FixedBucketSampler({arguments})\n    rng = np.random.default_rng({plan.seed})"
    else:
        edges, notes, sample = f"\n{_edges(plan.edges)}\n", [_about_the_settings(settings)], "list(sampler)"
        sampler = _sampler(settings, plan)
    code = f'''import numpy as np
from looplab import engine
{edges}

def epochs(lengths):
    """Each epoch's batches and padding share, for engine.read_corpus(path).lengths, say."""
    lengths = {f"np.minimum(lengths, {plan.cap})" if plan.cap else "np.asarray(lengths)"}
    sampler = {sampler}
    while True:
        batches = {sample}
        yield batches, engine.padding_share(lengths, batches)'''
    return Snippet("Loop Lab", code, notes)
