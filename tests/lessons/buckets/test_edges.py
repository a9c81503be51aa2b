import json
import re

import numpy as np
import pytest

from looplab.lessons.buckets.controls import RULE
from looplab.lessons.kit.stage.palette import BLUE, GREEN, ORANGE
from tests.lessons.buckets.by_hand import EDGES, LABELS, LENGTHS, TEXTS, batches, draw, epochs, padding, short
from tests.scenes import download_of, panel, text_of, traces

pytestmark = pytest.mark.usefixtures("eleven_texts")


@pytest.mark.parametrize("rule", EDGES)
def test_each_rules_edges_and_their_file(rule):
    scene, edges = draw("edges", rule=rule), EDGES[rule]
    lines = traces(scene, "Lengths and edges")[-1]
    labels = panel(scene, "Lengths and edges").layout["annotations"]
    sizes = np.diff([0, *((edge >= LENGTHS).sum() for edge in edges)]).tolist()
    assert list(lines["x"]) == edges
    assert [label["text"] for label in labels] == [f"{size / 11:.0%}" for size in sizes]
    assert [label["x"] for label in labels] == list(edges - np.diff([0, *edges]) / 2)
    assert text_of(scene).startswith(f"Edges: {', '.join(map(str, edges))}.")
    other = padding(EDGES["equal_widths" if rule == "best" else "best"])
    assert re.findall(r"\d+%", scene.summary) == [
        f"{x:.0%}" for x in (padding(edges), max(sizes) / 11, other)
    ]
    facts = json.loads(download_of(scene, ".json"))
    del facts["meaning"]
    assert facts == {
        "tokenizer": "words",
        "edges": edges,
        "rule": rule,
        "texts_in_each": sizes,
        "batch_size": 3,
        "shuffle": True,
        "max_length": None,
        "padding_share": pytest.approx(padding(edges)),
    }
    assert f"data-click={rule} aria-current" in panel(scene, 1).html
    assert panel(scene, 1).on_click(rule) == {RULE: rule}


def test_the_histogram_has_a_colour_for_each_bucket():
    bars = traces(draw("edges"), "Lengths and edges")[:-1]
    assert [(bar["marker"]["color"], list(bar["x"]), list(bar["y"])) for bar in bars] == [
        (BLUE, [2, 3, 4, 5, 8], [2, 2, 2, 1, 1]),
        (ORANGE, [9, 13], [1, 1]),
        (GREEN, [20], [1]),
    ]


def test_a_bar_stands_on_its_own_buckets_side_of_an_edge():
    for bar in traces(draw("edges"), "Lengths and edges")[:-2]:
        assert -1 < bar["offset"] < bar["offset"] + bar["width"] < 0


def test_the_padding_under_each_rule():
    printed = text_of(draw("edges"), "Padding with each method")
    named = {"Random batches": [20]} | {RULE.options[rule]: edges for rule, edges in EDGES.items()}
    for name, edges in named.items():
        assert (
            f"{name} {len(batches(edges))} batches, {short(edges)} incomplete{padding(edges):.0%}" in printed
        )
    assert f"Fully sorted 4 batches, 1 incomplete{1 - 73 / (3 * 3 + 3 * 4 + 3 * 9 + 2 * 20):.0%}" in printed


@pytest.mark.parametrize(("view", "epoch"), [("edges", 1), ("epochs", 2)])
def test_every_column_of_the_csv(view, epoch):
    expected = [
        {
            "batch": str(place),
            "index": str(text),
            "length": str(LENGTHS[text]),
            "padded_to": str(LENGTHS[batch].max()),
            "edge": str(min(edge for edge in (8, 14, 20) if edge >= LENGTHS[text])),
            "label": LABELS[text],
            "text": TEXTS[text],
        }
        for place, batch in enumerate(epochs(epoch)[-1], 1)
        for text in batch
    ]
    rows = download_of(draw(view, epoch=2), ".csv")
    assert [list(row.items()) for row in rows] == [list(row.items()) for row in expected]
