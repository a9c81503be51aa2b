"""The Buckets lesson's dataset and samplers in DJL, on texts of the page's lengths."""

import numpy as np
import pytest

from looplab.lessons.buckets.controls import OPERATION
from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.buckets.model.bucket_plan import released_buckets
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.buckets.snippets import snippets
from looplab.lessons.kit.declare.settings import Settings
from looplab.lessons.kit.declare.shared_controls import NUM_BUCKETS
from tests.java.programs import Program, each, java_of
from tests.lessons.buckets.by_hand import MASK_CASES, mask_results

# Each text's label is its index. Only the first batches are padded, as that is the slow part.
AFTER = """for (var sample : dataset.getSamples()) {
    Runner.keep("counted", new long[] {sample.getIndex(), sample.getSentenceLength()});
}
for (int epoch = 0; epoch < 2; epoch++) {
    var drawn = new ArrayList<List<Long>>();
    sampler.sample(dataset).forEachRemaining(drawn::add);
    Runner.keep("epochs", drawn);
}
try (var manager = NDManager.newBaseManager()) {
    var padded = dataset.getData(manager).iterator();
    for (int n = 0; n < 8 && padded.hasNext(); n++) {
        var batch = padded.next();
        Runner.keep("shapes", batch.getData().get(0).getShape().getShape());
        Runner.keep("types", batch.getData().get(0).getDataType().name());
        Runner.keep("lengths", batch.getData().get(1).toLongArray());
        Runner.keep("labels", batch.getLabels().head().toIntArray());
    }
}"""


def program_for(settings, lengths):
    before = """var texts = java.nio.file.Files.readAllLines(java.nio.file.Path.of("texts.txt"));
int[] labels = java.util.stream.IntStream.range(0, texts.size()).toArray();"""
    texts = "".join(" ".join(["word"] * length) + "\n" for length in lengths)
    return Program("DJL", java_of(snippets(settings)).code, before, AFTER, {"texts.txt": texts})


def program_of(given):
    return program_for(Settings(given), chosen_texts(Settings(given)).lengths)


def both_orders(*cases):
    return [case | {"shuffle": shuffle} for case in cases for shuffle in (True, False)]


def checked_padding(given, kept):
    """The page's plan and lengths, once DJL's texts and padded batches are found to have those lengths."""
    plan = plan_of(Settings(given))
    lengths = plan.cut(chosen_texts(Settings(given)).lengths)
    assert dict(kept["counted"]) == dict(enumerate(lengths.tolist()))
    assert set(kept["types"]) == {"INT64"}
    for shape, valid, rows in zip(kept["shapes"], kept["lengths"], kept["labels"], strict=True):
        assert (shape, valid) == ([len(rows), lengths[rows].max()], lengths[rows].tolist())
    return plan, lengths


@each(
    program_of,
    both_orders(
        {"rule": "best", "num_buckets": 100, "corpus": "inaugural-lengths", "max_length": 300},
        {"rule": "equal_counts", "num_buckets": 4, "batch_size": 50, "corpus": "samples"},
        {"rule": "own", "edges": "0, 30, 7, 500", "max_length": 40},
    ),
)
def test_the_sampler_of_its_own_makes_the_pages_batches(case, kept):
    plan, lengths = checked_padding(case, kept)
    first, second = kept["epochs"]
    assert (first != second) == plan.shuffle
    assert sorted(np.concatenate(first)) == list(range(len(lengths)))
    assert len(first) == plan.costs().batches[1]
    assert all(len(set(np.searchsorted(plan.edges, lengths[rows]))) == 1 for rows in first)
    if not plan.shuffle:
        assert first == [rows.tolist() for rows in next(plan.epochs(lengths)).batches()]


@each(
    program_of,
    [
        {"shuffle": False} | case
        for case in (
            {},
            {"num_buckets": 1, "corpus": "samples"},
            {"num_buckets": 3, "max_length": 12},
            {"num_buckets": 24, "batch_size": 8, "corpus": "samples"},
            {"num_buckets": 60, "corpus": "inaugural-lengths", "max_length": 300},
        )
    ],
)
def test_djls_sampler_pads_as_the_page_says_and_differs_only_with_a_warning(case, kept):
    (plan, lengths), (batches, _) = checked_padding(case, kept), kept["epochs"]
    _, ends = released_buckets(plan.histogram, Settings(case)[NUM_BUCKETS])
    padding = 1 - lengths.sum() / sum(len(rows) * lengths[rows].max() for rows in batches)
    assert padding == pytest.approx(plan.costs_of(ends).padding[0])
    documented = [rows.tolist() for rows in next(plan.epochs(lengths)).batches()]
    assert (batches != documented) == ("other buckets" in java_of(snippets(Settings(case))).notes[0])


@each(lambda given: program_for(Settings(given), range(1, 101)), [{"batch_size": 100, "shuffle": True}])
def test_djls_sampler_on_lengths_1_to_100_in_ten_buckets(case, kept):
    assert sorted(map(len, kept["epochs"][0])) == [1, 1, 18, 80]


def view_program(view, before, after):
    return lambda given: Program(
        "DJL", java_of(LESSON.view(view).snippets(Settings(given))).code, before, after
    )


@each(
    view_program(
        "mask",
        "",
        'Runner.keep("unmasked", unmasked.toFloatArray());Runner.keep("masked", masked.toFloatArray());',
    ),
    [case | {"operation": operation} for case in MASK_CASES for operation in OPERATION.options],
)
def test_the_masks_code_gives_the_pages_results(case, kept):
    for name, expected in mask_results(case).items():
        assert kept[name][0] == pytest.approx(expected, rel=1e-5, abs=1e-6)


@each(
    view_program(
        "packing",
        "var sequences = java.util.List.of("
        "new long[] {1, 2, 3}, new long[] {4, 5, 6, 7}, new long[] {8, 9});",
        'for (int row = 0; row < rows; row++) Runner.keep("rows", packed.get(row).toLongArray());',
    ),
    [{"row_length": 4}, {"row_length": 4, "max_length": 3}],
)
def test_packing_joins_the_texts_and_pads_the_last_row(case, kept):
    whole, truncated = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 0, 0, 0]], [[1, 2, 3, 4], [5, 6, 8, 9]]
    assert kept["rows"] == (truncated if "max_length" in case else whole)
