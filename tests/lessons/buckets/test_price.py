import pytest

from looplab.lessons.buckets.controls import CORPUS
from looplab.lessons.kit.classroom.lecture_format import read_lecture
from looplab.lessons.teach import checks
from tests.lessons.buckets.by_hand import EDGES, TEXTS, again, alike, batches, draw, padding, short
from tests.scenes import panel, text_of, trace

pytestmark = pytest.mark.usefixtures("eleven_texts")


@pytest.mark.parametrize(
    ("view", "title", "measure"),
    [
        ("count", "Padding", padding),
        ("price", "Incomplete batches", short),
        ("price", "Pairs that share a batch again", again),
        ("price", "Pairs with the same label", alike),
    ],
)
def test_each_curve_at_one_bucket_and_at_three(view, title, measure):
    scene = draw(view)
    for name, rule in {
        "Equal widths": "equal_widths",
        "Equal counts": "equal_counts",
        "Best edges": "best",
    }.items():
        curve = trace(scene, title, name)
        assert list(curve["x"]) == list(range(1, 101))
        assert curve["y"][[0, 2]] == pytest.approx([measure([20]), measure(EDGES[rule])])


@pytest.mark.parametrize("rule", EDGES)
def test_the_sentences(rule):
    scene, edges = draw("price", rule=rule), EDGES[rule]
    assert f"With {len(edges)} buckets, {short(edges)} of {len(batches(edges))} batches " in scene.summary
    assert scene.summary.endswith(
        f"{again(edges):.0%} of the pairs of texts in a batch share one again in the next epoch, compared "
        f"with {again([20]):.0%} in random batches."
    )
    assert text_of(scene) == (
        f"Padding: {padding(edges):.0%}. Incomplete batches, which have fewer texts than the batch size: "
        f"{short(edges)}. Of the pairs of texts in a batch, {again(edges):.1%} share a batch again in the "
        f"next epoch, and {alike(edges):.1%} have the same label ({alike([20]):.1%} in random batches)."
    )


@pytest.mark.parametrize(
    ("names", "view", "shown"),
    [
        ("show: Padding", "count", ("Padding",)),
        ("point: Padding > Best edges", "count", ("Padding",)),
        ("show: padding, caption", "count", ("Padding", "caption")),
        ("show: Padding, Incomplete batches", "price", ("caption", "Incomplete batches")),
        ("", "price", ()),
    ],
)
def test_a_lecture_that_names_the_padding_curve_still_shows_the_padding(names, view, shown):
    (step,) = read_lecture(f"---\nlooplab: 1\ntitle: Old\n---\n## One\n/buckets?view=price\n{names}\n").steps
    assert (step.query["view"], step.show) == (view, shown)
    assert list(checks.mistakes_in(step, draw(view))) == []


def test_without_labels_the_samples_are_offered(use):
    use(TEXTS)
    assert panel(draw("price"), "Same label").on_click("samples") == {CORPUS: "samples"}
