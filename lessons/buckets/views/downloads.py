"""The edges and an epoch's batches, as files."""

import json
import weakref
from itertools import islice

import numpy as np

from looplab.lessons.buckets.controls import RULE
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.samples import batch_of_row
from looplab.lessons.buckets.plans import chosen_texts, lengths_in
from looplab.lessons.kit.data import Loaded
from looplab.lessons.kit.declare.downloads import Columns, Download, TableDownload
from looplab.lessons.kit.declare.settings import Settings

MOST_CHARACTERS = 10_000_000  # a larger corpus's file gives each text's index, without its words


def edges_file(settings: Settings, plan: BucketPlan) -> Download:
    tokenizer = chosen_texts(settings).tokenizer.key

    def make() -> str:
        facts = {
            "edges": plan.edges.tolist(),
            "meaning": "a text goes to the first edge that is at least its length, in the tokenizer's tokens",
            "tokenizer": tokenizer,
            "rule": settings[RULE],
            "texts_in_each": plan.sizes.tolist(),
            "batch_size": plan.batch_size,
            "shuffle": plan.shuffle,
            "max_length": plan.cap or None,
            "padding_share": float(plan.costs().padding[1]),
        }
        return json.dumps(facts, indent=2)

    return Download("Edges (JSON)", "bucket-edges.json", make)


def batches_file(settings: Settings, plan: BucketPlan, number: int) -> TableDownload:
    texts = chosen_texts(settings)
    # The button outlives the run, and must not keep a corpus alive that the server has dropped.
    source = weakref.ref(texts.loaded or texts)
    tokenizer = texts.tokenizer

    def table() -> Columns:
        if (held := source()) is None:
            return {"The server no longer holds this corpus. Load it again.": []}
        data = held.value if isinstance(held, Loaded) else None
        lengths = plan.cut(lengths_in(held, tokenizer) if isinstance(held, Loaded) else held.lengths)
        epoch = next(islice(plan.epochs(lengths), number - 1, None))
        batch, ordered = batch_of_row(epoch), lengths[epoch.order]
        columns = {
            "batch": batch + 1,
            "index": epoch.order,
            "length": ordered,
            "padded_to": epoch.widths(lengths)[batch],
            "edge": plan.edges[np.searchsorted(plan.edges, ordered)],
        }
        words = {}
        if data and data.labels:
            words["label"] = [data.labels[index] for index in epoch.order]
        if data and sum(map(len, data.texts)) <= MOST_CHARACTERS:
            words["text"] = [data.texts[index] for index in epoch.order]
        return {**columns, **words}

    return TableDownload(f"Batches of epoch {number} (CSV)", "batches.csv", table)
