"""The edges and an epoch's batches, as files."""

import json
import weakref
from itertools import islice

import numpy as np

from looplab.engine import Corpus
from looplab.lessons.buckets.controls import RULE
from looplab.lessons.buckets.model.samples import batch_of_place
from looplab.lessons.buckets.plans import Plan
from looplab.lessons.buckets.texts import chosen
from looplab.lessons.kit.declare.downloads import Download
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.text import as_csv

MOST_CHARACTERS = 10_000_000  # a larger corpus's file gives each text's index, without its words


def edges_file(settings: Settings, plan: Plan) -> Download:
    def make() -> str:
        facts = {
            "edges": plan.edges.tolist(),
            "meaning": "a text goes to the first edge that is at least its length, in whitespace tokens",
            "rule": settings[RULE],
            "texts_in_each": plan.sizes.tolist(),
            "batch_size": plan.batch_size,
            "shuffle": plan.shuffle,
            "max_length": plan.cap or None,
            "padding_share": float(plan.costs().padding[1]),
        }
        return json.dumps(facts, indent=2)

    return Download("Edges (JSON)", "bucket-edges.json", make)


def batches_file(settings: Settings, plan: Plan, number: int) -> Download:
    texts = chosen(settings)
    # The button outlives the run, and must not keep a corpus alive that the server has dropped.
    source = weakref.ref(texts.loaded.value if texts.loaded else texts)

    def make() -> bytes:
        if (data := source()) is None:
            return as_csv(["The server no longer holds this corpus. Load it again."], [])
        lengths = plan.cut(data.lengths)
        epoch = next(islice(plan.epochs(lengths), number - 1, None))
        batch, ordered = batch_of_place(epoch), lengths[epoch.order]
        columns = {
            "batch": map(int, batch + 1),
            "index": map(int, epoch.order),
            "length": map(int, ordered),
            "padded_to": map(int, epoch.widths(lengths)[batch]),
            "edge": map(int, plan.edges[np.searchsorted(plan.edges, ordered)]),
        }
        words = {}
        if isinstance(data, Corpus) and data.labels:
            words["label"] = map(data.labels.__getitem__, epoch.order)
        if isinstance(data, Corpus) and sum(map(len, data.texts)) <= MOST_CHARACTERS:
            words["text"] = map(data.texts.__getitem__, epoch.order)
        return as_csv([*columns, *words], zip(*columns.values(), *words.values(), strict=True))

    return Download(f"Batches of epoch {number} (CSV)", "batches.csv", make)
