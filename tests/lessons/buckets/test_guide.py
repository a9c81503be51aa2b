"""The numbers and claims in the guide, against a count of cells or epochs that the engine samples."""

import numpy as np
import pytest

from looplab.engine.batching.epoch import bucket_epoch
from looplab.lessons.buckets.controls import METHOD, RULE, SENTENCE
from looplab.lessons.buckets.plans import chosen_texts, plan_of
from looplab.lessons.kit.declare.shared_controls import BATCH_SIZE, NUM_BUCKETS
from tests.guides import step
from tests.lessons.buckets.by_hand import grid_of


def cells_of(panel):
    return [cell for batch in grid_of(panel) for row in batch for cell in row]


def changed(opened, changes):
    return opened.view.draw(opened.settings.but(changes))


def right_answer(opened):
    return next(option.text for option in opened.question.options if option.right)


def sampled(opened, changes):
    """The mean padding share of 100 epochs."""
    settings, rng = opened.settings.but(changes), np.random.default_rng(0)
    lengths, edges = chosen_texts(settings).lengths, plan_of(settings).edges
    epochs = [bucket_epoch(lengths, edges, settings[BATCH_SIZE], rng) for _ in range(100)]
    return np.mean([epoch.padding_share(lengths) for epoch in epochs])


def test_counting_one_batch():
    opened = step("buckets", 2)
    cells = cells_of(opened.scene.panels[0])
    padding = cells.count(None)
    assert f"{padding} of the {len(cells)} cells are padding" in opened.text
    assert f"is {padding / len(cells):.0%}." in opened.text
    longer = changed(opened, {SENTENCE: f"{SENTENCE.default} Buy it."})
    assert right_answer(opened) == str(cells_of(longer.panels[0]).count(None) - padding)


def test_sorting_saves_padding_and_repeats_the_epoch():
    at_random, in_order = step("buckets", 3), step("buckets", 4)
    first, second = in_order.scene.panels
    assert [len(batch) for batch in grid_of(first)] == [2] * 4
    assert grid_of(first) == grid_of(second)
    assert f"only {cells_of(first).count(None)} padding cells in an epoch" in in_order.text
    assert min(cells_of(each).count(None) for each in at_random.scene.panels) > 10
    assert f"Epoch 1 has {cells_of(at_random.scene.panels[0]).count(None)} padding cells" in at_random.text


def test_two_buckets_save_padding_and_change_the_batches():
    opened = step("buckets", 6)
    assert "up to 5 words" in opened.text  # 8 − (1 + 8 − 2) // 2
    assert f"epoch 1 has only {cells_of(opened.scene.panels[0]).count(None)} padding cells" in opened.text
    assert "repeats 0 of" in opened.scene.summary
    at_random = sum(cells_of(each).count(None) for each in changed(opened, {METHOD: "random"}).panels)
    assert sum(cells_of(each).count(None) for each in opened.scene.panels) < at_random
    for each in opened.scene.panels:
        assert all(len({sum(map(bool, row)) <= 5 for row in batch}) == 1 for batch in grid_of(each))


@pytest.mark.parametrize(
    ("number", "changes", "words"),
    [
        (7, {NUM_BUCKETS: 1}, "In random batches, {:.0%} of"),
        (7, {}, "With 10 buckets, only {:.0%}"),
        (8, {}, "falls from {:.0%} to"),
        (8, {RULE: "best"}, "% to {:.0%}."),
        (11, {NUM_BUCKETS: 1}, "padding from {:.0%} to"),
        (11, {}, "% to {:.0%}, and"),
        (11, {NUM_BUCKETS: 20}, "20 buckets leave {:.0%}"),
    ],
)
def test_the_padding_of_the_reviews(number, changes, words):
    opened = step("buckets", number)
    assert words.format(sampled(opened, changes)) in opened.text


def test_the_last_batch_of_a_bucket_takes_what_is_left():
    epoch = bucket_epoch(np.full(70, 5), np.array([5]), 32, np.random.default_rng(0))
    assert f"and {min(map(len, epoch.batches()))} are left" in step("buckets", 11).text


def test_larger_random_batches_have_more_padding():
    opened = step("buckets", 7)
    texts, size = len(chosen_texts(opened.settings).lengths), opened.settings[BATCH_SIZE]
    assert f"{texts:,} sentences from real reviews, in batches of {size}" in opened.text
    assert sampled(opened, {NUM_BUCKETS: 1, BATCH_SIZE: 128}) > sampled(opened, {NUM_BUCKETS: 1})
