import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

from looplab.engine import BucketBatches
from looplab.lessons.buckets.lesson import LESSON
from looplab.lessons.buckets.model.bucket_plan import BucketPlan
from looplab.lessons.buckets.model.budget import by_budget
from looplab.lessons.buckets.model.edge_rules import Histogram, tidy_edges
from looplab.lessons.kit.declare.settings import Settings
from tests.lessons.buckets.by_hand import draw
from tests.scenes import table_of, traces

(EXPERIMENT,) = [each for each in LESSON.experiments if each.id == "token-budget"]


def bars_of(scene, title):
    *bars, _ = traces(scene, title)
    return [
        cells for _, cells in sorted(pair for bar in bars for pair in zip(bar["x"], bar["y"], strict=True))
    ]


def test_eleven_texts_by_hand(eleven_texts):
    """The buckets are 2 2 3 3 4 4, then 5 8 9, then 13 20. A budget of 20 gives them 5, 2 and 1 rows."""
    scene = draw("budget", rule="best", shuffle=False, max_tokens=20)
    assert bars_of(scene, "Batch size 3") == [9, 12, 27, 40]
    assert bars_of(scene, "Token budget 20") == [20, 4, 16, 9, 13, 20]
    assert traces(scene, "Token budget 20")[-1]["y"] == [20, 20]
    assert table_of(scene, "Compared")[1:] == [
        ["Batch size 3", "2 × 20", "0.123 MB", "4", "17%"],  # 40 × 768 × 4 bytes; 73 of 88 cells
        ["Token budget 20", "5 × 4", "0.0614 MB", "6", "11%"],  # 73 of 82 cells
    ]
    assert scene.summary == (
        "With a budget of 20 tokens, the largest batch has 20 cells and an epoch takes 6 steps. With batch "
        "size 3, the largest has 40 cells and an epoch takes 4 steps."
    )
    assert not scene.warning


def test_without_a_budget_the_average_batch_stands_in(eleven_texts):
    scene = draw("budget", rule="best", shuffle=False)
    assert scene.summary.startswith("With a budget of 22 tokens")  # 88 cells in 4 batches
    assert "No budget is set" in scene.caption


def test_a_text_over_the_budget_goes_alone_with_a_warning(eleven_texts):
    scene = draw("budget", max_tokens=13)
    assert scene.warning.startswith("1 text is longer than the budget")
    assert max(bars_of(scene, "Token budget 13")) == 20
    assert not draw("budget", max_tokens=13, max_length=13).warning


def test_a_sample_of_the_bars_keeps_the_largest():
    scene = draw("budget", corpus="sms-lengths", batch_size=1)
    assert len(bars_of(scene, "Batch size 1")) <= 301
    assert max(bars_of(scene, "Batch size 1")) == 171
    assert "About 300 batches are drawn" in scene.caption


@hypothesis.settings(max_examples=50)
@hypothesis.given(
    st.lists(st.integers(0, 30), min_size=1, max_size=40).map(np.array),
    st.lists(st.integers(0, 30), max_size=4),
    st.integers(1, 80),
    st.booleans(),
    st.integers(0, 99),
)
def test_the_page_draws_the_samplers_first_epoch(lengths, edges, budget, shuffle, seed):
    histogram = Histogram.of(lengths)
    plan = BucketPlan(histogram, tidy_edges(histogram, edges), 0, 2, shuffle, seed)
    shapes = by_budget(plan, lengths, budget)
    assert shapes.rows.sum() == len(lengths)
    assert ((shapes.cells <= budget) | (shapes.rows == 1)).all()
    batches = BucketBatches(lengths, max_tokens=budget, edges=plan.edges, shuffle=shuffle, seed=seed)
    assert shapes.cells.tolist() == [len(batch) * lengths[batch].max() for batch in batches]


def test_the_code_says_which_limit_it_uses():
    java, *python = LESSON.snippets(Settings({"max_tokens": 500}))
    assert "no token budget" in java.notes[-1]
    assert all("in place of the batch size" in each.notes[0] and "500" in each.code for each in python)


def test_what_the_experiment_claims():
    numbers = EXPERIMENT.numbers
    assert numbers["fitting"] == 1000 // 171
    assert numbers["fitting_steps"] > 5 * numbers["steps"] > 5 * numbers["budget_steps"]
    assert numbers["largest"] > 2 * numbers["budget"] > 3 * numbers["mean"]
    assert str(numbers["budget_steps"]) not in EXPERIMENT.picture(EXPERIMENT.start).summary


@pytest.mark.parametrize(
    "trick",
    [{"max_tokens": 0}, {"max_tokens": 400}, {"max_tokens": 400, "batch_size": 4}, {"max_length": 2}],
)
def test_a_trick_does_not_meet_the_goal(trick):
    assert not EXPERIMENT.goal.met(Settings({**EXPERIMENT.start.given, **trick}))
